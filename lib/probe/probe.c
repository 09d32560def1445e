#include "base/compat.h"
#include "base/file.h"
#include "base/units.h"
#include "git/change.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

/*
 * A repeat starts after the last "build", and after any "revert" that directly
 * follows it, since those edits cannot be undone twice.
 */
static size_t find_repeat_line(const struct recipe *recipe)
{
	size_t line = recipe->nr;

	while (line && recipe->line[line - 1].verb != VERB_BUILD)
		line--;
	while (line && line < recipe->nr &&
	       recipe->line[line].verb == VERB_REVERT)
		line++;
	return line;
}

bool probe_can_repeat(const struct probe *probe)
{
	const struct recipe *recipe = probe->setup.recipe;

	for (size_t i = probe->repeat_line; i < recipe->nr; i++) {
		if (verb_judges(recipe->line[i].verb))
			return probe->built.set;
	}
	return false;
}

/* Clean up the unfinished steps from index `first` on, in reverse order. */
static void clean_up(struct probe *probe, size_t first)
{
	struct pending_verdict pending = probe->pending;

	memset(&probe->pending, 0, sizeof(probe->pending));
	probe->cleaning = true;
	while (probe->unfinished > first) {
		size_t index = --probe->unfinished;
		const struct recipe_line *line =
			&probe->setup.recipe->line[index];

		service_stop(probe, index);
		if (line->verb == VERB_ALWAYS)
			step_run(probe, index);
		/* A failure here is a warning, and changes no verdict. */
		if (probe->pending.decided)
			warning("clean-up on line %zu: %s", line->line,
				probe_mask(probe, probe->pending.reason));
		if (probe->pending.message)
			hint("it said: %s", probe->pending.message);
		pending_verdict_release(&probe->pending);
	}
	jobs_end(probe, first);
	probe->cleaning = false;
	pending_verdict_release(&probe->pending);
	probe->pending = pending;
}

/* Go back and retry if a deferred --if-needed edit may fix the failed step. */
static bool retry_with_edits(struct probe *probe, size_t *line)
{
	enum verb verb = probe->setup.recipe->line[probe->line].verb;
	struct checkpoint point = probe->retry;

	if (!probe->pending.setup_failed || verb == VERB_SERVICE ||
	    !point.set || !edits_prove_need(probe))
		return false;
	pending_verdict_release(&probe->pending);
	probe->retry.set = false;
	if (point.line < probe->repeat_line)
		probe->built.set = false;
	for (size_t i = probe->line; i > point.line; i--)
		service_stop(probe, i);
	jobs_end(probe, point.line);
	*line = point.line;
	return !checkpoint_return(probe, &point);
}

static void run_steps(struct probe *probe, size_t line, double started)
{
	const struct recipe *recipe = probe->setup.recipe;

	while (line < recipe->nr && !probe_check_interrupt(probe)) {
		enum verb verb = recipe->line[line].verb;

		if (line == probe->repeat_line && !probe->built.set) {
			checkpoint_set(probe, &probe->built, line);
			probe->result->build_seconds = clock_now() - started;
		}
		if (probe->only_build &&
		    (probe->built.set || verb == VERB_ASK)) {
			/* Steps that have not begun need no clean-up. */
			verdict_set(probe, VERDICT_ABORT, "it was only built");
			probe->result->only_built = true;
			if (probe->built.set)
				probe->unfinished = probe->repeat_line;
			break;
		}
		if (verb != VERB_ALWAYS && verb != VERB_SET)
			step_run(probe, line);
		line++;
		if (probe->pending.decided && !retry_with_edits(probe, &line))
			break;
	}
	if (line <= probe->repeat_line)
		probe->result->build_seconds = clock_now() - started;
}

static void begin_run(struct probe *probe, const struct probe_request *request,
		      struct probe_result *result)
{
	probe->result = result;
	probe->serial = request->serial;
	members_release(test_request_members, &probe->tests);
	members_copy(test_request_members, &probe->tests, &request->tests);
	probe->log_nr = result->step_nr;
	probe->last_tick = clock_now();
	result->commit = probe->commit;
	result->fresh = probe->fresh;
}

static void finish_run(struct probe *probe, double started)
{
	if (!probe->judged)
		verdict_advise(
			probe, VERDICT_SKIP,
			"nothing was judged: guards left out every verdict step",
			"end the recipe with a 'good' or a 'bad' for such commits");
	verdict_set(probe, VERDICT_GOOD, "every step passed");
	clean_up(probe, probe_can_repeat(probe) ? probe->repeat_line : 0);
	/* After a script's "git reset --hard", a repeat would lack edits. */
	if (probe_can_repeat(probe) && !probe->only_build &&
	    edit_was_undone(probe->setup.tree, probe->built.edit_nr)) {
		probe->built.set = false;
		clean_up(probe, 0);
	}
	places_read(probe);
	verdict_move_to_result(probe);
	probe->result->seconds = clock_now() - started;
	probe->result = NULL;
}

/* Turn the cache off if tracked files are modified. Call it before any edit. */
static int check_tree(struct probe *probe)
{
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct work_status status = { .branch = NULL };
	int ret = 0;

	if (dir.repo && probe->setup.recipe->has_artifacts &&
	    work_status_read(&dir, &status) < 0)
		ret = probe_abort_last_error(probe);
	if (status.changes.nr) {
		probe->altered = true;
		probe->use_cache = false;
	}
	work_status_release(&status);
	return ret;
}

static int prepare(struct probe *probe, const struct probe_request *request)
{
	struct tree *tree = probe->setup.tree;

	if (tree_begin_probe(tree) < 0)
		return probe_abort_last_error(probe);
	probe->begun = true;
	if (variables_init(probe) < 0 ||
	    (request->modified && check_tree(probe) < 0))
		return -1;
	probe->unfinished = probe->setup.recipe->nr;
	if (edits_apply_request(probe, request) < 0 ||
	    files_lay(probe, request) < 0 ||
	    script_require_directory(probe) < 0)
		return -1;
	probe->request_edit_nr = edit_count(tree);
	return 0;
}

struct probe *probe_new(const struct probe_setup *setup,
			const struct probe_request *request)
{
	struct probe *probe = xcalloc(1, sizeof(*probe));

	probe->setup = *setup;
	probe->commit = request->commit;
	probe->fresh = request->fresh;
	probe->unblocks = request->builds.retries;
	probe->only_build = request->only_build;
	probe->patched = request->judges_picks;
	probe->altered = probe->patched;
	probe->input = xstrdup_or_null(request->input);
	probe->use_cache = !setup->no_cache && !request->input &&
			   setup->tree->repo && oid_is_set(&request->commit);
	probe->need = xcalloc(setup->recipe->nr + 1, sizeof(*probe->need));
	probe->repeat_line = find_repeat_line(setup->recipe);
	sha256_init(&probe->inputs);
	return probe;
}

struct probe *probe_open(const struct probe_setup *setup,
			 const struct probe_request *request,
			 struct probe_result *result)
{
	struct probe *probe = probe_new(setup, request);
	double started = clock_now();

	begin_run(probe, request, result);
	if (!prepare(probe, request))
		run_steps(probe, 0, started);
	finish_run(probe, started);
	return probe;
}

void probe_repeat(struct probe *probe, const struct probe_request *request,
		  struct probe_result *result)
{
	double started = clock_now();

	begin_run(probe, request, result);
	result->repeat = true;
	probe->only_build = false;
	probe->retry.set = false;
	if (!probe_can_repeat(probe)) {
		verdict_set(probe, VERDICT_ABORT,
			    "the steps cannot be repeated without a build");
	} else if (!checkpoint_return(probe, &probe->built)) {
		probe->unfinished = probe->setup.recipe->nr;
		run_steps(probe, probe->repeat_line, started);
	}
	result->build_seconds = 0;
	finish_run(probe, started);
}

int probe_close(struct probe *probe)
{
	struct probe_result unseen = { .verdict = VERDICT_ABORT };
	int ret = 0;

	if (!probe)
		return 0;
	probe->result = &unseen;
	probe->closing = true;
	clean_up(probe, 0);
	probe_result_release(&unseen);
	if (probe->tmp && path_remove(probe->tmp) < 0)
		warning_errno("cannot remove '%s'", probe->tmp);
	if (probe->begun)
		ret = tree_end_probe(probe->setup.tree);
	members_release(test_request_members, &probe->tests);
	commit_info_release(&probe->info);
	secrets_release(&probe->secrets);
	strvec_release(&probe->env);
	strvec_release(&probe->laid);
	free(probe->input);
	free(probe->tmp);
	free(probe->need);
	free(probe->poll);
	free(probe);
	return ret;
}
