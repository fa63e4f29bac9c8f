/* Percent-encodes a path as a URI. */
#include "uri.h"

#include "alloc.h"
#include "path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

char *uri_from_path(const char *base, const char *path)
{
    const char *relative = base != NULL ? path_beneath(base, path) : NULL;
    char *uri = must_alloc(calloc(strlen(path) + sizeof("file://"), 3));
    char *end = stpcpy(uri, relative != NULL ? "" : "file://");

    for (const char *byte = relative != NULL ? relative : path; *byte != '\0'; byte++) {
        if (isalnum((unsigned char)*byte) || strchr("/-._~", *byte) != NULL)
            *end++ = *byte;
        else
            end += snprintf(end, 4, "%%%02X", (unsigned char)*byte);
    }
    return uri;
}
