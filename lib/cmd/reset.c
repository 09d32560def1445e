#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "report/json.h"

static const char *const reset_usage[] = {
	"git bisectx reset [<options>]",
	NULL,
};

static int print_json(bool ended, bool failed)
{
	struct json json;

	json_begin(&json);
	json_bool(&json, "reset", ended && !failed);
	json_string(&json, "reason", failed ? message_last_error() : NULL);
	return json_print(&json);
}

int cmd_reset(int argc, const char **argv)
{
	struct session session = SESSION_INIT;
	struct common common = { .usage = reset_usage };
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	bool was_open;
	int ret;

	common_parse(&common, argc, argv, options);
	common_limit_words(&common, 0);

	ret = session_open(&session, SESSION_OPEN_VERSIONS);
	was_open = session_in_search(&session);
	if (!ret)
		ret = session_reset(&session);
	if (!ret && session.of_versions)
		note("the search of versions is ended");
	else if (!ret)
		note(was_open ?
			     "the search is ended, and everything is put back" :
			     "no search is open, and nothing of one is left");
	if (common.json && print_json(was_open, ret < 0) < 0)
		ret = -1;

	session_release(&session);
	common_release(&common);
	return ret < 0 ? EXIT_ABORT : EXIT_OK;
}
