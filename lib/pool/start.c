#include "base/compat.h"
#include "base/text.h"
#include "plan/plan.h"
#include "session/keep.h"
#include "git/commit.h"
#include "git/date.h"
#include "report/phrases.h"
#include "pool/start.h"
#include "worktree/worktree.h"

uint64_t search_options_confirm(const struct search_options *options)
{
	if (options->no_confirm)
		return 0;
	return options->confirm ? options->confirm : DEFAULT_CONFIRM;
}

double search_options_confidence(const struct search_options *options)
{
	return options->confidence > 0 ? options->confidence :
					 DEFAULT_CONFIDENCE;
}

void search_options_inherit(struct search_options *options,
			    const struct search_options *old)
{
	if (!options->confirm && !options->no_confirm) {
		options->confirm = old->confirm;
		options->no_confirm = old->no_confirm;
	}
	if (!options->flaky && !options->no_flaky) {
		options->flaky = old->flaky;
		options->no_flaky = old->no_flaky;
	}
	if (!options->rebuild)
		options->rebuild = old->rebuild;
	if (!options->weigh && !options->no_weigh) {
		options->weigh = old->weigh;
		options->no_weigh = old->no_weigh;
	}
	if (!options->select && !options->no_select)
		options->no_select = old->no_select;
	if (!options->tests.nr)
		options->tests = old->tests;
	if (!options->max_runs)
		options->max_runs = old->max_runs;
	if (options->confidence <= 0)
		options->confidence = old->confidence;
	options->any_failure |= old->any_failure;
	options->check_revert |= old->check_revert;
	options->all |= old->all;
	options->auto_fixup |= old->auto_fixup;
}

struct pool_options placement_pool(const struct placement *placement,
				   bool worktrees)
{
	struct pool_options where = {
		.place = POOL_IN_PLACE,
		.jobs = placement->jobs < SIZE_MAX ? (size_t)placement->jobs :
						     SIZE_MAX,
		.launcher = placement->launcher,
		.no_hooks = placement->no_hooks,
	};

	if (!where.jobs)
		where.jobs = 1;
	if (worktrees || placement->worktree || where.jobs > 1 ||
	    where.launcher)
		where.place = POOL_WORKTREES;
	return where;
}

bool range_words_match(const struct range_words *words,
		       const struct search_start *start)
{
	return strvec_equal(&start->good_words, &words->good) &&
	       !strcmp(start->bad_word ? start->bad_word : "HEAD",
		       words->bad ? words->bad : "HEAD");
}

/* A date means the newest of `tip` and its first parents by then. */
static int resolve_date(struct session *session, const char *date,
			const char *tip, struct oid *oid)
{
	struct oid newest;
	int found = session_resolve(session, tip, &newest) < 0 ?
			    -1 :
			    date_find_commit(session->repo, date, &newest, oid);

	if (!found) {
		error("'%s' has no first parent as old as '%s'", tip, date);
		hint(session->repo->shallow ?
			     "this clone is shallow; 'git fetch --unshallow' gets the rest" :
			     "'git log --first-parent --format=fuller' shows the dates of the commits");
	}
	if (found <= 0)
		return -1;
	strvec_push(&session->rev_names, date);
	oid_list_push(&session->rev_oids, oid);
	note("'%s' is %s", date, commit_text(session->repo, oid));
	return 0;
}

static int resolve_end(struct session *session, const char *word,
		       const char *tip, struct oid *oid)
{
	int found = session_lookup(session, word, oid);

	if (found)
		return found < 0 ? -1 : 0;
	return date_is_valid(word) ? resolve_date(session, word, tip, oid) :
				     commit_resolve(session->repo, word, oid);
}

int range_words_resolve(const struct range_words *words,
			struct session *session, struct search_ends *ends)
{
	const char *bad = words->bad ? words->bad : "HEAD";
	struct oid good;

	if (resolve_end(session, bad, "HEAD", &ends->bad) < 0)
		return -1;
	for (size_t i = 0; i < words->good.nr; i++) {
		if (resolve_end(session, words->good.v[i],
				date_is_valid(bad) ? ends->bad.hex : bad,
				&good) < 0)
			return -1;
		oid_list_add(&ends->good, &good);
	}
	return 0;
}

int start_claim_tree(struct session *session, const struct pool_options *where,
		     bool autostash)
{

	if (pool_check(session, where) < 0)
		return -1;
	if (session->read_only || where->place != POOL_IN_PLACE)
		return 0;
	if (session->repo && session->repo->bare) {
		error("a bare repository has no tree to check commits out in");
		hint("add --worktree");
		return -1;
	}
	if (mended_take(&session->tree, &session->source.keep) < 0)
		return -1;
	return keep_claim_tree(session, autostash);
}

/* Once a script has waited at the terminal, a person is the judge. */
static bool script_has_asked(const struct session *session)
{
	const struct search_journal *journal = &session->journal;

	for (size_t i = 0; session->recipe.is_command && i < journal->probe_nr;
	     i++) {
		if (journal->probe[i].result.answer == ANSWER_GIVEN &&
		    !search_journal_is_outdated(journal, &journal->probe[i]))
			return true;
	}
	return false;
}

int start_probing(struct session *session, const struct search_options *options,
		  const struct pool_options *where, struct pool *pool)
{
	struct search_options kept = *options;
	struct pool_options wanted = *where;

	if (session_resume(session) < 0)
		return -1;
	session->recipe.asks |= script_has_asked(session);
	wanted.rebuild = session->recipe.asks ? REBUILD_NONE : options->rebuild;
	/* A person is not asked for repeats; a bisection has its own rule. */
	if (session->recipe.asks &&
	    !search_kind_bisects(session->journal.start.kind)) {
		kept.no_confirm = kept.no_flaky = kept.any_failure = true;
		kept.flaky = false;
	}
	if ((where->no_hooks && !session->read_only &&
	     tree_disable_hooks(&session->tree) < 0) ||
	    search_journal_put(&session->journal, RECORD_OPTIONS, &kept) < 0)
		return -1;
	if (pool)
		pool_init(pool, session, &wanted);
	return 0;
}
