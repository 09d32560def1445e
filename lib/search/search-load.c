#include "base/compat.h"
#include "search/failure.h"
#include "search/search-internal.h"
#include "session/hunted.h"
#include "search/weigh.h"
#include "session/marks.h"
#include "pool/search-options.h"
#include "session/skips.h"
#include "git/commit.h"
#include "probe/prebuilt.h"
#include "session/recipe-setup.h"
#include "store/answers.h"

static int find_commits(struct session *session, struct oid_list *commits)
{
	struct probe_setup setup;
	struct strvec listed = STRVEC_INIT;
	int ret = setup_log_dir(session);

	setup_probes(&setup, session);
	if (!ret)
		ret = prebuilt_list_cached(&setup, commits);
	if (!ret)
		ret = prebuilt_list_fetchable(&setup, &listed);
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
	strvec_release(&listed);
	return ret < 0 ? -1 : 0;
}

/*
 * Flag the commits whose build is in the cache, or is listed by --prebuilt.
 * They are found once for a search. Returns 0, or -1 after a message or a
 * signal.
 */
static int prebuilt_flag_commits(struct search *search)
{
	if (!search->knows_prebuilt &&
	    find_commits(search->session, &search->prebuilt) < 0)
		return -1;
	search->knows_prebuilt = true;
	for (size_t i = 0; i < search->prebuilt.nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &search->prebuilt.v[i]);

		if (commit != NO_COMMIT)
			search->range.graph.flags[commit] |= COMMIT_PREBUILT;
	}
	return 0;
}

static void set_rebuild_options(struct search *search)
{
	const struct session *session = search->session;
	enum rebuild rebuild = session->recipe.asks ?
				       REBUILD_NONE :
				       session->journal.options.rebuild;
	struct plan_options *options = &search->options;

	options->clean_checkout = search->pool &&
				  pool_has_clean_checkout(search->pool);
	options->no_rebuild = rebuild == REBUILD_NONE;
	/* A moved build could come from a stale entry of the cache. */
	options->no_moves = session->recipe.has_artifacts && !session->no_cache;
}

static void set_options(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	const struct search_options *search_options = &journal->options;
	struct plan_options *options = &search->options;

	options->confirm = search_options_confirm(search_options);
	options->flaky = search_options->flaky	  ? FLAKY_ALWAYS :
			 search_options->no_flaky ? FLAKY_NEVER :
						    FLAKY_AUTO;
	/*
	 * A test that only happened to fail at the bad end is worth no search.
	 */
	if (search->later_round && options->flaky == FLAKY_AUTO)
		options->flaky = FLAKY_NEVER;
	options->confidence = search_options_confidence(search_options);
	options->max_runs = search_options->max_runs;
	options->any_failure = search_options->any_failure;
	options->ancestry_path = (!search->side &&
				  journal->start.ancestry_path) ||
				 oid_is_set(&search->root);
	options->measure = search->session->recipe.has_open_measure;
	options->jobs = search->pool ? search->pool->options.jobs : 1;
	if (search->session->recipe.asks) {
		options->second_look = options->confirm;
		options->confirm = 0;
		options->flaky = FLAKY_NEVER;
		options->any_failure = true;
	}
}

const struct search_ends *search_get_ends(const struct search *search)
{
	return search->side ? &search->side->ends :
			      &search->session->journal.ends;
}

size_t search_commit_of(const struct search *search,
			const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;
	const char *tag = search->side && search->side->tag ?
				  search->side->tag :
				  "";

	if (start->manual || strcmp(start->tag ? start->tag : "", tag))
		return NO_COMMIT;
	return commit_range_find(&search->range,
				 oid_is_set(&start->stands_for) ?
					 &start->stands_for :
					 &start->commit);
}

static void invert(struct observation *observation)
{
	if (observation->verdict == VERDICT_SKIP)
		return;
	observation->verdict = observation->verdict == VERDICT_GOOD ?
				       VERDICT_BAD :
				       VERDICT_GOOD;
	/* All passes are of one kind. */
	observation->signature = observation->verdict == VERDICT_BAD;
}

void search_observe(struct search *search, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	struct observation observation = {
		.commit = search_commit_of(search, entry),
		.verdict = result->verdict,
		.signature = failure_signature_of(search, result),
		.fresh = (result->fresh || entry->start.moved) &&
			 entry->start.clean == search->options.clean_checkout,
		.moved = entry->start.moved && !result->fresh,
		.crowded = search->options.jobs > 1 &&
			   strcmp(entry->start.purpose,
				  plan_purpose_names[PURPOSE_CONFIRM]) != 0,
		.cured = result->cured,
		.repeat = entry->start.repeat,
		.old_recipe = search_journal_is_outdated(
			&search->session->journal, entry),
		.build_seconds = result->build_seconds,
		.run_seconds = fmax(0, result->seconds - result->build_seconds),
		.has_value = result->has_value,
		.value = result->value,
	};

	if (!probe_entry_counts(entry) || observation.commit == NO_COMMIT ||
	    (entry->start.clean && !search->options.clean_checkout) ||
	    (observation.old_recipe && result->verdict == VERDICT_SKIP))
		return;
	if (search->side && search->side->inverted)
		invert(&observation);
	plan_observe(search->plan, &observation);
	search->build_seconds += observation.build_seconds;
	search->run_seconds += observation.run_seconds;
	if (!search->runs || observation.run_seconds < search->fastest_run)
		search->fastest_run = observation.run_seconds;
	search->builds += !observation.repeat;
	search->runs++;
}

/*
 * Whether the commit had that verdict before the ends were last marked. If it
 * had both, the test is flaky, and dropping one kind would skew its rate.
 */
static bool was_seen(const struct search_journal *journal,
		     const struct oid *commit, enum verdict verdict)
{
	for (size_t i = 0; i < journal->probes_before_ends; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (oid_equal(&entry->start.commit, commit) &&
		    search_journal_is_evidence(journal, entry) &&
		    entry->result.verdict == verdict)
			return true;
	}
	return false;
}

/* A later mark or answer overrules a verdict, and a later repair a skip. */
static bool is_overruled(const struct search *search,
			 const struct probe_entry *entry)
{
	const struct search_journal *journal = &search->session->journal;
	const struct oid *commit = &entry->start.commit;
	const struct probe_entry *opposite = answers_find_opposite(journal,
								   entry);
	size_t subject = search_commit_of(search, entry);

	if (opposite && opposite > entry)
		return true;
	if (subject != NO_COMMIT && entry->result.verdict == VERDICT_SKIP &&
	    repairs_came_since(&search->repairs, subject, entry))
		return true;
	if (failure_is_superseded(search, entry))
		return true;
	if (search->side || entry->start.serial > journal->probes_before_ends)
		return false;
	if (entry->result.verdict == VERDICT_BAD)
		return oid_list_contains(&journal->ends.good, commit) &&
		       !was_seen(journal, commit, VERDICT_GOOD);
	return oid_equal(&journal->ends.bad, commit) &&
	       !was_seen(journal, commit, VERDICT_BAD);
}

static void replay_without(struct search *search,
			   const struct probe_entry *newest)
{
	const struct search_journal *journal = &search->session->journal;
	struct plan_notice heard_before;

	plan_free(search->plan);
	failure_load(search);
	set_options(search);
	set_rebuild_options(search);
	repairs_load(&search->repairs, journal, &search->range);
	search->builds = search->runs = 0;
	search->build_seconds = search->run_seconds = 0;
	search->plan = plan_new(&search->range.graph, &search->options);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (&journal->probe[i] != newest &&
		    !is_overruled(search, &journal->probe[i]))
			search_observe(search, &journal->probe[i]);
	}
	while (plan_take_notice(search->plan, &heard_before))
		continue;
}

void search_replay(struct search *search)
{
	replay_without(search, NULL);
}

void search_take_probe(struct search *search, const struct probe_entry *entry)
{
	if (failure_learn(search, entry))
		replay_without(search, entry);
	search_observe(search, entry);
}

static void unload(struct search *search)
{
	plan_free(search->plan);
	search->plan = NULL;
	releases_release(&search->releases);
	commit_range_release(&search->range);
	commit_range_release(&search->original);
}

/* range.svg keeps the scale of the original range. */
static int load_original(struct search *search,
			 struct commit_range_query *query)
{
	const struct search_journal *journal = &search->session->journal;

	if (search->original.inside ||
	    (oid_equal(&journal->original.bad, &search_get_ends(search)->bad) &&
	     journal->original.commits == search->range.inside))
		return 0;
	query->ends = &journal->original;
	query->paths = NULL;
	query->exact = false;
	return commit_range_load(&search->original, search->session->repo,
				 query);
}

static int load_bisection(struct search *search)
{
	struct session *session = search->session;
	struct search_ends ends = { .commits = 0 };
	struct commit_range_query query = {
		.ends = &ends,
		.first_parent = session->journal.start.first_parent,
		.paths = &session->bisection.paths,
		.exact = search->exact,
	};
	int ret = 0;

	marks_read_ends(session, &ends);
	if (!search->range.inside)
		ret = commit_range_load(&search->range, session->repo, &query);
	ends.commits = search->range.inside;
	if (!ret)
		ret = marks_record_ends(session, &ends);
	if (!ret)
		ret = load_original(search, &query);
	if (!ret)
		ret = skips_flag(session, &search->range);
	marks_flag_user_skips(session, &search->range);
	oid_list_release(&ends.good);
	return ret;
}

static int load_side(struct search *search)
{
	const struct commit_range_query query = {
		.ends = &search->side->ends,
		.first_parent = search->side->first_parent,
		.exact = search->exact,
	};
	struct commit_range_query whole = {
		.first_parent = search->session->journal.start.first_parent
	};

	if (commit_range_load(&search->range, search->repo, &query) < 0)
		return -1;
	return search->session->journal.original.good.nr ?
		       load_original(search, &whole) :
		       0;
}

int search_load(struct search *search)
{
	const struct side_search *side = search->side;

	search->repo = side && side->repo ? side->repo : search->session->repo;
	if (search->plan)
		unload(search);
	if (search->session->of_versions)
		commit_range_of_versions(&search->range,
					 &search->session->versions);
	else if (side ? load_side(search) : load_bisection(search))
		return -1;
	if (search->pool && !(side && side->prepare) &&
	    prebuilt_flag_commits(search) < 0)
		return -1;
	if (hunted_update(search->session) < 0)
		return -1;
	search_replay(search);
	return weigh_load(search);
}

void search_release(struct search *search)
{
	unload(search);
	known_failure_release(&search->failure);
	oid_list_release(&search->examined);
	free(search->why_not_older);
	repairs_release(&search->repairs);
	weights_release(&search->weights);
	oid_list_release(&search->prebuilt);
	free(search->picks);
	free(search->option_words);
}

enum rebuild search_rebuild(const struct search *search)
{
	enum pool_place place = search->pool->options.place;

	if (search->options.no_rebuild || place == POOL_AS_IS)
		return REBUILD_NONE;
	if (place == POOL_WORKTREES || search->options.clean_checkout)
		return REBUILD_CLEAN;
	return REBUILD_IN_PLACE;
}
