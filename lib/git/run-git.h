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
	const struct strbuf *input; /* for stdin, or NULL */
	struct strbuf out, err;
	size_t first_arg; /* where the caller's arguments start */
};

/* How long git, or we, wait for somebody else's lock file. */
#define LOCK_WAIT_SECONDS 4

/*
 * Prepare "git <args>..."; more can be pushed onto `process.args`. Without a
 * `repo`, git finds its own from the current directory and the environment.
 */
ENDS_WITH_NULL void git_call_init(struct git_call *call,
				  const struct repo *repo, ...);

/* The same with the user's hooks, settings and locale. */
ENDS_WITH_NULL void git_call_init_for_user(struct git_call *call,
					   const struct repo *repo, ...);

/* Turn off literal pathspecs, for patterns and the user's own pathspecs. */
void git_call_allow_globs(struct git_call *call);

/* Make git fail, rather than fetch an object that a partial clone lacks. */
void git_call_forbid_fetching(struct git_call *call);

/* Run it, and return git's status; or -1, after a message, if it cannot run. */
int git_call_try(struct git_call *call);

/* Report the failure with git's error output, and return -1. */
int git_call_failed(struct git_call *call);

/* Run it, and return 0; any other status is -1 after a message. */
int git_call_run(struct git_call *call);

/* Run a yes-or-no command: 1 for status 0, 0 for 1, else -1 after a message. */
int git_call_ask(struct git_call *call);

/* Tells whether `answer`, as read so far, is complete. */
typedef bool git_answer_fn(const struct strbuf *answer);

/*
 * Send `request` to `server`, which is started as `call` unless it is running,
 * and read the reply into `server->answer`. `call` is released. Returns 1; 0,
 * without a message, if git exited instead (`process.status` says how, and the
 * next request starts it again); or -1, after a message, if it cannot start.
 */
int git_server_ask(struct git_server *server, struct git_call *call,
		   const char *request, git_answer_fn *is_complete);
void git_server_stop(struct git_server *server);

void git_call_release(struct git_call *call);

/*
 * git_call_run() and git_call_release() in one. The output is appended to
 * `out`; or cut at each `separator`, and appended to `items`.
 */
int git_call_finish_text(struct git_call *call, struct strbuf *out);
int git_call_finish_list(struct git_call *call, char separator,
			 struct strvec *items);

/* The same, to learn whether it prints anything: 1 or 0, or -1. */
int git_call_finish_any(struct git_call *call);

/* git_call_ask() and git_call_release() in one. */
int git_call_finish_ask(struct git_call *call);

/*
 * git_call_try() and git_call_release() in one. `items`, unless NULL, gets
 * whatever git has printed, as above.
 */
int git_call_finish_quietly(struct git_call *call, char separator,
			    struct strvec *items);

#endif /* GIT_RUN_GIT_H */
