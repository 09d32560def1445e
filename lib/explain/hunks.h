#ifndef EXPLAIN_HUNKS_H
#define EXPLAIN_HUNKS_H

/*
 * A patch from "git diff-tree -p --binary", split into units so that any subset
 * of them is a valid patch. A unit is a run of changed lines, a rename, or a
 * change of mode. A file that is new, deleted, binary, a link or a submodule is
 * a single unit. A zeroed struct is an empty patch.
 */
struct hunks {
	size_t nr; /* of units */

	/* They point into the text that was parsed. */
	struct hunk_file *file;
	size_t file_nr, file_alloc;
	struct hunk_line *line;
	size_t line_nr, line_alloc;
};

enum hunk_split {
	SPLIT_BY_HUNK,
	SPLIT_BY_FILE
};

/*
 * Parse `text`, which must outlive the zeroed `hunks`. Returns 0, or -1 without
 * a message if the patch is malformed. Call hunks_release() either way.
 */
int hunks_parse(struct hunks *hunks, const char *text, size_t len,
		enum hunk_split split);
void hunks_release(struct hunks *hunks);

/*
 * `chosen` has a flag for each unit. Where a file takes the place of a
 * directory, or the reverse, also choose the units that make room for it.
 */
void hunks_complete(const struct hunks *hunks, bool *chosen);

/*
 * Append the chosen units as a patch for "git apply". Call hunks_complete()
 * first.
 */
void hunks_write(const struct hunks *hunks, const bool *chosen,
		 struct strbuf *out);

#define NO_UNIT SIZE_MAX

struct span {
	const char *text;
	size_t len;
};

struct hunk_line {
	char sign; /* ' ', '-', '+', or '@' where one of git's hunks starts */
	struct span text; /* after the sign, with any "No newline" note */
	size_t old; /* how many lines of the old file come before it */
	size_t unit;
};

struct hunk_file {
	char *path; /* after the patch */
	struct span all;
	struct span from, to; /* in git's escapes, without quotes or prefix */
	struct span modes; /* the lines that change it */
	bool created, deleted, renamed;
	bool whole; /* `unit` is all of it */
	size_t unit; /* else the rename, or NO_UNIT */
	size_t mode_unit;
	size_t first_line, end_line;
	size_t first_unit, end_unit;
};

#endif /* EXPLAIN_HUNKS_H */
