#include "base/compat.h"
#include "base/text.h"
#include "recipe/patch.h"
#include "recipe/typography.h"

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
