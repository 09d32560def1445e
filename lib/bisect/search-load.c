#include "base/compat.h"
#include "base/alloc.h"
#include "bisect/prebuilt.h"
#include "bisect/search.h"
#include "session/marks.h"
#include "session/search-options.h"

static void set_options(struct hunt *hunt)
{
	const struct ledger *ledger = &hunt->session->ledger;
	const struct search_tuning *tuning = &ledger->tuning;
	struct plan_options *options = &hunt->options;

	options->confirm = tuning_confirm(tuning);
	options->flaky = tuning->flaky	  ? FLAKY_ALWAYS :
			 tuning->no_flaky ? FLAKY_NEVER :
					    FLAKY_AUTO;
	options->confidence = tuning_confidence(tuning);
	options->max_runs = tuning->max_runs;
	options->any_failure = tuning->any_failure;
	options->ancestry_path = (!hunt->side && ledger->start.ancestry_path) ||
				 oid_is_set(&hunt->root);
	options->measure = hunt->session->recipe.has_open_measure;
	options->jobs = hunt->pool ? hunt->pool->options.jobs : 1;
}

const struct search_ends *hunt_ends(const struct hunt *hunt)
{
	return hunt->side ? &hunt->side->ends : &hunt->session->ledger.ends;
}

size_t hunt_subject(const struct hunt *hunt, const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;
	const char *tag = hunt->side && hunt->side->tag ? hunt->side->tag : "";

	if (start->manual || strcmp(start->tag ? start->tag : "", tag))
		return NO_COMMIT;
	return revs_find(&hunt->range, oid_is_set(&start->stands_for) ?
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

void hunt_observe(struct hunt *hunt, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	struct observation observation = {
		.commit = hunt_subject(hunt, entry),
		.verdict = result->verdict,
		.signature = result->signature,
		.fresh = result->fresh,
		.repeat = entry->start.repeat,
		.old_recipe = ledger_is_outdated(&hunt->session->ledger, entry),
		.build_seconds = result->build_seconds,
		.run_seconds = fmax(0, result->seconds - result->build_seconds),
		.has_value = result->has_value,
		.value = result->value,
	};

	if (!probe_entry_counts(entry) || observation.commit == NO_COMMIT ||
	    (observation.old_recipe && result->verdict == VERDICT_SKIP))
		return;
	if (hunt->side && hunt->side->inverted)
		invert(&observation);
	plan_observe(hunt->plan, &observation);
	hunt->build_seconds += observation.build_seconds;
	hunt->run_seconds += observation.run_seconds;
	hunt->builds += !observation.repeat;
	hunt->runs++;
}

/* A later mark of the user's replaces our word, and a later repair a skip. */
static bool is_overruled(const struct hunt *hunt,
			 const struct probe_entry *entry)
{
	const struct ledger *ledger = &hunt->session->ledger;
	const struct oid *commit = &entry->start.commit;
	size_t subject = hunt_subject(hunt, entry);

	if (subject != NO_COMMIT && entry->result.verdict == VERDICT_SKIP &&
	    repairs_came_since(&hunt->repairs, subject, entry))
		return true;
	if (hunt->side || entry->start.serial > ledger->probes_before_ends)
		return false;
	if (entry->result.verdict == VERDICT_BAD)
		return oid_list_contains(&ledger->ends.good, commit);
	return oid_equal(&ledger->ends.bad, commit);
}

void hunt_replay(struct hunt *hunt)
{
	const struct ledger *ledger = &hunt->session->ledger;
	struct plan_notice heard_before;

	plan_free(hunt->plan);
	set_options(hunt);
	repairs_load(&hunt->repairs, ledger, &hunt->range);
	hunt->builds = hunt->runs = 0;
	hunt->build_seconds = hunt->run_seconds = 0;
	hunt->plan = plan_new(&hunt->range.graph, &hunt->options);
	for (size_t i = 0; i < ledger->probe_nr; i++) {
		if (!is_overruled(hunt, &ledger->probe[i]))
			hunt_observe(hunt, &ledger->probe[i]);
	}
	while (plan_take_notice(hunt->plan, &heard_before))
		continue;
}

static void unload(struct hunt *hunt)
{
	plan_free(hunt->plan);
	hunt->plan = NULL;
	revs_release(&hunt->range);
	revs_release(&hunt->original);
}

/* The picture keeps the scale that it started with. */
static int load_original(struct hunt *hunt, struct revs_query *query)
{
	const struct ledger *ledger = &hunt->session->ledger;

	if (hunt->original.inside ||
	    (oid_equal(&ledger->original.bad, &hunt_ends(hunt)->bad) &&
	     ledger->original.commits == hunt->range.inside))
		return 0;
	query->ends = &ledger->original;
	query->paths = NULL;
	query->exact = false;
	return revs_load(&hunt->original, hunt->session->repo, query);
}

static int load_bisection(struct hunt *hunt)
{
	struct session *session = hunt->session;
	struct search_ends ends = { .commits = 0 };
	struct revs_query query = {
		.ends = &ends,
		.first_parent = session->ledger.start.first_parent,
		.paths = &session->bisection.paths,
		.exact = hunt->exact,
	};
	int ret = 0;

	marks_read_ends(session, &ends);
	if (!hunt->range.inside)
		ret = revs_load(&hunt->range, session->repo, &query);
	ends.commits = hunt->range.inside;
	if (!ret)
		ret = marks_record_ends(session, &ends);
	if (!ret)
		ret = load_original(hunt, &query);
	marks_flag_user_skips(session, &hunt->range);
	oid_list_release(&ends.good);
	return ret;
}

static int load_side(struct hunt *hunt)
{
	const struct revs_query query = {
		.ends = &hunt->side->ends,
		.first_parent = hunt->side->first_parent,
		.exact = hunt->exact,
	};
	struct revs_query whole = {
		.first_parent = hunt->session->ledger.start.first_parent
	};

	if (revs_load(&hunt->range, hunt->repo, &query) < 0)
		return -1;
	return hunt->session->ledger.original.good.nr ?
		       load_original(hunt, &whole) :
		       0;
}

int hunt_load(struct hunt *hunt)
{
	const struct side_search *side = hunt->side;

	hunt->repo = side && side->repo ? side->repo : hunt->session->repo;
	if (hunt->plan)
		unload(hunt);
	if (side ? load_side(hunt) : load_bisection(hunt))
		return -1;
	if (hunt->pool && !(side && side->prepare) &&
	    cheap_flag_commits(hunt) < 0)
		return -1;
	hunt_replay(hunt);
	return 0;
}

void hunt_release(struct hunt *hunt)
{
	unload(hunt);
	repairs_release(&hunt->repairs);
	oid_list_release(&hunt->cheap);
	free(hunt->picks);
	free(hunt->option_words);
}
