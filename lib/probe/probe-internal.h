#ifndef PROBE_PROBE_INTERNAL_H
#define PROBE_PROBE_INTERNAL_H

#include "probe/job.h"
#include "probe/probe.h"

/*
 * Private to lib/probe/: the state of a probe, and what its parts offer each
 * other. A function that returns -1 has given the probe its ending.
 */

/* How a run of the steps ends. Zeroes mean that it goes on. */
struct pending_verdict {
	bool decided;
	enum verdict verdict;
	char *reason, *hint, *tail, *message;
	uint64_t signature;
	size_t step; /* counted from 1 in the result, or 0 */
	bool interrupted, setup_failed, build_failed;
};

/* A place between two steps, with all that it takes to go back there. */
struct checkpoint {
	bool set;
	size_t line, env_nr, edit_nr;
	struct sha256 inputs;
	bool judged;
};

/* Where an --if-needed edit stands. */
enum need {
	NEED_UNSEEN,
	NEED_PASSED_OVER,
	NEED_PROVEN
};

struct probe {
	struct probe_setup setup;
	struct oid commit;
	bool fresh, use_cache;
	bool altered; /* before any step, the tree is not the commit's */
	bool patched; /* that is the doing of picks which the request judges */
	char *input, *tmp;
	struct secrets secrets;
	bool begun; /* the tree knows of the probe */
	size_t edit_floor; /* the edits that are not the recipe's */

	/* What the steps so far have brought about. */
	struct strvec env; /* as a process takes it */
	struct sha256 inputs; /* what the cache's keys cover, edits aside */
	bool judged;
	enum need *need; /* by line */

	size_t repeat_line; /* the first step that a repeat does */
	struct checkpoint built; /* just before that step */
	struct checkpoint
		retry; /* before the first edit that was passed over */
	size_t unfinished; /* the steps before it still await their clean-up */

	/* The run that is under way. */
	struct probe_result *result;
	struct pending_verdict pending;
	uint64_t serial;
	size_t log_nr;
	bool cleaning; /* only an urgent request stops it */
	bool closing; /* the result is not the caller's */

	/* The step that is under way. */
	size_t line;
	struct step_result *record;
	struct log *log;

	struct job *jobs; /* the newest first */
	struct pollfd *poll;
	size_t poll_alloc;
	double last_tick;
};

#define HINT_CANNOT_RUN \
	"check the command's spelling, its mode and PATH; it runs at the top of the work tree"

/* probe.c: one that has done nothing yet, and that probe_close() frees. */
struct probe *probe_new(const struct probe_setup *setup,
			const struct probe_request *request);

/* ending.c */

/* End the run. The first ending stands, and so does its first hint. */
PRINTF_LIKE(3, 4)
void verdict_set(struct probe *probe, enum verdict verdict, const char *fmt,
		 ...);
PRINTF_LIKE(2, 3)
void verdict_set_hint(struct probe *probe, const char *fmt, ...);

/*
 * Abort, whatever verdict there was, and return -1: with errno's text; with the
 * error that was just printed; or only if we were asked to stop.
 */
PRINTF_LIKE(2, 3)
int probe_abort_errno(struct probe *probe, const char *fmt, ...);
int probe_abort_last_error(struct probe *probe);
int probe_check_interrupt(struct probe *probe);

/*
 * Show the output of `job` with the ending. If it is `telling`, its status and
 * message set this failure apart from others of the same step.
 */
void verdict_quote_output(struct probe *probe, const struct job *job,
			  bool telling);

/* End as --on-timeout says, for a job of `step` that timed out. */
void verdict_set_timeout(struct probe *probe, const struct step *step,
			 const struct job *job);

/* Move the ending into the result, with secrets masked. */
void verdict_move_to_result(struct probe *probe);
void pending_verdict_release(struct pending_verdict *pending);

enum verdict reaction_verdict(enum reaction reaction);

/* variable.c */

/* Make $BISECTX_TMP, and set the variables that every step sees. */
int variables_init(struct probe *probe);
const char *variable_get(const char *name, void *probe);

/* step.c */

/* Do the step at index `line`, guards first, and add it to the result. */
void step_run(struct probe *probe, size_t line);

/* Make the step at `line` ready to run; step_release() it either way. */
int step_prepare(struct probe *probe, size_t line, bool guards_only,
		 struct step *step);

/* Where the step's commands run; the caller frees it. */
char *step_directory(const struct probe *probe, const struct step *step);

/* Add a few words to the running step's note. */
PRINTF_LIKE(2, 3)
void step_note(struct probe *probe, const char *fmt, ...);

/* guard.c: these answer 1 or 0, or -1. */

int guards_on_commit(struct probe *probe, const struct step *step);
int guards_by_command(struct probe *probe, const struct step *step);

/* Run the command of `option` as `job`, which is released, for a yes or no. */
int guard_ask(struct probe *probe, struct job *job, const struct step *step,
	      const char *option, const char *command);

/* checkpoint.c */

void checkpoint_set(struct probe *probe, struct checkpoint *point, size_t line);
int checkpoint_return(struct probe *probe, const struct checkpoint *point);

/* Undo all but `keep` edits; checkpoints that need the others are given up. */
int checkpoint_undo_edits(struct probe *probe, size_t keep);

/* The verb-*.c files. A handler gives the probe an ending, or lets it go on. */

typedef void verb_fn(struct probe *probe, const struct step *step);
verb_fn do_build, do_run, do_always, do_check, do_service;
verb_fn do_test, do_hammer, do_measure, do_capture, do_verdict;
verb_fn do_edit, do_revert, do_file, do_env;

/* Run a "build" or "run" command, with its retries. Returns 0 or -1. */
int setup_run(struct probe *probe, const struct step *step);

/* End as a set-up step that failed does: by --skip-on-error, or abort. */
PRINTF_LIKE(3, 4)
void setup_fail(struct probe *probe, const struct step *step, const char *fmt,
		...);

/* Cherry-pick the request's commits. Returns 0 or -1. */
int edits_apply_request(struct probe *probe,
			const struct probe_request *request);

/* Find out whether an edit that --if-needed passed over would now be made. */
bool edits_prove_need(struct probe *probe);

/* Before a verdict step, abort if a service has died. Returns 0 or -1. */
int services_require(struct probe *probe);

/* After a verdict step, report the services that died under it. */
void services_review(struct probe *probe);

/* Stop the service of the step at index `line`, if it has one. */
void service_stop(struct probe *probe, size_t line);

#endif /* PROBE_PROBE_INTERNAL_H */
