#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "recipe/word.h"
#include "store/cache.h"
#include "worktree/edit.h"
#include "worktree/worktree.h"

/* A cache key covers everything that may affect what the build makes. */

/* With CC=clang in the environment, "$CC main.c" is another build. */
static void add_named_variables(struct sha256 *sha, const char *command)
{
	for (const char *name; (name = word_next_variable(&command));) {
		const char *value = getenv(name);

		if (value && strcmp(name, "PWD") &&
		    !after_prefix(name, "BISECTX_")) {
			sha256_addstr(sha, name);
			sha256_addstr(sha, value);
		}
	}
}

/* Hash the file only if it is a script; others may be the step's output. */
static void add_script(struct sha256 *sha, const char *path,
		       const struct artifacts *artifacts)
{
	const size_t largest = 1 << 20;
	char *absolute = path_absolute(path);
	struct strbuf text = STRBUF_INIT;
	struct stat st;
	bool made = false;

	for (size_t i = 0; absolute && !made && i < artifacts->paths.nr; i++)
		made = path_inside(absolute, artifacts->paths.v[i]);
	if (!made && !stat(path, &st) && S_ISREG(st.st_mode) &&
	    !file_read_at_most(path, largest, &text) &&
	    (after_prefix(text.buf, "#!") || has_suffix(path, ".sh")))
		sha256_add(sha, text.buf, text.len);
	strbuf_release(&text);
	free(absolute);
}

/*
 * Hash the scripts that `command` names: the commit does not cover one that is
 * untracked or outside the tree.
 */
static void add_named_scripts(struct probe *probe,
			      const struct artifacts *artifacts,
			      const char *dir, const char *command)
{
	static const char separators[] = " \t\n;&|()<>`";

	while (*(command += strspn(command, separators))) {
		struct strbuf *word = strbuf_temp();
		const char *beside;

		for (; *command && !strchr(separators, *command); command++) {
			if (!strchr("'\"{}", *command))
				strbuf_addch(word, *command);
		}
		beside = after_prefix(word->buf, "$BISECTX_RECIPE_DIR/");
		add_script(&probe->inputs,
			   beside ?
				   path_temp(probe->setup.recipe->dir, beside) :
				   path_temp(dir, word->buf),
			   artifacts);
	}
}

static void add_to_inputs(struct probe *probe, const struct step *step,
			  const struct artifacts *artifacts)
{
	const char *dir = step->cwd;
	const char *below = path_inside(dir, probe->setup.tree->top);
	const char *const commands[] = { step->command, step->fetch };

	sha256_addstr(&probe->inputs, below ? below : dir);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const char *command = commands[i] ? commands[i] : "";

		sha256_addstr(&probe->inputs, command);
		add_named_variables(&probe->inputs, command);
		if (probe->use_cache && probe->setup.recipe->has_artifacts)
			add_named_scripts(probe, artifacts, dir, command);
	}
	/* Even an edit that is undone later may have affected a build. */
	if (probe->use_cache)
		edit_digest(probe->setup.tree, &probe->inputs);
}

/*
 * `path` without "." and doubled slashes, as a temporary string; NULL if it is
 * empty or leads outside its directory.
 */
static const char *normalize_path(const char *path)
{
	struct strvec parts = STRVEC_INIT;
	struct strbuf *out = strbuf_temp();

	if (path_stays_inside(path))
		strvec_split(&parts, path, strlen(path), '/');
	for (size_t i = 0; i < parts.nr; i++) {
		if (strcmp(parts.v[i], "."))
			strbuf_addf(out, "%s%s", out->len ? "/" : "",
				    parts.v[i]);
	}
	strvec_release(&parts);
	return out->len ? out->buf : NULL;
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
	const char *name = normalize_path(below ? below : given);

	if (name && !holds_our_files(probe, path_temp(base, name))) {
		strvec_take(&artifacts->paths, path_join(base, name));
		strvec_pushf(&artifacts->names, "%s%s",
			     in_tmp ? "$BISECTX_TMP/" : "", name);
		return 0;
	}
	return probe_abort(
		probe, tempfmt("'%s' cannot be an artifact", given),
		"an artifact is replaced as a whole: name a path below the top of the work\n"
		"tree, or in $BISECTX_TMP, that holds only what the build makes");
}

int artifacts_init(struct artifacts *artifacts, struct probe *probe,
		   const struct step *step)
{
	struct sha256 sha;

	memset(artifacts, 0, sizeof(*artifacts));
	for (size_t i = 0; i < step->artifacts.nr; i++) {
		if (add_artifact(artifacts, probe, step->artifacts.v[i]) < 0)
			return -1;
	}
	add_to_inputs(probe, step, artifacts);
	sha = probe->inputs;
	sha256_addstr(&sha, probe->commit.hex);
	if (probe->setup.tree->no_submodules)
		sha256_addstr(&sha, "set submodules false");
	for (size_t i = 0; i < artifacts->names.nr; i++)
		sha256_addstr(&sha, artifacts->names.v[i]);
	sha256_finish(&sha, &artifacts->key);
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

/*
 * True if the artifact is a symbolic link to something that is not an artifact.
 * Restored, it would lead to what another commit built.
 */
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
	return *line->text ? line->text : line->whole;
}

void artifacts_store(const struct artifacts *artifacts, struct probe *probe,
		     bool fresh)
{
	const struct repo *repo = probe->setup.tree->repo;
	const struct recipe_line *line =
		&probe->setup.recipe->line[probe->line];
	struct cache_entry entry = { .commit = probe->commit, .fresh = fresh };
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
	entry.key = xstrdup(artifacts->key.hex);
	entry.command = xstrdup(probe_mask(probe, artifacts_command(line)));
	for (size_t i = 0; i < artifacts->names.nr; i++)
		strvec_push(&entry.artifacts,
			    probe_mask(probe, artifacts->names.v[i]));
	outcome = cache_store(repo, &entry, &artifacts->paths, limit,
			      &probe->secrets);
	if (outcome == ARCHIVE_TOO_BIG)
		step_note(probe, "not cached: larger than bisectx.cacheSize");
	else if (outcome == ARCHIVE_HOLDS_SECRET)
		step_note(probe, "not cached: it holds a required variable");
	cache_entry_release(&entry);
}
