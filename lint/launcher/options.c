/* The command line, --help and --version. */
#include "options.h"

#include "alloc.h"
#include "check_options.h"
#include "compare.h"
#include "file.h"
#include "message.h"
#include "path.h"
#include "rules.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The limit on jobs: each holds three descriptors, and a process often has only 1024. */
enum {
    MAX_JOBS = 256
};

enum {
    OPERAND = 1,
    OPT_BASELINE = 256,
    OPT_CLANG_TIDY,
    OPT_DISABLE,
    OPT_FIX,
    OPT_FORMAT,
    OPT_MODELS,
    OPT_NO_CACHE,
    OPT_OPTION,
    OPT_PER_FILE,
    OPT_PLUGIN,
    OPT_STRICT,
    OPT_VERSION,
};

static const struct option long_options[] = {
    /* These abbreviations were accepted before --fix and --per-file made them ambiguous. */
    {"f", required_argument, NULL, OPT_FORMAT},
    {"p", required_argument, NULL, OPT_PLUGIN},

    {"baseline", required_argument, NULL, OPT_BASELINE},
    {"clang-tidy", required_argument, NULL, OPT_CLANG_TIDY},
    {"disable", required_argument, NULL, OPT_DISABLE},
    {"fix", no_argument, NULL, OPT_FIX},
    {"format", required_argument, NULL, OPT_FORMAT},
    {"help", no_argument, NULL, 'h'},
    {"jobs", required_argument, NULL, 'j'},
    {"models", required_argument, NULL, OPT_MODELS},
    {"no-cache", no_argument, NULL, OPT_NO_CACHE},
    {"option", required_argument, NULL, OPT_OPTION},
    {"per-file", no_argument, NULL, OPT_PER_FILE},
    {"plugin", required_argument, NULL, OPT_PLUGIN},
    {"strict", no_argument, NULL, OPT_STRICT},
    {"version", no_argument, NULL, OPT_VERSION},
    {0},
};

static void print_help(void)
{
    puts("usage: cubby-lint [OPTION...] FILE... [-- COMPILER_FLAGS]\n"
         "       cubby-lint [OPTION...] -p BUILD_DIR [FILE...] [-- COMPILER_FLAGS]\n"
         "\n"
         "Finds unsafe uses of shared temp directories and path names in C and C++.\n"
         "The files are checked together, as one program.\n"
         "\n"
         "  -p BUILD_DIR          take files and flags from its compile_commands.json\n"
         "  -j, --jobs N          analyse N files at once (default: one per processor)\n"
         "  --per-file            check each file on its own\n"
         "  --no-cache            neither read nor write cached summaries\n"
         "  --fix                 apply the fixes that are certain, and report the rest\n"
         "  --strict              also report patterns that are often harmless\n"
         "  --format text|sarif   write findings as clang does (default), or as SARIF\n"
         "  --baseline FILE       show only findings that an earlier SARIF run lacks\n"
         "  --disable CHECK       leave out one check's findings\n"
         "  --models FILE         read what the project's own functions do from this YAML\n"
         "  --option NAME=F;G...  name the project's own functions to the checks\n"
         "  --clang-tidy PROGRAM  run this clang-tidy\n"
         "  --plugin FILE         load this plugin\n"
         "  -h, --help            show this help\n"
         "  --version             show the version\n"
         "\n"
         "Checks:");
    for (size_t i = 0; i < rule_count; i++)
        printf("  %-26s %s\n", rules[i].name, rules[i].summary);
    printf("\nNames for --option:\n  %s\n\n", function_options);
    puts("Exit status: 0 clean, 1 findings, 2 something was not analysed or wrong usage.");
}

static size_t processor_count(void)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof(allowed), &allowed) < 0)
        return 1;
    int count = CPU_COUNT(&allowed);
    return count < MAX_JOBS ? (size_t)count : MAX_JOBS;
}

static char *set_jobs(struct options *options, const char *value)
{
    options->jobs = (size_t)strtonum(value, 1, MAX_JOBS, NULL);
    if (options->jobs == 0)
        return format("-j takes a number from 1 to %d, not '%s'", MAX_JOBS, value);
    return NULL;
}

static char *set_check_option(struct options *options, const char *setting)
{
    const char *equals = strchr(setting, '=');

    if (matches_any(setting, "Models=* " MODELS_KEY "=*"))
        return copy("name a models file with --models");
    if (equals == NULL)
        return format("--option takes NAME=VALUE, not '%s'", setting);
    char *name = copy_n(setting, (size_t)(equals - setting));
    char *problem = check_options_set(options->check_options, name, equals + 1);
    free(name);
    return problem;
}

static char *disable(struct options *options, const char *check)
{
    if (rule_find(check) == NULL)
        return format("there is no check '%s'", check);
    strings_add_once(&options->disabled, check);
    return options->disabled.count == rule_count ? copy("every check is disabled") : NULL;
}

/* Refuses a repeated option: a second -p would silently drop the files of the first. */
static char *set_once(const char **field, const char *name, const char *value)
{
    if (*field != NULL)
        return format("%s may be given only once", name);
    *field = value;
    return value[0] == '\0' ? format("the value of %s is empty", name) : NULL;
}

/* Returns NULL, or what is wrong with the word. */
static char *apply(struct options *options, int option, const char *value, const char *word)
{
    switch (option) {
    case OPERAND:
        strings_add(&options->files, value);
        return value[0] == '\0' ? copy("a file name is empty") : NULL;
    case 'p':
        return set_once(&options->database, "-p", value);
    case 'j':
        return set_jobs(options, value);
    case OPT_BASELINE:
        return set_once(&options->baseline, "--baseline", value);
    case OPT_CLANG_TIDY:
        return set_once(&options->clang_tidy, "--clang-tidy", value);
    case OPT_PLUGIN:
        return set_once(&options->plugin, "--plugin", value);
    case OPT_DISABLE:
        return disable(options, value);
    case OPT_OPTION:
        return set_check_option(options, value);
    case OPT_MODELS:
        strings_add(&options->models, value);
        return value[0] == '\0' ? copy("the value of --models is empty") : NULL;
    case OPT_PER_FILE:
        options->per_file = true;
        return NULL;
    case OPT_NO_CACHE:
        options->no_cache = true;
        return NULL;
    case OPT_FIX:
        options->fix = true;
        return NULL;
    case OPT_STRICT:
        return check_options_set(options->check_options, "Strict", "true");
    case OPT_FORMAT:
        options->sarif = equal(value, "sarif");
        if (options->sarif || equal(value, "text"))
            return NULL;
        return format("--format takes text or sarif, not '%s'", value);
    case ':':
        return format("%s needs a value", word);
    default:
        return format("unknown option '%s'%s", word,
                      starts_with(word, "--") ? "" : "; compiler flags go after --");
    }
}

static char *find_project(const char *directory)
{
    char *candidate = copy(directory);

    do {
        char *marker = path_join(candidate, ".git");
        bool found = access(marker, F_OK) == 0;
        free(marker);
        if (found)
            return candidate;
    } while (path_ascend(candidate));
    free(candidate);
    return copy(directory);
}

/* Checks the models files now: the plugin reads them only after every file has been parsed. */
static bool locate_models(struct options *options)
{
    for (size_t i = 0; i < options->models.count; i++) {
        char *given = options->models.items[i];
        const char *problem = regular_file_problem(given);
        if (problem != NULL) {
            print_error("cannot read the models file %s: %s", given, problem);
            return false;
        }
        options->models.items[i] = path_join(options->directory, given);
        free(given);
    }
    return true;
}

static enum parse_result usage_error(char *reason)
{
    print_error("%s (see cubby-lint --help)", reason);
    free(reason);
    return PARSE_FAILED;
}

enum parse_result options_parse(struct options *options, int argc, char **argv)
{
    *options =
        (struct options){.jobs = processor_count(), .check_options = must_alloc(json_object())};
    for (;;) {
        int word = optind;
        /* With "-", getopt returns operands in order, so only what follows "--" is left over. */
        int option = getopt_long(argc, argv, "-:hj:p:", long_options, NULL);
        if (option == -1)
            break;
        if (option == 'h')
            print_help();
        if (option == OPT_VERSION)
            puts("cubby-lint " CUBBY_VERSION);
        if (option == 'h' || option == OPT_VERSION)
            return PARSE_DONE;
        char *problem = apply(options, option, optarg, argv[word]);
        if (problem != NULL)
            return usage_error(problem);
    }
    for (int i = optind; i < argc; i++)
        strings_add(&options->flags, argv[i]);
    if (options->database == NULL && options->files.count == 0)
        return usage_error(copy("name some files, or a build directory with -p"));
    options->directory = getcwd(NULL, 0);
    if (options->directory == NULL) {
        print_error("cannot find the working directory: %s", strerror(errno));
        return PARSE_FAILED;
    }
    options->project = find_project(options->directory);
    strings_sort(&options->files);
    return locate_models(options) ? PARSE_RUN : PARSE_FAILED;
}

const char *options_display_path(const struct options *options, const char *path)
{
    if (strings_search(&options->files, path))
        return path;
    const char *relative = path_beneath(options->directory, path);
    return relative != NULL ? relative : path;
}

void options_free(struct options *options)
{
    strings_free(&options->files);
    strings_free(&options->models);
    strings_free(&options->flags);
    strings_free(&options->disabled);
    json_decref(options->check_options);
    free(options->directory);
    free(options->project);
}
