#include "base/compat.h"
#include "git/commit.h"
#include "git/bisection.h"
#include "bisect/bisect.h"
#include "git/rev-list.h"
#include "session/marks.h"
#include "search/weigh.h"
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

/* Words that name no commit are refused later. */
static bool ends_are_swapped(struct session *session,
			     const struct range_words *ends)
{
	const struct search_start *start = &session->journal.start;
	struct oid good, bad;

	if (start->owned)
		return start->finds_fix;
	return session->repo &&
	       session_lookup(session, ends->good.v[0], &good) > 0 &&
	       session_lookup(session, ends->bad ? ends->bad : "HEAD", &bad) >
		       0 &&
	       !oid_equal(&good, &bad) &&
	       commit_is_ancestor(session->repo, &bad, &good) > 0;
}

int bisect_choose_direction(struct session *session,
			    struct bisect_options *options)
{
	struct range_words *ends = &options->ends;
	char *older;

	if (ends->good.nr != 1 || !ends_are_swapped(session, ends))
		return 0;
	if (options->search_options.all || options->search_options.check_revert)
		return error(
			"--bad is older than --good, and a search for a fix has no --all or --check-revert");
	older = xstrdup(ends->bad ? ends->bad : "HEAD");
	session->bad_word = ends->bad = options->newer_word = ends->good.v[0];
	ends->good.v[0] = older;
	options->finds_fix = true;
	if (!session->journal.started)
		note("--bad is older than --good, so this is a search for the fix");
	return 0;
}

static void list_paths(const struct session *session,
		       const struct bisect_options *options,
		       struct strvec *paths)
{
	for (size_t i = 0; i < options->paths.nr; i++)
		strvec_take(paths, pathspec_from_top(session->repo,
						     options->paths.v[i]));
}

static bool names_other_paths(const struct session *session,
			      const struct bisect_options *options)
{
	struct strvec paths = STRVEC_INIT;
	bool other;

	list_paths(session, options, &paths);
	other = paths.nr && !strvec_equal(&paths, &session->bisection.paths);
	strvec_release(&paths);
	return other;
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
	else if (bisection->open && names_other_paths(session, options))
		fixed = "that --path";
	if (!fixed)
		return 0;
	error("the open bisection was started without %s", fixed);
	hint("end it with 'git bisectx reset', and start again");
	return -1;
}

static struct pool_options wanted_place(const struct session *session,
					const struct bisect_options *options)
{
	/* Comparing measurements takes two builds, and so two trees. */
	return placement_pool(&options->placement,
			      session->recipe.has_open_measure ||
				      session->bisection.worktree);
}

/* Whether commits are judged by BISECT_HEAD alone. */
static bool checks_nothing_out(const struct session *session,
			       const struct bisect_options *options)
{
	/* As in git, it is the default of a bare repository. */
	if (session->repo && session->repo->bare && !options->no_checkout)
		return wanted_place(session, options).place != POOL_WORKTREES;
	return options->no_checkout ||
	       bisection_is_no_checkout(&session->bisection);
}

/* Where the search that is open, or is about to be, probes commits. */
static struct pool_options choose_place(const struct session *session,
					const struct bisect_options *options)
{
	struct pool_options where = wanted_place(session, options);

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
	if (options->when_found && (no_checkout || session->repo->bare))
		return error(
			"'--reset-when-found' cannot go with '--no-checkout', or a bare repository");
	if (options->when_found == RESET_TO_FOUND &&
	    where.place == POOL_WORKTREES &&
	    (!session->bisection.open || session->bisection.worktree))
		return error(
			"'--reset-when-found=found' would move your tree, which a search in worktrees leaves alone");
	if (no_checkout && !options->no_checkout && !session->bisection.open)
		note("the repository is bare, so each commit is only named by BISECT_HEAD; --worktree checks it out");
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
			   const struct search_ends *ends,
			   const struct strvec *paths)
{
	const struct search_start *known = &session->journal.start;
	const struct bisection_start start = {
		.identity = known->identity,
		.first_parent = known->first_parent,
		.no_checkout = known->no_checkout || known->worktree,
		.paths = paths,
		.worktree = known->worktree,
		.finds_fix = known->finds_fix,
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
		.no_checkout = checks_nothing_out(session, options),
		.worktree = choose_place(session, options).place ==
			    POOL_WORKTREES,
		.finds_fix = options->finds_fix,
	};
	int ret;

	if (start.finds_fix) {
		xstrset(&session->bisection.term_bad, TERM_FIXED);
		xstrset(&session->bisection.term_good, TERM_BROKEN);
	}
	ret = session_start(session, &start);

	free(start.identity);
	free(start.bad_word);
	return ret;
}

/* Git would find nothing to search; we search on, and say so. */
static void check_paths_are_touched(const struct commit_range *range)
{
	for (size_t c = 0; c < range->inside; c++) {
		if (!(range->graph.flags[c] & COMMIT_OFF_PATHS))
			return;
	}
	warning("no commit between the ends touches the paths; searching all commits");
}

/* Make every check before anything is changed. */
static int start_search(struct search *search,
			const struct bisect_options *options)
{
	struct session *session = search->session;
	struct search_ends ends = { .commits = 0 };
	struct strvec paths = STRVEC_INIT;
	const struct commit_range_query query = {
		.ends = &ends,
		.first_parent = options->first_parent,
		.paths = &paths,
	};
	int ret = -1;

	list_paths(session, options, &paths);
	if ((paths.nr && pathspecs_check(session->repo, &paths) < 0) ||
	    range_words_resolve(&options->ends, session, &ends) < 0 ||
	    (ends.good.nr &&
	     commit_range_load(&search->range, session->repo, &query) < 0))
		goto out;
	ends.commits = search->range.inside;
	if (ends.commits)
		check_paths_are_touched(&search->range);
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
	    start_bisection(session, &ends, &paths) < 0 ||
	    marks_record_ends(session, &ends) < 0) {
		(void)session_abandon(session, TREE_GO_HOME);
		goto out;
	}
	ret = 0;
out:
	strvec_release(&paths);
	oid_list_release(&ends.good);
	return ret;
}

/* With the good marks whose refs the user has deleted, git's log cannot be
 * replayed. */
static int tidy_log(struct session *session)
{
	struct mark_list logged = { 0 }, gone = { 0 };
	int ret = 0;

	bisection_logged_marks(&session->bisection, &logged);
	for (size_t i = 0; i < logged.nr; i++) {
		if (logged.v[i].verdict == VERDICT_GOOD &&
		    !bisection_has(&session->bisection, &logged.v[i]))
			mark_list_push(&gone, &logged.v[i].commit,
				       VERDICT_GOOD);
	}
	if (gone.nr)
		ret = bisection_update(session->repo, &session->bisection,
				       &gone, NULL, NULL);
	mark_list_release(&logged);
	mark_list_release(&gone);
	return ret;
}

static int resume_search(struct session *session,
			 const struct bisect_options *options)
{
	const struct bisection *bisection = &session->bisection;

	if (!oid_is_set(&bisection->bad) && bisection->good.nr) {
		error("the bisection has no %s commit yet",
		      bisection->term_bad);
		hint("mark one with 'git bisect %s <rev>'",
		     bisection->term_bad);
		return -1;
	}
	if (claim_tree(session, options) < 0 ||
	    (!session->read_only &&
	     (session_reopen_past(session) < 0 || tidy_log(session) < 0)))
		return -1;
	return session_adopt(session);
}

/* Record the options that can be added to an open search too. */
static int record_additions(struct session *session,
			    const struct bisect_options *options,
			    struct strvec *skips)
{
	const struct search_start *known = &session->journal.start;
	struct search_start start = *known;
	int ret;

	if (!options->ancestry_path && !options->tags && !skips->nr)
		return 0;
	for (size_t i = 0; i < known->skips.nr; i++) {
		if (!strvec_contains(skips, known->skips.v[i]))
			strvec_push(skips, known->skips.v[i]);
	}
	start.ancestry_path |= options->ancestry_path;
	start.skips = *skips;
	start.tags = xstrdup_or_null(options->tags ? options->tags :
						     known->tags);
	ret = search_journal_put(&session->journal, RECORD_START, &start);
	free(start.tags);
	return ret;
}

static int open_search(struct search *search,
		       const struct bisect_options *options)
{
	struct session *session = search->session;
	struct strvec skips = STRVEC_INIT;
	int ret = skips_resolve(session, &options->skips, &skips);

	if (!ret)
		ret = session->bisection.open ?
			      resume_search(session, options) :
			      start_search(search, options);
	if (!ret)
		ret = record_additions(session, options, &skips);
	strvec_release(&skips);
	return ret;
}

int questions_record_command(struct session *session,
			     const struct bisect_options *options)
{
	const struct placement *placement = &options->placement;
	struct search_command command = {
		.jobs = placement->jobs ? placement->jobs : 1,
		.worktree = placement->worktree,
		.autostash = placement->autostash,
		.no_reset = options->no_reset,
		.no_cache = session->no_cache,
	};
	int ret;

	if (!session->recipe.asks)
		return 0;
	command.launcher = xstrdup_or_null(placement->launcher);
	ret = search_journal_put(&session->journal, RECORD_COMMAND, &command);
	free(command.launcher);
	return ret;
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
	    open_search(search, options) < 0)
		return -1;
	/* A command that names no range keeps the options that it does not
	 * give. */
	if (!names_range(options))
		search_options_inherit(&wanted, &journal->options);
	if ((names_range(options) || options->suspects.nr) &&
	    suspects_record(session, &options->suspects) < 0)
		return -1;
	where = choose_place(session, options);
	where.may_build_ahead = true;
	where.pairs = session->recipe.has_open_measure;
	where.skip_broken_builds = wanted.auto_fixup;
	if (start_probing(session, &wanted, &where, search->pool) < 0 ||
	    questions_record_command(session, options) < 0)
		return -1;
	if (journal->probe_nr && !session->read_only && !options->answers)
		note("going on with the open search%s",
		     search_journal_is_outdated(
			     journal, &journal->probe[journal->probe_nr - 1]) ?
			     "; the test may have changed, so its skips are dropped, and its answer is checked anew" :
			     "");
	return 0;
}
