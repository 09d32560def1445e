#ifndef WORLD_H
#define WORLD_H

/* A history with a planted bug, and the loop that lets a plan search it. */

#include "plan/plan.h"
#include "history.h"

enum world_bit {
	WORLD_BUG = 1 << 0,
	WORLD_BROKEN = 1 << 1, /* does not build */
	WORLD_OTHER = 1 << 2, /* fails for another reason, bug or not */
	WORLD_SCRATCH = 1 << 3,
};

enum world_signature {
	SIGNATURE_BUG = 1,
	SIGNATURE_BROKEN,
	SIGNATURE_OTHER,
	SIGNATURE_SPARE
};

/* A world has a mistake in it if it takes more. */
#define WORLD_MAX_RUNS 200000

struct world {
	struct graph graph;
	struct plan_options options;
	uint64_t dice;
	unsigned char *bits;
	size_t culprit;
	double good_rate, bad_rate; /* of failure */
	double build_seconds, run_seconds;

	/* Unless NULL: change what a run says; look at the plan after it. */
	void (*twist)(struct world *world, struct observation *observation);
	void (*watch)(struct world *world, const struct observation *seen);
	void *data;

	/* Of the latest search. Fetches and cancelled probes are no builds. */
	struct plan *plan;
	struct plan_result result;
	size_t builds, runs;
	double seconds;
	unsigned notices; /* 1 << kind */
};

static inline void world_plant(struct world *world, size_t culprit)
{
	graph_clear_bits(&world->graph, world->bits, WORLD_BUG);
	world->culprit = culprit;
	if (culprit == NO_COMMIT)
		return;
	world->bits[culprit] |= WORLD_BUG;
	graph_spread_up(&world->graph, world->bits, WORLD_BUG);
}

/* Set `bit` on `from` and its descendants, but not on `to` and its own. */
static inline void world_stretch(struct world *world, unsigned bit, size_t from,
				 size_t to)
{
	world->bits[from] |= (unsigned char)bit;
	graph_spread_up(&world->graph, world->bits, bit);
	world->bits[to] |= WORLD_SCRATCH;
	graph_spread_up(&world->graph, world->bits, WORLD_SCRATCH);
	for (size_t c = 0; c < world->graph.nr; c++) {
		if (world->bits[c] & WORLD_SCRATCH)
			world->bits[c] &= (unsigned char)~(bit | WORLD_SCRATCH);
	}
}

/* Take over `graph`, with no bug yet, an exact test and the default options. */
static inline void world_init(struct world *world, const struct graph *graph,
			      uint64_t seed)
{
	*world = (struct world){
		.graph = *graph,
		.options = { .confirm = 5, .confidence = 0.99, .jobs = 1 },
		.dice = seed,
		.bits = xcalloc(graph->nr, 1),
		.culprit = NO_COMMIT,
		.bad_rate = 1,
		.build_seconds = 20,
		.run_seconds = 1,
	};
}

static inline void world_init_line(struct world *world, size_t nr,
				   uint64_t seed)
{
	struct graph graph = { 0 };

	history_line(&graph, nr);
	world_init(world, &graph, seed);
}

static inline void world_init_topics(struct world *world, size_t nr,
				     uint64_t seed)
{
	struct graph graph = { 0 };

	history_topics(&graph, nr, &seed);
	world_init(world, &graph, seed);
}

static inline void world_release(struct world *world)
{
	plan_free(world->plan);
	graph_release(&world->graph);
	free(world->bits);
}

static inline void world_judge(struct world *world, struct observation *seen)
{
	unsigned bits = world->bits[seen->commit];
	double rate = bits & WORLD_BUG ? world->bad_rate : world->good_rate;

	seen->verdict = VERDICT_BAD;
	if (bits & WORLD_BROKEN) {
		seen->verdict = VERDICT_SKIP;
		seen->signature = SIGNATURE_BROKEN;
	} else if (bits & WORLD_OTHER) {
		seen->signature = SIGNATURE_OTHER;
	} else if (dice_unit(&world->dice) < rate) {
		seen->signature = SIGNATURE_BUG;
	} else {
		seen->verdict = VERDICT_GOOD;
	}
	if (world->twist)
		world->twist(world, seen);
}

struct world_crew {
	size_t nr;
	struct plan_slot *slot;
	struct world_job {
		struct observation seen;
		double ends;
		bool builds;
	} * job;
};

static inline void world_start(struct world *world, struct world_crew *crew,
			       const struct plan_move *move)
{
	struct plan_slot *slot = &crew->slot[move->slot];
	struct world_job *job = &crew->job[move->slot];
	unsigned flags = world->graph.flags[move->commit];

	if (slot->busy || (flags & COMMIT_USER_SKIP) ||
	    (move->repeat &&
	     (slot->commit != move->commit || (move->fresh && !slot->fresh))))
		BUG("the plan asks for a move that cannot be made");
	slot->busy = true;
	slot->commit = move->commit;
	if (!move->repeat) {
		slot->fresh = move->fresh;
		slot->moved = move->moved;
	}
	job->builds = !move->repeat &&
		      (move->fresh || !(flags & COMMIT_PREBUILT));
	job->seen = (struct observation){
		.commit = move->commit,
		.fresh = slot->fresh,
		.moved = slot->moved,
		.parallel = world->options.jobs > 1 &&
			    move->purpose != PURPOSE_CONFIRM,
		.repeat = move->repeat,
		.build_seconds = job->builds ? world->build_seconds : 0,
		.run_seconds = world->run_seconds,
	};
	job->ends = world->seconds + job->seen.build_seconds +
		    job->seen.run_seconds;
}

/* Of the probes that end first, any one. */
static inline size_t world_next_to_end(struct world *world,
				       const struct world_crew *crew)
{
	size_t first = SIZE_MAX, ties = 0;

	for (size_t i = 0; i < crew->nr; i++) {
		if (!crew->slot[i].busy ||
		    (ties && crew->job[i].ends > crew->job[first].ends))
			continue;
		if (ties && crew->job[i].ends < crew->job[first].ends)
			ties = 0;
		if (!ties++ || !dice_below(&world->dice, ties))
			first = i;
	}
	if (!ties)
		BUG("the plan waits for nothing");
	return first;
}

static inline void world_observe(struct world *world,
				 const struct observation *seen)
{
	struct plan_notice notice;

	plan_observe(world->plan, seen);
	while (plan_take_notice(world->plan, &notice))
		world->notices |= 1U << notice.kind;
	if (world->watch)
		world->watch(world, seen);
}

static inline void world_finish(struct world *world, struct world_crew *crew)
{
	size_t first = world_next_to_end(world, crew);
	struct world_job *job = &crew->job[first];

	world->seconds = job->ends;
	world->builds += job->builds;
	if (++world->runs > WORLD_MAX_RUNS)
		BUG("the search does not end");
	world_judge(world, &job->seen);
	crew->slot[first].busy = false;
	if (world->bits[job->seen.commit] & WORLD_BROKEN)
		crew->slot[first].commit = NO_COMMIT;
	world_observe(world, &job->seen);
	for (size_t i = 0; i < crew->nr; i++) {
		if (crew->slot[i].busy &&
		    !plan_wants(world->plan, crew->slot[i].commit))
			crew->slot[i] = (struct plan_slot){ NO_COMMIT };
	}
}

/* Start a new plan, which can be given observations before world_go_on(). */
static inline void world_begin(struct world *world)
{
	plan_free(world->plan);
	world->plan = plan_new(&world->graph, &world->options);
	world->builds = world->runs = world->notices = 0;
	world->seconds = 0;
}

static inline void world_go_on(struct world *world)
{
	struct world_crew crew = { .nr = world->options.jobs };
	struct plan_move move;

	if (world->options.measure && crew.nr < 2)
		crew.nr = 2;
	crew.slot = xcalloc(crew.nr, sizeof(*crew.slot));
	crew.job = xcalloc(crew.nr, sizeof(*crew.job));
	for (size_t i = 0; i < crew.nr; i++)
		crew.slot[i].commit = NO_COMMIT;
	do {
		plan_next(world->plan, crew.slot, crew.nr, &move);
		if (move.kind == MOVE_PROBE)
			world_start(world, &crew, &move);
		else if (move.kind == MOVE_WAIT)
			world_finish(world, &crew);
	} while (move.kind != MOVE_DONE);
	plan_result(world->plan, &world->result);
	free(crew.slot);
	free(crew.job);
}

static inline void world_search(struct world *world)
{
	world_begin(world);
	world_go_on(world);
}

static inline bool world_heard(const struct world *world, enum notice_kind kind)
{
	return world->notices & (1U << kind);
}

static inline bool world_blames_innocent(const struct world *world)
{
	return world->result.culprit != NO_COMMIT &&
	       world->result.culprit != world->culprit;
}

static inline bool world_lists_culprit(const struct world *world)
{
	for (size_t i = 0; i < world->result.candidate_nr; i++) {
		if (world->result.candidate[i] == world->culprit)
			return true;
	}
	return false;
}

#endif /* WORLD_H */
