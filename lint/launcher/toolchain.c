/* Pairs a plugin with a clang-tidy of the same LLVM major version. */
#include "toolchain.h"

#include "alloc.h"
#include "compare.h"
#include "message.h"
#include "path.h"
#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_MAJOR = 999,
    MAJOR_UNKNOWN = -1
};

/*
 * The program "clang-tidy", or the one named by --clang-tidy. Its version is read only when needed,
 * because that starts a process.
 */
struct program {
    char *path; /* NULL if there is none */
    int major;  /* 0 if --version does not give it */
};

static int parse_major(const char *text, const char *suffix)
{
    char *end;
    long major = strtol(text, &end, 10);

    return major > 0 && major <= MAX_MAJOR && starts_with(end, suffix) ? (int)major : 0;
}

static int plugin_major(const char *name)
{
    static const char prefix[] = "cubby-tidy-";

    if (!starts_with(name, prefix) || !ends_with(name, ".so"))
        return 0;
    return parse_major(name + strlen(prefix), ".so");
}

static char *keep_if_executable(char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* The result is absolute, because each job runs in its own build directory. */
static char *find_program(const char *name, const char *directory)
{
    if (strchr(name, '/') != NULL)
        return keep_if_executable(path_join(directory, name));
    const char *variable = getenv("PATH");
    char *search = copy(variable != NULL ? variable : "/usr/local/bin:/usr/bin:/bin");
    char *found = NULL;
    for (char *rest = search; found == NULL && rest != NULL;) {
        char *entry = path_join(directory, strsep(&rest, ":"));
        found = keep_if_executable(path_join(entry, name));
        free(entry);
    }
    free(search);
    return found;
}

static int program_major(struct program *program, const char *directory)
{
    static const char label[] = "LLVM version ";
    char flag[] = "--version";
    char *argv[] = {program->path, flag, NULL};
    struct process process;

    if (program->major != MAJOR_UNKNOWN)
        return program->major;
    program->major = 0;
    if (program->path == NULL)
        return 0;
    if (process_open(&process) && process_start(&process, directory, argv, NULL) &&
        waitpid(process.pid, NULL, 0) > 0 && process_collect(&process)) {
        const char *version = strstr(process.texts[STREAM_OUT], label);
        if (version != NULL)
            program->major = parse_major(version + strlen(label), ".");
    } else {
        print_error("cannot run %s: %s", program->path, strerror(errno));
    }
    process_close(&process);
    return program->major;
}

/* Returns the clang-tidy for plugins of this major version, or NULL. */
static char *program_for(int major, struct program *program, const struct options *options)
{
    if (options->clang_tidy == NULL) {
        char *name = format("clang-tidy-%d", major);
        char *path = find_program(name, options->directory);
        free(name);
        if (path != NULL)
            return path;
    }
    return program_major(program, options->directory) == major ? copy(program->path) : NULL;
}

static char *plugin_directory(void)
{
    char *prefix = realpath("/proc/self/exe", NULL);

    if (prefix == NULL) {
        print_error("cannot find the plugin: /proc/self/exe: %s", strerror(errno));
        return NULL;
    }
    path_ascend(prefix);
    path_ascend(prefix);
    char *directory = path_join(prefix, "lib/cubby");
    free(prefix);
    return directory;
}

static int is_plugin(const struct dirent *entry)
{
    return plugin_major(entry->d_name) != 0;
}

static int newest_first(const struct dirent **a, const struct dirent **b)
{
    return plugin_major((*b)->d_name) - plugin_major((*a)->d_name);
}

static void explain_no_pair(const char *directory, int newest, const struct program *program,
                            const struct options *options)
{
    if (program->major > 0)
        print_error("%s is version %d, but %s has no cubby-tidy-%d.so; install clang-tidy-%d, or "
                    "build that plugin with 'make plugin LLVM=%d'",
                    program->path, program->major, directory, program->major, newest,
                    program->major);
    else if (options->clang_tidy != NULL)
        print_error("%s --version names no LLVM version; if it is a clang-tidy, give --plugin too",
                    program->path);
    else
        print_error("no clang-tidy on PATH fits a plugin in %s; install clang-tidy-%d, or name one "
                    "with --clang-tidy",
                    directory, newest);
}

static void pair_installed(struct toolchain *toolchain, struct program *program,
                           const struct options *options)
{
    char *directory = plugin_directory();
    struct dirent **entries = NULL;

    if (directory == NULL)
        return;
    int count = scandir(directory, &entries, is_plugin, newest_first);
    if (count <= 0)
        print_error("no plugin in %s (%s); build one with 'make plugin', or name one with --plugin",
                    directory, count < 0 ? strerror(errno) : "no cubby-tidy-MAJOR.so");
    for (int i = 0; i < count && toolchain->clang_tidy == NULL; i++) {
        toolchain->clang_tidy = program_for(plugin_major(entries[i]->d_name), program, options);
        if (toolchain->clang_tidy != NULL)
            toolchain->plugin = path_join(directory, entries[i]->d_name);
    }
    if (count > 0 && toolchain->clang_tidy == NULL)
        explain_no_pair(directory, plugin_major(entries[0]->d_name), program, options);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    free(directory);
}

/*
 * Uses the plugin that --plugin names. A version mismatch is caught later, when the plugin fails to
 * confirm a file.
 */
static void pair_named(struct toolchain *toolchain, struct program *program,
                       const struct options *options)
{
    int major = plugin_major(path_base(options->plugin));

    toolchain->plugin = path_join(options->directory, options->plugin);
    if (access(toolchain->plugin, R_OK) < 0) {
        print_error("cannot read the plugin %s: %s", options->plugin, strerror(errno));
        return;
    }
    if (options->clang_tidy == NULL && major != 0)
        toolchain->clang_tidy = program_for(major, program, options);
    else if (program->path != NULL)
        toolchain->clang_tidy = copy(program->path);
    if (toolchain->clang_tidy == NULL)
        print_error("no clang-tidy on PATH fits %s; name one with --clang-tidy", options->plugin);
}

bool toolchain_find(struct toolchain *toolchain, const struct options *options)
{
    const char *name = options->clang_tidy != NULL ? options->clang_tidy : "clang-tidy";
    struct program program = {find_program(name, options->directory), MAJOR_UNKNOWN};

    if (options->clang_tidy != NULL && program.path == NULL)
        print_error("--clang-tidy %s: no such program", name);
    else if (options->plugin != NULL)
        pair_named(toolchain, &program, options);
    else
        pair_installed(toolchain, &program, options);
    free(program.path);
    return toolchain->clang_tidy != NULL;
}

void toolchain_free(struct toolchain *toolchain)
{
    free(toolchain->clang_tidy);
    free(toolchain->plugin);
}
