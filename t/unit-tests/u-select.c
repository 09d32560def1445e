#include "unit.h"
#include "base/text.h"
#include "runner/select.h"
#include "store/worker-request.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* `setting` is "NAME=value", or NULL. */
static const char *variable(const char *name, void *setting)
{
	const char *rest = setting ? after_prefix(setting, name) : NULL;

	return rest && *rest == '=' ? rest + 1 : NULL;
}

/* `expected` has the variables that are set, then the shell command. */
static void check_with(const char *setting, const char *list, const char *line,
		       const char *const *tests, const char *expected)
{
	struct test_command command = { .is_shell = true,
					.runs_binary = *line == '.',
					.dir = "/our dir",
					.variable = variable,
					.data = xstrdup_or_null(setting) };
	struct strvec names = STRVEC_INIT;
	struct strbuf actual = STRBUF_INIT;

	strvec_split(&command.words, line, strlen(line), ' ');
	while (tests && *tests)
		strvec_push(&names, *tests++);
	if (list)
		test_command_select(&command, list, &names);
	else
		test_command_prepare(&command);
	strvec_join(&command.env, '\n', &actual);
	strvec_join(&command.words, ' ', &actual);
	strbuf_trim(&actual);
	assert_string_equal(actual.buf, expected);
	strbuf_release(&actual);
	strvec_release(&names);
	free(command.data);
	test_command_release(&command);
}

static void check(const char *list, const char *line, const char *const *tests,
		  const char *expected)
{
	check_with(NULL, list, line, tests, expected);
}

static void names_stay_text_in_a_pattern(void **state UNUSED)
{
	check("CTest", "ctest", LIST("c++ (1)", "-a|$\\d"),
	      "ctest -R '^c\\+\\+ \\(1\\)$|^-a\\|\\$\\\\d$'");
	check("Go", "", LIST("ex > A./b", "ex/d > A./c", "ex > B"),
	      "GOFLAGS=-test.v -vet=off -test.run=^A\\.$|^B$");
	check("Jest", "npx jest", LIST("web (1)/a.js > S* > t"),
	      "npx jest --verbose '--testNamePattern=^S\\* (. )?t$' --passWithNoTests /a.js");
	check("Catch2", "./tests", LIST("-a,[b] > section", "c"),
	      "./tests --success '\\-a\\,\\[b\\],c'");
	check("TAP", "node --test a.js", LIST("S > a \\#1 \\\\d"),
	      "node --test '--test-name-pattern=^a #1 \\\\d$' a.js");
}

static void names_stay_text_in_a_variable(void **state UNUSED)
{
	check("CTest", "make test", LIST("$(shell a) b"),
	      "ARGS=-R '^\\$$\\(shell a\\) b$$'\nmake test");
	check("Mocha", "", LIST("\"a' (b\\"),
	      "MOCHA_OPTIONS=--reporter=spec --no-invert --grep=^.a.[^!-~][(]b.$");
	check("RSpec", "", LIST("a.rb > b"),
	      "SPEC_OPTS=--require '/our dir/select.rb'");
}

static void names_that_cannot_stay_text_are_not_given(void **state UNUSED)
{
	check("Automake", "make check", LIST("a", "$(shell a)"), "make check");
	check("GoogleTest", "", LIST("A.*"), "");
	check("Meson", "meson test", LIST("a*"), "meson test");
	check("Go", "", LIST("ex > A -exec=b"), "GOFLAGS=-test.v -vet=off");
	check("Vitest", "vitest", LIST("-u.js > a"),
	      "vitest --reporter=verbose");
	check("prove", "prove", LIST("--exec=a"), "prove -v");
}

static void arguments_go_only_to_the_runner(void **state UNUSED)
{
	check("Cargo", "cargo +nightly test -- -q", LIST("p > m::a"),
	      "cargo +nightly test -- -q --format=pretty --exact m::a");
	check("Cargo", "cargo xtask", LIST("a"), "cargo xtask");
	check("unittest", "env A=1 venv/bin/python3 -B -m unittest",
	      LIST("m.C.t"),
	      "env A=1 venv/bin/python3 -B -m unittest -v '-k*m.C.t'");
	check("unittest", "python3 run.py unittest", LIST("m.C.t"),
	      "python3 run.py unittest");
	check("Mocha", "npm run unit", LIST("a"),
	      "npm run unit -- --reporter=spec --no-invert '--grep=^a$' '--require=/our dir/select.cjs'");
	check("Catch2", "make test", LIST("a"), "make test");
}

#define UNCACHED "TURBO_FORCE=true\nNX_SKIP_NX_CACHE=true"

static void the_users_settings_stay(void **state UNUSED)
{
	check_with("PYTHONPATH=lib", "pytest", "", LIST("a"),
		   "PYTEST_PLUGINS=bisectx_select\nPYTHONPATH=lib:/our dir");
	check_with("GOFLAGS=-run=A/b", "Go", "", LIST("ex > A"),
		   "GOFLAGS=-run=A/b -test.v -vet=off");
	check("Jest", "jest -t a", LIST("a.js > a"), "jest -t a --verbose");
	check_with("GOFLAGS=-count=3", NULL, "", NULL,
		   "CTEST_OUTPUT_ON_FAILURE=1\n" UNCACHED);
	check_with("CTEST_OUTPUT_ON_FAILURE=0", NULL, "bazel test //...", NULL,
		   "GOFLAGS=-count=1\n" UNCACHED
		   "\nbazel test --nocache_test_results //...");
}

static void only_the_packages_of_the_tests_are_built(void **state UNUSED)
{
	check("Go", "go test -coverpkg ./... ./... -race", LIST("ex/a > A"),
	      "GOFLAGS=-test.v -vet=off -test.run=^A$\ngo test -coverpkg ./... ex/a -race");
}

static void a_repeat_brings_its_tests_to_a_worker(void **state UNUSED)
{
	struct probe_request sent = { .serial = 7 }, got = { .serial = 0 };
	struct strbuf line = STRBUF_INIT;

	sent.tests.runner = xstrdup("CTest, GoogleTest");
	strvec_pushl(&sent.tests.selected, "a b=%20 #c", "-\n", NULL);
	members_format(&line, "probe", probe_request_members, &sent);
	assert_ptr_equal(strchr(line.buf, '\n'), line.buf + line.len - 1);
	assert_int_equal(
		members_parse(line.buf, "probe", probe_request_members, &got),
		0);
	assert_int_equal(got.serial, 7);
	assert_true(strvec_equal(&got.tests.selected, &sent.tests.selected));
	assert_string_equal(got.tests.runner, sent.tests.runner);
	probe_request_release(&sent);
	probe_request_release(&got);
	strbuf_release(&line);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_stay_text_in_a_pattern),
		cmocka_unit_test(names_stay_text_in_a_variable),
		cmocka_unit_test(names_that_cannot_stay_text_are_not_given),
		cmocka_unit_test(arguments_go_only_to_the_runner),
		cmocka_unit_test(the_users_settings_stay),
		cmocka_unit_test(only_the_packages_of_the_tests_are_built),
		cmocka_unit_test(a_repeat_brings_its_tests_to_a_worker),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
