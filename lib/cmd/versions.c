#include "base/compat.h"
#include "base/terminal.h"
#include "versions/versions.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "session/recipe-setup.h"

static const char *const versions_usage[] = {
	"git bisectx versions [<options>] <file> <recipe>",
	"git bisectx versions [<options>] <file> [--build=<cmd>] -- <cmd> [<arg>...]",
	NULL,
};

/* The first word is the list, whatever it looks like. */
static bool recipe_takes_the_rest(const struct strvec *words)
{
	return words->nr > 1 && common_ends_with_script(words);
}

static int search_list(struct session *session, const char *path,
		       const struct bisect_options *options)
{
	if (version_list_read(&session->versions, path) < 0)
		return -1;
	if (!strcmp(path, "-"))
		terminal_replace_stdin();
	if (session_open(session, SESSION_VERSIONS) < 0 ||
	    setup_recipe(session) < 0)
		return -1;
	return versions_run(session, options);
}

int cmd_versions(int argc, const char **argv)
{
	struct session session = SESSION_INIT;
	struct common common = {
		.usage = versions_usage,
		.arguments.takes_the_rest = recipe_takes_the_rest,
	};
	struct bisect_options bisect = { .first_parent = false };
	const struct option options[] = {
		OPT_COUNT('j', "jobs", &bisect.placement.jobs,
			  "try so many versions at once"),
		OPT_STRING(
			0, "launcher", &bisect.placement.launcher, "<cmd>",
			"start each probe behind this command, such as srun"),
		OPT_RECIPE(&common),
		OPT_SEARCH(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argc, argv, options);
	if (!common.arguments.words.nr)
		usage_error(
			versions_usage,
			"missing the list of versions: give a file, or '-' for stdin");
	common_take_recipe(&common, 1, true, &session);
	bisect.search_options = common.search_options;

	ret = search_list(&session, common.arguments.words.v[0], &bisect);
	ret = finish_search(&session, ret);

	session_release(&session);
	common_release(&common);
	return ret;
}
