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
			       const struct posterior_row *row)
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

void gains_init(struct gains *gains, const struct posterior *posterior,
		const struct ancestor_counts *ancestors)
{
	struct addition *by_row = xcalloc(posterior->row_nr, sizeof(*by_row));
	double overall = posterior_overall_rate(posterior);
	size_t nr = posterior->graph->nr;

	gains->failure = posterior->no_change * overall;
	gains->noise = posterior->no_change * stats_entropy(overall);
	for (size_t i = 1; i < posterior->row_nr; i++) {
		if (posterior->row[i].probability > NEGLIGIBLE)
			by_row[i] = add_row(gains, &posterior->row[i]);
	}
	gains->more_failure = xrealloc_array(NULL, nr, 2 * sizeof(double));
	gains->more_noise = gains->more_failure + nr;
	for (size_t c = 0; c < nr; c++) {
		const struct addition *own = &by_row[posterior->row_of[c]];
		double prior = posterior_prior(posterior, c);

		gains->more_failure[c] = own->failure * prior;
		gains->more_noise[c] = own->noise * prior;
	}
	ancestor_counts_sum(ancestors, gains->more_failure, 0, nr);
	ancestor_counts_sum(ancestors, gains->more_noise, 0, nr);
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
