#include "unit.h"
#include "store/search-journal.h"
#include "scene.h"

static const struct oid one = { "1111111111111111111111111111111111111111" };
static const struct oid two = { "2222222222222222222222222222222222222222" };

static void reopen(struct search_journal *journal)
{
	search_journal_release(journal);
	assert_int_equal(search_journal_open(journal, "journal"), 0);
}

static void use_recipe(struct search_journal *journal, const char *fingerprint)
{
	struct search_recipe recipe = { .fingerprint = xstrdup(fingerprint) };

	assert_int_equal(search_journal_put(journal, RECORD_RECIPE, &recipe),
			 0);
	free(recipe.fingerprint);
}

static void open_search(struct search_journal *journal, const char *path)
{
	const struct search_start start = { .owned = true };

	assert_int_equal(search_journal_open(journal, path), 0);
	assert_false(journal->started);
	assert_int_equal(search_journal_put(journal, RECORD_START, &start), 0);
	use_recipe(journal, "first");
}

static uint64_t start_probe(struct search_journal *journal,
			    const struct oid *commit)
{
	char purpose[] = "search", verb[] = "test";
	struct probe_start start = { .commit = *commit, .purpose = purpose };
	const struct step_result step = { .verb = verb, .state = STEP_RUNNING };

	assert_int_equal(search_journal_put_probe(journal, &start), 0);
	assert_int_equal(
		search_journal_put_step(journal, start.serial, 0, &step), 0);
	return start.serial;
}

static void end_probe(struct search_journal *journal, uint64_t serial,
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

	assert_int_equal(search_journal_put_verdict(journal, serial, &result,
						    discarded, 0),
			 0);
}

static void probes_that_overlap_are_read_back(void **state UNUSED)
{
	struct search_journal journal;

	open_search(&journal, "journal");
	assert_int_equal(start_probe(&journal, &one), 1);
	assert_int_equal(start_probe(&journal, &two), 2);
	end_probe(&journal, 1, VERDICT_BAD, NULL);
	reopen(&journal);

	assert_true(journal.started && journal.start.owned);
	assert_string_equal(journal.start.term_bad, "bad");
	assert_int_equal(journal.probe_nr, 2);
	assert_true(oid_equal(&journal.probe[0].result.commit, &one));
	assert_int_equal(journal.probe[0].result.verdict, VERDICT_BAD);
	assert_int_equal(journal.probe[0].result.step[0].state, STEP_FAILED);
	assert_false(journal.probe[1].ended);
	assert_int_equal(journal.probe[1].result.step[0].state, STEP_RUNNING);
	search_journal_release(&journal);
}

static void only_verdicts_count_but_everything_costs(void **state UNUSED)
{
	struct search_journal journal;

	open_search(&journal, NULL);
	end_probe(&journal, start_probe(&journal, &one), VERDICT_GOOD, NULL);
	end_probe(&journal, start_probe(&journal, &one), VERDICT_SKIP, NULL);
	end_probe(&journal, start_probe(&journal, &one), VERDICT_ABORT, NULL);
	end_probe(&journal, start_probe(&journal, &one), VERDICT_BAD, "moved");
	start_probe(&journal, &one);
	assert_ptr_equal(search_journal_last_probe(&journal, &one),
			 &journal.probe[1]);
	assert_null(search_journal_last_probe(&journal, &two));
	assert_int_equal(journal.builds, 4);
	assert_int_equal(journal.runs, 8);
	search_journal_release(&journal);
}

static void probes_are_outdated_until_their_recipe_returns(void **state UNUSED)
{
	struct search_journal journal;

	open_search(&journal, NULL);
	end_probe(&journal, start_probe(&journal, &one), VERDICT_GOOD, NULL);
	use_recipe(&journal, "second");
	assert_true(search_journal_is_outdated(&journal, &journal.probe[0]));
	assert_int_equal(journal.first_live, 1);
	use_recipe(&journal, "first");
	assert_false(search_journal_is_outdated(&journal, &journal.probe[0]));
	search_journal_release(&journal);
}

static void marks_can_be_taken_back(void **state UNUSED)
{
	const struct mark good = { one, VERDICT_GOOD },
			  bad = { two, VERDICT_BAD };
	struct search_journal journal;

	open_search(&journal, "journal");
	assert_int_equal(search_journal_put(&journal, RECORD_MARK, &good), 0);
	assert_int_equal(search_journal_put(&journal, RECORD_MARK, &bad), 0);
	assert_int_equal(search_journal_put(&journal, RECORD_MARK, &bad), 0);
	assert_int_equal(search_journal_put(&journal, RECORD_UNMARK, &good), 0);
	reopen(&journal);
	assert_int_equal(journal.marks.nr, 1);
	assert_true(mark_list_contains(&journal.marks, &two, VERDICT_BAD));
	search_journal_release(&journal);
}

static void a_revision_keeps_its_first_meaning(void **state UNUSED)
{
	struct search_journal journal;

	open_search(&journal, "journal");
	assert_int_equal(search_journal_put_rev(&journal, "HEAD", &one), 0);
	assert_int_equal(search_journal_put_rev(&journal, "HEAD", &two), 0);
	reopen(&journal);
	assert_int_equal(journal.rev_oids.nr, 1);
	assert_true(oid_equal(&journal.rev_oids.v[0], &one));
	search_journal_release(&journal);
}

static void an_aborted_search_goes_on_and_a_finished_one_is_over(
	void **state UNUSED)
{
	const struct search_result aborted = { .outcome = OUTCOME_ABORTED };
	const struct search_result found = { .outcome = OUTCOME_FOUND,
					     .culprit = two };
	struct search_journal journal;

	open_search(&journal, "journal");
	assert_int_equal(search_journal_put(&journal, RECORD_RESULT, &aborted),
			 0);
	assert_false(search_journal_is_over(&journal));
	use_recipe(&journal, "first");
	assert_int_equal(journal.result.outcome, OUTCOME_OPEN);
	assert_int_equal(search_journal_put(&journal, RECORD_RESULT, &found),
			 0);
	reopen(&journal);
	assert_true(search_journal_is_over(&journal));
	assert_true(oid_equal(&journal.result.culprit, &two));
	search_journal_release(&journal);
}

/* Add a bare record to the journal, and return what reading it then gives. */
static int open_after(struct search_journal *journal, const char *type)
{
	static const struct member none[] = { MEMBER_END };
	int ret;

	assert_int_equal(journal_put(&journal->file, type, none, NULL), 0);
	search_journal_release(journal);
	WITH_STDERR(ret = search_journal_open(journal, "journal"));
	return ret;
}

static void unknown_records_pass_and_a_verdict_without_a_probe_does_not(
	void **state UNUSED)
{
	struct search_journal journal;

	open_search(&journal, "journal");
	assert_int_equal(open_after(&journal, "newer"), 0);
	assert_int_equal(open_after(&journal, "verdict"), -1);
	assert_file_has("err", "is damaged");
	search_journal_release(&journal);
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
