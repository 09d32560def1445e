/* A step's guards: --in-range, --touches, --if and --unless. */

#include "base/compat.h"
#include "git/commit.h"
#include "probe/probe-internal.h"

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

static bool version_is_in_range(const struct oid *version,
				const struct step *step)
{
	size_t place = oid_version_place(version);

	return place >= oid_version_place(&step->range_from) &&
	       (!oid_is_set(&step->range_to) ||
		place <= oid_version_place(&step->range_to));
}

int guards_on_commit(struct probe *probe, const struct step *step)
{
	struct repo *repo = probe->setup.tree->repo;
	int holds = 1;

	if (!step->has_range && !step->touches.nr)
		return 1;
	if (probe->commit.version && !step->touches.nr)
		return version_is_in_range(&probe->commit, step);
	if (!repo || !oid_is_set(&probe->commit)) {
		verdict_set(probe, VERDICT_ABORT,
			    probe->commit.version ?
				    "--touches needs a commit" :
				    "--in-range and --touches need a commit");
		verdict_set_hint(
			probe, probe->commit.version ?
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

static void refuse_exit_status(struct probe *probe, const struct job *job,
			       const char *option, const char *command)
{
	const char *status = status_describe(job->process.status);

	verdict_set(probe, VERDICT_ABORT, "the %s command '%s' %s%s", option,
		    command, job->state == JOB_ENDED ? "gave " : "timed out",
		    job->state == JOB_ENDED ? status : "");
	verdict_set_hint(probe,
			 "it must exit with 0 for yes, or with 1 for no");
	verdict_quote_output(probe, job, true);
}

int guard_ask(struct probe *probe, struct job *job, const struct step *step,
	      const char *option, const char *command)
{
	int answer = -1;

	job->timeout = step->timeout;
	if (!job_run(probe, job, step, command)) {
		if (job->state == JOB_ENDED && job->process.status <= 1)
			answer = !job->process.status;
		else
			refuse_exit_status(probe, job, option, command);
	}
	job_release(probe, job);
	return answer;
}

static int all_answer(struct probe *probe, const struct step *step,
		      const char *option, const struct strvec *commands,
		      int wanted)
{
	for (size_t i = 0; i < commands->nr; i++) {
		int answer = guard_ask(probe, job_new(probe), step, option,
				       commands->v[i]);

		if (answer != wanted)
			return answer < 0 ? -1 : 0;
	}
	return 1;
}

int guards_by_command(struct probe *probe, const struct step *step)
{
	int holds = all_answer(probe, step, "--if", &step->if_commands, 1);

	if (holds <= 0)
		return holds;
	return all_answer(probe, step, "--unless", &step->unless_commands, 0);
}
