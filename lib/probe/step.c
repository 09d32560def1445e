/* Run one step: check its guards, call its handler, record its result. */

#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/units.h"
#include "git/commit.h"
#include "probe/probe-internal.h"

static void do_verdict(struct probe *probe, const struct step *step)
{
	static const enum verdict verdicts[VERB_COUNT] = {
		[VERB_GOOD] = VERDICT_GOOD,
		[VERB_BAD] = VERDICT_BAD,
		[VERB_SKIP] = VERDICT_SKIP,
		[VERB_ABORT] = VERDICT_ABORT,
	};
	struct strbuf *reason = strbuf_temp();

	strvec_join(&step->words, ' ', reason);
	strbuf_rtrim(reason);
	if (!reason->len)
		strbuf_addf(reason, "the recipe says '%s' on line %zu",
			    verb_name(step->verb), step->line);
	verdict_set(probe, verdicts[step->verb], "%s", reason->buf);
}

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
	[VERB_ALWAYS] = { do_run, true },
};

/* As a temporary string. */
static const char *log_path(const struct probe *probe)
{
	const struct tree *tree = probe->setup.tree;
	const char *commit = oid_is_set(&probe->commit) ? probe->commit.hex :
							  "files";
	const char *dir = tree->steps_remove_logs ?
				  path_temp(tree->state_dir, "logs") :
				  probe->setup.log_dir;

	return tempfmt("%s/%.*s/%" PRIu64 "-%zu-%s.log", dir, OID_SHORT, commit,
		       probe->serial, probe->log_nr, probe->record->verb);
}

/* After "git clean -x" or "git stash -a", logs go where those do not reach. */
static void rescue_log(struct probe *probe)
{
	if (!probe->log || !probe->record->log || path_exists(probe->log->path))
		return;
	probe->setup.tree->steps_remove_logs = true;
	if (!log_move(probe->log, log_path(probe)))
		xstrset(&probe->record->log, probe->log->path);
}

static int open_log(struct probe *probe)
{
	const char *path = log_path(probe);

	probe->log = log_open(path);
	/* A full disk must not keep the clean-up from running. */
	if (probe->log)
		probe->record->log = xstrdup(path);
	else if (probe->cleaning)
		probe->log = log_open("/dev/null");
	if (probe->log)
		return 0;
	probe_abort_errno(probe, "cannot write the log '%s'", path);
	verdict_set_hint(probe, "move the logs with 'set logs <dir>'");
	return -1;
}

static int is_in_range(struct repo *repo, const struct oid *commit,
		       const struct step *step)
{
	int past;

	if (oid_is_set(&step->range_from)) {
		int contains = commit_is_ancestor(repo, &step->range_from,
						  commit);

		if (contains <= 0)
			return contains;
	}
	if (!oid_is_set(&step->range_to) || oid_equal(&step->range_to, commit))
		return 1;
	past = commit_is_ancestor(repo, &step->range_to, commit);
	return past < 0 ? -1 : !past;
}

/* Returns 1 if --in-range and --touches hold, 0 if they do not, or -1. */
static int guards_on_commit(struct probe *probe, const struct step *step)
{
	struct repo *repo = probe->setup.tree->repo;
	bool version = probe->commit.version;
	int holds = 1;

	if (!step->has_range && !step->touches.nr)
		return 1;
	if (version && !step->touches.nr) {
		size_t place = oid_version_place(&probe->commit);

		return place >= oid_version_place(&step->range_from) &&
		       (!oid_is_set(&step->range_to) ||
			place <= oid_version_place(&step->range_to));
	}
	if (!repo || !oid_is_set(&probe->commit)) {
		verdict_set(probe, VERDICT_ABORT,
			    version ? "--touches needs a commit" :
				      "--in-range and --touches need a commit");
		verdict_set_hint(
			probe, version ?
				       "use --in-range or --if" :
				       "run this in a repository, or use --if");
		return -1;
	}
	if (step->has_range)
		holds = is_in_range(repo, &probe->commit, step);
	for (size_t i = 0; holds > 0 && i < step->touches.nr; i++)
		holds = commit_touches(repo, &probe->commit,
				       step->touches.v[i]);
	return holds < 0 ? probe_abort_last_error(probe) : holds;
}

static int all_answer(struct probe *probe, const struct step *step,
		      const char *option, const struct strvec *commands,
		      int wanted)
{
	for (size_t i = 0; i < commands->nr; i++) {
		int answer = job_ask(probe, job_new(probe), step, option,
				     commands->v[i]);

		if (answer != wanted)
			return answer < 0 ? -1 : 0;
	}
	return 1;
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
			holds = all_answer(probe, &step, "--if",
					   &step.if_commands, 1);
		if (holds > 0)
			holds = all_answer(probe, &step, "--unless",
					   &step.unless_commands, 0);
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
