#include "base/compat.h"
#include "explain/document.h"

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

static size_t add_node(struct document *document, size_t parent,
		       const char *key)
{
	size_t added = document->nr;
	struct node *node = ARRAY_PUSH(document->node, document->nr,
				       document->alloc);
	struct node *above = &document->node[parent];

	node->key = xstrdup_or_null(key);
	node->parent = parent;
	if (above->last_child)
		document->node[above->last_child].next = added;
	else
		above->first_child = added;
	above->last_child = added;
	return added;
}

/* A string that is not closed ends with its line. */
static const char *read_quoted(const char *text, struct strbuf *out)
{
	char quote = *text++;

	strbuf_reset(out);
	for (; *text != quote && !strchr(LINE_ENDS, *text); text++) {
		text += *text == '\\' && !strchr(LINE_ENDS, text[1]);
		strbuf_addch(out, *text);
	}
	return text + (*text == quote);
}

static bool is_space(char byte)
{
	return strchr(BLANKS LINE_ENDS, byte);
}

/*
 * Read a quoted string, or a bare one up to one of `stops`, a comment, or a
 * colon before a blank. Return what follows it and its blanks.
 */
static const char *read_scalar(const char *text, const char *stops,
			       struct strbuf *out)
{
	size_t len = 0;

	if (*text == '"' || *text == '\'') {
		text = read_quoted(text, out);
		return text + strspn(text, BLANKS);
	}
	while (!strchr(LINE_ENDS, text[len]) && !strchr(stops, text[len]) &&
	       !(text[len] == ':' && is_space(text[len + 1])) &&
	       !(is_space(text[len]) && text[len + 1] == '#'))
		len++;
	strbuf_reset(out);
	strbuf_add(out, text, len);
	strbuf_rtrim(out);
	return text + len + strspn(text + len, BLANKS);
}

/* Read what the bracket at `text` opens into `top`, and return what follows. */
static const char *read_brackets(struct document *document, size_t top,
				 const char *text)
{
	struct strbuf word = STRBUF_INIT;
	size_t open = top, keyed = 0; /* a node that has only its key yet */

	for (text++; *text;) {
		const char *start = text;

		if (is_space(*text) || *text == ',') {
			text++;
		} else if (*text == '#') {
			text += strcspn(text, LINE_ENDS);
		} else if (*text == '{' || *text == '[') {
			open = keyed ? keyed : add_node(document, open, NULL);
			keyed = 0;
			text++;
		} else if (*text == '}' || *text == ']') {
			text++;
			if (open == top)
				break;
			open = document->node[open].parent;
			keyed = 0;
		} else {
			text = read_scalar(text, keyed ? ",]}" : ",]}=", &word);
			if (!keyed && (*text == ':' || *text == '=')) {
				keyed = add_node(document, open, word.buf);
				text++;
				continue;
			}
			keyed = keyed ? keyed : add_node(document, open, NULL);
			xstrset(&document->node[keyed].value, word.buf);
			keyed = 0;
			text += text == start;
		}
	}
	strbuf_release(&word);
	return text;
}

static const char *read_value(struct document *document, size_t node,
			      const char *text)
{
	struct strbuf word = STRBUF_INIT;

	text += strspn(text, BLANKS);
	if (*text == '{' || *text == '[')
		return read_brackets(document, node, text);
	if (*text == '#' || is_space(*text))
		return text;
	text = read_scalar(text, "", &word);
	document->node[node].value = strbuf_detach(&word);
	return text;
}

static const char *next_line(const char *text)
{
	text += strcspn(text, "\n");
	return text + (*text == '\n');
}

void document_read_json(struct document *document, const char *text)
{
	size_t root = add_node(document, 0, NULL);

	if ((text = strchr(text, '{')))
		read_brackets(document, root, text);
}

/* Add a node below the latest one that is indented less. */
static size_t add_indented(struct document *document, size_t latest,
			   size_t indent, const char *key)
{
	while (latest && document->node[latest].indent >= indent)
		latest = document->node[latest].parent;
	latest = add_node(document, latest, key);
	document->node[latest].indent = indent;
	return latest;
}

void document_read_yaml(struct document *document, const char *text)
{
	struct strbuf key = STRBUF_INIT;
	size_t latest = add_node(document, 0, NULL);

	for (; *text; text = next_line(text)) {
		const char *line = text;

		text += strspn(text, " ");
		/* A list may be indented no more than its key. */
		if (*text == '-' && is_space(text[1])) {
			latest = add_indented(document, latest,
					      (size_t)(++text - line), NULL);
			text += strspn(text, " ");
			if (*text == '{')
				text = read_value(document, latest, text);
		}
		if (*text == '#' || is_space(*text))
			continue;
		latest = add_indented(document, latest, (size_t)(text - line),
				      NULL);
		text = read_scalar(text, BLANKS, &key);
		document->node[latest].key = strbuf_detach(&key);
		text = read_value(document, latest, text + (*text == ':'));
	}
}

/* Read a header such as "[a.b]" or "[[a]]", and return its table. */
static size_t read_header(struct document *document, const char *text)
{
	struct strbuf key = STRBUF_INIT;
	bool is_list = text[1] == '[';
	size_t table = 0;

	for (text += is_list; *text == '[' || *text == '.';) {
		size_t last = document->node[table].last_child;

		/* Below a list, the header speaks of its latest item. */
		if (last && !document->node[last].key)
			last = document->node[table = last].last_child;
		text = read_scalar(text + 1, ".]", &key);
		if (last && document->node[last].key &&
		    !strcmp(document->node[last].key, key.buf))
			table = last;
		else
			table = add_node(document, table, key.buf);
	}
	strbuf_release(&key);
	return is_list ? add_node(document, table, NULL) : table;
}

void document_read_toml(struct document *document, const char *text)
{
	struct strbuf key = STRBUF_INIT;
	size_t table = add_node(document, 0, NULL);

	for (; *text; text = next_line(text)) {
		text += strspn(text, BLANKS);
		if (*text == '[') {
			table = read_header(document, text);
		} else if (*text != '#' && *text != ';') {
			text = read_scalar(text, "=", &key);
			if (*text == '=')
				text = read_value(
					document,
					add_node(document, table, key.buf),
					text + 1);
		}
	}
	strbuf_release(&key);
}

void document_release(struct document *document)
{
	for (size_t i = 0; i < document->nr; i++) {
		free(document->node[i].key);
		free(document->node[i].value);
	}
	free(document->node);
	memset(document, 0, sizeof(*document));
}

static size_t find_child(const struct document *document, size_t node,
			 const char *key, size_t len)
{
	size_t place = 0;

	for (node = document->node[node].first_child; node;
	     node = document->node[node].next, place++) {
		const char *own = document->node[node].key;

		if (own ? !strncmp(own, key, len) && !own[len] :
			  isdigit((unsigned char)*key) &&
				    (size_t)(*key - '0') == place)
			break;
	}
	return node;
}

const char *document_find(const struct document *document, size_t node,
			  const char *path)
{
	while (*path) {
		size_t len = strcspn(path, "/");

		if (!(node = find_child(document, node, path, len)))
			return NULL;
		path += len + (path[len] == '/');
	}
	return document->node[node].value;
}
