/* The plugin's checks and options, as --help and SARIF describe them. */
#include "rules.h"

#include "alloc.h"
#include "compare.h"

const char *const grade_names[] = {"high", "medium", "low"};

const struct rule rules[] = {
    {"cubby-check-then-use", "A name is tested, then used",
     "The name can lead to another file by the time it is used. Open it first, with O_EXCL or "
     "O_NOFOLLOW as needed, and test the descriptor.",
     "367", GRADE_MEDIUM, GRADE_MEDIUM},
    {"cubby-fixed-tmp-path", "A predictable name in a shared temp directory is used",
     "Another user can take the name first. Use a private directory, or mkstemp or mkdtemp.", "377",
     GRADE_HIGH, GRADE_HIGH},
    {"cubby-insecure-temp-name", "A temp file is reached by a name that is not reserved",
     "Another user can put a file there between naming and opening. Use mkstemp and keep its "
     "descriptor.",
     "377", GRADE_HIGH, GRADE_HIGH},
    {"cubby-loose-permissions", "Others get access in a shared temp directory",
     "Other users can read or change what is created. Use mode 0600, or 0700 for a directory.",
     "378", GRADE_MEDIUM, GRADE_HIGH},
    {"cubby-path-prefix-compare", "Containment is tested by string prefix",
     "/srv/data-old begins with /srv/data too. Also require a slash or the end after the prefix.",
     "22", GRADE_MEDIUM, GRADE_MEDIUM},
    {"cubby-realpath-then-open", "A path is resolved, then used by name",
     "A component can become a symlink after it was resolved. Open relative to a directory "
     "descriptor without following links.",
     "367", GRADE_HIGH, GRADE_MEDIUM},
    {"cubby-swallowed-eacces", "Failure to create a coordination file is ignored",
     "Processes stop coordinating and nobody is told. Report the error or pass it on.", "390",
     GRADE_MEDIUM, GRADE_MEDIUM},
};

const size_t rule_count = COUNT(rules);

const char function_options[] = "Builders RandomSources Resolvers TempDirSources";

const struct rule *rule_find(const char *name)
{
    for (size_t i = 0; i < rule_count; i++)
        if (equal(rules[i].name, name))
            return &rules[i];
    return NULL;
}
