#include "base/compat.h"
#include "plan/plan.h"
#include "plan/stats.h"
#include "reduce/reduce-plan.h"

/*
 * A wrong answer can send the minimizer through every unit, so the best set is
 * confirmed after this many answers, and whenever their number has doubled.
 */
#define FIRST_CHECKPOINT 32

/* The runs needed to measure how often the ends of a flaky test fail. */
#define WHOLE_HITS 16
#define WHOLE_MOST_RUNS 300
#define EMPTY_LEAST_RUNS 40

static size_t find_id(struct reduction *reduction, const struct subset *set)
{
	const struct reduction_options *options = &reduction->options;
	size_t known = reduction->sets.items.nr, nr, id;
	struct digest digest;

	sha256_of(set->nr ? (const void *)set->v : "",
		  set->nr * sizeof(*set->v), &digest);
	nr = strset_add(&reduction->sets, digest.hex);
	if (nr < known)
		return reduction->id_of_set[nr];
	if (options->identify)
		options->identify(set, &digest, options->data);
	known = reduction->contents.items.nr;
	id = strset_add(&reduction->contents, digest.hex);
	if (id == known)
		ARRAY_PUSH(reduction->tally, known, reduction->tally_alloc)
			->decided = false;
	*ARRAY_PUSH(reduction->id_of_set, nr, reduction->id_alloc) = id;
	return id;
}

/* Set the task's id. Returns its tally, which is valid until the next call. */
static const struct reduction_tally *look_up(struct reduction *reduction,
					     struct reduction_task *task)
{
	task->id = find_id(reduction, &task->set);
	return &reduction->tally[task->id];
}

/* At least 1 if the set fails like the full set; at most -1 if it does not. */
static double evidence(const struct reduction *reduction,
		       const struct reduction_tally *tally)
{
	return stats_log_odds(tally->hits, tally->runs - tally->hits,
			      reduction->bad_rate, reduction->good_rate) /
	       -log(1 - reduction->options.confidence);
}

static bool is_end(const struct reduction *reduction, size_t id)
{
	return id == reduction->whole || id == reduction->empty;
}

/* Whether a set has failed less than half as often as the full set. */
static bool is_rarer(const struct reduction *reduction,
		     const struct reduction_tally *tally)
{
	const struct reduction_tally *whole =
		&reduction->tally[reduction->whole];

	return 2 * tally->hits * whole->runs < whole->hits * tally->runs;
}

/* It takes more runs to give a set up for its rate than to keep it. */
static bool rate_is_known(const struct reduction *reduction,
			  const struct reduction_tally *tally)
{
	return tally->runs >= reduction->tally[reduction->whole].runs *
				      (is_rarer(reduction, tally) ? 4 : 2);
}

static bool is_too_rare(const struct reduction *reduction,
			const struct reduction_tally *tally)
{
	return reduction->flaky && is_rarer(reduction, tally) &&
	       rate_is_known(reduction, tally);
}

/* Return whether an earlier decision was overturned. */
static bool decide(struct reduction *reduction, size_t id)
{
	struct reduction_tally *tally = &reduction->tally[id];
	bool was_decided = tally->decided, failed = tally->fails;

	if (!reduction->flaky || (tally->untestable && !tally->hits)) {
		tally->decided = tally->runs > 0;
		tally->fails = tally->hits > 0;
	} else if (is_end(reduction, id)) {
		tally->decided = true;
		tally->fails = id == reduction->whole;
	} else if (is_too_rare(reduction, tally)) {
		tally->decided = true;
		tally->fails = false;
	} else if (fabs(evidence(reduction, tally)) >= 1) {
		tally->fails = evidence(reduction, tally) > 0;
		tally->decided |= !tally->fails || !reduction->watches_rate ||
				  rate_is_known(reduction, tally);
	}
	return was_decided && failed != tally->fails;
}

static void decide_all_again(struct reduction *reduction)
{
	for (size_t id = 0; id < reduction->contents.items.nr; id++) {
		reduction->tally[id].decided = false;
		decide(reduction, id);
	}
}

static bool is_confirmed(const struct reduction *reduction, size_t id)
{
	const struct reduction_tally *tally = &reduction->tally[id];

	if (!reduction->options.confirm || (tally->untestable && !tally->hits))
		return true;
	return tally->runs > reduction->options.confirm &&
	       (!reduction->flaky || is_end(reduction, id) ||
		is_too_rare(reduction, tally) ||
		(fabs(evidence(reduction, tally)) >= 2 &&
		 (!tally->fails || rate_is_known(reduction, tally))));
}

/* Restart the minimizer. Known answers are reused without a run. */
static void replay(struct reduction *reduction)
{
	minimizer_release(&reduction->minimizer);
	minimizer_init(&reduction->minimizer, reduction->options.units,
		       reduction->options.graph);
	reduction->best = reduction->whole;
	reduction->answers = reduction->confirmed = 0;
	reduction->checkpoint = FIRST_CHECKPOINT;
}

/* The end that needs another run, or REDUCTION_NO_ID. */
static size_t unsure_end(const struct reduction *reduction)
{
	const struct reduction_tally *whole =
		&reduction->tally[reduction->whole];
	const struct reduction_tally *empty =
		&reduction->tally[reduction->empty];

	if (!whole->runs ||
	    (reduction->flaky && !whole->untestable &&
	     whole->hits < WHOLE_HITS && whole->runs < WHOLE_MOST_RUNS))
		return reduction->whole;
	if (whole->hits &&
	    (!empty->runs ||
	     (reduction->flaky && !empty->untestable &&
	      (empty->runs < EMPTY_LEAST_RUNS || empty->runs < whole->runs))))
		return reduction->empty;
	return REDUCTION_NO_ID;
}

static enum reduction_state judge_ends(struct reduction *reduction)
{
	const struct reduction_tally *whole =
		&reduction->tally[reduction->whole];
	const struct reduction_tally *empty =
		&reduction->tally[reduction->empty];

	if (!whole->hits)
		return REDUCTION_WHOLE_PASSES;
	if (!reduction->flaky)
		return empty->hits ? REDUCTION_EMPTY_FAILS : REDUCTION_SEARCH;
	/* Bias the rates towards each other: that can only cost more runs. */
	reduction->bad_rate = (double)whole->hits / ((double)whole->runs + 2);
	reduction->good_rate =
		((double)empty->hits + 1) /
		((double)(empty->untestable ? whole->runs : empty->runs) + 1);
	if (reduction->bad_rate < 1.5 * reduction->good_rate)
		return empty->hits ? REDUCTION_EMPTY_FAILS : REDUCTION_TOO_RARE;
	decide_all_again(reduction);
	return REDUCTION_SEARCH;
}

/* The sets to confirm: the best, and at the end each of its neighbours. */
static bool set_to_confirm(const struct reduction *reduction, size_t index,
			   struct subset *set)
{
	const struct minimizer *minimizer = &reduction->minimizer;

	if (!index)
		minimizer_best(minimizer, set);
	else if (minimizer->stage == MINIMIZER_DONE && index <= minimizer->nr)
		minimizer_neighbour(minimizer, index - 1, set);
	else
		return false;
	return true;
}

static bool all_confirmed(struct reduction *reduction, struct subset *set)
{
	for (; set_to_confirm(reduction, reduction->confirmed, set);
	     reduction->confirmed++) {
		if (!is_confirmed(reduction, find_id(reduction, set)))
			return false;
	}
	reduction->confirmed = 0;
	return true;
}

/* Give the minimizer all the answers that are known. */
static enum reduction_state advance(struct reduction *reduction,
				    struct reduction_task *task)
{
	for (;;) {
		const struct reduction_tally *tally;

		if (reduction->answers == reduction->checkpoint) {
			if (!all_confirmed(reduction, &task->set))
				return REDUCTION_CONFIRM;
			reduction->checkpoint *= 2;
		}
		if (!minimizer_ask(&reduction->minimizer, &task->set))
			return all_confirmed(reduction, &task->set) ?
				       REDUCTION_FOUND :
				       REDUCTION_CONFIRM;
		tally = look_up(reduction, task);
		if (!tally->decided)
			return REDUCTION_SEARCH;
		if (tally->fails)
			reduction->best = task->id;
		minimizer_answer(&reduction->minimizer, tally->fails,
				 tally->untestable);
		reduction->answers++;
	}
}

void reduction_init(struct reduction *reduction,
		    const struct reduction_options *options)
{
	struct subset set = { 0 };

	memset(reduction, 0, sizeof(*reduction));
	reduction->options = *options;
	reduction->flaky = options->flaky;
	reduction->empty = find_id(reduction, &set);
	subset_append(&set, 0, options->units);
	reduction->whole = find_id(reduction, &set);
	subset_release(&set);
	replay(reduction);
}

void reduction_release(struct reduction *reduction)
{
	minimizer_release(&reduction->minimizer);
	strset_release(&reduction->sets);
	strset_release(&reduction->contents);
	free(reduction->id_of_set);
	free(reduction->tally);
	memset(reduction, 0, sizeof(*reduction));
}

bool reduction_is_over(const struct reduction *reduction)
{
	return reduction->state >= REDUCTION_FOUND;
}

static bool take_end(struct reduction *reduction, struct reduction_task *task)
{
	const struct reduction_tally *tally;

	task->id = unsure_end(reduction);
	tally = &reduction->tally[task->id];
	subset_release(&task->set);
	if (task->id == reduction->whole)
		subset_append(&task->set, 0, reduction->options.units);
	return tally->runs || !tally->busy;
}

/* A state that the minimizer may reach once the running probes end. */
struct guess {
	struct minimizer minimizer;
	double chance;
};

static struct guess *likeliest(struct guess *guess, size_t nr)
{
	struct guess *best = guess;

	for (size_t i = 1; i < nr; i++) {
		if (guess[i].chance > best->chance)
			best = &guess[i];
	}
	return best;
}

/* Take the set that is likeliest to be needed, and is not yet running. */
static bool take_question(struct reduction *reduction,
			  struct reduction_task *task)
{
	size_t room = 2 * reduction->options.jobs + 2, nr = 1;
	struct guess *guess = xcalloc(room, sizeof(*guess)), *at;
	bool found = false;

	minimizer_copy(&guess->minimizer, &reduction->minimizer);
	guess->chance = 1;
	while (!found && nr < room && (at = likeliest(guess, nr))->chance > 0) {
		const struct reduction_tally *tally;

		if (!minimizer_ask(&at->minimizer, &task->set)) {
			at->chance = 0;
		} else if ((tally = look_up(reduction, task))->decided) {
			minimizer_answer(&at->minimizer, tally->fails,
					 tally->untestable);
		} else if (!tally->busy || reduction->flaky) {
			found = true;
		} else {
			/* A set seldom fails once units are pruned. */
			guess[nr].chance =
				at->chance *
				(at->minimizer.stage >= MINIMIZER_PRUNE ? 0.1 :
									  0.5);
			at->chance -= guess[nr].chance;
			minimizer_copy(&guess[nr].minimizer, &at->minimizer);
			minimizer_answer(&guess[nr++].minimizer, true, false);
			minimizer_answer(&at->minimizer, false, false);
		}
	}
	while (nr)
		minimizer_release(&guess[--nr].minimizer);
	free(guess);
	return found;
}

/* Each set stays with one worker, since another would have to build it. */
static bool take_repeat(struct reduction *reduction, size_t wanted,
			struct reduction_task *task)
{
	size_t first = reduction->confirmed;

	for (size_t i = first; i <= first + 2 * reduction->options.jobs &&
			       set_to_confirm(reduction, i, &task->set);
	     i++) {
		if (!look_up(reduction, task)->busy &&
		    !is_confirmed(reduction, task->id) &&
		    (wanted == REDUCTION_NO_ID || wanted == task->id))
			return true;
	}
	return false;
}

bool reduction_take(struct reduction *reduction, size_t held,
		    struct reduction_task *task)
{
	bool found = false;

	if (reduction->state == REDUCTION_ENDS)
		found = take_end(reduction, task);
	else if (reduction->state == REDUCTION_SEARCH)
		found = take_question(reduction, task);
	else if (reduction->state == REDUCTION_CONFIRM)
		found = take_repeat(reduction, held, task) ||
			take_repeat(reduction, REDUCTION_NO_ID, task);
	if (found)
		reduction->tally[task->id].busy++;
	return found;
}

bool reduction_is_surprised(const struct reduction *reduction, size_t id,
			    enum subset_verdict seen)
{
	const struct reduction_tally *tally = &reduction->tally[id];
	uint64_t bad = tally->hits + (seen == SUBSET_FAILS);

	return !reduction->flaky && seen != SUBSET_CANCELLED &&
	       runs_are_flaky(tally->runs + 1 - bad, bad);
}

void reduction_record(struct reduction *reduction, size_t id,
		      enum subset_verdict seen)
{
	struct reduction_tally *tally = &reduction->tally[id];
	bool surprised = reduction_is_surprised(reduction, id, seen);
	struct reduction_task scratch = { .id = 0 };

	tally->busy--;
	if (seen == SUBSET_CANCELLED || reduction_is_over(reduction))
		return;
	tally->runs++;
	tally->hits += seen == SUBSET_FAILS;
	tally->untestable |= seen == SUBSET_UNTESTABLE;
	if (surprised) {
		reduction->flaky = true;
		reduction->state = reduction->options.no_flaky ?
					   REDUCTION_INCONSISTENT :
					   REDUCTION_ENDS;
		replay(reduction);
	} else if ((!reduction->flaky || reduction->state != REDUCTION_ENDS) &&
		   decide(reduction, id)) {
		if (is_too_rare(reduction, tally)) {
			reduction->watches_rate = true;
			decide_all_again(reduction);
		}
		replay(reduction);
	}
	if (reduction->state == REDUCTION_ENDS &&
	    unsure_end(reduction) == REDUCTION_NO_ID) {
		reduction->state = judge_ends(reduction);
		replay(reduction);
	}
	if (reduction->state != REDUCTION_ENDS && !reduction_is_over(reduction))
		reduction->state = advance(reduction, &scratch);
	subset_release(&scratch.set);
}
