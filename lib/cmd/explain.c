#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"

static const char explain_usage[] =
	"git bisectx explain [<options>] [--commit=<rev>] [<recipe>]";

static void check_options(struct explain_options *options, const char *by)
{
	static const char *const units[] = { "hunk", "file", NULL };

	options->split = option_choose("--by", by, units);
	for (size_t i = 0; i < options->upstream.nr; i++) {
		const char *value = options->upstream.v[i];
		const char *equals = strchr(value, '=');

		if (!equals || equals == value || !equals[1])
			usage_error(
				"'--upstream' takes <name>=<clone>, not '%s'",
				value);
	}
}

int cmd_explain(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct explain_options explain = { .split = SPLIT_BY_HUNK };
	struct search_journal last = { .started = false };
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

	common_parse(&common, argv, options, explain_usage);
	check_options(&explain, by);
	common_take_recipe(&common, 0, false);
	explain.search_options = common.search_options;

	ret = session_open(session, 0);
	if (!ret)
		ret = explain_read_last(session, &last);
	ret = finish_with_explain(session, ret, &explain, &last, false);
	search_journal_release(&last);
	return common_end(&common, ret);
}
