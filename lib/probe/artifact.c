#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "probe/artifact.h"
#include "store/cache.h"
#include "worktree/replace-path.h"

int artifacts_check_tree(struct probe *probe)
{
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct work_status status = { .branch = NULL };
	int ret = 0;

	if (!dir.repo || !probe->setup.recipe->has_artifacts)
		return 0;
	if (work_status_read(&dir, &status) < 0)
		ret = probe_abort_last_error(probe);
	if (status.changes.nr) {
		probe->altered = true;
		probe->use_cache = false;
	}
	work_status_release(&status);
	return ret;
}

/* `path` without "." and doubled slashes; NULL if it is none, or leaves. */
static char *tidy(const char *path)
{
	struct strvec parts = STRVEC_INIT;
	struct strbuf out = STRBUF_INIT;

	if (path_stays_inside(path))
		strvec_split(&parts, path, strlen(path), '/');
	for (size_t i = 0; i < parts.nr; i++) {
		if (strcmp(parts.v[i], "."))
			strbuf_addf(&out, "%s%s", out.len ? "/" : "",
				    parts.v[i]);
	}
	strvec_release(&parts);
	return out.len ? strbuf_detach(&out) : NULL;
}

static bool holds_our_files(const struct probe *probe, const char *path)
{
	const struct strvec *files = &probe->setup.recipe->files;

	for (size_t i = 0; i < files->nr; i++) {
		if (path_inside(files->v[i], path))
			return true;
	}
	return path_inside(probe->setup.log_dir, path) != NULL;
}

static int add_artifact(struct artifacts *artifacts, struct probe *probe,
			const char *given)
{
	const char *in_tmp = path_inside(given, probe->tmp);
	const char *base = in_tmp ? probe->tmp : probe->setup.tree->top;
	const char *below = path_inside(given, base);
	char *name = tidy(below ? below : given);
	char *path = name ? path_join(base, name) : NULL;
	int ret = 0;

	if (path && !holds_our_files(probe, path)) {
		strvec_push(&artifacts->paths, path);
		strvec_pushf(&artifacts->names, "%s%s",
			     in_tmp ? "$BISECTX_TMP/" : "", name);
	} else {
		verdict_set(probe, VERDICT_ABORT, "'%s' cannot be an artifact",
			    given);
		verdict_set_hint(
			probe,
			"an artifact is replaced as a whole: name a path below the top of the work\n"
			"tree, or in $BISECTX_TMP, that holds only what the build makes");
		ret = -1;
	}
	free(name);
	free(path);
	return ret;
}

int artifacts_init(struct artifacts *artifacts, struct probe *probe,
		   const struct step *step)
{
	memset(artifacts, 0, sizeof(*artifacts));
	for (size_t i = 0; i < step->artifacts.nr; i++) {
		if (add_artifact(artifacts, probe, step->artifacts.v[i]) < 0)
			return -1;
	}
	artifacts_make_key(artifacts, probe, step);
	return 0;
}

void artifacts_release(struct artifacts *artifacts)
{
	strvec_release(&artifacts->paths);
	strvec_release(&artifacts->names);
}

const char *artifacts_missing(const struct artifacts *artifacts)
{
	for (size_t i = 0; i < artifacts->paths.nr; i++) {
		if (!path_exists(artifacts->paths.v[i]))
			return artifacts->names.v[i];
	}
	return NULL;
}

/* Such a link, once restored, would lead to what another commit built. */
static bool links_elsewhere(const struct strvec *paths, size_t index)
{
	struct stat st;
	bool elsewhere = !lstat(paths->v[index], &st) && S_ISLNK(st.st_mode);
	char *target = elsewhere ? realpath(paths->v[index], NULL) : NULL;

	for (size_t i = 0; target && elsewhere && i < paths->nr; i++) {
		char *other = path_absolute(paths->v[i]);

		elsewhere = !other || !path_inside(target, other);
		free(other);
	}
	free(target);
	return elsewhere;
}

const char *artifacts_command(const struct recipe_line *line)
{
	return line->text && *line->text ? line->text : line->whole;
}

static void describe(const struct artifacts *artifacts,
		     const struct probe *probe, struct cache_entry *entry)
{
	entry->key = xstrdup(artifacts->key.hex);
	entry->commit = probe->commit;
	entry->command = xstrdup(
		artifacts_command(&probe->setup.recipe->line[probe->line]));
	secrets_mask(&probe->secrets, &entry->command);
	strvec_append(&entry->artifacts, &artifacts->names);
	for (size_t i = 0; i < entry->artifacts.nr; i++)
		secrets_mask(&probe->secrets, &entry->artifacts.v[i]);
}

void artifacts_store(const struct artifacts *artifacts, struct probe *probe,
		     bool fresh)
{
	const struct repo *repo = probe->setup.tree->repo;
	struct cache_entry entry = { .fresh = fresh };
	enum archive_outcome outcome;
	uint64_t limit;

	if (!probe->use_cache || !artifacts->paths.nr)
		return;
	for (size_t i = 0; i < artifacts->paths.nr; i++) {
		if (!links_elsewhere(&artifacts->paths, i))
			continue;
		step_note(probe, "not cached: '%s' is only a link",
			  artifacts->names.v[i]);
		return;
	}
	if (cache_limit(repo, &limit) < 0) {
		probe_abort_last_error(probe);
		return;
	}
	describe(artifacts, probe, &entry);
	outcome = cache_store(repo, &entry, &artifacts->paths, limit,
			      &probe->secrets);
	if (outcome == ARCHIVE_TOO_BIG)
		step_note(probe, "not cached: larger than bisectx.cacheSize");
	else if (outcome == ARCHIVE_HOLDS_SECRET)
		step_note(probe, "not cached: it holds a required variable");
	cache_entry_release(&entry);
}

int artifacts_set_aside(const struct artifacts *artifacts, struct probe *probe)
{
	if (replace_paths_begin(probe->setup.tree, &artifacts->paths) < 0)
		return probe_abort_last_error(probe);
	return 0;
}

int artifacts_settle(const struct artifacts *artifacts, struct probe *probe,
		     bool back)
{
	struct tree *tree = probe->setup.tree;
	int ret = back ? replace_paths_cancel(tree, &artifacts->paths) :
			 replace_paths_finish(tree, &artifacts->paths);

	return ret < 0 ? probe_abort_last_error(probe) : 0;
}

int artifacts_restore(const struct artifacts *artifacts, struct probe *probe)
{
	bool restored;

	if (!probe->use_cache || !artifacts->paths.nr)
		return 0;
	if (artifacts_set_aside(artifacts, probe) < 0)
		return -1;
	restored = cache_restore(probe->setup.tree->repo, artifacts->key.hex,
				 probe->fresh, &artifacts->paths);
	return artifacts_settle(artifacts, probe, !restored) < 0 ? -1 :
								   restored;
}
