/* Write some of the units as a patch. */

#include "base/compat.h"
#include "explain/hunks.h"

#define CONTEXT_LINES ((size_t)3)

static bool is_chosen(const bool *chosen, size_t unit)
{
	return unit != NO_UNIT && chosen[unit];
}

static bool is_below(struct span path, struct span dir)
{
	return path.len > dir.len && path.text[dir.len] == '/' &&
	       !memcmp(path.text, dir.text, dir.len);
}

/* A rename that makes room creates a new path too. */
static void make_room(const struct hunks *hunks, const struct hunk_file *new,
		      bool *chosen)
{
	if (!(new->created || new->renamed) || !chosen[new->unit])
		return;
	for (size_t i = 0; i < hunks->file_nr; i++) {
		const struct hunk_file *old = &hunks->file[i];

		if ((old->deleted || old->renamed) && !chosen[old->unit] &&
		    (is_below(old->from, new->to) ||
		     is_below(new->to, old->from))) {
			chosen[old->unit] = true;
			make_room(hunks, old, chosen);
		}
	}
}

void hunks_complete(const struct hunks *hunks, bool *chosen)
{
	for (size_t i = 0; i < hunks->file_nr; i++)
		make_room(hunks, &hunks->file[i], chosen);
}

static void add_span(struct strbuf *out, struct span span)
{
	strbuf_add(out, span.text, span.len);
}

/* Git quotes exactly the names that have an escape. */
static void add_name(struct strbuf *out, const char *before, const char *prefix,
		     struct span name, const char *after)
{
	const char *quote = memchr(name.text, '\\', name.len) ? "\"" : "";

	strbuf_addf(out, "%s%s%s", before, quote, prefix);
	add_span(out, name);
	strbuf_addf(out, "%s%s", quote, after);
}

static const char *name_end(struct span name)
{
	return memchr(name.text, ' ', name.len) ? "\t\n" : "\n";
}

/* There is no "index" line, since a subset makes another blob. */
static void add_header(struct strbuf *out, const struct hunk_file *file,
		       const bool *chosen, bool has_lines)
{
	bool renames = is_chosen(chosen, file->unit);
	bool has_modes = is_chosen(chosen, file->mode_unit);
	const struct span to = renames ? file->to : file->from;

	if (!renames && !has_modes && !has_lines)
		return;
	add_name(out, "diff --git ", "a/", file->from, " ");
	add_name(out, "", "b/", to, "\n");
	if (has_modes)
		add_span(out, file->modes);
	if (renames) {
		add_name(out, "rename from ", "", file->from, "\n");
		add_name(out, "rename to ", "", to, "\n");
	}
	if (has_lines) {
		add_name(out, "--- ", "a/", file->from, name_end(file->from));
		add_name(out, "+++ ", "b/", to, name_end(to));
	}
}

/* One file's lines, with only the chosen changes. */
struct subset_lines {
	struct hunk_line *line;
	size_t nr, alloc;
	size_t removed, added; /* in the hunks written so far */
};

/* A removal that is not chosen becomes context; such an addition is dropped. */
static bool select_lines(struct subset_lines *lines, const struct hunks *hunks,
			 const struct hunk_file *file, const bool *chosen)
{
	bool changes = false;

	for (size_t i = file->first_line; i < file->end_line; i++) {
		struct hunk_line line = hunks->line[i];

		if (is_chosen(chosen, line.unit))
			changes = true;
		else if (line.sign == '+')
			continue;
		else if (line.sign == '-')
			line.sign = ' ';
		*ARRAY_PUSH(lines->line, lines->nr, lines->alloc) = line;
	}
	return changes;
}

/* Keep git's hunk heading, unless another function starts after it. */
static void add_heading(struct strbuf *out, const struct hunk_line *first)
{
	const struct hunk_line *line = first - 1;
	size_t len;

	while (line->sign != '@' &&
	       (line->sign == '+' || !isalpha((unsigned char)*line->text.text)))
		line--;
	len = strcspn(line->text.text, "\r\n");
	strbuf_addstr(out, len ? " " : "");
	strbuf_add(out, line->text.text, len);
	strbuf_addch(out, '\n');
}

static void add_hunk(struct strbuf *out, struct subset_lines *lines,
		     size_t first, size_t end)
{
	const struct hunk_line *line = lines->line;
	size_t old = line[first].old, old_count = 0, new_count = 0;
	size_t new = old + lines->added - lines->removed;

	for (size_t i = first; i < end; i++) {
		old_count += line[i].sign != '+';
		new_count += line[i].sign != '-';
	}
	lines->removed += old_count;
	lines->added += new_count;
	strbuf_addf(out, "@@ -%zu,%zu +%zu,%zu @@", old + (old_count > 0),
		    old_count, new + (new_count > 0), new_count);
	add_heading(out, &line[first]);
	for (size_t i = first; i < end; i++) {
		strbuf_addch(out, line[i].sign);
		add_span(out, line[i].text);
	}
}

/* Where the hunk with the change at `at` ends. Contexts must not overlap. */
static size_t find_end(const struct subset_lines *lines, size_t at)
{
	size_t gap = 0;

	for (; at < lines->nr && lines->line[at].sign != '@' &&
	       gap <= 2 * CONTEXT_LINES;
	     at++)
		gap = lines->line[at].sign != ' ' ? 0 : gap + 1;
	return gap > CONTEXT_LINES ? at - (gap - CONTEXT_LINES) : at;
}

static void add_hunks(struct strbuf *out, struct subset_lines *lines)
{
	for (size_t at = 0; at < lines->nr;) {
		size_t first = at;

		if (strchr(" @", lines->line[at].sign)) {
			at++;
			continue;
		}
		while (at - first < CONTEXT_LINES &&
		       lines->line[first - 1].sign == ' ')
			first--;
		at = find_end(lines, at);
		add_hunk(out, lines, first, at);
	}
}

void hunks_write(const struct hunks *hunks, const bool *chosen,
		 struct strbuf *out)
{
	for (size_t i = 0; i < hunks->file_nr; i++) {
		const struct hunk_file *file = &hunks->file[i];
		struct subset_lines lines = { .line = NULL };

		if (!file->whole) {
			add_header(out, file, chosen,
				   select_lines(&lines, hunks, file, chosen));
			add_hunks(out, &lines);
		} else if (chosen[file->unit]) {
			add_span(out, file->all);
		}
		free(lines.line);
	}
}
