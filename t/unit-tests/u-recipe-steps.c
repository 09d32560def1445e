#include "unit.h"

#include "recipe-fixture.h"

static void assert_seconds(double actual, long milliseconds)
{
	assert_int_equal(lround(actual * 1000), milliseconds);
}

static void assert_codes(const bool *codes, const char *expected)
{
	struct strbuf list = STRBUF_INIT;

	for (int code = 0; code < 256; code++) {
		if (codes[code])
			strbuf_addf(&list, "%s%d", list.len ? "," : "", code);
	}
	assert_string_equal(list.buf, expected);
	strbuf_release(&list);
}

static void defaults_are_filled_in(void **state UNUSED)
{
	load_step("test true");
	assert_int_equal(step.attempts, 1);
	assert_int_equal(step.min_passes, 1);
	assert_int_equal(step.on_timeout, REACT_SKIP);
	assert_seconds(step.timeout, 0);
	assert_codes(step.skip_on, "125");
	assert_codes(step.abort_on, "126,127");
	load_step("test --attempts=7 true");
	assert_int_equal(step.min_passes, 7);

	load_step("service true");
	assert_seconds(step.timeout, 60000);
	assert_int_equal(step.on_timeout, REACT_ABORT);

	load_step("hammer true");
	assert_seconds(step.duration, 60000);
	load_step("hammer --runs=2k true");
	assert_seconds(step.duration, 0);
	assert_int_equal(step.runs, 2048);

	load_step("capture --serial=/dev/x --pass-pattern=ok");
	assert_seconds(step.duration, 10000);
	assert_int_equal(step.baud, 115200);
	assert_int_equal(step.on_silence, REACT_ABORT);
	assert_null(step.command);

	load_step("replace f a b");
	assert_int_equal(step.if_missing, REACT_SKIP);
	load_step("fixup --revert=v1");
	assert_int_equal(step.on_conflict, REACT_ABORT);
}

static void a_limit_is_a_duration_or_a_number(void **state UNUSED)
{
	load_step("measure --max=2m true");
	assert_true(step.has_max && !step.has_min);
	assert_seconds(step.max, 120000);
	assert_int_equal(step.runs, 5);
	load_step("measure --max=2m --min=-1 --value='(.*)' true");
	assert_int_equal(lround(step.max), 2097152);
	assert_int_equal(lround(step.min), -1);
	assert_int_equal(step.runs, 1);
}

static void codes_take_lists_and_displace_defaults(void **state UNUSED)
{
	load_step("test --skip-on=2,5-7,127 true");
	assert_codes(step.skip_on, "2,5,6,7,127");
	assert_codes(step.abort_on, "126");
	load_step("test --abort-on=125 true");
	assert_codes(step.skip_on, "");
	assert_codes(step.abort_on, "125");
	load_step("test --skip-on= --abort-on= true");
	assert_codes(step.skip_on, "");
	assert_codes(step.abort_on, "");
}

static void spelling_makes_no_difference(void **state UNUSED)
{
	load_step(
		"\t BUILD\t--Skip_On_Error  --timeout=1.5s --on-timeout=Bad make  -j ");
	assert_true(step.skip_on_error);
	assert_seconds(step.timeout, 1500);
	assert_int_equal(step.on_timeout, REACT_BAD);
	assert_string_equal(step.command, "make  -j");
	assert_string_equal(
		recipe.line[0].whole,
		"build --skip-on-error --timeout=1.5s --on-timeout=Bad make  -j");
}

static void words_are_quoted_as_in_the_shell(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "'a $X \\'", "a $X \\" },
		{ "\"a $X\"", "a one two" },
		{ "$X", "one two" },
		{ "${X}s", "one twos" },
		{ "\"\\$X \\\" \\\\ \\.\"", "$X \" \\ \\." },
		{ "a\\ b\\$X", "a b$X" },
		{ "\"a$|b$\"", "a$|b$" },
		{ "\"$(CC) $1 ${}\"", "$(CC) $1 ${}" },
		{ "\\d\\1", "\\d\\1" },
		{ "a'b'\"c\"", "abc" },
		{ "''", "" },
		{ "#include", "#include" },
		{ "x # a comment, isn't it", "x" },
		{ "~/x", "/home/x" },
		{ "'~/x'", "~/x" },
		{ "a\\\nb", "ab" },
		{ "'--count=1'", "--count=1" },
	};

	assert_int_equal(setenv("X", "one two", 1), 0);
	assert_int_equal(setenv("HOME", "/home", 1), 0);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *line = xstrfmt("replace f old %s", cases[i][0]);

		load_step(line);
		assert_string_equal(step.words.v[2], cases[i][1]);
		free(line);
	}
}

static void commands_are_left_to_the_shell(void **state UNUSED)
{
	load_step(
		"run --if='[ $a = 1 ]' --if=\"x $b\" --unless=c -- echo '$d' \"$e\" # f");
	assert_string_equal(step.command, "echo '$d' \"$e\" # f");
	assert_int_equal(step.if_commands.nr, 2);
	assert_string_equal(step.if_commands.v[0], "[ $a = 1 ]");
	assert_string_equal(step.if_commands.v[1], "x $b");
	assert_string_equal(step.unless_commands.v[0], "c");

	load_step(
		"run echo don\xe2\x80\x99t '\xe2\x80\x9cq\xe2\x80\x9d' a \xe2\x80\x94 b");
	assert_non_null(strstr(step.command, "\xe2\x80\x94"));
}

static void lines_continue(void **state UNUSED)
{
	load("# no continuation \\\nrun --once \\ \r\n  a \\\n  b\nrun c \\\\\ngood \\");
	assert_int_equal(recipe.nr, 3);
	make_step(0);
	assert_true(step.once);
	assert_int_equal(step.line, 2);
	assert_string_equal(step.command, "a \\\n  b");
	assert_string_equal(step.text, "a b");
	make_step(1);
	assert_int_equal(step.line, 5);
	assert_string_equal(step.command, "c \\\\");
	make_step(2);
	assert_int_equal(step.words.nr, 0);
}

static void a_body_is_untouched(void **state UNUSED)
{
	load_step("file a/b.f <<'END'\n# $x \\\n\n   END\nEND.\ncr\r\nEND ");
	assert_string_equal(step.words.v[0], "a/b.f");
	assert_string_equal(step.body, "# $x \\\n\n   END\nEND.\ncr\r\n");
	load_step("  file a<< EOF\r\n x\r\n  EOF\r");
	assert_string_equal(step.body, " x\n");
}

static void revisions_are_resolved(void **state UNUSED)
{
	load_step("fixup --in-range=v1..v2 --from=v3 a b");
	assert_true(step.has_range);
	assert_int_equal(step.range_from.hex[0], '1');
	assert_int_equal(step.range_to.hex[0], '2');
	assert_int_equal(step.rev.hex[0], '3');
	assert_int_equal(step.source, FIXUP_FROM);
	assert_int_equal(step.words.nr, 2);
	load_step("fixup --in-range=..v2 --cherry-pick=v4");
	assert_false(oid_is_set(&step.range_from));
	assert_int_equal(step.source, FIXUP_CHERRY_PICK);
}

static void variables_are_checked_when_the_step_runs(void **state UNUSED)
{
	load("test --touches=a --cwd=$D --attempts=$N --min-passes=3 true");
	assert_int_equal(unsetenv("N") + unsetenv("D"), 0);
	assert_int_equal(try_step(0, true), 0);
	assert_string_equal(step.touches.v[0], "a");
	assert_int_equal(try_step(0, false), -1);
	assert_string_equal(said.buf, "variable 'D' is not set");

	assert_int_equal(setenv("D", "d", 1) + setenv("N", "2", 1), 0);
	assert_int_equal(try_step(0, false), -1);
	assert_said("impossible quorum");
	assert_int_equal(setenv("N", "3", 1), 0);
	make_step(0);

	load("run --if=true --cwd=$D true\ngood");
	assert_int_equal(try_step(0, true), 0);
	assert_string_equal(step.cwd, "d");
}

static void a_variable_cannot_lead_an_edit_outside(void **state UNUSED)
{
	load("replace $P a b\ngood");
	assert_int_equal(setenv("BISECTX_TOP", "/top", 1), 0);
	assert_int_equal(setenv("P", "/top/src/f", 1), 0);
	make_step(0);
	assert_string_equal(step.words.v[0], "src/f");
	assert_int_equal(setenv("P", "/top/../f", 1), 0);
	assert_int_equal(try_step(0, false), -1);
	assert_int_equal(setenv("P", "/topper/f", 1), 0);
	assert_int_equal(try_step(0, false), -1);
}

static void settings_and_demands_are_known_at_load(void **state UNUSED)
{
	assert_int_equal(setenv("D", "d", 1), 0);
	load("set clean clean\nset cwd $D/src\nset logs l\nset STATUS_MD s\n"
	     "set color Never\nset submodules off\n"
	     "env --require A B\nenv --require A\ngood");
	assert_int_equal(recipe.settings.clean, CLEAN_CLEAN);
	assert_string_equal(recipe.settings.cwd, "d/src");
	assert_string_equal(recipe.settings.logs, "l");
	assert_string_equal(recipe.settings.status_md, "s");
	assert_string_equal(recipe.settings.color, "never");
	assert_true(recipe.settings.no_submodules);
	assert_int_equal(recipe.required.nr, 2);
}

static void traits_are_known_at_load(void **state UNUSED)
{
	load("measure --value='(.)' --max=1 x");
	assert_false(recipe.edits || recipe.judges_time ||
		     recipe.has_open_measure || recipe.has_shared_serial);
	load("replace f a b\nmeasure x");
	assert_true(recipe.edits && recipe.judges_time &&
		    recipe.has_open_measure);
	load("test --max-time=$T x");
	assert_true(recipe.judges_time);
	load("capture --serial=$PORT --pass-pattern=x");
	assert_true(recipe.has_shared_serial);
	load("env PORT=/dev/tty${BISECTX_WORKER}\n"
	     "capture --serial=$PORT --pass-pattern=x");
	assert_false(recipe.has_shared_serial);
}

static void the_command_form_aborts_on_signals_but_crashes(void **state UNUSED)
{
	struct recipe_source source = { .build = xstrdup("make -j") };

	strvec_pushl(&source.argv, "./t", "a b", "$x", NULL);
	assert_int_equal(load_source(&source), 0);
	make_step(0);
	assert_int_equal(step.verb, VERB_BUILD);
	assert_string_equal(step.command, "make -j");
	make_step(1);
	assert_null(step.command);
	assert_string_equal(step.argv.v[1], "a b");
	assert_string_equal(step.text, "./t 'a b' '$x'");
	assert_codes(step.skip_on, "125");
	assert_true(step.abort_on[126] && step.abort_on[128] &&
		    step.abort_on[128 + SIGKILL] && step.abort_on[255]);
	assert_false(
		step.abort_on[124] || step.abort_on[128 + SIGSEGV] ||
		step.abort_on[128 + SIGABRT] || step.abort_on[128 + SIGBUS] ||
		step.abort_on[128 + SIGFPE] || step.abort_on[128 + SIGILL] ||
		step.abort_on[128 + SIGTRAP]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recipe_test(defaults_are_filled_in),
		recipe_test(a_limit_is_a_duration_or_a_number),
		recipe_test(codes_take_lists_and_displace_defaults),
		recipe_test(spelling_makes_no_difference),
		recipe_test(words_are_quoted_as_in_the_shell),
		recipe_test(commands_are_left_to_the_shell),
		recipe_test(lines_continue),
		recipe_test(a_body_is_untouched),
		recipe_test(revisions_are_resolved),
		recipe_test(variables_are_checked_when_the_step_runs),
		recipe_test(a_variable_cannot_lead_an_edit_outside),
		recipe_test(settings_and_demands_are_known_at_load),
		recipe_test(traits_are_known_at_load),
		recipe_test(the_command_form_aborts_on_signals_but_crashes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
