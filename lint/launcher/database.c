/* Reads compile_commands.json. */
#include "database.h"

#include "alloc.h"
#include "document.h"
#include "flags.h"
#include "message.h"
#include "path.h"
#include "string_list.h"
#include "words.h"

#include <sys/stat.h>

static const char *member(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

/* Returns NULL, or what is wrong with the entry. */
static const char *read_command(struct strings *command, const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *line = member(entry, "command");

    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        if (word == NULL)
            return "has an argument that is not a string";
        strings_add(command, word);
    }
    if (command->count == 0 && line != NULL && !words_split(command, line))
        return "has a command with an unclosed quote";
    return command->count == 0 ? "has neither \"arguments\" nor a \"command\"" : NULL;
}

static const char *read_entry(struct units *units, const json_t *entry,
                              const char *database_directory)
{
    const char *file = member(entry, "file");
    const char *directory = member(entry, "directory");
    struct strings command = {0};

    if (file == NULL || directory == NULL)
        return "lacks a \"file\" or a \"directory\"";
    const char *problem = read_command(&command, entry);
    char *absolute = path_join(database_directory, directory);
    struct unit *unit = units_add(units, absolute, file);
    if (problem == NULL)
        flags_add_command(unit, &command);
    else
        unit_fail(unit, format("its entry in the compilation database %s", problem));
    free(absolute);
    strings_free(&command);
    return NULL;
}

static bool read_entries(struct units *units, const json_t *entries, const char *path,
                         const struct options *options)
{
    if (json_array_size(entries) == 0) {
        print_error("%s: %s", path,
                    json_is_array(entries) ? "the compilation database is empty"
                                           : "not a compilation database, which is a JSON array");
        return false;
    }
    char *database_directory = path_join(options->directory, path);
    const char *problem = NULL;
    path_ascend(database_directory);
    for (size_t i = 0; problem == NULL && i < json_array_size(entries); i++) {
        problem = read_entry(units, json_array_get(entries, i), database_directory);
        if (problem != NULL)
            print_error("%s: entry %zu %s", path, i + 1, problem);
    }
    free(database_directory);
    return problem == NULL;
}

bool database_read(struct units *units, const struct options *options)
{
    struct stat status;
    bool in_directory = stat(options->database, &status) == 0 && S_ISDIR(status.st_mode);
    char *path = in_directory ? path_join(options->database, "compile_commands.json")
                              : copy(options->database);
    json_t *entries = document_read_json(
        path, "write one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, meson or bear");
    bool read = entries != NULL && read_entries(units, entries, path, options);

    json_decref(entries);
    free(path);
    return read;
}
