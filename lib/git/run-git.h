#ifndef GIT_RUN_GIT_H
#define GIT_RUN_GIT_H

#include "git/repo.h"

/*
 * The one place that starts git. Private to lib/git/, whose other headers put
 * each command line behind a typed function.
 *
 * Git runs at the top of the work tree, in the C locale, without hooks, with
 * literal pathspecs, and shielded from Ctrl-C.
 */
struct git_call {
	struct process process;
	struct work_tree dir;
	struct strbuf in, out, err;
	size_t first_arg; /* where the caller's arguments start */
	bool quiet; /* git_failed() prints nothing */
};

/*
 * Prepare "git <args>..."; more can be pushed onto `process.args`. Without a
 * `repo`, git finds its own from the current directory and the environment.
 */
ENDS_WITH_NULL struct git_call *git_new(const struct repo *repo, ...);

/* The same for a work tree; and with the user's hooks, settings and locale. */
ENDS_WITH_NULL struct git_call *git_new_in(const struct work_tree *dir, ...);
ENDS_WITH_NULL struct git_call *git_new_for_user(const struct repo *repo, ...);
void git_free(struct git_call *git);

/*
 * Send `in` to a long-lived git, starting it if need be, and read into `out`
 * until that `is_whole`. Returns 1; 0 if git has exited instead; or -1 after
 * a message. Only after 1 may it be asked again.
 */
int git_converse(struct git_call *git,
		 bool (*is_whole)(const struct strbuf *answer));

/* End and free a long-lived git, if there is one, and set it to NULL. */
void git_stop(struct git_call **git);

/* Turn off literal pathspecs, for patterns and the user's own pathspecs. */
void git_allow_globs(struct git_call *git);

/* Make git fail, rather than fetch an object that a partial clone lacks. */
void git_forbid_fetching(struct git_call *git);

/* Run it, and return git's status; or -1, after a message, if it cannot run. */
int git_try(struct git_call *git);

/* Report the failure with git's error output, and return -1. */
int git_failed(struct git_call *git);

/* Run it, and return 0; any other status is -1 after a message. */
int git_run(struct git_call *git);

/* Run a yes-or-no command: 1 for status 0, 0 for 1, else -1 after a message. */
int git_ask(struct git_call *git);

/*
 * git_run() and git_free() in one. The output is dropped; or appended to `out`;
 * or cut at each `separator`, and appended to `items`; or read as an id.
 */
int git_finish(struct git_call *git);
int git_finish_text(struct git_call *git, struct strbuf *out);
int git_finish_list(struct git_call *git, char separator, struct strvec *items);
int git_finish_oid(struct git_call *git, struct oid *oid);

/* The same, to learn whether it prints anything: 1 or 0, or -1. */
int git_finish_any(struct git_call *git);

/* Add `items` to stdin, each ended by a NUL, and run it unless that is empty.
 */
int git_finish_with(struct git_call *git, const struct strvec *items);

/* git_ask() and git_free() in one. */
int git_finish_ask(struct git_call *git);

/*
 * git_try() and git_free() in one. `items`, unless NULL, gets whatever git has
 * printed, as above.
 */
int git_finish_quietly(struct git_call *git, char separator,
		       struct strvec *items);

/* Append each key that a "git config -z" prints, and then its value. */
int git_finish_config(struct git_call *git, struct strvec *pairs);

#endif /* GIT_RUN_GIT_H */
