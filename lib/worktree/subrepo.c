#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"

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
	if (subrepo->scratch_index)
		files_remove_scratch(subrepo->tree);
	work_status_release(&subrepo->status);
	free(subrepo->scratch_index);
	free(subrepo->prefix);
}

int subrepo_call(struct tree *tree, const char *prefix, subrepo_fn *fn,
		 void *data)
{
	struct subrepo subrepo;
	int ret = subrepo_open(&subrepo, tree, prefix) ? -1 :
							 fn(&subrepo, data);

	subrepo_close(&subrepo);
	return ret;
}

int subrepo_read_status(struct subrepo *subrepo)
{
	work_status_release(&subrepo->status);
	return work_status_read(&subrepo->dir, &subrepo->status);
}

bool subrepo_exists(const struct tree *tree, const char *path)
{
	return !*path || files_stat(tree, path_temp(path, ".git")).st_mode;
}

const char *subrepo_path(const struct subrepo *subrepo, const char *path)
{
	return tempfmt("%s%s", subrepo->prefix, path);
}

struct stat subrepo_stat(const struct subrepo *subrepo, const char *path)
{
	return files_stat(subrepo->tree, subrepo_path(subrepo, path));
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

int subrepo_use_scratch(struct subrepo *subrepo, bool copy)
{
	xstrset(&subrepo->scratch_index,
		path_temp(subrepo->tree->state->scratch, "index"));
	subrepo->scratch = subrepo->dir;
	subrepo->scratch.index = subrepo->scratch_index;
	if (files_clear_scratch(subrepo->tree) < 0)
		return -1;
	return copy ? copy_index(subrepo, subrepo->scratch_index) : 0;
}

static int list_repo_files(struct subrepo *subrepo, void *data)
{
	struct file_list *files = data;
	struct index_list *tracked = &files->tracked;
	struct strvec others = STRVEC_INIT;
	size_t first = tracked->nr;
	int ret = index_list_read(&subrepo->dir, tracked, &others);

	for (size_t i = first; *subrepo->prefix && i < tracked->nr; i++)
		xstrset(&tracked->v[i].path,
			subrepo_path(subrepo, tracked->v[i].path));
	for (size_t i = 0; i < others.nr; i++) {
		const char *path = subrepo_path(subrepo, others.v[i]);

		if (!path_inside(path, TREE_OUTPUT_DIR))
			strvec_push(&files->untracked, path);
	}
	strvec_release(&others);
	return ret;
}

int file_list_read(struct tree *tree, struct file_list *files)
{
	return subrepo_each(tree, list_repo_files, files);
}

void file_list_release(struct file_list *files)
{
	index_list_release(&files->tracked);
	strvec_release(&files->untracked);
}

void file_list_untracked_at(const struct tree *tree,
			    const struct file_list *files,
			    const struct strset *paths, struct strvec *found)
{
	struct strset untracked = STRSET_INIT;

	paths_add_all(&untracked, &files->untracked);
	for (size_t i = 0; i < files->untracked.nr; i++) {
		if (paths_cover(paths, files->untracked.v[i]))
			strvec_push(found, files->untracked.v[i]);
	}
	for (size_t i = 0; i < paths->items.nr; i++) {
		const char *path = paths->items.v[i];
		char *dir = path_dirname(path);

		if (paths_cover(&untracked, dir) && !paths_cover(paths, dir) &&
		    files_stat(tree, path).st_mode)
			strvec_push(found, path);
		free(dir);
	}
	strset_release(&untracked);
}

static int add_ignored(struct subrepo *subrepo, void *set)
{
	struct strvec ignored = STRVEC_INIT;
	int ret = index_list_ignored(&subrepo->dir, &ignored);

	for (size_t i = 0; i < ignored.nr; i++)
		strset_add(set, subrepo_path(subrepo, ignored.v[i]));
	strvec_release(&ignored);
	return ret;
}

int file_list_ignored(struct tree *tree, struct strset *ignored)
{
	return subrepo_each(tree, add_ignored, ignored);
}
