#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"

static const char *const explain_usage[] = {
	"git bisectx explain [<options>] [--commit=<rev>] [<recipe>]",
	NULL,
};

static void check_options(struct explain_options *options, const char *by)
{
	if (!strcmp(by, "file"))
		options->split = SPLIT_BY_FILE;
	else if (strcmp(by, "hunk") != 0)
		usage_error(explain_usage,
			    "'--by' takes hunk or file, not '%s'", by);
	for (size_t i = 0; i < options->upstream.nr; i++) {
		const char *value = options->upstream.v[i];
		const char *equals = strchr(value, '=');

		if (!equals || equals == value || !equals[1])
			usage_error(
				explain_usage,
				"'--upstream' takes <name>=<clone>, not '%s'",
				value);
	}
}

int cmd_explain(int argc, const char **argv)
{
	struct session session = SESSION_INIT;
	struct common common = { .usage = explain_usage };
	struct explain_options explain = { .split = SPLIT_BY_HUNK };
	const char *by = "hunk";
	const struct option options[] = {
		OPT_STRING(0, "commit", &explain.commit, "<rev>",
			   "the culprit (default: the last search's)"),
		OPT_STRINGS(0, "good", &explain.good, "<rev>",
			    "look back to here for a commit that it needs"),
		OPT_STRING(0, "by", &by, "(hunk|file)",
			   "the unit to shrink by (default: hunk)"),
		OPT_STRINGS(0, "upstream", &explain.upstream, "<name>=<clone>",
			    "list a dependency's commits from this clone"),
		OPT_TIME_LIMIT(&common),
		OPT_RECIPE(&common),
		OPT_PLACEMENT(&explain.placement),
		OPT_SEARCH(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argc, argv, options);
	check_options(&explain, by);
	common_take_recipe(&common, 0, false, &session);
	explain.search_options = common.search_options;

	ret = finish_with_explain(&session, session_open(&session, 0),
				  &explain);

	session_release(&session);
	strvec_release(&explain.good);
	strvec_release(&explain.upstream);
	common_release(&common);
	return ret;
}
