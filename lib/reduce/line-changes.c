#include "base/compat.h"
#include "reduce/line-changes.h"

/* How many lines further on a key is looked for. */
#define LOOK_AHEAD 100

/* What comes before "=" or ":", or else the first word. */
static size_t key_length(const char *line, size_t len)
{
	size_t at = 0;

	for (size_t i = 0; i < len; i++) {
		if (line[i] == '=' || line[i] == ':')
			return i;
	}
	while (at < len && isspace((unsigned char)line[at]))
		at++;
	while (at < len && !isspace((unsigned char)line[at]))
		at++;
	return at;
}

static bool lines_match(const struct line_changes *changes, size_t good,
			size_t bad, bool keys_only)
{
	size_t a_len, b_len;
	const char *a = pieces_at(changes->good, good, good + 1, &a_len);
	const char *b = pieces_at(changes->bad, bad, bad + 1, &b_len);

	if (keys_only) {
		a_len = key_length(a, a_len);
		b_len = key_length(b, b_len);
	}
	return a_len == b_len && !memcmp(a, b, a_len);
}

/* The distance to the next bad line with the same key, or LOOK_AHEAD. */
static size_t find_key(const struct line_changes *changes, size_t bad_end)
{
	for (size_t i = 0; i < LOOK_AHEAD && changes->bad_at + i < bad_end;
	     i++) {
		if (lines_match(changes, changes->good_at, changes->bad_at + i,
				true))
			return i;
	}
	return LOOK_AHEAD;
}

void line_changes_compare(struct line_changes *changes, size_t good_end,
			  size_t bad_end)
{
	while (changes->good_at < good_end || changes->bad_at < bad_end) {
		struct line_change change = {
			.good = (uint32_t)changes->good_at,
			.bad = (uint32_t)changes->bad_at,
			.adds = true,
		};

		if (change.good < good_end) {
			size_t distance = find_key(changes, bad_end);

			change.adds = distance < LOOK_AHEAD;
			change.removes = !distance || !change.adds;
		}
		if (!change.adds || !change.removes ||
		    !lines_match(changes, change.good, change.bad, false))
			*ARRAY_PUSH(changes->change, changes->nr,
				    changes->alloc) = change;
		changes->good_at += change.removes;
		changes->bad_at += change.adds;
	}
}

static void add_lines(struct strbuf *out, const struct pieces *lines,
		      size_t from, size_t to)
{
	size_t len;
	const char *text = pieces_at(lines, from, to, &len);

	/* A last line without a newline must not be joined to the next line. */
	if (len && out->len && out->buf[out->len - 1] != '\n')
		strbuf_addch(out, '\n');
	strbuf_add(out, text, len);
}

void line_changes_apply(const struct line_changes *changes,
			const struct subset *set, struct strbuf *out)
{
	size_t at = 0;

	for (size_t i = 0; i < set->nr; i++) {
		for (size_t j = set->v[i].from; j < set->v[i].to; j++) {
			const struct line_change *change = &changes->change[j];

			add_lines(out, changes->good, at, change->good);
			add_lines(out, changes->bad, change->bad,
				  change->bad + change->adds);
			at = change->good + change->removes;
		}
	}
	add_lines(out, changes->good, at, changes->good->nr);
}

void line_changes_release(struct line_changes *changes)
{
	free(changes->change);
	memset(changes, 0, sizeof(*changes));
}
