#include "base/compat.h"
#include "git/diff-files.h"
#include "git/run-git.h"

int diff_files(const char *from, const char *to, unsigned context,
	       struct strbuf *hunks)
{
	struct git_call call;
	const char *first;
	int ret;

	git_call_init(&call, NULL, "-c", "core.autocrlf=false", "-c",
		      "core.attributesFile=/dev/null", "diff", "--no-index",
		      "--no-ext-diff", "--no-textconv", "--no-color", "--text",
		      "--inter-hunk-context=0", NULL);
	strvec_pushf(&call.process.args, "-U%u", context);
	strvec_pushl(&call.process.args, "--", from, to, NULL);
	/* Without a repository, no attribute converts the line ends. */
	strvec_pushf(&call.process.env, "GIT_DIR=%s.none", from);
	strvec_pushl(&call.process.env, "GIT_ATTR_NOSYSTEM=1", "GIT_DIFF_OPTS",
		     NULL);
	ret = git_call_try(&call);
	first = strstr(call.out.buf, "\n@@ ");
	if (ret == 1 && first) {
		first++;
		strbuf_add(hunks, first,
			   call.out.len - (size_t)(first - call.out.buf));
		ret = 0;
	} else if (ret > 0) {
		ret = git_call_failed(&call);
	}
	git_call_release(&call);
	return ret;
}
