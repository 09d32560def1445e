/* Run one step: check its guards, call its handler, record its result. */

#include "base/compat.h"
#include "base/file.h"
#include "base/event.h"
#include "base/units.h"
#include "probe/probe-internal.h"

static const struct handler {
	verb_fn *fn;
	bool runs_command;
} handlers[VERB_COUNT] = {
	[VERB_BUILD] = { do_build, true },
	[VERB_RUN] = { do_run, true },
	[VERB_SERVICE] = { do_service, true },
	[VERB_TEST] = { do_test, true },
	[VERB_HAMMER] = { do_hammer, true },
	[VERB_MEASURE] = { do_measure, true },
	[VERB_CAPTURE] = { do_capture, true },
	[VERB_ASK] = { do_ask, true },
	[VERB_CHECK] = { do_check, true },
	[VERB_GOOD] = { do_verdict, false },
	[VERB_BAD] = { do_verdict, false },
	[VERB_SKIP] = { do_verdict, false },
	[VERB_ABORT] = { do_verdict, false },
	[VERB_FIXUP] = { do_edit, false },
	[VERB_REPLACE] = { do_edit, false },
	[VERB_FILE] = { do_file, false },
	[VERB_REVERT] = { do_revert, false },
	[VERB_ENV] = { do_env, false },
	[VERB_ALWAYS] = { do_always, true },
};

void do_verdict(struct probe *probe, const struct step *step)
{
	static const enum verdict verdicts[VERB_COUNT] = {
		[VERB_GOOD] = VERDICT_GOOD,
		[VERB_BAD] = VERDICT_BAD,
		[VERB_SKIP] = VERDICT_SKIP,
		[VERB_ABORT] = VERDICT_ABORT,
	};

	if (step->words.nr)
		verdict_set(probe, verdicts[step->verb], "%s",
			    step->words.v[0]);
	else
		verdict_set(probe, verdicts[step->verb],
			    "the recipe says '%s' on line %zu",
			    verb_name(step->verb), step->line);
}

static char *log_path(const struct probe *probe)
{
	const struct tree *tree = probe->setup.tree;
	const char *commit = oid_is_set(&probe->commit) ? probe->commit.hex :
							  "files";
	char *dir = tree->steps_remove_logs ?
			    path_join(tree->state_dir, "logs") :
			    xstrdup(probe->setup.log_dir);
	char *path = xstrfmt("%s/%.*s/%" PRIu64 "-%zu-%s.log", dir, OID_SHORT,
			     commit, probe->serial, probe->log_nr,
			     probe->record->verb);

	free(dir);
	return path;
}

/* After "git clean -x" or "git stash -a", logs go where those do not reach. */
static void rescue_log(struct probe *probe)
{
	char *path;

	if (!probe->log || !probe->record->log || path_exists(probe->log->path))
		return;
	probe->setup.tree->steps_remove_logs = true;
	path = log_path(probe);
	if (!log_move(probe->log, path))
		xstrset(&probe->record->log, path);
	free(path);
}

static int open_log(struct probe *probe)
{
	char *path = log_path(probe);

	probe->log = log_open(path);
	if (probe->log) {
		probe->record->log = path;
		return 0;
	}
	/* A full disk must not keep the clean-up from running. */
	if (probe->cleaning)
		probe->log = log_open("/dev/null");
	if (!probe->log) {
		probe_abort_errno(probe, "cannot write the log '%s'", path);
		verdict_set_hint(probe, "move the logs with 'set logs <dir>'");
	}
	free(path);
	return probe->log ? 0 : -1;
}

/* Tell the observer of the step. Returns 1 if its guards hold, 0, or -1. */
static int pass_guards(struct probe *probe, const struct handler *handler)
{
	struct step step;
	bool asks;
	int holds = step_prepare(probe, probe->line, true, &step) < 0 ?
			    -1 :
			    guards_on_commit(probe, &step);

	asks = holds > 0 && (step.if_commands.nr || step.unless_commands.nr);
	if (holds > 0 && (asks || handler->runs_command) && open_log(probe) < 0)
		holds = -1;
	step_notify_observer(probe);
	if (holds > 0 && asks) {
		if (step.verb == VERB_BAD || step.verb == VERB_GOOD)
			holds = services_require(probe) < 0 ? -1 : holds;
		if (holds > 0)
			holds = guards_by_command(probe, &step);
		probe->judged |= !holds && step.verb == VERB_BAD;
	}
	step_release(&step);
	return holds;
}

/*
 * Discard a timed step if we were suspended during it: the clock kept running,
 * and its output was not read.
 */
static void abort_if_suspended(struct probe *probe, const struct step *step,
			       bool tests)
{
	struct pending_verdict *pending = &probe->pending;
	bool timed = (tests &&
		      (step->verb != VERB_TEST || step->max_time > 0)) ||
		     (step->timeout > 0 && pending->decided);

	if (!event_take_suspension() || !timed || step->verb == VERB_ASK ||
	    pending->interrupted || probe->cleaning)
		return;
	pending_verdict_release(pending);
	verdict_set(probe, VERDICT_ABORT,
		    "the probe was suspended during a timed step");
	pending->interrupted = true;
}

static void perform(struct probe *probe, const struct handler *handler)
{
	struct step step = {
		.verb = probe->setup.recipe->line[probe->line].verb
	};
	bool tests = verb_judges(step.verb) && handler->runs_command;
	size_t env_nr = probe->env.nr;

	if ((tests && selection_list_hunted(probe) < 0) ||
	    step_prepare(probe, probe->line, false, &step) < 0 ||
	    script_put_in_place(probe, &step) < 0)
		goto out;
	if (tests &&
	    (services_require(probe) < 0 || selection_apply(probe, &step) < 0))
		goto out;
	probe->judged |= tests;
	(void)event_take_suspension();
	handler->fn(probe, &step);
	if (tests) {
		test_results_add_step(&probe->result->tests, &probe->step_tests,
				      probe->pending.decided);
		services_report_deaths(probe);
		script_check_laid_files(probe, &step);
	}
	abort_if_suspended(probe, &step, tests);
out:
	if (tests)
		variables_drop(probe, env_nr);
	step_release(&step);
}

void step_run(struct probe *probe, size_t line)
{
	const struct recipe_line *recipe_line =
		&probe->setup.recipe->line[line];
	const struct handler *handler = &handlers[recipe_line->verb];
	struct probe_result *result = probe->result;
	struct step_result *record = ARRAY_PUSH(result->step, result->step_nr,
						result->step_alloc);
	double started = clock_now();
	int holds;

	record->verb = xstrdup(verb_name(recipe_line->verb));
	record->command = xstrdup(recipe_line->text ? recipe_line->text : "");
	secrets_mask(&probe->secrets, &record->command);
	record->line = recipe_line->line;
	probe->line = line;
	probe->record = record;
	probe->log_nr++;

	holds = pass_guards(probe, handler);
	if (holds > 0)
		perform(probe, handler);
	if (record->state == STEP_RUNNING)
		record->state = holds ? STEP_PASSED : STEP_LEFT_OUT;
	record->seconds = clock_now() - started;
	result->runs += record->runs;
	rescue_log(probe);
	log_drop(probe->log);
	probe->log = NULL;
	step_notify_observer(probe);
	probe->record = NULL;
}
