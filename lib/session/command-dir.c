#include "base/compat.h"
#include "base/file.h"
#include "git/change.h"
#include "git/commit.h"
#include "session/command-dir.h"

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
	const struct search_recipe *known = &journal->recipe;

	if (known->path || !same_text(known->build, session->source.build) ||
	    !strvec_equal(&known->argv, &session->source.argv))
		return false;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (search_journal_is_evidence(journal, &journal->probe[i]))
			return true;
	}
	return false;
}

static bool exists_in(const char *dir, const char *name)
{
	char *path = path_join(dir, name);
	bool exists = path_exists(path);

	free(path);
	return exists;
}

/* A path of the command that exists only from the top, if none needs `dir`. */
static const char *find_path_from_top(const struct session *session)
{
	const struct recipe_source *source = &session->source;
	const char *found = NULL;

	for (size_t i = 0; i < source->argv.nr; i++) {
		const char *word = source->argv.v[i];
		bool here = exists_in(source->dir, word);

		if (!strpbrk(word, "/.") ||
		    here == exists_in(session->top, word))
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

int command_dir_choose(struct session *session)
{
	const struct search_recipe *known = &session->journal.recipe;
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

bool command_dir_is_here(const struct session *session)
{
	const struct recipe_source *source = &session->source;

	return !is_command_form(session) || !source->dir ||
	       same_text(path_inside(source->dir, session->top),
			 source->subdir);
}
