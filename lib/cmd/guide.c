#include "base/compat.h"
#include "bisect/bisect.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"

static const char guide_usage[] =
	"git bisectx guide [<options>] [--force] [<recipe>]\n"
	"git bisectx guide [<options>] --auto <recipe>";

int cmd_guide(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct bisect_options bisect = { .until_good = true };
	bool automatic = false, force = false, has_recipe;
	const struct option options[] = {
		OPT_BOOL(0, "auto", &automatic,
			 "walk back and mark commits until one is good"),
		OPT_BOOL('f', "force", &force,
			 "probe HEAD even if it is marked bad"),
		OPT_BOOL(0, "autostash", &bisect.placement.autostash,
			 "with --auto, put modified files aside"),
		OPT_BOOL(0, "no-hooks", &bisect.placement.no_hooks,
			 "with --auto, do not run the post-checkout hook"),
		OPT_BOOL(0, "any-failure", &common.search_options.any_failure,
			 "with --auto, take all failures as one"),
		OPT_HUNT(&common),
		OPT_RECIPE(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argv, options, guide_usage);
	bisect.search_options = common.search_options;
	has_recipe = common_take_recipe(&common, 0, automatic);

	ret = has_recipe ? common_open(&common, 0) :
			   session_open(session, SESSION_READ_ONLY);
	if (!ret && automatic)
		ret = bisect_run(session, &bisect);
	if (!ret && automatic && search_journal_is_over(&session->journal))
		ret = finish_search(session, 0);
	else
		ret = finish_with_guide(session, ret, force && !automatic);

	return common_end(&common, ret);
}
