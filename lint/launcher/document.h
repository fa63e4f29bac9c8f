/* JSON and YAML documents. */
#ifndef LINT_DOCUMENT_H
#define LINT_DOCUMENT_H

#include <jansson.h>
#include <yaml.h>

/* On failure, prints the reason and returns NULL. advice is added if the file is missing. */
json_t *document_read_json(const char *path, const char *advice);
/* Returns NULL, or why the text is not YAML. Empty text is a document whose root is NULL. */
char *document_load(yaml_document_t *document, const char *text);
/* These take NULL or a node of the wrong kind, and then return NULL. */
yaml_node_t *document_member(yaml_document_t *document, const yaml_node_t *map, const char *key);
yaml_node_t *document_item(yaml_document_t *document, const yaml_node_t *list, size_t index);
const char *document_scalar(const yaml_node_t *node);
const char *document_text(yaml_document_t *document, const yaml_node_t *map, const char *key);

#endif
