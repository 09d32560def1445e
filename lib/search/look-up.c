/* Find out what the plan needs to know of the repository. */

#include "base/compat.h"
#include "base/text.h"
#include "base/file.h"
#include "git/commit.h"
#include "git/index.h"
#include "git/rev-list.h"
#include "git/scratch-commit.h"
#include "judge/file-kind.h"
#include "search/search.h"

/* Each costs a process or two. */
#define MOST_PATCHED_FILES 20
#define MOST_LOOK_ALIKES 10

static int look_up_skew(struct search *search, struct search_fact *fact)
{
	const struct oid_list *good = &search_get_ends(search)->good;
	int ret = 0;

	for (size_t i = 0; !ret && i < good->nr; i++)
		ret = commit_is_ancestor(search->repo, &fact->commit,
					 &good->v[i]);
	fact->is_in_good_history = ret > 0;
	return ret < 0 ? -1 : 0;
}

/* What is kept, or held still, is the same in every commit already. */
static bool is_held_still(const struct recipe *recipe, const char *path)
{
	for (size_t i = 0; i < recipe->keep.nr; i++) {
		if (path_inside(path, recipe->keep.v[i]))
			return true;
	}
	return recipe->script.path && !strcmp(path, recipe->script.path);
}

static bool loses_a_line(const struct strbuf *old, const struct strbuf *new)
{
	struct strvec lost = STRVEC_INIT, now = STRVEC_INIT;
	bool loses;

	strvec_split(&lost, old->buf, old->len, '\n');
	strvec_split(&now, new->buf, new->len, '\n');
	names_narrow(&lost, &now, false);
	loses = lost.nr;
	strvec_release(&lost);
	strvec_release(&now);
	return loses;
}

/* Read a commit's version of a file; of a source file, only its tests. */
static int read_tests(struct repo *repo, const struct oid *commit,
		      const char *path, struct strbuf *text)
{
	int ret = commit_read_file(repo, commit->hex, path, text);

	if (file_may_hold_tests(path)) {
		struct tests_span tests = file_find_tests(text);

		strbuf_setlen(text, tests.start + tests.len);
		strbuf_remove(text, 0, tests.start);
	}
	return ret;
}

/* List `path` if its tests change, and see if they gain a line of `places`. */
static int compare_tests(struct repo *repo, struct search_fact *fact,
			 const char *path, const struct strvec *places)
{
	struct strbuf old = STRBUF_INIT, new = STRBUF_INIT;
	int ret = read_tests(repo, &fact->parent, path, &old);

	if (ret >= 0)
		ret = read_tests(repo, &fact->commit, path, &new);
	if (!file_may_hold_tests(path) || !strbuf_equal(&old, &new))
		strvec_push(&fact->tests, path);
	for (size_t i = 0; i < places->nr; i++) {
		const char *line = strchr(places->v[i], '\n');

		if (!line || !strstr(new.buf, line + 1) ||
		    strstr(old.buf, line + 1))
			continue;
		fact->failing_line_is_old = false;
		fact->rewrites_failing_line |= loses_a_line(&old, &new);
	}
	strbuf_release(&old);
	strbuf_release(&new);
	return ret < 0 ? -1 : 0;
}

static int look_up_files(struct search *search, struct search_fact *fact,
			 const struct probe_result *failure)
{
	const struct work_tree dir = { .repo = search->repo };
	struct changes changes = { 0 };
	int ret = changes_between(&dir, &fact->parent, &fact->commit, NULL,
				  &changes);

	fact->failing_line_is_old = failure->places.nr;
	for (size_t i = 0; ret >= 0 && i < changes.nr; i++) {
		const struct change *change = &changes.v[i];
		enum file_kind kind = file_kind_of(change->path);

		if (change->from.mode == MODE_GITLINK ||
		    change->to.mode == MODE_GITLINK ||
		    is_held_still(&search->session->recipe, change->path))
			continue;
		if (file_may_hold_tests(change->path) ||
		    (kind == FILE_TEST && failure->places.nr))
			ret = compare_tests(search->repo, fact, change->path,
					    &failure->places);
		else if (kind == FILE_TEST)
			strvec_push(&fact->tests, change->path);
		else if (kind == FILE_BUILD)
			strvec_push(&fact->build_files, change->path);
	}
	changes_release(&changes);
	return ret < 0 ? -1 : 0;
}

void search_list_files(const struct search *search,
		       const struct plan_layer *layers, size_t nr,
		       struct search_carry *carry)
{
	while (nr--) {
		const struct plan_layer *layer = &layers[nr];
		const struct oid from = commit_range_oid(&search->range,
							 layer->from);
		const struct oid against = commit_range_oid(&search->range,
							    layer->against);
		bool is_newer = layer->from < layer->against;
		const struct search_fact *fact = search_journal_fact(
			&search->session->journal, FACT_FILES,
			is_newer ? &from : &against,
			is_newer ? &against : &from);

		strvec_append(&carry->paths, &fact->tests);
		if (layer->with_build_files)
			strvec_append(&carry->paths, &fact->build_files);
		while (carry->from.nr < carry->paths.nr) {
			oid_list_push(&carry->from, &from);
			oid_list_push(&carry->against, &against);
		}
	}
}

/* What became of a suspect. */
struct history {
	const struct search *search;
	struct search_fact *fact;
	unsigned char *descends; /* from it; by commit */
	struct oid_list listed; /* newest first */
	struct work_tree dir; /* with a temporary index */
	struct strvec pathspecs; /* of its sources */
	struct strbuf patch; /* to those */
};

static bool list_commit(const struct rev_list_entry *entry, void *data)
{
	struct history *history = data;

	if (!oid_equal(&entry->oid, &history->fact->commit))
		oid_list_push(&history->listed, &entry->oid);
	return true;
}

static int list_commits(struct history *history, const struct strvec *paths,
			const struct strvec *texts)
{
	const struct search *search = history->search;
	const struct rev_list_query query = {
		.tip = search_get_ends(search)->bad,
		.hidden = &search_get_ends(search)->good,
		.paths = paths,
		.texts = texts,
		.topo_order = paths,
		.only_local = true,
	};

	history->listed.nr = 0;
	return rev_list(search->repo, &query, list_commit, history);
}

static bool is_descendant(const struct history *history, const struct oid *oid)
{
	size_t commit = commit_range_find(&history->search->range, oid);

	return commit != NO_COMMIT && history->descends[commit];
}

/* The subject inside `Reapply "..."` and the like. The caller frees it. */
static char *first_subject(const char *subject)
{
	const char *start = subject, *quote;

	while (after_prefix(start, "Re") && (quote = strstr(start, " \"")) &&
	       has_suffix(start, "\""))
		start = quote + 2;
	return start == subject ? xstrdup(subject) :
				  xstrndup(start, strcspn(start, "\""));
}

/* Look at the commits whose messages have the suspect's id or subject. */
static int read_messages(struct history *history,
			 const struct commit_info *suspect)
{
	struct repo *repo = history->search->repo;
	struct search_fact *fact = history->fact;
	struct strvec texts = STRVEC_INIT;
	struct oid_list alike = OID_LIST_INIT;
	int ret;

	strvec_pushf(&texts, "reverts commit %.7s", fact->commit.hex);
	if (*suspect->subject)
		strvec_take(&texts, first_subject(suspect->subject));
	ret = list_commits(history, NULL, &texts);
	for (size_t i = history->listed.nr; ret >= 0 && i--;) {
		const struct oid *oid = &history->listed.v[i];
		struct commit_info info = COMMIT_INFO_INIT;
		char *subject;

		ret = commit_read(repo, oid, &info);
		subject = first_subject(ret ? "" : info.subject);
		if (!ret && strstr(info.message, texts.v[0])) {
			if (!oid_is_set(&fact->reverted_by) &&
			    is_descendant(history, oid))
				fact->reverted_by = *oid;
		} else if (!ret && !strcmp(subject, texts.v[texts.nr - 1]) &&
			   alike.nr < MOST_LOOK_ALIKES) {
			oid_list_push(&alike, oid);
		}
		commit_info_release(&info);
		free(subject);
	}
	if (ret >= 0 && alike.nr)
		ret = commits_list_twins(repo, &fact->commit, &alike,
					 &fact->twins);
	oid_list_release(&alike);
	strvec_release(&texts);
	return ret < 0 ? -1 : 0;
}

/* Read the patch of its sources, if each is changed again by the bad end. */
static int read_patch(struct history *history, const struct oid *parent)
{
	const struct oid *suspect = &history->fact->commit;
	struct strvec own = STRVEC_INIT, sources = STRVEC_INIT,
		      later = STRVEC_INIT;
	int ret = changes_list_paths(history->search->repo, parent, suspect,
				     &own);
	size_t nr;

	for (size_t i = 0; i < own.nr; i++) {
		if (file_kind_of(own.v[i]) < FILE_TEST)
			strvec_push(&sources, own.v[i]);
	}
	nr = sources.nr;
	if (!ret && nr && nr <= MOST_PATCHED_FILES)
		ret = changes_list_paths(history->search->repo, suspect,
					 &search_get_ends(history->search)->bad,
					 &later);
	names_narrow(&sources, &later, true);
	for (size_t i = 0; !ret && sources.nr == nr && i < nr; i++) {
		strvec_pushf(&history->pathspecs, ":(literal)%s", sources.v[i]);
		ret = changes_patch(&history->dir, parent, suspect,
				    sources.v[i], &history->patch);
	}
	strvec_release(&own);
	strvec_release(&sources);
	strvec_release(&later);
	return ret;
}

/* Whether `commit` lacks the patch, and could take it: 1 or 0, or -1. */
static int applies_again(const struct history *history,
			 const struct oid *commit)
{
	int ret = index_read_tree(&history->dir, commit);

	if (ret < 0 || (ret = scratch_would_apply(&history->dir,
						  &history->patch, false)) <= 0)
		return ret;
	/* A hunk can apply twice where its context repeats. */
	ret = scratch_would_apply(&history->dir, &history->patch, true);
	return ret < 0 ? -1 : !ret;
}

/* If the bad end lacks the patch, halve down to the commit that undid it. */
static int find_undoing(struct history *history)
{
	struct oid_list *listed = &history->listed;
	size_t nr = 0, newer = 0;
	int ret;

	if (dir_create_leading(history->dir.index) < 0)
		return error_errno("cannot make '%s'", history->dir.index);
	if ((ret = applies_again(history,
				 &search_get_ends(history->search)->bad)) <= 0)
		return ret;
	ret = list_commits(history, &history->pathspecs, NULL);
	for (size_t i = 0; i < listed->nr; i++) {
		if (is_descendant(history, &listed->v[i]))
			listed->v[nr++] = listed->v[i];
	}
	while (ret >= 0 && newer + 1 < nr) {
		size_t middle = (newer + nr) / 2;

		ret = applies_again(history, &listed->v[middle]);
		*(ret > 0 ? &newer : &nr) = middle;
	}
	if (nr)
		history->fact->reverted_by = listed->v[newer];
	return ret < 0 ? -1 : 0;
}

static int look_up_history(struct search *search, struct search_fact *fact,
			   size_t commit)
{
	/* It goes with the recipe's copies, however the search ends. */
	char *index = path_join(search->session->copy_dir, "history-index");
	struct history history = {
		search, fact, .dir = { .repo = search->repo, .index = index },
		.patch = STRBUF_INIT
	};
	struct commit_info info = COMMIT_INFO_INIT;
	bool failed;

	history.descends = xcalloc(search->range.graph.nr, 1);
	history.descends[commit] = 1;
	graph_spread_up(&search->range.graph, history.descends, 1);
	failed = commit_read(search->repo, &fact->commit, &info) < 0 ||
		 read_messages(&history, &info) < 0 ||
		 (!oid_is_set(&fact->reverted_by) && info.parents.nr &&
		  read_patch(&history, info.parents.v) < 0) ||
		 (history.patch.len && find_undoing(&history) < 0);
	commit_info_release(&info);
	oid_list_release(&history.listed);
	strvec_release(&history.pathspecs);
	strbuf_release(&history.patch);
	free(history.descends);
	free(index);
	return failed ? -1 : 0;
}

int search_look_up(struct search *search, const struct plan_move *move)
{
	struct search_journal *journal = &search->session->journal;
	struct search_fact fact = {
		.kind = move->fact,
		.commit = commit_range_oid(&search->range, move->commit),
		.parent = commit_range_oid(&search->range, move->other),
	};
	int ret = 0;

	if (fact.kind == FACT_SKEW)
		ret = look_up_skew(search, &fact);
	else if (fact.kind == FACT_FILES)
		ret = look_up_files(search, &fact,
				    &journal->probe[move->failure - 1].result);
	else if (fact.kind == FACT_HISTORY)
		ret = look_up_history(search, &fact, move->commit);
	else
		revert_commit_make(&fact, search->session);
	if (!ret)
		ret = search_journal_put(journal, RECORD_FACT, &fact);
	if (!ret && fact.is_in_good_history) {
		progress_flush(&search->session->progress);
		note("skewed dates put ancestors of the good commit in the range; leaving them out");
		search->exact = true;
		ret = search_load(search);
	}
	members_release(search_fact_members, &fact);
	return ret;
}
