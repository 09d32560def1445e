#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "report/json.h"

static const char reset_usage[] = "git bisectx reset [<options>]";

int cmd_reset(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	struct json json;
	bool was_open;
	int ret;

	common_parse(&common, argv, options, reset_usage);
	common_limit_words(&common, 0);

	ret = session_open(session, SESSION_OPEN_VERSIONS);
	was_open = session_in_search(session);
	if (!ret)
		ret = session_reset(session);
	if (!ret && session->of_versions)
		note("the search of versions is ended");
	else if (!ret)
		note(was_open ?
			     "the search is ended, and everything is put back" :
			     "no search is open, and nothing of one is left");
	if (session->json) {
		json_begin(&json);
		json_bool(&json, "reset", was_open && !ret);
		ret = json_print_status(&json, ret);
	}

	return common_end(&common, ret < 0 ? EXIT_ABORT : EXIT_OK);
}
