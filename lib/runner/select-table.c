/* How each runner is told to run some tests alone, and to name their passes. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/table.h"
#include "store/test-results.h"

/* A backslash makes each plain in the patterns of Go, JavaScript and CMake. */
#define REGEX_BYTES "\\^$.|?*+()[]{}"

/* The name of a project may come first, and a piece of a path is enough. */
#define NOT_IN_PATH " \\^$|?*+()[]{}"

/* For a variable that make expands, and then gives to the shell. */
static void quote_for_recipe(struct strbuf *out, const char *word)
{
	struct strbuf *quoted = strbuf_temp();

	text_add_shell_word(quoted, word);
	for (const char *p = quoted->buf; *p; p++)
		strbuf_addf(out, *p == '$' ? "$%c" : "%c", *p);
}

/* Subtests often need what those before them have left. */
static void cut_subtest(char **name)
{
	(*name)[strcspn(*name, "/")] = '\0';
}

/*
 * Mocha splits the variable at blanks and quotes, and some versions drop its
 * backslashes. So the pattern is written without any of them.
 */
static void quote_for_mocha(struct strbuf *out, const char *word)
{
	for (; *word; word++) {
		bool is_escaped = *word == '\\';

		word += is_escaped;
		if (isblank((unsigned char)*word))
			strbuf_addstr(out, "[^!-~]");
		else if (strchr(is_escaped ? "\\^]" : "\"'", *word))
			strbuf_addch(out, '.');
		else
			strbuf_addf(out, is_escaped ? "[%c]" : "%c", *word);
	}
}

/* TAP has a backslash before "#" and before a backslash. */
static void unescape_tap(char **name)
{
	for (char *at = *name; (at = strchr(at, '\\')) && at[1]; at++)
		memmove(at, at + 1, strlen(at));
}

/* "p.C.m(int)[1]" gives "p.C#m+m[*]": a method, with all its parameters. */
static void to_java_method(char **name)
{
	const char *method;

	(*name)[strcspn(*name, "([")] = '\0';
	method = strrchr(*name, '.');
	xstrset(name, method ? tempfmt("%.*s#%s+%s[*]", (int)(method - *name),
				       *name, method + 1, method + 1) :
			       "");
}

/* clang-format off */

/*
 * Ids as arguments would add to the user's paths, where a plugin narrows them.
 * It is gone before a test can start another pytest.
 */
const struct selector pytest_selector = {
	.alone = "bisectx_select", .loads_files = true,
	.variable = "PYTEST_PLUGINS", .separator = ",",
	.script_name = "bisectx_select.py", .script_path = "PYTHONPATH",
	.script =
	"import io, os, pytest\n"
	"with io.open(os.path.join(os.path.dirname(__file__), '" SELECTED_FILE "'),\n"
	"             encoding='utf-8', errors='replace') as f:\n"
	"    names = set(f.read().split('\\n')[:-1])\n"
	"files = [os.path.abspath(n.split('::')[0]) + os.sep for n in names]\n"
	"have_files = all('.' in n.split('::')[0].split('[')[0] for n in names)\n"
	"def is_other(path):\n"
	"    path = str(path) + os.sep\n"
	"    return (have_files and '__init__.py' not in path and\n"
	"            not any(f.startswith(path) for f in files)) or None\n"
	"if int(pytest.__version__.split('.')[0]) < 7:\n"
	"    def pytest_ignore_collect(path): return is_other(path)\n"
	"else:\n"
	"    def pytest_ignore_collect(collection_path): return is_other(collection_path)\n"
	"def name_of(config, id):\n"
	"    forms = config.cwd_relative_nodeid(id), id.split('::', 1)[-1]\n"
	"    return next((form for form in forms if form in names), None)\n"
	"@pytest.hookimpl(trylast=True)\n"
	"def pytest_collection_modifyitems(config, items):\n"
	"    items[:] = [item for item in items if name_of(config, item.nodeid)]\n"
	"loaded = names & {'.'}\n"
	"def pytest_collectreport(report):\n"
	"    if report.passed and report.nodeid in names: loaded.add(report.nodeid)\n"
	"def pytest_runtest_setup():\n"
	"    plugins = os.environ.pop('PYTEST_PLUGINS', '').split(',')\n"
	"    others = ','.join(p for p in plugins if p != __name__)\n"
	"    if others: os.environ['PYTEST_PLUGINS'] = others\n"
	"def pytest_terminal_summary(terminalreporter):\n"
	"    out = terminalreporter\n"
	"    for id in [r.nodeid for r in out.stats.get('passed', [])] + list(loaded):\n"
	"        out.write_sep('=', 'short test summary info')\n"
	"        out.line('PASSED %s' % (name_of(out.config, id) or id))\n"
	"def pytest_sessionfinish(session, exitstatus):\n"
	"    if exitstatus == 5: session.exitstatus = 0\n",
};

const struct selector unittest_selector = {
	.alone = "-k*%n", .by_name = "-v",
	.levels = LAST_LEVEL, .unfit = "*?[",
	.programs = " unittest ",
};

#define TITLE_OPTIONS " -t --testNamePattern --test-name-pattern "
#define TITLES_AND_FILES \
	.levels = LEVELS_IN_FILE, .escapes = REGEX_BYTES, .joiner = "$|^", \
	.before_path = NOT_IN_PATH, .own_options = TITLE_OPTIONS

const struct selector jest_selector = {
	.alone = "--testNamePattern=^%n$ --passWithNoTests %p", .by_name = "--verbose",
	TITLES_AND_FILES,
	.programs = " jest ", .through_npm = true,
};

const struct selector vitest_selector = {
	.alone = "--passWithNoTests --testNamePattern=^%n$ %p", .by_name = "--reporter=verbose",
	TITLES_AND_FILES,
	.programs = " vitest ", .through_npm = true,
};

#define MOCHA_TITLES "--no-invert --grep=^%n$"
#define MOCHA_WORDS \
	.by_name = "--reporter=spec", .own_options = " -f --fgrep ", \
	.levels = ALL_LEVELS, .escapes = REGEX_BYTES, .joiner = "$|^"

/* Only newer versions read the variable. */
static const struct selector mocha_by_variable = {
	MOCHA_WORDS, .alone = MOCHA_TITLES,
	.variable = "MOCHA_OPTIONS", .separator = " ", .quote = quote_for_mocha,
};

/* One file that does not load stops all, so other tests' files are left out. */
const struct selector mocha_selector = {
	MOCHA_WORDS, .alone = MOCHA_TITLES " --require=%f",
	.programs = " mocha _mocha ", .through_npm = true,
	.otherwise = &mocha_by_variable,
	.script_name = "select.cjs",
	.script =
	"const read = file => require('fs').readFileSync(file, 'utf8');\n"
	"const titles = read(__dirname + '/" SELECTED_FILE "').trim().split('\\n')\n"
	"  .map(name => name.split(' > ').pop());\n"
	"function narrow(files) {\n"
	"  const texts = files.map(read);\n"
	"  if (!titles.every(t => texts.some(text => text.includes(t)))) return files;\n"
	"  return files.filter((_, i) => titles.some(t => texts[i].includes(t)) ||\n"
	"    !/\\b(describe|suite|it|test)\\(/.test(texts[i]));\n"
	"}\n"
	"for (const id in require.cache) {\n"
	"  if (!/mocha.lib.mocha[.]c?js$/.test(id)) continue;\n"
	"  const mocha = require.cache[id].exports.prototype;\n"
	"  for (const name of ['loadFiles', 'loadFilesAsync']) {\n"
	"    const load = mocha && mocha[name];\n"
	"    if (load) mocha[name] = function (...args) {\n"
	"      this.files = narrow(this.files);\n"
	"      return load.apply(this, args);\n"
	"    };\n"
	"  }\n"
	"}\n",
};

#define NODE_WORDS \
	.alone = "--test-name-pattern=^%n$", .joiner = "$|^", \
	.own_options = TITLE_OPTIONS, \
	.programs = " node ", .subcommand = "--test", .before_others = true

const struct selector node_selector = {
	NODE_WORDS, .escapes = REGEX_BYTES, .through_npm = true,
};

/* Of the programs that print TAP, only node can select. */
const struct selector tap_selector = {
	NODE_WORDS, .convert = unescape_tap, .escapes = REGEX_BYTES,
};

/* Its options would replace the user's, where an exclusion adds to them. */
const struct selector rspec_selector = {
	.alone = "--require %f",
	.variable = "SPEC_OPTS", .separator = " ", .quote = text_add_shell_word,
	.script_name = "select.rb",
	.script =
	"names = File.binread(File.join(__dir__, '" SELECTED_FILE "')).split(\"\\n\")\n"
	"titles = names.map { |name| name.split(' > ', 2).last }\n"
	"teller = Object.new\n"
	"def teller.example_passed(n)\n"
	"  STDOUT.puts '', \"passed: rspec #{n.example.location_rerun_argument} \\# #{n.example.full_description}\"\n"
	"end\n"
	"RSpec.configure do |c|\n"
	"  c.filter_run_excluding bisectx_other: true\n"
	"  c.define_derived_metadata do |m|\n"
	"    m[:bisectx_other] = m.key?(:execution_result) &&\n"
	"      !titles.include?(m[:full_description].strip.b)\n"
	"  end\n"
	"  c.before(:suite) { c.reporter.register_listener(teller, :example_passed) }\n"
	"end\n",
};

/* The bytes that make or a shell would act on. */
#define NOT_FOR_MAKE " \t\"#$%&'()*,:;<=>?[\\`{|}"

/* The target "test" of MakeMaker's makefiles. */
static const struct selector prove_by_make = {
	.alone = "TEST_FILES=%n", .by_name = "TEST_VERBOSE=1",
	.levels = FIRST_LEVEL, .joiner = "\\ ", .unfit = NOT_FOR_MAKE,
	.variable = "MAKEFLAGS", .separator = " ",
};

const struct selector prove_selector = {
	.alone = "%p", .by_name = "-v",
	.programs = " prove ", .everything = " t t/ ",
	.encloses = true, .otherwise = &prove_by_make,
};

/*
 * Without "test.", these flags would also apply to "go generate". Today's vet
 * refuses much old code, and takes longer than most tests.
 */
const struct selector go_selector = {
	.alone = "-test.run=^%n$", .by_name = "-test.v -vet=off",
	.convert = cut_subtest, .escapes = REGEX_BYTES, .joiner = "$|^",
	.unfit = " \t", .own_options = " -run --run -test.run ",
	.variable = "GOFLAGS", .separator = " ",
	.programs = " go ", .subcommand = "test",
	.everything = " ./... ",
};

/* It builds each target that it runs, so it gets the one that stopped it. */
const struct selector cargo_selector = {
	.alone = "-- --exact %n", .by_name = "-- --format=pretty",
	.levels = LAST_LEVEL,
	.programs = " cargo ", .subcommand = "test",
	.everything = " --tests --all-targets ", .targets = " --lib --doc --test --bin ",
};

const struct selector nextest_selector = {
	.alone = "-- --exact %n",
	.levels = LAST_LEVEL,
	.programs = " cargo cargo-nextest ", .subcommand = "nextest",
};

/* A test that ran is one that the user's filter allows. */
const struct selector googletest_selector = {
	.alone = "%n", .levels = LAST_LEVEL, .joiner = ":", .unfit = "*?:-",
	.variable = "GTEST_FILTER",
};

const struct selector catch2_selector = {
	.alone = "%n", .by_name = "--success",
	.levels = FIRST_LEVEL, .escapes = "\\,[]*~\"-:", .joiner = ",",
	.programs = ANY_BINARY,
};

#define CTEST_WORDS \
	.alone = "-R ^%n$", .by_inner_name = "-V -j 1", \
	.levels = FIRST_LEVEL, .escapes = REGEX_BYTES, .joiner = "$|^"

/* The target "test" of CMake's makefiles passes this variable on. */
static const struct selector ctest_by_make = {
	CTEST_WORDS,
	.variable = "ARGS", .separator = " ", .quote = quote_for_recipe,
};

const struct selector ctest_selector = {
	CTEST_WORDS,
	.own_options = " -U --union ", .programs = " ctest ",
	.encloses = true, .otherwise = &ctest_by_make,
};

const struct selector meson_selector = {
	.alone = "-- %n", .by_inner_name = "--verbose",
	.levels = FIRST_LEVEL, .unfit = "*?[",
	.programs = " meson ", .subcommand = "test", .encloses = true,
};

/*
 * TESTS would be asked of every directory. This narrows the list that each
 * makefile makes of its own.
 */
const struct selector automake_selector = {
	.alone = "am__test_logs1=$$(addsuffix\\ .log,$$(filter\\ %n,$$(TESTS)))",
	.levels = FIRST_LEVEL, .joiner = "\\ ", .unfit = NOT_FOR_MAKE,
	.variable = "MAKEFLAGS", .separator = " ", .encloses = true,
};

const struct selector maven_selector = {
	.alone = "-Dtest=%n -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false",
	.by_name = "-Dsurefire.reportFormat=plain -Dsurefire.useFile=false",
	.levels = ALL_LEVELS, .convert = to_java_method, .joiner = ",",
	.unfit = " \t,!%\"'",
	.variable = "MAVEN_OPTS", .separator = " ",
};

#define EACH_GRADLE_TEST "allprojects { tasks.withType(Test).configureEach {\n"

/* Its output has "C > m" for what it selects as "p.C.m". */
const struct selector gradle_selector = {
	.alone = "--init-script %f", .programs = " gradle gradlew ",
	.script_name = "select.gradle",
	.script =
	"def list = new File(initscript.sourceFile.parent, '" SELECTED_FILE "')\n"
	EACH_GRADLE_TEST
	"  list.readLines('UTF-8').each { name ->\n"
	"    def levels = name.split(' > ')\n"
	"    def method = levels[-1].replaceFirst(/\\(.*/, '')\n"
	"    filter.includeTestsMatching(levels[0] + '.' + method)\n"
	"  }\n"
	"  filter.failOnNoMatchingTests = false\n"
	"  doFirst { it.testLogging.events('passed', 'skipped', 'failed') }\n"
	"} }\n",
};

const struct selector every_run[] = {
	{ "-count=1", .own_options = " -count --count -test.count ",
	  .variable = "GOFLAGS", .separator = " " },
	{ "--init-script %f", .programs = " gradle gradlew ",
	  .script_name = "no-cache.gradle",
	  .script = EACH_GRADLE_TEST "  outputs.upToDateWhen { false }\n} }\n" },
	{ "--no-fail-fast", .own_options = " --no-fail-fast ", .once_hunting = true,
	  .programs = " cargo ", .subcommand = "test", .before_others = true },
	{ "--nocache_test_results", .programs = " bazel bazelisk ",
	  .subcommand = "test", .before_others = true },
	{ "1", .variable = "CTEST_OUTPUT_ON_FAILURE" },
	{ "true", .variable = "TURBO_FORCE" },
	{ "true", .variable = "NX_SKIP_NX_CACHE" },
	{ 0 },
};

/* clang-format on */
