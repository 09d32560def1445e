#include "base/compat.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"

static const char probe_usage[] = "git bisectx probe [<options>] <recipe>";

int cmd_probe(const char **argv)
{
	struct common common = { .quiet = false };
	const struct option options[] = {
		OPT_RECIPE(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};

	common_parse(&common, argv, options, probe_usage);
	common_take_recipe(&common, 0, true);

	return common_end(&common, finish_with_probe(&common.session,
						     common_open(&common, 0)));
}
