#include "base/compat.h"
#include "base/units.h"
#include "git/commit.h"
#include "judge/last-words.h"
#include "probe/out-of-memory.h"
#include "probe/probe-internal.h"

static struct reader *new_reader(const struct probe *probe,
				 const struct step *step)
{
	struct reader_setup setup = { probe->setup.tree->top, &probe->secrets,
				      step->name_pattern,
				      &probe->tests.hunted };

	return reader_new(&setup, probe->record->command);
}

struct job *judge_new_job(struct probe *probe, const struct step *step,
			  size_t slot)
{
	struct job *job = job_new(probe);
	char *path;

	job->timeout = step->timeout;
	job->input = probe->input;
	job->sink.scan.fail.pattern = step->fail_pattern;
	job->sink.scan.pass.pattern = step->pass_pattern;
	job->sink.scan.value_pattern = step->value;
	if (step->verb == VERB_TEST || step->verb == VERB_HAMMER)
		job->sink.scan.tests = new_reader(probe, step);
	if (!step->passed)
		return job;
	path = xstrfmt("%s/.bisectx-output-%zu", probe->tmp, slot);
	job->sink.copy = log_open(path);
	if (!job->sink.copy) {
		probe_abort_errno(probe, "cannot write '%s'", path);
		job_release(probe, job);
		job = NULL;
	}
	free(path);
	return job;
}

static int ask_passed(struct probe *probe, const struct step *step,
		      const struct job *run)
{
	struct job *job = job_new(probe);
	struct strvec *env = &job->process.env;

	log_drop(job->sink.log);
	job->sink.log = log_share(run->sink.log);
	strvec_pushf(env, "BISECTX_STATUS=%d", run->process.status);
	strvec_pushf(env, "BISECTX_SECONDS=%.3f", run->seconds);
	strvec_pushf(env, "BISECTX_OUTPUT=%s", run->sink.copy->path);
	return guard_ask(probe, job, step, "--passed", step->passed);
}

static void set_finding(struct judgement *judgement, enum finding finding,
			enum verdict verdict)
{
	judgement->finding = finding;
	judgement->verdict = verdict;
}

static void judge_by_patterns(const struct scan *scan,
			      struct judgement *judgement)
{
	if (scan->fail.line)
		set_finding(judgement, FOUND_FAIL_MATCH, VERDICT_BAD);
	else if (scan->pass.line)
		set_finding(judgement, FOUND_PASS_MATCH, VERDICT_GOOD);
	else if (!scan->fail.pattern)
		set_finding(judgement, FOUND_NO_MATCH, VERDICT_BAD);
	else if (!scan->pass.pattern && !judgement->status)
		set_finding(judgement, FOUND_NO_MATCH, VERDICT_GOOD);
	else
		set_finding(judgement, FOUND_OTHER_FAILURE, VERDICT_SKIP);
}

/* A cache misses a change in anything that the runner does not track. */
static int abort_for_cache(struct probe *probe)
{
	verdict_set(probe, VERDICT_ABORT,
		    "%s gave cached results instead of running the tests",
		    probe->step_tests.runner);
	verdict_set_hint(
		probe,
		"turn its cache off, as with 'go test -count=1', 'gradle cleanTest test --no-build-cache' or 'bazel test --nocache_test_results'");
	return -1;
}

int judge_run(struct probe *probe, const struct step *step,
	      const struct job *job, int status, struct judgement *judgement)
{
	if (job->sink.scan.tests) {
		test_results_release(&probe->step_tests);
		reader_finish(job->sink.scan.tests,
			      status || job->state == JOB_TIMED_OUT,
			      &probe->step_tests);
	}
	if (probe->step_tests.cached && step_is_judged_by_status(step))
		return abort_for_cache(probe);
	judgement->status = status;
	if (job->state == JOB_TIMED_OUT) {
		set_finding(judgement, FOUND_TIMEOUT,
			    reaction_verdict(step->on_timeout));
	} else if (step->abort_on[status]) {
		set_finding(judgement, FOUND_ABORT_CODE, VERDICT_ABORT);
	} else if (step->skip_on[status]) {
		set_finding(judgement, FOUND_SKIP_CODE, VERDICT_SKIP);
	} else if (step->passed) {
		int answer = ask_passed(probe, step, job);

		if (answer < 0)
			return -1;
		set_finding(judgement, FOUND_PASSED_ANSWER,
			    answer ? VERDICT_GOOD : VERDICT_BAD);
	} else if (step->fail_pattern || step->pass_pattern) {
		judge_by_patterns(&job->sink.scan, judgement);
	} else {
		set_finding(judgement, FOUND_STATUS,
			    status ? VERDICT_BAD : VERDICT_GOOD);
	}
	if ((judgement->finding == FOUND_STATUS ||
	     judgement->finding == FOUND_NO_MATCH) &&
	    scheduler_ended_for_memory(probe->record->command, status,
				       job->sink.scan.recent.buf,
				       probe->setup.launched))
		set_finding(judgement, FOUND_OUT_OF_MEMORY, VERDICT_SKIP);
	if (judgement->verdict == VERDICT_GOOD && step->max_time > 0 &&
	    job->seconds > step->max_time)
		set_finding(judgement, FOUND_SLOW, VERDICT_BAD);
	if (step->bad_when_pass && judgement->verdict == VERDICT_GOOD)
		judgement->verdict = VERDICT_BAD;
	else if (step->bad_when_pass && judgement->verdict == VERDICT_BAD)
		judgement->verdict = VERDICT_GOOD;
	return 0;
}

static void describe(struct strbuf *out, const struct step *step,
		     const struct job *job, const struct judgement *judgement)
{
	const char *status = status_describe(judgement->status);

	switch (judgement->finding) {
	case FOUND_OTHER_FAILURE:
		if (step->pass_pattern)
			strbuf_addstr(out, "matched neither pattern");
		else
			strbuf_addf(
				out,
				"failed in a different way: %s, and no match for --fail-pattern",
				status);
		break;
	case FOUND_PASSED_ANSWER:
		strbuf_addstr(out, "failed: the --passed command said no");
		break;
	case FOUND_FAIL_MATCH:
		strbuf_addstr(out, "failed: its output matches --fail-pattern");
		break;
	case FOUND_NO_MATCH:
		strbuf_addstr(out, "failed: nothing matches --pass-pattern");
		break;
	case FOUND_SLOW:
		strbuf_addf(out, "took %s, more than --max-time=%s",
			    duration_text(job->seconds),
			    duration_text(step->max_time));
		break;
	case FOUND_SKIP_CODE:
		strbuf_addf(out, "gave %s, which means skip", status);
		break;
	case FOUND_OUT_OF_MEMORY:
		strbuf_addf(out, "gave %s, as when a job is out of memory",
			    status);
		break;
	case FOUND_ABORT_CODE:
		strbuf_addf(out, "gave %s, which is no verdict", status);
		break;
	default:
		strbuf_addf(out, "failed with %s", status);
	}
}

static void advise(struct probe *probe, const struct step *step,
		   const struct judgement *judgement)
{
	bool cannot_run = status_means_not_run(judgement->status);
	bool is_command = probe->setup.recipe->is_command;

	if (judgement->finding == FOUND_OTHER_FAILURE)
		verdict_set_hint(
			probe,
			"if this is the failure that you are looking for, widen --fail-pattern");
	else if (judgement->finding == FOUND_OUT_OF_MEMORY)
		verdict_set_hint(
			probe,
			"give the job more, as with srun's --mem; if this is the failure that you are looking for, make the command exit with 1, or give a --fail-pattern");
	else if (judgement->finding == FOUND_ABORT_CODE && cannot_run)
		verdict_set_hint(
			probe,
			HINT_CANNOT_RUN ";\nif old commits lack the test, %s",
			is_command ?
				"bring it along with --keep=<path>" :
				"copy it from a newer one with 'fixup --from=<rev> <path>'");
	else if (judgement->finding == FOUND_ABORT_CODE && is_command)
		verdict_set_hint(
			probe,
			"if that status means bad, make the command exit with 1 instead");
	else if (judgement->finding == FOUND_ABORT_CODE)
		verdict_set_hint(
			probe,
			"if that status means bad, leave it out of '%s --abort-on=<codes>'",
			verb_name(step->verb));
}

/* A clean checkout has another path, which must not make another failure. */
static char *tidy_line(const struct probe *probe, const char *line)
{
	const char *top = probe->setup.tree->top, *at;
	struct strbuf text = STRBUF_INIT;
	char *masked, *trimmed;

	for (; top[1] && (at = strstr(line, top)); line = at + strlen(top)) {
		strbuf_add(&text, line, (size_t)(at - line));
		strbuf_addch(&text, '.');
	}
	strbuf_addstr(&text, line);
	masked = strbuf_detach(&text);
	secrets_mask(&probe->secrets, &masked);
	trimmed = failure_trim_line(masked, strlen(masked));
	free(masked);
	return trimmed;
}

void judge_keep_lines(struct probe *probe, const struct step *step,
		      const struct job *job, const struct judgement *judgement)
{
	const struct scan *scan = &job->sink.scan;
	struct repo *repo = probe->setup.tree->repo;
	struct probe_result *result = probe->result;
	struct commit_info info = COMMIT_INFO_INIT;
	struct strvec lines = STRVEC_INIT;

	if (judgement->finding != FOUND_STATUS || step->bad_when_pass ||
	    !scan->tests) {
		result->judged_by = JUDGED_BY_RECIPE;
		return;
	}
	result->judged_by = JUDGED_BY_STATUS;
	if (judgement->verdict != VERDICT_GOOD) {
		probe->pending.by_status = true;
		strvec_release(&result->failure_lines);
	}
	if (scan->recent.len && repo && oid_is_set(&probe->commit))
		(void)commit_read(repo, &probe->commit, &info);
	failure_lines_finish(&scan->failure_lines, scan->recent.buf, &info,
			     &lines);
	for (size_t i = 0; i < lines.nr; i++)
		strvec_take(&result->failure_lines,
			    tidy_line(probe, lines.v[i]));
	strvec_release(&lines);
	commit_info_release(&info);
}

void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, const struct judgement *judgement,
		    const char *tally)
{
	bool passed = step->bad_when_pass && judgement->verdict == VERDICT_BAD;
	struct strbuf what = STRBUF_INIT;

	probe->record->status = (uint64_t)judgement->status;
	if (judgement->finding == FOUND_TIMEOUT) {
		verdict_set_timeout(probe, step, job);
		return;
	}
	if (passed)
		strbuf_addstr(&what, "passed, which --bad-when=pass makes bad");
	else
		describe(&what, step, job, judgement);
	if (tally)
		strbuf_addf(&what, " (%s)", tally);
	verdict_set(probe, judgement->verdict, "%s %s", verb_name(step->verb),
		    what.buf);
	advise(probe, step, judgement);
	judge_keep_lines(probe, step, job, judgement);
	/* Failures that the recipe's options define all get one signature. */
	verdict_quote_output(probe, job,
			     !passed && judgement->finding <= FOUND_STATUS);
	strbuf_release(&what);
}

int judge_warm_up(struct probe *probe, const struct step *step)
{
	int ret = 0;

	for (uint64_t i = 0; !ret && i < step->warmup; i++) {
		struct job *job = job_new(probe);

		job->timeout = step->timeout;
		job->input = probe->input;
		ret = job_run(probe, job, step, NULL);
		job_release(probe, job);
	}
	return ret;
}
