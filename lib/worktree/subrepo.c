#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"
#include "worktree/subrepo.h"

int subrepo_open(struct subrepo *subrepo, struct tree *tree, const char *prefix)
{
	char *top;
	int ret;

	if (!tree->repo)
		BUG("work for git outside a repository");
	memset(subrepo, 0, sizeof(*subrepo));
	subrepo->tree = tree;
	subrepo->prefix = xstrdup(prefix);
	orphans_watch_git(tree, *prefix ? &subrepo->submodule : tree->repo,
			  &subrepo->dir);
	if (!*prefix)
		return 0;
	top = path_join(tree->top, prefix);
	ret = repo_require(&subrepo->submodule, top);
	/* Git passes over a broken ".git", and finds the superproject's. */
	if (!ret && strlen(subrepo->submodule.top) + 1 < strlen(top))
		ret = error("the repository of the submodule '%s' is broken",
			    top);
	free(top);
	return ret;
}

void subrepo_close(struct subrepo *subrepo)
{
	if (*subrepo->prefix)
		repo_release(&subrepo->submodule);
	free(subrepo->prefix);
}

bool subrepo_exists(const struct tree *tree, const char *path)
{
	char *dot_git = path_join(*path ? path : ".", ".git");
	bool exists = !*path || files_stat(tree, dot_git).st_mode;

	free(dot_git);
	return exists;
}

char *subrepo_path(const struct subrepo *subrepo, const char *path)
{
	return xstrfmt("%s%s", subrepo->prefix, path);
}

void subrepo_add_path(const struct subrepo *subrepo, struct strset *set,
		      const char *path)
{
	char *full = subrepo_path(subrepo, path);

	strset_add(set, full);
	free(full);
}

struct stat subrepo_stat(const struct subrepo *subrepo, const char *path)
{
	char *full = subrepo_path(subrepo, path);
	struct stat st = files_stat(subrepo->tree, full);

	free(full);
	return st;
}

bool subrepo_has_submodules(const struct subrepo *subrepo)
{
	return !subrepo->tree->no_submodules &&
	       subrepo_stat(subrepo, ".gitmodules").st_mode;
}

static int visit(struct tree *tree, const char *prefix,
		 const struct oid *wanted, subrepo_fn *fn, void *data)
{
	struct index_list list = { 0 };
	struct subrepo subrepo;
	int ret = subrepo_open(&subrepo, tree, prefix);

	if (wanted)
		subrepo.wanted = *wanted;
	if (!ret)
		ret = fn(&subrepo, data);
	if (!ret && subrepo_has_submodules(&subrepo))
		ret = index_list_read(&subrepo.dir, &list, NULL);
	subrepo_close(&subrepo);
	for (size_t i = 0; !ret && i < list.nr; i++) {
		char *inner;

		if (list.v[i].version.mode != MODE_GITLINK)
			continue;
		inner = xstrfmt("%s%s/", prefix, list.v[i].path);
		if (subrepo_exists(tree, inner))
			ret = visit(tree, inner, &list.v[i].version.oid, fn,
				    data);
		free(inner);
	}
	index_list_release(&list);
	return ret;
}

int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data)
{
	return visit(tree, "", NULL, fn, data);
}

/* Keep the index's mtime, by which git detects racily clean entries. */
static int copy_index(const struct subrepo *subrepo, const char *copy)
{
	char *index = repo_git_path(subrepo->dir.repo, "index");
	struct strbuf bytes = STRBUF_INIT;
	struct stat st;
	int ret;

	if (stat(index, &st) < 0 || file_read(index, &bytes) < 0 ||
	    file_write(copy, bytes.buf, bytes.len, 0666) < 0)
		ret = error_errno("cannot copy '%s' to '%s'", index, copy);
	else
		ret = files_touch(subrepo->tree, copy, &st.st_mtim);
	strbuf_release(&bytes);
	free(index);
	return ret;
}

char *subrepo_scratch_index(const struct subrepo *subrepo, bool copy,
			    struct work_tree *dir)
{
	char *scratch = files_scratch_dir(subrepo->tree);
	char *index = scratch ? path_join(scratch, "index") : NULL;

	if (index && copy && copy_index(subrepo, index) < 0)
		xstrset(&index, NULL);
	*dir = subrepo->dir;
	dir->index = index;
	free(scratch);
	return index;
}
