#include "base/compat.h"
#include "base/text.h"
#include "report/markup.h"

static const char *make_line(const char *text, size_t width)
{
	struct strbuf *line = strbuf_temp();

	text_add_visible(line, text);
	strbuf_trim(line);
	if (line->len > width)
		text_shorten(line, width);
	return line->buf;
}

static void add_xml_char(struct strbuf *out, char ch)
{
	if (ch == '<')
		strbuf_addstr(out, "&lt;");
	else if (ch == '>')
		strbuf_addstr(out, "&gt;");
	else if (ch == '&')
		strbuf_addstr(out, "&amp;");
	else
		strbuf_addch(out, ch);
}

/* Harmless punctuation is not escaped, so that the file reads well as text. */
static bool has_meaning(const char *line, size_t at)
{
	char ch = line[at];

	if (strchr("\\`*_[]|~#$", ch))
		return true;
	/* These would turn an address into a link. */
	if (after_prefix(line + at, "://") ||
	    (at >= 3 && after_prefix(line + at - 3, "www.")))
		return true;
	/* These would start a list, or underline a heading. */
	if (!at)
		return strchr("-+=", ch);
	return strchr(".)", ch) && strspn(line, "0123456789") == at &&
	       strchr(" ", line[at + 1]);
}

const char *markup_text(const char *text, size_t width)
{
	const char *line = make_line(text, width);
	struct strbuf *out = strbuf_temp();

	for (size_t i = 0; line[i]; i++) {
		if (has_meaning(line, i))
			strbuf_addch(out, '\\');
		add_xml_char(out, line[i]);
	}
	return out->buf;
}

/* Append at least `least` backticks, and more than `text` has in a row. */
static void add_fence(struct strbuf *out, const char *text, size_t least)
{
	while ((text = strchr(text, '`'))) {
		size_t len = strspn(text, "`");

		if (len >= least)
			least = len + 1;
		text += len;
	}
	while (least--)
		strbuf_addch(out, '`');
}

const char *markup_code(const char *text, size_t width, bool in_cell)
{
	const char *line = make_line(text, width);
	const char *padding = strchr(text, '`') ? " " : "";
	struct strbuf *out = strbuf_temp();

	if (!*line)
		return "";
	add_fence(out, line, 1);
	strbuf_addstr(out, padding);
	for (size_t i = 0; line[i]; i++) {
		if (in_cell && line[i] == '|')
			strbuf_addch(out, '\\');
		strbuf_addch(out, line[i]);
	}
	strbuf_addstr(out, padding);
	add_fence(out, line, 1);
	return out->buf;
}

void markup_add_block(struct strbuf *out, const char *language,
		      const char *text)
{
	add_fence(out, text, 3);
	strbuf_addf(out, "%s\n", language);
	text_add_visible_lines(out, text, strlen(text));
	strbuf_addstr(out, has_suffix(text, "\n") ? "" : "\n");
	add_fence(out, text, 3);
	strbuf_addstr(out, "\n\n");
}

void markup_add_url(struct strbuf *out, const char *from, const char *to)
{
	for (;;) {
		size_t len;

		from += strspn(from, "/");
		to += strspn(to, "/");
		len = strcspn(from, "/");
		if (!len || strncmp(from, to, len) || to[len] != '/')
			break;
		from += len;
		to += len;
	}
	for (; *from; from += strspn(from, "/")) {
		strbuf_addstr(out, "../");
		from += strcspn(from, "/");
	}
	for (; *to; to++) {
		unsigned char ch = (unsigned char)*to;

		if ((ch < 0x80 && isalnum(ch)) || strchr("/-._", ch))
			strbuf_addch(out, ch);
		else
			strbuf_addf(out, "%%%02X", ch);
	}
}

const char *markup_xml(const char *text, size_t width)
{
	struct strbuf *out = strbuf_temp();

	for (text = make_line(text, width); *text; text++) {
		if (*text == '"')
			strbuf_addstr(out, "&quot;");
		else
			add_xml_char(out, *text);
	}
	return out->buf;
}
