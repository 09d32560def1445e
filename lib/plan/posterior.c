#include "base/compat.h"
#include "base/alloc.h"
#include "plan/posterior.h"

static const double rates[BELIEF_RATES] = { 0,	 .02, .05, .09, .15, .24,
					    .36, .5,  .67, .83, .95, 1 };

/* Most tests never fail without the bug, and many always fail with it. */
#define PRIOR_NEVER_FAILS 4
#define PRIOR_ALWAYS_FAILS 2

/* Nothing is ever quite ruled out, so that there is never 0 to divide by. */
#define LEAST 1e-100

/* Sum over the pairs of rates in which the bad one is the higher. */
static void sum_row(struct belief_row *row)
{
	double lower = 0, lower_rate = 0, total = 0, good = 0, bad = 0;

	for (size_t i = 1; i < BELIEF_RATES; i++) {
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

static void set_priors(struct belief_row *row, double probability)
{
	for (size_t i = 0; i < BELIEF_RATES; i++)
		row->good[i] = row->bad[i] = 1;
	row->good[0] = PRIOR_NEVER_FAILS;
	row->bad[BELIEF_RATES - 1] = PRIOR_ALWAYS_FAILS;
	sum_row(row);
	for (size_t i = 0; i < BELIEF_RATES; i++)
		row->good[i] *= probability / row->probability;
	sum_row(row);
}

void belief_init(struct belief *belief, const struct range *range)
{
	const struct graph *graph = range->graph;

	*belief = (struct belief){
		.graph = graph,
		.row_of = xcalloc(graph->nr, sizeof(*belief->row_of)),
		.row = xcalloc(2, sizeof(*belief->row)),
		.row_nr = 2,
		.row_alloc = 2,
		.leader = 1,
		.no_change = 0.5,
		.last = NO_COMMIT,
		.under_last = xcalloc(graph->nr, 1),
	};
	for (size_t c = 0; c < graph->nr; c++) {
		if ((graph->flags[c] & COMMIT_OUTSIDE) ||
		    !range_has(range, c, RANGE_ON_PATH))
			continue;
		belief->row_of[c] = 1;
		belief->row[1].nr++;
		belief->row[1].prior += belief_prior(belief, c);
	}
	set_priors(&belief->row[1], 1 - belief->no_change);
}

void belief_release(struct belief *belief)
{
	free(belief->row_of);
	free(belief->row);
	free(belief->under_last);
}

/* Move `commit` to a row's twin, which is made when it is first needed. */
static void move_to_twin(struct belief *belief, size_t commit, uint32_t *twin)
{
	size_t from = belief->row_of[commit];
	double prior = belief_prior(belief, commit);

	if (!*twin) {
		ARRAY_GROW(belief->row, belief->row_nr + 1, belief->row_alloc);
		*twin = (uint32_t)belief->row_nr++;
		belief->row[*twin] = belief->row[from];
		belief->row[*twin].nr = 0;
		belief->row[*twin].prior = 0;
		belief->row[*twin].commit = commit;
	}
	belief->row_of[commit] = *twin;
	belief->row[from].nr--;
	belief->row[from].prior -= prior;
	belief->row[*twin].nr++;
	belief->row[*twin].prior += prior;
}

/* See to it that each row is wholly among the ancestors of `commit`, or not. */
static void split_rows(struct belief *belief, size_t commit)
{
	unsigned char *under = belief->under_last;
	uint32_t *twin = xcalloc(belief->row_nr, sizeof(*twin));
	size_t nr = belief->graph->nr;

	memset(under, 0, nr);
	under[commit] = 1;
	graph_spread_down(belief->graph, under, 1);
	for (size_t c = 0; c < nr; c++) {
		size_t row = belief->row_of[c];

		if (row && under[c] != under[belief->row[row].commit])
			move_to_twin(belief, c, &twin[row]);
	}
	free(twin);
	belief->last = commit;
}

double belief_overall_rate(const struct belief *belief)
{
	return ((double)belief->failures + 0.5) / ((double)belief->runs + 1);
}

static double chance_of(double rate, bool failed)
{
	return failed ? rate : 1 - rate;
}

/* How likely the outcome was, going by the runs before it. */
static double foresight(const struct belief *belief, bool failed)
{
	double chance = belief->no_change *
			chance_of(belief_overall_rate(belief), failed);

	for (size_t i = 1; i < belief->row_nr; i++) {
		const struct belief_row *row = &belief->row[i];
		bool has_bug = belief->under_last[row->commit];

		chance += row->probability *
			  chance_of(has_bug ? row->bad_rate : row->good_rate,
				    failed);
	}
	return fmax(chance, LEAST);
}

static void weigh_rates(double *weight, const double *factor)
{
	for (size_t i = 0; i < BELIEF_RATES; i++) {
		double product = weight[i] * factor[i];

		weight[i] = product > LEAST ? product : LEAST;
	}
}

void belief_update(struct belief *belief, size_t commit, bool failed)
{
	double factor[BELIEF_RATES], expected;

	if (commit != belief->last) {
		split_rows(belief, commit);
		for (size_t i = 1; i < belief->row_nr; i++)
			sum_row(&belief->row[i]);
	}
	expected = foresight(belief, failed);
	for (size_t i = 0; i < BELIEF_RATES; i++)
		factor[i] = chance_of(rates[i], failed) / expected;
	belief->no_change *= chance_of(belief_overall_rate(belief), failed) /
			     expected;
	belief->no_change = fmax(belief->no_change, LEAST);
	belief->runs++;
	belief->failures += failed;
	belief->leader = 1;
	for (size_t i = 1; i < belief->row_nr; i++) {
		struct belief_row *row = &belief->row[i];

		weigh_rates(belief->under_last[row->commit] ? row->bad :
							      row->good,
			    factor);
		sum_row(row);
		if (row->probability > belief->row[belief->leader].probability)
			belief->leader = i;
	}
}

double belief_in(const struct belief *belief, size_t commit)
{
	const struct belief_row *row = &belief->row[belief->row_of[commit]];

	if (!belief->row_of[commit])
		return 0;
	return row->probability * belief_prior(belief, commit) / row->prior;
}
