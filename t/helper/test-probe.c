/*
 * lib/probe/ without a search around it.
 *
 *	test-probe [--input=<file> | --pick=<rev> | --judge=<rev>]...
 *		[--runner=<name>] [--hunt=<test> | --select=<test>]...
 *		<action> <step>...
 *
 * "probe" prints the verdict and its reason; so does "words", which takes a
 * command instead of steps. "tests" also prints the runner and what it said of
 * the tests. "prebuilt" and "cached" print their lists, and "selectable" "yes"
 *or "no".
 */
#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "probe/probe.h"
#include "probe/select.h"

static void must(int ret)
{
	if (ret < 0)
		exit(EXIT_ABORT);
}

static void take_option(const char *arg, struct repo *repo,
			struct probe_request *request)
{
	const char *value = arg + strcspn(arg, "=") + 1;

	if (after_prefix(arg, "--input=")) {
		xstrset(&request->input, value);
	} else if (after_prefix(arg, "--runner=")) {
		xstrset(&request->tests.runner, value);
	} else if (after_prefix(arg, "--hunt=")) {
		strvec_push(&request->tests.hunted, value);
	} else if (after_prefix(arg, "--select=")) {
		strvec_push(&request->tests.hunted, value);
		strvec_push(&request->tests.selected, value);
	} else {
		struct oid pick;

		request->judges_picks |= after_prefix(arg, "--judge=") != NULL;
		must(commit_resolve(repo, value, &pick));
		oid_list_push(&request->picks, &pick);
	}
}

static void list_tests(const struct test_results *tests,
		       const struct strvec *hunted, struct strvec *lines)
{
	strvec_pushf(lines, "runner %s", tests->runner ? tests->runner : "");
	for (size_t i = 0; i < tests->failed.nr; i++)
		strvec_pushf(lines, "failed %s", tests->failed.v[i]);
	for (size_t i = 0; i < hunted->nr; i++) {
		if (test_results_outcome(tests, hunted->v[i], tests) ==
		    TEST_PASSED)
			strvec_pushf(lines, "passed %s", hunted->v[i]);
	}
}

static void act(const char *action, const struct probe_setup *setup,
		const struct probe_request *request)
{
	struct probe_result result = { .verdict = VERDICT_ABORT };
	struct oid_list commits = OID_LIST_INIT;
	struct strvec lines = STRVEC_INIT;

	if (!strcmp(action, "prebuilt")) {
		must(prebuilt_list_fetchable(setup, &lines));
	} else if (!strcmp(action, "selectable")) {
		const struct test_results witness = {
			.runner = request->tests.runner
		};

		strvec_push(&lines,
			    selection_is_possible(setup->recipe, &witness) ?
				    "yes" :
				    "no");
	} else if (!strcmp(action, "cached")) {
		must(prebuilt_list_cached(setup, &commits));
	} else {
		must(probe_close(probe_open(setup, request, &result)));
		strvec_pushf(&lines, "%s: %s", verdict_names[result.verdict],
			     result.reason);
		if (!strcmp(action, "tests"))
			list_tests(&result.tests, &request->tests.hunted,
				   &lines);
	}
	for (size_t i = 0; i < commits.nr; i++)
		strvec_push(&lines, commits.v[i].hex);
	for (size_t i = 0; i < lines.nr; i++)
		must(puts(lines.v[i]));
	probe_result_release(&result);
	oid_list_release(&commits);
	strvec_release(&lines);
}

int main(int argc, char **argv)
{
	struct probe_request request = { .serial = 0 };
	struct recipe_source source = { .dir = path_absolute(".") };
	const struct recipe_host host = { .copy_dir = NULL };
	struct recipe recipe = { .name = NULL };
	char *state = path_absolute(".state");
	struct repo repo;
	struct tree tree;
	const struct probe_setup setup = { &recipe, &tree, state };
	int at = 1, absent;

	event_init();
	must(absent = repo_open(&repo, NULL));
	if (!absent)
		must(commit_resolve(&repo, "HEAD", &request.commit));
	while (at < argc && after_prefix(argv[at], "--"))
		take_option(argv[at++], &repo, &request);
	if (at == argc)
		die("usage: test-probe [<option>...] <action> <step>...");
	for (int i = at + 1; i < argc; i++)
		strvec_push(strcmp(argv[at], "words") ? &source.lines :
							&source.argv,
			    argv[i]);
	must(dir_create(state));
	must(recipe_load(&recipe, &source, &host));
	must(tree_open(&tree, absent ? NULL : &repo, source.dir, state));
	act(argv[at], &setup, &request);

	probe_request_release(&request);
	tree_release(&tree);
	recipe_release(&recipe);
	recipe_source_release(&source);
	repo_release(&repo);
	free(state);
	return 0;
}
