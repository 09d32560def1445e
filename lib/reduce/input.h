#ifndef REDUCE_INPUT_H
#define REDUCE_INPUT_H

#include "reduce/line-changes.h"

/*
 * The file that "reduce" shrinks, as units: its pieces, or its differences from
 * a good file. Functions return 0, or -1 after an error message.
 */
struct reduce_input {
	struct strbuf text, good_text;
	mode_t mode;
	size_t units;

	/* Private. */
	const char *good_path, *scratch;
	struct pieces pieces, good_lines;
	struct line_changes changes;
};

#define REDUCE_INPUT_INIT                                     \
	{                                                     \
		.text = STRBUF_INIT, .good_text = STRBUF_INIT \
	}

/*
 * `good_path` may be NULL; else `kind` is PIECE_LINE. `scratch` is a directory
 * for our own files. The strings are borrowed.
 */
int reduce_input_read(struct reduce_input *input, const char *path,
		      const char *good_path, enum piece_kind kind,
		      const char *scratch);
void reduce_input_release(struct reduce_input *input);

/* Pass on the text of `set` in parts, so that a large input is not copied. */
typedef void reduce_part_fn(const char *part, size_t len, void *data);
void reduce_input_each_part(const struct reduce_input *input,
			    const struct subset *set, reduce_part_fn *fn,
			    void *data);

/* Append that text to `out`. */
void reduce_input_add(const struct reduce_input *input,
		      const struct subset *set, struct strbuf *out);

/* Append what the user gets: the candidate, or a patch for the good file. */
int reduce_input_add_result(const struct reduce_input *input,
			    const struct subset *set, struct strbuf *out);

#endif /* REDUCE_INPUT_H */
