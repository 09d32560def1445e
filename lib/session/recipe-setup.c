#include "base/compat.h"
#include "base/color.h"
#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/command-dir.h"
#include "session/keep.h"
#include "session/recipe-setup.h"

static enum recipe_file_state file_state(const char *path, void *data)
{
	const struct session *session = data;
	const struct bisection *bisection = &session->bisection;
	int state = repo_path_state(session->repo, path);
	bool away = tree_is_claimed(&session->tree) ||
		    (bisection->open && !bisection->no_checkout);

	if (state == PATH_UNTRACKED)
		return RECIPE_FILE_OWN;
	/* An unmodified file came from a checkout, not from the user. */
	return state == PATH_UNMODIFIED && away ? RECIPE_FILE_DISPLACED :
						  RECIPE_FILE_TRACKED;
}

/* "git bisect start" checks out a midpoint before we ever see the recipe. */
static bool recall(const char *path, struct strbuf *text, void *data)
{
	struct session *session = data;
	const char *inside = path_inside(path, session->top);

	return session->bisection.open && inside &&
	       commit_read_file(session->repo, session->bisection.start, inside,
				text) > 0;
}

static int is_ancestor(const struct oid *ancestor, const struct oid *descendant,
		       void *data)
{
	const struct session *session = data;

	if (session->of_versions)
		return oid_version_place(ancestor) <=
		       oid_version_place(descendant);
	return commit_is_ancestor(session->repo, ancestor, descendant);
}

static int resolve(const char *name, struct oid *oid, char **nearest,
		   void *data)
{
	struct session *session = data;
	int found = session_lookup(session, name, oid);

	if (!found && nearest && session->repo)
		*nearest = commit_nearest_name(session->repo, name);
	return found;
}

static char *from_top(const struct session *session, const char *path)
{
	char *joined = path_join(session->top, path);
	char *tidy = path_absolute(joined);

	if (!tidy)
		return joined;
	free(joined);
	return tidy;
}

static int place_reports(struct session *session)
{
	const struct recipe_settings *settings = &session->recipe.settings;
	bool explains = session->journal.start.kind == SEARCH_EXPLAIN;

	session->log_dir = from_top(session,
				    settings->logs	 ? settings->logs :
				    session->of_versions ? ".bisect/versions" :
							   ".bisect");
	session->report_dir = xstrdup(session->log_dir);
	/* An explanation leaves the page and the logs of its search as they
	 * are. */
	if (explains) {
		free(session->log_dir);
		session->log_dir = path_join(session->report_dir, "explain");
	}
	if (settings->status_md && !explains)
		session->status_path = from_top(session, settings->status_md);
	else
		session->status_path = path_join(session->log_dir, "status.md");
	if (!path_inside(session->top, session->report_dir))
		return 0;
	error("'set logs' names '%s', which holds the work tree",
	      session->report_dir);
	hint("give the logs a directory of their own");
	return -1;
}

static void keep_reports(struct session *session)
{
	struct strvec *keep = &session->tree.keep;
	char *dir = path_dirname(session->status_path);

	strvec_take(keep, path_join(session->top, ".bisect"));
	strvec_pushl(keep, session->report_dir, session->status_path, NULL);
	strvec_take(keep, path_join(dir, SVG_NAME));
	strvec_take(keep, path_join(dir, ".gitignore"));
	free(dir);
}

void setup_tree(struct tree *tree, const struct recipe *recipe)
{
	tree->clean_all = recipe->settings.clean == CLEAN_CLEAN;
	tree->no_submodules = recipe->settings.no_submodules;
	tree->script = recipe->script.tracked ? NULL : recipe->script.path;
	strvec_append(&tree->keep, &recipe->files);
	for (size_t i = 0; i < recipe->nr; i++)
		strvec_push(&tree->steps, recipe->line[i].whole);
}

struct recipe_source setup_source_of(const struct search_recipe *recipe)
{
	const struct recipe_source source = {
		.path = recipe->path,
		.lines = recipe->lines,
		.build = recipe->build,
		.argv = recipe->argv,
		.test_options = recipe->test_options,
		.skip_on_build_error = recipe->skip_on_build_error,
		.keep = recipe->keep,
		.keep_from = recipe->keep_from,
		.ask = recipe->ask,
		.dir = recipe->dir,
		.subdir = recipe->subdir,
		.subdir_tracked = recipe->subdir_tracked,
	};

	return source;
}

void setup_copy_source(struct recipe_source *source,
		       const struct search_recipe *recipe)
{
	struct search_recipe copy = { .path = NULL };

	members_copy(search_recipe_members, &copy, recipe);
	recipe_source_release(source);
	*source = setup_source_of(&copy);
	free(copy.fingerprint);
	free(copy.name);
	free(copy.status_path);
	strvec_release(&copy.option_words);
}

/* A script in the user's tree runs at the same place in every tree. */
static void place_script(struct session *session)
{
	struct recipe_script *script = &session->recipe.script;
	const char *inside;

	if (!script->text || !session->repo || session->repo->bare)
		return;
	inside = path_inside(session->source.path, session->top);
	if (inside && path_stays_inside(inside))
		script->path = xstrdup(inside);
}

int setup_recipe(struct session *session)
{
	const struct recipe_settings *settings = &session->recipe.settings;
	struct recipe_host *host = &session->host;

	host->data = session;
	host->copy_dir = session->read_only ? NULL : session->copy_dir;
	if (session->repo) {
		host->file_state = file_state;
		host->recall = recall;
	}
	if (session->repo || session->of_versions) {
		host->is_ancestor = is_ancestor;
		host->resolve = resolve;
	}
	if (command_dir_choose(session) < 0 ||
	    keep_choose_commit(session) < 0 ||
	    recipe_load(&session->recipe, &session->source, host) < 0 ||
	    recipe_check_required(&session->recipe) < 0 ||
	    place_reports(session) < 0)
		return -1;
	place_script(session);
	if (settings->color)
		color_set_default_mode(settings->color);
	setup_tree(&session->tree, &session->recipe);
	keep_reports(session);
	return 0;
}

int setup_check_judges(const struct session *session)
{
	if (!session->recipe.has_open_measure)
		return 0;
	error("'measure' has no limit, so one commit alone cannot be judged");
	hint("give it --max or --min, or let 'git bisectx run --good=<rev>' compare commits");
	return -1;
}

int setup_check_edits(const struct session *session, bool no_checkout)
{
	if (!no_checkout || !session->recipe.edits)
		return 0;
	error("the recipe edits the tree, and under --no-checkout the tree does not hold the commit");
	hint("take out --keep and its 'fixup' and 'replace' steps, or search with checkouts");
	return -1;
}

int setup_log_dir(struct session *session)
{
	char *fallback;

	if (!tree_create_ignored_dir(session->report_dir) &&
	    (!strcmp(session->log_dir, session->report_dir) ||
	     !tree_create_ignored_dir(session->log_dir)) &&
	    !access(session->log_dir, W_OK))
		return 0;
	fallback = path_join(session->state_dir, "logs");
	warning_errno("the logs go to '%s', since '%s' cannot be written",
		      fallback, session->log_dir);
	free(session->log_dir);
	session->log_dir = fallback;
	xstrset(&session->report_dir, fallback);
	if (dir_create(fallback) < 0)
		return error_errno("cannot create '%s'", fallback);
	return 0;
}

int setup_log_subdir(struct session *session, const char *name)
{
	char *dir;

	if (setup_log_dir(session) < 0)
		return -1;
	dir = path_join(session->log_dir, name);
	free(session->log_dir);
	session->log_dir = dir;
	return 0;
}

void setup_probes(struct probe_setup *setup, struct session *session)
{
	*setup = (struct probe_setup){
		.recipe = &session->recipe,
		.tree = &session->tree,
		.log_dir = session->log_dir,
		.verbose = session->verbose,
		.no_cache = session->no_cache,
	};
}

void setup_add_program(struct strbuf *out, const struct session *session)
{
	const char *subdir = session->source.subdir;
	char *dir = subdir ? path_join(session->top, subdir) :
			     xstrdup(session->top);

	strbuf_addstr(out, "git ");
	if (!command_dir_is_here(session)) {
		strbuf_addstr(out, "-C ");
		text_add_shell_word(out, relative_path(dir));
		strbuf_addch(out, ' ');
	}
	strbuf_addstr(out, "bisectx");
	free(dir);
}

void setup_add_recipe_words(struct strbuf *out, const struct session *session)
{
	const struct recipe_source *source = &session->source;
	struct strvec words = STRVEC_INIT;

	for (size_t i = 0; i < source->keep.nr; i++) {
		char *path = path_join(session->top, source->keep.v[i]);

		strvec_pushf(&words, "--keep=%s",
			     command_dir_is_here(session) ?
				     relative_path(path) :
				     path);
		free(path);
	}
	for (size_t i = 0; i < source->test_options.nr; i++)
		strvec_pushf(&words, "--%s", source->test_options.v[i]);
	if (source->skip_on_build_error)
		strvec_push(&words, "--skip-on-build-error");
	if (source->ask)
		strvec_push(&words, "--ask");
	for (size_t i = 0; i < source->lines.nr; i++)
		strvec_pushl(&words, "-e", source->lines.v[i], NULL);
	if (source->build)
		strvec_pushl(&words, "--build", source->build, NULL);
	if (source->path)
		strvec_push(&words, relative_path(source->path));
	else if (source->argv.nr)
		strvec_push(&words, "--");
	strvec_append(&words, &source->argv);
	text_add_shell_words(out, &words);
	strvec_release(&words);
}
