#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/units.h"
#include "session/pool-workers.h"
#include "store/paths.h"
#include "worktree/linked-worktree.h"
#include "session/session.h"

static bool is_lacking(struct session *session, const char *top,
		       const char *word)
{
	const char *inside = path_inside(word, top);
	char *ours = path_join(session->top, inside ? inside : word);
	char *theirs = path_join(top, word), *tidy = path_absolute(ours);
	const char *name = tidy ? path_inside(tidy, session->top) : NULL;
	bool lacking = name && *name && path_exists(tidy) &&
		       !path_exists(theirs) &&
		       repo_path_state(session->repo, tidy) == PATH_UNTRACKED;

	free(ours);
	free(theirs);
	free(tidy);
	return lacking;
}

/* The first word of `text` that names a file only the user has; or NULL. */
static char *find_lacking(struct session *session, const char *top,
			  const char *text)
{
	static const char separators[] = " \t\n'\"`:;,<>|&()=";

	while (*(text += strspn(text, separators))) {
		char *word = xstrndup(text, strcspn(text, separators));

		if (is_lacking(session, top, word))
			return word;
		text += strlen(word);
		free(word);
	}
	return NULL;
}

static char *find_missed(struct session *session, const char *top,
			 const char *output)
{
	static const char *const complaints[] = {
		"o such file", "not found", "not open", "n't open", "not exist",
	};
	struct strvec lines = STRVEC_INIT;
	char *word = NULL;

	strvec_split(&lines, output, strlen(output), '\n');
	for (size_t i = 0; !word && i < lines.nr; i++) {
		for (size_t c = 0; !word && c < ARRAY_SIZE(complaints); c++) {
			if (strstr(lines.v[i], complaints[c]))
				word = find_lacking(session, top, lines.v[i]);
		}
	}
	strvec_release(&lines);
	return word;
}

/*
 * A linked worktree has none of the user's untracked files. If `result`, of a
 * probe in the one at `top`, names such a file, say so in its hint; and if it
 * is bad for want of that file, make it an abort.
 */
static void check_missing_untracked(struct session *session, const char *top,
				    struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	char *word;

	if (result->verdict == VERDICT_GOOD || result->interrupted || !step)
		return;
	word = result->tail ? find_missed(session, top, result->tail) : NULL;
	if (word && result->verdict == VERDICT_BAD) {
		result->verdict = VERDICT_ABORT;
		free(result->reason);
		result->reason = xstrfmt(
			"the recipe needs '%s', which a worktree lacks", word);
	}
	if (!word)
		word = find_lacking(session, top, step->command);
	if (!word)
		return;
	free(result->hint);
	result->hint = xstrfmt(
		"'%s' is untracked, so a worktree lacks it; name it by its full path,\n"
		"or from $BISECTX_RECIPE_DIR, or copy it in with a 'run' step",
		word);
	free(word);
}

/* A launcher need not pass on a worker's stdout, so records are also polled. */
#define POLL_SECONDS 0.1

static int recover_verdict(struct session *session, const char *dir,
			   const struct probe_entry *entry)
{
	char *path = worker_request_record_path(dir, entry->start.serial);
	struct search_journal record;
	int ret = search_journal_open(&record, path);

	if (!ret && record.probe_nr && probe_entry_counts(record.probe) &&
	    !record.probe->result.build_failed &&
	    oid_equal(&record.probe->start.commit, &entry->start.commit))
		ret = search_journal_put_verdict(
			&session->journal, entry->start.serial,
			&record.probe->result, NULL, session_elapsed(session));
	search_journal_release(&record);
	free(path);
	return ret;
}

int pool_workers_recover(struct session *session)
{
	const struct search_journal *journal = &session->journal;
	char *dir = worker_request_dir(session->state_dir);
	int ret = 0;

	if (!journal->in_memory && path_exists(dir)) {
		for (size_t i = 0; !ret && i < journal->probe_nr; i++) {
			if (!journal->probe[i].ended)
				ret = recover_verdict(session, dir,
						      &journal->probe[i]);
		}
		if (!ret && path_remove(dir) < 0)
			ret = error_errno("cannot remove '%s'", dir);
	}
	free(dir);
	return ret;
}

static int make_worktree(struct session *session, struct slot *slot,
			 size_t index)
{
	unsigned flags = WORKTREE_REQUIRED;
	struct repo repo;
	int ret;

	if (slot->pool->options.launcher)
		flags |= WORKTREE_SHARED;
	slot->top = linked_worktree_get(&session->tree, index,
					&slot->request.commit, flags);
	if (!slot->top)
		return -1;
	ret = repo_require(&repo, slot->top);
	if (!ret)
		slot->state_dir = state_dir_path(&repo);
	repo_release(&repo);
	return ret;
}

/* A slot gets its tree when it is first used. */
static int find_tree(struct pool *pool, struct slot *slot)
{
	struct session *session = pool->session;
	size_t index = (size_t)(slot - pool->slot);

	if (slot->state_dir)
		return 0;
	free(slot->top);
	if (pool->options.place == POOL_WORKTREES)
		return make_worktree(session, slot, index);
	slot->top = xstrdup(session->top);
	slot->state_dir = xstrfmt("%s/workers/%zu", session->state_dir, index);
	return 0;
}

static int start_worker(struct pool *pool, struct slot *slot)
{
	struct session *session = pool->session;
	const struct search_journal *journal = &session->journal;
	const struct probe_request *request = &slot->request;
	struct worker_request work = {
		.top = slot->top,
		.state_dir = slot->state_dir,
		.checks_out = pool->options.place == POOL_WORKTREES,
		.log_dir = session->log_dir,
		.copy_dir = session->copy_dir,
		.worker = (uint64_t)(slot - pool->slot),
		.verbose = session->verbose,
		.no_cache = session->no_cache,
		.launched = pool->options.launcher,
		.recipe = journal->recipe,
		.script_path = session->recipe.script.path,
		.script_tracked = session->recipe.script.tracked,
		.rev_names = journal->rev_names.items,
		.rev_oids = journal->rev_oids,
		.serial = request->serial,
		.commit = request->commit,
		.fresh = request->fresh,
		.modified = request->modified,
		.judges_picks = request->judges_picks,
		.input = xstrdup_or_null(request->input),
	};
	int ret;

	for (size_t i = 0; i < request->pick_nr; i++)
		oid_list_push(&work.picks, &request->pick[i]);
	ret = worker_client_start(&slot->client, &session->tree, &work,
				  pool->options.launcher);
	oid_list_release(&work.picks);
	free(work.input);
	return ret;
}

int pool_workers_start(struct pool *pool, struct slot *slot, bool repeat)
{
	if (repeat)
		return worker_client_repeat(&slot->client,
					    slot->request.serial);
	worker_client_dismiss(&slot->client, false);
	if (worker_client_await_end(&slot->client, &pool->session->tree) < 0 ||
	    find_tree(pool, slot) < 0)
		return -1;
	return start_worker(pool, slot);
}

static void declare_lost(struct slot *slot)
{
	struct probe_result *result = &slot->result;
	const struct worker_client *client = &slot->client;

	result->commit = slot->request.commit;
	result->verdict = VERDICT_ABORT;
	result->interrupted = true;
	result->reason = xstrfmt("the worker %s (exit %d)",
				 client->record.probe_nr ? "was lost" :
							   "never started",
				 client->process.status);
}

/* Return 1 if the slot's run is over and it has its result, 0 if not, or -1. */
static int poll_slot(struct pool *pool, struct slot *slot)
{
	const struct probe_entry *run;

	if (worker_client_poll(&slot->client, &pool->session->tree, &run) < 0)
		return -1;
	if (!slot->busy)
		return 0;
	for (size_t i = 0; run && i < run->result.step_nr; i++) {
		if (search_journal_lacks_step(&pool->session->journal,
					      slot->serial, i,
					      &run->result.step[i]))
			slot->local.setup.observer.step(i, &run->result.step[i],
							slot);
	}
	if (run && run->ended) {
		probe_result_copy(&slot->result, &run->result);
		if (pool->options.place == POOL_WORKTREES)
			check_missing_untracked(pool->session, slot->top,
						&slot->result);
	} else if (!slot->client.alive) {
		declare_lost(slot);
	} else {
		return 0;
	}
	return 1;
}

int pool_workers_wait(struct pool *pool, struct slot **found)
{
	struct pollfd *fds = xcalloc(2 * pool->nr, sizeof(*fds));
	int ret = 0;

	while (!ret) {
		for (size_t i = 0; !ret && i < pool->nr; i++) {
			*found = &pool->slot[i];
			if (event_stop_signal() && (*found)->busy)
				worker_client_dismiss(&(*found)->client, true);
			ret = poll_slot(pool, *found);
			worker_client_watch(&(*found)->client, &fds[2 * i]);
		}
		progress_tick(&pool->session->progress);
		if (!ret)
			ret = event_wait(fds, 2 * pool->nr,
					 clock_now() + POLL_SECONDS);
	}
	free(fds);
	return ret < 0 ? -1 : 0;
}

int pool_workers_dismiss(struct pool *pool)
{
	int ret = 0;

	for (size_t i = 0; i < pool->nr; i++)
		worker_client_dismiss(&pool->slot[i].client,
				      pool->slot[i].busy);
	for (size_t i = 0; i < pool->nr; i++) {
		if (worker_client_await_end(&pool->slot[i].client,
					    &pool->session->tree) < 0)
			ret = -1;
	}
	return ret;
}
