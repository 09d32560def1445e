/* The "build" verb: take the artifacts from the cache, fetch them, or build. */

#include "base/compat.h"
#include "store/cache.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

/* The most times that one build runs again to get past blockers. */
#define MAX_UNBLOCKINGS 64

/*
 * Returns 1 if every artifact was fetched, 0 after a miss, or -1. A failure is
 * a miss, unless the command could not be run, or nothing else is left to try.
 */
static int fetch_once(struct probe *probe, const struct step *step,
		      const struct artifacts *artifacts, bool is_last_way)
{
	struct job *job = job_new(probe);
	int got = job_run(probe, job, step, step->fetch);
	const char *missing = artifacts_missing(artifacts);

	if (!got && job_succeeded(job) && !missing)
		got = 1;
	else if (!got && status_means_not_run(job->process.status))
		got = job_conclude(probe, step, job, VERDICT_ABORT,
				   "cannot fetch: --fetch gave", NULL);
	else if (!got && is_last_way && job_succeeded(job))
		got = verdict_set(
			probe, VERDICT_SKIP,
			"nothing is prebuilt: --fetch did not make '%s'",
			missing);
	else if (!got && is_last_way)
		got = job_conclude(
			probe, step, job, VERDICT_SKIP,
			"nothing is prebuilt: --fetch gave",
			"give the step a command, to build such commits");
	job_release(probe, job);

	/* Store them now, before the user's files are put back among them. */
	if (got > 0)
		artifacts_store(artifacts, probe, true);
	return got;
}

/*
 * Restore the artifacts from the cache, or with `step` fetch them; returns as
 * above. Old artifacts or a partial download must not count, so an earlier
 * commit's are moved aside, and are put back unless new ones came.
 */
static int replace(struct probe *probe, const struct artifacts *artifacts,
		   const struct step *step, bool is_last_way)
{
	const struct strvec *paths = &artifacts->paths;
	struct tree *tree = probe->setup.tree;
	int got;

	if (replace_paths_begin(tree, paths) < 0)
		return probe_abort_last_error(probe);
	got = step ? fetch_once(probe, step, artifacts, is_last_way) :
		     cache_restore(tree->repo, artifacts->key.hex, probe->fresh,
				   paths);
	if ((got > 0 ? replace_paths_finish(tree, paths) :
		       replace_paths_cancel(tree, paths)) < 0)
		return probe_abort_last_error(probe);
	return got;
}

static int fetch(struct probe *probe, const struct step *step,
		 const struct artifacts *artifacts)
{
	int got = 0;

	/* A prebuilt commit lacks our changes to the tree, so build instead. */
	if (!step->fetch || (step->command &&
			     (probe->altered || edit_count(probe->setup.tree))))
		return 0;
	if (probe->patched)
		return probe_abort(probe,
				   "a part of a commit cannot be fetched",
				   "give the step a command that builds");
	for (uint64_t i = 0; !got && i <= step->retries; i++)
		got = replace(probe, artifacts, step,
			      i == step->retries && !step->command);
	if (got > 0)
		step_note(probe, "fetched");
	return got;
}

/* An error of ours is no failure of the build. */
static void abort_over_failure(struct probe *probe)
{
	pending_verdict_release(&probe->pending);
	probe_abort_last_error(probe);
}

/* Run the step's command, in place of any earlier try. */
static void run_command(struct probe *probe, const struct step *step)
{
	struct tree *tree = probe->setup.tree;

	pending_verdict_release(&probe->pending);
	probe->record->state = STEP_RUNNING;
	if ((probe->unblocks && tree_clear_blockers(tree, probe->line) < 0) ||
	    tree_begin_build(tree) < 0) {
		probe_abort_last_error(probe);
		return;
	}
	setup_run(probe, step);
	if (tree_end_build(tree) < 0)
		abort_over_failure(probe);
}

/* Append the lines of the failure that say that a file exists already. */
static void list_clashes(const struct probe *probe, struct strvec *clashes)
{
	const char *tail = probe->pending.tail ? probe->pending.tail : "";
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, tail, strlen(tail), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = lines.v[i];

		/* The tools' names are the same in every language. */
		if (strstr(line, " exists") || after_prefix(line, "ln: ") ||
		    after_prefix(line, "mkdir: "))
			strvec_push(clashes, line);
	}
	strvec_release(&lines);
}

/*
 * Build again without the products that the error names. Returns whether any
 * proved to be a blocker. Unless all did, the earlier failure stands.
 */
static bool unblock(struct probe *probe, const struct step *step)
{
	struct strvec lines = STRVEC_INIT, moved = STRVEC_INIT;
	struct pending_verdict earlier = probe->pending;
	struct step_result record = *probe->record;
	struct tree *tree = probe->setup.tree;
	bool clash, passed;
	int blockers;

	list_clashes(probe, &lines);
	clash = lines.nr > 0;
	if (!clash && probe->fresh && earlier.message)
		strvec_push(&lines, earlier.message);
	blockers = tree_move_blockers(tree, &lines, clash, &moved);
	if (!blockers && moved.nr) {
		memset(&probe->pending, 0, sizeof(probe->pending));
		run_command(probe, step);
		passed = !probe->pending.decided;
		/* Any other error may name the user's configuration. */
		blockers = tree_settle_blockers(tree, probe->line,
						clash || passed);
		if (blockers == (int)moved.nr ||
		    (!passed && !probe->pending.build_failed)) {
			pending_verdict_release(&earlier);
		} else {
			pending_verdict_release(&probe->pending);
			probe->pending = earlier;
			probe->record->state = record.state;
			probe->record->status = record.status;
			/* What it made without the file must not be kept. */
			if (!clash && passed &&
			    tree_outdate_build(tree, moved.v[0]) < 0)
				blockers = -1;
		}
	}
	if (blockers < 0)
		abort_over_failure(probe);
	else if (blockers)
		step_note(probe, "'%s' was in its way", moved.v[0]);
	strvec_release(&lines);
	strvec_release(&moved);
	return blockers > 0;
}

static void run_past_blockers(struct probe *probe, const struct step *step)
{
	run_command(probe, step);
	for (int i = 0; probe->unblocks && i < MAX_UNBLOCKINGS; i++) {
		if (!probe->pending.build_failed || !unblock(probe, step))
			break;
	}
}

static void build(struct probe *probe, const struct step *step,
		  const struct artifacts *artifacts)
{
	const char *missing;
	int stale = 0;

	probe->result->builds = 1;
	run_past_blockers(probe, step);
	if (probe->fresh &&
	    (!probe->pending.decided || probe->pending.build_failed))
		stale = tree_set_aside_later_products(probe->setup.tree);
	if (stale < 0)
		abort_over_failure(probe);
	else if (stale)
		run_past_blockers(probe, step);
	if (probe->pending.decided)
		return;
	missing = artifacts_missing(artifacts);
	if (missing)
		verdict_advise(
			probe, setup_note_failure(probe, step),
			tempfmt("build did not make its artifact '%s'",
				missing),
			"give --artifact as a path from the top of the work tree");
	else
		artifacts_store(artifacts, probe, probe->fresh);
}

/* Returns 1 if the artifacts came from the cache or a fetch, 0, or -1. */
static int get_prebuilt(struct probe *probe, const struct step *step,
			const struct artifacts *artifacts)
{
	struct tree *tree = probe->setup.tree;
	int got = 0;

	if (tree_begin_build(tree) < 0)
		return probe_abort_last_error(probe);
	if (probe->use_cache && artifacts->paths.nr)
		got = replace(probe, artifacts, NULL, false);
	if (!got)
		got = fetch(probe, step, artifacts);
	if (got > 0 && tree_end_build(tree) < 0)
		return probe_abort_last_error(probe);
	return got;
}

void do_build(struct probe *probe, const struct step *step)
{
	struct artifacts artifacts;
	int got = artifacts_init(&artifacts, probe, step);

	if (!got && (artifacts.paths.nr || step->fetch))
		got = get_prebuilt(probe, step, &artifacts);
	if (got > 0)
		probe->record->state = STEP_CACHED;
	else if (!got)
		build(probe, step, &artifacts);
	artifacts_release(&artifacts);
}
