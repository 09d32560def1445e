/* The "run" and "always" verbs, and the retries that "build" also uses. */

#include "base/compat.h"
#include "probe/probe-internal.h"

enum verdict setup_note_failure(struct probe *probe, const struct step *step)
{
	probe->pending.setup_failed = !probe->pending.decided;
	probe->pending.build_failed = probe->pending.setup_failed &&
				      step->verb == VERB_BUILD;
	return step->skip_on_error ? VERDICT_SKIP : VERDICT_ABORT;
}

static const char *ways_on(const struct probe *probe, const struct step *step,
			   const struct job *job)
{
	const char *first = status_means_not_run(job->process.status) ?
				    HINT_CANNOT_RUN ";\n" :
				    "";

	if (probe->setup.recipe->is_command)
		return tempfmt(
			"%sto skip the commits where this fails, give --skip-on-build-error",
			first);
	return tempfmt(
		"%sto skip the commits where this fails, write '%s --skip-on-error';\n"
		"to repair them, put a 'fixup' or a 'replace' before it;\n"
		"if it fails by chance, add --retries=<n>",
		first, verb_name(step->verb));
}

static void report_failure(struct probe *probe, const struct step *step,
			   const struct job *job)
{
	enum verdict verdict = VERDICT_BAD;

	if (job->state == JOB_ENDED || step->on_timeout != REACT_BAD)
		verdict = setup_note_failure(probe, step);
	job_conclude(probe, step, job, verdict,
		     tempfmt("%s failed with", verb_name(step->verb)),
		     step->skip_on_error ? NULL : ways_on(probe, step, job));
}

int setup_run(struct probe *probe, const struct step *step)
{
	uint64_t tries = 0;
	bool succeeded = false;

	while (!succeeded && !probe->pending.decided) {
		struct job *job = job_new(probe);
		bool last = tries++ == step->retries;

		job->outlives = step->once;
		scan_seek_error(&job->sink.scan);
		succeeded = !job_run(probe, job, step, NULL) &&
			    job_succeeded(job);
		probe->record->status = (uint64_t)job->process.status;
		if (!succeeded && last && !probe->pending.decided)
			report_failure(probe, step, job);
		/* Its remaining processes would disturb the next try. */
		if (!succeeded && (!last || step->once))
			job_stop(probe, job);
		job_release(probe, job);
	}
	if (tries > 1)
		step_note(probe, "tried %" PRIu64 " times", tries);
	return succeeded ? 0 : -1;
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
