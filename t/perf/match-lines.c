#include "base/compat.h"
#include "base/file.h"
#include "regex/pattern.h"

/* match-lines <pattern> <file>: "grep -E -c", by way of pattern_find_line(). */

/* Count the matches in the whole lines of `text`, and drop those lines. */
static size_t take_lines(const struct pattern *pattern, struct strbuf *text)
{
	size_t len = text->len, count = 0;
	struct pattern_span line;

	while (len && text->buf[len - 1] != '\n')
		len--;
	if (!len)
		return 0;
	text->buf[--len] = '\0';
	for (size_t at = 0;
	     at <= len &&
	     pattern_find_line(pattern, text->buf + at, len - at, &line);
	     at += line.end + 1)
		count++;
	strbuf_remove(text, 0, len + 1);
	return count;
}

int main(int argc, char **argv)
{
	struct strbuf text = STRBUF_INIT;
	struct pattern *pattern;
	size_t count = 0;
	ssize_t got;
	int fd;

	if (argc != 3)
		die("usage: match-lines <pattern> <file>");
	pattern = pattern_compile(argv[1], &text);
	if (!pattern)
		die("bad pattern: %s", text.buf);
	fd = open(argv[2], O_RDONLY);
	while ((got = fd < 0 ? -1 : fd_read_some(fd, &text)) > 0)
		count += take_lines(pattern, &text);
	if (got < 0)
		die("cannot read '%s': %s", argv[2], strerror(errno));
	pattern_free(pattern);
	strbuf_release(&text);
	return printf("%zu\n", count) < 0;
}
