#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "report/result.h"
#include "walk/walk.h"

static const char walk_usage[] =
	"git bisectx walk [<options>] --good=<rev> [--bad=<rev>] <recipe>";

static int finish_walk(struct session *session,
		       const struct walk_report *report)
{
	const struct search_result *result = finish_begin(session, 0);
	struct json json;

	if (result->outcome == OUTCOME_NARROWED)
		warning("%s", result->reason);
	if (!session->json)
		return finish_end(result,
				  walk_report_print(session->repo, report));
	json_begin(&json);
	result_add_json(&json, &session->journal, result);
	walk_report_add_json(&json, report);
	return finish_end(result, json_print(&json));
}

static void check_options(struct walk_options *walk, const struct strvec *lists)
{
	for (size_t i = 0; i < lists->nr; i++)
		strvec_split(&walk->commits, lists->v[i], strlen(lists->v[i]),
			     ',');
	if (!walk->ends.good.nr)
		usage_error("a walk needs --good=<rev>, where it starts");
	if (lists->nr && !walk->commits.nr)
		usage_error("--commits names no commit");
	options_refuse_both(walk->steps, "--steps", lists->nr, "--commits");
}

int cmd_walk(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct walk_options walk = { .first_parent = false };
	struct walk_report report = { .row = NULL };
	struct strvec lists = STRVEC_INIT;
	const struct option options[] = {
		OPT_STRINGS(0, "good", &walk.ends.good, "<rev>",
			    "the older end; may be repeated"),
		OPT_STRING(0, "bad", &walk.ends.bad, "<rev>",
			   "the newer end (default: HEAD)"),
		OPT_COUNT(0, "steps", &walk.steps,
			  "go from end to end in so many even steps"),
		OPT_STRINGS(0, "commits", &lists, "<rev>,...",
			    "probe only these, and the ends"),
		OPT_BOOL(0, "refine", &walk.refine,
			 "bisect each change down to its commit"),
		OPT_BOOL(0, "first-parent", &walk.first_parent,
			 "follow only the first parent of a merge"),
		OPT_TIME_LIMIT(&common),
		OPT_RECIPE(&common),
		OPT_PLACEMENT(&walk.placement),
		OPT_SEARCH(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argv, options, walk_usage);
	check_options(&walk, &lists);
	common_take_recipe(&common, 0, true);
	session->bad_word = walk.ends.bad;
	walk.search_options = common.search_options;

	if (common_open(&common, 0) < 0 ||
	    walk_run(session, &walk, &report) < 0)
		ret = finish_search(session, -1);
	else
		ret = finish_walk(session, &report);

	walk_report_release(&report);
	strvec_release(&walk.commits);
	return common_end(&common, ret);
}
