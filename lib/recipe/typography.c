#include "base/compat.h"
#include "base/text.h"
#include "recipe/typography.h"

bool typography_is_wide(const struct strbuf *text)
{
	const char *b = text->buf;

	if (text->len < 4)
		return false;
	return !memcmp(b, "\xff\xfe", 2) || !memcmp(b, "\xfe\xff", 2) ||
	       !memcmp(b, "\0\0\xfe\xff", 4) ||
	       (b[0] && !b[1] && b[2] && !b[3]) ||
	       (!b[0] && b[1] && !b[2] && b[3]);
}

bool typography_drop_bom(struct strbuf *text)
{
	if (!after_prefix(text->buf, BYTE_ORDER_MARK))
		return false;
	strbuf_remove(text, 0, 3);
	return true;
}

enum glyph {
	GLYPH_OTHER,
	GLYPH_QUOTE,
	GLYPH_DASH,
	GLYPH_SPACE
};

/* Classify the character at `text`, and set `*next` to what follows it. */
static enum glyph glyph_at(const char *text, const char **next)
{
	uint32_t code;
	size_t len = utf8_decode(text, strnlen(text, 4), &code);

	/* A byte that is not UTF-8 is taken for Windows-1252. */
	if (!len)
		code = (unsigned char)*text;
	*next = text + (len ? len : 1);
	if ((code >= 0x2018 && code <= 0x201f) ||
	    (code >= 0x91 && code <= 0x94))
		return GLYPH_QUOTE;
	if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212 ||
	    code == 0x96 || code == 0x97)
		return GLYPH_DASH;
	if (code == 0xa0 || code == 0x202f || code == 0x200b || code == 0xfeff)
		return GLYPH_SPACE;
	return GLYPH_OTHER;
}

/* Whether a quote of any kind ends a word somewhere in `text`. */
static bool has_closing_quote(const char *text)
{
	while (*text) {
		bool plain = *text == '\'' || *text == '"';

		if ((glyph_at(text, &text) == GLYPH_QUOTE || plain) &&
		    strchr(" \t\\;|&)", *text))
			return true;
	}
	return false;
}

/* `before` is the byte that precedes `at`, which is outside any quotes. */
static bool is_misplaced(const char *at, char before)
{
	const char *next;
	enum glyph glyph = glyph_at(at, &next);
	bool starts_word = isspace((unsigned char)before);

	if (glyph == GLYPH_QUOTE)
		return (starts_word || before == '=') &&
		       has_closing_quote(next);
	if (glyph == GLYPH_DASH)
		return (starts_word || before == '-') &&
		       (isalnum((unsigned char)*next) || *next == '-');
	return glyph == GLYPH_SPACE && !(before & 0x80);
}

static const char *describe_glyph(const char *at)
{
	static const char *const names[] = { "", "curly quote", "long dash",
					     "no-break space" };
	const char *next;

	return tempfmt("%s at '%.*s'", names[glyph_at(at, &next)],
		       (int)strcspn(at, " \t\n"), at);
}

const char *typography_check(const char *line)
{
	const char *next, *closer = NULL;
	char quote = 0, before = ' ';

	for (const char *at = line; *at; before = next[-1], at = next) {
		if (glyph_at(at, &next) == GLYPH_QUOTE && quote)
			closer = at;
		if (*at == quote) {
			quote = 0;
			closer = NULL;
		} else if (*at == '\\' && quote != '\'' && *next) {
			glyph_at(next, &next);
		} else if (!quote && (*at == '\'' || *at == '"')) {
			quote = *at;
		} else if (!quote && *at == '#' &&
			   isspace((unsigned char)before)) {
			break;
		} else if (!quote && is_misplaced(at, before)) {
			return describe_glyph(at);
		}
	}
	return closer ? describe_glyph(closer) : NULL;
}

const char *typography_check_start(const char *text)
{
	const char *next;

	return glyph_at(text, &next) == GLYPH_DASH ? describe_glyph(text) :
						     NULL;
}

static const char *next_line(const struct strbuf *patch, const char *line)
{
	const char *end = patch->buf + patch->len;
	const char *newline = memchr(line, '\n', (size_t)(end - line));

	return newline ? newline + 1 : end;
}

/* The line that starts the first file's changes, after any mail around it. */
static const char *find_header(const struct strbuf *patch)
{
	const char *line = patch->buf;

	while (line < patch->buf + patch->len) {
		const char *next = next_line(patch, line);

		if (after_prefix(line, "diff --git ") ||
		    (after_prefix(line, "--- ") && after_prefix(next, "+++ ") &&
		     after_prefix(next_line(patch, next), "@@ -")))
			return line;
		line = next;
	}
	return NULL;
}

/* Whether every line ends in a space, as no output of diff does. */
static bool is_padded(const struct strbuf *patch)
{
	for (size_t i = 0; i < patch->len; i++) {
		if (patch->buf[i] == '\n' && (!i || patch->buf[i - 1] != ' '))
			return false;
	}
	return true;
}

static void drop_one_a_line(struct strbuf *patch, char last)
{
	size_t kept = 0;

	for (size_t i = 0; i < patch->len; i++) {
		if (patch->buf[i] != last || patch->buf[i + 1] != '\n')
			patch->buf[kept++] = patch->buf[i];
	}
	strbuf_setlen(patch, kept);
}

const char *patch_repair(struct strbuf *patch, const char **repair)
{
	const char *header;

	*repair = NULL;
	if (typography_is_wide(patch))
		return "is in UTF-16; write it with 'git diff --output=<file>'";
	if (typography_drop_bom(patch))
		*repair = "with a byte order mark";
	header = find_header(patch);
	if (!header && strstr(patch->buf, "\033["))
		return "has colour codes; write it with 'git diff --no-color'";
	if (!header)
		return "is not a patch as 'git diff' or 'diff -u' writes one";
	if (patch->buf[patch->len - 1] != '\n') {
		strbuf_addch(patch, '\n');
		*repair = "without its last newline";
		header = find_header(patch);
	}

	/* A patch of a CRLF file has CRs too, but never in its header. */
	header += strcspn(header, "\r\n");
	if (after_prefix(header, "\r\n")) {
		drop_one_a_line(patch, '\r');
		*repair = "with CRLF line ends";
	} else if (*header == '\r') {
		return "has CR for its line ends; save it with LF";
	}
	if (is_padded(patch)) {
		drop_one_a_line(patch, ' ');
		*repair = "with a space after each line";
	}
	return NULL;
}
