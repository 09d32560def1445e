/* Choose the next run of a flaky search: the most information per second. */

#include "base/compat.h"
#include "plan/flaky.h"
#include "plan/stats.h"

/* A commit stays worth running for about 1 / (STAY * its gain) runs. */
#define STAY 4.5

/* A suspect this likely is built fresh at once, which may save a build. */
#define LIKELY 0.015

/*
 * At a suspect this likely, or its parent, we stay this many times longer
 * before we build another commit, because coming back would cost a build.
 */
#define VERY_LIKELY 0.3
#define STAY_LONGER 4

/* Commits whose chances of failing differ by less than this share are alike. */
#define ALIKE 0.002

/* A row less likely than this is ignored. */
#define NEGLIGIBLE 1e-12

/*
 * The gain of a run is the information that it is expected to give about the
 * culprit: the entropy of its verdict now (from `failure`), less the entropy
 * that would remain if we knew the culprit (`noise`).
 */
struct gains {
	/* The values for a commit with no suspect among its ancestors. */
	double failure, noise;

	/* For each commit, what its ancestors add to those values. */
	double *more_failure, *more_noise;
};

struct addition {
	double failure, noise;
};

/*
 * Add a row with that probability to `gains`, and return what it adds per unit
 * of its `weight`.
 */
static struct addition add_row(struct gains *gains,
			       const struct posterior_row *row,
			       double probability, double weight)
{
	double good_noise = stats_entropy(row->good_rate);

	gains->failure += probability * row->good_rate;
	gains->noise += probability * good_noise;
	return (struct addition){
		probability / weight * (row->bad_rate - row->good_rate),
		probability / weight *
			(stats_entropy(row->bad_rate) - good_noise),
	};
}

static double weighted_prior(const struct posterior *posterior, size_t commit)
{
	return posterior_prior(posterior, commit) *
	       graph_weight(posterior->graph, commit);
}

/*
 * The posterior decides when to stop, so it knows nothing of the commits'
 * weights. They come in here, and shift the probability between its rows.
 */
static struct addition *add_rows(struct gains *gains,
				 const struct posterior *posterior)
{
	struct addition *by_row = xcalloc(posterior->row_nr, sizeof(*by_row));
	double *weight = xcalloc(posterior->row_nr, sizeof(*weight));
	const struct posterior_row *row = posterior->row;
	double plain = 0, weighted = 0;

	for (size_t c = 0; c < posterior->graph->nr; c++)
		weight[posterior->row_of[c]] += weighted_prior(posterior, c);
	for (size_t i = 1; i < posterior->row_nr; i++) {
		plain += row[i].probability;
		weighted += row[i].probability * (weight[i] / row[i].prior);
	}
	for (size_t i = 1; i < posterior->row_nr; i++) {
		double shift = weight[i] / row[i].prior * (plain / weighted);

		if (row[i].probability > NEGLIGIBLE)
			by_row[i] = add_row(gains, &row[i],
					    row[i].probability * shift,
					    weight[i]);
	}
	free(weight);
	return by_row;
}

static void gains_init(struct gains *gains, const struct posterior *posterior,
		       const struct ancestor_counts *ancestors)
{
	struct addition *by_row;
	double overall = posterior_overall_rate(posterior);
	size_t nr = posterior->graph->nr;

	gains->failure = posterior->no_change * overall;
	gains->noise = posterior->no_change * stats_entropy(overall);
	by_row = add_rows(gains, posterior);
	gains->more_failure = xrealloc_array(NULL, nr, 2 * sizeof(double));
	gains->more_noise = gains->more_failure + nr;
	for (size_t c = 0; c < nr; c++) {
		const struct addition *own = &by_row[posterior->row_of[c]];
		double prior = weighted_prior(posterior, c);

		gains->more_failure[c] = own->failure * prior;
		gains->more_noise[c] = own->noise * prior;
	}
	ancestor_counts_sum(ancestors, gains->more_failure, 0, nr);
	ancestor_counts_sum(ancestors, gains->more_noise, 0, nr);
	free(by_row);
}

static void gains_release(struct gains *gains)
{
	free(gains->more_failure);
}

/* In bits. */
static double gain_of(const struct gains *gains, size_t commit)
{
	return stats_entropy(gains->failure + gains->more_failure[commit]) -
	       gains->noise - gains->more_noise[commit];
}

/*
 * Estimate the share of the gain of `commit` that is left after a run on
 * `other`. The two overlap more if they divide the suspects alike, and if
 * `other` has a high gain.
 */
static double gain_left_by(const struct gains *gains, size_t commit,
			   size_t other)
{
	const double *more = gains->more_failure;
	double distance = fabs(more[commit] - more[other]);

	if (2 * distance >= more[BAD_END])
		return 1;
	return 1 - gain_of(gains, other) * (1 - 2 * distance / more[BAD_END]);
}

struct choice {
	size_t commit;
	double gain;
};

struct chooser {
	struct plan *plan;
	const struct posterior *posterior;
	const struct slot_usage *slots;
	struct gains gains;
	bool *has_skip; /* for each row */

	/* The best commit among those in a slot, prebuilt, and yet to build. */
	struct choice held, cheap, built;
};

static bool can_run(const struct chooser *chooser, size_t commit)
{
	return !flaky_is_skipped(chooser->plan, commit) &&
	       flaky_is_modelled(chooser->plan, commit);
}

static void offer(const struct chooser *chooser, struct choice *best,
		  size_t commit)
{
	const struct slot_usage *slots = chooser->slots;
	double gain = gain_of(&chooser->gains, commit);

	for (size_t i = 0; i < slots->nr && gain > best->gain; i++) {
		if (slots->slot[i].busy && slots->slot[i].commit != NO_COMMIT)
			gain *= gain_left_by(&chooser->gains, commit,
					     slots->slot[i].commit);
	}
	if (gain > best->gain)
		*best = (struct choice){ commit, gain };
}

static void offer_build(struct chooser *chooser, size_t commit)
{
	bool cheap = plan_flagged(chooser->plan, commit, COMMIT_PREBUILT);

	offer(chooser, cheap ? &chooser->cheap : &chooser->built, commit);
}

static void offer_slots(struct chooser *chooser)
{
	for (size_t i = 0; i < chooser->slots->nr; i++) {
		const struct plan_slot *slot = &chooser->slots->slot[i];

		if (!slot->busy && slot->commit != NO_COMMIT &&
		    (slot->fresh || !chooser->plan->evidence.only_fresh) &&
		    can_run(chooser, slot->commit))
			offer(chooser, &chooser->held, slot->commit);
	}
}

/* Returns the likeliest row that has a skipped commit, or 0. */
static size_t find_skips(struct chooser *chooser)
{
	const struct posterior *posterior = chooser->posterior;
	const struct evidence *evidence = &chooser->plan->evidence;
	size_t likeliest = 0;

	for (size_t i = 0; i < evidence->tally_nr; i++) {
		size_t commit = evidence->tally[i].commit;
		size_t row = posterior->row_of[commit];

		if (!row || commit == BAD_END ||
		    !flaky_is_skipped(chooser->plan, commit))
			continue;
		chooser->has_skip[row] = true;
		if (posterior->row[row].probability >
		    posterior->row[likeliest].probability)
			likeliest = row;
	}
	return likeliest;
}

/* A commit near a skip is probably skipped too: choose as exact.c would. */
static size_t pick_around_skips(struct plan *plan,
				const struct slot_usage *slots, size_t row)
{
	struct costs costs;

	flaky_assume(plan, row);
	evidence_costs(&plan->evidence, &costs);
	return choose_next_commit(&plan->range, &plan->ancestors, slots,
				  &costs);
}

/* Whether weights make the commit alone much of what its ancestors add. */
static bool is_heavy(const struct chooser *chooser, size_t commit)
{
	const struct graph *graph = chooser->plan->graph;
	const double *failure = chooser->gains.more_failure;

	return graph->weight && graph_parent_nr(graph, commit) == 1 &&
	       failure[commit] - failure[graph->parent[graph->start[commit]]] >
		       ALIKE * failure[BAD_END];
}

static void offer_builds(struct chooser *chooser)
{
	struct plan *plan = chooser->plan;
	const double *failure = chooser->gains.more_failure;
	size_t skip_row = find_skips(chooser), commit;
	double last = -1;

	for (size_t c = 0; c < plan->graph->nr; c++) {
		bool known = c == BAD_END || plan_has_probed(plan, c);

		if (!known && chooser->has_skip[chooser->posterior->row_of[c]])
			continue;
		if (!known &&
		    fabs(failure[c] - last) < ALIKE * failure[BAD_END] &&
		    !plan_flagged(plan, c, COMMIT_PREBUILT) &&
		    !is_heavy(chooser, c))
			continue;
		if (!can_run(chooser, c))
			continue;
		offer_build(chooser, c);
		last = failure[c];
	}
	if (!skip_row)
		return;
	commit = pick_around_skips(plan, chooser->slots, skip_row);
	if (commit != NO_COMMIT)
		offer_build(chooser, commit);
}

/* Whether `commit` is a suspect at least that likely, or a parent of one. */
static bool borders_suspect(const struct posterior *posterior, size_t commit,
			    double likely)
{
	const uint32_t *p;

	if (posterior_of(posterior, commit) >= likely)
		return true;
	for (size_t child = 0; child < commit; child++) {
		for_each_parent (p, posterior->graph, child) {
			if (*p == commit &&
			    posterior_of(posterior, child) >= likely)
				return true;
		}
	}
	return false;
}

/* The gain per run, discounted by the time that it takes to switch commits. */
static double worth(double gain, double move_seconds, const struct costs *costs)
{
	if (gain <= 0)
		return gain;
	return gain / (1 + STAY * gain * move_seconds / costs->run);
}

static size_t best_commit(struct chooser *chooser)
{
	struct costs costs;
	double cheap, built;

	evidence_costs(&chooser->plan->evidence, &costs);
	offer_slots(chooser);
	offer_builds(chooser);
	if (chooser->held.commit != NO_COMMIT &&
	    borders_suspect(chooser->posterior, chooser->held.commit,
			    VERY_LIKELY))
		costs.build *= STAY_LONGER;
	cheap = worth(chooser->cheap.gain, costs.fetch, &costs);
	built = worth(chooser->built.gain, costs.build, &costs);
	if (chooser->held.gain >= fmax(cheap, built))
		return chooser->held.commit;
	return cheap >= built ? chooser->cheap.commit : chooser->built.commit;
}

bool flaky_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need)
{
	const struct choice none = { NO_COMMIT, -HUGE_VAL };
	const struct posterior *posterior = &plan->flaky->posterior;
	struct chooser chooser = { .plan = plan,
				   .posterior = posterior,
				   .slots = slots,
				   .held = none,
				   .cheap = none,
				   .built = none };

	*need = (struct need){ .purpose = PURPOSE_SEARCH };
	if (plan->flaky->finding_edges) {
		need->commit = pick_around_skips(plan, slots,
						 posterior->likeliest_row);
		return need->commit != NO_COMMIT;
	}
	gains_init(&chooser.gains, posterior, &plan->ancestors);
	chooser.has_skip = xcalloc(posterior->row_nr,
				   sizeof(*chooser.has_skip));
	need->commit = best_commit(&chooser);
	need->fresh = plan->options.confirm &&
		      need->commit != chooser.held.commit &&
		      borders_suspect(posterior, need->commit, LIKELY);
	free(chooser.has_skip);
	gains_release(&chooser.gains);
	return need->commit != NO_COMMIT;
}
