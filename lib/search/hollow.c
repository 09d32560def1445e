#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "search/hollow.h"
#include "git/change.h"

/* Of a script, to see whether it installs. */
#define MOST_SCRIPT_BYTES ((size_t)1 << 20)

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

static void note_cached(const struct search_journal *journal,
			struct search_result *result)
{
	const char *runner = NULL;
	size_t cached = 0;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->result.tests.cached) {
			runner = entry->result.tests.runner;
			cached++;
		}
	}
	if (!cached)
		return;
	strvec_pushf(
		&result->details,
		"in %zu run%s, %s repeated cached results instead of testing; they miss a change in anything that it does not track",
		cached, plural(cached), runner ? runner : "the runner");
	strvec_push(
		&result->hints,
		"to have every run test anew, turn the runner's cache off, as with 'go test -count=1' or 'gradle cleanTest test'");
}

static bool text_installs(const char *text)
{
	static const char *const signs[] = { "install", "npm ci", "npm i ",
					     " sync",	"uv run", "deps.get",
					     "tox",	"nox",	  "yarn &&" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (strstr(text, signs[i]))
			return true;
	}
	return !strcmp(text, "yarn") || !strcmp(text, "bundle") ||
	       !strcmp(text, "npm i");
}

static bool recipe_installs(const struct recipe *recipe)
{
	bool installs = false;

	for (size_t i = 0; !installs && i < recipe->nr; i++)
		installs = recipe->line[i].text &&
			   text_installs(recipe->line[i].text) &&
			   !strstr(recipe->line[i].whole, " --once");
	/* The command form has one or two lines, and perhaps a script. */
	if (!installs && recipe->files.nr && recipe->nr <= 2) {
		struct strbuf script = STRBUF_INIT;

		installs = !file_read_at_most(recipe->files.v[0],
					      MOST_SCRIPT_BYTES, &script) &&
			   after_prefix(script.buf, "#!") &&
			   text_installs(script.buf);
		strbuf_release(&script);
	}
	return installs;
}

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

static void note_lock_file(struct session *session,
			   struct search_result *result)
{
	const struct search_ends *ends = &session->journal.original;
	const struct work_tree dir = { .repo = session->repo };
	struct strvec paths = STRVEC_INIT;
	struct changes changes = { 0 };

	list_lock_files(session->top, session->top, &paths);
	list_lock_files(session->top, session->source.dir, &paths);
	list_lock_files(session->top, session->recipe.settings.cwd, &paths);
	if (paths.nr && ends->good.nr && !recipe_installs(&session->recipe) &&
	    !changes_between(&dir, &ends->good.v[0], &ends->bad, &paths,
			     &changes) &&
	    changes.nr) {
		strvec_pushf(
			&result->details,
			"%s changes in the range, and no step installs anything: each commit was judged with the packages that are installed now",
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

void hollow_verdicts_note(const struct search *search,
			  struct search_result *result)
{
	note_cached(&search->session->journal, result);
	if (search->session->repo)
		note_lock_file(search->session, result);
}
