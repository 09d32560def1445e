#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "recipe/typography.h"
#include "reduce/input.h"

#define PATCH_CONTEXT 3

/* `path` may be a pipe, as in "--against=<(git show v1:config)". */
static int read_limited(const char *path, struct strbuf *text, mode_t *mode)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat st;
	ssize_t got = fd < 0 || fstat(fd, &st) < 0 ? -1 : 1;
	bool too_large = got > 0 && st.st_size > (off_t)PIECES_MAX_BYTES;

	if (got > 0)
		*mode = st.st_mode;
	while (got > 0 && !too_large && !event_stop_signal()) {
		got = fd_read_some(fd, text);
		too_large = text->len > PIECES_MAX_BYTES;
	}
	fd_close(&fd);
	if (got < 0)
		return error_errno("cannot read '%s'", path);
	if (too_large) {
		error("'%s' is larger than the limit of 1 GiB", path);
		hint("find a part of it that fails first, with 'split' or 'head'");
	}
	return too_large || got ? -1 : 0;
}

static int compare_with_good(const struct reduce_input *input,
			     const struct strbuf *text, unsigned context,
			     struct strbuf *hunks)
{
	const struct strbuf *good = &input->good_text;
	const char *from = tempfmt("%s/good", input->scratch);
	const char *to = tempfmt("%s/bad", input->scratch);

	if (dir_create(input->scratch) < 0 ||
	    file_write(from, good->buf, good->len, 0600) < 0 ||
	    file_write(to, text->buf, text->len, 0600) < 0)
		return error_errno("cannot write in '%s'", input->scratch);
	return diff_files(from, to, context, hunks);
}

/* Read " -3,2" or " +3" of a hunk's header, as lines from 0. */
static const char *read_side(const char *text, const struct pieces *lines,
			     struct unit_span *span)
{
	char *end;
	size_t first = strtoul(text + 2, &end, 10);
	size_t count = *end == ',' ? strtoul(end + 1, &end, 10) : 1;

	span->from = count ? first - 1 : first;
	span->to = span->from + count;
	if (span->from > lines->nr || span->to > lines->nr)
		span->from = span->to = lines->nr;
	return end;
}

static int find_differences(struct reduce_input *input)
{
	struct line_changes *changes = &input->changes;
	struct strbuf hunks = STRBUF_INIT;
	int ret = compare_with_good(input, &input->text, 0, &hunks);
	struct pieces lines;

	pieces_cut(&input->good_lines, &input->good_text, PIECE_LINE);
	changes->good = &input->good_lines;
	changes->bad = &input->pieces;
	pieces_cut(&lines, &hunks, PIECE_LINE);
	for (size_t i = 0, len; i < lines.nr; i++) {
		const char *at = after_prefix(pieces_at(&lines, i, i + 1, &len),
					      "@@");
		struct unit_span good, bad;

		if (!at)
			continue;
		read_side(read_side(at, changes->good, &good), changes->bad,
			  &bad);
		line_changes_compare(changes, good.from, bad.from);
		line_changes_compare(changes, good.to, bad.to);
	}
	line_changes_compare(changes, changes->good->nr, changes->bad->nr);
	input->units = changes->nr;
	pieces_release(&lines);
	strbuf_release(&hunks);
	return ret;
}

/* Only warn: the test must see the very bytes that it fails on. */
static void warn_of_encoding(const char *path, const struct strbuf *text,
			     enum piece_kind kind)
{
	if (kind == PIECE_BYTE)
		return;
	if (typography_is_wide(text))
		warning("'%s' is in UTF-16, and will be cut inside characters",
			path);
	else if (kind != PIECE_WORD && strchr(text->buf, '\r') &&
		 !memchr(text->buf, '\n', text->len))
		warning("'%s' has CR for its line ends, and counts as one line",
			path);
	else
		return;
	hint("reduce a copy in UTF-8 with LF, and have the test convert it back");
}

int reduce_input_read(struct reduce_input *input, const char *path,
		      const char *good_path, enum piece_kind kind,
		      const char *scratch)
{
	mode_t good_mode;

	input->good_path = good_path;
	input->scratch = scratch;
	if (read_limited(path, &input->text, &input->mode) < 0 ||
	    (good_path &&
	     read_limited(good_path, &input->good_text, &good_mode) < 0))
		return -1;
	warn_of_encoding(path, &input->text, kind);
	pieces_cut(&input->pieces, &input->text, kind);
	input->units = input->pieces.nr;
	return good_path ? find_differences(input) : 0;
}

void reduce_input_release(struct reduce_input *input)
{
	line_changes_release(&input->changes);
	pieces_release(&input->pieces);
	pieces_release(&input->good_lines);
	strbuf_release(&input->text);
	strbuf_release(&input->good_text);
}

void reduce_input_each_part(const struct reduce_input *input,
			    const struct subset *set, reduce_part_fn *fn,
			    void *data)
{
	struct strbuf text = STRBUF_INIT;

	if (input->good_path) {
		line_changes_apply(&input->changes, set, &text);
		fn(text.buf, text.len, data);
		strbuf_release(&text);
	}
	for (size_t i = 0, len; !input->good_path && i < set->nr; i++) {
		const char *part = pieces_at(&input->pieces, set->v[i].from,
					     set->v[i].to, &len);

		fn(part, len, data);
	}
}

static void add_part(const char *part, size_t len, void *out)
{
	strbuf_add(out, part, len);
}

void reduce_input_add(const struct reduce_input *input,
		      const struct subset *set, struct strbuf *out)
{
	reduce_input_each_part(input, set, add_part, out);
}

int reduce_input_add_result(const struct reduce_input *input,
			    const struct subset *set, struct strbuf *out)
{
	struct strbuf text = STRBUF_INIT;
	const char *name = input->good_path;
	int ret;

	reduce_input_add(input, set, name ? &text : out);
	if (!name)
		return 0;
	if (*name == '/' || strstr(name, "./"))
		name = path_basename(name);
	for (int side = 0; side < 2; side++)
		strbuf_addf(out, "%s/%s%s\n", side ? "+++ b" : "--- a",
			    text_visible(name), strchr(name, ' ') ? "\t" : "");
	ret = compare_with_good(input, &text, PATCH_CONTEXT, out);
	strbuf_release(&text);
	return ret;
}
