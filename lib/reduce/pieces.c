#include "base/compat.h"
#include "reduce/pieces.h"

const char *const piece_kind_names[] = {
	[PIECE_LINE] = "line",
	[PIECE_WORD] = "word",
	[PIECE_BYTE] = "byte",
	[PIECE_PARAGRAPH] = "paragraph",
	NULL,
};

static const char *past_line(const char *at, const char *end)
{
	const char *newline = memchr(at, '\n', (size_t)(end - at));

	return newline ? newline + 1 : end;
}

static const char *past_run(const char *at, const char *end, bool of_spaces)
{
	while (at < end && !isspace((unsigned char)*at) != of_spaces)
		at++;
	return at;
}

static const char *past_lines(const char *at, const char *end, bool blank)
{
	while (at < end) {
		const char *next = past_line(at, end);

		if ((past_run(at, next, true) == next) != blank)
			break;
		at = next;
	}
	return at;
}

static const char *past_piece(const char *at, const char *end,
			      enum piece_kind kind)
{
	if (kind == PIECE_LINE)
		return past_line(at, end);
	/* Only the first piece can start with space. */
	for (int part = 0; part < 3; part++)
		at = kind == PIECE_WORD ? past_run(at, end, part != 1) :
					  past_lines(at, end, part != 1);
	return at;
}

void pieces_cut(struct pieces *pieces, const struct strbuf *text,
		enum piece_kind kind)
{
	const char *at = text->buf, *end = at + text->len;
	size_t alloc = 0;

	*pieces = (struct pieces){ .text = text };
	if (kind == PIECE_BYTE) {
		pieces->nr = text->len;
		return;
	}
	for (;; pieces->nr++) {
		ARRAY_GROW(pieces->start, pieces->nr + 1, alloc);
		pieces->start[pieces->nr] = (uint32_t)(at - text->buf);
		if (at == end)
			break;
		at = past_piece(at, end, kind);
	}
}

void pieces_release(struct pieces *pieces)
{
	free(pieces->start);
	memset(pieces, 0, sizeof(*pieces));
}

const char *pieces_at(const struct pieces *pieces, size_t from, size_t to,
		      size_t *len)
{
	if (pieces->start) {
		from = pieces->start[from];
		to = pieces->start[to];
	}
	*len = to - from;
	return pieces->text->buf + from;
}
