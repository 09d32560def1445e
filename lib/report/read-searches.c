#include "base/compat.h"
#include "judge/verdict.h"
#include "base/file.h"
#include "report/status.h"
#include "store/paths.h"
#include "store/lock.h"

const char *const search_state_names[] = {
	"none", "running", "stopped", "reset", "over", "unreadable",
};

void search_place_open(struct search_place *place)
{
	struct repo *repo = xcalloc(1, sizeof(*repo));
	int ret = path_exists(STATE_OUTSIDE_REPO) ? repo_open(repo, NULL) :
						    repo_require(repo, NULL);

	place->repo = ret ? NULL : repo;
	place->state_dir = ret < 0 ? NULL :
			   ret	   ? path_absolute(STATE_OUTSIDE_REPO) :
				     state_dir_path(repo);
	if (ret) {
		repo_release(repo);
		free(repo);
	}
}

void search_place_release(struct search_place *place)
{
	if (place->repo)
		repo_release(place->repo);
	free(place->repo);
	free(place->state_dir);
}

static void stored_search_open(struct stored_search *search, const char *path)
{
	memset(search, 0, sizeof(*search));
	search->path = xstrdup(path);
	if (search_journal_open(&search->journal, path) < 0) {
		search->state = STATE_UNREADABLE;
		search->damage = xstrdup_or_null(message_last_error());
	} else if (search->journal.started) {
		search->state = STATE_OVER;
		judge_journal(&search->journal);
	}
	search->result = search->journal.result;
}

static void stored_search_release(struct stored_search *search)
{
	search_journal_release(&search->journal);
	free(search->path);
	free(search->damage);
}

static int detect_reset(struct stored_search *search, struct repo *repo)
{
	const struct search_start *start = &search->journal.start;
	struct bisection bisection = { .open = false };
	int ret;

	if (start->kind != SEARCH_BISECT || !repo)
		return 0;
	ret = bisection_read(repo, &bisection);
	if (!ret && !bisection_is(&bisection, start->identity)) {
		search->state = STATE_RESET;
		search->result =
			(struct search_result){ .outcome = OUTCOME_ABANDONED };
	}
	bisection_release(&bisection);
	return ret;
}

/* A command may start or end while we read, so the lock is checked twice. */
static int open_current(struct stored_search *search, struct repo *repo,
			const char *state_dir)
{
	char *path = journal_path(state_dir);
	pid_t holder;
	bool held = lock_is_held(state_dir, &holder);

	stored_search_open(search, path);
	free(path);
	if (search->state != STATE_OVER ||
	    search_journal_is_over(&search->journal))
		return 0;
	if (search->result.outcome == OUTCOME_OPEN &&
	    (held || lock_is_held(state_dir, &holder))) {
		search->state = STATE_RUNNING;
		search->holder = holder;
		return 0;
	}
	search->state = STATE_STOPPED;
	return detect_reset(search, repo);
}

/* Returns 1 if `fn` wants more, 0 if not, or -1. */
static int visit_current(struct repo *repo, const char *state_dir,
			 size_t number, stored_search_fn *fn, void *data)
{
	struct stored_search search;
	int ret = open_current(&search, repo, state_dir);

	search.number = number;
	if (!ret)
		ret = search.state == STATE_NONE || fn(&search, data);
	stored_search_release(&search);
	return ret;
}

int stored_search_each(const struct search_place *place, stored_search_fn *fn,
		       void *data)
{
	const char *state_dir = place->state_dir;
	struct strvec past = STRVEC_INIT;
	char *versions_dir, *open_journal;
	size_t next;
	int more;

	if (!state_dir || list_past_journals(state_dir, true, &past) < 0)
		return -1;
	versions_dir = versions_state_dir(state_dir);
	open_journal = journal_path(state_dir);
	next = past.nr ? past_journal_number(past.v[past.nr - 1]) + 1 : 1;
	more = visit_current(NULL, versions_dir,
			     next + path_exists(open_journal), fn, data);
	if (more > 0)
		more = visit_current(place->repo, state_dir, next, fn, data);
	/* The open search may have ended since the list was made. */
	strvec_release(&past);
	if (more > 0 && list_past_journals(state_dir, true, &past) < 0)
		more = -1;
	for (size_t nr = past.nr; more > 0 && nr; nr--) {
		struct stored_search search;

		stored_search_open(&search, past.v[nr - 1]);
		search.number = past_journal_number(search.path);
		search.is_past = true;
		more = search.state == STATE_NONE || fn(&search, data);
		stored_search_release(&search);
	}
	strvec_release(&past);
	free(open_journal);
	free(versions_dir);
	return more < 0 ? -1 : 0;
}

void stored_search_add_json(struct json *json,
			    const struct stored_search *search)
{
	const struct search_journal *journal = &search->journal;

	json_count(json, "number", search->number);
	json_string(json, "state", search_state_names[search->state]);
	json_string(json, "kind", search_kind_names[journal->start.kind]);
	json_count(json, "started", journal->start.time);
	json_string(json, "term_good", journal->start.term_good);
	json_string(json, "term_bad", journal->start.term_bad);
	json_number(json, "commits",
		    journal->original.commits ?
			    (double)journal->original.commits :
			    NAN);
	json_string(json, "recipe", journal->recipe.name);
	json_string(json, "fingerprint", journal->recipe.fingerprint);
}
