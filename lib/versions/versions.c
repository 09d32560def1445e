#include "base/compat.h"
#include "bisect/bisect.h"
#include "base/file.h"
#include "versions/versions.h"
#include "store/paths.h"

static bool recipe_mentions(const struct recipe *recipe, const char *text)
{
	for (size_t i = 0; i < recipe->nr; i++) {
		if (strstr(recipe->line[i].whole, text))
			return true;
	}
	return false;
}

/* Whether one version's set-up may replace another's, in the same directory. */
static bool shares_files(const struct recipe *recipe, enum verb verb)
{
	return recipe_has_verb(recipe, verb) &&
	       !recipe_mentions(recipe, "BISECTX_TMP") &&
	       !recipe_mentions(recipe, "BISECTX_WORKER");
}

static int check_recipe(const struct recipe *recipe, size_t jobs)
{
	if (recipe_has_verb(recipe, VERB_FIXUP)) {
		error("'fixup' changes a commit, and a version is none");
		hint("apply a patch in a 'build' step, as with 'patch -p1'");
		return -1;
	}
	if (!recipe->is_command && recipe_mentions(recipe, "{}") &&
	    !recipe_mentions(recipe, "BISECTX_VERSION"))
		warning("'{}' stands for the version only in a command; in a recipe, write \"$BISECTX_VERSION\"");
	if (jobs <= 1)
		return 0;
	if (recipe->edits) {
		error("the recipe edits files, and all jobs work in this directory");
		hint("leave out -j, or edit a copy in $BISECTX_TMP");
		return -1;
	}
	if (shares_files(recipe, VERB_BUILD) || shares_files(recipe, VERB_RUN))
		warning("all jobs work in this directory; unless the versions are kept apart, put each in $BISECTX_TMP");
	return 0;
}

static int start_journal(struct session *session)
{
	const struct version_list *list = &session->versions;
	const struct search_journal *journal = &session->journal;
	struct search_start start = {
		.kind = SEARCH_VERSIONS,
		.identity = xstrfmt("%zu-%016" PRIx64, version_list_nr(list),
				    list->hash),
		.dir = session->top,
	};
	int ret = 0;

	if (!journal->started) {
		ret = session_start(session, &start);
	} else if (!journal->start.identity ||
		   strcmp(journal->start.identity, start.identity)) {
		ret = error("a search of another list is open");
		hint("give the same list to go on with it, or end it with 'git bisectx reset'");
	}
	free(start.identity);
	return ret;
}

static int record_list(struct session *session)
{
	const struct version_list *list = &session->versions;
	struct oid first = version_list_oid(list, 1);
	const struct search_ends ends = {
		.bad = version_list_oid(list, version_list_nr(list)),
		.good = { &first, 1, 1 },
		.commits = version_list_nr(list) - 1,
	};
	char *path = kept_list_path(session->state_dir);
	int ret = 0;

	if (session->recipe.asks && !path_exists(path))
		ret = version_list_write(list, path);
	if (!ret && !session->journal.ends.good.nr)
		ret = search_journal_put(&session->journal, RECORD_ENDS, &ends);
	free(path);
	return ret;
}

int versions_read_kept(struct session *session)
{
	char *path = kept_list_path(session->state_dir);
	int ret = version_list_read(&session->versions, path);

	free(path);
	return ret;
}

static struct pool_options choose_place(const struct recipe *recipe,
					const struct placement *placement)
{
	struct pool_options where = placement_pool(placement, false);

	where.place = POOL_AS_IS;
	where.foreign_commit = true;
	where.pairs = recipe->has_open_measure &&
		      !shares_files(recipe, VERB_BUILD) && !recipe->edits;
	return where;
}

static int start_search(struct search *search,
			const struct bisect_options *options)
{
	return start_pool(
		search, options,
		choose_place(&search->session->recipe, &options->placement));
}

int versions_run(struct session *session, const struct bisect_options *options)
{
	const struct pool_options where = choose_place(&session->recipe,
						       &options->placement);

	if ((!options->answers &&
	     check_recipe(&session->recipe, where.jobs) < 0) ||
	    pool_check(session, &where) < 0 || start_journal(session) < 0 ||
	    record_list(session) < 0)
		return -1;
	/* It may have been killed after it had recorded its result. */
	if (!search_journal_is_over(&session->journal) &&
	    bisect_to_result(session, options, start_search) < 0)
		return -1;
	return session_close_search(session, TREE_GO_HOME);
}
