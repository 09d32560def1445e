#include "unit.h"

#include "regex/pattern.h"

#include <regex.h>

static struct pattern *compile(const char *text)
{
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(text, &why);

	if (!pattern)
		fail_msg("'%s' was refused: %s", text, why.buf);
	return pattern;
}

static void translations_match_what_people_expect(void **state UNUSED)
{
	static const char *const cases[][3] = {
		/* pattern, a line that matches, one that does not */
		{ "^\\d+$", "2048", "ddd" },
		{ "a\\sb", "a\tb", "asb" },
		{ "^\\w+$", "a_1", "a-1" },
		{ "^\\D\\S\\W$", "a1-", "a1_" },
		{ "^[\\d.]+$", "1.5", "d" },
		{ "^[\\w-]+$", "a_b-c", "a\\" },
		{ "^[\\\\d]+$", "\\d", "1" },
		{ "^[]a]$", "]", "b" },
		{ "^[[:upper:]\\t]+$", "A\t", "t" },
		{ "a\\tb", "a\tb", "atb" },
		{ "\\/\\-\\.", "/-.", "/-x" },
		{ "if {", "if {", "if" },
		{ "^a{,2}$", "aa", "aaa" },
		{ "^a{2,}$", "aaa", "a" },
		{ ":)", ":)", ":" },
		{ "^(\xc3\xa9)+$", "\xc3\xa9\xc3\xa9", "\xc3\xa9\xa9" },
		{ "a.b",
		  "a\xff"
		  "b",
		  "ab" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct pattern *pattern = compile(cases[i][0]);
		struct pattern_span spans[PATTERN_SPANS];

		for (size_t j = 1; j <= 2; j++) {
			const char *line = cases[i][j];

			if (pattern_match(pattern, line, strlen(line), spans) !=
			    (j == 1))
				fail_msg("'%s' on '%s'", cases[i][0], line);
		}
		pattern_free(pattern);
	}
}

static void assert_refused(const char *text, const char *cause)
{
	struct strbuf why = STRBUF_INIT;

	if (pattern_compile(text, &why) || !why.len || !strstr(why.buf, cause))
		fail_msg("'%s' gave '%s', not '%s'", text, why.buf, cause);
	strbuf_release(&why);
}

static void what_posix_leaves_open_is_refused(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "", "empty" },
		{ "a|", "matches everything" },
		{ "main()", "matches everything" },
		{ "*** FAIL", "nothing to repeat" },
		{ "(+a)", "nothing to repeat" },
		{ "^*", "cannot be repeated" },
		{ "a.*?b", "lazy" },
		{ "(?i)a", "'(?'" },
		{ "\\bword", "(^|\\W)" },
		{ "(a)\\1", "no \\1" },
		{ "a\\n", "never matches" },
		{ "a\nb", "newline" },
		{ "a\\", "backslash" },
		{ "(a", "'(' is not closed" },
		{ "[a", "'[' is not closed" },
		{ "[[:alpha", "'[' is not closed" },
		{ "[:digit:]", "[[:digit:]]" },
		{ "[\\D]", "between brackets" },
		{ "[z-a]", "" },
		{ "[[:nope:]]", "" },
		{ "a{3,2}", "no repeat" },
		{ "[\xc3\xa9]", "single bytes" },
		{ "\xc3\xa9+", "parentheses" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
}

static void what_would_explode_is_refused(void **state UNUSED)
{
	struct strbuf text = STRBUF_INIT;

	assert_refused("a{256}", "limit of 255");
	assert_refused("a{99999999999999999999}", "limit of 255");
	assert_refused("((a{99}){99}){99}", "limit of 2000");
	assert_refused("((((((((((((a+)+)+)+)+)+)+)+)+)+)+)+)",
		       "limit of 2000");
	assert_refused("(a*b?){200}", "can match nothing");
	assert_refused("(^|a)(^|a)(^|a)(^|a)(^|a)(^|a)(^|a)", "in a row");
	for (int i = 0; i < 1000; i++)
		strbuf_addch(&text, '(');
	assert_refused(text.buf, "limit of 20");
	strbuf_addf(&text, "%60000s", "");
	assert_refused(text.buf, "limit of 2000");
	strbuf_release(&text);
}

static void spans_count_from_the_start_of_the_line(void **state UNUSED)
{
	struct pattern *pattern = compile("^x|(a)?(\\d+)");
	struct pattern_span spans[PATTERN_SPANS], *all;

	assert_int_equal(pattern_groups(pattern), 2);
	assert_int_equal(pattern_find_all(pattern, "1 x 23", 6, &all), 2);
	spans[0] = all[1];
	pattern_find_groups(pattern, "1 x 23", 6, spans);
	assert_int_equal(spans[0].start, 4);
	assert_int_equal(spans[1].start, spans[1].end);
	assert_int_equal(spans[2].start, 4);
	assert_int_equal(spans[2].end, 6);
	free(all);
	pattern_free(pattern);

	pattern = compile("^|,");
	assert_int_equal(pattern_find_all(pattern, "a,b", 3, &all), 2);
	assert_int_equal(all[0].end, 0);
	assert_int_equal(all[1].start, 1);
	free(all);
	pattern_free(pattern);
}

static void newlines_separate_lines(void **state UNUSED)
{
	struct pattern *pattern = compile("^$");
	struct pattern_span line;

	assert_true(pattern_find_line(pattern, "", 0, &line));
	assert_false(pattern_find_line(pattern, "a\nb", 3, &line));
	assert_true(pattern_find_line(pattern, "a\n", 2, &line));
	assert_int_equal(line.start, 2);
	assert_int_equal(line.end, 2);
	pattern_free(pattern);
}

/* regexec() alone would need hours for this. */
static void a_long_line_is_read_once(void **state UNUSED)
{
	struct pattern *pattern = compile("a.*[bc]");
	struct pattern_span spans[PATTERN_SPANS];
	size_t len = 2000000;
	char *text = xcalloc(len + 1, 1);

	memset(text, 'a', len);
	assert_false(pattern_find_line(pattern, text, len, spans));
	assert_false(pattern_match(pattern, text, len, spans));
	text[len - 1] = 'c';
	assert_true(pattern_find_line(pattern, text, len, spans));
	assert_int_equal(spans[0].end, len);
	free(text);
	pattern_free(pattern);
}

static uint32_t seed = 1;

static uint32_t roll(uint32_t sides)
{
	seed = seed * 1664525 + 1013904223;
	return (seed >> 16) % sides;
}

/* Anchors stay outside groups, where every C library agrees on them. */
static void add_random_pattern(struct strbuf *out, int depth)
{
	static const char *const atoms[] = {
		"a", "b", "c", "ab", "bca", "cc", ".", "[ab]", "[^a]",
	};
	static const char *const repeats[] = { "*", "+", "?", "{2}", "{1,3}" };

	for (uint32_t branches = 1 + roll(3); branches; branches--) {
		if (!depth && !roll(4))
			strbuf_addch(out, '^');
		for (uint32_t terms = 1 + roll(5); terms; terms--) {
			if (depth < 2 && !roll(6)) {
				strbuf_addch(out, '(');
				add_random_pattern(out, depth + 1);
				strbuf_addch(out, ')');
			} else {
				strbuf_addstr(out, atoms[roll(9)]);
			}
			if (!roll(4))
				strbuf_addstr(out, repeats[roll(5)]);
		}
		if (!depth && !roll(4))
			strbuf_addch(out, '$');
		if (branches > 1)
			strbuf_addch(out, '|');
	}
}

/* Walk from match to match, and return how many lines had one. */
static size_t compare_with_regexec(const char *source,
				   const struct pattern *pattern,
				   const struct strbuf *text)
{
	struct pattern_span span = { 0, 0 };
	size_t from = 0, matches = 0;
	regex_t regex;

	assert_int_equal(regcomp(&regex, source, REG_EXTENDED), 0);
	for (size_t at = 0, len; at <= text->len; at += len + 1) {
		char *line = xstrndup(text->buf + at,
				      len = strcspn(text->buf + at, "\n"));
		struct pattern_span first[PATTERN_SPANS];
		regmatch_t whole;
		bool expected = !regexec(&regex, line, 1, &whole, 0);

		if (pattern_match(pattern, line, len, first) != expected ||
		    (expected && (first->start != (size_t)whole.rm_so ||
				  first->end != (size_t)whole.rm_eo)))
			fail_msg("'%s' on '%s'", source, line);
		if (expected &&
		    (!pattern_find_line(pattern, text->buf + from,
					text->len - from, &span) ||
		     from + span.start != at || from + span.end != at + len))
			fail_msg("'%s' does not find '%s'", source, line);
		if (expected)
			from = at + len + 1;
		matches += expected;
		free(line);
	}
	assert_false(from <= text->len &&
		     pattern_find_line(pattern, text->buf + from,
				       text->len - from, &span));
	regfree(&regex);
	return matches;
}

static void add_random_text(struct strbuf *text, uint32_t len)
{
	while (len--)
		strbuf_addch(text, "aaabbccdd\n"[roll(10)]);
}

static void random_patterns_agree_with_regexec(void **state UNUSED)
{
	struct strbuf source = STRBUF_INIT, text = STRBUF_INIT;
	size_t with = 0, without = 0;

	for (int round = 0; round < 1500; round++) {
		struct pattern *pattern;

		strbuf_reset(&source);
		strbuf_reset(&text);
		add_random_pattern(&source, 0);
		pattern = pattern_compile(source.buf, &text);
		if (!pattern)
			continue;
		add_random_text(&text, roll(round % 2 ? 600 : 20));
		if (compare_with_regexec(source.buf, pattern, &text))
			with++;
		else
			without++;
		pattern_free(pattern);
	}
	assert_true(with > 500 && without > 100);
	strbuf_release(&source);
	strbuf_release(&text);
}

static void states_can_be_forgotten_mid_line(void **state UNUSED)
{
	const char *source = "[a].{12}[d]$";
	struct pattern *pattern = compile(source);
	struct strbuf text = STRBUF_INIT;

	for (int i = 0; i < 8000; i++)
		strbuf_addch(&text, i % 80 ? "ad"[roll(2)] : '\n');
	assert_true(compare_with_regexec(source, pattern, &text) > 10);
	strbuf_release(&text);
	pattern_free(pattern);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(translations_match_what_people_expect),
		cmocka_unit_test(what_posix_leaves_open_is_refused),
		cmocka_unit_test(what_would_explode_is_refused),
		cmocka_unit_test(spans_count_from_the_start_of_the_line),
		cmocka_unit_test(newlines_separate_lines),
		cmocka_unit_test(a_long_line_is_read_once),
		cmocka_unit_test(random_patterns_agree_with_regexec),
		cmocka_unit_test(states_can_be_forgotten_mid_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
