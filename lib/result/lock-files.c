/* A checkout changes a lock file, but not the packages that are installed. */

#include "base/compat.h"
#include "result/result-internal.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"

/* Cargo, Go and the like are absent, since they fetch as they build. */
static const struct lock_file {
	const char *name, *install;
} lock_files[] = {
	{ "package-lock.json", "npm ci" },
	{ "npm-shrinkwrap.json", "npm ci" },
	{ "yarn.lock", "yarn install" },
	{ "pnpm-lock.yaml", "pnpm install" },
	{ "bun.lock", "bun install" },
	{ "bun.lockb", "bun install" },
	{ "uv.lock", "uv sync" },
	{ "poetry.lock", "poetry install" },
	{ "pdm.lock", "pdm sync" },
	{ "Pipfile.lock", "pipenv sync" },
	{ "requirements.txt", "pip install -r requirements.txt" },
	{ "Gemfile.lock", "bundle install" },
	{ "composer.lock", "composer install" },
	{ "mix.lock", "mix deps.get" },
	{ "conan.lock", "conan install ." },
};

/* Add the lock files in `dir`. Only they are compared, which needs no walk. */
static void list_lock_files(const char *top, const char *dir,
			    struct strvec *paths)
{
	for (size_t i = 0; dir && i < ARRAY_SIZE(lock_files); i++) {
		char *base = path_join(top, dir),
		     *full = path_join(base, lock_files[i].name);
		const char *inside = path_inside(full, top);

		if (inside && path_stays_inside(inside) && path_exists(full))
			strvec_push(paths, inside);
		free(full);
		free(base);
	}
}

static const char *install_command(const char *path)
{
	size_t i = 0;

	while (i + 1 < ARRAY_SIZE(lock_files) &&
	       strcmp(lock_files[i].name, path_basename(path)))
		i++;
	return lock_files[i].install;
}

void result_note_lock_file(struct session *session,
			   struct search_result *result)
{
	const struct search_ends *ends = &session->journal.original;
	const struct work_tree dir = { .repo = session->repo };
	struct strvec paths = STRVEC_INIT;
	struct changes changes = { 0 };

	list_lock_files(session->top, session->top, &paths);
	list_lock_files(session->top, session->source.dir, &paths);
	list_lock_files(session->top, session->recipe.settings.cwd, &paths);
	if (paths.nr && ends->good.nr &&
	    !recipe_has_verb(&session->recipe, VERB_BUILD) &&
	    !changes_between(&dir, &ends->good.v[0], &ends->bad, &paths,
			     &changes) &&
	    changes.nr) {
		strvec_pushf(
			&result->details,
			"%s changes in the range; unless the test installs them, each commit was judged with the packages that are installed now",
			changes.v[0].path);
		strvec_pushf(
			&result->hints,
			session->source.argv.nr ?
				"if a dependency may be the cause, search again with --build='%s'" :
				"if a dependency may be the cause, search again with a step that runs '%s'",
			install_command(changes.v[0].path));
	}
	changes_release(&changes);
	strvec_release(&paths);
}
