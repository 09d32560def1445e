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
 * Open the repository here, for repo_free(), and return its state
 * directory. With `anywhere` there need be none, and `*repo` is then NULL.
 * Returns NULL after an error message.
 */
char *state_dir_find(struct repo **repo, bool anywhere);
void repo_free(struct repo **repo);

/*
 * A search of versions has a directory of its own in `state_dir`, so that it
 * can be open beside a search of commits. They share the numbers of the
 * history.
 */
#define VERSIONS_NAME "versions"

/* Where that search keeps its list, given its own directory. */
char *kept_list_path(const char *versions_dir);

/* The journal of the open search, and the copies of its recipe's files. */
#define JOURNAL_NAME "journal"
#define RECIPE_COPIES_NAME "recipe"

/* The runs that "reduce" or "explain" has saved, as a temporary string. */
const char *saved_runs_path(const char *state_dir);

/* The number of the search whose journal in the history has this path. */
size_t past_journal_number(const char *path);

/* The number of the search that ends after those with these journals. */
size_t next_journal_number(const struct strvec *past);

/* Remove what a killed command left half-written. A failure is a warning. */
void remove_history_drafts(const char *state_dir);

/* These return 0, or -1 after an error message. */

/* Delete the saved runs, which are not open. */
int saved_runs_remove(const char *state_dir);

/* Append the paths of past searches' journals, oldest first. */
int list_past_journals(const char *state_dir, bool with_versions,
		       struct strvec *paths);

/* Make the open search's journal the latest of the past ones. */
int move_journal_to_history(const char *state_dir, struct journal *journal,
			    bool of_versions);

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

/*
 * Reports may go to a directory in which the user has a file of the same name.
 * Whether `path` is absent, or is a file that is empty or has our `signature`:
 * at its start, unless that starts with a newline.
 */
bool report_may_replace(const char *path, const char *signature);

#endif /* STORE_PATHS_H */
