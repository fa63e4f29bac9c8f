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

static char *carry_option(json_t *found, const char *key, const char *value)
{
    if (key == NULL || !starts_with(key, CHECK_OPTION_PREFIX))
        return NULL;
    return value != NULL ? check_options_set(found, key, value) : format("%s needs a string", key);
}

/* CheckOptions is a list of keys and values or, since clang-tidy 15, a mapping. */
static char *carry_options(json_t *found, yaml_document_t *document, const yaml_node_t *options)
{
    const yaml_node_t *item;
    char *fault = NULL;

    for (size_t i = 0; fault == NULL && (item = document_item(document, options, i)) != NULL; i++)
        fault = carry_option(found, document_text(document, item, "key"),
                             document_text(document, item, "value"));
    if (options == NULL || options->type != YAML_MAPPING_NODE)
        return fault;
    for (const yaml_node_pair_t *pair = options->data.mapping.pairs.start;
         fault == NULL && pair < options->data.mapping.pairs.top; pair++)
        fault = carry_option(found, document_scalar(yaml_document_get_node(document, pair->key)),
                             document_scalar(yaml_document_get_node(document, pair->value)));
    return fault;
}

static char *read_config(json_t *found, const char *text, bool *inherits)
{
    yaml_document_t document;
    char *fault = document_load(&document, text);

    *inherits = false;
    if (fault != NULL) {
        if (strstr(text, CHECK_OPTION_PREFIX) != NULL)
            return fault;
        /* A broken file that does not speak to us is not ours to judge. */
        free(fault);
        return NULL;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    const char *inherit = document_text(&document, root, "InheritParentConfig");
    *inherits = inherit != NULL && matches_any(inherit, TRUE_WORDS);
    fault = carry_options(found, &document, document_member(&document, root, "CheckOptions"));
    yaml_document_delete(&document);
    return fault;
}

/* Adds the options that are not set yet. Tells whether to go on to the parent directory. */
static bool read_directory(json_t *check_options, const char *directory, struct unit *unit)
{
    char *path = path_join(directory, ".clang-tidy");
    char *text = read_file(path, NULL);
    char *fault = NULL;
    bool go_on = true;

    if (text != NULL) {
        json_t *found = must(json_object());
        fault = read_config(found, text, &go_on);
        json_object_update_missing(check_options, found);
        json_decref(found);
    } else if (errno != ENOENT && errno != EISDIR) {
        fault = copy(strerror(errno));
    }
    if (fault != NULL)
        unit_fail(unit, format("%s: %s", path, fault));
    free(fault);
    free(text);
    free(path);
    return go_on && unit->failure == NULL;
}

char *config_argument(struct unit *unit, const struct options *options)
{
    json_t *check_options = must(json_copy(options->check_options));
    json_t *list = must(json_array());
    char *directory = copy(unit->path);
    const char *key;
    json_t *value;

    while (path_ascend(directory) && read_directory(check_options, directory, unit))
        continue;
    json_object_foreach(check_options, key, value)
        json_array_append_new(list, must(json_pack("{ss sO}", "key", key, "value", value)));
    json_t *config = must(json_pack("{ss ss so}", "Checks", "-*,cubby-*", "HeaderFilterRegex", ".*",
                                    "CheckOptions", list));
    char *text = must(json_dumps(config, 0));
    char *argument = unit->failure == NULL ? format("--config=%s", text) : NULL;
    free(text);
    json_decref(config);
    free(directory);
    json_decref(check_options);
    return argument;
}
