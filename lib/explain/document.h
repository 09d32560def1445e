#ifndef EXPLAIN_DOCUMENT_H
#define EXPLAIN_DOCUMENT_H

/*
 * JSON, YAML, TOML or INI as a tree of keys and values. The readers know only
 * as much of each syntax as lock files use. They accept any bytes, and a zeroed
 * struct is ready for one of them.
 */
struct document {
	/* The first is the root. A child or a sibling of 0 means none. */
	struct node {
		char *key; /* NULL for the root, and for an item of a list */
		char *value; /* NULL for a table or a list */
		size_t parent, first_child, last_child, next;
		size_t indent;
	} * node;
	size_t nr, alloc;
};

void document_read_json(struct document *document, const char *text);

/* It also reads the first format of yarn.lock, which lacks most colons. */
void document_read_yaml(struct document *document, const char *text);

/* It also reads INI. */
void document_read_toml(struct document *document, const char *text);

void document_release(struct document *document);

/*
 * The value at `path` below a node, or NULL. The path is keys with "/" between
 * them, and a digit is a place in a list.
 */
const char *document_find(const struct document *document, size_t node,
			  const char *path);

#endif /* EXPLAIN_DOCUMENT_H */
