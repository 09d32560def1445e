/* The next run of a flaky search: the most news for the time that it takes. */

#include "base/compat.h"
#include "base/alloc.h"
#include "plan/flaky.h"
#include "plan/information-gain.h"

/* A commit stays worth running for about 1 / (STAY * its gain) runs. */
#define STAY 4.5

/* A suspect this likely is built fresh at once, which may save a build. */
#define LIKELY 0.015

/*
 * Beside a suspect this likely we stay so much longer, since any doubt that is
 * left there would cost a build to come back for.
 */
#define FAVOURITE 0.3
#define LINGER 4

/* Commits whose chances of failing differ by less than this share are alike. */
#define ALIKE 0.002

struct bid {
	size_t commit;
	double gain;
};

struct chooser {
	struct plan *plan;
	const struct posterior *posterior;
	const struct slot_usage *slots;
	struct gains gains;
	bool *has_skip; /* for each row */

	/* The best commit that a slot holds, that is cheap, and of the rest. */
	struct bid held, cheap, dear;
};

static bool can_run(const struct chooser *chooser, size_t commit)
{
	return !flaky_is_skipped(chooser->plan, commit) &&
	       flaky_is_modelled(chooser->plan, commit);
}

static void offer(const struct chooser *chooser, struct bid *best,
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
		*best = (struct bid){ commit, gain };
}

static void offer_build(struct chooser *chooser, size_t commit)
{
	bool cheap = plan_flagged(chooser->plan, commit, COMMIT_PREBUILT);

	offer(chooser, cheap ? &chooser->cheap : &chooser->dear, commit);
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

/* Near a skip the commit with the most to tell is likely to be another. */
static size_t pick_around_skips(struct plan *plan,
				const struct slot_usage *slots, size_t row)
{
	struct costs costs;

	flaky_assume(plan, row);
	evidence_costs(&plan->evidence, &costs);
	return choose_next_commit(&plan->range, &plan->ancestors, slots,
				  &costs);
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
		    !plan_flagged(plan, c, COMMIT_PREBUILT))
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

	if (posterior_in(posterior, commit) >= likely)
		return true;
	for (size_t child = 0; child < commit; child++) {
		for_each_parent (p, posterior->graph, child) {
			if (*p == commit &&
			    posterior_in(posterior, child) >= likely)
				return true;
		}
	}
	return false;
}

/* The gain for each run's time, once the move is paid for. */
static double worth(double gain, double move_seconds, const struct costs *costs)
{
	if (gain <= 0)
		return gain;
	return gain / (1 + STAY * gain * move_seconds / costs->run);
}

static size_t best_commit(struct chooser *chooser)
{
	struct costs costs;
	double cheap, dear;

	evidence_costs(&chooser->plan->evidence, &costs);
	offer_slots(chooser);
	offer_builds(chooser);
	if (chooser->held.commit != NO_COMMIT &&
	    borders_suspect(chooser->posterior, chooser->held.commit,
			    FAVOURITE))
		costs.build *= LINGER;
	cheap = worth(chooser->cheap.gain, costs.fetch, &costs);
	dear = worth(chooser->dear.gain, costs.build, &costs);
	if (chooser->held.gain >= fmax(cheap, dear))
		return chooser->held.commit;
	return cheap >= dear ? chooser->cheap.commit : chooser->dear.commit;
}

bool flaky_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need)
{
	const struct bid none = { NO_COMMIT, -HUGE_VAL };
	const struct posterior *posterior = &plan->flaky->posterior;
	struct chooser chooser = { .plan = plan,
				   .posterior = posterior,
				   .slots = slots,
				   .held = none,
				   .cheap = none,
				   .dear = none };

	*need = (struct need){ .purpose = PURPOSE_SEARCH };
	if (plan->flaky->finding_edges) {
		need->commit = pick_around_skips(plan, slots,
						 posterior->leader);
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
