#include "base/compat.h"
#include "base/strset.h"
#include "explain/hunks.h"
#include "explain/pins.h"

#define FILE_START "diff --git "
#define CONTEXT_LINES ((size_t)3)

static bool starts(struct span span, const char *prefix)
{
	size_t len = strlen(prefix);

	return span.len >= len && !memcmp(span.text, prefix, len);
}

static bool ends(struct span span, const char *suffix)
{
	size_t len = strlen(suffix);

	return span.len >= len &&
	       !memcmp(span.text + span.len - len, suffix, len);
}

static bool skip(struct span *span, const char *prefix)
{
	if (!starts(*span, prefix))
		return false;
	span->text += strlen(prefix);
	span->len -= strlen(prefix);
	return true;
}

/* The text ends with a newline, and so does each line. */
static struct span take_line(struct span *rest)
{
	const char *end = memchr(rest->text, '\n', rest->len);
	const struct span line = { rest->text,
				   end ? (size_t)(end - rest->text) + 1 : 0 };

	rest->text += line.len;
	rest->len -= line.len;
	return line;
}

static struct span bare_name(struct span name)
{
	name.len -= ends(name, "\n");
	if (name.len > 1 && skip(&name, "\""))
		name.len--;
	return name;
}

/* Both names are the same, except in a rename, which has its own lines. */
static void read_names(struct hunk_file *file, struct span line)
{
	skip(&line, FILE_START);
	line.len = line.len > 2 ? (line.len - 2) / 2 : 0;
	file->from = bare_name(line);
	skip(&file->from, "a/");
	file->to = file->from;
}

static void read_header_line(struct hunk_file *file, struct span line)
{
	if (starts(line, "old mode ") || starts(line, "new mode ")) {
		if (!file->modes.text)
			file->modes.text = line.text;
		file->modes.len = (size_t)(line.text - file->modes.text) +
				  line.len;
	} else if (skip(&line, "rename from ")) {
		file->from = bare_name(line);
		file->renamed = true;
	} else if (skip(&line, "rename to ")) {
		file->to = bare_name(line);
	} else if (starts(line, "new file mode ")) {
		file->whole = file->created = true;
	} else if (starts(line, "deleted file mode ")) {
		file->whole = file->deleted = true;
	} else if (starts(line, "GIT binary patch") ||
		   (starts(line, "index ") &&
		    (ends(line, " 120000\n") || ends(line, " 160000\n")))) {
		file->whole = true;
	}
}

static bool read_number(struct span *span, size_t *number)
{
	size_t digits = 0;

	for (*number = 0; span->len && isdigit((unsigned char)*span->text);
	     span->text++, span->len--) {
		if (++digits > 9)
			return false;
		*number = *number * 10 + (size_t)(*span->text - '0');
	}
	return digits > 0;
}

static bool read_range(struct span *span, size_t *start, size_t *count)
{
	*count = 1;
	return read_number(span, start) &&
	       (!skip(span, ",") || read_number(span, count));
}

static void push_line(struct hunks *hunks, char sign, struct span text,
		      size_t old)
{
	const struct hunk_line line = { sign, text, old, NO_UNIT };

	*ARRAY_PUSH(hunks->line, hunks->line_nr, hunks->line_alloc) = line;
}

/* `*passed` counts the old lines up to the end of the file's latest hunk. */
static int read_hunk(struct hunks *hunks, struct span *rest, size_t *passed)
{
	struct span line = take_line(rest);
	size_t old, old_left, new, new_left;

	if (!skip(&line, "@@ -") || !read_range(&line, &old, &old_left) ||
	    !skip(&line, " +") || !read_range(&line, &new, &new_left) ||
	    !skip(&line, " @@") || (old_left && !old--) || old < *passed)
		return -1;
	skip(&line, " ");
	push_line(hunks, '@', line, old);
	while (old_left || new_left) {
		char sign = rest->len ? *rest->text : '\0';

		line = take_line(rest);
		if ((!skip(&line, " ") && !skip(&line, "-") &&
		     !skip(&line, "+")) ||
		    (sign != '+' && !old_left--) ||
		    (sign != '-' && !new_left--))
			return -1;
		if (starts(*rest, "\\"))
			line.len += take_line(rest).len;
		push_line(hunks, sign, line, old);
		old += sign != '+';
	}
	*passed = old;
	return 0;
}

static bool is_change(const struct hunk_line *line)
{
	return line->sign == '-' || line->sign == '+';
}

static size_t count_signs(const struct hunk_line *line, size_t nr, char sign)
{
	size_t count = 0;

	while (count < nr && line[count].sign == sign)
		count++;
	return count;
}

/* Make a unit of each removed line and the one that stands in its place. */
static void pair_lines(struct hunks *hunks, struct hunk_line *run, size_t pairs)
{
	struct hunk_line *copy = xcalloc(2 * pairs, sizeof(*copy));

	memcpy(copy, run, 2 * pairs * sizeof(*copy));
	for (size_t i = 0; i < pairs; i++) {
		run[2 * i] = copy[i];
		run[2 * i + 1] = copy[pairs + i];
		run[2 * i + 1].old = copy[i].old + 1;
		run[2 * i].unit = run[2 * i + 1].unit = hunks->nr++;
	}
	free(copy);
}

static void number_runs(struct hunks *hunks, const struct hunk_file *file)
{
	char *path = xstrndup(file->to.text, file->to.len);
	bool by_line = pins_has_one_a_line(path);

	for (size_t i = file->first_line; i < file->end_line;) {
		struct hunk_line *run = &hunks->line[i];
		size_t left = file->end_line - i;
		size_t removed = count_signs(run, left, '-');
		size_t added = count_signs(run + removed, left - removed, '+');

		i += removed + added ? removed + added : 1;
		if (by_line && removed && removed == added) {
			pair_lines(hunks, run, removed);
		} else if (removed + added) {
			for (size_t j = 0; j < removed + added; j++)
				run[j].unit = hunks->nr;
			hunks->nr++;
		}
	}
	free(path);
}

/* Git shows a file that becomes a link as deleted, and then as new. */
static bool changes_type(const struct hunk_file *first,
			 const struct hunk_file *second)
{
	return first->deleted && second->created &&
	       first->from.len == second->to.len &&
	       !memcmp(first->from.text, second->to.text, second->to.len);
}

static void add_file(struct hunks *hunks, struct hunk_file *file)
{
	if (hunks->file_nr &&
	    changes_type(&hunks->file[hunks->file_nr - 1], file)) {
		hunks->file[hunks->file_nr - 1].all.len += file->all.len;
		hunks->file[hunks->file_nr - 1].deleted = false;
		return;
	}
	file->first_unit = hunks->nr;
	file->unit = file->whole || file->renamed ? hunks->nr++ : NO_UNIT;
	file->mode_unit = !file->whole && file->modes.len ? hunks->nr++ :
							    NO_UNIT;
	if (!file->whole)
		number_runs(hunks, file);
	for (size_t i = file->first_line; file->whole && i < file->end_line;
	     i++) {
		if (is_change(&hunks->line[i]))
			hunks->line[i].unit = file->unit;
	}
	file->end_unit = hunks->nr;
	*ARRAY_PUSH(hunks->file, hunks->file_nr, hunks->file_alloc) = *file;
}

static int read_file(struct hunks *hunks, struct span *rest,
		     enum hunk_split split)
{
	struct hunk_file file = { .all = *rest,
				  .whole = split == SPLIT_BY_FILE,
				  .first_line = hunks->line_nr };

	if (!starts(*rest, FILE_START))
		return -1;
	read_names(&file, take_line(rest));
	while (rest->len && !starts(*rest, FILE_START) && !starts(*rest, "@@ "))
		read_header_line(&file, take_line(rest));
	for (size_t passed = 0; starts(*rest, "@@ ");) {
		if (read_hunk(hunks, rest, &passed) < 0)
			return -1;
	}
	file.end_line = hunks->line_nr;
	file.all.len -= rest->len;
	add_file(hunks, &file);
	return 0;
}

int hunks_parse(struct hunks *hunks, const char *text, size_t len,
		enum hunk_split split)
{
	struct span rest = { text, len };

	if (len && !ends(rest, "\n"))
		return -1;
	while (rest.len) {
		if (read_file(hunks, &rest, split) < 0)
			return -1;
	}
	return 0;
}

void hunks_release(struct hunks *hunks)
{
	free(hunks->file);
	free(hunks->line);
	memset(hunks, 0, sizeof(*hunks));
}

/* Append the byte that an escape of git's stands for, and return its length. */
static size_t add_unescaped(struct strbuf *out, const char *escape)
{
	static const char letters[] = "abtnvfr", bytes[] = "\a\b\t\n\v\f\r";
	const char *letter = memchr(letters, escape[1], strlen(letters));

	if (strspn(escape + 1, "01234567") >= 3) {
		strbuf_addch(out, (escape[1] - '0') * 64 +
					  (escape[2] - '0') * 8 + escape[3] -
					  '0');
		return 4;
	}
	strbuf_addch(out, letter ? bytes[letter - letters] : escape[1]);
	return 2;
}

char *hunks_path(const struct hunks *hunks, size_t file)
{
	const struct span name = hunks->file[file].to;
	struct strbuf path = STRBUF_INIT;

	for (size_t at = 0; at < name.len;) {
		if (name.text[at] == '\\')
			at += add_unescaped(&path, name.text + at);
		else
			strbuf_addch(&path, name.text[at++]);
	}
	return strbuf_detach(&path);
}

/* The paths that the chosen units create, and their parent directories. */
struct new_paths {
	struct strset files, dirs;
};

static bool is_chosen(const bool *chosen, size_t unit)
{
	return unit != NO_UNIT && chosen[unit];
}

static bool cut_to_dir(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
	return slash != NULL;
}

static void add_new_path(struct new_paths *new_paths, struct span name)
{
	char *path = xstrndup(name.text, name.len);

	strset_add(&new_paths->files, path);
	while (cut_to_dir(path))
		strset_add(&new_paths->dirs, path);
	free(path);
}

static bool is_in_the_way(const struct new_paths *new_paths, struct span name)
{
	char *path = xstrndup(name.text, name.len);
	bool found = strset_contains(&new_paths->dirs, path);

	while (!found && cut_to_dir(path))
		found = strset_contains(&new_paths->files, path);
	free(path);
	return found;
}

void hunks_complete(const struct hunks *hunks, bool *chosen)
{
	struct new_paths new_paths = { STRSET_INIT, STRSET_INIT };
	bool more = true;

	/* A rename that makes room creates a new path too, so repeat. */
	while (more) {
		more = false;
		for (size_t i = 0; i < hunks->file_nr; i++) {
			const struct hunk_file *file = &hunks->file[i];

			if ((file->created || file->renamed) &&
			    chosen[file->unit])
				add_new_path(&new_paths, file->to);
		}
		for (size_t i = 0; i < hunks->file_nr; i++) {
			const struct hunk_file *file = &hunks->file[i];

			if ((file->deleted || file->renamed) &&
			    !chosen[file->unit] &&
			    is_in_the_way(&new_paths, file->from))
				more = chosen[file->unit] = true;
		}
	}
	strset_release(&new_paths.files);
	strset_release(&new_paths.dirs);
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
static bool select_lines(struct subset_lines *subset_lines,
			 const struct hunks *hunks,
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
		*ARRAY_PUSH(subset_lines->line, subset_lines->nr,
			    subset_lines->alloc) = line;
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

static void add_hunk(struct strbuf *out, struct subset_lines *subset_lines,
		     size_t first, size_t end)
{
	const struct hunk_line *line = subset_lines->line;
	size_t old = line[first].old, old_count = 0, new_count = 0;
	size_t new = old + subset_lines->added - subset_lines->removed;

	for (size_t i = first; i < end; i++) {
		old_count += line[i].sign != '+';
		new_count += line[i].sign != '-';
	}
	subset_lines->removed += old_count;
	subset_lines->added += new_count;
	strbuf_addf(out, "@@ -%zu,%zu +%zu,%zu @@", old + (old_count > 0),
		    old_count, new + (new_count > 0), new_count);
	add_heading(out, &line[first]);
	for (size_t i = first; i < end; i++) {
		strbuf_addch(out, line[i].sign);
		add_span(out, line[i].text);
	}
}

/* Where the hunk with the change at `at` ends. Contexts must not overlap. */
static size_t find_end(const struct subset_lines *subset_lines, size_t at)
{
	size_t gap = 0;

	for (; at < subset_lines->nr && subset_lines->line[at].sign != '@' &&
	       gap <= 2 * CONTEXT_LINES;
	     at++)
		gap = is_change(&subset_lines->line[at]) ? 0 : gap + 1;
	return gap > CONTEXT_LINES ? at - (gap - CONTEXT_LINES) : at;
}

static void add_hunks(struct strbuf *out, struct subset_lines *subset_lines)
{
	for (size_t at = 0; at < subset_lines->nr;) {
		size_t first = at;

		if (!is_change(&subset_lines->line[at])) {
			at++;
			continue;
		}
		while (at - first < CONTEXT_LINES &&
		       subset_lines->line[first - 1].sign == ' ')
			first--;
		at = find_end(subset_lines, at);
		add_hunk(out, subset_lines, first, at);
	}
}

void hunks_write(const struct hunks *hunks, const bool *chosen,
		 struct strbuf *out)
{
	for (size_t i = 0; i < hunks->file_nr; i++) {
		const struct hunk_file *file = &hunks->file[i];
		struct subset_lines subset_lines = { .line = NULL };

		if (!file->whole) {
			add_header(out, file, chosen,
				   select_lines(&subset_lines, hunks, file,
						chosen));
			add_hunks(out, &subset_lines);
		} else if (chosen[file->unit]) {
			add_span(out, file->all);
		}
		free(subset_lines.line);
	}
}
