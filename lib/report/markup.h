#ifndef REPORT_MARKUP_H
#define REPORT_MARKUP_H

/*
 * Append any bytes, escaped so that Markdown or XML shows them as text.
 * Functions that take a `width` give one line, cut to that many characters.
 */

#define WHOLE_WIDTH SIZE_MAX

/* In a paragraph, a heading or a table's cell. */
void markup_add_text(struct strbuf *out, const char *text, size_t width);

/* As a code span, which needs different escapes inside a table's cell. */
void markup_add_code(struct strbuf *out, const char *text, size_t width,
		     bool in_cell);

/* As a fenced block, and the blank line after it. `language` may be "". */
void markup_add_block(struct strbuf *out, const char *language,
		      const char *text);

/* The URL that leads from the directory `from` to `to`; both are absolute. */
void markup_add_url(struct strbuf *out, const char *from, const char *to);

/* In an XML element or attribute. */
void markup_add_xml(struct strbuf *out, const char *text, size_t width);

#endif /* REPORT_MARKUP_H */
