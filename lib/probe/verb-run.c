/* The "run" and "always" verbs, and the retries that "build" also uses. */

#include "base/compat.h"
#include "probe/probe-internal.h"

#define HINT_REPAIR ";\nto repair them, put a 'fixup' or a 'replace' before it"
#define HINT_RETRY ";\nif it fails by chance, add --retries=<n>"

void setup_fail(struct probe *probe, const struct step *step, const char *fmt,
		...)
{
	struct strbuf *what = strbuf_temp();
	va_list ap;

	if (probe->pending.decided)
		return;
	va_start(ap, fmt);
	strbuf_vaddf(what, fmt, ap);
	va_end(ap);
	verdict_set(probe, step->skip_on_error ? VERDICT_SKIP : VERDICT_ABORT,
		    "%s %s", verb_name(step->verb), what->buf);
	probe->pending.setup_failed = true;
	probe->pending.build_failed = step->verb == VERB_BUILD;
}

static void report_failure(struct probe *probe, const struct step *step,
			   const struct job *job)
{
	struct pending_verdict *pending = &probe->pending;
	bool is_command = probe->setup.recipe->is_command;
	const char *skip = is_command ? "give --skip-on-build-error" :
					tempfmt("write '%s --skip-on-error'",
						verb_name(step->verb));
	int status = job->process.status;

	if (job->state == JOB_TIMED_OUT) {
		verdict_set_timeout(probe, step, job);
		pending->setup_failed = step->on_timeout != REACT_BAD;
		pending->build_failed = pending->setup_failed &&
					step->verb == VERB_BUILD;
		return;
	}
	setup_fail(probe, step, "failed with %s", status_describe(status));
	if (!step->skip_on_error && status_means_not_run(status))
		verdict_set_hint(probe,
				 "%s;\nto skip the commits that lack it, %s",
				 HINT_CANNOT_RUN, skip);
	else if (!step->skip_on_error)
		verdict_set_hint(
			probe, "to skip the commits where this fails, %s%s%s",
			skip, is_command ? "" : HINT_REPAIR,
			step->verb == VERB_RUN && !step->retries ? HINT_RETRY :
								   "");
	verdict_quote_output(probe, job, true);
}

/* Returns 1 if it succeeded, 0 if it is to be tried again, or -1. */
static int try_once(struct probe *probe, const struct step *step, bool last)
{
	struct job *job = job_new(probe);
	int ret;

	job->timeout = step->timeout;
	job->outlives = step->once;
	job->sink.scan.seek_error = true;
	ret = job_run(probe, job, step, NULL);
	probe->record->status = (uint64_t)job->process.status;
	if (!ret && job->state == JOB_ENDED && !job->process.status) {
		ret = 1;
	} else {
		if (!ret && last) {
			report_failure(probe, step, job);
			ret = -1;
		}
		/* Its remaining processes would disturb the next try. */
		if (!last || step->once)
			job_stop(probe, job);
	}
	job_release(probe, job);
	return ret;
}

int setup_run(struct probe *probe, const struct step *step)
{
	uint64_t retries = 0;
	int ret;

	while (!(ret = try_once(probe, step, retries == step->retries)))
		retries++;
	if (retries)
		step_note(probe, "tried %" PRIu64 " times", retries + 1);
	return ret < 0 ? -1 : 0;
}

void do_run(struct probe *probe, const struct step *step)
{
	const char *key = probe->setup.recipe->line[probe->line].whole;
	struct tree *tree = probe->setup.tree;

	if (!step->once) {
		setup_run(probe, step);
	} else if (tree_once_is_done(tree, key)) {
		probe->record->state = STEP_LEFT_OUT;
		step_note(probe, "done before");
	} else if (tree_once_begin(tree) < 0 ||
		   tree_once_end(tree, key, !setup_run(probe, step)) < 0) {
		probe_abort_last_error(probe);
	}
}
