/* Percent-encodes a path as a URI, and decodes it. */
#include "uri.h"

#include "alloc.h"
#include "compare.h"
#include "path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* libbsd warns unless it is told whose strnvis to declare. */
#define LIBBSD_OPENBSD_VIS
#include <bsd/vis.h>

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

char *uri_to_path(const char *base, const char *uri)
{
    const char *encoded = starts_with(uri, "file://") ? uri + strlen("file://") : uri;
    char *name = copy(encoded);
    char *path = strunvisx(name, encoded, VIS_HTTPSTYLE) >= 0 ? path_join(base, name) : copy("");

    free(name);
    return path;
}
