#include "base/compat.h"
#include "base/event.h"
#include "base/strset.h"
#include "probe/probe-internal.h"
#include "store/cache.h"

/* Room for the ids of some 400,000 commits. */
#define LONGEST_LIST ((size_t)16 << 20)

static bool is_made_by(const struct cache_entry *entry,
		       const struct recipe *recipe)
{
	for (size_t i = 0; entry->command && i < recipe->nr; i++) {
		if (recipe->line[i].verb == VERB_BUILD &&
		    !strcmp(artifacts_command(&recipe->line[i]),
			    entry->command))
			return true;
	}
	return false;
}

int prebuilt_list_cached(const struct probe_setup *setup,
			 struct oid_list *commits)
{
	struct cache_list list = { NULL, 0, 0 };
	int ret = 0;

	if (setup->tree->repo && !setup->no_cache)
		ret = cache_list(setup->tree->repo, &list);
	for (size_t i = 0; i < list.nr; i++) {
		if (is_made_by(&list.v[i], setup->recipe))
			oid_list_push(commits, &list.v[i].commit);
	}
	cache_list_release(&list);
	return ret;
}

static void run_prebuilt_command(struct probe *probe, const struct step *step,
				 struct strvec *revisions)
{
	const char *path = tempfmt("%s/prebuilt-%zu.log", probe->setup.log_dir,
				   step->line);
	struct job *job = job_new(probe);

	job->sink.kept_limit = LONGEST_LIST;
	if (!(job->sink.log = log_open(path)))
		probe_abort_for_log(probe, path);
	else if (!job_run(probe, job, step, step->prebuilt) &&
		 !job_succeeded(job))
		verdict_set(probe, VERDICT_ABORT, "it %s; see '%s'",
			    job_describe_end(job), job->sink.log->path);
	for (const char *at = job->sink.kept.buf;
	     !probe->pending.decided && *(at += strspn(at, " \t\r\n"));
	     at += strcspn(at, "\n"))
		strvec_take(revisions, xstrndup(at, strcspn(at, " \t\r\n")));
	job_release(probe, job);
	if (probe->pending.decided && !probe->pending.interrupted)
		warning("going on without the --prebuilt of line %zu: %s",
			step->line, probe_mask(probe, probe->pending.reason));
}

int prebuilt_list_fetchable(const struct probe_setup *setup,
			    struct strvec *revisions)
{
	const struct probe_request no_commit = { .serial = 0 };
	const struct recipe *recipe = setup->recipe;
	struct probe *probe = probe_new(setup, &no_commit);
	bool ready;

	probe->setup.observer.tick = NULL;
	ready = !variables_init(probe);
	for (size_t i = 0; ready && i < recipe->nr; i++) {
		struct step step;
		bool complete;

		if (recipe->line[i].verb != VERB_BUILD &&
		    recipe->line[i].verb != VERB_ENV)
			continue;
		/* There is no commit here, so unset variables are no error. */
		complete = !step_prepare(probe, i, false, &step);
		pending_verdict_release(&probe->pending);
		if (step.prebuilt)
			run_prebuilt_command(probe, &step, revisions);
		else if (complete && step.verb == VERB_ENV && !step.has_range &&
			 !step.touches.nr && !step.if_commands.nr &&
			 !step.unless_commands.nr)
			do_env(probe, &step);
		pending_verdict_release(&probe->pending);
		step_release(&step);
	}
	probe_close(probe);
	return event_stop_signal() ? -1 : 0;
}
