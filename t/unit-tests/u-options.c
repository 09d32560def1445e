#include "unit.h"
#include "base/options.h"
#include "base/text.h"
#include "scene.h"

static bool is_script(const struct strvec *words)
{
	return has_suffix(words->v[words->nr - 1], ".sh");
}

static void print_list(const char *name, const struct strvec *list)
{
	for (size_t i = 0; i < list->nr; i++)
		printf("%s:%s ", name, list->v[i]);
}

/* Parse a line of words, and print what it set. */
static int parse(const void *line)
{
	static const char usage[] = "tool <a>\ntool <b>";
	/* Static, so that an exit from the parser is no leak. */
	static struct strvec words, steps;
	static struct arguments arguments = { .takes_the_rest = is_script };
	static const char *argv[16] = { "tool" };
	const char *color = NULL;
	bool quiet = false, no_cache = false;
	enum choice flaky = CHOICE_UNSET;
	uint64_t jobs = 0;
	const struct option options[] = {
		OPT_BOOL('q', "quiet", &quiet, "say less"),
		OPT_BOOL(0, "no-cache", &no_cache, "build anew"),
		OPT_CHOICE("flaky", &flaky, "repeat"),
		OPT_OPTIONAL("color", &color, "<when>", "use colour"),
		OPT_STRINGS('e', NULL, &steps, "<step>", "add a step"),
		OPT_COUNT('j', "jobs", &jobs, "run several"),
		OPT_END(),
	};

	strvec_split(&words, line, strlen(line), ' ');
	for (size_t i = 0; i < words.nr; i++)
		argv[i + 1] = words.v[i];
	options_parse(argv, options, usage, &arguments);
	printf("%s%s%s", quiet ? "quiet " : "", no_cache ? "no-cache " : "",
	       flaky == CHOICE_NO ? "steady " : "");
	if (color)
		printf("color:%s ", color);
	if (jobs)
		printf("jobs:%" PRIu64 " ", jobs);
	print_list("step", &steps);
	print_list("word", &arguments.words);
	print_list("command", &arguments.command);
	return 0;
}

static void assert_means(const char *line, const char *expected)
{
	assert_int_equal(run_apart(parse, line), 0);
	assert_file("out", expected);
}

static void assert_refused(const char *line, const char *cause)
{
	assert_int_equal(run_apart(parse, line), EXIT_USAGE);
	assert_file_has("err", cause);
	assert_file_has("err", "usage: tool <a>\n   or: tool <b>\n");
	assert_file("out", "");
}

static void values_are_attached_or_follow(void **state UNUSED)
{
	assert_means("--jobs=2", "jobs:2 ");
	assert_means("--jobs 1k", "jobs:1024 ");
	assert_means("-qj3", "quiet jobs:3 ");
	assert_means("-e -q -eb", "step:-q step:b ");
	assert_means("--color never", "color: word:never ");
}

static void the_last_of_opposites_wins(void **state UNUSED)
{
	assert_means("-q --no-quiet --no-cache", "no-cache ");
	assert_means("--no-cache --cache --flaky --no-flaky", "steady ");
	assert_means("--color=always --no-color", "color:never ");
}

static void options_end_at_a_command_or_a_script(void **state UNUSED)
{
	assert_means("a -q - -- -h --",
		     "quiet word:a word:- command:-h command:-- ");
	assert_means("run.sh -q --", "word:run.sh word:-q word:-- ");
}

static void mistakes_are_named(void **state UNUSED)
{
	assert_refused("--job=2", "'--job'; did you mean '--jobs'?");
	assert_refused("--no-jobs", "unknown option '--no-jobs'");
	assert_refused("-x", "unknown option '-x'");
	assert_refused("--jobs", "'--jobs' needs a value");
	assert_refused("-j0", "'-j' takes a whole number from 1 up, not '0'");
	assert_refused("-qj0", "'-j' takes a whole number");
	assert_refused("--quiet=1", "'--quiet' takes no value");
}

static void help_and_completion_come_from_the_table(void **state UNUSED)
{
	assert_int_equal(run_apart(parse, "-h"), 0);
	assert_file_has("out", "    -j, --jobs=<n>          run several\n");
	assert_file_has("out", "--[no-]flaky");
	assert_file("err", "");
	assert_means("--git-completion-helper",
		     "--quiet --no-cache --flaky --no-flaky --color --jobs=\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE_TEST(values_are_attached_or_follow),
		SCENE_TEST(the_last_of_opposites_wins),
		SCENE_TEST(options_end_at_a_command_or_a_script),
		SCENE_TEST(mistakes_are_named),
		SCENE_TEST(help_and_completion_come_from_the_table),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
