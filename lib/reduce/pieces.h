#ifndef REDUCE_PIECES_H
#define REDUCE_PIECES_H

/* A piece includes the white space, or the blank lines, that follow it. */
enum piece_kind {
	PIECE_LINE,
	PIECE_WORD,
	PIECE_BYTE,
	PIECE_PARAGRAPH
};

/* By kind, and ending with NULL. */
extern const char *const piece_kind_names[];

#define PIECES_MAX_BYTES ((size_t)1 << 30)

/* A borrowed text, split into lines, words, bytes or paragraphs. */
struct pieces {
	const struct strbuf *text;
	size_t nr;
	uint32_t *start; /* `nr` + 1 offsets; NULL if the pieces are bytes */
};

/* `text` has at most PIECES_MAX_BYTES. */
void pieces_cut(struct pieces *pieces, const struct strbuf *text,
		enum piece_kind kind);
void pieces_release(struct pieces *pieces);

/* Where the pieces from `from` up to `to` start, and how long they are. */
const char *pieces_at(const struct pieces *pieces, size_t from, size_t to,
		      size_t *len);

#endif /* REDUCE_PIECES_H */
