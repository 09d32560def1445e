#include "unit.h"
#include "base/needles.h"
#include "base/text.h"
#include "scene.h"

static void prefixes_and_suffixes(void **state UNUSED)
{
	assert_string_equal(after_prefix("abc", "ab"), "c");
	assert_null(after_prefix("ab", "abc"));
	assert_true(has_suffix("abc", "abc"));
	assert_false(has_suffix("bc", "abc"));
}

static void utf8_is_decoded_up_to_each_limit(void **state UNUSED)
{
	static const struct {
		const char *text;
		uint32_t code;
	} valid[] = {
		{ "\x7f", 0x7f },
		{ "\xc2\x80", 0x80 },
		{ "\xdf\xbf", 0x7ff },
		{ "\xe0\xa0\x80", 0x800 },
		{ "\xed\x9f\xbf", 0xd7ff },
		{ "\xf0\x90\x80\x80", 0x10000 },
		{ "\xf4\x8f\xbf\xbf", 0x10ffff },
	};

	for (size_t i = 0; i < ARRAY_SIZE(valid); i++) {
		size_t len = strlen(valid[i].text);
		uint32_t code;

		assert_int_equal(utf8_decode(valid[i].text, len, &code), len);
		assert_int_equal(code, valid[i].code);
		if (len > 1)
			assert_false(
				utf8_decode(valid[i].text, len - 1, &code));
	}
}

static void invalid_utf8_is_refused(void **state UNUSED)
{
	static const char *const invalid[] = {
		"\x80",
		"\xc1\xbf",
		"\xc3(",
		"\xe0\x9f\xbf",
		"\xed\xa0\x80",
		"\xf0\x8f\xbf\xbf",
		"\xf4\x90\x80\x80",
		"\xff\x80\x80\x80",
	};
	uint32_t code;

	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++)
		assert_false(
			utf8_decode(invalid[i], strlen(invalid[i]), &code));
}

static void a_terminal_gets_no_commands(void **state UNUSED)
{
	struct strbuf out = STRBUF_INIT;

	text_add_visible(&out, "\033[m\r\n\t\x7f\xc3\xa9\xe9");
	assert_built(&out, "\\x1b[m\\x0d  \\x7f\xc3\xa9\\xe9");
	/* A control of eight bits, and a line separator. */
	text_add_visible(&out, "\xc2\x9b\xe2\x80\xa8");
	assert_built(&out, "\\xc2\\x9b\\xe2\\x80\\xa8");
	text_add_visible_lines(&out, "a\n\t\0z", 5);
	assert_built(&out, "a\n\t\\x00z");
}

static void assert_short(const char *text, size_t width, const char *expected)
{
	struct strbuf sb = STRBUF_INIT;

	strbuf_addstr(&sb, text);
	text_shorten(&sb, width);
	assert_built(&sb, expected);
}

static void shortening_counts_characters(void **state UNUSED)
{
	assert_short("12345", 5, "12345");
	assert_short("123456", 5, "12...");
	assert_short("\xc3\xa9\xc3\xa9zz", 4, "\xc3\xa9\xc3\xa9zz");
	assert_short("\xc3\xa9\xc3\xa9zzz", 4, "\xc3\xa9...");
	assert_short("1234", 3, "...");
	assert_short("1234", 2, "..");
	assert_short("1", 0, "");
}

static int run_shell(const void *script)
{
	return execlp("sh", "sh", "-c", (const char *)script, (char *)NULL);
}

static void a_shell_reads_every_byte_back(void **state UNUSED)
{
	struct strbuf script = STRBUF_INIT, expected = STRBUF_INIT;
	struct strvec words = STRVEC_INIT;

	strvec_pushl(&words, "", "it's", "$(false)", "a b", "{a,b}", NULL);
	for (int byte = 1; byte < 256; byte++)
		strvec_pushf(&words, "%c", byte);
	for (size_t i = 0; i < words.nr; i++)
		strbuf_addf(&expected, "<%s>", words.v[i]);
	strbuf_addstr(&script, "printf '<%s>' ");
	text_add_shell_words(&script, &words);
	assert_int_equal(run_apart(run_shell, script.buf), 0);
	assert_file("out", expected.buf);
	strbuf_release(&script);
	strbuf_release(&expected);
	strvec_release(&words);
}

static void plain_words_get_no_quotes(void **state UNUSED)
{
	struct strbuf out = STRBUF_INIT;

	text_add_shell_word(&out, "--good=origin/v1.0");
	assert_built(&out, "--good=origin/v1.0");
}

static void the_nearest_word_must_be_near(void **state UNUSED)
{
	struct strvec valid = STRVEC_INIT;

	strvec_pushl(&valid, "set", "test", "build", "skip-on-error", NULL);
	assert_string_equal(text_nearest("tset", &valid), "set");
	assert_string_equal(text_nearest("tets", &valid), "test");
	assert_string_equal(text_nearest("biuld", &valid), "build");
	assert_string_equal(text_nearest("skip", &valid), "skip-on-error");
	assert_null(text_nearest("compile", &valid));
	assert_null(text_nearest("", &valid));
	strvec_release(&valid);
}

static void lists_and_counts_are_worded(void **state UNUSED)
{
	struct strvec names = STRVEC_INIT;

	strvec_pushl(&names, "a", "b", "c", NULL);
	assert_string_equal(text_list(&names, "'", 3), "'a', 'b', 'c'");
	assert_string_equal(text_list(&names, "", 1), "a and 2 more");
	assert_string_equal(count_text(1, "run"), "1 run");
	assert_string_equal(count_text(0, "run"), "0 runs");
	strvec_release(&names);
}

static void a_temporary_string_outlasts_the_next_ones(void **state UNUSED)
{
	const char *first = tempfmt("%s", "first");

	for (int i = 1; i < TEMP_STRINGS; i++)
		assert_string_equal(tempfmt("%s", "next"), "next");
	assert_string_equal(first, "first");
}

static void needles_are_found_at_any_offset(void **state UNUSED)
{
	static const char *const texts[] = { ":F:", "FAIL", "mocha" };
	static struct needles needles;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		needles_add(&needles, texts[i]);
	for (int i = 0; i < 3 * 4 * 4; i++) {
		int before = i / 4 % 4, after = i % 4;
		const char *text = tempfmt("fail%*s%s%*s", before, "",
					   texts[i / 16], after, "");
		const char *end = text + strlen(text);

		needles.ignores_case = false;
		assert_ptr_equal(needles_find(&needles, text, end),
				 text + 4 + before);
		assert_null(needles_find(&needles, text + 5 + before, end));
		needles.ignores_case = true;
		assert_ptr_equal(needles_find(&needles, text, end), text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(needles_are_found_at_any_offset),
		cmocka_unit_test(lists_and_counts_are_worded),
		cmocka_unit_test(a_temporary_string_outlasts_the_next_ones),
		cmocka_unit_test(prefixes_and_suffixes),
		cmocka_unit_test(utf8_is_decoded_up_to_each_limit),
		cmocka_unit_test(invalid_utf8_is_refused),
		cmocka_unit_test(a_terminal_gets_no_commands),
		cmocka_unit_test(shortening_counts_characters),
		SCENE_TEST(a_shell_reads_every_byte_back),
		cmocka_unit_test(plain_words_get_no_quotes),
		cmocka_unit_test(the_nearest_word_must_be_near),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
