/* Loads JSON with Jansson and YAML with libyaml, and looks things up in the latter. */
#include "document.h"

#include "alloc.h"
#include "compare.h"
#include "file.h"
#include "message.h"
#include "utf8.h"

#include <errno.h>
#include <string.h>

json_t *document_read_json(const char *path, const char *advice)
{
    size_t size;
    char *text = read_file(path, &size);
    json_error_t error;

    if (text == NULL) {
        if (errno == ENOENT)
            print_error("%s: %s; %s", path, strerror(errno), advice);
        else
            print_error("%s: %s", path, strerror(errno));
        return NULL;
    }
    size_t bom = bom_length(text);
    json_t *value = json_loadb(text + bom, size - bom, 0, &error);
    if (value == NULL)
        print_error("%s:%d: not valid JSON: %s", path, error.line, error.text);
    free(text);
    return value;
}

char *document_load(yaml_document_t *document, const char *text)
{
    yaml_parser_t parser;
    char *problem = NULL;

    must_alloc(yaml_parser_initialize(&parser) ? &parser : NULL);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (!yaml_parser_load(&parser, document))
        problem = format("line %zu: %s", parser.problem_mark.line + 1,
                         parser.problem != NULL ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    return problem;
}

const char *document_scalar(const yaml_node_t *node)
{
    if (node == NULL || node->type != YAML_SCALAR_NODE)
        return NULL;
    return (const char *)node->data.scalar.value;
}

yaml_node_t *document_member(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    if (map == NULL || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top; pair++) {
        const char *name = document_scalar(yaml_document_get_node(document, pair->key));
        if (name != NULL && equal(name, key))
            return yaml_document_get_node(document, pair->value);
    }
    return NULL;
}

yaml_node_t *document_item(yaml_document_t *document, const yaml_node_t *list, size_t index)
{
    if (list == NULL || list->type != YAML_SEQUENCE_NODE ||
        index >= (size_t)(list->data.sequence.items.top - list->data.sequence.items.start))
        return NULL;
    return yaml_document_get_node(document, list->data.sequence.items.start[index]);
}

const char *document_text(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    return document_scalar(document_member(document, map, key));
}
