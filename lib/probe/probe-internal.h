#ifndef PROBE_PROBE_INTERNAL_H
#define PROBE_PROBE_INTERNAL_H

#include "git/commit.h"
#include "probe/job.h"
#include "probe/probe.h"

/*
 * Private to lib/probe/: the state of a probe, and the functions that its files
 * share. A function that returns -1 has set the probe's verdict.
 */

/* The verdict so far. While it is not `decided`, the steps go on. */
struct pending_verdict {
	bool decided;
	enum verdict verdict;
	char *reason, *hint, *tail, *message;
	uint64_t signature;
	size_t step; /* counted from 1 in the result, or 0 */
	bool interrupted, setup_failed, build_failed;
	bool by_status; /* as JUDGED_BY_STATUS */
};

/* The state between two steps, saved so that the probe can go back to it. */
struct checkpoint {
	bool set;
	size_t line, env_nr, edit_nr;
	struct sha256 inputs;
	bool judged;
};

/* Whether an --if-needed edit has turned out to be needed. */
enum need {
	NEED_UNSEEN,
	NEED_DEFERRED,
	NEED_PROVEN
};

struct probe {
	struct probe_setup setup;
	struct oid commit;
	struct commit_info info; /* empty outside a repository */
	bool fresh, unblocks, use_cache;
	bool altered; /* the tree differs from the commit before any step */
	bool patched; /* it differs by the picks that the request judges */
	char *input, *tmp;
	struct secrets secrets;
	bool begun; /* tree_begin_probe() has succeeded */
	size_t request_edit_nr; /* edits made before the recipe's */
	struct strvec laid; /* paths that were taken from another commit */

	/* The effects of the steps so far. */
	struct strvec env; /* as a process takes it */
	struct sha256 inputs; /* all in a cache key but the edits */
	bool judged;
	enum need *need; /* by line */

	size_t repeat_line; /* the first step that a repeat does */
	struct checkpoint built; /* just before that step */
	struct checkpoint retry; /* before the first deferred edit */
	size_t unfinished; /* the steps before this index need clean-up */

	/* The run that is under way. */
	struct probe_result *result;
	struct pending_verdict pending;
	uint64_t serial;
	struct test_request tests;
	size_t log_nr;
	bool cleaning; /* in clean-up, which only an urgent signal stops */
	bool only_build; /* as in the request, for the first run */
	bool prompting; /* a question is on the terminal */
	bool closing; /* in probe_close(), whose result nobody sees */

	/* The step that is under way. */
	size_t line;
	struct step_result *record;
	struct test_results step_tests; /* of its last run that was judged */
	struct log *log;

	struct job *jobs; /* the newest first */
	struct pollfd *poll;
	size_t poll_alloc;
	double last_tick;
};

#define HINT_CANNOT_RUN "check the command's spelling, its mode and PATH"

/* probe.c: allocate a probe without running it. probe_close() frees it. */
struct probe *probe_new(const struct probe_setup *setup,
			const struct probe_request *request);

/* verdict.c */

/* `text`, which may be NULL, with its secrets masked; a temporary string. */
const char *probe_mask(const struct probe *probe, const char *text);

/*
 * Set the verdict, which ends the steps. Only the first one is kept, with its
 * `advice`, which may be NULL. These return -1, as do the others that end the
 * steps.
 */
PRINTF_LIKE(3, 4)
int verdict_set(struct probe *probe, enum verdict verdict, const char *fmt,
		...);
int verdict_advise(struct probe *probe, enum verdict verdict,
		   const char *reason, const char *advice);

/* The same for a failure of `job`: it has verdict_quote_output() too. */
int job_fail(struct probe *probe, const struct job *job, enum verdict verdict,
	     const char *reason, const char *advice);

/*
 * Replace any verdict with an abort, and return -1. The reason is the given
 * one; "cannot <what> '<path>'" with errno's text; or the error that was just
 * printed. probe_check_interrupt() aborts only if a signal asked us to stop,
 * and otherwise returns 0.
 */
int probe_abort(struct probe *probe, const char *reason, const char *advice);
int probe_abort_errno(struct probe *probe, const char *what, const char *path,
		      const char *advice);
int probe_abort_for_log(struct probe *probe, const char *path);
int probe_abort_last_error(struct probe *probe);
int probe_check_interrupt(struct probe *probe);

/*
 * Attach the end of the job's output to the verdict. With `in_signature`, its
 * status and message distinguish this failure from others of the same step.
 */
int verdict_quote_output(struct probe *probe, const struct job *job,
			 bool in_signature);

/* Set the verdict that --on-timeout asks for, after `job` has timed out. */
int verdict_set_timeout(struct probe *probe, const struct step *step,
			const struct job *job);

/* Move the verdict into the result, with secrets masked. */
void verdict_move_to_result(struct probe *probe);
void pending_verdict_release(struct pending_verdict *pending);

enum verdict reaction_verdict(enum reaction reaction);

/* places.c: add to the result the lines of source that its failure names. */
void places_read(struct probe *probe);

/* step-state.c */

/* The value that a step sees for the variable `name`, or NULL. */
const char *variable_get(const char *name, void *probe);

/*
 * Expand the step at `line`; its `cwd` becomes the absolute directory where its
 * commands run. Call step_release() even if that fails.
 */
int step_prepare(struct probe *probe, size_t line, bool guards_only,
		 struct step *step);

/* Write a file below $BISECTX_TMP. Returns 0 or -1. */
int probe_write_file(struct probe *probe, const char *name, const char *text,
		     mode_t mode);

/* Add a few words to the running step's note. */
PRINTF_LIKE(2, 3)
void step_note(struct probe *probe, const char *fmt, ...);

/* Drop all but the first `keep` entries of the probe's `env`. */
void variables_drop(struct probe *probe, size_t keep);

/* Tell the observer of the running step as it stands. */
void step_notify_observer(const struct probe *probe);

/* Save the state before the step at `line`, or go back to a saved state. */
void checkpoint_set(struct probe *probe, struct checkpoint *point, size_t line);
int checkpoint_return(struct probe *probe, const struct checkpoint *point);

/* Undo all but the first `keep` edits, and unset the checkpoints after them. */
int checkpoint_undo_edits(struct probe *probe, size_t keep);

/* variable.c: make $BISECTX_TMP, and set the variables that every step sees. */
int variables_init(struct probe *probe);

/* step.c: run the step at `line`, guards first, and add it to the result. */
void step_run(struct probe *probe, size_t line);

/* script.c: the files that the steps must find in the tree. */

/*
 * If the step runs a script that belongs in the tree, write it there if need
 * be, and make the step run that file. Returns 0 or -1.
 */
int script_put_in_place(struct probe *probe, struct step *step);

/* Skip a commit that lacks the command form's directory. Returns 0 or -1. */
int script_require_directory(struct probe *probe);

/* After a test: its pass is a skip if a file that we laid is ours no more. */
void script_check_laid_files(struct probe *probe, const struct step *step);

/*
 * select.c: before a verdict step, add $BISECTX_TESTS to the probe's `env`; and
 * add to that and to the step's command what its runner is to be told. Both
 * return 0 or -1.
 */
int selection_list_hunted(struct probe *probe);
int selection_apply(struct probe *probe, struct step *step);

bool step_is_judged_by_status(const struct step *step);

/* The verb-*.c files. A handler sets a verdict, or lets the steps go on. */

typedef void verb_fn(struct probe *probe, const struct step *step);
verb_fn do_build, do_run, do_check, do_service;
verb_fn do_test, do_hammer, do_measure, do_capture, do_ask;
verb_fn do_edit, do_revert, do_file, do_env;

/* Whether the runs that a "test" has left can still decide its quorum. */
bool quorum_is_open(const struct step *step, uint64_t passes,
		    uint64_t failures);

/* Run a "build" or "run" command, with its retries. Returns 0 or -1. */
int setup_run(struct probe *probe, const struct step *step);

/* Before a set-up step fails: a skip with --skip-on-error, else an abort. */
enum verdict setup_note_failure(struct probe *probe, const struct step *step);

/*
 * substitute.c: append `text` with the changes of a "replace" step to `out`,
 * and return how many there were. Its `regex` is matched on each line.
 */
uint64_t substitute(const struct step *step, const struct strbuf *text,
		    struct strbuf *out);

/* Cherry-pick the request's commits. Returns 0 or -1. */
int edits_apply_request(struct probe *probe,
			const struct probe_request *request);

/* Lay `paths` as `commit` has them. What does not fit is a skip. */
int edits_take_paths(struct probe *probe, const struct oid *commit,
		     const struct strvec *paths, bool may_lack);

/* user-files.c: lay other commits' tests, kept files and the user's changes. */
int files_lay(struct probe *probe, const struct probe_request *request);

/* Mark the deferred --if-needed edits as needed. True if any would apply. */
bool edits_prove_need(struct probe *probe);

/* Before a verdict step, abort if a service has died. Returns 0 or -1. */
int services_require(struct probe *probe);

/* After a verdict step, report the services that died under it. */
void services_report_deaths(struct probe *probe);

/* Stop the service of the step at index `line`, if it has one. */
void service_stop(struct probe *probe, size_t line);

/* judge.c: turn one run of a verdict step's command into a verdict. */

enum finding {
	FOUND_ERROR, /* the probe is aborted */
	FOUND_TIMEOUT,
	FOUND_ABORT_CODE,
	/* Skips. */
	FOUND_SKIP_CODE,
	FOUND_OUT_OF_MEMORY, /* a scheduler ended it */
	FOUND_OTHER_FAILURE, /* not the one that the patterns describe */
	/* Failures; all but the first are defined by the recipe's options. */
	FOUND_STATUS,
	FOUND_NOT_PASSED,
	FOUND_FAIL_MATCH,
	FOUND_NO_MATCH,
	FOUND_SLOW,
	FOUND_PASS
};

/*
 * Make the job for one run. Returns NULL if the probe is aborted. Runs that go
 * on at the same time need a different `slot` each.
 */
struct job *judge_new_job(struct probe *probe, const struct step *step,
			  size_t slot);

/* Judge a finished run; and tell what that finding means for the step. */
enum finding judge_run(struct probe *probe, const struct step *step,
		       const struct job *job);
enum verdict finding_verdict(const struct step *step, enum finding finding);

/*
 * End the step with this run: keep the lines by which it is compared with
 * others, and set the verdict unless that is good. `tally`, unless NULL, is
 * appended to the reason.
 */
void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, enum finding finding,
		    const char *tally);

/* Make the runs of --warmup, and ignore their results. Returns 0 or -1. */
int judge_warm_up(struct probe *probe, const struct step *step);

/* The --artifact paths of a "build" step, and their key in the cache. */
struct artifacts {
	struct strvec paths; /* absolute */
	struct strvec names; /* the same in every work tree */
	struct digest key;
};

/*
 * Resolve the step's paths and compute their key. The step also becomes part of
 * the keys of later builds. Returns 0 or -1.
 */
int artifacts_init(struct artifacts *artifacts, struct probe *probe,
		   const struct step *step);
void artifacts_release(struct artifacts *artifacts);

/* The name of the first artifact that does not exist, or NULL. */
const char *artifacts_missing(const struct artifacts *artifacts);

/* Put them in the cache, if they may be kept. */
void artifacts_store(const struct artifacts *artifacts, struct probe *probe,
		     bool fresh);

/* The text by which a cache entry names the step on `line`. */
const char *artifacts_command(const struct recipe_line *line);

#endif /* PROBE_PROBE_INTERNAL_H */
