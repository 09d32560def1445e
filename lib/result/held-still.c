/* What changes in the range, but was the same for every probe: the packages
 * that a lock file names, and the script. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "regex/match.h"
#include "result/result.h"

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
		const char *full = path_temp(path_temp(top, dir),
					     lock_files[i].name);
		const char *inside = path_inside(full, top);

		if (inside && path_stays_inside(inside) && path_exists(full))
			strvec_push(paths, inside);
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
#define OUTSIDE_PATTERN \
	"(^|/)((west|environment)[.]yml$|DEPS$|(migrate|migrations)/)"

static void note_later_changes(struct session *session,
			       struct search_result *result)
{
	struct strvec paths = STRVEC_INIT, found = STRVEC_INIT;

	if (oid_is_set(&result->culprit))
		(void)changes_list_paths(session->repo, &result->culprit,
					 &session->journal.original.bad,
					 &paths);
	for (size_t i = 0; i < paths.nr; i++) {
		if (match_text(OUTSIDE_PATTERN, text_visible(paths.v[i])))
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
			"if a dependency may be the cause, search again with --build='%s', or with that as a recipe's 'build' step",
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

void script_notes_add(const struct session *session,
		      struct search_result *result)
{
	const struct recipe_script *script = &session->recipe.script;
	const struct search_ends *ends = &session->journal.original;
	struct strvec paths = STRVEC_INIT;
	const struct rev_list_query query = { .tip = ends->bad,
					      .hidden = &ends->good,
					      .paths = &paths };
	struct oid last = { .version = NULL };
	struct strbuf *words;

	if (!script->path || !script->tracked || !ends->good.nr)
		return;
	strvec_pushf(&paths, ":(top,literal)%s", script->path);
	(void)rev_list(session->repo, &query, take_first, &last);
	strvec_release(&paths);
	if (!oid_is_set(&last))
		return;
	if (result->outcome == OUTCOME_FOUND &&
	    commit_touches(session->repo, &result->culprit, script->path) > 0)
		strvec_pushf(
			&result->details,
			"it changes '%s', but every probe ran that script as it was at the start",
			script->path);
	else
		strvec_pushf(
			&result->details,
			"'%s' changes in the range, last in %s, but every probe ran it as it was at the start",
			script->path, oid_short(&last));
	if (result->outcome != OUTCOME_NO_TRANSITION)
		return;
	words = strbuf_temp();
	text_add_shell_word(words, tempfmt("./%s", script->path));
	strbuf_addstr(words, session->source.argv.nr ? " " : "");
	text_add_shell_words(words, &session->source.argv);
	strvec_pushf(
		&result->hints,
		"the script ran as it was at the start; for each commit's own version, write at the top: -- %s",
		words->buf);
}
