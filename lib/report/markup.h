#ifndef REPORT_MARKUP_H
#define REPORT_MARKUP_H

/*
 * Escape any bytes, so that Markdown or XML shows them as text. Functions that
 * take a `width` give a temporary string of one line, cut to that many
 * characters; the others append.
 */

#define WHOLE_WIDTH SIZE_MAX

/* In a paragraph, a heading or a table's cell. */
const char *markup_text(const char *text, size_t width);

/* As a code span, which needs different escapes inside a table's cell. */
const char *markup_code(const char *text, size_t width, bool in_cell);

/* As a fenced block, and the blank line after it. `language` may be "". */
void markup_add_block(struct strbuf *out, const char *language,
		      const char *text);

/* The URL that leads from the directory `from` to `to`; both are absolute. */
void markup_add_url(struct strbuf *out, const char *from, const char *to);

/* In an XML element or attribute. */
const char *markup_xml(const char *text, size_t width);

#endif /* REPORT_MARKUP_H */
