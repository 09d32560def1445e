#include "base/compat.h"
#include "result/result.h"
#include "bisect/bisect.h"
#include "base/text.h"
#include "report/dry-run.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "session/report-file.h"
#include "guide/guide.h"
#include "worktree/worktree.h"

/* The options that a command for the rest of this search needs too. */
static void spell_options(const struct search_start *start,
			  const struct bisect_options *options,
			  struct strvec *words)
{
	const struct placement *placement = &options->placement;
	const struct {
		bool is_set;
		const char *word;
	} flags[] = {
		{ start->first_parent, "--first-parent" },
		{ start->ancestry_path, "--ancestry-path" },
		{ start->no_checkout, "--no-checkout" },
		{ start->worktree || placement->worktree, "--worktree" },
		{ placement->no_hooks, "--no-hooks" },
		{ placement->autostash, "--autostash" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (flags[i].is_set)
			strvec_push(words, flags[i].word);
	}
	for (size_t i = 0; i < options->paths.nr; i++)
		strvec_pushf(words, "--path=%s", options->paths.v[i]);
	for (size_t i = 0; i < start->skips.nr; i++)
		strvec_pushf(words, "--skip=%s", start->skips.v[i]);
	if (placement->jobs > 1)
		strvec_pushf(words, "--jobs=%" PRIu64, placement->jobs);
	if (placement->launcher)
		strvec_pushf(words, "--launcher=%s", placement->launcher);
}

static int find_culprit(struct search *search,
			const struct bisect_options *options,
			struct search_result *result)
{
	const struct session *session = search->session;

	if (session->repo && !session->bisection.good.nr) {
		if (guide_auto_run(search->pool, result) < 0)
			return -1;
		if (!session->bisection.good.nr)
			return 0;
	}
	if (search_load(search) < 0)
		return -1;
	if (options->until_good)
		return 0;
	if (!options->answers)
		search_announce(search);
	return culprits_find(search, result);
}

/* We reset ourselves, since git's reset would overwrite ignored files. */
static enum reset_target resets_when_found(const struct session *session,
					   const struct bisect_options *options)
{
	const struct bisection *bisection = &session->bisection;

	if (!bisection->open)
		return RESET_UNSET;
	if (options->when_found || !*bisection->when_found)
		return options->when_found;
	return after_prefix(bisection->when_found, "original") ?
		       RESET_TO_ORIGINAL :
		       RESET_TO_FOUND;
}

static int close_search(struct session *session,
			const struct bisect_options *options)
{
	const struct oid *culprit = &session->journal.result.culprit;
	enum reset_target resets = oid_is_set(culprit) ?
					   resets_when_found(session, options) :
					   RESET_UNSET;
	bool stay = resets || options->no_reset ||
		    !session->journal.start.owned;

	if (resets == RESET_TO_ORIGINAL)
		return session_reset(session);
	/* After a search in worktrees, the user's tree has yet to get there. */
	if (resets && !tree_is_claimed(&session->tree) &&
	    tree_return_to(&session->tree, culprit->hex) < 0)
		return -1;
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

/* True for a search that was killed after it had recorded its result. */
static bool has_result(const struct session *session)
{
	const struct search_journal *journal = &session->journal;
	const char *fingerprint = journal->recipe.fingerprint;

	if (!search_journal_is_over(journal))
		return false;
	return !session->bisection.open ||
	       (fingerprint &&
		!strcmp(fingerprint, session->recipe.fingerprint.hex));
}

int bisect_to_result(struct session *session,
		     const struct bisect_options *options,
		     bisect_start_fn *start)
{
	struct search_result result = { .outcome = OUTCOME_OPEN };
	struct pool pool = { .session = NULL };
	struct search search = { .session = session, .pool = &pool };
	int ret = start(&search, options);

	spell_options(&session->journal.start, options, &search.option_words);
	if (!ret)
		ret = find_culprit(&search, options, &result);
	/* If the good end that "guide" chose is refuted, choose an older one.
	 */
	for (bool first = true;
	     !ret && session->repo && result.outcome > OUTCOME_NARROWED &&
	     (ret = guide_auto_retract(session, first)) > 0;
	     first = false) {
		search_result_release(&result);
		ret = find_culprit(&search, options, &result);
	}
	if (!ret && search.repo)
		script_notes_add(session, &result);
	if (pool_release(&pool) < 0)
		ret = -1;
	/* With --reset-when-found, the closing mark would make git reset. */
	if (!ret && search.repo && result.outcome == OUTCOME_FOUND &&
	    !resets_when_found(session, options))
		ret = marks_conclude(session, &result.culprit);
	if (!ret)
		ret = session_put_result(session, &result);
	search_release(&search);
	search_result_release(&result);
	return ret;
}

int bisect_run(struct session *session, const struct bisect_options *options)
{
	if (session_require_kind(session, SEARCH_BISECT) < 0 ||
	    (session_in_search(session) &&
	     start_check_same_range(session, options) < 0) ||
	    (!has_result(session) &&
	     bisect_to_result(session, options, start_or_resume) < 0))
		return -1;
	if (!search_journal_is_over(&session->journal))
		return tree_pause(&session->tree);
	if (close_search(session, options) < 0)
		return -1;
	report_file_write(session);
	return 0;
}

int bisect_dry_run(struct session *session,
		   const struct bisect_options *options)
{
	const struct plan_slot idle = { .commit = NO_COMMIT };
	struct dry_run_report report = { .recipe = &session->recipe };
	struct search search = { .session = session };
	int ret = 0;

	session->journal.in_memory = true;
	if (session->bisection.open)
		ret = start_check_same_range(session, options);
	if (!ret && bisect_has_range(session, options))
		ret = start_or_resume(&search, options);
	report.seeks_good = session->journal.started &&
			    !session->bisection.good.nr;
	report.next = session->bisection.bad;
	if (!ret && session->bisection.good.nr &&
	    !(ret = search_load(&search))) {
		struct plan_move move;
		struct plan_status status;

		plan_status(search.replay.plan, &status);
		plan_next(search.replay.plan, &idle, 1, &move);
		report.left = status.left;
		report.builds = status.builds_left;
		report.runs = status.runs_left;
		report.next = commit_range_oid(
			&search.range,
			move.kind == MOVE_PROBE ? move.commit : NO_COMMIT);
	}
	if (!ret)
		ret = dry_run_print(session->repo, &session->journal, &report,
				    session->json);
	search_release(&search);
	return ret;
}
