/* A run beside one of a newer commit, in which the hunted test "add" fails. */

#include "unit.h"

#include "judge-fixture.h"
#include "judge/failure.h"

#define SUM_IS_5 SAYS("the sum is 5")
#define ADD_FAILS FAIL("add") SUM_IS_5

/* The lines 3 and 4 of t/calc.t. Line 7 is line 3, after it has moved. */
static const char *const places[] = {
	"t/calc.t:3\nis(add(1, 2), 3);",
	"t/calc.t:4\nis(add(0, 3), 3);",
	"t/calc.t:7\nis(add(1, 2), 3);",
};

struct pair {
	struct hunted_tests hunted;
	struct known_failure failure;
	struct probe_result parent, child;
};

static void pair_init(struct pair *pair, const char *parent, const char *child)
{
	*pair = (struct pair){ .parent = tap_run(parent),
			       .child = tap_run(child) };
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		strvec_push(&pair->parent.places, places[i]);
		strvec_push(&pair->child.places, places[i]);
	}
	strvec_push(&pair->hunted.names, "add");
	pair->failure.hunted = &pair->hunted;
	pair->failure.by_name = true;
	assert_true(known_failure_add(&pair->failure, &pair->child));
}

static void pair_release(struct pair *pair)
{
	known_failure_release(&pair->failure);
	members_release(hunted_tests_members, &pair->hunted);
	probe_result_release(&pair->parent);
	probe_result_release(&pair->child);
}

static unsigned signs_of(const struct pair *pair)
{
	return parent_signs(&pair->failure, &pair->parent, &pair->child);
}

static unsigned signs(const char *parent, const char *child)
{
	struct pair pair;
	unsigned found;

	pair_init(&pair, parent, child);
	found = signs_of(&pair);
	pair_release(&pair);
	return found;
}

static void a_pass_by_name_leaves_no_doubt(void **state UNUSED)
{
	assert_int_equal(signs(PASS("add") END(1), ADD_FAILS END(1)),
			 SIGN_PASSED);
	assert_int_equal(signs(PASS("add") FAIL("sum") SUM_IS_5 END(2),
			       ADD_FAILS END(1)),
			 SIGN_PASSED);
}

static void only_a_runner_shows_that_a_test_is_absent(void **state UNUSED)
{
	assert_int_equal(signs(PASS("mul") END(1), ADD_FAILS END(1)),
			 SIGN_ABSENT);
	assert_int_equal(
		signs(SKIP("add") PASS("mul") END(2), ADD_FAILS END(1)),
		SIGN_ABSENT);
	assert_int_equal(signs("all is well\n", ADD_FAILS END(1)), SIGN_SILENT);
}

static void a_failure_vanishes_if_the_child_lacks_it(void **state UNUSED)
{
	const char *child = PASS("div") FAIL("mul") ADD_FAILS END(3);

	assert_int_equal(signs(PASS("div") FAIL("mul") END(2), child),
			 SIGN_ABSENT);
	assert_int_equal(
		signs(PASS("div") FAIL("sum") SAYS("no route") END(2), child),
		SIGN_ABSENT | SIGN_VANISHED);
	assert_int_equal(signs(PASS("div") FAIL("sum") SUM_IS_5 END(2), child),
			 SIGN_ABSENT | SIGN_VANISHED | SIGN_SAME_WORDS);
}

static void silent_tests_do_not_have_the_same_words(void **state UNUSED)
{
	assert_int_equal(
		signs(PASS("div") FAIL("sum") END(2), FAIL("add") END(1)),
		SIGN_ABSENT | SIGN_VANISHED);
}

static void a_flaky_failure_does_not_vanish(void **state UNUSED)
{
	struct pair pair;

	pair_init(&pair, PASS("div") FAIL("sum") SUM_IS_5 END(2),
		  ADD_FAILS END(1));
	strvec_push(&pair.hunted.flaky, "sum");
	assert_int_equal(signs_of(&pair), SIGN_ABSENT);
	pair_release(&pair);
}

static const char *take(struct pair *pair, enum vanished how)
{
	return parent_take_vanished(&pair->hunted, how, &pair->failure,
				    &pair->parent, &pair->child);
}

static bool has_unexplained(const struct pair *pair)
{
	return parent_has_vanished(VANISHED_RENAMED, &pair->failure,
				   &pair->parent, &pair->child);
}

static enum verdict verdict_of(const struct pair *pair)
{
	return parent_verdict(&pair->failure, &pair->parent, &pair->child);
}

static void a_vanished_failure_is_taken_for_an_old_name(void **state UNUSED)
{
	struct pair pair;

	pair_init(&pair,
		  FAIL("net") SAYS("no route") FAIL("sum") SUM_IS_5 END(2),
		  ADD_FAILS END(1));
	assert_int_equal(verdict_of(&pair), VERDICT_GOOD);
	assert_string_equal(take(&pair, VANISHED_SAME_WORDS), "sum");
	check_names(&pair.hunted.renames, "sum add");
	assert_int_equal(verdict_of(&pair), VERDICT_BAD);
	assert_null(take(&pair, VANISHED_SAME_WORDS));
	assert_true(has_unexplained(&pair));
	assert_string_equal(take(&pair, VANISHED_RENAMED), "net");
	assert_false(has_unexplained(&pair));
	pair_release(&pair);
}

static void or_for_one_that_hides_the_test(void **state UNUSED)
{
	struct pair pair;

	pair_init(&pair, FAIL("mul") FAIL("net") END(2),
		  FAIL("mul") ADD_FAILS END(2));
	assert_string_equal(take(&pair, VANISHED_HIDING), "net");
	assert_null(take(&pair, VANISHED_HIDING));
	check_names(&pair.hunted.hiding, "net");
	check_names(&pair.hunted.renames, "");
	pair_release(&pair);
}

/* The arguments are what "add" says in each commit. */
static void pair_init_saying(struct pair *pair, const char *older,
			     const char *newer)
{
	char *parent = xstrfmt(FAIL("add") "%s" END(1), older);
	char *child = xstrfmt(FAIL("add") "%s" END(1), newer);

	pair_init(pair, parent, child);
	free(parent);
	free(child);
}

static bool alike(const char *older, const char *newer)
{
	struct pair pair;
	bool same;

	pair_init_saying(&pair, older, newer);
	same = known_failure_matches(&pair.failure, &pair.parent);
	assert_int_equal(known_failure_signature(&pair.failure, &pair.parent) ==
				 SIGNATURE_KNOWN,
			 same);
	pair_release(&pair);
	return same;
}

static void a_test_fails_alike_whatever_varies(void **state UNUSED)
{
	assert_true(alike("", ""));
	assert_true(alike(SAYS("no reply in 1.5s"), SAYS("no reply in 20 ms")));
	assert_true(alike(SAYS("freed 0x55d0c0de1230"),
			  SAYS("freed 0x7ffe00aa9870")));
	assert_true(alike(SAYS("cannot open /tmp/a1/x"),
			  SAYS("cannot open /tmp/b2/y")));
	assert_true(alike(SUM_IS_5, SUM_IS_5 SAYS("the carry is lost")));
}

static void words_numbers_and_files_tell_failures_apart(void **state UNUSED)
{
	assert_false(alike(SAYS("no route"), SUM_IS_5));
	assert_false(alike(SAYS("the sum is 6"), SUM_IS_5));
	assert_false(alike(SAYS("the sum is -5"), SUM_IS_5));
	assert_false(
		alike(SAYS("got 1, expected 3"), SAYS("got 3, expected 1")));
	assert_false(alike(SAYS("cannot open data/a.csv"),
			   SAYS("cannot open data/b.csv")));
	assert_false(alike("", SUM_IS_5));
}

static void a_place_stands_for_the_text_of_its_line(void **state UNUSED)
{
	assert_true(alike(AT(3) SUM_IS_5, AT(7) SUM_IS_5));
	assert_true(alike(AT(3), AT(7)));
	assert_false(alike(AT(3) SUM_IS_5, AT(4) SUM_IS_5));
	assert_false(alike(AT(3), AT(4)));
}

static void a_number_that_varies_in_one_commit_is_no_evidence(
	void **state UNUSED)
{
	struct probe_entry entry = { .ended = true };
	struct pair pair;

	pair_init_saying(&pair, SAYS("the sum is 6"), SUM_IS_5);
	entry.result = pair.child;
	assert_false(known_failure_watch(&pair.failure, &entry));
	assert_false(known_failure_matches(&pair.failure, &pair.parent));
	entry.result = tap_run(FAIL("add") SAYS("the sum is 7") END(1));
	assert_true(known_failure_watch(&pair.failure, &entry));
	assert_true(known_failure_matches(&pair.failure, &pair.parent));
	probe_result_release(&entry.result);
	pair_release(&pair);
}

static enum relation relate(struct pair *pair)
{
	enum relation relation = known_failure_relate(
		&pair->failure, &pair->parent, &pair->child);

	pair_release(pair);
	return relation;
}

static enum relation relation(const char *older, const char *newer)
{
	struct pair pair;

	pair_init_saying(&pair, older, newer);
	return relate(&pair);
}

static void words_and_place_relate_two_failures(void **state UNUSED)
{
	assert_int_equal(relation(AT(3) SAYS("no route"), AT(7) SUM_IS_5),
			 RELATION_HAS_IT);
	assert_int_equal(relation(AT(3) SUM_IS_5, AT(4) SUM_IS_5),
			 RELATION_OTHER_PLACE);
	assert_int_equal(relation(AT(3) SAYS("no route"), AT(4) SUM_IS_5),
			 RELATION_NONE);
	assert_int_equal(relation(SAYS("no route"), SUM_IS_5), RELATION_NONE);
	assert_int_equal(relation(SAYS("no route"), SAYS("no route") SUM_IS_5),
			 RELATION_LACKS_IT);
}

static void another_failure_lacks_ours_if_our_test_passed(void **state UNUSED)
{
	struct pair pair;

	pair_init(&pair, PASS("add") FAIL("mul") END(2), ADD_FAILS END(1));
	assert_int_equal(relate(&pair), RELATION_LACKS_IT);
	pair_init(&pair, FAIL("mul") STOP, ADD_FAILS END(1));
	assert_int_equal(relate(&pair), RELATION_NONE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pass_by_name_leaves_no_doubt),
		cmocka_unit_test(only_a_runner_shows_that_a_test_is_absent),
		cmocka_unit_test(a_failure_vanishes_if_the_child_lacks_it),
		cmocka_unit_test(silent_tests_do_not_have_the_same_words),
		cmocka_unit_test(a_flaky_failure_does_not_vanish),
		cmocka_unit_test(a_vanished_failure_is_taken_for_an_old_name),
		cmocka_unit_test(or_for_one_that_hides_the_test),
		cmocka_unit_test(a_test_fails_alike_whatever_varies),
		cmocka_unit_test(words_numbers_and_files_tell_failures_apart),
		cmocka_unit_test(a_place_stands_for_the_text_of_its_line),
		cmocka_unit_test(
			a_number_that_varies_in_one_commit_is_no_evidence),
		cmocka_unit_test(words_and_place_relate_two_failures),
		cmocka_unit_test(another_failure_lacks_ours_if_our_test_passed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
