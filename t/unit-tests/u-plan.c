/* Searches on exact verdicts, one situation at a time. */

#include "unit.h"
#include "plan-fixture.h"

static void without_confirmation_it_is_a_bisection(void **state)
{
	struct world *world = *state;

	world->options.confirm = 0;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 6);
	assert_int_equal(world->notices, 0);
}

static void a_test_that_fails_everywhere(void **state)
{
	struct world *world = *state;

	world->good_rate = 1;
	world_search(world);
	expect_no_culprit(world, PLAN_FAILS_EVERYWHERE, NTH(0));
	assert_int_equal(world->runs, 1 + 4 + 1 + 5);
	world->options.confirm = 0;
	world_search(world);
	expect_no_culprit(world, PLAN_FAILS_EVERYWHERE, NTH(0));
	assert_int_equal(world->runs, 4 + 1);
}

static void a_test_that_passes_everywhere(void **state)
{
	struct world *world = *state;

	world->bad_rate = 0;
	world_search(world);
	expect_no_culprit(world, PLAN_FAILS_NOWHERE, 0);
	assert_int_equal(world->runs, 1 + 5);
	world->run_seconds = 0.001;
	world_search(world);
	assert_int_equal(world->runs, 100);
	world->options.confirm = 0;
	world_search(world);
	expect_no_culprit(world, PLAN_FAILS_NOWHERE, 0);
	assert_int_equal(world->runs, 4 + 1);
}

static void a_merge_base_comes_first(void **state)
{
	struct world *world = *state;

	world->graph.flags[NTH(0)] = COMMIT_OUTSIDE | COMMIT_MERGE_BASE;
	world->options.confirm = 0;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 1 + 6);
	world_plant(world, NTH(0));
	world_search(world);
	expect_no_culprit(world, PLAN_BAD_MERGE_BASE, NTH(0));
	assert_int_equal(world->runs, 1);
}

static void stale_builds_start_it_again(void **state)
{
	struct world *world = *state;

	world->twist = fail_on_reused_builds;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_true(world_heard(world, NOTICE_STALE_BUILDS));
	assert_false(world_heard(world, NOTICE_FLAKY));
}

static void fail_by_turns(struct world *world, struct observation *seen)
{
	if (seen->commit == NTH(40) && world->runs % 2)
		seen->verdict = VERDICT_GOOD;
}

static void a_contradiction_names_nobody(void **state)
{
	struct world *world = *state;

	world->twist = fail_by_turns;
	world->options.flaky = FLAKY_NEVER;
	world_search(world);
	expect_no_culprit(world, PLAN_CONTRADICTION, NTH(40));
}

static void recall(struct world *world, size_t commit, enum verdict verdict)
{
	struct observation seen = { .commit = commit,
				    .verdict = verdict,
				    .signature = SIGNATURE_BUG,
				    .old_recipe = true };

	world_observe(world, &seen);
}

static void old_verdicts_steer_but_prove_nothing(void **state)
{
	struct world *world = *state;

	world->options.confirm = 0;
	world_begin(world);
	recall(world, NTH(40), VERDICT_BAD);
	recall(world, NTH(39), VERDICT_GOOD);
	world_go_on(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 2);

	world_begin(world);
	recall(world, NTH(10), VERDICT_BAD);
	world_go_on(world);
	expect_culprit(world, NTH(40));
	assert_true(world_heard(world, NOTICE_OLD_VERDICTS));
}

static void paths_are_a_hint(void **state)
{
	struct world *world = *state;

	for (size_t c = 0; c < 64; c++)
		world->graph.flags[c] = c % 8 ? COMMIT_OFF_PATHS : 0;
	world->options.confirm = 0;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->runs, 3 + 1);
	assert_false(world_heard(world, NOTICE_WIDENED));
	world_plant(world, NTH(35));
	world_search(world);
	expect_culprit(world, NTH(35));
	assert_true(world_heard(world, NOTICE_WIDENED));
}

static void an_older_bug_is_not_blamed(void **state)
{
	struct world *world = *state;

	make_older_bug(world);
	world_search(world);
	expect_culprit(world, 2);
	assert_true(world_heard(world, NOTICE_OLDER_BUG));
	world->options.ancestry_path = true;
	world_search(world);
	expect_culprit(world, 2);
	assert_false(plan_has_probed(world->plan, 31));
}

static void fail_once_at_the_fork(struct world *world, struct observation *seen)
{
	if (seen->commit == 31 && !plan_has_probed(world->plan, 31))
		seen->verdict = VERDICT_BAD;
}

static void a_stray_failure_is_no_older_bug(void **state)
{
	struct world *world = *state;

	make_old_branch(world);
	world_plant(world, 29);
	world->twist = fail_once_at_the_fork;
	world_search(world);
	assert_false(world_blames_innocent(world));
	assert_false(world_heard(world, NOTICE_OLDER_BUG));
}

static void a_culprit_in_a_broken_stretch(void **state)
{
	struct world *world = *state;

	world_stretch(world, WORLD_BROKEN, NTH(30), NTH(51));
	world_search(world);
	expect_no_culprit(world, PLAN_SKIPS, NO_COMMIT);
	expect_candidates(world, NTH(30), NTH(51));
	assert_int_equal(world->result.broke, NTH(30));
	assert_int_equal(world->result.repaired, NTH(51));
	assert_true(world_heard(world, NOTICE_SAME_SKIP));
}

static void a_parent_that_cannot_be_tested(void **state)
{
	struct world *world = *state;

	world_plant(world, NTH(1));
	world->bits[NTH(0)] = WORLD_BROKEN;
	world_search(world);
	expect_no_culprit(world, PLAN_SKIPS, NTH(0));
	expect_candidates(world, NTH(1), NTH(1));
}

static void another_failure_is_not_blamed(void **state)
{
	struct world *world = *state;

	world_stretch(world, WORLD_OTHER, NTH(20), NTH(36));
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->result.first_other, NTH(20));
	assert_true(world_heard(world, NOTICE_OTHER_FAILURE));
	world->options.any_failure = true;
	world_search(world);
	expect_culprit(world, NTH(20));
}

static void another_failure_hides_ours(void **state)
{
	struct world *world = *state;

	world_stretch(world, WORLD_OTHER, NTH(20), NTH(46));
	world_search(world);
	expect_no_culprit(world, PLAN_OTHER_FAILURE, NO_COMMIT);
	expect_candidates(world, NTH(20), NTH(46));
	assert_int_equal(world->result.first_other, NTH(20));
	assert_int_equal(world->result.first_same, NTH(46));
}

static void vary_the_message(struct world *world, struct observation *seen)
{
	if (dice_below(&world->dice, 2))
		seen->signature = SIGNATURE_SPARE;
}

static void one_bug_with_two_messages(void **state)
{
	struct world *world = *state;

	world->twist = vary_the_message;
	for (int i = 0; i < 100; i++) {
		world_search(world);
		expect_culprit(world, NTH(40));
	}
}

static void cheap_commits_come_first_while_that_pays(void **state)
{
	struct world *world = *state;
	size_t runs;

	world->options.confirm = 0;
	for (size_t c = 3; c < 64; c += 8)
		world->graph.flags[c] = COMMIT_PREBUILT;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal(world->builds, 3);
	/* Commits near one end tell too little, once a run costs much. */
	graph_clear_bits(&world->graph, world->graph.flags, COMMIT_PREBUILT);
	memset(world->graph.flags + 1, COMMIT_PREBUILT, 8);
	world_search(world);
	runs = world->runs;
	world->run_seconds = 1e6;
	world_search(world);
	assert_in_range(world->runs, 6, runs);
	assert_in_range(world->builds, 5, 6);
}

static void three_jobs_split_four_ways(void **state)
{
	struct world *world = *state;

	world->options.confirm = 0;
	world->options.jobs = 3;
	world_search(world);
	expect_culprit(world, NTH(40));
	assert_int_equal((int)world->seconds, 3 * 21);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(without_confirmation_it_is_a_bisection),
		TEST(a_test_that_fails_everywhere),
		TEST(a_test_that_passes_everywhere),
		TEST(a_merge_base_comes_first),
		TEST(stale_builds_start_it_again),
		TEST(a_contradiction_names_nobody),
		TEST(old_verdicts_steer_but_prove_nothing),
		TEST(paths_are_a_hint),
		TEST(an_older_bug_is_not_blamed),
		TEST(a_stray_failure_is_no_older_bug),
		TEST(a_culprit_in_a_broken_stretch),
		TEST(a_parent_that_cannot_be_tested),
		TEST(another_failure_is_not_blamed),
		TEST(another_failure_hides_ours),
		TEST(one_bug_with_two_messages),
		TEST(cheap_commits_come_first_while_that_pays),
		TEST(three_jobs_split_four_ways),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
