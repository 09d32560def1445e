/* Searches for a change in a number, and the statistics behind them. */

#include "unit.h"
#include "plan/stats.h"
#include "plan-fixture.h"

#define TRIALS 20

struct benchmark {
	double before, after, noise;
	double drift; /* for each run */
	double limit; /* unless 0, a run above it times out */
	bool stale; /* reused builds have the change from commit 20 on */
};

static void run_benchmark(struct world *world, struct observation *seen)
{
	const struct benchmark *bench = world->data;
	bool changed = seen->verdict == VERDICT_BAD ||
		       (bench->stale && !seen->fresh &&
			seen->commit <= NTH(20));

	if (seen->verdict == VERDICT_SKIP)
		return;
	seen->value = (changed ? bench->after : bench->before) +
		      bench->noise * dice_normal(&world->dice) +
		      bench->drift * (double)world->runs;
	seen->has_value = bench->limit <= 0 || seen->value < bench->limit;
	seen->verdict = seen->has_value ? VERDICT_GOOD : VERDICT_BAD;
}

static void measure(struct world *world, struct benchmark bench)
{
	world->options.measure = true;
	world->twist = run_benchmark;
	world->data = &bench;
	world_search(world);
	world->data = NULL;
}

static void gives_the_change_with_its_interval(void **state)
{
	struct world *world = *state;
	int covered = 0;

	for (int i = 0; i < TRIALS; i++) {
		measure(world, (struct benchmark){ 100, 118, 2 });
		expect_culprit(world, NTH(40));
		assert_true(world->result.has_ratio);
		assert_true(world->result.ratio_low > 1.1 &&
			    world->result.ratio_high < 1.26);
		covered += world->result.ratio_low < 1.18 &&
			   world->result.ratio_high > 1.18;
		assert_int_equal(world->builds, 2 + 6 + 2);
	}
	assert_in_range(covered, TRIALS - 3, TRIALS);
}

static void takes_any_sign_and_direction(void **state)
{
	static const double pair[][2] = {
		{ 100, 80 }, { 0, 20 }, { 20, 0 }, { -10, 10 }, { -50, -80 }
	};
	struct world *world = *state;

	for (size_t i = 0; i < 2 * ARRAY_SIZE(pair); i++) {
		measure(world,
			(struct benchmark){ pair[i / 2][0], pair[i / 2][1],
					    (double)(i % 2) });
		expect_culprit(world, NTH(40));
		assert_int_equal(world->result.has_ratio, i < 2);
	}
}

static void without_noise_one_run_a_commit_is_enough(void **state)
{
	struct world *world = *state;

	measure(world, (struct benchmark){ 100000, 100001 });
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 6 + 6 + 6);
	world->options.confirm = 0;
	measure(world, (struct benchmark){ 100, 125 });
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 6 + 6);
	assert_true(fabs(world->result.ratio_low - 1.25) < 1e-9);
	measure(world, (struct benchmark){ 0, 0 });
	expect_no_culprit(world, PLAN_NO_CHANGE, NO_COMMIT);
	assert_int_equal(world->runs, 6);
}

static void drift_is_no_change(void **state)
{
	struct world *world = *state;

	for (int i = 0; i < TRIALS; i++) {
		measure(world, (struct benchmark){ 100, 100, i % 4, 0.5 * i });
		expect_no_culprit(world, PLAN_NO_CHANGE, NO_COMMIT);
	}
}

static void drift_does_not_hide_a_change(void **state)
{
	struct world *world = *state;

	measure(world, (struct benchmark){ 100, 110, 1, 0.5 });
	expect_culprit(world, NTH(40));
	assert_true(world_heard(world, NOTICE_MEASURE_AGAIN));
}

static void a_timeout_is_very_slow(void **state)
{
	struct world *world = *state;

	measure(world, (struct benchmark){ 100, 5000, 2, .limit = 1000 });
	expect_culprit(world, NTH(40));
	assert_false(world->result.has_ratio);
	measure(world, (struct benchmark){ 100, 1000, 2, .limit = 1000 });
	expect_culprit(world, NTH(40));
	measure(world, (struct benchmark){ 5000, 5000, 2, .limit = 1000 });
	expect_no_culprit(world, PLAN_FAILS_EVERYWHERE, NTH(0));
}

static void stale_builds_are_not_believed(void **state)
{
	struct world *world = *state;

	measure(world, (struct benchmark){ 100, 120, 1, .stale = true });
	expect_culprit(world, NTH(40));
}

static void copes_with_skips(void **state)
{
	struct world *world = *state;

	world_stretch(world, WORLD_BROKEN, NTH(30), NTH(51));
	measure(world, (struct benchmark){ 100, 120, 1 });
	expect_no_culprit(world, PLAN_SKIPS, NO_COMMIT);
	expect_candidates(world, NTH(30), NTH(51));
	world->bits[NTH(0)] = WORLD_BROKEN;
	measure(world, (struct benchmark){ 100, 120, 1 });
	expect_no_culprit(world, PLAN_SKIPS, NTH(0));
}

static void an_older_change_is_not_blamed(void **state)
{
	struct world *world = *state;

	make_older_bug(world);
	measure(world, (struct benchmark){ 100, 120, 1 });
	expect_culprit(world, 2);
	assert_true(world_heard(world, NOTICE_OLDER_BUG));
}

static void finds_it_on_merge_graphs_and_in_parallel(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < 10 * TRIALS; seed++) {
		struct world world;
		size_t nr = 1 + seed % 80;

		world_init_topics(&world, nr, seed);
		world_plant(&world, dice_below(&world.dice, nr));
		world.options.jobs = 1 + seed % 3;
		measure(&world, (struct benchmark){ 100, 120, 2,
						    (double)(seed % 5) / 10 });
		expect_culprit(&world, world.culprit);
		world_release(&world);
	}
}

static void wild_values_do_not_move_an_estimate(void **state UNUSED)
{
	static const double slow[] = { 12, 11, 13, 12, 900, 11, 13, 12, 0, 12 };
	static const double fast[] = { 2, 1, 3, 2, 2, 1, 3, 2, 1, 3 };
	struct estimate from, to, change;

	stats_estimate(&from, fast, ARRAY_SIZE(fast));
	stats_estimate(&to, slow, ARRAY_SIZE(slow));
	stats_change(&change, &from, &to);
	assert_true(fabs(change.mean - 10) < 1e-9);
	assert_true(stats_is_change(&change));
	assert_false(stats_is_within(&change, 5));
	stats_change(&change, &to, &to);
	assert_false(stats_is_change(&change));
	assert_true(stats_is_within(&change, 5));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(gives_the_change_with_its_interval),
		TEST(takes_any_sign_and_direction),
		TEST(without_noise_one_run_a_commit_is_enough),
		TEST(drift_is_no_change),
		TEST(drift_does_not_hide_a_change),
		TEST(a_timeout_is_very_slow),
		TEST(stale_builds_are_not_believed),
		TEST(copes_with_skips),
		TEST(an_older_change_is_not_blamed),
		cmocka_unit_test(finds_it_on_merge_graphs_and_in_parallel),
		cmocka_unit_test(wild_values_do_not_move_an_estimate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
