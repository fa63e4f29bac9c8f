/* Validates and stores an option of the plugin's checks. */
#include "check_options.h"

#include "alloc.h"
#include "compare.h"
#include "rules.h"

#include <string.h>

char *check_options_set(json_t *check_options, const char *name, const char *value)
{
    if (starts_with(name, CHECK_OPTION_PREFIX))
        name += strlen(CHECK_OPTION_PREFIX);
    if (equal(name, "Strict")) {
        if (!matches_any(value, TRUE_WORDS) && !matches_any(value, "false False FALSE 0"))
            return format("the option Strict is true or false, not '%s'", value);
        value = matches_any(value, TRUE_WORDS) ? "true" : "false";
    } else if (!matches_any(name, function_options)) {
        return format("there is no option '%s'; there are Strict %s", name, function_options);
    }
    char *key = format("%s%s", CHECK_OPTION_PREFIX, name);
    int status = json_object_set_new(check_options, key, json_string(value));
    free(key);
    return status < 0 ? format("the value of the option %s is not UTF-8", name) : NULL;
}
