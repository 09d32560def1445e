#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "bisect/bisect.h"
#include "pool/pool.h"
#include "pool/time-limit.h"
#include "search/search.h"
#include "session/commit-range.h"
#include "session/hunted.h"
#include "walk/walk-plan.h"
#include "walk/walk.h"

/* Functions return 0, or -1 after an error message. */

/* A change that the walk has found. */
struct finding {
	struct walk_change change;
	struct search_result refined; /* OUTCOME_OPEN if not refined */
	bool dropped;

	/* Its `to` and `commits` before refining moved it. */
	size_t seen_at, seen_in;
};

struct walker {
	struct session *session;
	const struct walk_options *options;
	struct pool pool;
	struct search_ends ends;
	struct commit_range range;
	struct walk walk;

	const char **name; /* by commit: as the user gave it, or NULL */

	bool stated_cost;
	bool measures_time; /* the values are durations */
	uint64_t revisions; /* of the journal, as the verdicts reflect them */

	struct finding *finding;
	size_t finding_nr, finding_alloc;
};

#define PURPOSE_WALK "walk"

static size_t commit_of(const struct walker *walker,
			const struct probe_entry *entry)
{
	return commit_range_find(&walker->range, &entry->start.commit);
}

static void observe(struct walker *walker, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;

	if (!search_journal_is_evidence(&walker->session->journal, entry))
		return;
	walk_observe(&walker->walk, commit_of(walker, entry), result->verdict,
		     result->has_value ? result->value : NAN);
	if (result->has_value)
		walker->measures_time = result->value_is_time;
}

/* Add a point, with all of its runs in the journal. */
static void add_point(struct walker *walker, size_t commit)
{
	const struct search_journal *journal = &walker->session->journal;

	if (commit == NO_COMMIT || !walk_add(&walker->walk, commit))
		return;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (commit_of(walker, &journal->probe[i]) == commit)
			observe(walker, &journal->probe[i]);
	}
}

static int start_probe(struct walker *walker, size_t slot, size_t commit)
{
	struct probe_start start = {
		.commit = commit_range_oid(&walker->range, commit),
		.purpose = xstrdup(PURPOSE_WALK),
		.repeat = true, /* if the slot holds that build */
	};
	int ret;

	commit_range_set_places(&walker->range, &start);
	ret = event_stop_signal() ?
		      -1 :
		      pool_start(&walker->pool, slot, &start, NULL);
	probe_start_release(&start);
	return ret;
}

/* A slot keeps its commit for as long as that needs runs. */
static int fill_slots(struct walker *walker)
{
	size_t jobs = walker->pool.options.jobs;
	struct plan_slot *slots = xcalloc(jobs, sizeof(*slots));
	const struct slot *real = walker->pool.slot;
	int ret = 0;

	for (size_t i = 0; i < jobs; i++) {
		size_t held = commit_range_find(&walker->range, &real[i].held);

		slots[i].busy = real[i].busy || walk_wants(&walker->walk, held);
		slots[i].commit = held;
	}
	for (size_t i = 0; !ret && i < jobs; i++) {
		if (!slots[i].busy)
			slots[i].commit = walk_next(&walker->walk, slots, jobs);
		slots[i].busy = true;
		if (!real[i].busy && slots[i].commit != NO_COMMIT &&
		    !time_limit_forbids(&walker->pool, true))
			ret = start_probe(walker, i, slots[i].commit);
	}
	free(slots);
	return ret;
}

/* Say what the rest of the walk takes, at the pace of its first point. */
static void state_cost(struct walker *walker, size_t commit)
{
	const struct search_journal *journal = &walker->session->journal;
	size_t left = 0;
	double seconds = 0;

	walker->stated_cost = true;
	for (size_t i = 0; i < walker->walk.nr; i++)
		left += !walker->walk.point[i].runs;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (commit_of(walker, &journal->probe[i]) == commit &&
		    (walker->walk.noisy || seconds <= 0))
			seconds += journal->probe[i].result.seconds;
	}
	if (!left)
		return;
	seconds *= ceil((double)left / (double)walker->pool.options.jobs);
	progress_flush(&walker->session->progress);
	note("expect %s (about %s)%s", count_text(left, "more probe"),
	     duration_text(seconds),
	     walker->options->refine ? ", and then a search for each change" :
				       "");
	time_limit_suggest(walker->session, seconds);
}

/*
 * A walk hunts the tests that fail at its newer end if it can run them alone,
 * or if --test picks them. Else every failure counts.
 */
static int follow_hunt(struct walker *walker)
{
	struct session *session = walker->session;
	const struct search_journal *journal = &session->journal;

	if (!session->hunt.ends || walker->finding_nr)
		return 0;
	if (!journal->options.tests.nr && !pool_selection_works(journal) &&
	    (journal->options.no_select ||
	     walk_find(&walker->walk, BAD_END)->runs)) {
		if (session->announced.nr)
			note("the walk runs all tests, and counts every failure");
		session->hunt.ends = NULL;
		if (hunted_update(session) < 0)
			return -1;
	}
	for (size_t i = 0;
	     walker->revisions != journal->revisions && i < journal->probe_nr;
	     i++) {
		const struct probe_entry *entry = &journal->probe[i];
		struct walk_point *point = walk_find(&walker->walk,
						     commit_of(walker, entry));

		/* The run may be judged otherwise now. */
		if (point && search_journal_is_evidence(journal, entry) &&
		    entry->result.tests.failed.nr && !entry->result.has_value &&
		    !strcmp(entry->start.purpose, PURPOSE_WALK))
			point->verdict = entry->result.verdict;
	}
	walker->revisions = journal->revisions;
	return 0;
}

static int await_probe(struct walker *walker)
{
	const struct probe_entry *entry;

	if (pool_wait_verdict(&walker->pool, &entry) < 0)
		return -1;
	observe(walker, entry);
	/* A skip tells nothing of the pace. */
	if (!walker->stated_cost && !entry->discarded &&
	    entry->result.verdict != VERDICT_SKIP &&
	    !walk_wants(&walker->walk, commit_of(walker, entry)))
		state_cost(walker, commit_of(walker, entry));
	return follow_hunt(walker);
}

static bool wants_more(struct walker *walker)
{
	if (!walker->session->time_limit.reached)
		return walk_next(&walker->walk, NULL, 0) != NO_COMMIT ||
		       walk_review(&walker->walk);
	/* The changes so far are judged against the noise so far. */
	walk_review(&walker->walk);
	return false;
}

/* Probe until no point needs another run, or the time limit is reached. */
static int probe_points(struct walker *walker)
{
	do {
		if (fill_slots(walker) < 0 ||
		    (walker->pool.busy && await_probe(walker) < 0))
			return -1;
	} while (walker->pool.busy || wants_more(walker));
	progress_flush(&walker->session->progress);
	return 0;
}

/*
 * Whether a search can narrow that change.
 * A change of value needs a "measure" without a limit, and good commits.
 */
static bool can_refine(const struct walker *walker,
		       const struct walk_change *change)
{
	return change->of_verdict ||
	       (walker->session->recipe.has_open_measure &&
		change->verdict == VERDICT_GOOD);
}

static struct walk_report_row report_row(const struct walker *walker,
					 size_t commit)
{
	const struct walk_point *point = walk_find(&walker->walk, commit);
	struct walk_report_row row = {
		.commit = commit_range_oid(&walker->range, commit),
		.name = walker->name[commit],
		.verdict = point->verdict,
		.runs = point->runs,
		.value = walk_value(point),
	};

	row.place = commit_range_place(&walker->range, &row.commit);
	return row;
}

static struct walk_report_change report_change(const struct walker *walker,
					       const struct walk_change *change)
{
	struct walk_report_change shown = { report_row(walker, change->from),
					    report_row(walker, change->to),
					    change->commits };

	/* With a flaky test, a row's verdict may differ from the search's. */
	shown.to.verdict = change->verdict;
	shown.from.verdict = change->of_verdict ?
				     verdict_opposite(change->verdict) :
				     change->verdict;
	return shown;
}

/* The change in words, as a temporary string. */
static const char *change_text(const struct walker *walker,
			       const struct walk_change *change)
{
	const struct walk_report_change shown = report_change(walker, change);
	struct strbuf *text = strbuf_temp();

	walk_report_add_change(text, walker->session->repo, &shown,
			       walker->measures_time);
	return text->buf;
}

/* A doubtful change is kept only if --refine will check it. */
static bool is_kept(const struct walker *walker,
		    const struct walk_change *change)
{
	bool refinable = can_refine(walker, change);

	if (!change->doubtful || (refinable && walker->options->refine &&
				  !walker->session->time_limit.reached))
		return true;
	warning("too noisy to tell: %s", change_text(walker, change));
	if (refinable && !walker->options->refine)
		hint("--refine measures those commits side by side");
	return false;
}

static bool is_new_change(const struct walker *walker,
			  const struct walk_change *change)
{
	for (size_t i = 0; i < walker->finding_nr; i++) {
		const struct finding *old = &walker->finding[i];

		if ((old->seen_at == change->to &&
		     old->seen_in == change->commits) ||
		    (old->refined.candidates.nr &&
		     old->change.to == change->to))
			return false;
	}
	return true;
}

/* Add the new changes: of verdict, or of value by at least `least`. */
static void add_changes(struct walker *walker, double least)
{
	for (size_t i = 0; i < walker->walk.nr; i++) {
		struct finding finding = {
			.seen_at = walker->walk.point[i].commit
		};
		struct walk_change *change = &finding.change;

		if (!walk_change_at(&walker->walk, finding.seen_at, change) ||
		    (!change->of_verdict && change->size < least) ||
		    !is_new_change(walker, change)) {
			free(change->neighbour);
			continue;
		}
		finding.seen_in = change->commits;
		finding.dropped = !is_kept(walker, change);
		*ARRAY_PUSH(walker->finding, walker->finding_nr,
			    walker->finding_alloc) = finding;
	}
}

/* Sort the findings by walk_change_compare(). */
static int by_rank(const void *a, const void *b)
{
	return walk_change_compare(&((const struct finding *)a)->change,
				   &((const struct finding *)b)->change);
}

/* "walk --refine": bisect each change that the walk has found. */

/*
 * If the culprit explains only part of a change, the rest is searched too when
 * it is at least this share of the value. Without a limit, a value that drifts
 * slowly would have every commit probed.
 */
#define WORTH_A_SEARCH 0.02

/* Hunt the walk's tests; or else those that fail on the change's bad side. */
static int run_hunting(struct walker *walker, const struct side_search *side,
		       struct search_result *result)
{
	struct session *session = walker->session;
	struct oid fixed = side->ends.bad;
	const struct search_ends inverse = { .bad = side->ends.good.v[0],
					     .good = { &fixed, 1, 1 } };
	int ret;

	if (session->hunt.ends)
		return side_search_run(&walker->pool, side, result);
	session->hunt.ends = side->inverted ? &inverse : &side->ends;
	ret = side_search_run(&walker->pool, side, result);
	session->hunt.ends = NULL;
	return hunted_update(session) < 0 ? -1 : ret;
}

static int run_search(struct walker *walker, struct finding *finding)
{
	const struct walk_change *change = &finding->change;
	struct side_search side = {
		.ends.bad = commit_range_oid(&walker->range, change->to),
		.first_parent = walker->options->first_parent,
		.inverted = change->of_verdict &&
			    change->verdict == VERDICT_GOOD,
	};
	int ret;

	for (size_t i = 0; i < change->neighbour_nr; i++)
		commit_range_push(&walker->range, change->neighbour[i],
				  &side.ends.good);
	ret = run_hunting(walker, &side, &finding->refined);
	oid_list_release(&side.ends.good);
	return ret;
}

/*
 * Add the candidates' parents and the newest candidate, and return the latter.
 */
static size_t add_points_around(struct walker *walker,
				const struct oid_list *candidates)
{
	const struct commit_range *range = &walker->range;
	size_t commit = NO_COMMIT;
	const uint32_t *p;

	for (size_t i = 0; i < candidates->nr; i++) {
		commit = commit_range_find(range, &candidates->v[i]);
		if (commit == NO_COMMIT)
			continue;
		for_each_parent (p, &range->graph, commit) {
			const struct oid parent = commit_range_oid(range, *p);

			if (!oid_list_contains(candidates, &parent))
				add_point(walker, *p);
		}
	}
	add_point(walker, commit);
	return commit;
}

/* On a merge graph, several points can inherit a change from one commit. */
static bool is_known(const struct walker *walker, const struct finding *finding)
{
	for (const struct finding *old = walker->finding; old < finding;
	     old++) {
		if (!old->dropped && old->change.to == finding->change.to)
			return true;
	}
	return false;
}

/* The first neighbour whose verdict is that of `like`; else `like` itself. */
static size_t neighbour_like(const struct walk *walk,
			     const struct walk_change *change, size_t like)
{
	for (size_t i = 0; i < change->neighbour_nr; i++) {
		if (walk_find(walk, change->neighbour[i])->verdict ==
		    walk_find(walk, like)->verdict)
			return change->neighbour[i];
	}
	return like;
}

/* Move the finding to its culprit. The search outweighs the walk's own runs. */
static void move_to_culprit(struct walker *walker, struct finding *finding,
			    size_t culprit)
{
	const struct search_result *refined = &finding->refined;
	struct walk_change *change = &finding->change, near;

	if (!walk_change_at(&walker->walk, culprit, &near)) {
		near.from = neighbour_like(&walker->walk, &near, change->from);
		near.verdict = change->verdict;
		near.of_verdict = change->of_verdict;
		near.size = change->size;
	}
	if (refined->has_ratio && !near.of_verdict)
		near.size = 1 - fmin(refined->ratio, 1 / refined->ratio);
	near.commits = refined->candidates.nr;
	free(change->neighbour);
	*change = near;
	finding->dropped = is_known(walker, finding);
}

static int refine(struct walker *walker, struct finding *finding)
{
	const struct walk_change *change = &finding->change;
	const struct search_result *refined = &finding->refined;
	size_t culprit;

	if (!can_refine(walker, change)) {
		note("not refining %s", change_text(walker, change));
		note("that needs a 'measure' without a limit, and good commits");
		return 0;
	}
	note("refining %s", change_text(walker, change));
	if (run_search(walker, finding) < 0)
		return walker->session->time_limit.reached ? 0 : -1;
	if (refined->outcome != OUTCOME_FOUND &&
	    refined->outcome != OUTCOME_NARROWED) {
		warning("dropping %s", change_text(walker, change));
		warning("%s", refined->reason);
		finding->dropped = true;
	} else if ((culprit = add_points_around(
			    walker, &refined->candidates)) != NO_COMMIT) {
		if (probe_points(walker) < 0)
			return -1;
		move_to_culprit(walker, finding, culprit);
	}
	return 0;
}

/* Narrow each finding to its commit, or drop it. This may add findings. */
static int refine_all(struct walker *walker)
{
	const struct time_limit *limit = &walker->session->time_limit;

	for (size_t i = 0; i < walker->finding_nr; i++) {
		struct finding *finding = &walker->finding[i];

		if (!finding->dropped && !limit->reached &&
		    refine(walker, finding) < 0)
			return -1;
		/* Only a search can tell a doubtful change from the noise. */
		if (limit->reached && finding->refined.outcome == OUTCOME_OPEN)
			finding->dropped |= finding->change.doubtful;
		/* The new points, and the new runs, may show more. */
		if (i + 1 == walker->finding_nr)
			add_changes(walker, WORTH_A_SEARCH);
	}
	return 0;
}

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

/*
 * Make the commit of that name a point, and keep its first name, such as a tag.
 * An id is no name. Only an end may be on another branch.
 */
static int add_named_point(struct walker *walker, const char *name, bool is_end)
{
	struct oid oid;
	size_t commit;

	if (session_resolve(walker->session, name, &oid) < 0)
		return -1;
	if ((commit = commit_range_find(&walker->range, &oid)) != NO_COMMIT) {
		if (!walker->name[commit] && !after_prefix(oid.hex, name))
			walker->name[commit] = name;
		walk_add(&walker->walk, commit);
	} else if (is_end) {
		note("'%s' is on another branch, so the walk starts at the merge base",
		     name);
	} else {
		error("'%s' is not between the ends of the walk", name);
		hint("widen the range, or take it out of --commits");
		return -1;
	}
	return 0;
}

static int choose_points(struct walker *walker)
{
	const struct walk_options *options = walker->options;
	const struct range_words *ends = &options->ends;
	int ret = 0;

	walker->name = xcalloc(walker->range.graph.nr, sizeof(*walker->name));
	walk_init(&walker->walk, &walker->range.graph);
	walk_add_ends(&walker->walk);
	walk_add_steps(&walker->walk, options->steps);
	if (!options->steps && !options->commits.nr) {
		/* Under a limit, cover the range in ever smaller steps. */
		for (uint64_t steps = 2;
		     walker->session->time_limit.seconds > 0 &&
		     steps < walker->range.inside;
		     steps *= 2)
			walk_add_steps(&walker->walk, steps);
		walk_add_all(&walker->walk);
	}
	for (size_t i = 0; !ret && i < options->commits.nr; i++)
		ret = add_named_point(walker, options->commits.v[i], false);
	for (size_t i = 0; !ret && i < ends->good.nr; i++)
		ret = add_named_point(walker, ends->good.v[i], true);
	return !ret && ends->bad ? add_named_point(walker, ends->bad, true) :
				   ret;
}

static int open_journal(struct walker *walker, const struct pool_options *where)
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
	int ret = time_limit_reopen(session, &start, &walker->ends);
	size_t known_recipe = journal->current_recipe;

	if (!ret && !journal->started)
		ret = session_start(session, &start);
	free(start.bad_word);
	if (ret < 0 ||
	    (!journal->ends.good.nr &&
	     search_journal_put(journal, RECORD_ENDS, &walker->ends) < 0) ||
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
static int open_walk(struct walker *walker)
{
	const struct walk_options *options = walker->options;
	struct session *session = walker->session;
	const struct commit_range_query query = { &walker->ends,
						  options->first_parent };
	/* Refining a number keeps two builds at a time, in two trees. */
	bool compares = options->refine && session->recipe.has_open_measure;
	struct pool_options where =
		placement_pool(&options->placement,
			       compares || session->journal.start.worktree);

	where.pairs = compares;
	if (refuse_other_search(session, options) < 0 ||
	    repo_require_idle(session->repo) < 0 ||
	    range_words_resolve(&options->ends, session, &walker->ends) < 0 ||
	    commit_range_load(&walker->range, session->repo, &query) < 0 ||
	    choose_points(walker) < 0 ||
	    start_claim_tree(session, &where, options->placement.autostash) < 0)
		return -1;
	walker->ends.commits = walker->range.inside;
	return open_journal(walker, &where);
}

static int find_changes(struct walker *walker)
{
	const struct search_journal *journal = &walker->session->journal;

	note("walking %zu commits, ends included", walker->walk.nr);
	walker->session->hunt.ends = &walker->ends;
	if (hunted_update(walker->session) < 0)
		return -1;
	/*
	 * Give the plan the journal's runs of the points that the user asked
	 * for. Leave out the runs of --refine, so a resumed walk finds the same
	 * changes.
	 */
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (!strcmp(journal->probe[i].start.purpose, PURPOSE_WALK))
			observe(walker, &journal->probe[i]);
	}
	if (follow_hunt(walker) < 0 || probe_points(walker) < 0)
		return -1;
	add_changes(walker, 0);
	ARRAY_SORT(walker->finding, walker->finding_nr, by_rank);
	if (walker->options->refine && refine_all(walker) < 0)
		return -1;
	ARRAY_SORT(walker->finding, walker->finding_nr, by_rank);
	return 0;
}

static void fill_report(struct walker *walker, struct walk_report *report)
{
	report->is_time = walker->measures_time;
	for (size_t c = walker->range.graph.nr; c--;) {
		const struct walk_point *point = walk_find(&walker->walk, c);

		if (point && point->runs)
			*ARRAY_PUSH(report->row, report->row_nr,
				    report->row_alloc) = report_row(walker, c);
	}
	for (size_t i = 0; i < walker->finding_nr; i++) {
		struct finding *finding = &walker->finding[i];
		struct walk_report_change *change;

		if (finding->dropped)
			continue;
		change = ARRAY_PUSH(report->change, report->change_nr,
				    report->change_alloc);
		*change = report_change(walker, &finding->change);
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
	result->reason = xstrdup(count_text(report->change_nr, "change"));
	for (size_t i = 0; i < report->change_nr; i++) {
		struct strbuf *line = strbuf_temp();

		walk_report_add_change(line, walker->session->repo,
				       &report->change[i], report->is_time);
		strvec_push(&result->details, line->buf);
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
	int ret = open_walk(&walker) < 0 ? -1 : find_changes(&walker);

	if (pool_release(&walker.pool) < 0)
		ret = -1;
	if (!ret)
		ret = put_result(&walker, report);
	for (size_t i = 0; i < walker.finding_nr; i++) {
		free(walker.finding[i].change.neighbour);
		search_result_release(&walker.finding[i].refined);
	}
	session->hunt.ends = NULL;
	oid_list_release(&walker.ends.good);
	free(walker.finding);
	free(walker.name);
	walk_release(&walker.walk);
	commit_range_release(&walker.range);
	return ret;
}
