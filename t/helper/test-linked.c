/*
 * test-linked <rev> [<command>]
 *
 * Do as a worker does: get a linked worktree, print its path, and check <rev>
 * out there. The command is started as a step, and left running as after a
 * crash.
 */
#include "base/compat.h"
#include "base/event.h"
#include "git/commit.h"
#include "store/paths.h"
#include "worktree/worktree.h"

static int start_step(struct tree *tree, const char *command)
{
	struct process step = PROCESS_INIT;
	int ret;

	strvec_pushl(&step.args, "sh", "-c", command, NULL);
	ret = tree_watch_group(tree, &step) || process_start(&step);
	process_release(&step);
	return ret;
}

static int work(const char *path, const struct oid *commit, const char *command)
{
	struct tree tree = { 0 };
	struct repo repo;
	int ret = repo_require(&repo, path);
	char *state_dir = ret ? NULL : state_dir_path(&repo);

	ret = ret || tree_open(&tree, &repo, NULL, state_dir) ||
	      tree_claim(&tree, false) || tree_checkout(&tree, commit) ||
	      (command ? start_step(&tree, command) : tree_pause(&tree));
	tree_release(&tree);
	repo_release(&repo);
	free(state_dir);
	return ret;
}

int main(int argc, char **argv)
{
	struct tree tree = { 0 };
	struct repo repo;
	struct oid commit;
	char *state_dir, *path = NULL;
	int ret;

	if (argc < 2)
		return EXIT_USAGE;
	event_init();
	ret = repo_require(&repo, NULL);
	state_dir = ret ? NULL : state_dir_path(&repo);
	ret = ret || commit_resolve(&repo, argv[1], &commit) ||
	      tree_open(&tree, &repo, NULL, state_dir) ||
	      !(path = linked_worktree_get(&tree, 0, &commit, 0)) ||
	      puts(path) < 0 || work(path, &commit, argv[2]);
	free(path);
	tree_release(&tree);
	repo_release(&repo);
	free(state_dir);
	return ret;
}
