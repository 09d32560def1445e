#include "base/compat.h"
#include "plan/evidence.h"

/* Until one has been timed, a build is taken to cost this many runs. */
#define UNTIMED_BUILD_RUNS 20
#define SHORTEST_SECONDS 1e-6

void evidence_init(struct evidence *evidence, const struct graph *graph)
{
	memset(evidence, 0, sizeof(*evidence));
	evidence->graph = graph;
	evidence->unexpected = evidence->last_built = NO_COMMIT;
	evidence->repairs = xcalloc(graph->nr, 1);
	evidence->has_layer = xcalloc(graph->nr, 1);
	evidence->place = xcalloc(graph->nr, sizeof(*evidence->place));
}

void evidence_release(struct evidence *evidence)
{
	for (size_t i = 0; i < evidence->tally_nr; i++)
		free(evidence->tally[i].signature);
	free(evidence->tally);
	free(evidence->place);
	free(evidence->log);
	free(evidence->repairs);
	free(evidence->has_layer);
	free(evidence->recount);
}

bool tally_is_skipped(const struct tally *tally)
{
	return tally->skips > 2 * score_runs(&tally->today);
}

bool tally_has_signature(const struct tally *tally, uint64_t signature)
{
	for (size_t i = 0; i < tally->signature_nr; i++) {
		if (tally->signature[i] == signature)
			return true;
	}
	return false;
}

bool tally_fails_like(const struct tally *tally, const struct tally *other)
{
	for (size_t i = 0; i < tally->signature_nr; i++) {
		if (tally_has_signature(other, tally->signature[i]))
			return true;
	}
	return false;
}

void score_add(struct score *score, enum verdict verdict)
{
	score->good += verdict == VERDICT_GOOD;
	score->bad += verdict == VERDICT_BAD;
}

static void tally_add(struct tally *tally, const struct observation *seen)
{
	if (seen->verdict == VERDICT_BAD &&
	    !tally_has_signature(tally, seen->signature))
		*ARRAY_PUSH(tally->signature, tally->signature_nr,
			    tally->signature_alloc) = seen->signature;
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

struct variant evidence_variant_of(const struct evidence *evidence,
				   size_t commit)
{
	for (size_t i = evidence->layer_nr; i--;) {
		if (!(evidence->has_layer[commit] & 1U << i))
			return layer_variant(&evidence->layer[i]);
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

bool evidence_may_need_changes(const struct evidence *evidence,
			       const struct observation *seen)
{
	return seen->cannot_start &&
	       seen->variant.user_files == USER_FILES_ALL &&
	       (seen->variant.laid || evidence->keeps_changes);
}

/* Whether its commit is now probed in a way that may give it a verdict. */
static bool is_superseded(const struct evidence *evidence,
			  const struct observation *seen)
{
	if (seen->verdict == VERDICT_SKIP &&
	    evidence->repairs[seen->commit] >> seen->repairs)
		return true;
	if (evidence->only_changes && evidence_may_need_changes(evidence, seen))
		return true;
	return seen->fails_others && !seen->variant.selected &&
	       seen < evidence->log + evidence->selecting_from;
}

bool evidence_is_valid(const struct evidence *evidence,
		       const struct observation *seen)
{
	return !(evidence->without_old && seen->old_recipe) &&
	       !(evidence->only_fresh && !seen->fresh) &&
	       !(evidence->without_parallel && seen->parallel &&
		 seen->verdict == VERDICT_BAD) &&
	       !seen->unexpected && !seen->proves_nothing &&
	       !is_superseded(evidence, seen);
}

bool evidence_counts(const struct evidence *evidence,
		     const struct observation *seen)
{
	const struct variant usual = evidence_variant_of(evidence,
							 seen->commit);

	return evidence_is_valid(evidence, seen) &&
	       variants_have_same_files(&seen->variant, &usual);
}

static void count(struct evidence *evidence, const struct observation *seen)
{
	uint32_t *place = &evidence->place[seen->commit];

	if (!*place) {
		ARRAY_PUSH(evidence->tally, evidence->tally_nr,
			   evidence->tally_alloc)
			->commit = seen->commit;
		*place = (uint32_t)evidence->tally_nr;
	}
	if (evidence_counts(evidence, seen))
		tally_add(&evidence->tally[*place - 1], seen);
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

static void add_times(struct evidence *evidence, const struct observation *seen)
{
	bool cheap = evidence->graph->flags[seen->commit] & COMMIT_PREBUILT;

	if (seen->verdict == VERDICT_SKIP)
		return;
	mean_add(&evidence->run, seen->run_seconds);
	if (seen->repeat || (cheap && seen->fresh))
		return;
	mean_add(cheap ? &evidence->fetch : &evidence->build,
		 seen->build_seconds);
}

/* A moved build is trusted only if its commit behaves as it should. */
static bool misleads(const struct evidence *evidence,
		     const struct observation *seen)
{
	const struct tally *tally = evidence_of(evidence, seen->commit);

	return seen->moved && !seen->repeat && !seen->proves_nothing &&
	       !seen->old_recipe &&
	       seen->verdict != (tally->today.bad ? VERDICT_BAD : VERDICT_GOOD);
}

void evidence_apply_recounts(const struct evidence *evidence,
			     struct observation *seen)
{
	for (size_t i = 0; i < evidence->recount_nr; i++) {
		if (seen->verdict != VERDICT_BAD ||
		    seen->signature != evidence->recount[i].signature)
			continue;
		seen->signature = evidence->recount[i].as;
		if (!seen->signature)
			seen->verdict = VERDICT_GOOD;
	}
}

void evidence_add(struct evidence *evidence, const struct observation *given)
{
	struct observation *seen = ARRAY_PUSH(evidence->log, evidence->nr,
					      evidence->alloc);

	*seen = *given;
	evidence_apply_recounts(evidence, seen);
	seen->unexpected = misleads(evidence, seen);
	if (seen->unexpected)
		evidence->unexpected = seen->commit;
	if (!seen->repeat)
		evidence->last_built = seen->commit;
	evidence->builds_fresh |= seen->needed_rebuild && !seen->old_recipe;
	evidence->runs_today += !seen->old_recipe && !seen->variant.reverted;
	count(evidence, seen);
	add_times(evidence, seen);
}

void evidence_count_again(struct evidence *evidence)
{
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		struct tally *tally = &evidence->tally[i];

		free(tally->signature);
		*tally = (struct tally){ .commit = tally->commit };
	}
	for (size_t i = 0; i < evidence->nr; i++)
		count(evidence, &evidence->log[i]);
}

void evidence_begin_selecting(struct evidence *evidence)
{
	evidence->selecting = true;
	evidence->selecting_from = evidence->nr;
	evidence_count_again(evidence);
}

void evidence_recount(struct evidence *evidence, uint64_t signature,
		      uint64_t as)
{
	*ARRAY_PUSH(evidence->recount, evidence->recount_nr,
		    evidence->recount_alloc) = (struct recount){ signature,
								 as };
	for (size_t i = 0; i < evidence->nr; i++)
		evidence_apply_recounts(evidence, &evidence->log[i]);
	evidence_count_again(evidence);
}

const struct tally *evidence_of(const struct evidence *evidence, size_t commit)
{
	static const struct tally nothing;
	uint32_t place = evidence->place[commit];

	return place ? &evidence->tally[place - 1] : &nothing;
}

void evidence_costs(const struct evidence *evidence, struct costs *costs)
{
	costs->run = mean_or(&evidence->run, 0);
	costs->fetch = mean_or(&evidence->fetch, 0);
	costs->build =
		mean_or(&evidence->build,
			UNTIMED_BUILD_RUNS * (costs->run + costs->fetch));
}
