#ifndef PLAN_FIXTURE_H
#define PLAN_FIXTURE_H

/* The histories and checks that the tests of a plan share. */

#include "../perf/world.h"

/* The usual line has 64 commits after its good end; this is the k-th. */
#define NTH(k) ((size_t)(64 - (k)))

static inline int set_up(void **state)
{
	struct world *world = *state = xmalloc(sizeof(*world));

	world_init_line(world, 64, 1);
	world_plant(world, NTH(40));
	return 0;
}

static inline int tear_down(void **state)
{
	world_release(*state);
	free(*state);
	return 0;
}

static inline void expect_culprit(const struct world *world, size_t culprit)
{
	assert_int_equal(world->result.outcome, PLAN_FOUND);
	assert_int_equal(world->result.culprit, culprit);
}

static inline void expect_no_culprit(const struct world *world,
				     enum plan_outcome outcome,
				     size_t stopped_at)
{
	const struct plan_mark *marks;

	assert_int_equal(world->result.outcome, outcome);
	assert_int_equal(world->result.culprit, NO_COMMIT);
	assert_int_equal(world->result.stopped_at, stopped_at);
	if (!world->result.candidate_nr)
		assert_int_equal(plan_marks(world->plan, &marks), 0);
}

static inline void expect_candidates(const struct world *world, size_t oldest,
				     size_t newest)
{
	assert_int_equal(world->result.candidate_nr, oldest - newest + 1);
	assert_int_equal(world->result.candidate[0], oldest);
	assert_int_equal(world->result.candidate[oldest - newest], newest);
}

/* A branch of 20 forks before the good end, and is merged by commit 4. */
static inline void make_old_branch(struct world *world)
{
	struct graph graph = { 0 };

	for (size_t c = 0; c < 30; c++) {
		graph_add_commit(&graph, 0);
		graph_add_parent(&graph, c == 9 ? 30 : c == 29 ? 31 : c + 1);
		if (c == 4)
			graph_add_parent(&graph, 10);
	}
	graph_add_commit(&graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
	graph_add_commit(&graph, COMMIT_OUTSIDE);
	world_release(world);
	world_init(world, &graph, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline void fail_on_reused_builds(struct world *world UNUSED,
					 struct observation *seen)
{
	if (!seen->fresh && seen->commit <= NTH(20)) {
		seen->verdict = VERDICT_BAD;
		seen->signature = SIGNATURE_BUG;
	}
}

/* The branch has a bug that the good end lacks, and that 2 brings back. */
static inline void make_older_bug(struct world *world)
{
	make_old_branch(world);
	world_plant(world, 2);
	memset(world->bits + 10, WORLD_BUG, 20);
	world->bits[31] = WORLD_BUG;
}

#endif /* PLAN_FIXTURE_H */
