/* Confirming a culprit, in a clean checkout and in the user's tree. */

#include "unit.h"
#include "plan-fixture.h"

struct record_of_runs {
	struct observation seen[400];
	size_t nr;
	size_t last_built;
	size_t outage_from, outage_to;
};

static struct record_of_runs runs;

static void keep_run(struct world *world UNUSED, const struct observation *seen)
{
	if (runs.nr < ARRAY_SIZE(runs.seen))
		runs.seen[runs.nr] = *seen;
	runs.nr++;
}

static void search_for(struct world *world, size_t culprit, bool clean_checkout)
{
	runs.nr = 0;
	world->options.clean_checkout = clean_checkout;
	world->watch = keep_run;
	world_plant(world, culprit);
	world_search(world);
}

static size_t count_builds_from_nothing(void)
{
	size_t nr = 0;

	assert_in_range(runs.nr, 1, ARRAY_SIZE(runs.seen));
	for (size_t i = 0; i < runs.nr; i++)
		nr += runs.seen[i].fresh && !runs.seen[i].moved &&
		      !runs.seen[i].repeat;
	return nr;
}

static void set_verdict(struct observation *seen, bool bad, uint64_t signature)
{
	seen->verdict = bad ? VERDICT_BAD : VERDICT_GOOD;
	seen->signature = bad ? signature : 0;
}

static void one_rebuild_and_at_most_two_moves(void **state)
{
	struct world *world = *state;

	for (size_t k = 2; k < 64; k++) {
		search_for(world, NTH(k), false);
		expect_culprit(world, NTH(k));
		assert_int_equal(count_builds_from_nothing(), 1);
		assert_in_range(world->builds, 1 + 6 + 2, 2 + 6 + 3);
		assert_in_range(world->runs, 1 + 6 + 2 * 5, 2 + 6 + 2 * 5);
		assert_int_equal(world->notices, 1U << NOTICE_LIKELY_CULPRIT);
		for (size_t i = runs.nr - 10; i < runs.nr; i++)
			assert_true(runs.seen[i].fresh);
	}
}

static void fail_on_moved_builds(struct world *world UNUSED,
				 struct observation *seen)
{
	if (seen->moved)
		set_verdict(seen, true, SIGNATURE_BUG);
}

static void a_parent_that_fails_is_built_from_nothing(void **state)
{
	struct world *world = *state;

	world->twist = fail_on_moved_builds;
	for (size_t k = 40; k < 42; k++) {
		search_for(world, NTH(k), false);
		expect_culprit(world, NTH(k));
		assert_in_range(count_builds_from_nothing(), 2, 3);
		assert_int_equal(world->notices, 1U << NOTICE_LIKELY_CULPRIT);
	}
}

static void a_stale_tree_is_rebuilt_at_each_probe(void **state)
{
	struct world *world = *state;

	world->twist = fail_on_reused_builds;
	search_for(world, NTH(40), false);
	expect_culprit(world, NTH(40));
	assert_true(world_heard(world, NOTICE_STALE_BUILDS));
}

static void fail_otherwise(struct world *world UNUSED, struct observation *seen)
{
	if (seen->fresh)
		set_verdict(seen, true, SIGNATURE_OTHER);
}

static void skip_all(struct world *world UNUSED, struct observation *seen)
{
	if (seen->fresh)
		seen->verdict = VERDICT_SKIP;
}

static void pass_all(struct world *world UNUSED, struct observation *seen)
{
	if (seen->fresh)
		set_verdict(seen, false, 0);
}

static void a_recipe_that_needs_the_users_tree(void **state)
{
	static void (*const twists[])(struct world *, struct observation *) = {
		fail_otherwise,
		skip_all,
		pass_all,
	};
	struct world *world = *state;

	for (size_t i = 0; i < ARRAY_SIZE(twists); i++) {
		world->twist = twists[i];
		search_for(world, NTH(40), true);
		expect_no_culprit(world, PLAN_NEEDS_USERS_TREE, BAD_END);
		assert_in_range(world->runs, 0, 15);
	}
}

static void run_latest_build(struct world *world, struct observation *seen)
{
	if (!seen->repeat)
		runs.last_built = seen->commit;
	set_verdict(seen, world->bits[runs.last_built] & WORLD_BUG,
		    SIGNATURE_BUG);
}

static void a_build_that_installs_is_not_flaky(void **state)
{
	struct world *world = *state;

	world->twist = run_latest_build;
	world->options.jobs = 2;
	for (size_t k = 2; k < 64; k++) {
		search_for(world, NTH(k), false);
		expect_culprit(world, NTH(k));
		assert_false(world_heard(world, NOTICE_FLAKY));
	}
}

static void fail_in_outage(struct world *world UNUSED, struct observation *seen)
{
	if (runs.nr >= runs.outage_from && runs.nr < runs.outage_to)
		set_verdict(seen, true, SIGNATURE_BUG);
}

static void no_outage_gets_a_commit_blamed(void **state)
{
	struct world *world = *state;

	world->twist = fail_in_outage;
	for (size_t i = 0; i < 3 * 10 * 20; i++) {
		runs.outage_from = i / 3 % 10;
		runs.outage_to = runs.outage_from + 1 + i / 30;
		world->options.no_rebuild = i % 3 == 2;
		search_for(world, NTH(40), i % 3 == 0);
		assert_false(world_blames_innocent(world));
	}
}

static void fail_beside_others(struct world *world, struct observation *seen)
{
	if (seen->parallel && !world_heard(world, NOTICE_ONE_JOB) &&
	    dice_below(&world->dice, 3))
		set_verdict(seen, true, SIGNATURE_BUG);
}

static void jobs_that_disturb_each_other_give_way_to_one(void **state)
{
	struct world *world = *state;

	world->twist = fail_beside_others;
	world->options.jobs = 3;
	for (int i = 0; i < 100; i++) {
		search_for(world, NTH(40), false);
		expect_culprit(world, NTH(40));
	}
}

static void pass_only_once(struct world *world, struct observation *seen)
{
	if (plan_has_probed(world->plan, seen->commit))
		set_verdict(seen, true, SIGNATURE_OTHER);
}

static void a_test_that_cannot_be_repeated_ends_soon(void **state)
{
	struct world *world = *state;

	world->twist = pass_only_once;
	for (size_t k = 1; k <= 64; k++) {
		search_for(world, NTH(k), false);
		assert_int_equal(world->result.outcome, PLAN_REPEATS_FAIL);
		assert_in_range(world->runs, 0, 25);
	}
}

static void a_flaky_test_keeps_to_the_clean_checkout(void **state)
{
	struct world *world = *state;
	size_t right = 0;

	world->bad_rate = 0.5;
	for (int i = 0; i < 100; i++) {
		search_for(world, NTH(40), true);
		right += world->result.culprit == NTH(40);
	}
	assert_in_range(right, 95, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(one_rebuild_and_at_most_two_moves),
		TEST(a_parent_that_fails_is_built_from_nothing),
		TEST(a_stale_tree_is_rebuilt_at_each_probe),
		TEST(a_recipe_that_needs_the_users_tree),
		TEST(a_build_that_installs_is_not_flaky),
		TEST(no_outage_gets_a_commit_blamed),
		TEST(jobs_that_disturb_each_other_give_way_to_one),
		TEST(a_test_that_cannot_be_repeated_ends_soon),
		TEST(a_flaky_test_keeps_to_the_clean_checkout),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
