#include "base/compat.h"
#include "base/text.h"
#include "pool/time-limit.h"
#include "walk/walk-internal.h"

static int refuse_other_search(const struct session *session,
			       const struct walk_options *options)
{
	const struct search_start *start = &session->journal.start;

	if (session->bisection.open) {
		error("a bisection is open in this work tree");
		hint("finish it, or end it with 'git bisectx reset'");
		return -1;
	}
	if (session_require_kind(session, SEARCH_WALK) < 0)
		return -1;
	if (!session->journal.started ||
	    (range_words_match(&options->ends, start) &&
	     start->first_parent == options->first_parent))
		return 0;
	error("a walk of another range is open");
	hint("its own command goes on with it, and 'git bisectx reset' ends it");
	return -1;
}

static int load_range(struct walker *walker, struct search_ends *ends)
{
	const struct walk_options *options = walker->options;
	const struct commit_range_query query = {
		.ends = ends, .first_parent = options->first_parent
	};

	if (range_words_resolve(&options->ends, walker->session, ends) < 0 ||
	    commit_range_load(&walker->range, walker->session->repo, &query) <
		    0)
		return -1;
	ends->commits = walker->range.inside;
	for (size_t i = 0; i < ends->good.nr; i++) {
		if (commit_range_find(&walker->range, &ends->good.v[i]) ==
		    NO_COMMIT)
			note("%.*s is on another branch, so the walk starts at the merge base",
			     OID_SHORT, ends->good.v[i].hex);
	}
	return 0;
}

/* Keep the first name of a commit, such as a tag. An id is no name. */
static int look_up_name(struct walker *walker, const char *name, size_t *commit)
{
	struct oid oid;

	if (session_resolve(walker->session, name, &oid) < 0)
		return -1;
	*commit = commit_range_find(&walker->range, &oid);
	if (*commit != NO_COMMIT && !walker->name[*commit] &&
	    !after_prefix(oid.hex, name))
		walker->name[*commit] = name;
	return 0;
}

static int name_ends(struct walker *walker)
{
	const struct range_words *ends = &walker->options->ends;
	size_t commit;

	for (size_t i = 0; i < ends->good.nr; i++) {
		if (look_up_name(walker, ends->good.v[i], &commit) < 0)
			return -1;
	}
	return ends->bad ? look_up_name(walker, ends->bad, &commit) : 0;
}

static int add_named_point(struct walker *walker, const char *name)
{
	size_t commit;

	if (look_up_name(walker, name, &commit) < 0)
		return -1;
	if (commit == NO_COMMIT) {
		error("'%s' is not between the ends of the walk", name);
		hint("widen --good and --bad%s, or take it out of --commits",
		     walker->options->first_parent ?
			     ", leave out --first-parent" :
			     "");
		return -1;
	}
	walk_add(&walker->walk, commit);
	return 0;
}

/* A walk that may end early first covers the range in ever smaller steps. */
static void add_all_commits(struct walker *walker)
{
	for (uint64_t steps = 2; walker->session->time_limit.seconds > 0 &&
				 steps < walker->range.inside;
	     steps *= 2)
		walk_add_steps(&walker->walk, steps);
	walk_add_all(&walker->walk);
}

static int choose_points(struct walker *walker)
{
	const struct walk_options *options = walker->options;

	walker->name = xcalloc(walker->range.graph.nr, sizeof(*walker->name));
	walk_init(&walker->walk, &walker->range.graph);
	walk_add_ends(&walker->walk);
	if (options->steps)
		walk_add_steps(&walker->walk, options->steps);
	else if (!options->commits.nr)
		add_all_commits(walker);
	for (size_t i = 0; i < options->commits.nr; i++) {
		if (add_named_point(walker, options->commits.v[i]) < 0)
			return -1;
	}
	return name_ends(walker);
}

/* Refining a number keeps two builds at a time, and so needs two trees. */
static struct pool_options choose_place(const struct walker *walker)
{
	const struct session *session = walker->session;
	bool compares = walker->options->refine &&
			session->recipe.has_open_measure;
	struct pool_options where =
		placement_pool(&walker->options->placement,
			       compares || session->journal.start.worktree);

	where.pairs = compares;
	return where;
}

static int open_journal(struct walker *walker, const struct search_ends *ends,
			const struct pool_options *where)
{
	const struct walk_options *options = walker->options;
	struct session *session = walker->session;
	struct search_journal *journal = &session->journal;
	struct search_start start = {
		.kind = SEARCH_WALK,
		.bad_word = xstrdup(options->ends.bad ? options->ends.bad :
							"HEAD"),
		.good_words = options->ends.good,
		.first_parent = options->first_parent,
		.worktree = where->place == POOL_WORKTREES,
	};
	int ret = time_limit_reopen(session, &start, ends);
	size_t known_recipe = journal->current_recipe;

	if (!ret && !journal->started)
		ret = session_start(session, &start);
	free(start.bad_word);
	if (ret < 0 ||
	    (!journal->ends.good.nr &&
	     search_journal_put_ends(journal, ends) < 0) ||
	    start_probing(session, &options->search_options, where,
			  &walker->pool) < 0)
		return -1;
	if (journal->probe_nr)
		note(known_recipe == journal->current_recipe ?
			     "going on with the earlier walk" :
			     "the recipe has changed, so each commit is probed again");
	return 0;
}

/* Make every check before anything is changed. */
static int start_or_resume(struct walker *walker)
{
	struct session *session = walker->session;
	const struct pool_options where = choose_place(walker);
	struct search_ends ends = { .commits = 0 };
	int ret = -1;

	if (!refuse_other_search(session, walker->options) &&
	    !repo_require_idle(session->repo) && !load_range(walker, &ends) &&
	    !choose_points(walker) &&
	    !start_claim_tree(session, &where,
			      walker->options->placement.autostash))
		ret = open_journal(walker, &ends, &where);
	oid_list_release(&ends.good);
	return ret;
}

static int find_changes(struct walker *walker)
{
	note("walking %zu commits, ends included", walker->walk.nr);
	walker_load_runs(walker);
	if (walker_probe_points(walker) < 0)
		return -1;
	walker_add_changes(walker, 0);
	walker_rank(walker);
	if (walker->options->refine && walker_refine(walker) < 0)
		return -1;
	walker_rank(walker);
	return 0;
}

static void fill_report(struct walker *walker, struct walk_report *report)
{
	report->is_time = walker_measures_time(walker);
	for (size_t c = walker->range.graph.nr; c--;) {
		const struct walk_point *point = walk_find(&walker->walk, c);

		if (point && point->runs)
			*ARRAY_PUSH(report->row, report->row_nr,
				    report->row_alloc) = walker_row(walker, c);
	}
	for (size_t i = 0; i < walker->finding_nr; i++) {
		struct finding *finding = &walker->finding[i];
		struct walk_report_change *change;

		if (finding->dropped)
			continue;
		change = ARRAY_PUSH(report->change, report->change_nr,
				    report->change_alloc);
		walker_describe(walker, &finding->change, change);
		change->refined = finding->refined;
		memset(&finding->refined, 0, sizeof(finding->refined));
	}
}

static void describe_nothing(const struct walker *walker,
			     const struct walk_report *report,
			     struct search_result *result)
{
	size_t skips = 0;

	for (size_t i = 0; i < report->row_nr; i++)
		skips += report->row[i].verdict == VERDICT_SKIP;
	result->outcome = OUTCOME_NO_TRANSITION;
	if (walker->finding_nr && walker->options->refine) {
		result->outcome = OUTCOME_UNCONFIRMED;
		result->reason = xstrdup("no change: refining confirmed none");
	} else if (report->row_nr - skips < 2) {
		result->reason = xstrfmt(
			"nothing to compare: %zu of the %zu commits are skipped",
			skips, report->row_nr);
	} else {
		result->reason = xstrfmt(
			"no change among the %zu commits that were judged%s",
			report->row_nr - skips,
			walker->walk.noisy ? ", beyond the noise" : "");
		if (walker->walk.noisy && report->row_nr > 2)
			strvec_push(
				&result->hints,
				"a slow drift shows in range.svg, and stands out with fewer --steps");
	}
}

static void describe_changes(const struct walker *walker,
			     const struct walk_report *report,
			     struct search_result *result)
{
	bool wide = false;

	result->outcome = OUTCOME_FOUND;
	result->reason = xstrfmt("%zu change%s", report->change_nr,
				 plural(report->change_nr));
	for (size_t i = 0; i < report->change_nr; i++) {
		struct strbuf line = STRBUF_INIT;

		walk_report_add_change(&line, walker->session->repo,
				       &report->change[i], report->is_time);
		strvec_take(&result->details, strbuf_detach(&line));
		wide |= report->change[i].commits > 1;
	}
	if (wide && !walker->options->refine)
		strvec_push(&result->hints,
			    "--refine bisects each change down to its commit");
}

static int put_result(struct walker *walker, struct walk_report *report)
{
	struct search_result result = { .outcome = OUTCOME_OPEN };
	int ret;

	fill_report(walker, report);
	if (report->change_nr)
		describe_changes(walker, report, &result);
	else
		describe_nothing(walker, report, &result);
	if (walker->session->time_limit.reached) {
		strvec_release(&result.hints);
		time_limit_describe(walker->session, &result);
	}
	ret = session_put_result(walker->session, &result);
	search_result_release(&result);
	return ret < 0 ? -1 :
			 session_close_search(walker->session, TREE_GO_HOME);
}

int walk_run(struct session *session, const struct walk_options *options,
	     struct walk_report *report)
{
	struct walker walker = { .session = session, .options = options };
	int ret = start_or_resume(&walker) < 0 ? -1 : find_changes(&walker);

	if (pool_release(&walker.pool) < 0)
		ret = -1;
	if (!ret)
		ret = put_result(&walker, report);
	for (size_t i = 0; i < walker.finding_nr; i++) {
		walk_change_release(&walker.finding[i].change);
		search_result_release(&walker.finding[i].refined);
	}
	free(walker.finding);
	free(walker.name);
	walk_release(&walker.walk);
	commit_range_release(&walker.range);
	return ret;
}
