#include "base/compat.h"
#include "plan/flaky-model.h"

static const double rates[POSTERIOR_RATES] = { 0,   .02, .05, .09, .15, .24,
					       .36, .5,	 .67, .83, .95, 1 };

/* Most tests never fail without the bug, and many always fail with it. */
#define PRIOR_NEVER_FAILS 4
#define PRIOR_ALWAYS_FAILS 2

/* No likelihood falls below this, so that we never divide by 0. */
#define LEAST 1e-100

/* Sum over the pairs of rates in which the bad one is the higher. */
static void sum_row(struct posterior_row *row)
{
	double lower = 0, lower_rate = 0, total = 0, good = 0, bad = 0;

	for (size_t i = 1; i < POSTERIOR_RATES; i++) {
		lower += row->good[i - 1];
		lower_rate += row->good[i - 1] * rates[i - 1];
		total += lower * row->bad[i];
		good += lower_rate * row->bad[i];
		bad += lower * row->bad[i] * rates[i];
	}
	row->probability = total * row->prior;
	row->good_rate = good / total;
	row->bad_rate = bad / total;
}

static void set_priors(struct posterior_row *row, double probability)
{
	for (size_t i = 0; i < POSTERIOR_RATES; i++)
		row->good[i] = row->bad[i] = 1;
	row->good[0] = PRIOR_NEVER_FAILS;
	row->bad[POSTERIOR_RATES - 1] = PRIOR_ALWAYS_FAILS;
	sum_row(row);
	for (size_t i = 0; i < POSTERIOR_RATES; i++)
		row->good[i] *= probability / row->probability;
	sum_row(row);
}

struct posterior *posterior_new(const struct range *range)
{
	const struct graph *graph = range->graph;
	struct posterior *posterior = xcalloc(1, sizeof(*posterior));
	struct posterior_row *all;

	posterior->graph = graph;
	posterior->row_of = xcalloc(graph->nr, sizeof(*posterior->row_of));
	posterior->row = xcalloc(2, sizeof(*posterior->row));
	posterior->row_nr = posterior->row_alloc = 2;
	posterior->likeliest = all = &posterior->row[1];
	posterior->no_change = 0.5;
	posterior->last = NO_COMMIT;
	posterior->under_last = xcalloc(graph->nr, 1);
	for (size_t c = 0; c < graph->nr; c++) {
		if ((graph->flags[c] & COMMIT_OUTSIDE) ||
		    !range_has(range, c, RANGE_ON_PATH))
			continue;
		posterior->row_of[c] = 1;
		all->nr++;
		all->prior += posterior_prior(posterior, c);
	}
	set_priors(all, 1 - posterior->no_change);
	return posterior;
}

void posterior_free(struct posterior *posterior)
{
	if (!posterior)
		return;
	free(posterior->row_of);
	free(posterior->row);
	free(posterior->under_last);
	free(posterior);
}

/* Split each row that holds both ancestors of `commit` and other commits. */
static void split_rows(struct posterior *posterior, size_t commit)
{
	unsigned char *under = posterior->under_last;
	uint32_t *twin = xcalloc(posterior->row_nr, sizeof(*twin));
	struct posterior_row *row;

	posterior->last = commit;
	memset(under, 0, posterior->graph->nr);
	under[commit] = 1;
	graph_spread_down(posterior->graph, under, 1);
	row = ARRAY_GROW(posterior->row, 2 * posterior->row_nr,
			 posterior->row_alloc);
	for (size_t c = 0; c < posterior->graph->nr; c++) {
		uint32_t from = posterior->row_of[c], to = twin[from];

		if (!from || under[c] == under[row[from].commit])
			continue;
		if (!to) {
			to = twin[from] = (uint32_t)posterior->row_nr++;
			row[to] = row[from];
			row[to].commit = c;
			row[to].nr = 0;
			row[to].prior = 0;
		}
		posterior->row_of[c] = to;
		row[from].nr--;
		row[from].prior -= posterior_prior(posterior, c);
		row[to].nr++;
		row[to].prior += posterior_prior(posterior, c);
	}
	for (size_t i = 1; i < posterior->row_nr; i++)
		sum_row(&row[i]);
	free(twin);
}

double posterior_overall_rate(const struct posterior *posterior)
{
	return ((double)posterior->failures + 0.5) /
	       ((double)posterior->runs + 1);
}

static double chance_of(double rate, bool failed)
{
	return failed ? rate : 1 - rate;
}

/* The probability of this verdict, given the earlier runs. */
static double predicted_probability(const struct posterior *posterior,
				    bool failed)
{
	double chance = posterior->no_change *
			chance_of(posterior_overall_rate(posterior), failed);

	for (size_t i = 1; i < posterior->row_nr; i++) {
		const struct posterior_row *row = &posterior->row[i];
		bool has_bug = posterior->under_last[row->commit];

		chance += row->probability *
			  chance_of(has_bug ? row->bad_rate : row->good_rate,
				    failed);
	}
	return fmax(chance, LEAST);
}

void posterior_update(struct posterior *posterior, size_t commit, bool failed)
{
	double factor[POSTERIOR_RATES], expected;

	if (commit != posterior->last)
		split_rows(posterior, commit);
	expected = predicted_probability(posterior, failed);
	for (size_t i = 0; i < POSTERIOR_RATES; i++)
		factor[i] = chance_of(rates[i], failed) / expected;
	posterior->no_change *=
		chance_of(posterior_overall_rate(posterior), failed) / expected;
	posterior->no_change = fmax(posterior->no_change, LEAST);
	posterior->runs++;
	posterior->failures += failed;
	posterior->likeliest = &posterior->row[1];
	for (size_t i = 1; i < posterior->row_nr; i++) {
		struct posterior_row *row = &posterior->row[i];
		double *weight = posterior->under_last[row->commit] ? row->bad :
								      row->good;

		for (size_t r = 0; r < POSTERIOR_RATES; r++)
			weight[r] = weight[r] * factor[r] > LEAST ?
					    weight[r] * factor[r] :
					    LEAST;
		sum_row(row);
		if (row->probability > posterior->likeliest->probability)
			posterior->likeliest = row;
	}
}

double posterior_of(const struct posterior *posterior, size_t commit)
{
	const struct posterior_row *row =
		&posterior->row[posterior->row_of[commit]];

	if (!posterior->row_of[commit])
		return 0;
	return row->probability * posterior_prior(posterior, commit) /
	       row->prior;
}

/* What the posterior of a flaky search says of each commit. */

bool flaky_is_skipped(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	return plan_is_skipped(plan, commit) ||
	       (!tally->today.good && failure_is_other(plan, commit));
}

/* The model leaves out old fork points, since they may have an older bug. */
bool flaky_is_modelled(const struct plan *plan, size_t commit)
{
	return plan->flaky->row_of[commit] ||
	       plan_flagged(plan, commit, COMMIT_ANCHOR);
}

static bool has_older_bug(const struct plan *plan, size_t commit)
{
	return plan_flagged(plan, commit, COMMIT_OUTSIDE) &&
	       plan_commit_status(plan, commit) == COMMIT_IS_BAD;
}

static enum commit_status assumed_status(const struct plan *plan, size_t commit,
					 bool has_bug)
{
	if (has_older_bug(plan, commit))
		return COMMIT_IS_BAD;
	if (flaky_is_skipped(plan, commit))
		return COMMIT_IS_SKIP;
	if (!plan_tally(plan, commit)->today.runs)
		return COMMIT_IS_UNKNOWN;
	return has_bug ? COMMIT_IS_BAD : COMMIT_IS_GOOD;
}

void flaky_assume(struct plan *plan, const struct posterior_row *row)
{
	unsigned char *has_bug = xcalloc(plan->graph->nr, 1);
	struct range *range = &plan->range;

	has_bug[row->commit] = 1;
	graph_spread_up(plan->graph, has_bug, 1);
	for (const struct tally *t = plan->tallies; t; t = t->next)
		range_set(range, t->commit,
			  assumed_status(plan, t->commit, has_bug[t->commit]));
	free(has_bug);
	range_update(range);

	/* The likeliest row varies, so count all misses, not a streak. */
	range->misses = 0;
	for (const struct tally *t = plan->tallies; t; t = t->next)
		range->misses += range_has(range, t->commit, RANGE_CANDIDATE) &&
				 range_is_between_skips(range, t->commit);
	range_count_open(range);
}

enum rule_action flaky_start_over(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (!has_older_bug(plan, t->commit))
			range_set(&plan->range, t->commit, COMMIT_IS_UNKNOWN);
	}
	range_update(&plan->range);
	posterior_free(plan->flaky);
	plan->flaky = posterior_new(&plan->range);
	plan->flaky->signatures = plan_tally(plan, BAD_END)->signature_nr;
	plan->suspect = NO_COMMIT;
	return RULE_AGAIN;
}
