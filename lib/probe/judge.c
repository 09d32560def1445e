#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "judge/last-words.h"
#include "probe/probe-internal.h"

/* By srun's manual. The srun of many versions prints a message and exits 1. */
#define SLURM_OUT_OF_MEMORY 253

#define MOST_COMPARED (1 << 20)

struct job *judge_new_job(struct probe *probe, const struct step *step,
			  size_t slot)
{
	struct reader_setup setup = { probe->setup.tree->top, &probe->secrets,
				      step->name_pattern,
				      &probe->tests.hunted };
	struct job *job = job_new(probe);
	const char *path;

	job->timeout = step->timeout;
	job->input = probe->input;
	job->sink.scan.fail.pattern = step->fail_pattern;
	job->sink.scan.pass.pattern = step->pass_pattern;
	job->sink.scan.value_pattern = step->value;
	if (step->verb == VERB_TEST || step->verb == VERB_HAMMER)
		job->sink.scan.tests = reader_new(&setup,
						  probe->record->command);
	if (!step->passed && !step->compare_output)
		return job;
	path = tempfmt("%s/.bisectx-output-%zu", probe->tmp, slot);
	if ((job->sink.copy = log_open(path)))
		return job;
	probe_abort_errno(probe, "cannot write '%s'", path);
	job_release(probe, job);
	return NULL;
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
	return job_ask(probe, job, step, "--passed", step->passed);
}

/*
 * Whether a cluster's scheduler ended a command that failed with `status`, for
 * using more memory than its job has. `output` is the end of what it printed,
 * and `launched` says that we ourselves run behind a launcher.
 */
static bool scheduler_ended_for_memory(const char *command, int status,
				       const char *output, bool launched)
{
	if (!status)
		return false;
	if ((status == SLURM_OUT_OF_MEMORY &&
	     (launched || strstr(command, "srun"))) ||
	    (strstr(output, "srun: error: ") &&
	     strstr(output, ": Out Of Memory")) ||
	    ((launched || strstr(output, "slurmstepd")) &&
	     (strstr(output, " exceeded memory limit") ||
	      strstr(output, "Exceeded job memory limit"))) ||
	    strstr(output, " oom-kill event(s) in StepId=") ||
	    strstr(output, " oom_kill event in StepId=") ||
	    strstr(output, " oom_kill events in StepId="))
		return true;
	/*
	 * Behind a launcher, the kernel kills the largest process of the job,
	 * and the launcher says why only once the worker has ended, long after
	 * the verdict. A worker of pytest-xdist that dies of a fault of its own
	 * prints its stack first.
	 */
	return launched && (status == EXIT_SIGNAL(SIGKILL) ||
			    strstr(output, "] Killed\n") ||
			    strstr(output, "] Error 137\n") ||
			    strstr(output, "Subprocess killed") ||
			    (strstr(output, "' crashed while running '") &&
			     !strstr(output, "Fatal Python error")));
}

/* The journal keeps it, and judge/output.h compares it. */
static int keep_output(struct probe *probe, const struct job *job, int status)
{
	const struct log *copy = job->sink.copy;
	struct strbuf printed = STRBUF_INIT, text = STRBUF_INIT;
	char **output = &probe->result->output;

	if (copy->total > MOST_COMPARED) {
		verdict_set(
			probe, VERDICT_ABORT,
			"the output is over %d KiB, which is too much to compare",
			MOST_COMPARED >> 10);
		verdict_set_hint(probe,
				 "filter it, or pipe it through 'cksum'");
		return -1;
	}
	errno = copy->error;
	if (copy->error || file_read(copy->path, &printed) < 0)
		return probe_abort_errno(
			probe, "cannot keep the output in '%s'", copy->path);
	strbuf_addstr(&text, *output ? *output : "");
	text_add_visible_lines(&text, printed.buf, printed.len);
	strbuf_addf(&text, "%s(%s)\n",
		    text.len && !has_suffix(text.buf, "\n") ? "\n" : "",
		    status_describe(status));
	free(*output);
	*output = strbuf_detach(&text);
	if (probe->setup.tree->top[1])
		text_replace(output, probe->setup.tree->top, ".");
	secrets_mask(&probe->secrets, output);
	strbuf_release(&printed);
	return 0;
}

static void set_finding(struct judgement *judgement, enum finding finding,
			enum verdict verdict)
{
	judgement->finding = finding;
	judgement->verdict = verdict;
}

int judge_run(struct probe *probe, const struct step *step,
	      const struct job *job, int status, struct judgement *judgement)
{
	const struct scan *scan = &job->sink.scan;
	bool lacked_memory = scheduler_ended_for_memory(
		probe->record->command, status, scan->recent.buf,
		probe->setup.launched);

	if (scan->tests) {
		test_results_release(&probe->step_tests);
		reader_finish(scan->tests,
			      status || job->state == JOB_TIMED_OUT,
			      &probe->step_tests);
	}
	/* A cache misses a change in anything that the runner does not track.
	 */
	if (probe->step_tests.cached && step_is_judged_by_status(step)) {
		verdict_set(
			probe, VERDICT_ABORT,
			"%s gave cached results instead of running the tests",
			probe->step_tests.runner);
		verdict_set_hint(
			probe,
			"turn its cache off, as with 'go test -count=1', 'gradle cleanTest test --no-build-cache' or 'bazel test --nocache_test_results'");
		return -1;
	}
	judgement->status = status;
	if (job->state == JOB_TIMED_OUT) {
		set_finding(judgement, FOUND_TIMEOUT,
			    reaction_verdict(step->on_timeout));
	} else if (step->abort_on[status] &&
		   !(lacked_memory && probe->setup.recipe->is_command)) {
		set_finding(judgement, FOUND_ABORT_CODE, VERDICT_ABORT);
	} else if (step->skip_on[status]) {
		set_finding(judgement, FOUND_SKIP_CODE, VERDICT_SKIP);
	} else if (step->compare_output) {
		if (keep_output(probe, job, status) < 0)
			return -1;
		set_finding(judgement, FOUND_PASSED_ANSWER, VERDICT_GOOD);
	} else if (step->passed) {
		int answer = ask_passed(probe, step, job);

		if (answer < 0)
			return -1;
		set_finding(judgement, FOUND_PASSED_ANSWER,
			    answer ? VERDICT_GOOD : VERDICT_BAD);
	} else if (!step->fail_pattern && !step->pass_pattern) {
		set_finding(judgement, FOUND_STATUS,
			    status ? VERDICT_BAD : VERDICT_GOOD);
	} else if (scan->fail.line) {
		set_finding(judgement, FOUND_FAIL_MATCH, VERDICT_BAD);
	} else if (scan->pass.line) {
		set_finding(judgement, FOUND_PASS_MATCH, VERDICT_GOOD);
	} else if (!step->fail_pattern) {
		set_finding(judgement, FOUND_NO_MATCH, VERDICT_BAD);
	} else if (!step->pass_pattern && !status) {
		set_finding(judgement, FOUND_NO_MATCH, VERDICT_GOOD);
	} else {
		set_finding(judgement, FOUND_OTHER_FAILURE, VERDICT_SKIP);
	}
	if ((judgement->finding == FOUND_STATUS ||
	     judgement->finding == FOUND_NO_MATCH) &&
	    lacked_memory)
		set_finding(judgement, FOUND_OUT_OF_MEMORY, VERDICT_SKIP);
	if (judgement->verdict == VERDICT_GOOD && step->max_time > 0 &&
	    job->seconds > step->max_time)
		set_finding(judgement, FOUND_SLOW, VERDICT_BAD);
	if (step->bad_when_pass)
		judgement->verdict = verdict_opposite(judgement->verdict);
	return 0;
}

static const char *finding_text(const struct step *step, const struct job *job,
				const struct judgement *judgement)
{
	const char *status = status_describe(judgement->status);

	switch (judgement->finding) {
	case FOUND_OTHER_FAILURE:
		if (step->pass_pattern)
			return "matched neither pattern";
		return tempfmt(
			"failed in a different way: %s, and no match for --fail-pattern",
			status);
	case FOUND_PASSED_ANSWER:
		return "failed: the --passed command said no";
	case FOUND_FAIL_MATCH:
		return "failed: its output matches --fail-pattern";
	case FOUND_NO_MATCH:
		return "failed: nothing matches --pass-pattern";
	case FOUND_SLOW:
		return tempfmt("took %s, more than --max-time=%s",
			       duration_text(job->seconds),
			       duration_text(step->max_time));
	case FOUND_SKIP_CODE:
		return tempfmt("gave %s, which means skip", status);
	case FOUND_OUT_OF_MEMORY:
		return tempfmt("gave %s, as when a job is out of memory",
			       status);
	case FOUND_ABORT_CODE:
		return tempfmt("gave %s, which is no verdict", status);
	default:
		return tempfmt("failed with %s", status);
	}
}

static const char *finding_hint(const struct probe *probe,
				const struct step *step,
				const struct judgement *judgement)
{
	bool is_command = probe->setup.recipe->is_command;

	if (judgement->finding == FOUND_OTHER_FAILURE)
		return "if this is the failure that you are looking for, widen --fail-pattern";
	if (judgement->finding == FOUND_OUT_OF_MEMORY)
		return "give the job more, as with srun's --mem; if this is the failure that you are looking for, make the command exit with 1, or give a --fail-pattern";
	if (judgement->finding != FOUND_ABORT_CODE)
		return NULL;
	if (status_means_not_run(judgement->status))
		return tempfmt(
			HINT_CANNOT_RUN ";\nif old commits lack the test, %s",
			is_command ?
				"bring it along with --keep=<path>" :
				"copy it from a newer one with 'fixup --from=<rev> <path>'");
	if (is_command)
		return "if that status means bad, make the command exit with 1 instead";
	return tempfmt(
		"if that status means bad, leave it out of '%s --abort-on=<codes>'",
		verb_name(step->verb));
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
	for (size_t i = 0; i < lines.nr; i++) {
		/* A clean checkout's other path must not make another failure.
		 */
		if (probe->setup.tree->top[1])
			text_replace(&lines.v[i], probe->setup.tree->top, ".");
		secrets_mask(&probe->secrets, &lines.v[i]);
		strvec_take(&result->failure_lines,
			    failure_trim_line(lines.v[i], strlen(lines.v[i])));
	}
	strvec_release(&lines);
	commit_info_release(&info);
}

void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, const struct judgement *judgement,
		    const char *tally)
{
	bool passed = step->bad_when_pass && judgement->verdict == VERDICT_BAD;
	const char *what = passed ? "passed, which --bad-when=pass makes bad" :
				    finding_text(step, job, judgement);
	const char *advice = finding_hint(probe, step, judgement);

	probe->record->status = (uint64_t)judgement->status;
	if (judgement->finding == FOUND_TIMEOUT) {
		verdict_set_timeout(probe, step, job);
		return;
	}
	verdict_set(probe, judgement->verdict, "%s %s%s", verb_name(step->verb),
		    what, tally ? tempfmt(" (%s)", tally) : "");
	if (advice)
		verdict_set_hint(probe, "%s", advice);
	judge_keep_lines(probe, step, job, judgement);
	/* Failures that the recipe's options define all get one signature. */
	verdict_quote_output(probe, job,
			     !passed && judgement->finding <= FOUND_STATUS);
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
