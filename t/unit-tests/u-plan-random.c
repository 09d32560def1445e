/* What must hold for every search, tried on seeded random merge graphs. */

#include "unit.h"
#include "../perf/world.h"

#define TRIALS 400
#define MOST_COMMITS 120

/* Count the hard way how many of the commits in `set` are reachable from one.
 */
static size_t count_ancestors(const struct graph *graph, size_t commit,
			      const bool *set, bool *reached)
{
	size_t count = 0;

	memset(reached, 0, graph->nr * sizeof(*reached));
	reached[commit] = true;
	for (size_t c = commit; c < graph->nr; c++) {
		if (!reached[c])
			continue;
		count += set[c];
		for (size_t e = graph->start[c]; e < graph->start[c + 1]; e++)
			reached[graph->parent[e]] = true;
	}
	return count;
}

/* Any parents at all: octopus merges, criss-crosses, many roots. */
static void make_tangle(struct graph *graph, size_t nr, uint64_t *dice)
{
	for (size_t c = 0; c < nr; c++) {
		size_t parents = c + 1 < nr ? dice_below(dice, 5) : 0;

		graph_add_commit(graph, 0);
		while (parents--)
			graph_add_parent(graph,
					 c + 1 + dice_below(dice, nr - c - 1));
	}
}

static void sums_over_ancestors_are_exact(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		bool set[MOST_COMMITS], reached[MOST_COMMITS];
		double sum[MOST_COMMITS];
		uint64_t dice = seed;
		size_t nr = 10 + dice_below(&dice, MOST_COMMITS - 10);
		size_t from = dice_below(&dice, 5);
		size_t to = nr - dice_below(&dice, 5);
		struct graph graph = { 0 };
		struct ancestor_counts ancestors;

		make_tangle(&graph, nr, &dice);
		for (size_t c = 0; c < nr; c++)
			sum[c] = set[c] = c >= from && c < to &&
					  dice_below(&dice, 3);
		ancestor_counts_init(&ancestors, &graph);
		ancestor_counts_sum(&ancestors, sum, from, to);
		for (size_t c = from; c < to; c++)
			assert_int_equal(
				(size_t)sum[c],
				count_ancestors(&graph, c, set, reached));
		ancestor_counts_release(&ancestors);
		graph_release(&graph);
	}
}

/* Halve as git does, which trusts the ends and tests no parents. */
static size_t probes_of_plain_bisection(const struct world *world, size_t nr)
{
	bool left[MOST_COMMITS + 3] = { false }, reached[MOST_COMMITS + 3];
	size_t probes = 0;

	for (size_t c = 0; c < nr; c++)
		left[c] = true;
	for (; nr > 1; probes++) {
		size_t best = 0, best_side = 0;
		bool bad;

		for (size_t c = 0; c < world->graph.nr; c++) {
			size_t side = left[c] ?
					      count_ancestors(&world->graph, c,
							      left, reached) :
					      0;

			side = side < nr - side ? side : nr - side;
			if (side > best_side) {
				best = c;
				best_side = side;
			}
		}
		count_ancestors(&world->graph, best, left, reached);
		bad = world->bits[best] & WORLD_BUG;
		nr = 0;
		for (size_t c = 0; c < world->graph.nr; c++)
			nr += left[c] = left[c] && reached[c] == bad;
	}
	return probes;
}

static size_t random_world(struct world *world, uint64_t seed)
{
	size_t nr = 1 + dice_below(&seed, MOST_COMMITS);

	world_init_topics(world, nr, seed);
	world_plant(world, dice_below(&world->dice, nr));
	return nr;
}

static void costs_little_more_than_plain_bisection(void **state UNUSED)
{
	size_t ours = 0, plain = 0;

	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		struct world world;
		size_t nr = random_world(&world, seed);

		world.options.confirm = 0;
		world_search(&world);
		assert_int_equal(world.result.culprit, world.culprit);
		ours += world.runs;
		plain += probes_of_plain_bisection(&world, nr);
		world_release(&world);
	}
	print_message("%zu probes against %zu\n", ours, plain);
	assert_in_range(ours, plain / 2, plain + TRIALS);
}

struct diary {
	struct observation seen[2000];
	size_t nr;
};

static void check_marks(struct world *world, const struct observation *seen)
{
	struct diary *diary = world->data;
	const struct plan_mark *mark;
	size_t nr = plan_marks(world->plan, &mark), bad = 0;
	struct plan_status view;

	assert_in_range(diary->nr, 0, ARRAY_SIZE(diary->seen) - 1);
	diary->seen[diary->nr++] = *seen;
	for (size_t i = 0; i < nr; i++) {
		unsigned bits = world->bits[mark[i].commit];

		bad += mark[i].verdict == VERDICT_BAD;
		if (bits & WORLD_BROKEN)
			assert_int_equal(mark[i].verdict, VERDICT_SKIP);
		else
			assert_int_equal(mark[i].verdict, bits & WORLD_BUG ?
								  VERDICT_BAD :
								  VERDICT_GOOD);
	}
	assert_in_range(bad, 0, 1);
	plan_status(world->plan, &view);
	assert_true(world->bits[view.bad] & WORLD_BUG);
}

static void check_seen(const struct world *world, size_t commit,
		       enum verdict verdict)
{
	const struct diary *diary = world->data;
	size_t runs = 0, fresh = 0;

	for (size_t i = 0; i < diary->nr; i++) {
		if (diary->seen[i].commit != commit)
			continue;
		assert_int_equal(diary->seen[i].verdict, verdict);
		runs++;
		fresh += diary->seen[i].fresh;
	}
	assert_true(runs > world->options.confirm &&
		    (fresh || !world->options.confirm));
}

static void check_answer(const struct world *world)
{
	const struct graph *graph = &world->graph;
	size_t c = world->culprit;

	assert_true(world_lists_culprit(world));
	if (world->result.outcome == PLAN_SKIPS)
		return;
	assert_int_equal(world->result.culprit, c);
	check_seen(world, c, VERDICT_BAD);
	for (size_t e = graph->start[c]; e < graph->start[c + 1]; e++)
		check_seen(world, graph->parent[e], VERDICT_GOOD);
}

/* Returns whether any commit cannot be tested. */
static bool add_obstacles(struct world *world, size_t nr)
{
	bool broken = dice_below(&world->dice, 2);
	bool paths = !dice_below(&world->dice, 3);

	if (broken)
		world_stretch(world, WORLD_BROKEN, dice_below(&world->dice, nr),
			      dice_below(&world->dice, nr));
	for (size_t c = 0; c < nr; c++) {
		if (broken && !dice_below(&world->dice, 20))
			world->graph.flags[c] |= COMMIT_USER_SKIP;
		if (paths && dice_below(&world->dice, 4))
			world->graph.flags[c] |= COMMIT_OFF_PATHS;
		if (!dice_below(&world->dice, 10))
			world->graph.flags[c] |= COMMIT_PREBUILT;
	}
	return broken;
}

static void check_replay(struct world *world)
{
	const struct diary *diary = world->data;
	struct plan_result first = world->result;

	world->watch = NULL;
	world_begin(world);
	for (size_t i = 0; i < diary->nr; i++)
		world_observe(world, &diary->seen[i]);
	world_go_on(world);
	assert_int_equal(world->runs, 0);
	assert_int_equal(world->result.outcome, first.outcome);
	assert_int_equal(world->result.candidate_nr, first.candidate_nr);
}

static void blames_only_the_culprit_and_with_proof(void **state UNUSED)
{
	static struct diary diary;

	for (uint64_t seed = 0; seed < 5 * TRIALS; seed++) {
		struct world world;
		bool broken = add_obstacles(&world, random_world(&world, seed));

		world.options.confirm = 3 * dice_below(&world.dice, 2);
		world.options.jobs = seed % 2 ? 1 : 2 + seed % 7;
		world.options.clean_checkout = seed % 4 == 1;
		world.watch = check_marks;
		world.data = &diary;
		diary.nr = 0;
		world_search(&world);
		assert_true(broken || world.result.outcome == PLAN_FOUND);
		check_answer(&world);
		check_replay(&world);
		world_release(&world);
	}
}

static void say_anything(struct world *world, struct observation *seen)
{
	static const enum verdict verdicts[] = { VERDICT_GOOD, VERDICT_BAD,
						 VERDICT_SKIP };

	if (world->options.measure && seen->verdict != VERDICT_SKIP) {
		seen->has_value = true;
		seen->value = (seen->verdict == VERDICT_BAD) +
			      dice_unit(&world->dice) / 10;
		seen->verdict = VERDICT_GOOD;
	}
	if (dice_below(&world->dice, 8))
		return;
	seen->verdict = verdicts[dice_below(&world->dice, 3)];
	seen->signature = 1 + dice_below(&world->dice, 3);
}

/* The loop itself refuses impossible moves, and a search that goes on for ever.
 */
static void ends_whatever_it_is_told(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < 2 * TRIALS; seed++) {
		struct world world;
		size_t nr = random_world(&world, seed);

		add_obstacles(&world, nr);
		world.options.confirm = seed % 3;
		world.options.jobs = 1 + dice_below(&world.dice, 3);
		world.options.flaky = (enum plan_flaky)dice_below(&world.dice,
								  3);
		world.options.ancestry_path = !dice_below(&world.dice, 4);
		world.options.measure = !dice_below(&world.dice, 4);
		world.options.clean_checkout = world.options.jobs == 1 &&
					       !world.options.measure &&
					       seed % 2;
		world.options.max_runs = 300;
		world.twist = say_anything;
		world_begin(&world);
		for (size_t i = dice_below(&world.dice, 8); i--;) {
			struct observation seen = {
				.commit = dice_below(&world.dice, nr + 3),
				.fresh = dice_below(&world.dice, 2),
			};

			world_judge(&world, &seen);
			seen.old_recipe = seen.verdict != VERDICT_SKIP && i % 2;
			world_observe(&world, &seen);
		}
		world_go_on(&world);
		assert_in_range(world.runs, 0, 1000);
		world_release(&world);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sums_over_ancestors_are_exact),
		cmocka_unit_test(costs_little_more_than_plain_bisection),
		cmocka_unit_test(blames_only_the_culprit_and_with_proof),
		cmocka_unit_test(ends_whatever_it_is_told),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
