/*
 * Writes clang-tidy's configuration. A project's .clang-tidy could turn the checks off, hide
 * headers or add arguments, so clang-tidy never sees it: only its cubby.* options are carried over.
 */
#include "config.h"

#include "alloc.h"
#include "check_options.h"
#include "compare.h"
#include "document.h"
#include "file.h"
#include "path.h"

#include <errno.h>
#include <string.h>

static char *import_option(json_t *found, const char *key, const char *value)
{
    if (key == NULL || !starts_with(key, CHECK_OPTION_PREFIX))
        return NULL;
    if (value == NULL)
        return format("%s needs a string", key);
    if (!equal(key, MODELS_KEY))
        return check_options_set(found, key, value);
    json_object_set_new(found, key, must_alloc(json_string_nocheck(value)));
    return NULL;
}

/* CheckOptions is a list of keys and values or, since clang-tidy 15, a mapping. */
static char *import_options(json_t *found, yaml_document_t *document, const yaml_node_t *options)
{
    const yaml_node_t *item;
    char *problem = NULL;

    for (size_t i = 0; problem == NULL && (item = document_item(document, options, i)) != NULL; i++)
        problem = import_option(found, document_text(document, item, "key"),
                                document_text(document, item, "value"));
    if (options == NULL || options->type != YAML_MAPPING_NODE)
        return problem;
    for (const yaml_node_pair_t *pair = options->data.mapping.pairs.start;
         problem == NULL && pair < options->data.mapping.pairs.top; pair++)
        problem = import_option(found, document_scalar(yaml_document_get_node(document, pair->key)),
                                document_scalar(yaml_document_get_node(document, pair->value)));
    return problem;
}

static char *read_config(json_t *found, const char *text, bool *inherits)
{
    yaml_document_t document;
    char *problem = document_load(&document, text);

    *inherits = false;
    if (problem != NULL) {
        if (strstr(text, CHECK_OPTION_PREFIX) != NULL)
            return problem;
        /* Ignore a malformed file that sets no cubby.* option: we would use nothing from it. */
        free(problem);
        return NULL;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    const char *inherit = document_text(&document, root, "InheritParentConfig");
    *inherits = inherit != NULL && matches_any(inherit, TRUE_WORDS);
    problem = import_options(found, &document, document_member(&document, root, "CheckOptions"));
    yaml_document_delete(&document);
    return problem;
}

/* An empty name overrides the models file of a parent directory. */
static char *locate_models(struct unit *unit, const char *directory, const char *name)
{
    if (name == NULL || name[0] == '\0')
        return NULL;
    free(unit->models);
    unit->models = path_join(directory, name);
    const char *problem = regular_file_problem(unit->models);
    if (problem == NULL)
        return NULL;
    free(unit->models);
    unit->models = NULL;
    return format("cannot read the models file %s: %s", name, problem);
}

/* Adds the options that are not set yet. Returns whether to read the parent directory too. */
static bool read_directory(json_t *check_options, const char *directory, struct unit *unit)
{
    char *path = path_join(directory, ".clang-tidy");
    char *text = read_file(path, NULL);
    char *problem = NULL;
    bool read_parent = true;

    if (text != NULL) {
        json_t *found = must_alloc(json_object());
        problem = read_config(found, text, &read_parent);
        if (problem == NULL && json_object_get(check_options, MODELS_KEY) == NULL)
            problem = locate_models(unit, directory,
                                    json_string_value(json_object_get(found, MODELS_KEY)));
        json_object_update_missing(check_options, found);
        json_decref(found);
    } else if (errno != ENOENT && errno != EISDIR) {
        problem = copy(strerror(errno));
    }
    if (problem != NULL)
        unit_fail(unit, format("%s: %s", path, problem));
    free(problem);
    free(text);
    free(path);
    return read_parent && unit->failure == NULL;
}

static char *config_text(json_t *check_options)
{
    json_t *list = must_alloc(json_array());
    const char *key;
    json_t *value;

    json_object_foreach(check_options, key, value)
        json_array_append_new(list, must_alloc(json_pack("{ss sO}", "key", key, "value", value)));
    json_t *config = must_alloc(json_pack("{ss ss so}", "Checks", "-*,cubby-*", "HeaderFilterRegex",
                                          ".*", "CheckOptions", list));
    char *text = must_alloc(json_dumps(config, 0));
    json_decref(config);
    return text;
}

char *config_for_unit(struct unit *unit, const struct options *options)
{
    json_t *check_options = must_alloc(json_copy(options->check_options));
    char *directory = copy(unit->path);

    while (path_ascend(directory) && read_directory(check_options, directory, unit))
        continue;
    /* A summary does not depend on models, so a change to them leaves the cache valid. */
    json_object_del(check_options, MODELS_KEY);
    char *text = unit->failure == NULL ? config_text(check_options) : NULL;
    free(directory);
    json_decref(check_options);
    return text;
}

char *config_for_program(const struct options *options)
{
    return config_text(options->check_options);
}
