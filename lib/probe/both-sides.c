#include "base/compat.h"
#include "probe/both-sides.h"

/* Whole lines. */
struct lines {
	const char *text, *end;
};

struct conflict {
	struct lines commit, base, newer;
};

static size_t size_of(struct lines lines)
{
	return (size_t)(lines.end - lines.text);
}

static void add_lines(struct strbuf *out, struct lines lines)
{
	strbuf_add(out, lines.text, size_of(lines));
}

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + (*line != '\0');
}

static bool is_marker(const char *line, const char *kind)
{
	return strspn(line, kind) == MARKER_SIZE;
}

/* The lines from `*at` up to a marker of that kind. `*at` moves past it. */
static struct lines take_lines(const char **at, const char *kind)
{
	struct lines lines = { *at, *at };

	while (*lines.end && !is_marker(lines.end, kind))
		lines.end = next_line(lines.end);
	*at = next_line(lines.end);
	return lines;
}

/* A blank line is within any block. */
static size_t indent_of(const char *line)
{
	size_t indent = strspn(line, " \t");

	return strchr("\r\n", line[indent]) ? SIZE_MAX : indent;
}

static bool closes_block(const char *line)
{
	line += strspn(line, " \t");
	return *line && strchr("})]", *line);
}

/* How many more blocks they open with a brace than they close. */
static int count_open(struct lines lines)
{
	int open = 0;

	for (const char *at = lines.text; at < lines.end; at = next_line(at)) {
		size_t len = strcspn(at, "\r\n");

		open += (len && at[len - 1] == '{') -
			(at[strspn(at, " \t")] == '}');
	}
	return open;
}

/* The line that starts the block in which they end, at that depth; or "". */
static const char *find_heading(struct lines lines, size_t indent)
{
	const char *heading = "";

	for (const char *at = lines.text; at < lines.end; at = next_line(at)) {
		if (indent_of(at) < indent)
			heading = at;
	}
	return tempfmt("%.*s", (int)strcspn(heading, "\n"), heading);
}

/*
 * Whether the newer side only adds lines, in one place. If they could be taken
 * from several, `added` starts a paragraph, or else is as late as can be.
 */
static bool find_added(const struct conflict *conflict, struct lines *added)
{
	const struct lines base = conflict->base, newer = conflict->newer;
	size_t size = size_of(newer) - size_of(base);
	bool found = false, starts_paragraph = false, follows_blank = false;
	size_t head = 0, tail = 0; /* how much the two have in common there */

	if (size_of(newer) <= size_of(base))
		return false;
	while (head < size_of(base) && newer.text[head] == base.text[head])
		head++;
	while (tail < size_of(base) &&
	       *(newer.end - tail - 1) == *(base.end - tail - 1))
		tail++;
	for (const char *at = newer.text; at <= newer.text + head;
	     at = next_line(at)) {
		if ((follows_blank || !starts_paragraph) &&
		    at[size - 1] == '\n' && at + size >= newer.end - tail) {
			*added = (struct lines){ at, at + size };
			starts_paragraph = follows_blank;
			found = true;
		}
		follows_blank = indent_of(at) == SIZE_MAX;
	}
	return found;
}

/*
 * What the newer side has beside the added lines is other people's later tests.
 * Those are left out, unless the added lines would then be in another block.
 * `*rest` is what follows the conflict.
 */
static bool resolve(struct strbuf *out, const struct conflict *conflict,
		    const char **rest)
{
	struct lines added = conflict->newer, before, after = { *rest, *rest };
	size_t indent = SIZE_MAX;

	if (!find_added(conflict, &added)) {
		add_lines(out, conflict->commit);
		add_lines(out, conflict->newer);
		return !count_open(conflict->base);
	}
	for (const char *at = added.text; indent == SIZE_MAX && at < added.end;
	     at = next_line(at))
		indent = indent_of(at);
	before = (struct lines){ conflict->newer.text, added.text };
	if (!size_of(before)) {
		add_lines(out, added);
		add_lines(out, conflict->commit);
		return true;
	}
	if (strcmp(find_heading(conflict->commit, indent),
		   find_heading(before, indent))) {
		add_lines(out, conflict->newer);
		return count_open(conflict->commit) ==
		       count_open(conflict->base);
	}

	/* From amid the conflict, they go after the test in which it ends. */
	while (added.end < conflict->newer.end && *after.end &&
	       (indent_of(after.end) > indent ||
		(indent_of(after.end) == indent && closes_block(after.end))))
		after.end = next_line(after.end);
	add_lines(out, conflict->commit);
	add_lines(out, after);
	add_lines(out, added);
	*rest = after.end;
	return true;
}

bool both_sides_keep(struct strbuf *text)
{
	struct strbuf out = STRBUF_INIT;
	const char *at = text->buf;
	bool fits = true;

	for (add_lines(&out, take_lines(&at, "<")); *at;
	     add_lines(&out, take_lines(&at, "<"))) {
		struct conflict conflict;

		conflict.commit = take_lines(&at, "|");
		conflict.base = take_lines(&at, "=");
		conflict.newer = take_lines(&at, ">");
		fits &= resolve(&out, &conflict, &at);
	}
	strbuf_release(text);
	*text = out;
	return fits;
}
