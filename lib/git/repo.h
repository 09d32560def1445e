#ifndef GIT_REPO_H
#define GIT_REPO_H

#include "base/oid.h"
#include "base/process.h"

/* A work tree and its repository. All paths are absolute. */
struct repo {
	char *top;
	char *git_dir; /* of this work tree */
	char *common_dir; /* shared by all its work trees */
	char *state_dir; /* our own, in `git_dir` */
	bool shallow;
	bool bare; /* it has no work tree, and `top` is the git directory */

	/* Private to lib/git/. Each is set when it is first needed. */
	struct git_call *cat_file, *diff_tree, *update_ref; /* long-lived */
	char *hook_file; /* where post-checkout would be */
	struct strvec settings; /* see repo_read_settings() */
};

/*
 * A work tree for git to act on. Functions that take one return 0, or -1 after
 * an error message, unless said otherwise. Their paths are relative to its top.
 */
struct work_tree {
	struct repo *repo;
	const char *index; /* a temporary one, never sparse; or NULL */
	const char *state_dir; /* where each git is tracked, or NULL */
	bool needs_filters; /* a checkout fails if a smudge filter does */
};

#define GIT_OLDEST_VERSION "2.31"
#define REPO_ABSENT 1

/*
 * Open the repository that git would use here, or, given `dir`, the one that
 * is there (a linked worktree, a submodule), whatever the environment says.
 * Returns 0; REPO_ABSENT, without a message, outside a repository; or -1 after
 * an error message. Call repo_release() whatever it returns.
 */
int repo_open(struct repo *repo, const char *dir);

/* The same, but being outside a repository is an error too. */
int repo_require(struct repo *repo, const char *dir);

void repo_release(struct repo *repo);

/* End the long-lived git that is tracked in `state_dir`. `repo` may be NULL. */
void repo_stop_writer(struct repo *repo);

/*
 * Read `hook_file` and `settings`, unless that is done. The latter are the keys
 * that bear on checkouts, each followed by its value. Private to lib/git/.
 */
int repo_read_settings(struct repo *repo);

/* The last value of `key` in such a list, or NULL. */
const char *pairs_get(const struct strvec *pairs, const char *key);

/* The path of `name` in the work tree's git directory; the caller frees it. */
char *repo_git_path(const struct repo *repo, const char *name);
bool repo_has_file(const struct repo *repo, const char *name);

/* That file's text, to be freed; "" if it is missing; NULL after a message. */
char *repo_read_file(const struct repo *repo, const char *name);

/* Fail, with a hint, during a merge, rebase, cherry-pick or the like. */
int repo_require_idle(struct repo *repo);

enum path_state {
	PATH_UNTRACKED,
	PATH_UNMODIFIED,
	PATH_MODIFIED
};

/* The enum path_state of a file, given its absolute path; or -1. */
int repo_path_state(const struct repo *repo, const char *path);

/* Read an integer setting. Returns 0, leaving `value` if it is unset, or -1. */
int repo_config_count(const struct repo *repo, const char *key,
		      uint64_t *value);

/* Such as "2.39.5"; NULL, after a message, if git is missing or too old. */
const char *git_version(void);

/* Compare git's version. Call this only after a repository has been opened. */
bool git_is_at_least(const char *version);

/*
 * Append entries to a process's `env` that undo what git added: the repository
 * variables, GIT_EXEC_PATH, and that directory's lead on PATH.
 */
void git_scrub_environment(struct strvec *env);

#endif /* GIT_REPO_H */
