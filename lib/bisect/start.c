#include "base/compat.h"
#include "git/commit.h"
#include "git/bisection.h"
#include "bisect/bisect.h"
#include "git/rev-list.h"
#include "session/marks.h"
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
		       const struct strvec *typed, struct strvec *paths)
{
	for (size_t i = 0; i < typed->nr; i++)
		strvec_take(paths,
			    pathspec_from_top(session->repo, typed->v[i]));
}

static bool names_other_paths(const struct session *session,
			      const struct bisect_options *options)
{
	struct strvec paths = STRVEC_INIT;
	bool other;

	list_paths(session, &options->paths, &paths);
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
	if (!bisection->open)
		return 0;
	if (options->first_parent && !bisection->first_parent)
		fixed = "--first-parent";
	else if (options->no_checkout && !bisection->no_checkout)
		fixed = "--no-checkout";
	else if (names_other_paths(session, options))
		fixed = "that --path";
	if (!fixed)
		return 0;
	error("the open bisection was started without %s", fixed);
	hint("end it with 'git bisectx reset', and start again");
	return -1;
}

/* What a command that starts or resumes a search has worked out so far. */
struct opening {
	struct session *session;
	const struct bisect_options *options;
	struct pool_options where;
	struct search_ends ends;
	struct strvec paths, skips;
	struct search_suspects suspects;
};

/* Where the search that is open, or is about to be, probes commits. */
static int choose_place(struct opening *opening)
{
	const struct session *session = opening->session;
	const struct bisection *bisection = &session->bisection;
	const struct bisect_options *options = opening->options;
	/* Comparing measurements takes two builds, and so two trees. */
	bool pairs = session->recipe.has_open_measure,
	     bare = session->repo->bare;
	struct pool_options where = placement_pool(
		&options->placement, pairs || bisection->worktree);
	bool in_worktrees = where.place == POOL_WORKTREES;
	/* As in git, it is the default of a bare repository. */
	bool no_checkout = options->no_checkout ||
			   (bare ? !in_worktrees :
				   bisection_is_no_checkout(bisection));

	if (no_checkout && in_worktrees) {
		error("--no-checkout has only one BISECT_HEAD, and this search needs trees of its own");
		hint("leave it out; a search in worktrees leaves your tree alone too");
		return -1;
	}
	if (options->when_found && (no_checkout || bare))
		return error(
			"'--reset-when-found' cannot go with '--no-checkout', or a bare repository");
	if (options->when_found == RESET_TO_FOUND && in_worktrees &&
	    (!bisection->open || bisection->worktree))
		return error(
			"'--reset-when-found=found' would move your tree, which a search in worktrees leaves alone");
	if (no_checkout && !options->no_checkout && !bisection->open)
		note("the repository is bare, so each commit is only named by BISECT_HEAD; --worktree checks it out");
	if (no_checkout)
		where.place = POOL_AS_IS;
	where.foreign_commit = no_checkout;
	where.pairs = pairs;
	opening->where = where;
	return setup_check_edits(session, no_checkout);
}

/* Git's bisection gets its ends before the journal does: see session_open(). */
static int start_bisection(struct opening *opening)
{
	struct session *session = opening->session;
	const struct search_start *known = &session->journal.start;
	const struct bisection_start start = {
		.identity = known->identity,
		.first_parent = known->first_parent,
		.no_checkout = known->no_checkout || known->worktree,
		.paths = &opening->paths,
		.worktree = known->worktree,
		.finds_fix = known->finds_fix,
	};
	struct mark_list marks = { 0 };
	int ret;

	mark_list_push(&marks, &opening->ends.bad, VERDICT_BAD);
	for (size_t i = 0; i < opening->ends.good.nr; i++)
		mark_list_push(&marks, &opening->ends.good.v[i], VERDICT_GOOD);
	ret = bisection_start(session->repo, &session->bisection, &start,
			      &marks);
	mark_list_release(&marks);
	return ret < 0 ? -1 : marks_record_ends(session, &opening->ends);
}

static int start_journal(const struct opening *opening)
{
	struct session *session = opening->session;
	const struct bisect_options *options = opening->options;
	struct search_start start = {
		.kind = SEARCH_BISECT,
		.identity = xstrfmt("%jd-%ld", (intmax_t)time(NULL),
				    (long)getpid()),
		.owned = true,
		.bad_word = xstrdup_or_null(options->ends.bad),
		.good_words = options->ends.good,
		.first_parent = options->first_parent,
		.ancestry_path = options->ancestry_path,
		.no_checkout = opening->where.place == POOL_AS_IS,
		.worktree = opening->where.place == POOL_WORKTREES,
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
static int start_search(struct opening *opening, struct commit_range *range)
{
	struct session *session = opening->session;
	const struct bisect_options *options = opening->options;
	struct search_ends *ends = &opening->ends;
	const struct commit_range_query query = {
		.ends = ends,
		.first_parent = options->first_parent,
		.paths = &opening->paths,
	};

	list_paths(session, &options->paths, &opening->paths);
	if ((options->paths.nr &&
	     pathspecs_check(session->repo, &opening->paths) < 0) ||
	    range_words_resolve(&options->ends, session, ends) < 0 ||
	    (ends->good.nr &&
	     commit_range_load(range, session->repo, &query) < 0))
		return -1;
	ends->commits = range->inside;
	if (ends->commits)
		check_paths_are_touched(range);
	if (session->read_only) {
		/* As if it had been started. */
		session->bisection.bad = ends->bad;
		for (size_t i = 0; i < ends->good.nr; i++)
			oid_list_push(&session->bisection.good,
				      &ends->good.v[i]);
		return start_journal(opening);
	}
	if (start_claim_tree(session, &opening->where,
			     options->placement.autostash) < 0)
		return -1;
	if (!start_journal(opening) && !start_bisection(opening))
		return 0;
	(void)session_abandon(session, TREE_GO_HOME);
	return -1;
}

static int resume_search(const struct opening *opening)
{
	struct session *session = opening->session;
	const struct bisection *bisection = &session->bisection;

	if (!oid_is_set(&bisection->bad) && bisection->good.nr) {
		error("the bisection has no %s commit yet",
		      bisection->term_bad);
		hint("mark one with 'git bisect %s <rev>'",
		     bisection->term_bad);
		return -1;
	}
	if (start_claim_tree(session, &opening->where,
			     opening->options->placement.autostash) < 0 ||
	    (!session->read_only && session_reopen_past(session) < 0))
		return -1;
	return session_adopt(session);
}

static int check_suspects(struct opening *opening)
{
	struct strvec *paths = &opening->suspects.paths;

	list_paths(opening->session, &opening->options->suspects, paths);
	if (!paths->nr || !pathspecs_check(opening->session->repo, paths))
		return 0;
	hint("--suspect takes a pathspec inside the repository, such as 'src/*.c'");
	return -1;
}

/* Record the options that can be added to an open search too. */
static int record_additions(struct opening *opening)
{
	struct search_journal *journal = &opening->session->journal;
	const struct bisect_options *options = opening->options;
	struct search_start start = journal->start;
	int ret;

	if ((names_range(options) || options->suspects.nr) &&
	    !strvec_equal(&opening->suspects.paths,
			  &journal->given_suspects.paths) &&
	    search_journal_put(journal, RECORD_SUSPECTS, &opening->suspects) <
		    0)
		return -1;
	if (!options->ancestry_path && !options->tags && !opening->skips.nr)
		return 0;
	names_add(&opening->skips, &start.skips);
	start.ancestry_path |= options->ancestry_path;
	start.skips = opening->skips;
	start.tags = xstrdup_or_null(options->tags ? options->tags :
						     start.tags);
	ret = search_journal_put(journal, RECORD_START, &start);
	free(start.tags);
	return ret;
}

int start_pool(struct search *search, const struct bisect_options *options,
	       struct pool_options where)
{
	struct session *session = search->session;
	struct search_journal *journal = &session->journal;
	struct search_options wanted = options->search_options;
	struct search_command command = {
		.jobs = options->placement.jobs ? options->placement.jobs : 1,
		.launcher = xstrdup_or_null(options->placement.launcher),
		.worktree = options->placement.worktree,
		.autostash = options->placement.autostash,
		.no_reset = options->no_reset,
		.no_cache = session->no_cache,
	};
	int ret;

	/* A command that names no range keeps the options that it leaves out.
	 */
	if (!names_range(options))
		search_options_inherit(&wanted, &journal->options);
	if (session->of_versions)
		wanted.rebuild = REBUILD_NONE;
	where.may_build_ahead = true;
	where.skip_broken_builds = wanted.auto_fixup;
	ret = start_probing(session, &wanted, &where, search->pool);
	if (!ret && session->recipe.asks)
		ret = search_journal_put(journal, RECORD_COMMAND, &command);
	free(command.launcher);
	if (!ret && journal->probe_nr && !session->read_only &&
	    !options->answers)
		note("going on with the open search%s",
		     search_journal_is_outdated(
			     journal, &journal->probe[journal->probe_nr - 1]) ?
			     "; the test may have changed, so its skips are dropped, and its answer is checked anew" :
			     "");
	return ret;
}

int start_or_resume(struct search *search, const struct bisect_options *options)
{
	struct session *session = search->session;
	struct opening opening = { session, options };
	bool failed =
		choose_place(&opening) < 0 || check_suspects(&opening) < 0 ||
		repo_require_idle(session->repo) < 0 ||
		skips_resolve(session, &options->skips, &opening.skips) < 0 ||
		(session->bisection.open ?
			 resume_search(&opening) :
			 start_search(&opening, &search->range)) < 0 ||
		record_additions(&opening) < 0;

	oid_list_release(&opening.ends.good);
	strvec_release(&opening.paths);
	strvec_release(&opening.skips);
	strvec_release(&opening.suspects.paths);
	return failed ? -1 : start_pool(search, options, opening.where);
}
