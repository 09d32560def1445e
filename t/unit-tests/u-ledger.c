#include "unit.h"
#include "base/alloc.h"
#include "store/search-journal.h"
#include "scene.h"

static const struct oid one = { "1111111111111111111111111111111111111111" };
static const struct oid two = { "2222222222222222222222222222222222222222" };

static void reopen(struct ledger *ledger)
{
	ledger_release(ledger);
	assert_int_equal(ledger_open(ledger, "journal"), 0);
}

static void use_recipe(struct ledger *ledger, const char *fingerprint)
{
	struct search_recipe recipe = { .fingerprint = xstrdup(fingerprint) };

	assert_int_equal(ledger_put_recipe(ledger, &recipe), 0);
	free(recipe.fingerprint);
}

static void open_search(struct ledger *ledger, const char *path)
{
	const struct search_start start = { .owned = true };

	assert_int_equal(ledger_open(ledger, path), 0);
	assert_false(ledger->started);
	assert_int_equal(ledger_put_start(ledger, &start), 0);
	use_recipe(ledger, "first");
}

static uint64_t start_probe(struct ledger *ledger, const struct oid *commit)
{
	char purpose[] = "search", verb[] = "test";
	struct probe_start start = { .commit = *commit, .purpose = purpose };
	const struct step_result step = { .verb = verb, .state = STEP_RUNNING };

	assert_int_equal(ledger_put_probe(ledger, &start), 0);
	assert_int_equal(ledger_put_step(ledger, start.serial, 0, &step), 0);
	return start.serial;
}

static void end_probe(struct ledger *ledger, uint64_t serial,
		      enum verdict verdict, const char *discarded)
{
	char verb[] = "test";
	struct step_result step = { .verb = verb, .state = STEP_FAILED };
	const struct probe_result result = {
		.verdict = verdict,
		.builds = 1,
		.runs = 2,
		.step = &step,
		.step_nr = 1,
	};

	assert_int_equal(
		ledger_put_verdict(ledger, serial, &result, discarded, 0), 0);
}

static void probes_that_overlap_are_read_back(void **state UNUSED)
{
	struct ledger ledger;

	open_search(&ledger, "journal");
	assert_int_equal(start_probe(&ledger, &one), 1);
	assert_int_equal(start_probe(&ledger, &two), 2);
	end_probe(&ledger, 1, VERDICT_BAD, NULL);
	reopen(&ledger);

	assert_true(ledger.started && ledger.start.owned);
	assert_string_equal(ledger.start.term_bad, "bad");
	assert_int_equal(ledger.probe_nr, 2);
	assert_true(oid_equal(&ledger.probe[0].result.commit, &one));
	assert_int_equal(ledger.probe[0].result.verdict, VERDICT_BAD);
	assert_int_equal(ledger.probe[0].result.step[0].state, STEP_FAILED);
	assert_false(ledger.probe[1].ended);
	assert_int_equal(ledger.probe[1].result.step[0].state, STEP_RUNNING);
	ledger_release(&ledger);
}

static void only_verdicts_count_but_everything_costs(void **state UNUSED)
{
	struct ledger ledger;

	open_search(&ledger, NULL);
	end_probe(&ledger, start_probe(&ledger, &one), VERDICT_GOOD, NULL);
	end_probe(&ledger, start_probe(&ledger, &one), VERDICT_SKIP, NULL);
	end_probe(&ledger, start_probe(&ledger, &one), VERDICT_ABORT, NULL);
	end_probe(&ledger, start_probe(&ledger, &one), VERDICT_BAD, "moved");
	start_probe(&ledger, &one);
	assert_ptr_equal(ledger_last_probe(&ledger, &one), &ledger.probe[1]);
	assert_null(ledger_last_probe(&ledger, &two));
	assert_int_equal(ledger.builds, 4);
	assert_int_equal(ledger.runs, 8);
	ledger_release(&ledger);
}

static void probes_are_outdated_until_their_recipe_returns(void **state UNUSED)
{
	struct ledger ledger;

	open_search(&ledger, NULL);
	end_probe(&ledger, start_probe(&ledger, &one), VERDICT_GOOD, NULL);
	use_recipe(&ledger, "second");
	assert_true(ledger_is_outdated(&ledger, &ledger.probe[0]));
	assert_int_equal(ledger.first_live, 1);
	use_recipe(&ledger, "first");
	assert_false(ledger_is_outdated(&ledger, &ledger.probe[0]));
	ledger_release(&ledger);
}

static void marks_can_be_taken_back(void **state UNUSED)
{
	const struct mark good = { one, VERDICT_GOOD },
			  bad = { two, VERDICT_BAD };
	struct ledger ledger;

	open_search(&ledger, "journal");
	assert_int_equal(ledger_put_mark(&ledger, &good, true), 0);
	assert_int_equal(ledger_put_mark(&ledger, &bad, true), 0);
	assert_int_equal(ledger_put_mark(&ledger, &bad, true), 0);
	assert_int_equal(ledger_put_mark(&ledger, &good, false), 0);
	reopen(&ledger);
	assert_int_equal(ledger.marks.nr, 1);
	assert_true(mark_list_contains(&ledger.marks, &two, VERDICT_BAD));
	ledger_release(&ledger);
}

static void a_revision_keeps_its_first_meaning(void **state UNUSED)
{
	struct ledger ledger;

	open_search(&ledger, "journal");
	assert_int_equal(ledger_put_rev(&ledger, "HEAD", &one), 0);
	assert_int_equal(ledger_put_rev(&ledger, "HEAD", &two), 0);
	reopen(&ledger);
	assert_int_equal(ledger.rev_oids.nr, 1);
	assert_true(oid_equal(&ledger.rev_oids.v[0], &one));
	ledger_release(&ledger);
}

static void an_aborted_search_goes_on_and_a_finished_one_is_over(
	void **state UNUSED)
{
	const struct search_stop aborted = { .outcome = OUTCOME_ABORTED };
	const struct search_stop found = { .outcome = OUTCOME_FOUND,
					   .culprit = two };
	struct ledger ledger;

	open_search(&ledger, "journal");
	assert_int_equal(ledger_put_stop(&ledger, &aborted), 0);
	assert_false(ledger_is_over(&ledger));
	use_recipe(&ledger, "first");
	assert_int_equal(ledger.stop.outcome, OUTCOME_OPEN);
	assert_int_equal(ledger_put_stop(&ledger, &found), 0);
	reopen(&ledger);
	assert_true(ledger_is_over(&ledger));
	assert_true(oid_equal(&ledger.stop.culprit, &two));
	ledger_release(&ledger);
}

/* Add a bare record to the journal, and return what reading it then gives. */
static int open_after(struct ledger *ledger, const char *type)
{
	static const struct member none[] = { MEMBER_END };
	int ret;

	assert_int_equal(journal_put(&ledger->journal, type, none, NULL), 0);
	ledger_release(ledger);
	WITH_STDERR(ret = ledger_open(ledger, "journal"));
	return ret;
}

static void unknown_records_pass_and_a_verdict_without_a_probe_does_not(
	void **state UNUSED)
{
	struct ledger ledger;

	open_search(&ledger, "journal");
	assert_int_equal(open_after(&ledger, "newer"), 0);
	assert_int_equal(open_after(&ledger, "verdict"), -1);
	assert_file_has("err", "is damaged");
	ledger_release(&ledger);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE_TEST(probes_that_overlap_are_read_back),
		cmocka_unit_test(only_verdicts_count_but_everything_costs),
		cmocka_unit_test(
			probes_are_outdated_until_their_recipe_returns),
		SCENE_TEST(marks_can_be_taken_back),
		SCENE_TEST(a_revision_keeps_its_first_meaning),
		SCENE_TEST(
			an_aborted_search_goes_on_and_a_finished_one_is_over),
		SCENE_TEST(
			unknown_records_pass_and_a_verdict_without_a_probe_does_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
