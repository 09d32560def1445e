#include "unit.h"
#include "probe/both-sides.h"

static void add_side(struct strbuf *text, char marker, const char *lines)
{
	for (int i = 0; i < MARKER_SIZE; i++)
		strbuf_addch(text, marker);
	strbuf_addf(text, "\n%s", lines);
}

/* `expected` is NULL if the conflict cannot be resolved. */
static void check(const char *commit, const char *base, const char *newer,
		  const char *rest, const char *expected)
{
	struct strbuf text = STRBUF_INIT;

	add_side(&text, '<', commit);
	add_side(&text, '|', base);
	add_side(&text, '=', newer);
	add_side(&text, '>', rest);
	assert_int_equal(both_sides_keep(&text), expected != NULL);
	if (expected)
		assert_string_equal(text.buf, expected);
	strbuf_release(&text);
}

static void later_tests_are_left_out(void **state UNUSED)
{
	check("old\n", "later\n", "later\nmine\n", "", "old\nmine\n");
	check("old\n", "later\n", "mine\nlater\n", "", "mine\nold\n");
}

static void an_edit_keeps_both_sides(void **state UNUSED)
{
	check("is 1\n", "is 2\n", "is 3\n", "end\n", "is 1\nis 3\nend\n");
	check("a {\n", "b {\n", "c {\n", "}\n", NULL);
}

static void a_test_from_amid_goes_between_two_tests(void **state UNUSED)
{
	check("old {\n  a\n", "@test\nb {}\n\n@test\nc {\n",
	      "@test\nb {}\n\n@test\nmine {}\n\n@test\nc {\n", "  z\n}\nd {}\n",
	      "old {\n  a\n  z\n}\n@test\nmine {}\n\nd {}\n");
}

static void a_test_stays_in_its_suite(void **state UNUSED)
{
	check("old {\n  a\n", "suite {\n  b\n", "suite {\n  b\n  mine\n", "}\n",
	      "suite {\n  b\n  mine\n}\n");
	check("old\n", "suite {\n  b\n", "suite {\n  b\n  mine\n", "", NULL);
}

static void a_part_of_a_line_is_no_added_line(void **state UNUSED)
{
	check("is 1\n", "is 2\n", "# is 2\n", "", "is 1\n# is 2\n");
}

static void an_underline_is_no_marker(void **state UNUSED)
{
	char line[MARKER_SIZE + 10] = "";

	memset(line, '=', sizeof(line) - 1);
	check("old\n", tempfmt("%s\n", line), tempfmt("%s\nmine\n", line), "",
	      "old\nmine\n");
}

/* Comparing anew from each line would take minutes. */
static void a_huge_conflict_is_read_once(void **state UNUSED)
{
	struct strbuf base = STRBUF_INIT;

	for (int i = 0; i < 1000000; i++)
		strbuf_addstr(&base, "same\n");
	check("old\n", base.buf, tempfmt("%smine\n", base.buf), "",
	      "old\nmine\n");
	strbuf_release(&base);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(later_tests_are_left_out),
		cmocka_unit_test(an_edit_keeps_both_sides),
		cmocka_unit_test(a_test_from_amid_goes_between_two_tests),
		cmocka_unit_test(a_test_stays_in_its_suite),
		cmocka_unit_test(a_part_of_a_line_is_no_added_line),
		cmocka_unit_test(an_underline_is_no_marker),
		cmocka_unit_test(a_huge_conflict_is_read_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
