/* Probe the commits of a walk, and collect the changes between them. */

#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/forecast.h"
#include "pool/time-limit.h"
#include "walk/walk-internal.h"

#define PURPOSE_WALK "walk"

static size_t commit_of(const struct walker *walker,
			const struct probe_entry *entry)
{
	return commit_range_find(&walker->range, &entry->start.commit);
}

static void observe(struct walker *walker, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;

	if (search_journal_is_evidence(&walker->session->journal, entry))
		walk_observe(&walker->walk, commit_of(walker, entry),
			     result->verdict,
			     result->has_value ? result->value : NAN);
}

/* Leave out the runs of --refine, so a resumed walk finds the same changes. */
void walker_load_runs(struct walker *walker)
{
	const struct search_journal *journal = &walker->session->journal;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (!strcmp(journal->probe[i].start.purpose, PURPOSE_WALK))
			observe(walker, &journal->probe[i]);
	}
}

void walker_add_point(struct walker *walker, size_t commit)
{
	const struct search_journal *journal = &walker->session->journal;

	if (commit == NO_COMMIT || !walk_add(&walker->walk, commit))
		return;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (commit_of(walker, &journal->probe[i]) == commit)
			observe(walker, &journal->probe[i]);
	}
}

static int start_probe(struct walker *walker, size_t slot, size_t commit)
{
	struct probe_start start = {
		.commit = commit_range_oid(&walker->range, commit),
		.purpose = xstrdup(PURPOSE_WALK),
		.repeat = true, /* if the slot holds that build */
	};
	int ret;

	commit_range_set_places(&walker->range, &start);
	ret = event_stop_signal() ?
		      -1 :
		      pool_start(&walker->pool, slot, &start, NULL);
	probe_start_release(&start);
	return ret;
}

/* A slot keeps its commit for as long as that needs runs. */
static int fill_slots(struct walker *walker)
{
	size_t jobs = walker->pool.options.jobs;
	struct plan_slot *slots = xcalloc(jobs, sizeof(*slots));
	const struct slot *real = walker->pool.slot;
	int ret = 0;

	for (size_t i = 0; i < jobs; i++) {
		size_t held = commit_range_find(&walker->range, &real[i].held);

		slots[i].busy = real[i].busy || walk_wants(&walker->walk, held);
		slots[i].commit = held;
	}
	for (size_t i = 0; !ret && i < jobs; i++) {
		if (!slots[i].busy)
			slots[i].commit = walk_next(&walker->walk, slots, jobs);
		slots[i].busy = true;
		if (!real[i].busy && slots[i].commit != NO_COMMIT &&
		    !time_limit_forbids(&walker->pool, true))
			ret = start_probe(walker, i, slots[i].commit);
	}
	free(slots);
	return ret;
}

/* Each change lies between two points, and is searched for as by "run". */
static void state_refining_cost(const struct walker *walker,
				const struct probe_result *first)
{
	const struct forecast cost =
		forecast_exact(walker->range.inside / walker->walk.nr + 1);

	note("refining takes %s %.0f builds (%s) for each change",
	     first->has_value ? "at least" : "about", ceil(cost.builds),
	     duration_text(cost.builds * first->build_seconds +
			   cost.runs *
				   (first->seconds - first->build_seconds)));
}

/* Say what the rest of the walk takes, at the pace of its first probe. */
static void state_cost(struct walker *walker, const struct probe_entry *entry)
{
	const struct probe_result *first = &entry->result;
	size_t runs = walker->walk.noisy ?
			      walk_find(&walker->walk, commit_of(walker, entry))
				      ->runs :
			      1;
	size_t left = 0;
	double seconds;

	walker->stated_cost = true;
	for (size_t i = 0; i < walker->walk.nr; i++)
		left += !walker->walk.point[i].runs;
	if (!left)
		return;
	seconds = (first->build_seconds +
		   (double)runs * (first->seconds - first->build_seconds)) *
		  ceil((double)left / (double)walker->pool.options.jobs);
	progress_flush(&walker->session->progress);
	note("expect %zu more probe%s (%s %s)", left, plural(left),
	     runs > 1 ? "at least" : "about", duration_text(seconds));
	if (walker->options->refine)
		state_refining_cost(walker, first);
	time_limit_suggest(walker->session, seconds);
}

static int await_probe(struct walker *walker)
{
	const struct probe_entry *entry;

	if (pool_wait_verdict(&walker->pool, &entry) < 0)
		return -1;
	observe(walker, entry);
	/* A skip tells nothing of the pace. */
	if (!walker->first_serial && !entry->discarded &&
	    entry->result.verdict != VERDICT_SKIP)
		walker->first_serial = entry->start.serial;
	if (walker->first_serial && !walker->stated_cost &&
	    !walk_wants(&walker->walk, commit_of(walker, entry)))
		state_cost(walker, &walker->session->journal
					    .probe[walker->first_serial - 1]);
	return 0;
}

static bool wants_more(struct walker *walker)
{
	if (!walker->session->time_limit.reached)
		return walk_next(&walker->walk, NULL, 0) != NO_COMMIT ||
		       walk_review(&walker->walk);
	/* The changes so far are judged against the noise so far. */
	walk_review(&walker->walk);
	return false;
}

int walker_probe_points(struct walker *walker)
{
	do {
		if (fill_slots(walker) < 0 ||
		    (walker->pool.busy && await_probe(walker) < 0))
			return -1;
	} while (walker->pool.busy || wants_more(walker));
	progress_flush(&walker->session->progress);
	return 0;
}

/* A change of value needs a "measure" without a limit, and good commits. */
bool walker_can_refine(const struct walker *walker,
		       const struct walk_change *change)
{
	return change->of_verdict ||
	       (walker->session->recipe.has_open_measure &&
		change->verdict == VERDICT_GOOD);
}

char *walker_phrase(const struct walker *walker,
		    const struct walk_change *change)
{
	struct walk_report_change shown = { .commits = 0 };
	struct strbuf name = STRBUF_INIT;

	walker_describe(walker, change, &shown);
	walk_report_add_change(&name, walker->session->repo, &shown,
			       walker_measures_time(walker));
	return strbuf_detach(&name);
}

/* A doubtful change is kept only if --refine will check it. */
static bool is_kept(const struct walker *walker,
		    const struct walk_change *change)
{
	bool refinable = walker_can_refine(walker, change);
	char *name;

	if (!change->doubtful || (refinable && walker->options->refine &&
				  !walker->session->time_limit.reached))
		return true;
	name = walker_phrase(walker, change);
	warning("too noisy to tell: %s", name);
	if (refinable && !walker->options->refine)
		hint("--refine measures those commits side by side");
	free(name);
	return false;
}

static bool is_new_change(const struct walker *walker,
			  const struct walk_change *change)
{
	for (size_t i = 0; i < walker->finding_nr; i++) {
		const struct finding *old = &walker->finding[i];

		if ((old->seen_at == change->to &&
		     old->seen_in == change->commits) ||
		    (old->refined.candidates.nr &&
		     old->change.to == change->to))
			return false;
	}
	return true;
}

static void add_change_at(struct walker *walker, size_t commit, double least)
{
	struct finding finding = { .seen_at = commit };
	struct walk_change *change = &finding.change;

	if (!walk_change_at(&walker->walk, commit, change) ||
	    (!change->of_verdict && change->size < least) ||
	    !is_new_change(walker, change)) {
		walk_change_release(change);
		return;
	}
	finding.seen_in = change->commits;
	finding.dropped = !is_kept(walker, change);
	*ARRAY_PUSH(walker->finding, walker->finding_nr,
		    walker->finding_alloc) = finding;
}

void walker_add_changes(struct walker *walker, double least)
{
	for (size_t i = 0; i < walker->walk.nr; i++)
		add_change_at(walker, walker->walk.point[i].commit, least);
}

static int by_rank(const void *a, const void *b)
{
	return walk_change_compare(&((const struct finding *)a)->change,
				   &((const struct finding *)b)->change);
}

void walker_rank(struct walker *walker)
{
	if (walker->finding_nr)
		qsort(walker->finding, walker->finding_nr,
		      sizeof(*walker->finding), by_rank);
}

struct walk_report_row walker_row(const struct walker *walker, size_t commit)
{
	const struct walk_point *point = walk_find(&walker->walk, commit);
	struct walk_report_row row = {
		.commit = commit_range_oid(&walker->range, commit),
		.name = walker->name[commit],
		.verdict = point->verdict,
		.runs = point->runs,
		.value = walk_value(point),
	};

	row.place = commit_range_place(&walker->range, &row.commit);
	return row;
}

void walker_describe(const struct walker *walker,
		     const struct walk_change *change,
		     struct walk_report_change *shown)
{
	shown->from = walker_row(walker, change->from);
	shown->to = walker_row(walker, change->to);
	shown->commits = change->commits;
	/* With a flaky test, a row's verdict may differ from the search's. */
	shown->from.verdict = shown->to.verdict = change->verdict;
	if (change->of_verdict)
		shown->from.verdict = change->verdict == VERDICT_BAD ?
					      VERDICT_GOOD :
					      VERDICT_BAD;
}

bool walker_measures_time(const struct walker *walker)
{
	const struct search_journal *journal = &walker->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		if (journal->probe[i].result.has_value)
			return journal->probe[i].result.value_is_time;
	}
	return false;
}
