/* "walk --refine": bisect each change that the walk has found. */

#include "base/compat.h"
#include "bisect/bisect.h"
#include "search/search.h"
#include "session/hunted.h"
#include "walk/walk-internal.h"

/*
 * If the culprit explains only part of a change, the rest is searched too when
 * it is at least this share of the value. Without a limit, a value that drifts
 * slowly would have every commit probed.
 */
#define WORTH_A_SEARCH 0.02

/*
 * Hunt the tests that fail on the bad side of the change, for this search only.
 */
static int run_hunting(struct walker *walker, const struct side_search *side,
		       struct search_result *result)
{
	struct session *session = walker->session;
	struct oid fixed = side->ends.bad;
	const struct search_ends inverse = { .bad = side->ends.good.v[0],
					     .good = { &fixed, 1, 1 } };
	int ret;

	session->hunt.ends = side->inverted ? &inverse : &side->ends;
	ret = side_search_run(&walker->pool, side, result);
	session->hunt.ends = NULL;
	return hunted_update(session) < 0 ? -1 : ret;
}

static int run_search(struct walker *walker, struct finding *finding)
{
	const struct walk_change *change = &finding->change;
	const struct oid first = commit_range_oid(&walker->range,
						  change->neighbour[0]);
	struct side_search side = {
		.ends.bad = commit_range_oid(&walker->range, change->to),
		.first_parent = walker->options->first_parent,
		.inverted = change->of_verdict &&
			    change->verdict == VERDICT_GOOD,
	};
	int ret;

	oid_list_push(&side.ends.good, &first);
	for (size_t i = 1; i < change->neighbour_nr; i++)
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
				walker_add_point(walker, *p);
		}
	}
	walker_add_point(walker, commit);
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
	walk_change_release(change);
	*change = near;
	finding->dropped = is_known(walker, finding);
}

static int probe_around_culprit(struct walker *walker, struct finding *finding)
{
	size_t culprit = add_points_around(walker,
					   &finding->refined.candidates);

	if (culprit == NO_COMMIT)
		return 0;
	if (walker_probe_points(walker) < 0)
		return -1;
	move_to_culprit(walker, finding, culprit);
	return 0;
}

static int refine(struct walker *walker, struct finding *finding,
		  const char *name)
{
	enum outcome outcome;

	if (!walker_can_refine(walker, &finding->change)) {
		note("not refining %s", name);
		note("that needs a 'measure' without a limit, and good commits");
		return 0;
	}
	note("refining %s", name);
	if (run_search(walker, finding) < 0)
		return walker->session->time_limit.reached ? 0 : -1;
	outcome = finding->refined.outcome;
	if (outcome == OUTCOME_FOUND || outcome == OUTCOME_NARROWED)
		return probe_around_culprit(walker, finding);
	warning("dropping %s", name);
	warning("%s", finding->refined.reason);
	finding->dropped = true;
	return 0;
}

int walker_refine(struct walker *walker)
{
	const struct time_limit *limit = &walker->session->time_limit;
	int ret = 0;

	for (size_t i = 0; !ret && i < walker->finding_nr; i++) {
		struct finding *finding = &walker->finding[i];
		char *name = walker_phrase(walker, &finding->change);

		if (!finding->dropped && !limit->reached)
			ret = refine(walker, finding, name);
		/* Only a search can tell a doubtful change from the noise. */
		if (limit->reached && finding->refined.outcome == OUTCOME_OPEN)
			finding->dropped |= finding->change.doubtful;
		free(name);
		/* The new points, and the new runs, may show more. */
		if (!ret && i + 1 == walker->finding_nr)
			walker_add_changes(walker, WORTH_A_SEARCH);
	}
	return ret;
}
