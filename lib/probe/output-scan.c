#include "base/compat.h"
#include "base/text.h"
#include "probe/output-scan.h"

#define ESC '\033'

/* A longer line is searched in pieces, each with the end of the one before. */
#define PIECE_SIZE ((size_t)256 << 10)
#define PIECE_OVERLAP ((size_t)8 << 10)

/* This marks where a line was cut, so that "^" and "$" do not match there. */
#define CUT_MARK '\001'

#define RECENT_SIZE ((size_t)16 << 10)

void scan_init(struct scan *scan)
{
	memset(scan, 0, sizeof(*scan));
	strbuf_init(&scan->recent);
}

void scan_release(struct scan *scan)
{
	free(scan->fail.line);
	free(scan->pass.line);
	free(scan->value);
	free(scan->unit);
	free(scan->error.line);
	reader_free(scan->tests);
	failure_lines_release(&scan->failure_lines);
	strbuf_release(&scan->recent);
	scan_init(scan);
}

/*
 * Whether `byte` belongs to an escape sequence. A byte that cannot be part of
 * one ends it, so that noise on a serial line swallows no text.
 */
static bool in_escape(struct scan_stream *stream, unsigned char byte)
{
	bool printable = byte >= ' ' && byte <= '~';

	switch (byte == ESC ? ESCAPE_NONE : stream->escape) {
	case ESCAPE_NONE:
		stream->escape = byte == ESC ? ESCAPE_BEGUN : ESCAPE_NONE;
		return byte == ESC;
	case ESCAPE_BEGUN:
		stream->escape = byte == '[' || byte == '(' ? ESCAPE_CONTROL :
				 byte == ']'		    ? ESCAPE_STRING :
							      ESCAPE_NONE;
		return stream->escape != ESCAPE_NONE || byte == '\\';
	case ESCAPE_CONTROL:
		if (!printable || byte >= '@')
			stream->escape = ESCAPE_NONE;
		return printable;
	case ESCAPE_STRING:
		if (byte < ' ')
			stream->escape = ESCAPE_NONE;
		return byte != '\n';
	}
	return false;
}

static void add_clean(struct scan_stream *stream, const char *data, size_t len)
{
	char *next;

	if (stream->escape == ESCAPE_NONE && !memchr(data, ESC, len) &&
	    !memchr(data, '\r', len) && !memchr(data, '\0', len)) {
		strbuf_add(&stream->line, data, len);
		return;
	}
	strbuf_grow(&stream->line, len);
	next = stream->line.buf + stream->line.len;
	for (size_t i = 0; i < len; i++) {
		if (data[i] && data[i] != '\r' &&
		    !in_escape(stream, (unsigned char)data[i]))
			*next++ = data[i];
	}
	strbuf_setlen(&stream->line, (size_t)(next - stream->line.buf));
}

static void look_for(struct first_match *match, const char *text, size_t len)
{
	struct pattern_span line;

	if (match->pattern && !match->line &&
	    pattern_find_line(match->pattern, text, len, &line))
		match->line = xstrndup(text + line.start,
				       line.end - line.start);
}

/* A match counts only if it holds whether or not the line continues. */
static void look_for_in_partial_line(struct first_match *match,
				     struct strbuf *piece)
{
	struct pattern_span line;
	bool found;

	if (!match->pattern || match->line)
		return;
	strbuf_addch(piece, CUT_MARK);
	found = pattern_find_line(match->pattern, piece->buf, piece->len,
				  &line);
	strbuf_setlen(piece, piece->len - 1);
	if (found)
		look_for(match, piece->buf, piece->len);
}

/* The "ms", "ns/op" or "%" at `text`, as a temporary string; or NULL. */
static const char *read_unit(const char *text)
{
	static const char other_words[] = " and at for in of on to with ";
	const size_t longest = 12;
	size_t len = 0;

	text += strspn(text, " \t");
	while (isalpha((unsigned char)text[len]) || text[len] & 0x80 ||
	       text[len] == '%' || text[len] == '/')
		len++;
	if (!len || len > longest || *text == '/' ||
	    !strchr(" \t\r\n.,;)]\"", text[len]) ||
	    text_list_has(other_words, text, len))
		return NULL;
	return tempfmt("%.*s", (int)len, text);
}

/* Take the line's last match that is not empty, if it has one. */
static bool take_value(struct scan *scan, const char *line, size_t len)
{
	struct pattern_span span[PATTERN_SPANS], *match;
	size_t nr = pattern_find_all(scan->value_pattern, line, len, &match);

	while (nr && match[nr - 1].start == match[nr - 1].end)
		nr--;
	if (nr) {
		span[0] = match[nr - 1];
		pattern_find_groups(scan->value_pattern, line, len, span);
		free(scan->value);
		scan->value = xstrndup(line + span[1].start,
				       span[1].end - span[1].start);
		xstrset(&scan->unit, read_unit(line + span[1].end));
	}
	free(match);
	return nr;
}

/* Only the last match counts, so go back from the last line. */
static void look_for_value(struct scan *scan, const char *text, size_t len)
{
	struct pattern_span first;

	if (!scan->value_pattern ||
	    !pattern_find_line(scan->value_pattern, text, len, &first))
		return;
	for (size_t end = len, start;; end = start - 1) {
		for (start = end; start && text[start - 1] != '\n';)
			start--;
		if (take_value(scan, text + start, end - start) ||
		    start <= first.start)
			return;
	}
}

void scan_seek_error(struct scan *scan)
{
	static const struct pattern *signs;

	if (!signs)
		signs = pattern_compile(
			"error:|Error:|ERROR:|error\\[|: error |CMake Error|"
			"undefined reference|multiple definition|No rule to make target",
			strbuf_temp());
	scan->error.pattern = signs;
}

static void remember(struct scan *scan, const char *text, size_t len)
{
	size_t kept = len < RECENT_SIZE ? len : RECENT_SIZE;

	if (kept < len)
		strbuf_reset(&scan->recent);
	strbuf_add(&scan->recent, text + len - kept, kept);
	if (scan->recent.len > 2 * RECENT_SIZE)
		strbuf_remove(&scan->recent, 0, scan->recent.len - RECENT_SIZE);
}

/* Scan and remove the first `len` bytes of `lines`, and the next newline. */
static void take_lines(struct scan *scan, struct strbuf *lines, size_t len)
{
	remember(scan, lines->buf, len + 1);
	lines->buf[len] = '\0';
	look_for(&scan->fail, lines->buf, len);
	look_for(&scan->pass, lines->buf, len);
	look_for_value(scan, lines->buf, len);
	look_for(&scan->error, lines->buf, len);
	if (scan->tests) {
		failure_lines_feed(&scan->failure_lines, lines->buf, len);
		reader_feed(scan->tests, lines->buf, len);
	}
	strbuf_remove(lines, 0, len + 1);
}

void scan_feed(struct scan *scan, struct scan_stream *stream, const char *data,
	       size_t len)
{
	struct strbuf *line = &stream->line;
	size_t old = line->len, end;

	add_clean(stream, data, len);
	for (size_t i = old; i < line->len && !stream->has_text; i++)
		stream->has_text = isgraph((unsigned char)line->buf[i]);
	if (memchr(line->buf + old, '\n', line->len - old)) {
		for (end = line->len - 1; line->buf[end] != '\n'; end--)
			;
		take_lines(scan, line, end);
	}
	if (line->len > PIECE_SIZE) {
		size_t done = line->len - PIECE_OVERLAP;

		scan_peek(scan, stream);
		look_for_value(scan, line->buf, line->len);
		remember(scan, line->buf, done);
		strbuf_remove(line, 0, done - 1);
		line->buf[0] = CUT_MARK;
	}
}

void scan_peek(struct scan *scan, struct scan_stream *stream)
{
	if (!stream->line.len)
		return;
	look_for_in_partial_line(&scan->fail, &stream->line);
	look_for_in_partial_line(&scan->pass, &stream->line);
}

void scan_finish(struct scan *scan, struct scan_stream *stream)
{
	if (!stream->line.len)
		return;
	strbuf_addch(&stream->line, '\n');
	take_lines(scan, &stream->line, stream->line.len - 1);
}
