#include "base/compat.h"
#include "base/message.h"
#include "base/text.h"
#include "report/dry-run.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "bisect/start.h"
#include "guide/guide-auto.h"
#include "worktree/return.h"

static void announce(const struct hunt *hunt)
{
	const struct ledger *ledger = &hunt->session->ledger;
	struct plan_view view;

	plan_view(hunt->plan, &view);
	note("searching %zu commit%s%s between %.*s (%s) and %.*s (%s), in about %.0f probes",
	     view.left, plural(view.left),
	     view.left < ledger->ends.commits ? " left" : "", OID_SHORT,
	     ledger->ends.good.v[0].hex, verdict_term(ledger, VERDICT_GOOD),
	     OID_SHORT, ledger->ends.bad.hex, verdict_term(ledger, VERDICT_BAD),
	     view.builds_left);
}

/* The options that a command for the rest of this search needs too. */
static char *spell_options(const struct session *session,
			   const struct bisect_options *options)
{
	const struct search_start *start = &session->ledger.start;
	struct placement placement = options->placement;
	struct strbuf words = STRBUF_INIT;

	strbuf_addf(&words, "%s%s%s",
		    start->first_parent ? "--first-parent " : "",
		    start->ancestry_path ? "--ancestry-path " : "",
		    start->no_checkout ? "--no-checkout " : "");
	placement.worktree |= start->worktree;
	placement_add_words(&words, &placement);
	return strbuf_detach(&words);
}

static int find_culprit(struct hunt *hunt, const struct bisect_options *options,
			struct search_stop *stop)
{
	const struct oid_list *good = &hunt->session->bisection.good;

	if (!good->nr && scout_run(hunt->pool, stop) < 0)
		return -1;
	if (!good->nr)
		return 0;
	if (hunt_load(hunt) < 0)
		return -1;
	if (options->until_good)
		return 0;
	announce(hunt);
	return hunt_run(hunt, stop);
}

static int search(struct hunt *hunt, const struct bisect_options *options,
		  struct search_stop *stop)
{
	struct session *session = hunt->session;
	struct pool_options where = opening_place(session, options);
	struct pool pool;
	int ret;

	hunt->option_words = spell_options(session, options);
	where.pairs = session->recipe.has_open_measure;
	where.skip_broken_builds = session->ledger.tuning.auto_fixup;
	pool_init(&pool, session, &where);
	hunt->pool = &pool;
	ret = find_culprit(hunt, options, stop);
	if (!ret && stop->outcome > OUTCOME_NARROWED &&
	    (ret = scout_retract(session)) > 0) {
		search_stop_release(stop);
		ret = find_culprit(hunt, options, stop);
	}
	hunt->pool = NULL;
	return pool_release(&pool) < 0 ? -1 : ret;
}

static bool stays_open(const struct session *session,
		       const struct bisect_options *options)
{
	return options->no_reset || !session->ledger.start.owned;
}

/* We do that ourselves: the reset of git's would overwrite ignored files. */
static bool resets_when_found(const struct session *session)
{
	return session->bisection.open && *session->bisection.when_found;
}

static int close_search(struct session *session,
			const struct bisect_options *options)
{
	const struct oid *culprit = &session->ledger.stop.culprit;
	bool stay = stays_open(session, options);
	bool resets = oid_is_set(culprit) && resets_when_found(session);

	if (resets && after_prefix(session->bisection.when_found, "original"))
		return session_reset(session);
	if (stay && oid_is_set(culprit) && tree_is_claimed(&session->tree) &&
	    tree_checkout(&session->tree, culprit) < 0)
		return -1;
	if (session_close_search(session, stay ? TREE_STAY : TREE_GO_HOME) < 0)
		return -1;
	if (tree_has_stash(&session->tree))
		hint("your changes stay stashed until 'git bisectx reset'");
	else if (resets)
		return bisection_end(session->repo, &session->bisection);
	return 0;
}

/* A search that died as it closed has only that left to do. */
static bool has_result(const struct session *session)
{
	const struct ledger *ledger = &session->ledger;
	const char *fingerprint = ledger->recipe.fingerprint;

	if (!ledger_is_over(ledger))
		return false;
	return !session->bisection.open ||
	       (fingerprint &&
		!strcmp(fingerprint, session->recipe.fingerprint.hex));
}

static int search_to_stop(struct session *session,
			  const struct bisect_options *options)
{
	struct search_stop stop = { .outcome = OUTCOME_OPEN };
	struct hunt hunt = { .session = session };
	int ret = opening_take_up(&hunt, options);

	if (!ret)
		ret = search(&hunt, options, &stop);
	/* Nobody could read the last line of a log that goes at once. */
	if (!ret && stop.outcome == OUTCOME_FOUND &&
	    stays_open(session, options) && !resets_when_found(session))
		ret = marks_conclude(session, &stop.culprit);
	if (!ret)
		ret = session_stop(session, &stop);
	hunt_release(&hunt);
	search_stop_release(&stop);
	return ret;
}

int bisect_run(struct session *session, const struct bisect_options *options)
{
	if (session_require_kind(session, SEARCH_BISECT) < 0 ||
	    (session_in_search(session) &&
	     opening_check_same(session, options) < 0) ||
	    (!has_result(session) && search_to_stop(session, options) < 0))
		return -1;
	if (!ledger_is_over(&session->ledger))
		return tree_pause(&session->tree);
	return close_search(session, options);
}

int bisect_dry_run(struct session *session,
		   const struct bisect_options *options)
{
	const struct plan_slot idle = { .commit = NO_COMMIT };
	struct preview preview = { .recipe = &session->recipe };
	struct hunt hunt = { .session = session };
	int ret = 0;

	session->ledger.in_memory = true;
	if (session->bisection.open)
		ret = opening_check_same(session, options);
	if (!ret && bisect_has_range(session, options))
		ret = opening_take_up(&hunt, options);
	preview.seeks_good = session->ledger.started &&
			     !session->bisection.good.nr;
	preview.next = session->bisection.bad;
	if (!ret && session->bisection.good.nr && !(ret = hunt_load(&hunt))) {
		struct plan_move move;
		struct plan_view view;

		plan_view(hunt.plan, &view);
		plan_next(hunt.plan, &idle, 1, &move);
		preview.left = view.left;
		preview.builds = view.builds_left;
		preview.runs = view.runs_left;
		preview.next = revs_oid(&hunt.range, move.kind == MOVE_PROBE ?
							     move.commit :
							     NO_COMMIT);
	}
	if (!ret)
		ret = preview_print(session->repo, &session->ledger, &preview,
				    session->json);
	hunt_release(&hunt);
	return ret;
}
