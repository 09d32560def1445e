/* Parse a patch into units. */

#include "base/compat.h"
#include "explain/hunks.h"
#include "explain/pins.h"

#define FILE_START "diff --git "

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
	*ARRAY_PUSH(hunks->line, hunks->line_nr, hunks->line_alloc) =
		(struct hunk_line){ '@', line, old, NO_UNIT };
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
		*ARRAY_PUSH(hunks->line, hunks->line_nr, hunks->line_alloc) =
			(struct hunk_line){ sign, line, old, NO_UNIT };
		old += sign != '+';
	}
	*passed = old;
	return 0;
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

/* Give each run of changed lines its unit, or that of the `whole` file. */
static void number_runs(struct hunks *hunks, const struct hunk_file *file)
{
	bool by_line = !file->whole && pins_has_one_a_line(file->path);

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
				run[j].unit = file->whole ? file->unit :
							    hunks->nr;
			hunks->nr += !file->whole;
		}
	}
}

/* Git shows a file that becomes a link as deleted, and then as new. */
static bool changes_type(const struct hunk_file *first,
			 const struct hunk_file *second)
{
	return first->deleted && second->created &&
	       first->from.len == second->to.len &&
	       !memcmp(first->from.text, second->to.text, second->to.len);
}

/* Undo git's escapes. The caller frees the path. */
static char *unescape(struct span name)
{
	static const char letters[] = "abtnvfr", bytes[] = "\a\b\t\n\v\f\r";
	struct strbuf path = STRBUF_INIT;

	for (const char *at = name.text; at < name.text + name.len; at++) {
		const char *letter;

		if (*at != '\\') {
			strbuf_addch(&path, *at);
		} else if (strspn(++at, "01234567") >= 3) {
			strbuf_addch(&path,
				     (int)strtol(tempfmt("%.3s", at), NULL, 8));
			at += 2;
		} else {
			letter = strchr(letters, *at);
			strbuf_addch(&path,
				     letter ? bytes[letter - letters] : *at);
		}
	}
	return strbuf_detach(&path);
}

static void add_file(struct hunks *hunks, struct hunk_file *file)
{
	struct hunk_file *last = hunks->file_nr ?
					 &hunks->file[hunks->file_nr - 1] :
					 NULL;

	if (last && changes_type(last, file)) {
		last->all.len += file->all.len;
		last->deleted = false;
		last->end_line = file->end_line;
		number_runs(hunks, last);
		return;
	}
	file->path = unescape(file->to);
	file->first_unit = hunks->nr;
	file->unit = file->whole || file->renamed ? hunks->nr++ : NO_UNIT;
	file->mode_unit = !file->whole && file->modes.len ? hunks->nr++ :
							    NO_UNIT;
	number_runs(hunks, file);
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
	for (size_t i = 0; i < hunks->file_nr; i++)
		free(hunks->file[i].path);
	free(hunks->file);
	free(hunks->line);
	memset(hunks, 0, sizeof(*hunks));
}
