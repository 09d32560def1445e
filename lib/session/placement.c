#include "base/compat.h"
#include "base/text.h"
#include "session/placement.h"

struct pool_options placement_pool(const struct placement *placement,
				   bool worktrees)
{
	struct pool_options where = {
		.place = POOL_IN_PLACE,
		.jobs = placement->jobs < SIZE_MAX ? (size_t)placement->jobs :
						     SIZE_MAX,
		.launcher = placement->launcher,
	};

	if (!where.jobs)
		where.jobs = 1;
	if (worktrees || placement->worktree || where.jobs > 1 ||
	    where.launcher)
		where.place = POOL_WORKTREES;
	return where;
}

void placement_add_words(struct strbuf *out, const struct placement *placement)
{
	if (placement->worktree)
		strbuf_addstr(out, "--worktree ");
	if (placement->autostash)
		strbuf_addstr(out, "--autostash ");
	if (placement->jobs > 1)
		strbuf_addf(out, "-j %" PRIu64 " ", placement->jobs);
	if (placement->launcher) {
		strbuf_addstr(out, "--launcher=");
		text_add_shell_word(out, placement->launcher);
		strbuf_addch(out, ' ');
	}
}
