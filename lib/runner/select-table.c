/* How each runner is told to run some tests alone, and to name their passes. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/table.h"
#include "store/test-results.h"

/* A backslash makes each plain in the patterns of Go, JavaScript and CMake. */
#define REGEX_BYTES "\\^$.|?*+()[]{}"

static void add_escaped(struct strbuf *out, const char *text, size_t len,
			const char *special)
{
	for (size_t i = 0; i < len; i++) {
		if (strchr(special, text[i]))
			strbuf_addch(out, '\\');
		strbuf_addch(out, text[i]);
	}
}

/* Append a pattern for `text`, with `between` for each `separator` in it. */
static void add_levels(struct strbuf *out, const char *text,
		       const char *separator, const char *between)
{
	for (const char *end; (end = strstr(text, separator));
	     text = end + strlen(separator)) {
		add_escaped(out, text, (size_t)(end - text), REGEX_BYTES);
		strbuf_addstr(out, between);
	}
	add_escaped(out, text, strlen(text), REGEX_BYTES);
}

static size_t first_level_length(const char *name)
{
	const char *end = strstr(name, TEST_NAME_SEPARATOR);

	return end ? (size_t)(end - name) : strlen(name);
}

static void add_first_level(struct strbuf *out, const char *name)
{
	strbuf_add(out, name, first_level_length(name));
}

static void add_first_level_pattern(struct strbuf *out, const char *name)
{
	add_escaped(out, name, first_level_length(name), REGEX_BYTES);
}

static void add_last_level(struct strbuf *out, const char *name)
{
	strbuf_addstr(out, test_name_last_part(name));
}

static void add_last_level_pattern(struct strbuf *out, const char *name)
{
	name = test_name_last_part(name);
	add_escaped(out, name, strlen(name), REGEX_BYTES);
}

/* For a variable that make expands, and then gives to the shell. */
static void quote_for_recipe(struct strbuf *out, const char *word)
{
	struct strbuf quoted = STRBUF_INIT;

	text_add_shell_word(&quoted, word);
	for (const char *p = quoted.buf; *p; p++) {
		strbuf_addstr(out, *p == '$' ? "$" : "");
		strbuf_addch(out, *p);
	}
	strbuf_release(&quoted);
}

/* Subtests often need what those before them have left. */
static void add_go_test(struct strbuf *out, const char *name)
{
	name = test_name_last_part(name);
	add_escaped(out, name, strcspn(name, "/"), REGEX_BYTES);
}

/* A blank joins suites and tests, unless the separator was in a title. */
static void add_titles(struct strbuf *out, const char *name)
{
	add_levels(out, name, TEST_NAME_SEPARATOR, " (. )?");
}

static void add_titles_in_file(struct strbuf *out, const char *name)
{
	const char *rest = strstr(name, TEST_NAME_SEPARATOR);

	add_titles(out, rest ? rest + strlen(TEST_NAME_SEPARATOR) : name);
}

/* The name of a project may come first, and a piece of a path is enough. */
static void add_path_end(struct strbuf *out, const char *name)
{
	size_t end = first_level_length(name), start = end;

	while (start && !strchr(" \\^$|?*+()[]{}", name[start - 1]))
		start--;
	strbuf_add(out, name + start, end - start);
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
static void add_tap_title(struct strbuf *out, const char *name)
{
	for (name = test_name_last_part(name); *name; name++) {
		name += *name == '\\' && name[1];
		add_escaped(out, name, 1, REGEX_BYTES);
	}
}

static void add_catch2_test(struct strbuf *out, const char *name)
{
	add_escaped(out, name, first_level_length(name), "\\,[]*~\"-:");
}

/* "p.C.m(int)[1]" gives "p.C#m+m[*]": a method, with all its parameters. */
static void add_java_method(struct strbuf *out, const char *name)
{
	int end = (int)strcspn(name, "(["), start = end;

	while (start && name[start - 1] != '.')
		start--;
	if (start)
		strbuf_addf(out, "%.*s#%.*s+%.*s[*]", start - 1, name,
			    end - start, name + start, end - start,
			    name + start);
}

/* clang-format off */

/*
 * Ids as arguments would add to the user's paths, where a plugin narrows them.
 * It is gone before a test can start another pytest.
 */
const struct selector pytest_selector = {
	.alone = "bisectx_select",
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
	"def pytest_runtest_setup():\n"
	"    plugins = os.environ.pop('PYTEST_PLUGINS', '').split(',')\n"
	"    others = ','.join(p for p in plugins if p != __name__)\n"
	"    if others: os.environ['PYTEST_PLUGINS'] = others\n"
	"def pytest_terminal_summary(terminalreporter):\n"
	"    out = terminalreporter\n"
	"    for report in out.stats.get('passed', []):\n"
	"        out.write_sep('=', 'short test summary info')\n"
	"        out.line('PASSED %s' % name_of(out.config, report.nodeid))\n"
	"def pytest_sessionfinish(session, exitstatus):\n"
	"    if exitstatus == 5: session.exitstatus = 0\n",
};

const struct selector unittest_selector = {
	.alone = "-k*%n", .by_name = "-v",
	.add_test = add_last_level, .unfit = "*?[",
	.programs = " unittest ",
};

#define TITLE_OPTIONS " -t --testNamePattern --test-name-pattern "

const struct selector jest_selector = {
	.alone = "--testNamePattern=^%n$ --passWithNoTests %p", .by_name = "--verbose",
	.add_test = add_titles_in_file, .joiner = "$|^", .add_part = add_path_end,
	.own_options = TITLE_OPTIONS,
	.programs = " jest ", .through_npm = true,
};

const struct selector vitest_selector = {
	.alone = "--passWithNoTests --testNamePattern=^%n$ %p", .by_name = "--reporter=verbose",
	.add_test = add_titles_in_file, .joiner = "$|^", .add_part = add_path_end,
	.own_options = TITLE_OPTIONS,
	.programs = " vitest ", .through_npm = true,
};

#define MOCHA_TITLES "--no-invert --grep=^%n$"
#define MOCHA_WORDS \
	.by_name = "--reporter=spec", \
	.add_test = add_titles, .joiner = "$|^", .own_options = " -f --fgrep "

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
	NODE_WORDS, .add_test = add_last_level_pattern, .through_npm = true,
};

/* Of the programs that print TAP, only node can select. */
const struct selector tap_selector = {
	NODE_WORDS, .add_test = add_tap_title,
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
	.add_test = add_first_level, .joiner = "\\ ", .unfit = NOT_FOR_MAKE,
	.variable = "MAKEFLAGS", .separator = " ",
};

const struct selector prove_selector = {
	.alone = "%p", .by_name = "-v", .add_part = add_first_level,
	.programs = " prove ", .everything = " t t/ ",
	.encloses = true, .otherwise = &prove_by_make,
};

/*
 * Without "test.", these flags would also apply to "go generate". Today's vet
 * refuses much old code, and takes longer than most tests.
 */
const struct selector go_selector = {
	.alone = "-test.run=^%n$", .by_name = "-test.v -vet=off",
	.add_test = add_go_test, .joiner = "$|^", .unfit = " \t",
	.own_options = " -run --run -test.run ",
	.variable = "GOFLAGS", .separator = " ",
	.programs = " go ", .subcommand = "test",
	.everything = " ./... ", .add_part = add_first_level,
};

/* It builds each target that it runs, so it gets the one that stopped it. */
const struct selector cargo_selector = {
	.alone = "-- --exact %n", .by_name = "-- --format=pretty",
	.add_test = add_last_level,
	.programs = " cargo ", .subcommand = "test",
	.everything = " --tests --all-targets ", .targets = " --lib --doc --test --bin ",
};

const struct selector nextest_selector = {
	.alone = "-- --exact %n",
	.add_test = add_last_level,
	.programs = " cargo cargo-nextest ", .subcommand = "nextest",
};

/* A test that ran is one that the user's filter allows. */
const struct selector googletest_selector = {
	.alone = "%n", .add_test = add_last_level, .joiner = ":", .unfit = "*?:-",
	.variable = "GTEST_FILTER",
};

const struct selector catch2_selector = {
	.alone = "%n", .by_name = "--success",
	.add_test = add_catch2_test, .joiner = ",",
	.programs = ANY_BINARY,
};

#define CTEST_WORDS \
	.alone = "-R ^%n$", .by_inner_name = "-V -j 1", \
	.add_test = add_first_level_pattern, .joiner = "$|^"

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
	.add_test = add_first_level, .unfit = "*?[",
	.programs = " meson ", .subcommand = "test", .encloses = true,
};

/*
 * TESTS would be asked of every directory. This narrows the list that each
 * makefile makes of its own.
 */
const struct selector automake_selector = {
	.alone = "am__test_logs1=$$(addsuffix\\ .log,$$(filter\\ %n,$$(TESTS)))",
	.add_test = add_first_level, .joiner = "\\ ", .unfit = NOT_FOR_MAKE,
	.variable = "MAKEFLAGS", .separator = " ", .encloses = true,
};

const struct selector maven_selector = {
	.alone = "-Dtest=%n -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false",
	.by_name = "-Dsurefire.reportFormat=plain -Dsurefire.useFile=false",
	.add_test = add_java_method, .joiner = ",", .unfit = " \t,!%\"'",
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
