/* Searches with a test that fails by chance. */

#include "unit.h"
#include "plan-fixture.h"

#define TRIALS 20

static void make_flaky(struct world *world, double good_rate, double bad_rate)
{
	world->options.flaky = FLAKY_ALWAYS;
	world->good_rate = good_rate;
	world->bad_rate = bad_rate;
}

static void expect_always(struct world *world, size_t culprit)
{
	for (int i = 0; i < TRIALS; i++) {
		world_search(world);
		expect_culprit(world, culprit);
	}
}

static void check_progress(struct world *world,
			   const struct observation *seen UNUSED)
{
	const struct plan_mark *marks;
	struct plan_status view;
	size_t nr = plan_marks(world->plan, &marks);

	plan_status(world->plan, &view);
	assert_int_equal(view.suspect_nr, PLAN_SUSPECTS);
	assert_true(view.suspect[0].probability >= view.suspect[1].probability);
	assert_true(view.suspect[1].probability >= view.suspect[2].probability);
	assert_in_range(view.left, 1, 64);
	assert_true(nr == 0 || (nr == 2 && view.runs_left == 0));
	if (nr)
		assert_int_equal(view.suspect[0].commit, NTH(40));
}

static void finds_a_rare_failure_and_its_rate(void **state)
{
	struct world *world = *state;

	make_flaky(world, 0, 0.1);
	world->watch = check_progress;
	expect_always(world, NTH(40));
	assert_true(world->result.confidence >= 0.99);
	assert_true(world->result.good_rate == 0);
	assert_in_range((int)(100 * world->result.bad_rate), 4, 25);
}

static void the_default_path_finds_it_or_names_nobody(void **state)
{
	struct world *world = *state;
	int found = 0;

	world->bad_rate = 0.1;
	for (int i = 0; i < 10 * TRIALS; i++) {
		world_search(world);
		assert_false(world_blames_innocent(world));
		if (world->result.outcome != PLAN_FOUND) {
			expect_no_culprit(world, PLAN_FAILS_NOWHERE, 0);
			continue;
		}
		assert_true(world_heard(world, NOTICE_FLAKY));
		found++;
	}
	assert_in_range(found, 2 * TRIALS, 8 * TRIALS);
}

static void fail_now_and_then(struct world *world, struct observation *seen)
{
	if (dice_unit(&world->dice) < 0.05) {
		seen->verdict = VERDICT_BAD;
		seen->signature = SIGNATURE_OTHER;
	}
}

static void unrelated_failures_do_not_mislead(void **state)
{
	struct world *world = *state;

	world->twist = fail_now_and_then;
	for (int i = 0; i < 10; i++)
		expect_always(world, NTH(40));
}

static void equal_rates_are_no_change(void **state)
{
	struct world *world = *state;

	for (int rate = 0; rate <= 4; rate++) {
		make_flaky(world, rate / 4.0, rate / 4.0);
		world_search(world);
		expect_no_culprit(world, PLAN_NO_CHANGE, NO_COMMIT);
		assert_true(fabs(world->result.bad_rate - rate / 4.0) < 0.1);
	}
}

static void stops_at_the_most_runs(void **state)
{
	struct world *world = *state;

	make_flaky(world, 0.1, 0.2);
	world->options.max_runs = 50;
	world_search(world);
	expect_no_culprit(world, PLAN_MAX_RUNS, NO_COMMIT);
	assert_int_equal(world->runs, 50);
}

static void slow_builds_are_traded_for_runs(void **state)
{
	struct world *world = *state;
	size_t builds;

	make_flaky(world, 0.1, 0.6);
	world_search(world);
	builds = world->builds;
	world->build_seconds = 0;
	world_search(world);
	assert_true(world->builds > 2 * builds);
}

static void copes_with_skips(void **state)
{
	struct world *world = *state;

	make_flaky(world, 0, 0.5);
	world_stretch(world, WORLD_BROKEN, NTH(10), NTH(36));
	expect_always(world, NTH(40));
	world_stretch(world, WORLD_BROKEN, NTH(10), NTH(51));
	for (int i = 0; i < TRIALS; i++) {
		world_search(world);
		expect_no_culprit(world, PLAN_SKIPS, NO_COMMIT);
		expect_candidates(world, NTH(10), NTH(51));
	}
	memset(world->bits, WORLD_BROKEN, world->graph.nr);
	world_search(world);
	assert_int_equal(world->result.outcome, PLAN_SKIPS);
}

static void another_failure_is_not_blamed(void **state)
{
	struct world *world = *state;

	make_flaky(world, 0, 0.5);
	world_stretch(world, WORLD_OTHER, NTH(20), NTH(36));
	expect_always(world, NTH(40));
	world_stretch(world, WORLD_OTHER, NTH(20), NTH(46));
	for (int i = 0; i < TRIALS; i++) {
		world_search(world);
		expect_no_culprit(world, PLAN_OTHER_FAILURE, NO_COMMIT);
		expect_candidates(world, NTH(20), NTH(46));
	}
}

static void stale_builds_are_not_believed(void **state)
{
	struct world *world = *state;

	make_flaky(world, 0, 0.5);
	world->twist = fail_on_reused_builds;
	expect_always(world, NTH(40));
}

static void an_older_bug_is_not_blamed(void **state)
{
	struct world *world = *state;

	make_older_bug(world);
	make_flaky(world, 0, 0.3);
	expect_always(world, 2);
}

static void finds_it_on_merge_graphs_and_in_parallel(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < 3 * TRIALS; seed++) {
		struct world world;

		world_init_topics(&world, 80, seed);
		world_plant(&world, dice_below(&world.dice, 80));
		make_flaky(&world, 0, 0.6);
		world.options.jobs = 1 + seed % 4;
		world_search(&world);
		expect_culprit(&world, world.culprit);
		world_release(&world);
	}
}

static void fail_after_some_runs(struct world *world, struct observation *seen)
{
	const size_t *last = world->data;

	/* With nothing to build, every run is as good as a fresh one. */
	seen->fresh |= world->build_seconds == 0;
	if (world->runs > *last) {
		seen->verdict = VERDICT_BAD;
		seen->signature = SIGNATURE_BUG;
	}
}

static void a_rig_that_dies_gets_nobody_blamed(void **state)
{
	static size_t last;
	struct world *world = *state;

	make_flaky(world, 0, 1);
	world->twist = fail_after_some_runs;
	world->data = &last;
	for (size_t i = 0; i < 120; i++) {
		last = i / 4;
		world->build_seconds = i % 2 ? 20 : 0;
		world_plant(world, i % 4 < 2 ? NTH(40) : NTH(55));
		world_search(world);
		assert_false(world_blames_innocent(world));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(finds_a_rare_failure_and_its_rate),
		TEST(the_default_path_finds_it_or_names_nobody),
		TEST(unrelated_failures_do_not_mislead),
		TEST(equal_rates_are_no_change),
		TEST(stops_at_the_most_runs),
		TEST(slow_builds_are_traded_for_runs),
		TEST(copes_with_skips),
		TEST(another_failure_is_not_blamed),
		TEST(stale_builds_are_not_believed),
		TEST(an_older_bug_is_not_blamed),
		TEST(a_rig_that_dies_gets_nobody_blamed),
		cmocka_unit_test(finds_it_on_merge_graphs_and_in_parallel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
