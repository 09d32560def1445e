#include "base/compat.h"
#include "regex/match.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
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
	probe_abort_errno(probe, "write", path, NULL);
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
 * using more memory than its job has. `output` is the end of what it printed.
 */
static bool lacked_memory(const struct probe *probe, int status,
			  const char *output)
{
	bool launched = probe->setup.launched;

	if (!status)
		return false;
	if ((status == SLURM_OUT_OF_MEMORY &&
	     (launched || strstr(probe->record->command, "srun"))) ||
	    (strstr(output, "srun: error: ") &&
	     strstr(output, ": Out Of Memory")) ||
	    ((launched || strstr(output, "slurmstepd")) &&
	     match_text("( exceeded|Exceeded job) memory limit", output)) ||
	    match_text(" oom[-_]kill event(s|\\(s\\))? in StepId=", output))
		return true;
	/*
	 * Behind a launcher, the kernel kills the largest process of the job,
	 * and the launcher says why only once the worker has ended, long after
	 * the verdict. A worker of pytest-xdist that dies of a fault of its own
	 * prints its stack first.
	 */
	return launched &&
	       (status == EXIT_SIGNAL(SIGKILL) ||
		match_text("] (Killed|Error 137)$|Subprocess killed", output) ||
		(strstr(output, "' crashed while running '") &&
		 !strstr(output, "Fatal Python error")));
}

/* A clean checkout's other path must not make the text differ. */
static void make_comparable(const struct probe *probe, char **text)
{
	if (probe->setup.tree->top[1])
		text_replace(text, probe->setup.tree->top, ".");
	secrets_mask(&probe->secrets, text);
}

/* The journal keeps it, and judge/verdict.h compares it. */
static int keep_output(struct probe *probe, const struct job *job, int status)
{
	const struct log *copy = job->sink.copy;
	struct strbuf printed = STRBUF_INIT, text = STRBUF_INIT;
	char **output = &probe->result->output;

	if (copy->total > MOST_COMPARED)
		return probe_abort(
			probe,
			tempfmt("the output is over %d KiB, which is too much to compare",
				MOST_COMPARED >> 10),
			"filter it, or pipe it through 'cksum'");
	errno = copy->error;
	if (copy->error || file_read(copy->path, &printed) < 0)
		return probe_abort_errno(probe, "keep the output in",
					 copy->path, NULL);
	strbuf_addstr(&text, *output ? *output : "");
	text_add_visible_lines(&text, printed.buf, printed.len);
	strbuf_addf(&text, "%s(%s)\n",
		    text.len && !has_suffix(text.buf, "\n") ? "\n" : "",
		    status_describe(status));
	free(*output);
	*output = strbuf_detach(&text);
	make_comparable(probe, output);
	strbuf_release(&printed);
	return 0;
}

/* The source of a capture is stopped by us, so its status says nothing. */
static int run_status(const struct step *step, const struct job *job)
{
	return step->verb == VERB_CAPTURE ? 0 : job->process.status;
}

static enum finding apply_rules(struct probe *probe, const struct step *step,
				const struct job *job)
{
	const struct scan *scan = &job->sink.scan;
	int status = run_status(step, job), answer;
	bool no_memory = lacked_memory(probe, status, scan->recent.buf);

	if (job->state == JOB_TIMED_OUT)
		return FOUND_TIMEOUT;
	if (step->abort_on[status] &&
	    !(no_memory && probe->setup.recipe->is_command))
		return FOUND_ABORT_CODE;
	if (step->skip_on[status])
		return FOUND_SKIP_CODE;
	if (step->compare_output)
		return keep_output(probe, job, status) ? FOUND_ERROR :
							 FOUND_PASS;
	if (step->passed && (answer = ask_passed(probe, step, job)) <= 0)
		return answer ? FOUND_ERROR : FOUND_NOT_PASSED;
	if (scan->fail.line)
		return FOUND_FAIL_MATCH;
	if (step->passed || scan->pass.line || (!step->pass_pattern && !status))
		return FOUND_PASS;
	if (step->fail_pattern)
		return FOUND_OTHER_FAILURE;
	if (no_memory)
		return FOUND_OUT_OF_MEMORY;
	return step->pass_pattern ? FOUND_NO_MATCH : FOUND_STATUS;
}

enum finding judge_run(struct probe *probe, const struct step *step,
		       const struct job *job)
{
	struct test_results *tests = &probe->step_tests;
	enum finding finding;

	if (job->sink.scan.tests) {
		test_results_release(tests);
		reader_finish(job->sink.scan.tests, !job_succeeded(job), tests);
	}
	/* A cache misses changes in what the runner does not track. */
	if (tests->cached && step_is_judged_by_status(step)) {
		probe_abort(
			probe,
			tempfmt("%s gave cached results instead of running the tests",
				tests->runner),
			"turn its cache off, as with 'go test -count=1', 'gradle cleanTest test --no-build-cache' or 'bazel test --nocache_test_results'");
		return FOUND_ERROR;
	}
	finding = apply_rules(probe, step, job);
	if (finding == FOUND_PASS && step->max_time > 0 &&
	    job->seconds > step->max_time)
		return FOUND_SLOW;
	return finding;
}

enum verdict finding_verdict(const struct step *step, enum finding finding)
{
	enum verdict verdict = finding == FOUND_PASS	  ? VERDICT_GOOD :
			       finding >= FOUND_STATUS	  ? VERDICT_BAD :
			       finding >= FOUND_SKIP_CODE ? VERDICT_SKIP :
							    VERDICT_ABORT;

	if (finding == FOUND_TIMEOUT)
		verdict = reaction_verdict(step->on_timeout);
	return step->bad_when_pass ? verdict_opposite(verdict) : verdict;
}

static const char *finding_text(const struct step *step, const struct job *job,
				enum finding finding)
{
	/* If there are two parts, the status goes between them. */
	static const char *const texts[][2] = {
		[FOUND_ABORT_CODE] = { "gave ", ", which is no verdict" },
		[FOUND_SKIP_CODE] = { "gave ", ", which means skip" },
		[FOUND_OUT_OF_MEMORY] = { "gave ",
					  ", as when a job is out of memory" },
		[FOUND_OTHER_FAILURE] = { "failed in a different way: ",
					  ", and no match for --fail-pattern" },
		[FOUND_STATUS] = { "failed with ", "" },
		[FOUND_NOT_PASSED] = { "failed: the --passed command said no" },
		[FOUND_FAIL_MATCH] = { "failed: its output matches --fail-pattern" },
		[FOUND_NO_MATCH] = { "failed: nothing matches --pass-pattern" },
		[FOUND_PASS] = { "passed, which --bad-when=pass makes bad" },
	};
	const char *const *text = texts[finding];

	if (finding == FOUND_SLOW)
		return tempfmt("took %s, more than --max-time=%s",
			       duration_text(job->seconds),
			       duration_text(step->max_time));
	if (finding == FOUND_OTHER_FAILURE && step->pass_pattern)
		return "matched neither pattern";
	return text[1] ? tempfmt("%s%s%s", text[0],
				 status_describe(run_status(step, job)),
				 text[1]) :
			 text[0];
}

static const char *finding_hint(const struct probe *probe,
				const struct step *step, enum finding finding,
				int status)
{
	bool is_command = probe->setup.recipe->is_command;

	if (finding == FOUND_OTHER_FAILURE)
		return "if this is the failure that you are looking for, widen --fail-pattern";
	if (finding == FOUND_OUT_OF_MEMORY)
		return "give the job more, as with srun's --mem; if this is the failure that you are looking for, make the command exit with 1, or give a --fail-pattern";
	if (finding != FOUND_ABORT_CODE)
		return NULL;
	if (status_means_not_run(status) && is_command)
		return HINT_CANNOT_RUN
			";\nif old commits lack the test, bring it along with --keep=<path>";
	if (status_means_not_run(status))
		return HINT_CANNOT_RUN
			";\nif old commits lack the test, copy it from a newer one with 'fixup --from=<rev> <path>'";
	if (is_command)
		return "if that status means bad, make the command exit with 1 instead";
	return tempfmt(
		"if that status means bad, leave it out of '%s --abort-on=<codes>'",
		verb_name(step->verb));
}

static void keep_lines(struct probe *probe, const struct scan *scan,
		       bool failed)
{
	struct strvec *kept = &probe->result->failure_lines,
		      lines = STRVEC_INIT;

	probe->result->judged_by = JUDGED_BY_STATUS;
	probe->pending.by_status = failed;
	if (failed)
		strvec_release(kept);
	failure_lines_finish(&scan->failure_lines, scan->recent.buf,
			     &probe->info, &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		make_comparable(probe, &lines.v[i]);
		strvec_take(kept,
			    failure_trim_line(lines.v[i], strlen(lines.v[i])));
	}
	strvec_release(&lines);
}

void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, enum finding finding,
		    const char *tally)
{
	enum verdict verdict = finding_verdict(step, finding);
	int status = run_status(step, job);

	probe->record->status = (uint64_t)status;
	if (verdict != VERDICT_GOOD && finding == FOUND_TIMEOUT) {
		verdict_set_timeout(probe, step, job);
	} else if (verdict != VERDICT_GOOD) {
		verdict_advise(probe, verdict,
			       tempfmt("%s %s%s", verb_name(step->verb),
				       finding_text(step, job, finding),
				       tally ? tempfmt(" (%s)", tally) : ""),
			       finding_hint(probe, step, finding, status));
		/* Failures that the options define all get one signature. */
		verdict_quote_output(probe, job, finding <= FOUND_STATUS);
	}
	if (step_is_judged_by_status(step) &&
	    (finding == FOUND_STATUS || finding == FOUND_PASS))
		keep_lines(probe, &job->sink.scan, finding == FOUND_STATUS);
	else
		probe->result->judged_by = JUDGED_BY_RECIPE;
}

int judge_warm_up(struct probe *probe, const struct step *step)
{
	int ret = 0;

	for (uint64_t i = 0; !ret && i < step->warmup; i++) {
		struct job *job = job_new(probe);

		job->input = probe->input;
		ret = job_run(probe, job, step, NULL);
		job_release(probe, job);
	}
	return ret;
}
