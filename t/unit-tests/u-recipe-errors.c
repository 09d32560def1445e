#include "unit.h"

#include "recipe-fixture.h"

/* Each case is a line, and part of what must be said of it. */
static void assert_refusals(const char *const cases[][2], size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		char *text = xstrfmt("good\n%s\n", cases[i][0]);

		if (!try_load(text))
			fail_msg("accepted: %s", cases[i][0]);
		assert_said("error: r:2: ");
		assert_said(cases[i][1]);
		free(text);
	}
}

static void typos_get_the_nearest_word(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "biuld make", "did you mean 'build'" },
		{ "test: x", "did you mean 'test'" },
		{ "test --atempts=2 x", "did you mean '--attempts'" },
		{ "build --skip x", "did you mean '--skip-on-error'" },
		{ "test --bad-when=pas x", "did you mean 'pass'" },
		{ "replace --if-missing=bad f a b", "abort, skip, ignore" },
		{ "set colour never", "did you mean 'color'" },
		{ "set clean rest", "did you mean 'reset'" },
		{ "fixup --revert=vl", "revision 'vl'; did you mean 'v1'" },
		{ "run --in-range=v1..w2 x", "revision 'w2'" },
		{ "fixup p/fx.patch", "did you mean 'fix.patch'" },
		{ "capture --serial=x --baud=11520 --pass-pattern=x",
		  "did you mean '115200'" },
	};

	put("p/fix.patch", A_PATCH);
	assert_refusals(cases, ARRAY_SIZE(cases));
}

static void habits_of_the_shell_get_a_hint(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "test -f x", "test test -f x" },
		{ "test ! -f x", "test test ! -f x" },
		{ "test \"$n\" -lt 4", "test test \"$n\" -lt 4" },
		{ "test -attempts=2 x", "two dashes" },
		{ "./configure --x", "run ./configure --x" },
		{ "git clean", "run git clean" },
		{ "cd build", "set cwd" },
		{ "export A=1", "env <name>=<value>" },
		{ "--timeout=5 x", "backslash" },
		{ "env A=$(date)", "check --as=A" },
		{ "env CFLAGS=-O2 -g", "'-g' is not <name>=<value>" },
		{ "env A=${B:-c}", "only $NAME and ${NAME}" },
		{ "test echo \"a", "the shell cannot read" },
		{ "good --if='a &&'", "the shell cannot read" },
		{ "test for f in a b", "the shell cannot read" },
		{ "test # later", "needs a command" },
		{ "skip doesn't build", "a quote is not closed" },
	};

	assert_refusals(cases, ARRAY_SIZE(cases));
}

static void typography_is_named(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "test --fail-pattern=\xe2\x80\x9cx y\xe2\x80\x9d z",
		  "curly quote" },
		{ "test grep \xe2\x80\x98x y\xe2\x80\x99 z", "curly quote" },
		{ "test grep 'x y\xe2\x80\x99 z", "curly quote" },
		{ "test grep \x93x y\x94 z", "curly quote" },
		{ "test \xe2\x80\x94timeout=5 x", "long dash" },
		{ "test \xe2\x80\x93 x", "long dash" },
		{ "build make \xe2\x80\x93j", "long dash" },
		{ "\033[32mtest x", "colour codes" },
		{ "test\xc2\xa0x", "no-break space" },
		{ "\xc2\xa0 test x", "no-break space" },
	};

	assert_refusals(cases, ARRAY_SIZE(cases));
}

static void options_must_make_sense(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "test --once x", "'test' has no option '--once'" },
		{ "set --if=x cwd y", "'set' has no option '--if'" },
		{ "run --once=1 x", "takes no value" },
		{ "run --timeout 5 x", "--timeout=<value>" },
		{ "run --cwd=a --cwd=b x", "twice" },
		{ "run --cwd= x", "is empty" },
		{ "run --timeout=5min x", "a duration" },
		{ "run --timeout=0 x", "above zero" },
		{ "run --on-timeout=skip x", "needs '--timeout'" },
		{ "run --in-range=v1 x", "<a>..<b>" },
		{ "run --in-range=v1...v2 x", "<a>..<b>" },
		{ "test --attempts=0 x", "from 1 to" },
		{ "test --attempts=2 --min-passes=3 x", "impossible quorum" },
		{ "test --min-passes=2 x", "needs '--attempts'" },
		{ "test --skip-on=256 x", "exit codes" },
		{ "test --skip-on=5-2 x", "exit codes" },
		{ "test --skip-on=1-9 --abort-on=4 x", "code 4 is in both" },
		{ "test --passed=a --fail-pattern=b x", "together" },
		{ "test --fail-pattern='(' x", "bad pattern" },
		{ "hammer --jobs=1025 x", "from 1 to 1024" },
		{ "measure --value=x y", "parentheses" },
		{ "measure --value='(x)' --max=1s y", "a number" },
		{ "measure --min=2 --max=1 y", "nothing can pass" },
		{ "capture x", "'capture' needs '--fail-pattern'" },
		{ "capture --pass-pattern=x", "needs a command" },
		{ "check x", "needs '--as'" },
		{ "check --as=a-b x", "needs a name" },
		{ "fixup --revert=v1 --cherry-pick=v2", "together" },
		{ "env --require --if=x A", "together" },
		{ "skip slow --if=x", "must come right after" },
		{ "replace --if-needed f a b", "none follows" },
	};

	assert_refusals(cases, ARRAY_SIZE(cases));
}

static void operands_must_fit(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "build", "needs a command" },
		{ "replace f a", "usage: replace <path> <old> <new>" },
		{ "replace f a b c", "too many" },
		{ "replace f '' b", "is empty" },
		{ "replace --regex f '(a)' '\\2'", "has 1 group" },
		{ "replace ../f a b", "inside the work tree" },
		{ "replace /etc/f a b", "inside the work tree" },
		{ "replace .git/config a b", "inside the work tree" },
		{ "fixup --from=v1 a/../../b", "inside the work tree" },
		{ "fixup --from=v1", "needs more words" },
		{ "fixup r", "is not a patch" },
		{ "fixup .", "cannot read patch" },
		{ "file ../x <<E\nE", "inside $BISECTX_TMP" },
		{ "file x", "needs <<END" },
		{ "file x <<END\nEDN", "no line 'END'" },
		{ "revert v1", "too many" },
		{ "env --require A=1", "not the name" },
		{ "set cwd $surely_unset", "'surely_unset' is not set" },
	};

	assert_refusals(cases, ARRAY_SIZE(cases));
}

static void every_error_is_reported(void **state UNUSED)
{
	assert_int_equal(try_load("biuld x\n\nrun \\\n --nope x\n"
				  "test --timeout=x --attempts=y z\n"),
			 -1);
	assert_said("r:1: unknown verb");
	assert_said("r:3: 'run' has no option '--nope'");
	assert_said("r:5: '--timeout'");
	assert_said("r:5: '--attempts'");
}

static void a_verdict_step_is_needed(void **state UNUSED)
{
	assert_int_equal(try_load(""), -1);
	assert_said("r: no step gives a verdict");
	assert_int_equal(try_load("build x\nskip\nabort\n"), -1);
	assert_said("r: no step gives a verdict");
	assert_int_equal(try_load("tset x\n"), -1);
	assert_null(strstr(said.buf, "verdict"));
}

static void limits_are_named(void **state UNUSED)
{
	struct strbuf text = STRBUF_INIT;

	for (int i = 0; i < 1000; i++)
		strbuf_addstr(&text, "good\n");
	load(text.buf);
	strbuf_addstr(&text, "good\n");
	assert_int_equal(try_load(text.buf), -1);
	assert_said("r:1001: more steps than the limit of 1000");

	strbuf_reset(&text);
	strbuf_addf(&text, "test %65536s\n", "x");
	assert_int_equal(try_load(text.buf), -1);
	assert_said("r:1: the line is longer than the limit of 64 KiB");

	strbuf_reset(&text);
	for (int i = 0; i < 100000; i++)
		strbuf_addstr(&text, "nonsense\n");
	assert_int_equal(try_load(text.buf), -1);
	assert_said("more errors");
	assert_null(strstr(said.buf, "r:21:"));
	strbuf_release(&text);

	assert_int_equal(load_path("/dev/zero"), -1);
	assert_said("limit of 4 MiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recipe_test(typos_get_the_nearest_word),
		recipe_test(habits_of_the_shell_get_a_hint),
		recipe_test(typography_is_named),
		recipe_test(options_must_make_sense),
		recipe_test(operands_must_fit),
		recipe_test(every_error_is_reported),
		recipe_test(a_verdict_step_is_needed),
		recipe_test(limits_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
