/* How each runner is told to run some tests alone, and to name their passes. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/select.h"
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

static void add_go_test(struct strbuf *out, const char *name)
{
	add_levels(out, test_name_last_part(name), "/", "$/^");
}

static void add_go_package(struct strbuf *out, const char *name)
{
	if (name[first_level_length(name)] && *name != '-')
		add_first_level(out, name);
}

/* clang-format off */

/*
 * Ids as arguments would add to the user's paths, where a plugin narrows them.
 * It is gone before a test can start another pytest.
 */
static const struct selector pytest_selector = {
	.alone = "bisectx_select",
	.variable = "PYTEST_PLUGINS", .separator = ",",
	.script_name = "bisectx_select.py", .script_path = "PYTHONPATH",
	.script =
	"import io, os, pytest\n"
	"with io.open(os.path.join(os.path.dirname(__file__), '" SELECTED_FILE "'),\n"
	"             encoding='utf-8', errors='replace') as f:\n"
	"    names = set(f.read().split('\\n')[:-1])\n"
	"files = [os.path.realpath(n.split('::')[0]) + os.sep for n in names]\n"
	"def is_other(path):\n"
	"    path = os.path.realpath(str(path)) + os.sep\n"
	"    return (all('::' in n for n in names) and '__init__.py' not in path and\n"
	"            not any(f.startswith(path) for f in files)) or None\n"
	"if int(pytest.__version__.split('.')[0]) < 7:\n"
	"    def pytest_ignore_collect(path): return is_other(path)\n"
	"else:\n"
	"    def pytest_ignore_collect(collection_path): return is_other(collection_path)\n"
	"@pytest.hookimpl(trylast=True)\n"
	"def pytest_collection_modifyitems(config, items):\n"
	"    items[:] = [i for i in items if i.location[2] in names or\n"
	"                config.cwd_relative_nodeid(i.nodeid) in names]\n"
	"def pytest_runtest_setup():\n"
	"    plugins = os.environ.pop('PYTEST_PLUGINS', '').split(',')\n"
	"    others = ','.join(p for p in plugins if p != __name__)\n"
	"    if others: os.environ['PYTEST_PLUGINS'] = others\n"
	"def pytest_terminal_summary(terminalreporter):\n"
	"    terminalreporter.reportchars += 'p'\n"
	"def pytest_sessionfinish(session, exitstatus):\n"
	"    if exitstatus == 5: session.exitstatus = 0\n",
};

/* Without "test.", these flags would also apply to "go generate". */
static const struct selector go_selector = {
	.alone = "-test.run=^%n$", .by_name = "-test.v",
	.add_test = add_go_test, .joiner = "$|^", .unfit = " \t",
	.own_options = " -run --run -test.run ",
	.variable = "GOFLAGS", .separator = " ",
	.programs = " go ", .subcommand = "test",
	.everything = " ./... ", .add_part = add_go_package,
};

#define CTEST_WORDS \
	.alone = "-R ^%n$", .add_test = add_first_level_pattern, .joiner = "$|^"

/* The target "test" of CMake's makefiles passes this variable on. */
static const struct selector ctest_by_make = {
	CTEST_WORDS,
	.variable = "ARGS", .separator = " ", .quote = quote_for_recipe,
};

static const struct selector ctest_selector = {
	CTEST_WORDS,
	.own_options = " -U --union ", .programs = " ctest ",
	.encloses = true, .otherwise = &ctest_by_make,
};

const struct selector every_run[] = {
	{ "-count=1", .own_options = " -count --count -test.count ",
	  .variable = "GOFLAGS", .separator = " " },
	{ "1", .variable = "CTEST_OUTPUT_ON_FAILURE" },
	{ 0 },
};

/* clang-format on */

const struct selector *selector_of(const char *runner)
{
	static const struct {
		const char *runner;
		const struct selector *selector;
	} rows[] = {
		{ "pytest", &pytest_selector },
		{ "Go", &go_selector },
		{ "CTest", &ctest_selector },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (!strcmp(rows[i].runner, runner))
			return rows[i].selector;
	}
	return NULL;
}
