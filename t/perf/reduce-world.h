#ifndef REDUCE_WORLD_H
#define REDUCE_WORLD_H

/* Drive a reduction with a function in place of a recipe. */

#include "reduce/reduce-plan.h"
#include "history.h"

static inline bool subset_has(const struct subset *set, size_t unit)
{
	size_t low = 0, high = set->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (set->v[middle].to <= unit)
			low = middle + 1;
		else
			high = middle;
	}
	return low < set->nr && set->v[low].from <= unit;
}

typedef bool fails_fn(const struct subset *set, void *data);

struct simulation {
	struct reduction_options options;
	fails_fn *fails;
	fails_fn *breaks; /* the build; or NULL */
	void *data;

	struct subset result;
	enum reduction_state state;
	size_t runs, rounds, repeats;
};

static inline enum subset_verdict simulation_judge(struct simulation *sim,
						   const struct subset *set)
{
	if (sim->breaks && sim->breaks(set, sim->data))
		return SUBSET_UNTESTABLE;
	return sim->fails(set, sim->data) ? SUBSET_FAILS : SUBSET_PASSES;
}

/* In each round, every worker takes a task, and then all of them finish. */
static inline void simulation_run(struct simulation *sim)
{
	size_t jobs = sim->options.jobs;
	struct reduction_task *task = xcalloc(jobs, sizeof(*task));
	struct reduction reduction;

	sim->runs = sim->rounds = sim->repeats = 0;
	reduction_init(&reduction, &sim->options);
	for (size_t nr = 1; nr && !reduction_is_over(&reduction);
	     sim->rounds++) {
		nr = 0;
		while (nr < jobs &&
		       reduction_take(&reduction, task[nr].id, &task[nr]))
			nr++;
		for (size_t i = 0; i < nr; i++) {
			sim->repeats += reduction.tally[task[i].id].runs > 0;
			reduction_record(&reduction, task[i].id,
					 simulation_judge(sim, &task[i].set));
		}
		sim->runs += nr;
	}
	sim->state = reduction.state;
	minimizer_best(&reduction.minimizer, &sim->result);
	reduction_release(&reduction);
	while (jobs)
		subset_release(&task[--jobs].set);
	free(task);
}

/* A test that needs certain units, and fails at these rates. */
struct needs {
	struct subset units;
	double with, without;
	uint64_t dice;
};

static inline void needs_plant(struct needs *needs, size_t count, size_t units,
			       bool adjacent)
{
	size_t first = dice_below(&needs->dice, units - count + 1);

	subset_release(&needs->units);
	if (adjacent)
		subset_append(&needs->units, first, first + count);
	for (size_t i = 0; needs->units.count < count; i++) {
		if (dice_below(&needs->dice, units - i) <
		    count - needs->units.count)
			subset_append(&needs->units, i, i + 1);
	}
}

static inline bool needs_met(const struct needs *needs,
			     const struct subset *set)
{
	for (size_t i = 0; i < needs->units.nr; i++) {
		for (size_t u = needs->units.v[i].from;
		     u < needs->units.v[i].to; u++) {
			if (!subset_has(set, u))
				return false;
		}
	}
	return true;
}

static inline bool needs_fail(const struct subset *set, void *data)
{
	struct needs *needs = data;

	return dice_unit(&needs->dice) <
	       (needs_met(needs, set) ? needs->with : needs->without);
}

static inline bool needs_found(const struct needs *needs,
			       const struct simulation *sim)
{
	return sim->state == REDUCTION_FOUND &&
	       sim->result.count == needs->units.count &&
	       needs_met(needs, &sim->result);
}

#endif /* REDUCE_WORLD_H */
