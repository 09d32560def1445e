#include "base/compat.h"
#include "plan/posterior.h"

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

void posterior_init(struct posterior *posterior, const struct range *range)
{
	const struct graph *graph = range->graph;

	*posterior = (struct posterior){
		.graph = graph,
		.row_of = xcalloc(graph->nr, sizeof(*posterior->row_of)),
		.row = xcalloc(2, sizeof(*posterior->row)),
		.row_nr = 2,
		.row_alloc = 2,
		.likeliest_row = 1,
		.no_change = 0.5,
		.last = NO_COMMIT,
		.under_last = xcalloc(graph->nr, 1),
	};
	for (size_t c = 0; c < graph->nr; c++) {
		if ((graph->flags[c] & COMMIT_OUTSIDE) ||
		    !range_has(range, c, RANGE_ON_PATH))
			continue;
		posterior->row_of[c] = 1;
		posterior->row[1].nr++;
		posterior->row[1].prior += posterior_prior(posterior, c);
	}
	set_priors(&posterior->row[1], 1 - posterior->no_change);
}

void posterior_release(struct posterior *posterior)
{
	free(posterior->row_of);
	free(posterior->row);
	free(posterior->under_last);
}

/* Move `commit` to the row split off from its own; create that if needed. */
static void move_to_split_row(struct posterior *posterior, size_t commit,
			      uint32_t *twin)
{
	size_t from = posterior->row_of[commit];
	double prior = posterior_prior(posterior, commit);

	if (!*twin) {
		ARRAY_GROW(posterior->row, posterior->row_nr + 1,
			   posterior->row_alloc);
		*twin = (uint32_t)posterior->row_nr++;
		posterior->row[*twin] = posterior->row[from];
		posterior->row[*twin].nr = 0;
		posterior->row[*twin].prior = 0;
		posterior->row[*twin].commit = commit;
	}
	posterior->row_of[commit] = *twin;
	posterior->row[from].nr--;
	posterior->row[from].prior -= prior;
	posterior->row[*twin].nr++;
	posterior->row[*twin].prior += prior;
}

/* Split each row that holds both ancestors of `commit` and other commits. */
static void split_rows(struct posterior *posterior, size_t commit)
{
	unsigned char *under = posterior->under_last;
	uint32_t *twin = xcalloc(posterior->row_nr, sizeof(*twin));
	size_t nr = posterior->graph->nr;

	memset(under, 0, nr);
	under[commit] = 1;
	graph_spread_down(posterior->graph, under, 1);
	for (size_t c = 0; c < nr; c++) {
		size_t row = posterior->row_of[c];

		if (row && under[c] != under[posterior->row[row].commit])
			move_to_split_row(posterior, c, &twin[row]);
	}
	free(twin);
	posterior->last = commit;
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

static void weigh_rates(double *weight, const double *factor)
{
	for (size_t i = 0; i < POSTERIOR_RATES; i++) {
		double product = weight[i] * factor[i];

		weight[i] = product > LEAST ? product : LEAST;
	}
}

void posterior_update(struct posterior *posterior, size_t commit, bool failed)
{
	double factor[POSTERIOR_RATES], expected;

	if (commit != posterior->last) {
		split_rows(posterior, commit);
		for (size_t i = 1; i < posterior->row_nr; i++)
			sum_row(&posterior->row[i]);
	}
	expected = predicted_probability(posterior, failed);
	for (size_t i = 0; i < POSTERIOR_RATES; i++)
		factor[i] = chance_of(rates[i], failed) / expected;
	posterior->no_change *=
		chance_of(posterior_overall_rate(posterior), failed) / expected;
	posterior->no_change = fmax(posterior->no_change, LEAST);
	posterior->runs++;
	posterior->failures += failed;
	posterior->likeliest_row = 1;
	for (size_t i = 1; i < posterior->row_nr; i++) {
		struct posterior_row *row = &posterior->row[i];

		weigh_rates(posterior->under_last[row->commit] ? row->bad :
								 row->good,
			    factor);
		sum_row(row);
		if (row->probability >
		    posterior->row[posterior->likeliest_row].probability)
			posterior->likeliest_row = i;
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
