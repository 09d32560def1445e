#ifndef STORE_PROBE_RESULT_H
#define STORE_PROBE_RESULT_H

#include "base/oid.h"
#include "base/verdict.h"
#include "store/record.h"
#include "store/test-results.h"

/* What a probe found. Zeroes are an empty result; all strings are owned. */

enum step_state {
	STEP_RUNNING,
	STEP_PASSED,
	STEP_FAILED,
	STEP_TIMED_OUT,
	STEP_LEFT_OUT, /* by a guard, --once or --if-needed */
	STEP_CACHED, /* its artifacts were restored or fetched */
	STEP_WAITING, /* an "ask" that has no answer yet */
};

/* What a person said to an "ask" step. */
enum answer {
	ANSWER_NONE, /* nobody was asked */
	ANSWER_GIVEN, /* the verdict */
	ANSWER_LATER, /* nothing: they quit, or there is no terminal */
	ANSWER_UNDO, /* take back the answer before this one */
};

/* The most lines of a run's output that are kept to compare it with others. */
#define LIMIT_FAILURE_LINES 32

enum judged_by {
	JUDGED_UNRECORDED, /* the journal does not say */
	JUDGED_BY_STATUS, /* the exit status of a "test" or "hammer", alone */
	JUDGED_BY_RECIPE /* a pattern, --passed, a limit or another step */
};

struct step_result {
	char *verb;
	char *command; /* the rest of its line, as the recipe has it */
	uint64_t line;
	enum step_state state;
	uint64_t status; /* of its last run; 128 + n after signal n */
	double seconds;
	char *log; /* an absolute path, or NULL */
	char *note; /* a few words, such as "2 of 5 passed", or NULL */
	char *dir; /* where an "ask" step ran, or NULL */
	uint64_t runs, failures; /* of a verdict step's command */
	bool has_value;
	double value;
};

struct probe_result {
	struct oid commit;
	enum verdict verdict;
	char *reason; /* one line, such as "test failed with exit 1" */
	char *hint; /* the way on after an abort or a skip, or NULL */
	bool interrupted; /* an abort because we were asked to stop */
	bool only_built; /* an abort because it was to end after its build */
	enum answer answer;

	bool fresh; /* it ran on a fresh build */
	bool needed_rebuild; /* that worked, where the incremental build had
				failed */
	bool repeat; /* it kept the build of the run before */
	bool checkout_failed, hook_failed; /* so no step ran */
	bool build_failed; /* a "build" step decided it */
	bool setup_failed; /* a "build", "run" or "service" step did */

	/* How the incremental build failed, if a fresh one followed it. */
	struct strvec first_failure;

	/* The step that decided against "good", counted from 1 in `step`. */
	uint64_t deciding_step;
	char *tail; /* the last lines of its output, or NULL */
	char *message; /* the line among them that says what failed, or NULL */

	/*
	 * Of a run that its status judged: the lines that may tell failures
	 * apart, the last one last. See judge/failure.h.
	 */
	enum judged_by judged_by;
	struct strvec failure_lines;

	/* Each is a "file:line" that they name, a newline, and its text. */
	struct strvec places;

	/*
	 * Stands in for them in any other failure: a hash of the step, its
	 * status, and `message` with numbers, ids and paths masked. 0 if good.
	 */
	uint64_t signature;

	/* Under --compare-output: all that was printed, and the status; or
	 * NULL. */
	char *output;

	/* What test runners said in the last run of each verdict step. */
	struct test_results tests;

	/* What "measure" found; with no limit, the verdict is merely good. */
	bool has_value, value_is_time;
	double value;
	char *unit; /* the word after it in the output, such as "ms"; or NULL */

	double seconds;
	double build_seconds; /* the part that a repeat would not spend */
	uint64_t builds; /* 1 if any "build" command ran, else 0 */
	uint64_t runs; /* of the verdict steps' commands */

	struct step_result *step;
	size_t step_nr, step_alloc;
};

/* What earlier results say of how a probe is to build. */
struct build_history {
	bool retries; /* a build that fails may be tried again */
	bool by_file; /* all errors at lines of one file count as one failure */
	bool needed_rebuild; /* a result was, so every build is fresh */
	struct strvec failures; /* that a fresh build did not cure */
};

/* By state, and ending with NULL. */
extern const char *const step_state_names[];

/* The fields on disk. A probe's steps are stored as separate records. */
extern const struct member step_result_members[];
extern const struct member probe_result_members[];

/* The step that decided it, or NULL; and its exit status, or 0. */
const struct step_result *probe_result_step(const struct probe_result *result);
uint64_t probe_result_status(const struct probe_result *result);

/* The text of the line at `place`, or NULL if it is not known. */
const char *probe_result_place_text(const struct probe_result *result,
				    const char *place);

/* Whether a "build" ran and failed; not if its command could not be run. */
bool probe_result_does_not_build(const struct probe_result *result);

/* Copy into a zeroed result, steps included. */
void probe_result_copy(struct probe_result *to,
		       const struct probe_result *from);
void probe_result_release(struct probe_result *result);

#endif /* STORE_PROBE_RESULT_H */
