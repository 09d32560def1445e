#include "base/compat.h"
#include "answer/answer.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"

static const char *const answer_usage[] = {
	"git bisectx answer good [<options>] [<commit>]",
	"git bisectx answer bad [<options>] [<commit>]",
	"git bisectx answer skip [<options>] [<commit>]",
	"git bisectx answer undo [<options>]",
	"git bisectx answer [<options>]",
	NULL,
};

int cmd_answer(int argc, const char **argv)
{
	struct common common = COMMON_INIT;
	struct session *session = &common.session;
	const struct strvec *words = &common.arguments.words;
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argc, argv, options, answer_usage);
	common_limit_words(&common,
			   words->nr && !strcmp(words->v[0], "undo") ? 1 : 2);

	ret = session_open(session, SESSION_OPEN_VERSIONS);
	if (!ret && words->nr)
		ret = answer_record(session, words->v[0],
				    words->nr > 1 ? words->v[1] : NULL);
	if (!ret)
		ret = answer_go_on(session);
	return common_end(&common, finish_search(session, ret));
}
