#include "unit.h"
#include "judge/last-words.h"
#include "probe/output-scan.h"
#include "probe/probe-internal.h"

static struct pattern *compile(const char *text)
{
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(text, &why);

	assert_non_null(pattern);
	return pattern;
}

static bool alike(const char *a, const char *b)
{
	return failure_signature("test t", 1, a) ==
	       failure_signature("test t", 1, b);
}

static void signatures_mask_what_varies(void **state UNUSED)
{
	assert_true(alike("a.c:12: got 3 in 1.25s", "a.c:7:  got -41 in 2s"));
	assert_true(alike("fault at 0xdeadbeef", "fault at 0x10"));
	assert_true(alike("in 1f0e3c2b7a: bad", "in abcdefabcd: bad"));
	assert_true(alike("no '/tmp/x1/a' here", "no 'b/c' here"));
	assert_false(alike("got 3", "lost 3"));
	assert_false(alike("a bad face", "a bad deed"));
	assert_false(alike("oops", NULL));
	assert_true(failure_signature("test t", 1, "x") !=
		    failure_signature("test t", 2, "x"));
	assert_true(failure_signature("test t", 1, "x") !=
		    failure_signature("test u", 1, "x"));
}

static void check_and_free(char *actual, const char *expected)
{
	assert_non_null(actual);
	assert_string_equal(actual, expected);
	free(actual);
}

static void the_last_line_is_one_that_tells(void **state UNUSED)
{
	check_and_free(failure_last_line("a\n  b \n\n \n"), "b");
	check_and_free(failure_last_line("why\nmake[1]: *** x\nmake: *** y\n"),
		       "why");
	check_and_free(failure_last_line("make: a\nmake: b\n"), "make: b");
	assert_null(failure_last_line(" \n"));
	check_and_free(failure_tail("0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n\n"),
		       "1\n2\n3\n4\n5\n6\n7\n8\n9\n10");
}

static void scanning_does_not_depend_on_the_reads(void **state UNUSED)
{
	static const char text[] =
		"n=1\n\033]8;;url\033\\\033[31mx.c: error: n=2\033(B\033[m\r\n"
		"\033\377FA\0IL\n\nerror: later n=3 n=45";
	struct pattern *fail = compile("^.?FAIL$"),
		       *value = compile("n=(\\d+)");
	const size_t len = sizeof(text) - 1;

	for (size_t size = 1; size <= len; size++) {
		struct scan_stream stream;
		struct scan scan;

		scan_init(&scan);
		stream = (struct scan_stream){ .line = STRBUF_INIT };
		scan.fail.pattern = fail;
		scan.value_pattern = value;
		scan_seek_error(&scan);
		for (size_t at = 0; at < len; at += size)
			scan_feed(&scan, &stream, text + at,
				  len - at < size ? len - at : size);
		scan_finish(&scan, &stream);
		assert_string_equal(scan.fail.line, "\377FAIL");
		assert_string_equal(scan.value, "45");
		assert_string_equal(scan.error.line, "x.c: error: n=2");
		strbuf_release(&stream.line);
		scan_release(&scan);
	}
	pattern_free(fail);
	pattern_free(value);
}

static bool peek_finds(const char *expression, const char *start)
{
	struct pattern *pattern = compile(expression);
	struct scan_stream stream;
	struct scan scan;
	bool found;

	scan_init(&scan);
	stream = (struct scan_stream){ .line = STRBUF_INIT };
	scan.pass.pattern = pattern;
	scan_feed(&scan, &stream, start, strlen(start));
	scan_peek(&scan, &stream);
	found = scan.pass.line != NULL;
	strbuf_release(&stream.line);
	scan_release(&scan);
	pattern_free(pattern);
	return found;
}

static void half_a_line_matches_only_for_certain(void **state UNUSED)
{
	assert_true(peek_finds("login:", "login:"));
	assert_true(peek_finds("^PASS.*", "PASS so"));
	assert_false(peek_finds("errors: 1$", "errors: 1"));
	assert_false(peek_finds("errors: [^0]", "errors: "));
}

static void check_regex(const char *expression, const char *new_text,
			uint64_t most, const char *before, const char *after)
{
	struct step step = { .regex = compile(expression), .count = most };
	struct strbuf text = STRBUF_INIT, out = STRBUF_INIT;

	strbuf_addstr(&text, before);
	strvec_pushl(&step.words, "file", expression, new_text, NULL);
	substitute(&step, &text, &out);
	assert_string_equal(out.buf, after);
	strbuf_release(&text);
	strbuf_release(&out);
	step_release(&step);
}

static void substitution_goes_line_by_line(void **state UNUSED)
{
	check_regex("^a", "b", 0, "aa\naa", "ba\nba");
	check_regex("$", ";", 0, "a\r\n\nb\n", "a;\r\n;\nb;\n");
	check_regex("x*", "-", 0, "axxb", "-a-b-");
	check_regex("a", "b", 3, "aa\naa\na", "bb\nba\na");
	check_regex("(a)|(b)", "[\\2\\\\1\\0&]", 0, "ab", "[\\1a&][b\\1b&]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(signatures_mask_what_varies),
		cmocka_unit_test(the_last_line_is_one_that_tells),
		cmocka_unit_test(scanning_does_not_depend_on_the_reads),
		cmocka_unit_test(half_a_line_matches_only_for_certain),
		cmocka_unit_test(substitution_goes_line_by_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
