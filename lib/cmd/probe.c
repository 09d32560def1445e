#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "session/recipe-setup.h"

static const char *const probe_usage[] = {
	"git bisectx probe [<options>] <recipe>",
	NULL,
};

int cmd_probe(int argc, const char **argv)
{
	struct session session = SESSION_INIT;
	struct common common = { .usage = probe_usage };
	const struct option options[] = {
		OPT_RECIPE(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argc, argv, options);
	common_take_recipe(&common, 0, true, &session);

	ret = session_open(&session, 0);
	if (!ret)
		ret = setup_recipe(&session);
	ret = finish_with_probe(&session, ret);

	session_release(&session);
	common_release(&common);
	return ret;
}
