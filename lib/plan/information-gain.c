#include "base/compat.h"
#include "base/alloc.h"
#include "plan/information-gain.h"
#include "plan/stats.h"

/* A row less likely than this has no say in what is run next. */
#define NEGLIGIBLE 1e-12

struct addition {
	double failure, noise;
};

/* Count in a row, and return what it adds for each unit of its prior. */
static struct addition add_row(struct gains *gains,
			       const struct belief_row *row)
{
	double good_noise = stats_entropy(row->good_rate);
	double weight = row->probability / row->prior;

	gains->failure += row->probability * row->good_rate;
	gains->noise += row->probability * good_noise;
	return (struct addition){
		weight * (row->bad_rate - row->good_rate),
		weight * (stats_entropy(row->bad_rate) - good_noise),
	};
}

void gains_init(struct gains *gains, const struct belief *belief,
		const struct reach *reach)
{
	struct addition *by_row = xcalloc(belief->row_nr, sizeof(*by_row));
	double overall = belief_overall_rate(belief);
	size_t nr = belief->graph->nr;

	gains->failure = belief->no_change * overall;
	gains->noise = belief->no_change * stats_entropy(overall);
	for (size_t i = 1; i < belief->row_nr; i++) {
		if (belief->row[i].probability > NEGLIGIBLE)
			by_row[i] = add_row(gains, &belief->row[i]);
	}
	gains->more_failure = xrealloc_array(NULL, nr, 2 * sizeof(double));
	gains->more_noise = gains->more_failure + nr;
	for (size_t c = 0; c < nr; c++) {
		const struct addition *own = &by_row[belief->row_of[c]];
		double prior = belief_prior(belief, c);

		gains->more_failure[c] = own->failure * prior;
		gains->more_noise[c] = own->noise * prior;
	}
	reach_sum(reach, gains->more_failure, 0, nr);
	reach_sum(reach, gains->more_noise, 0, nr);
	free(by_row);
}

void gains_release(struct gains *gains)
{
	free(gains->more_failure);
}

double gain_of(const struct gains *gains, size_t commit)
{
	return stats_entropy(gains->failure + gains->more_failure[commit]) -
	       gains->noise - gains->more_noise[commit];
}

/*
 * A rule of thumb: two runs overlap as far as they divide the suspects alike,
 * and as far as one alone would settle the matter.
 */
double gain_left_by(const struct gains *gains, size_t commit, size_t other)
{
	const double *more = gains->more_failure;
	double distance = fabs(more[commit] - more[other]);

	if (2 * distance >= more[BAD_END])
		return 1;
	return 1 - gain_of(gains, other) * (1 - 2 * distance / more[BAD_END]);
}
