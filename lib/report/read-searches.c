#include "base/compat.h"
#include "report/status.h"
#include "store/paths.h"
#include "store/lock.h"

const char *const search_state_names[] = {
	"none", "running", "stopped", "reset", "over", "unreadable",
};

static void stored_search_open(struct stored_search *search, const char *path)
{
	memset(search, 0, sizeof(*search));
	search->path = xstrdup(path);
	if (search_journal_open(&search->journal, path) < 0) {
		search->state = STATE_UNREADABLE;
		search->damage = xstrdup_or_null(message_last_error());
	} else if (search->journal.started) {
		search->state = STATE_OVER;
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

	if (start->kind != SEARCH_BISECT)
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

int stored_search_each(struct repo *repo, stored_search_fn *fn, void *data)
{
	char *state_dir = state_dir_path(repo);
	struct strvec past = STRVEC_INIT;
	struct stored_search search;
	int ret = open_current(&search, repo, state_dir);
	bool more;

	if (!ret)
		ret = list_past_journals(state_dir, &past);
	search.number = past.nr ? past_journal_number(past.v[past.nr - 1]) + 1 :
				  1;
	more = !ret && (search.state == STATE_NONE || fn(&search, data));
	stored_search_release(&search);
	for (size_t nr = past.nr; more && nr; nr--) {
		stored_search_open(&search, past.v[nr - 1]);
		search.number = past_journal_number(search.path);
		search.is_past = true;
		more = search.state == STATE_NONE || fn(&search, data);
		stored_search_release(&search);
	}
	strvec_release(&past);
	free(state_dir);
	return ret;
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
