/* YAML text to nodes. Each function replaces *root, a null node that gives the tree its key and
 * source, and keeps the nodes in the document. */
#ifndef WEFT_IO_YAML_PARSE_H
#define WEFT_IO_YAML_PARSE_H

#include "io/yaml/document.h"

/* The root's source is the path. The file is UTF-8, or UTF-16 with a byte-order mark. */
weft_status weft_parse_yaml_file(weft_document *document, weft_node *root, weft_error *error);

/* What such a file would hold. */
weft_status weft_parse_yaml_content(weft_document *document, const char *content, weft_node *root,
                                    weft_error *error);

weft_status weft_parse_yaml_text(weft_document *document, const char *text, weft_node *root,
                                 weft_error *error);

#endif
