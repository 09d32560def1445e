#include "base/compat.h"
#include "base/terminal.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "versions/versions.h"

static const char versions_usage[] =
	"git bisectx versions [<options>] <file> <recipe>\n"
	"git bisectx versions [<options>] <file> [--build=<cmd>] -- <cmd> [<arg>...]";

static int search_list(struct common *common,
		       const struct bisect_options *options)
{
	const char *path = common->arguments.words.v[0];

	if (version_list_read(&common->session.versions, path) < 0)
		return -1;
	if (!strcmp(path, "-"))
		terminal_replace_stdin();
	if (common_open(common, SESSION_VERSIONS) < 0)
		return -1;
	return versions_run(&common->session, options);
}

int cmd_versions(const char **argv)
{
	struct common common = { .quiet = false };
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

	common.arguments.takes_the_rest = common_file_then_script;
	common_parse(&common, argv, options, versions_usage);
	if (!common.arguments.words.nr)
		usage_error(
			"missing the list of versions: give a file, or '-' for stdin");
	common_take_recipe(&common, 1, true);
	bisect.search_options = common.search_options;

	ret = search_list(&common, &bisect);
	return common_end(&common, finish_search(&common.session, ret));
}
