#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "judge/hunted.h"
#include "recipe/recipe.h"
#include "report/progress.h"
#include "report/status-md.h"
#include "session/version-list.h"
#include "store/lock.h"
#include "store/search-journal.h"
#include "worktree/worktree.h"

/* See pool/time-limit.h. Zeroes are no limit. */
struct time_limit {
	double seconds, start;
	bool advanced; /* a probe was started that the next command can use */
	bool reached;
};

/*
 * What one command that probes has open: the repository under its lock, the
 * tree, git's bisection, the search's journal and the recipe. Unless said
 * otherwise, functions return 0, or -1 after an error message. It starts
 * zeroed.
 */
struct session {
	/* From the command line; set before session_open(). */
	bool json, verbose, no_cache;
	struct recipe_source source;

	/* See struct search_recipe; or NULL. */
	const struct strvec *option_words;

	struct time_limit time_limit;
	const char *bad_word; /* --bad, for --keep; or NULL */

	struct version_list versions; /* empty unless they are searched */

	struct repo *repo; /* NULL outside a repository, and for versions */
	bool of_versions;
	char *top, *state_dir;
	bool read_only;
	struct lock lock;
	struct tree tree;
	struct bisection bisection;

	/* Of the open search. It is not `started` if there is none. */
	struct search_journal journal;
	bool hides_search; /* one is open, but this command ignores it */
	bool resumed; /* this command has started or resumed it */
	double clock_origin; /* now, less the time that the search has run */

	struct recipe recipe;
	struct recipe_host host;
	char *copy_dir, *log_dir, *status_path, *report_dir;
	char *report_path; /* NULL until report.md is written */

	/* Revisions that were resolved before the journal was started. */
	struct strvec rev_names;
	struct oid_list rev_oids;

	struct hunt hunt;
	bool knows_new_files; /* of `hunt` */
	struct strvec announced; /* the hunted tests, as the user was told */

	struct progress progress;
	struct status_page page;
	struct search_result failure; /* why the command failed, once it has */
};

enum session_flag {
	/* Take no lock, recover nothing and write nothing. */
	SESSION_READ_ONLY = 1 << 0,

	/* Outside a repository, work in the current directory. */
	SESSION_ANYWHERE = 1 << 1,

	/* Open the search of versions, and leave any repository alone. */
	SESSION_VERSIONS = 1 << 2,

	/* The same, but only if one is open. */
	SESSION_OPEN_VERSIONS = 1 << 3,
};

/*
 * Take the lock, clean up after a command that died, and close a search whose
 * bisection the user has ended. Call session_release() whatever it returns.
 */
int session_open(struct session *session, unsigned flags);
void session_release(struct session *session);

/* Whether a search is open here, be it ours or the user's own bisection. */
bool session_in_search(const struct session *session);

/* "good" and "bad" as git's open bisection, if any, calls them. */
const char *session_term(const struct session *session, enum verdict verdict);

/*
 * Like commit_lookup(), but a search keeps the first meaning of a name, since
 * HEAD and branches move.
 */
int session_lookup(struct session *session, const char *name, struct oid *oid);

/* The same, but a name that is no commit is an error. */
int session_resolve(struct session *session, const char *name, struct oid *oid);

/* Refuse if a search of another kind is open. */
int session_require_kind(const struct session *session, enum search_kind kind);

/* Start a search's journal; the time, and the terms, are filled in here. */
int session_start(struct session *session, struct search_start *start);

/* Make the finished search with this journal the open one. */
int session_reopen(struct session *session, const char *path);

/*
 * Whether a finished search has left git's bisection open; and reopen that
 * search's journal, which knows which marks are ours.
 */
bool session_has_past(const struct session *session);
int session_reopen_past(struct session *session);

/* Start a journal for git's open bisection, unless it has one. */
int session_adopt(struct session *session);

/* Leave any open search as it is, and keep a journal only in memory. */
void session_ignore_search(struct session *session);

/* After single probes: restore the tree, keeping what an open search needs. */
int session_leave_tree(struct session *session);

/* Record in the journal that this command continues it, with its recipe. */
int session_resume(struct session *session);

/* Bring status.md up to date with the journal. A failure is a warning. */
void session_refresh(struct session *session);

/* Call this now and then while a probe runs, to keep what is shown current. */
void session_tick(struct session *session);

/* The search's wall time so far. */
double session_elapsed(const struct session *session);

/* Record how this command ends; the times are filled in here. */
int session_put_result(struct session *session, struct search_result *result);

/*
 * Put the tree back and move the journal, which stays readable, into the
 * history. TREE_GO_HOME ends git's bisection too if the search started it.
 */
int session_close_search(struct session *session, enum tree_return where);

/* The same for a search that has no result, and for whatever it left. */
int session_abandon(struct session *session, enum tree_return where);

/* Abandon the search, end git's bisection, ours or not, and restore HEAD. */
int session_reset(struct session *session);

#endif /* SESSION_SESSION_H */
