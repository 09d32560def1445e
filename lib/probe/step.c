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

static verb_fn *const handlers[VERB_COUNT] = {
	[VERB_BUILD] = do_build,     [VERB_RUN] = do_run,
	[VERB_SERVICE] = do_service, [VERB_TEST] = do_test,
	[VERB_HAMMER] = do_hammer,   [VERB_MEASURE] = do_measure,
	[VERB_CAPTURE] = do_capture, [VERB_ASK] = do_ask,
	[VERB_CHECK] = do_check,     [VERB_GOOD] = do_verdict,
	[VERB_BAD] = do_verdict,     [VERB_SKIP] = do_verdict,
	[VERB_ABORT] = do_verdict,   [VERB_FIXUP] = do_edit,
	[VERB_REPLACE] = do_edit,    [VERB_FILE] = do_file,
	[VERB_REVERT] = do_revert,   [VERB_ENV] = do_env,
	[VERB_ALWAYS] = do_run,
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
	return probe->log ? 0 : probe_abort_for_log(probe, path);
}

/* Whether `a` is `b`, or comes before it: 1 or 0, or -1. */
static int is_ancestor(struct repo *repo, const struct oid *a,
		       const struct oid *b)
{
	if (b->version)
		return oid_version_place(a) <= oid_version_place(b);
	return commit_is_ancestor(repo, a, b);
}

/* Returns 1 if --in-range and --touches hold, 0 if they do not, or -1. */
static int guards_on_commit(struct probe *probe, const struct step *step)
{
	struct repo *repo = probe->setup.tree->repo;
	const struct oid *commit = &probe->commit, *to = &step->range_to;
	int holds = 1;

	if ((step->touches.nr || (step->has_range && !commit->version)) &&
	    (!repo || !oid_is_set(commit)))
		return probe_abort(
			probe,
			tempfmt("%s needs a commit",
				step->touches.nr ? "--touches" : "--in-range"),
			"guard the step with --if instead");
	if (oid_is_set(&step->range_from))
		holds = is_ancestor(repo, &step->range_from, commit);
	if (holds > 0 && oid_is_set(to) && !oid_equal(to, commit) &&
	    (holds = is_ancestor(repo, to, commit)) >= 0)
		holds = !holds;
	for (size_t i = 0; holds > 0 && i < step->touches.nr; i++)
		holds = commit_touches(repo, commit, step->touches.v[i]);
	return holds < 0 ? probe_abort_last_error(probe) : holds;
}

/* Whether each --if says yes, and each --unless no: 1 or 0, or -1. */
static int guards_answer(struct probe *probe, const struct step *step)
{
	const struct strvec *ifs = &step->if_commands,
			    *unless = &step->unless_commands;

	if ((step->verb == VERB_BAD || step->verb == VERB_GOOD) &&
	    services_require(probe) < 0)
		return -1;
	for (size_t i = 0; i < ifs->nr + unless->nr; i++) {
		bool is_if = i < ifs->nr;
		int answer = job_ask(probe, job_new(probe), step,
				     is_if ? "--if" : "--unless",
				     is_if ? ifs->v[i] :
					     unless->v[i - ifs->nr]);

		if (answer < 0)
			return -1;
		if (answer != is_if) {
			probe->judged |= step->verb == VERB_BAD;
			return 0;
		}
	}
	return 1;
}

/* Tell the observer of the step. Returns 1 if its guards hold, 0, or -1. */
static int pass_guards(struct probe *probe)
{
	struct step step;
	bool asks;
	int holds = step_prepare(probe, probe->line, true, &step) < 0 ?
			    -1 :
			    guards_on_commit(probe, &step);

	asks = holds > 0 && (step.if_commands.nr || step.unless_commands.nr);
	if (holds > 0 && (asks || verb_takes_command(step.verb)) &&
	    open_log(probe) < 0)
		holds = -1;
	step_notify_observer(probe);
	if (holds > 0 && asks)
		holds = guards_answer(probe, &step);
	step_release(&step);
	return holds;
}

/*
 * Discard a timed step if we were suspended during it: the clock kept running,
 * and its output was not read.
 */
static void abort_if_timed(struct probe *probe, const struct step *step,
			   bool tests)
{
	struct pending_verdict *pending = &probe->pending;
	bool timed = (tests &&
		      (step->verb != VERB_TEST || step->max_time > 0)) ||
		     (step->timeout > 0 && pending->decided);

	if (!timed || step->verb == VERB_ASK || pending->interrupted ||
	    probe->cleaning)
		return;
	pending_verdict_release(pending);
	verdict_set(probe, VERDICT_ABORT,
		    "the probe was suspended during a timed step");
	pending->interrupted = true;
}

static void perform(struct probe *probe, enum verb verb)
{
	bool tests = verb_judges(verb) && verb_takes_command(verb);
	size_t env_nr = probe->env.nr;
	struct step step = { verb };
	unsigned suspensions;

	if ((tests && selection_list_hunted(probe) < 0) ||
	    step_prepare(probe, probe->line, false, &step) < 0 ||
	    script_put_in_place(probe, &step) < 0 ||
	    (tests && (services_require(probe) < 0 ||
		       selection_apply(probe, &step) < 0)))
		goto out;
	probe->judged |= tests;
	suspensions = event_count_suspensions();
	handlers[verb](probe, &step);
	if (tests) {
		test_results_add_step(&probe->result->tests, &probe->step_tests,
				      probe->pending.decided);
		services_report_deaths(probe);
		script_check_laid_files(probe, &step);
	}
	if (suspensions != event_count_suspensions())
		abort_if_timed(probe, &step, tests);
out:
	if (tests)
		variables_drop(probe, env_nr);
	step_release(&step);
}

void step_run(struct probe *probe, size_t line)
{
	const struct recipe_line *recipe_line =
		&probe->setup.recipe->line[line];
	struct probe_result *result = probe->result;
	struct step_result *record = ARRAY_PUSH(result->step, result->step_nr,
						result->step_alloc);
	double started = clock_now();
	int holds;

	record->verb = xstrdup(verb_name(recipe_line->verb));
	record->command = xstrdup(probe_mask(probe, recipe_line->text));
	record->line = recipe_line->line;
	probe->line = line;
	probe->record = record;
	probe->log_nr++;

	holds = pass_guards(probe);
	if (holds > 0)
		perform(probe, recipe_line->verb);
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
