/* What changes in the range, but was the same for every probe: the packages
 * that a lock file names, and the script. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "result/result-internal.h"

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

/* What these describe lies outside the tree, and may only ever go forward. */
static bool describes_outside(const char *path)
{
	const char *name = path_basename(path),
		   *from_root = tempfmt("/%s", path);

	return text_list_has(" west.yml DEPS environment.yml ", name,
			     strlen(name)) ||
	       strstr(from_root, "/migrate/") ||
	       strstr(from_root, "/migrations/");
}

static void note_later_changes(struct session *session,
			       struct search_result *result)
{
	struct strvec paths = STRVEC_INIT, found = STRVEC_INIT;

	if (oid_is_set(&result->culprit))
		(void)changes_list_paths(session->repo, &result->culprit,
					 &session->journal.original.bad,
					 &paths);
	for (size_t i = 0; i < paths.nr; i++) {
		if (describes_outside(paths.v[i]))
			strvec_push(&found, paths.v[i]);
	}
	if (found.nr)
		strvec_pushf(
			&result->details,
			"%s change%s after it; a checkout undoes no migration or download, so older commits may have run with newer ones",
			text_list(&found, "", 2), found.nr > 1 ? "" : "s");
	strvec_release(&found);
	strvec_release(&paths);
}

void result_note_lock_file(struct session *session,
			   struct search_result *result)
{
	const struct search_ends *ends = &session->journal.original;
	const struct work_tree dir = { .repo = session->repo };
	struct strvec paths = STRVEC_INIT;
	struct changes changes = { 0 };

	note_later_changes(session, result);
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

static bool take_first(const struct rev_list_entry *entry, void *commit)
{
	*(struct oid *)commit = entry->oid;
	return false;
}

/* Whether a commit between the ends changes the script; `last` is the newest.
 */
static bool changes_in_range(const struct search *search, struct oid *last)
{
	const struct search_ends *ends = &search->session->journal.original;
	struct strvec paths = STRVEC_INIT;
	const struct rev_list_query query = { .tip = ends->bad,
					      .hidden = &ends->good,
					      .paths = &paths };

	strvec_pushf(&paths, ":(top,literal)%s",
		     search->session->recipe.script.path);
	if (ends->good.nr)
		(void)rev_list(search->repo, &query, take_first, last);
	strvec_release(&paths);
	return oid_is_set(last);
}

static char *suggest_own_versions(const struct session *session)
{
	struct strvec words = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	strvec_pushf(&words, "./%s", session->recipe.script.path);
	strvec_append(&words, &session->source.argv);
	strbuf_addstr(
		&text,
		"the script ran as it was at the start; for each commit's own version, write at the top: -- ");
	text_add_shell_words(&text, &words);
	strvec_release(&words);
	return strbuf_detach(&text);
}

void script_notes_add(const struct search *search, struct search_result *result)
{
	const struct recipe_script *script = &search->session->recipe.script;
	struct oid last = { .version = NULL };

	if (!script->path || !script->tracked ||
	    !changes_in_range(search, &last))
		return;
	if (result->outcome == OUTCOME_FOUND &&
	    commit_touches(search->repo, &result->culprit, script->path) > 0)
		strvec_pushf(
			&result->details,
			"it changes '%s', but every probe ran that script as it was at the start",
			script->path);
	else
		strvec_pushf(
			&result->details,
			"'%s' changes in the range, last in %s, but every probe ran it as it was at the start",
			script->path, oid_short(&last));
	if (result->outcome == OUTCOME_NO_TRANSITION)
		strvec_take(&result->hints,
			    suggest_own_versions(search->session));
}
