#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "worktree/files.h"
#include "worktree/submodule-walk.h"
#include "worktree/orphans.h"

int site_open(struct site *site, struct tree *tree, const char *prefix)
{
	char *top;
	int ret;

	if (!tree->repo)
		BUG("work for git outside a repository");
	memset(site, 0, sizeof(*site));
	site->tree = tree;
	site->prefix = xstrdup(prefix);
	watch_workdir(tree, *prefix ? &site->submodule : tree->repo,
		      &site->dir);
	if (!*prefix)
		return 0;
	top = path_join(tree->top, prefix);
	ret = repo_require(&site->submodule, top);
	/* Git passes over a broken ".git", and finds the superproject's. */
	if (!ret && strlen(site->submodule.top) + 1 < strlen(top))
		ret = error("the repository of the submodule '%s' is broken",
			    top);
	free(top);
	return ret;
}

void site_close(struct site *site)
{
	if (*site->prefix)
		repo_release(&site->submodule);
	free(site->prefix);
}

bool site_exists(const struct tree *tree, const char *path)
{
	char *dot_git = path_join(*path ? path : ".", ".git");
	bool exists = !*path || files_stat(tree, dot_git).st_mode;

	free(dot_git);
	return exists;
}

char *site_path(const struct site *site, const char *path)
{
	return xstrfmt("%s%s", site->prefix, path);
}

void site_add_path(const struct site *site, struct strset *set,
		   const char *path)
{
	char *full = site_path(site, path);

	strset_add(set, full);
	free(full);
}

struct stat site_stat(const struct site *site, const char *path)
{
	char *full = site_path(site, path);
	struct stat st = files_stat(site->tree, full);

	free(full);
	return st;
}

bool site_has_submodules(const struct site *site)
{
	return !site->tree->no_submodules &&
	       site_stat(site, ".gitmodules").st_mode;
}

static int visit(struct tree *tree, const char *prefix,
		 const struct oid *wanted, site_fn *fn, void *data)
{
	struct index_list list = { 0 };
	struct site site;
	int ret = site_open(&site, tree, prefix);

	if (wanted)
		site.wanted = *wanted;
	if (!ret)
		ret = fn(&site, data);
	if (!ret && site_has_submodules(&site))
		ret = index_list_read(&site.dir, &list, NULL);
	site_close(&site);
	for (size_t i = 0; !ret && i < list.nr; i++) {
		char *inner;

		if (list.v[i].version.mode != MODE_GITLINK)
			continue;
		inner = xstrfmt("%s%s/", prefix, list.v[i].path);
		if (site_exists(tree, inner))
			ret = visit(tree, inner, &list.v[i].version.oid, fn,
				    data);
		free(inner);
	}
	index_list_release(&list);
	return ret;
}

int site_each(struct tree *tree, site_fn *fn, void *data)
{
	return visit(tree, "", NULL, fn, data);
}

/* By the time of its index, git knows which entries it must doubt. */
static int copy_index(const struct site *site, const char *copy)
{
	char *index = repo_git_path(site->dir.repo, "index");
	struct strbuf bytes = STRBUF_INIT;
	struct stat st;
	int ret;

	if (stat(index, &st) < 0 || file_read(index, &bytes) < 0 ||
	    file_write(copy, bytes.buf, bytes.len, 0666) < 0)
		ret = error_errno("cannot copy '%s' to '%s'", index, copy);
	else
		ret = files_touch(site->tree, copy, &st.st_mtim);
	strbuf_release(&bytes);
	free(index);
	return ret;
}

char *site_scratch_index(const struct site *site, bool copy,
			 struct workdir *dir)
{
	char *scratch = files_scratch_dir(site->tree);
	char *index = scratch ? path_join(scratch, "index") : NULL;

	if (index && copy && copy_index(site, index) < 0)
		xstrset(&index, NULL);
	*dir = site->dir;
	dir->index = index;
	free(scratch);
	return index;
}
