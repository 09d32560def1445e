/* Choose the next run of a flaky search: the most information per second. */

#include "base/compat.h"
#include "plan/flaky-model.h"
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

/* A row's weight, and what it adds to the gains for each unit of that. */
struct share {
	double weight, failure, noise;
};

static double weighted_prior(const struct posterior *posterior, size_t commit)
{
	const double *weight = posterior->graph->weight;

	return posterior_prior(posterior, commit) *
	       (weight ? weight[commit] : 1);
}

/*
 * The posterior decides when to stop, so it knows nothing of the commits'
 * weights. They come in here, and shift the probability between its rows.
 */
static void add_rows(struct gains *gains, const struct posterior *posterior,
		     struct share *share)
{
	const struct posterior_row *row = posterior->row;
	double plain = 0, weighted = 0;

	for (size_t c = 0; c < posterior->graph->nr; c++)
		share[posterior->row_of[c]].weight += weighted_prior(posterior,
								     c);
	for (size_t i = 1; i < posterior->row_nr; i++) {
		plain += row[i].probability;
		weighted += row[i].probability *
			    (share[i].weight / row[i].prior);
	}
	for (size_t i = 1; i < posterior->row_nr; i++) {
		double shift = share[i].weight / row[i].prior *
			       (plain / weighted);
		double chance = row[i].probability * shift;
		double unit = chance / share[i].weight;
		double good = row[i].good_rate, bad = row[i].bad_rate;

		if (row[i].probability <= NEGLIGIBLE)
			continue;
		gains->failure += chance * good;
		gains->noise += chance * stats_entropy(good);
		share[i].failure = unit * (bad - good);
		share[i].noise = unit *
				 (stats_entropy(bad) - stats_entropy(good));
	}
}

/* The caller frees `more_failure`, which holds `more_noise` too. */
static void gains_init(struct gains *gains, const struct plan *plan)
{
	const struct posterior *posterior = plan->flaky;
	struct share *share = xcalloc(posterior->row_nr, sizeof(*share));
	double overall = posterior_overall_rate(posterior);
	size_t nr = plan->graph->nr;

	gains->failure = posterior->no_change * overall;
	gains->noise = posterior->no_change * stats_entropy(overall);
	add_rows(gains, posterior, share);
	gains->more_failure = xrealloc_array(NULL, nr, 2 * sizeof(double));
	gains->more_noise = gains->more_failure + nr;
	for (size_t c = 0; c < nr; c++) {
		const struct share *own = &share[posterior->row_of[c]];
		double prior = weighted_prior(posterior, c);

		gains->more_failure[c] = own->failure * prior;
		gains->more_noise[c] = own->noise * prior;
	}
	ancestor_counts_sum(&plan->ancestors, gains->more_failure, 0, nr);
	ancestor_counts_sum(&plan->ancestors, gains->more_noise, 0, nr);
	free(share);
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
	const struct slot_usage *slots;
	struct gains gains;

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
		    (slot->fresh || !chooser->plan->only_fresh) &&
		    can_run(chooser, slot->commit))
			offer(chooser, &chooser->held, slot->commit);
	}
}

/* Set `has_skip` for each row. Returns the likeliest that has one, or NULL. */
static const struct posterior_row *find_skips(const struct plan *plan,
					      bool *has_skip)
{
	const struct posterior_row *rows = plan->flaky->row, *likeliest = rows;

	for (const struct tally *t = plan->tallies; t; t = t->next) {
		size_t row = plan->flaky->row_of[t->commit];

		if (!row || t->commit == BAD_END ||
		    !flaky_is_skipped(plan, t->commit))
			continue;
		has_skip[row] = true;
		if (rows[row].probability > likeliest->probability)
			likeliest = &rows[row];
	}
	return likeliest == rows ? NULL : likeliest;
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
	bool *has_skip = xcalloc(plan->flaky->row_nr, sizeof(*has_skip));
	const struct posterior_row *skip_row = find_skips(plan, has_skip);
	double last = -1;
	size_t commit;

	for (size_t c = 0; c < plan->graph->nr; c++) {
		bool known = c == BAD_END || plan_has_probed(plan, c);

		if (!known && has_skip[plan->flaky->row_of[c]])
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
	free(has_skip);
	if (!skip_row)
		return;

	/* A commit near a skip is probably one too: choose as exact.c would. */
	flaky_assume(plan, skip_row);
	commit = choose_next_commit(plan, chooser->slots).commit;
	if (commit != NO_COMMIT)
		offer_build(chooser, commit);
}

/* Whether `commit` is a suspect at least that likely, or a parent of one. */
static bool borders_suspect(const struct plan *plan, size_t commit,
			    double likely)
{
	for (size_t c = 0; commit != NO_COMMIT && c <= commit; c++) {
		if ((c == commit || graph_is_parent(plan->graph, commit, c)) &&
		    posterior_of(plan->flaky, c) >= likely)
			return true;
	}
	return false;
}

/* The gain per run, discounted by the time that it takes to switch commits. */
static double worth(double gain, double move_seconds, double run_seconds)
{
	return gain <= 0 ?
		       gain :
		       gain / (1 + STAY * gain * move_seconds / run_seconds);
}

struct need flaky_choose(struct plan *plan, const struct slot_usage *slots)
{
	const struct choice none = { NO_COMMIT, -HUGE_VAL };
	struct chooser best = { plan, slots, .held = none, .cheap = none,
				.built = none };
	struct need need = { .purpose = PURPOSE_SEARCH };
	struct costs costs = plan_costs(plan);
	double cheap, built;

	if (plan->finding_edges) {
		flaky_assume(plan, plan->flaky->likeliest);
		return choose_next_commit(plan, slots);
	}
	gains_init(&best.gains, plan);
	offer_slots(&best);
	offer_builds(&best);
	free(best.gains.more_failure);

	if (borders_suspect(plan, best.held.commit, VERY_LIKELY))
		costs.build *= STAY_LONGER;
	cheap = worth(best.cheap.gain, costs.fetch, costs.run);
	built = worth(best.built.gain, costs.build, costs.run);
	need.commit = cheap >= built ? best.cheap.commit : best.built.commit;
	if (best.held.gain >= fmax(cheap, built))
		need.commit = best.held.commit;
	need.fresh = plan->options.confirm && need.commit != best.held.commit &&
		     borders_suspect(plan, need.commit, LIKELY);
	return need;
}
