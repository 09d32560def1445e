#include "unit.h"
#include "base/text.h"
#include "plan/stats.h"
#include "doctor/doctor.h"

static void programs_that_a_command_needs(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "make -j4", "make" },
		{ "a && b | c; d & e", "a b c d e" },
		{ "CC=clang LANG= make", "make" },
		{ "cd build && ninja && ./prog && /bin/ls", "ninja /bin/ls" },
		{ "export A=1; ulimit -c 0; : x; echo y; cc", "cc" },
		{ "! grep -q x y", "grep" },
		{ "(cmake ..) && { ninja; }", "cmake ninja" },
		{ "for i in one two; do prog $i; done", "prog" },
		{ "while poll; do sleep 1; done", "poll sleep" },
		{ "exec env A=1 nice prog", "prog" },
		{ "nice -n 5 prog", "" },
		{ "$CC x.c; \"$BISECTX_TMP/run\"; ~/bin/x; ./t*.sh", "" },
		{ "'my prog' \"a;b\" c\\;d && other", "other" },
		{ "prog >out 2>&1 <in && 2>err other", "prog other" },
		{ "prog &>out", "prog" },
		{ "prog \\\n  argument", "prog" },
		{ "prog # then; nothing", "prog" },
		{ "cat <<END\nwords\nEND", "cat" },
		{ "make -j$(nproc; more) && later", "make" },
		{ "echo `a; b`", "" },
		{ "echo ${a:-x;y}", "" },
		{ "f() { x; }; f", "" },
		{ "((n > 1))", "" },
		{ ". ./env.sh; pytest", "" },
		{ "PATH=/opt/bin:$PATH prog", "" },
		{ "export PATH=/opt/bin; prog", "" },
		{ "command -v ccache && ccache -z", "" },
		{ "if test -d mac; then xcodebuild; fi", "" },
		{ "case $x in one) prog;; esac", "" },
		{ "[ -d mac ] && xcodebuild", "" },
		{ "test -f x; prog", "prog" },
		{ "cmake .; gmake || make", "cmake" },
		{ "gmake -j$(nproc) || make", "" },
		{ "make || exit 125", "make" },
		{ "prog 'open", "prog" },
		{ "", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct strvec names = STRVEC_INIT;
		struct strbuf text = STRBUF_INIT;

		shell_list_programs(cases[i][0], &names);
		text_add_shell_words(&text, &names);
		if (strcmp(text.buf, cases[i][1]))
			fail_msg("%s: got '%s'", cases[i][0], text.buf);
		strbuf_release(&text);
		strvec_release(&names);
	}
}

/* The examples in Newcombe, Statistics in Medicine 17 (1998), 857-872. */
static void wilson_interval(void **state UNUSED)
{
	static const unsigned cases[][4] = {
		{ 81, 263, 2553, 3662 }, { 15, 148, 624, 1605 },
		{ 0, 20, 0, 1611 },	 { 1, 29, 61, 1718 },
		{ 20, 20, 8389, 10000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct rate rate = forecast_rate(cases[i][0], cases[i][1]);

		assert_int_equal(lround(rate.low * 10000), cases[i][2]);
		assert_int_equal(lround(rate.high * 10000), cases[i][3]);
	}
}

static void rare_failures_and_cheap_builds_cost_more(void **state UNUSED)
{
	struct forecast exact = forecast_exact(1024);
	struct forecast often = forecast_flaky(1024, 0.5, 20);
	struct forecast seldom = forecast_flaky(1024, 0.1, 20);

	assert_int_equal(lround(exact.builds), 13);
	assert_int_equal(lround(exact.runs), 21);
	assert_true(exact.runs < often.runs && often.runs < seldom.runs);
	assert_true(seldom.builds < forecast_flaky(1024, 0.1, 0).builds);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(programs_that_a_command_needs),
		cmocka_unit_test(wilson_interval),
		cmocka_unit_test(rare_failures_and_cheap_builds_cost_more),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
