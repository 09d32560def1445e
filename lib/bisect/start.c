#include "base/compat.h"
#include "session/marks.h"
#include "bisect/search-internal.h"
#include "bisect/suspects.h"
#include "session/recipe-setup.h"

static bool names_range(const struct bisect_options *options)
{
	return options->ends.good.nr || options->ends.bad;
}

bool bisect_has_range(const struct session *session,
		      const struct bisect_options *options)
{
	return names_range(options) || session->bisection.open ||
	       session->journal.start.owned;
}

bool bisect_needs_guide(const struct session *session,
			const struct bisect_options *options)
{
	return !names_range(options) && session->bisection.open &&
	       !session->bisection.good.nr && !session->journal.start.owned;
}

bool bisect_fits_range(const struct search_start *start,
		       const struct bisect_options *options)
{
	return !names_range(options) ||
	       (start->owned && range_words_match(&options->ends, start));
}

int start_check_same_range(const struct session *session,
			   const struct bisect_options *options)
{
	const struct search_start *start = &session->journal.start;
	const struct bisection *bisection = &session->bisection;
	const char *fixed = NULL;

	if (!bisect_fits_range(start, options)) {
		error(start->owned ?
			      "a search of another range is open" :
			      "a bisection is open, and has its own range");
		hint("leave out --good and --bad to go on with it, or end it with 'git bisectx reset'");
		return -1;
	}
	if (options->first_parent && !bisection->first_parent &&
	    bisection->open)
		fixed = "--first-parent";
	else if (options->no_checkout && !bisection->no_checkout &&
		 bisection->open)
		fixed = "--no-checkout";
	if (!fixed)
		return 0;
	error("the open bisection was started without %s", fixed);
	hint("end it with 'git bisectx reset', and start again");
	return -1;
}

/* Whether commits are judged by BISECT_HEAD alone. */
static bool checks_nothing_out(const struct session *session,
			       const struct bisect_options *options)
{
	return options->no_checkout ||
	       bisection_is_no_checkout(&session->bisection);
}

/* Where the search that is open, or is about to be, probes commits. */
static struct pool_options choose_place(const struct session *session,
					const struct bisect_options *options)
{
	/* Comparing measurements takes two builds, and so two trees. */
	struct pool_options where = placement_pool(
		&options->placement, session->recipe.has_open_measure ||
					     session->bisection.worktree);

	if (where.place == POOL_IN_PLACE &&
	    checks_nothing_out(session, options))
		where.place = POOL_AS_IS;
	where.foreign_commit = where.place == POOL_AS_IS;
	return where;
}

static int check_place(const struct session *session,
		       const struct bisect_options *options)
{
	const struct pool_options where = choose_place(session, options);
	bool no_checkout = checks_nothing_out(session, options);

	if (no_checkout && where.place == POOL_WORKTREES) {
		error("--no-checkout has only one BISECT_HEAD, and this search needs trees of its own");
		hint("leave it out; a search in worktrees leaves your tree alone too");
		return -1;
	}
	return setup_check_edits(session, no_checkout);
}

static int claim_tree(struct session *session,
		      const struct bisect_options *options)
{
	const struct pool_options where = choose_place(session, options);

	return start_claim_tree(session, &where, options->placement.autostash);
}

/* Git's bisection gets its ends before the journal does: see session_open(). */
static int start_bisection(struct session *session,
			   const struct search_ends *ends)
{
	const struct search_start *known = &session->journal.start;
	const struct bisection_start start = {
		.identity = known->identity,
		.first_parent = known->first_parent,
		.no_checkout = known->no_checkout || known->worktree,
		.worktree = known->worktree,
	};
	struct mark_list marks = { 0 };
	int ret;

	mark_list_push(&marks, &ends->bad, VERDICT_BAD);
	for (size_t i = 0; i < ends->good.nr; i++)
		mark_list_push(&marks, &ends->good.v[i], VERDICT_GOOD);
	ret = bisection_start(session->repo, &session->bisection, &start,
			      &marks);
	mark_list_release(&marks);
	return ret;
}

static int start_journal(struct session *session,
			 const struct bisect_options *options)
{
	struct search_start start = {
		.kind = SEARCH_BISECT,
		.identity = xstrfmt("%jd-%ld", (intmax_t)time(NULL),
				    (long)getpid()),
		.owned = true,
		.bad_word = xstrdup_or_null(options->ends.bad),
		.good_words = options->ends.good,
		.first_parent = options->first_parent,
		.ancestry_path = options->ancestry_path,
		.no_checkout = options->no_checkout,
		.worktree = choose_place(session, options).place ==
			    POOL_WORKTREES,
	};
	int ret = session_start(session, &start);

	free(start.identity);
	free(start.bad_word);
	return ret;
}

/* Make every check before anything is changed. */
static int start_search(struct search *search,
			const struct bisect_options *options)
{
	struct session *session = search->session;
	struct search_ends ends = { .commits = 0 };
	const struct commit_range_query query = {
		.ends = &ends, .first_parent = options->first_parent
	};
	int ret = -1;

	if (range_words_resolve(&options->ends, session, &ends) < 0 ||
	    (ends.good.nr &&
	     commit_range_load(&search->range, session->repo, &query) < 0))
		goto out;
	ends.commits = search->range.inside;
	if (session->read_only) {
		/* As if it had been started. */
		session->bisection.bad = ends.bad;
		for (size_t i = 0; i < ends.good.nr; i++)
			oid_list_push(&session->bisection.good,
				      &ends.good.v[i]);
		ret = start_journal(session, options);
		goto out;
	}
	if (claim_tree(session, options) < 0)
		goto out;
	if (start_journal(session, options) < 0 ||
	    start_bisection(session, &ends) < 0 ||
	    marks_record_ends(session, &ends) < 0) {
		(void)session_abandon(session, TREE_GO_HOME);
		goto out;
	}
	ret = 0;
out:
	oid_list_release(&ends.good);
	return ret;
}

static int resume_search(struct session *session,
			 const struct bisect_options *options)
{
	const struct bisection *bisection = &session->bisection;
	struct search_start start;

	if (!oid_is_set(&bisection->bad) && bisection->good.nr) {
		error("the bisection has no %s commit yet",
		      bisection->term_bad);
		hint("mark one with 'git bisect %s <rev>'",
		     bisection->term_bad);
		return -1;
	}
	if (claim_tree(session, options) < 0 ||
	    (!session->read_only && session_reopen_past(session) < 0) ||
	    session_adopt(session) < 0)
		return -1;
	start = session->journal.start;
	if (!options->ancestry_path || start.ancestry_path)
		return 0;
	start.ancestry_path = true;
	return search_journal_put_start(&session->journal, &start);
}

int start_or_resume(struct search *search, const struct bisect_options *options)
{
	struct session *session = search->session;
	const struct search_journal *journal = &session->journal;
	struct search_options wanted = options->search_options;
	struct pool_options where;

	if (check_place(session, options) < 0 ||
	    suspects_check(session, &options->suspects) < 0 ||
	    repo_require_idle(session->repo) < 0 ||
	    (session->bisection.open ? resume_search(session, options) :
				       start_search(search, options)) < 0)
		return -1;
	/* A command that names no range keeps the options that it does not
	 * give. */
	if (!names_range(options))
		search_options_inherit(&wanted, &journal->options);
	if ((names_range(options) || options->suspects.nr) &&
	    suspects_record(session, &options->suspects) < 0)
		return -1;
	where = choose_place(session, options);
	where.pairs = session->recipe.has_open_measure;
	where.skip_broken_builds = wanted.auto_fixup;
	if (start_probing(session, &wanted, &where, search->pool) < 0)
		return -1;
	if (journal->probe_nr && !session->read_only)
		note("going on with the open search%s",
		     search_journal_is_outdated(
			     journal, &journal->probe[journal->probe_nr - 1]) ?
			     "; the test may have changed, so its skips are dropped, and its answer is checked anew" :
			     "");
	return 0;
}
