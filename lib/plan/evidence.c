/* Every observation of a search, and their totals for each commit. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* Until one has been timed, a build is taken to cost this many runs. */
#define UNTIMED_BUILD_RUNS 20
#define SHORTEST_SECONDS 1e-6

const struct tally *plan_tally(const struct plan *plan, size_t commit)
{
	static const struct tally nothing;

	return plan->tally_of[commit] ? plan->tally_of[commit] : &nothing;
}

bool plan_each_run(const struct plan *plan, size_t commit,
		   const struct observation **seen)
{
	for (size_t i = *seen ? (size_t)(*seen - plan->log) + 1 : 0;
	     i < plan->log_nr; i++) {
		*seen = &plan->log[i];
		if (!(*seen)->old_recipe &&
		    (commit == NO_COMMIT || (*seen)->commit == commit))
			return true;
	}
	return false;
}

bool tally_is_skipped(const struct tally *tally)
{
	return tally->skips > 2 * tally->today.runs;
}

bool tally_has_signature(const struct tally *tally, uint64_t signature)
{
	for (size_t i = 0; i < tally->signature_nr; i++) {
		if (tally->signature[i] == signature)
			return true;
	}
	return false;
}

void score_add(struct score *score, enum verdict verdict)
{
	score->good += verdict == VERDICT_GOOD;
	score->bad += verdict == VERDICT_BAD;
	score->runs = score->good + score->bad;
}

static void tally_add(struct tally *tally, const struct observation *seen)
{
	if (seen->verdict == VERDICT_BAD &&
	    !tally_has_signature(tally, seen->signature))
		*ARRAY_PUSH(tally->signature, tally->signature_nr,
			    tally->signature_alloc) = seen->signature;
	if (seen->verdict != VERDICT_GOOD)
		tally->last_unpassed = seen->serial;
	if (seen->old_recipe) {
		score_add(&tally->old, seen->verdict);
		return;
	}
	if (seen->verdict == VERDICT_SKIP && !tally->skips++)
		tally->skip_signature = seen->signature;
	tally->had_no_chance |= seen->verdict == VERDICT_SKIP &&
				seen->fails_others;
	score_add(&tally->today, seen->verdict);
	if (seen->fresh)
		score_add(&tally->fresh, seen->verdict);
	tally->seconds += seen->run_seconds;
}

struct variant layer_variant(const struct plan_layer *layer)
{
	return (struct variant){ .laid = true,
				 .tests_of = layer->from,
				 .with_build_files = layer->with_build_files };
}

struct variant plan_variant_of(const struct plan *plan, size_t commit)
{
	for (size_t i = plan->layer_nr; i--;) {
		if (!(plan->has_layer[commit] & 1U << i))
			return layer_variant(&plan->layer[i]);
	}
	return (struct variant){ .laid = false };
}

bool variants_have_same_files(const struct variant *a, const struct variant *b)
{
	return a->laid == b->laid && a->reverted == b->reverted &&
	       (a->user_files == USER_FILES_NONE) ==
		       (b->user_files == USER_FILES_NONE) &&
	       (!a->laid || (a->tests_of == b->tests_of &&
			     a->with_build_files == b->with_build_files));
}

bool plan_may_need_changes(const struct plan *plan,
			   const struct observation *seen)
{
	return seen->cannot_start &&
	       seen->variant.user_files == USER_FILES_ALL &&
	       (seen->variant.laid || plan->options.keeps_changes);
}

static bool is_valid(const struct plan *plan, const struct observation *seen)
{
	/* Its commit may now be probed in a way that gives it a verdict. */
	if ((seen->verdict == VERDICT_SKIP &&
	     plan->repairs[seen->commit] >> seen->repairs) ||
	    (plan->only_changes && plan_may_need_changes(plan, seen)) ||
	    (seen->fails_others && !seen->variant.selected &&
	     seen < plan->log + plan->selecting_from))
		return false;
	return !(plan->without_old && seen->old_recipe) &&
	       !(plan->only_fresh && !seen->fresh) &&
	       !(plan->without_parallel && seen->parallel &&
		 seen->verdict == VERDICT_BAD) &&
	       !seen->unexpected && !seen->proves_nothing;
}

static void count(struct plan *plan, struct observation *seen)
{
	const struct variant usual = plan_variant_of(plan, seen->commit);
	struct tally **tally = &plan->tally_of[seen->commit];

	if (!*tally) {
		*tally = *plan->next_tally = xcalloc(1, sizeof(**tally));
		(*tally)->commit = seen->commit;
		plan->next_tally = &(*tally)->next;
	}
	seen->is_valid = is_valid(plan, seen);
	seen->counts = seen->is_valid &&
		       variants_have_same_files(&seen->variant, &usual);
	if (seen->counts)
		tally_add(*tally, seen);
}

static void mean_add(struct mean *mean, double value)
{
	mean->sum += value;
	mean->nr++;
}

static double mean_or(const struct mean *mean, double fallback)
{
	return fmax(mean->nr ? mean->sum / (double)mean->nr : fallback,
		    SHORTEST_SECONDS);
}

static void add_times(struct plan *plan, const struct observation *seen)
{
	bool cheap = plan_flagged(plan, seen->commit, COMMIT_PREBUILT);

	mean_add(&plan->run, seen->run_seconds);
	if (!seen->repeat && !(cheap && seen->fresh))
		mean_add(cheap ? &plan->fetch : &plan->build,
			 seen->build_seconds);
}

void plan_apply_recounts(const struct plan *plan, struct observation *seen)
{
	for (size_t i = 0; i < plan->recount_nr; i++) {
		if (seen->verdict != VERDICT_BAD ||
		    seen->signature != plan->recount[i].signature)
			continue;
		seen->signature = plan->recount[i].as;
		if (!seen->signature)
			seen->verdict = VERDICT_GOOD;
	}
}

void plan_add_run(struct plan *plan, const struct observation *given)
{
	struct observation *seen = ARRAY_PUSH(plan->log, plan->log_nr,
					      plan->log_alloc);
	enum verdict expected = plan_tally(plan, given->commit)->today.bad ?
					VERDICT_BAD :
					VERDICT_GOOD;

	*seen = *given;
	plan_apply_recounts(plan, seen);

	/* A moved build is trusted only if its commit behaves as it should. */
	seen->unexpected = seen->moved && !seen->repeat &&
			   !seen->proves_nothing && !seen->old_recipe &&
			   seen->verdict != expected;
	if (seen->unexpected)
		plan->unexpected = seen->commit;
	if (!seen->repeat)
		plan->last_built = seen->commit;
	plan->builds_fresh |= seen->needed_rebuild && !seen->old_recipe;
	plan->runs_today += !seen->old_recipe && !seen->variant.reverted;
	count(plan, seen);
	if (seen->verdict != VERDICT_SKIP)
		add_times(plan, seen);
}

void plan_count_again(struct plan *plan)
{
	for (struct tally *t = plan->tallies; t; t = t->next) {
		free(t->signature);
		*t = (struct tally){ .commit = t->commit, .next = t->next };
	}
	for (size_t i = 0; i < plan->log_nr; i++)
		count(plan, &plan->log[i]);
}

void plan_recount(struct plan *plan, uint64_t signature, uint64_t as)
{
	*ARRAY_PUSH(plan->recount, plan->recount_nr,
		    plan->recount_alloc) = (struct recount){ signature, as };
	for (size_t i = 0; i < plan->log_nr; i++)
		plan_apply_recounts(plan, &plan->log[i]);
	plan_count_again(plan);
}

struct costs plan_costs(const struct plan *plan)
{
	double run = mean_or(&plan->run, 0), fetch = mean_or(&plan->fetch, 0);
	double build = mean_or(&plan->build,
			       UNTIMED_BUILD_RUNS * (run + fetch));

	return (struct costs){ build, fetch, run };
}
