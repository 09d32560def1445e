#include "base/compat.h"
#include "base/color.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/keep.h"
#include "session/recipe-setup.h"

static bool is_command_form(const struct session *session)
{
	const struct recipe_source *source = &session->source;

	return session->repo && !source->path && !source->lines.nr &&
	       (source->argv.nr || source->build);
}

static bool same_text(const char *a, const char *b)
{
	return !strcmp(a ? a : "", b ? b : "");
}

/* Whether the open search has had a verdict from this very command. */
static bool goes_on(const struct session *session)
{
	const struct search_journal *journal = &session->journal;
	const struct recipe_source *known = &journal->recipe.source;

	if (known->path || !same_text(known->build, session->source.build) ||
	    !strvec_equal(&known->argv, &session->source.argv))
		return false;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (search_journal_is_evidence(journal, &journal->probe[i]))
			return true;
	}
	return false;
}

/* A path of the command that exists only from the top, if none needs `dir`. */
static const char *find_path_from_top(const struct session *session)
{
	const struct recipe_source *source = &session->source;
	const char *found = NULL;

	for (size_t i = 0; i < source->argv.nr; i++) {
		const char *word = source->argv.v[i];
		bool here = path_exists(path_temp(source->dir, word));

		if (!strpbrk(word, "/.") ||
		    here == path_exists(path_temp(session->top, word)))
			continue;
		if (here)
			return NULL;
		found = word;
	}
	return found;
}

/* In a search that is open, HEAD may already be at a commit without it. */
static int is_tracked(struct session *session, const char *subdir)
{
	const struct work_tree dir = { .repo = session->repo };
	const char *const names[] = { "HEAD", session->bisection.start,
				      session->bad_word };
	struct oid commit;
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(names); i++) {
		if (names[i] &&
		    (ret = commit_lookup(session->repo, names[i], &commit)) > 0)
			ret = changes_tree_has(&dir, &commit, subdir);
	}
	return ret;
}

/*
 * The command form runs in the directory where it was typed. Set
 * `source.subdir` to that, unless the source comes from a journal. Returns 0,
 * or -1 after an error message.
 */
static int command_dir_choose(struct session *session)
{
	const struct recipe_source *known = &session->journal.recipe.source;
	struct recipe_source *source = &session->source;
	const char *subdir, *path;
	int tracked;

	if (!source->typed || !is_command_form(session))
		return 0;
	source->typed = false;
	subdir = path_inside(source->dir, session->top);
	if (goes_on(session)) {
		if (!same_text(subdir, known->subdir))
			note("the command goes on in '%s/%s', where this search has run it",
			     session->top, known->subdir ? known->subdir : "");
		source->subdir = xstrdup_or_null(known->subdir);
		source->subdir_tracked = known->subdir_tracked;
		return 0;
	}
	if (session->repo->bare || !subdir || !path_stays_inside(subdir))
		return 0;
	if ((path = find_path_from_top(session))) {
		note("the command runs at the top of the work tree, since '%s' exists only from there",
		     path);
		return 0;
	}
	tracked = is_tracked(session, subdir);
	source->subdir = xstrdup(subdir);
	source->subdir_tracked = tracked > 0;
	return tracked < 0 ? -1 : 0;
}

/* False if the recipe is a command that runs in another directory than ours. */
static bool command_dir_is_here(const struct session *session)
{
	const struct recipe_source *source = &session->source;

	return !is_command_form(session) || !source->dir ||
	       same_text(path_inside(source->dir, session->top),
			 source->subdir);
}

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
	char *tidy = path_absolute(path_temp(session->top, path));

	return tidy ? tidy : path_join(session->top, path);
}

static int place_reports(struct session *session)
{
	const struct recipe_settings *settings = &session->recipe.settings;
	const char *usual = session->of_versions ? ".bisect/versions" :
						   ".bisect";
	struct strvec *keep = &session->tree.keep;
	char *page_dir;
	bool explains = session->journal.start.kind == SEARCH_EXPLAIN;

	session->report_dir = from_top(session,
				       settings->logs ? settings->logs : usual);
	/* An explanation leaves its search's page and logs as they are. */
	session->log_dir = explains ?
				   path_join(session->report_dir, "explain") :
				   xstrdup(session->report_dir);
	if (settings->status_md && !explains)
		session->status_path = from_top(session, settings->status_md);
	else
		session->status_path = path_join(session->log_dir, "status.md");
	page_dir = path_dirname(session->status_path);
	strvec_pushl(keep, path_temp(session->top, ".bisect"),
		     session->report_dir, session->status_path,
		     path_temp(page_dir, SVG_NAME),
		     path_temp(page_dir, ".gitignore"), NULL);
	free(page_dir);
	if (!path_inside(session->top, session->report_dir))
		return 0;
	error("'set logs' names '%s', which holds the work tree",
	      session->report_dir);
	hint("give the logs a directory of their own");
	return -1;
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

void setup_copy_source(struct recipe_source *source,
		       const struct search_recipe *recipe)
{
	struct search_recipe copy = { .name = NULL };

	members_copy(search_recipe_members, &copy, recipe);
	recipe_source_release(source);
	*source = copy.source;
	memset(&copy.source, 0, sizeof(copy.source));
	members_release(search_recipe_members, &copy);
}

int setup_recipe(struct session *session)
{
	struct recipe_host *host = &session->host;
	const char *inside;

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
	if (tree_is_claimed(&session->tree))
		session->source.changes =
			session->journal.recipe.source.changes;
	if (command_dir_choose(session) < 0 ||
	    keep_choose_commit(session) < 0 ||
	    recipe_load(&session->recipe, &session->source, host) < 0 ||
	    recipe_check_required(&session->recipe) < 0 ||
	    place_reports(session) < 0)
		return -1;
	/* A script in the user's tree runs at the same place in every tree. */
	if (session->recipe.script.text && session->repo &&
	    !session->repo->bare &&
	    (inside = path_inside(session->source.path, session->top)) &&
	    path_stays_inside(inside))
		session->recipe.script.path = xstrdup(inside);
	color_set_mode(session->recipe.settings.color);
	setup_tree(&session->tree, &session->recipe);
	return 0;
}

int setup_check_judges(const struct session *session)
{
	if (session->recipe.compares_output) {
		error("--compare-output needs a good end to compare with");
		hint("use it with 'git bisectx run --good=<rev>', or with 'versions'");
		return -1;
	}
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
	const char *fallback;

	if (!tree_create_ignored_dir(session->report_dir) &&
	    (!strcmp(session->log_dir, session->report_dir) ||
	     !tree_create_ignored_dir(session->log_dir)) &&
	    !access(session->log_dir, W_OK))
		return 0;
	fallback = path_temp(session->state_dir, "logs");
	warning_errno("the logs go to '%s', since '%s' cannot be written",
		      fallback, session->log_dir);
	xstrset(&session->log_dir, fallback);
	xstrset(&session->report_dir, fallback);
	if (dir_create(fallback) < 0)
		return error_errno("cannot create '%s'", fallback);
	return 0;
}

int setup_log_subdir(struct session *session, const char *name)
{
	if (setup_log_dir(session) < 0)
		return -1;
	xstrset(&session->log_dir, path_temp(session->log_dir, name));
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
	const char *dir = subdir ? path_temp(session->top, subdir) :
				   session->top;

	strbuf_addstr(out, "git ");
	if (!command_dir_is_here(session)) {
		strbuf_addstr(out, "-C ");
		text_add_shell_word(out, relative_path(dir));
		strbuf_addch(out, ' ');
	}
	strbuf_addstr(out, "bisectx");
}

void setup_add_recipe_words(struct strbuf *out, const struct session *session)
{
	const struct recipe_source *source = &session->source;
	struct strvec words = STRVEC_INIT;

	for (size_t i = 0; i < source->keep.nr; i++) {
		const char *path = path_temp(session->top, source->keep.v[i]);

		strvec_pushf(&words, "--keep=%s",
			     command_dir_is_here(session) ?
				     relative_path(path) :
				     path);
	}
	for (size_t i = 0; i < source->test_options.nr; i++) {
		const char *option = source->test_options.v[i];

		/* One without a value ends with its "=". */
		strvec_pushf(&words, "--%.*s",
			     (int)strlen(option) - !strchr(option, '=')[1],
			     option);
	}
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
