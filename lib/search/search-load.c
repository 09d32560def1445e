#include "base/compat.h"
#include "base/text.h"
#include "probe/select.h"
#include "search/search.h"
#include "session/hunted.h"
#include "session/marks.h"
#include "pool/start.h"
#include "git/commit.h"
#include "probe/probe.h"
#include "session/recipe-setup.h"
#include "store/answers.h"

/*
 * Flag the commits whose build is in the cache, or is listed by --prebuilt.
 * They are found once for a search.
 */
static int flag_prebuilt(struct search *search)
{
	struct session *session = search->session;
	struct oid_list *commits = &search->prebuilt;
	struct strvec listed = STRVEC_INIT;
	struct probe_setup setup;
	int ret = 0;

	if (!search->knows_prebuilt && !(ret = setup_log_dir(session))) {
		setup_probes(&setup, session);
		if (!(ret = prebuilt_list_cached(&setup, commits)))
			ret = prebuilt_list_fetchable(&setup, &listed);
	}
	search->knows_prebuilt = true;
	/* The list may well name commits that this clone lacks. */
	for (size_t i = 0; ret >= 0 && i < listed.nr; i++) {
		struct oid oid;

		ret = session->repo ?
			      commit_lookup(session->repo, listed.v[i], &oid) :
			      version_list_find(&session->versions, listed.v[i],
						&oid);
		if (ret > 0)
			oid_list_push(commits, &oid);
	}
	for (size_t i = 0; i < commits->nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &commits->v[i]);

		if (commit != NO_COMMIT)
			search->range.graph.flags[commit] |= COMMIT_PREBUILT;
	}
	strvec_release(&listed);
	return ret < 0 ? -1 : 0;
}

static void set_options(const struct search *search,
			struct plan_options *options)
{
	const struct session *session = search->session;
	const struct search_journal *journal = &session->journal;
	const struct search_options *given = &journal->options;
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct pool *pool = search->pool;
	bool is_main = !search->side && search->repo;
	bool checks_out = pool && pool->options.place != POOL_AS_IS;
	bool has_changes = oid_is_set(&session->recipe.changes);
	const struct test_results *witness = hunted_witness(journal);
	struct strvec few = STRVEC_INIT;

	hunted_select(journal, &few);
	*options = (struct plan_options){
		.confirm = search_options_confirm(given),
		.flaky = given->flaky ? FLAKY_ALWAYS : FLAKY_AUTO,
		.confidence = search_options_confidence(given),
		.max_runs = given->max_runs,
		.any_failure = given->any_failure,
		.ancestry_path = !search->side && journal->start.ancestry_path,
		.measure = session->recipe.has_open_measure,
		.jobs = pool ? pool->options.jobs : 1,
		.clean_checkout = pool && pool_has_clean_checkout(pool),
		.no_rebuild = given->rebuild == REBUILD_NONE,
		/* A moved build could come from a stale entry of the cache. */
		.no_moves = session->recipe.has_artifacts && !session->no_cache,
		.auto_fixup = given->auto_fixup,
		.check_revert = given->check_revert && is_main,
		.selects_some = few.nr < hunted->names.nr,
		.prefers_users_tests = is_main && !given->tests.nr &&
				       !given->any_failure && has_changes,
		.keeps_changes = has_changes && session->source.keep.nr,
		.may_select = witness && !given->no_select &&
			      selection_is_possible(&session->recipe, witness),
		.selection_works = pool_selection_works(journal),
		.may_lay = is_main && checks_out,
		.skips_failed_builds = session->source.build &&
				       !session->source.skip_on_build_error &&
				       !given->no_skip_on_build_error &&
				       !search->side,
		.finds_fix = journal->start.finds_fix && !search->side,
		.hunts_tests = hunted->names.nr,
		.compares_output = session->recipe.compares_output,
		.has_history = is_main && checks_out,
		.may_be_skewed = search->repo && !search->exact,
		.may_be_reversed = !search->repo,
		.watches_rig = !search->side,
	};
	strvec_release(&few);
	/* A test that only happened to fail at the bad end is worth no search.
	 */
	if (!given->flaky && (given->no_flaky || search->later_round))
		options->flaky = FLAKY_NEVER;
	if (session->recipe.asks) {
		options->second_look = options->confirm;
		options->confirm = 0;
		options->flaky = FLAKY_NEVER;
		options->any_failure = options->no_rebuild = true;
	}
}

const struct search_ends *search_get_ends(const struct search *search)
{
	return search->side ? &search->side->ends :
			      &search->session->journal.ends;
}

static size_t find_commit(const struct oid *commit, const void *range)
{
	return commit_range_find(range, commit);
}

void search_replay(struct search *search, const struct probe_entry *ended)
{
	struct replay *replay = &search->replay;

	replay->journal = &search->session->journal;
	replay->graph = &search->range.graph;
	replay->find = find_commit;
	replay->data = &search->range;
	replay->is_side = search->side;
	replay->tag = search->side ? search->side->tag : NULL;
	replay->inverted = search->side && search->side->inverted;
	set_options(search, &replay->options);
	replay_update(replay, ended);
}

/* --tags: have the plan probe releases first. */
static int flag_untagged(struct search *search)
{
	const char *glob = search->session->journal.start.tags;
	unsigned char *flags = search->range.graph.flags;
	bool is_first = !search->weights.size;
	size_t nr = 0;

	if (!glob)
		return 0;
	if (is_first &&
	    tag_list_read(&search->tags, search->repo, glob, NULL) < 0)
		return -1;
	for (size_t c = BAD_END + 1; c < search->range.inside; c++)
		flags[c] |= COMMIT_UNTAGGED;
	for (size_t i = 0; i < search->tags.nr; i++) {
		size_t c = commit_range_find(&search->range,
					     &search->tags.v[i].commit);

		if (c < search->range.inside && flags[c] & COMMIT_UNTAGGED) {
			flags[c] &= (unsigned char)~COMMIT_UNTAGGED;
			nr++;
		}
	}
	if (!nr)
		graph_clear_bits(&search->range.graph, flags, COMMIT_UNTAGGED);
	if (is_first && nr)
		note("starting with the %zu release%s between them", nr,
		     plural(nr));
	else if (is_first)
		warning("no tag between the ends matches '%s'; searching all commits",
			glob);
	return 0;
}

/* A good mark after the user's first may be a slip, wherever it lies. */
static void flag_later_marks(struct search *search)
{
	const struct session *session = search->session;
	struct oid_list good = OID_LIST_INIT;

	marks_list_users(session, VERDICT_GOOD, &good);
	for (size_t i = 1; i < good.nr; i++) {
		if (oid_list_contains(&session->bisection.good, &good.v[i]) &&
		    !(session->journal.start.owned &&
		      oid_list_contains(&session->journal.original.good,
					&good.v[i])))
			commit_range_add_mark(&search->range, &good.v[i]);
	}
	oid_list_release(&good);
}

static void unload(struct search *search)
{
	replay_release(&search->replay);
	commit_range_release(&search->range);
	commit_range_release(&search->original);
}

/* range.svg keeps the scale of the original range. */
static int load_original(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	const struct commit_range_query query = {
		.ends = &journal->original,
		.first_parent = journal->start.first_parent,
	};

	if (search->original.inside || !journal->original.good.nr ||
	    (oid_equal(&journal->original.bad, &search_get_ends(search)->bad) &&
	     journal->original.commits == search->range.inside))
		return 0;
	return commit_range_load(&search->original, search->session->repo,
				 &query);
}

static int load_commits(struct search *search)
{
	struct session *session = search->session;
	const struct side_search *side = search->side;
	struct search_ends ends = { .commits = 0 };
	const struct commit_range_query query = {
		.ends = side ? &side->ends : &ends,
		.first_parent = side ? side->first_parent :
				       session->journal.start.first_parent,
		.paths = side ? NULL : &session->bisection.paths,
		.exact = search->exact,
	};
	bool failed;

	if (!side)
		marks_read_ends(session, &ends);
	failed = !search->range.inside &&
		 commit_range_load(&search->range, search->repo, &query) < 0;
	ends.commits = search->range.inside;
	if (!failed && !side) {
		failed = marks_record_ends(session, &ends) < 0 ||
			 skips_flag(session, &search->range) < 0 ||
			 flag_untagged(search) < 0;
		flag_later_marks(search);
		marks_flag_user_skips(session, &search->range);
	}
	oid_list_release(&ends.good);
	return failed ? -1 : load_original(search);
}

int search_load(struct search *search)
{
	struct session *session = search->session;
	const struct side_search *side = search->side;

	search->repo = side && side->repo ? side->repo : session->repo;
	if (search->replay.plan)
		unload(search);
	if (session->of_versions)
		commit_range_of_versions(&search->range, &session->versions);
	else if (load_commits(search) < 0)
		return -1;
	if ((search->pool && !(side && side->prepare) &&
	     flag_prebuilt(search) < 0) ||
	    hunted_update(session) < 0)
		return -1;
	search_replay(search, NULL);
	return weigh_load(search);
}

void search_release(struct search *search)
{
	unload(search);
	tag_list_release(&search->tags);
	strset_release(&search->heard);
	weights_release(&search->weights);
	oid_list_release(&search->prebuilt);
	strvec_release(&search->option_words);
}

enum rebuild search_rebuild(const struct search *search)
{
	enum pool_place place = search->pool->options.place;

	if (search->replay.options.no_rebuild || place == POOL_AS_IS)
		return REBUILD_NONE;
	if (place == POOL_WORKTREES || search->replay.options.clean_checkout)
		return REBUILD_CLEAN;
	return REBUILD_IN_PLACE;
}
