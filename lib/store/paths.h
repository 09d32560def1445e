#ifndef STORE_PATHS_H
#define STORE_PATHS_H

#include "store/search-journal.h"

/*
 * Where a work tree's searches are kept: under its git directory, out of the
 * reach of "git clean". The caller frees the paths.
 */

char *state_dir_path(const struct repo *repo);

/* Outside a repository, they are kept here, in the current directory. */
#define STATE_OUTSIDE_REPO ".bisect/state"

/*
 * A search of versions has a directory of its own in `state_dir`, so that it
 * can be open beside a search of commits. They share the numbers of the
 * history.
 */
char *versions_state_dir(const char *state_dir);
bool versions_are_open(const char *state_dir);

/* Where that search keeps its list, given its own directory. */
char *kept_list_path(const char *versions_dir);

/* The journal of the open search, and the copies of its recipe's files. */
char *journal_path(const char *state_dir);
char *recipe_copy_dir(const char *state_dir);

/* The runs that "reduce" or "explain" has saved, as a temporary string. */
const char *saved_runs_path(const char *state_dir);

/* The number of the search whose journal in the history has this path. */
size_t past_journal_number(const char *path);

/* Remove what a killed command left half-written. A failure is a warning. */
void remove_history_drafts(const char *state_dir);

/* These return 0, or -1 after an error message. */

/* Delete the saved runs, which are not open. */
int saved_runs_remove(const char *state_dir);

/* Append the paths of past searches' journals, oldest first. */
int list_past_journals(const char *state_dir, bool with_versions,
		       struct strvec *paths);

/* Make the open search's journal the latest of the past ones. */
int move_journal_to_history(const char *state_dir, struct journal *journal);
int move_versions_to_history(const char *versions_dir, struct journal *journal);

/*
 * The report of a past search is kept in parts, beside the file `journal` in
 * the history.
 */
enum report_part {
	REPORT_OF_SEARCH,
	REPORT_OF_CAUSE
};

/* A failure is only a warning. */
void report_copy_write(const char *journal, enum report_part part,
		       const struct strbuf *text);

/* Append all the parts. Returns false, without a message, if there is none. */
bool report_copy_read(const char *journal, struct strbuf *text);

#endif /* STORE_PATHS_H */
