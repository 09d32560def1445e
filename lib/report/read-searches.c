#include "base/compat.h"
#include "base/alloc.h"
#include "base/message.h"
#include "report/read-searches.h"
#include "store/paths.h"
#include "store/lock.h"

const char *const search_state_names[] = {
	"none", "running", "stopped", "reset", "over", "unreadable",
};

static void glance_open(struct glance *glance, const char *path)
{
	memset(glance, 0, sizeof(*glance));
	glance->path = xstrdup(path);
	if (ledger_open(&glance->ledger, path) < 0) {
		glance->state = STATE_UNREADABLE;
		glance->damage = xstrdup_or_null(message_last_error());
	} else if (glance->ledger.started) {
		glance->state = STATE_OVER;
	}
	glance->stop = glance->ledger.stop;
}

static void glance_release(struct glance *glance)
{
	ledger_release(&glance->ledger);
	free(glance->path);
	free(glance->damage);
}

static int notice_reset(struct glance *glance, struct repo *repo)
{
	const struct search_start *start = &glance->ledger.start;
	struct bisection bisection = { .open = false };
	int ret;

	if (start->kind != SEARCH_BISECT)
		return 0;
	ret = bisection_read(repo, &bisection);
	if (!ret && !bisection_is(&bisection, start->identity)) {
		glance->state = STATE_RESET;
		glance->stop =
			(struct search_stop){ .outcome = OUTCOME_ABANDONED };
	}
	bisection_release(&bisection);
	return ret;
}

/* A command may start or end while we read, so the lock is asked twice. */
static int open_current(struct glance *glance, struct repo *repo,
			const char *state_dir)
{
	char *path = layout_journal(state_dir);
	pid_t holder;
	bool held = lock_is_held(state_dir, &holder);

	glance_open(glance, path);
	free(path);
	if (glance->state != STATE_OVER || ledger_is_over(&glance->ledger))
		return 0;
	if (glance->stop.outcome == OUTCOME_OPEN &&
	    (held || lock_is_held(state_dir, &holder))) {
		glance->state = STATE_RUNNING;
		glance->holder = holder;
		return 0;
	}
	glance->state = STATE_STOPPED;
	return notice_reset(glance, repo);
}

int glance_each(struct repo *repo, glance_fn *fn, void *data)
{
	char *state_dir = layout_state_dir(repo);
	struct strvec past = STRVEC_INIT;
	struct glance glance;
	int ret = open_current(&glance, repo, state_dir);
	bool more = !ret &&
		    (glance.state == STATE_NONE || fn(&glance, 0, data));

	glance_release(&glance);
	if (more)
		ret = layout_list_history(state_dir, &past);
	for (size_t nr = past.nr; more && nr; nr--) {
		glance_open(&glance, past.v[nr - 1]);
		more = glance.state == STATE_NONE || fn(&glance, nr, data);
		glance_release(&glance);
	}
	strvec_release(&past);
	free(state_dir);
	return ret;
}

void glance_add_json(struct json *json, const struct glance *glance)
{
	const struct ledger *ledger = &glance->ledger;

	json_string(json, "state", search_state_names[glance->state]);
	json_string(json, "kind", search_kind_names[ledger->start.kind]);
	json_count(json, "started", ledger->start.time);
	json_string(json, "term_good", ledger->start.term_good);
	json_string(json, "term_bad", ledger->start.term_bad);
	json_number(json, "commits",
		    ledger->original.commits ?
			    (double)ledger->original.commits :
			    NAN);
	json_string(json, "recipe", ledger->recipe.name);
	json_string(json, "fingerprint", ledger->recipe.fingerprint);
}
