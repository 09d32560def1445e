#include "base/compat.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

void checkpoint_set(struct probe *probe, struct checkpoint *point, size_t line)
{
	point->set = true;
	point->line = line;
	point->env_nr = probe->env.nr;
	point->edit_nr = edit_count(probe->setup.tree);
	point->inputs = probe->inputs;
	point->judged = probe->judged;
}

int checkpoint_undo_edits(struct probe *probe, size_t keep)
{
	struct tree *tree = probe->setup.tree;

	if (keep < probe->built.edit_nr)
		probe->built.set = false;
	if (keep < probe->retry.edit_nr)
		probe->retry.set = false;
	if (keep < edit_count(tree) && edit_undo(tree, keep) < 0)
		return probe_abort_last_error(probe);
	return 0;
}

int checkpoint_return(struct probe *probe, const struct checkpoint *point)
{
	while (probe->env.nr > point->env_nr) {
		free(probe->env.v[--probe->env.nr]);
		probe->env.v[probe->env.nr] = NULL;
	}
	probe->inputs = point->inputs;
	probe->judged = point->judged;
	return checkpoint_undo_edits(probe, point->edit_nr);
}
