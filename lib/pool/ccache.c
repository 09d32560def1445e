#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "pool/ccache.h"

void ccache_share_with_worktree(const char *top)
{
	struct process ccache = PROCESS_INIT;
	struct strbuf base_dir = STRBUF_INIT;
	char *parent = path_dirname(top);

	strvec_pushl(&ccache.args, "ccache", "--get-config", "base_dir", NULL);
	if (process_capture(&ccache, NULL, &base_dir, NULL))
		strbuf_reset(&base_dir);
	strbuf_trim(&base_dir);
	if (base_dir.len && !path_inside(parent, base_dir.buf) &&
	    setenv("CCACHE_BASEDIR", parent, 1) < 0)
		die("out of memory");
	process_release(&ccache);
	strbuf_release(&base_dir);
	free(parent);
}
