#include "base/compat.h"
#include "search/search.h"
#include "base/event.h"
#include "base/units.h"
#include "judge/file-kind.h"

/* The share of a search's expected time that reading may take. */
#define READING_SHARE 0.05

/* A search that is quicker than this has nothing to gain. */
#define QUICK_SECONDS 4

/* For each commit, until we know better: counting lines; comparing paths. */
#define DIFF_SECONDS 0.001
#define PATHS_SECONDS 0.00005

/* Among more commits than this, the sizes all but average out. */
#define MOST_TO_READ 2048

/* Returns how many of them are in the range. */
static size_t take_sizes(struct search *search, const struct search_sizes *read)
{
	size_t nr = 0;

	for (size_t i = 0; i < read->commits.nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &read->commits.v[i]);

		if (commit >= search->range.inside)
			continue;
		search->weights.size[commit] = read->sizes.v[i];
		nr++;
	}
	return nr;
}

int weigh_load(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	bool is_first = !search->weights.size;
	int any;

	if (search->side || !search->repo)
		return 0;
	weights_release(&search->weights);
	weights_init(&search->weights, &search->range.graph);
	if ((any = suspects_load(search, is_first)) < 0)
		return -1;
	for (size_t i = 0; !journal->options.no_weigh && i < journal->sizes_nr;
	     i++)
		any |= take_sizes(search, &journal->sizes[i]) > 0;
	if (any)
		weights_apply(&search->weights, &search->range.graph);
	return 0;
}

/* The seconds that reading may take, by the probes so far. */
static double time_to_read(const struct search *search)
{
	double expected =
		(search->replay.build_seconds + search->replay.run_seconds) /
		(double)search->replay.options.jobs;
	struct plan_status status;

	if (search->session->journal.options.weigh)
		return HUGE_VAL;
	plan_status(search->replay.plan, &status);
	expected += replay_seconds_left(&search->replay, status.builds_left,
					status.runs_left);
	return expected < QUICK_SECONDS ? 0 : READING_SHARE * expected;
}

struct reading {
	struct search_sizes read;
	double deadline;
};

static bool take_size(size_t index, const struct changed_file *files, size_t nr,
		      void *data)
{
	struct reading *reading = data;

	reading->read.sizes.v[index] = commit_size(files, nr);
	return clock_now() < reading->deadline && !event_stop_signal();
}

/*
 * List the likely commits that we have not tried to read, each with its parent.
 * List none unless they are most of the likely ones.
 */
static void list_unread(struct search *search, struct oid_list *commits,
			struct oid_list *parents)
{
	const struct graph *graph = &search->range.graph;
	size_t likely[MOST_TO_READ], unread = 0;
	size_t nr = plan_list_likely(search->replay.plan, likely, MOST_TO_READ);

	for (size_t i = 0; i < nr; i++) {
		if (search->weights.size[likely[i]] < 0 &&
		    graph_parent_nr(graph, likely[i]) == 1)
			likely[unread++] = likely[i];
	}
	for (size_t i = 0; nr > 2 && 3 * unread > nr && i < unread; i++) {
		commit_range_push(&search->range, likely[i], commits);
		commit_range_push(&search->range,
				  graph->parent[graph->start[likely[i]]],
				  parents);
	}
}

static int read_diffs(struct search *search, double allowed)
{
	struct search_journal *journal = &search->session->journal;
	struct reading reading = { .deadline = 0 };
	struct search_sizes *read = &reading.read;
	struct oid_list parents = OID_LIST_INIT;
	double start = clock_now();
	int ret = 0;

	for (size_t i = 0; i < journal->sizes_nr; i++) {
		/* Diffs that could not be read will not be read next time. */
		if (journal->sizes[i].sizes.v[journal->sizes[i].sizes.nr - 1] <
		    0)
			return 0;
		allowed -= journal->sizes[i].seconds;
	}
	if (allowed > 0)
		list_unread(search, &read->commits, &parents);
	if (parents.nr && DIFF_SECONDS * (double)parents.nr <= allowed) {
		while (read->sizes.nr < parents.nr)
			numbers_push(&read->sizes, SIZE_UNKNOWN);
		reading.deadline = start + 2 * allowed;
		ret = commits_read_changes(search->repo, &read->commits,
					   &parents, take_size, &reading);
		read->seconds = clock_now() - start;
		ret = ret < 0 || event_stop_signal() ?
			      -1 :
			      search_journal_put(journal, RECORD_SIZES, read);
		take_sizes(search, read);
		weights_apply(&search->weights, &search->range.graph);
	}
	oid_list_release(&read->commits);
	oid_list_release(&parents);
	free(read->sizes.v);
	return ret;
}

int weigh_update(struct search *search)
{
	size_t commits = search->range.inside;
	double allowed;

	if (!search->weights.size ||
	    search->session->journal.options.no_weigh ||
	    !plan_is_choosing(search->replay.plan))
		return 0;
	allowed = time_to_read(search);

	/* Suspects can save half the probes, so they may cost more. */
	if ((commits <= MOST_TO_READ ||
	     PATHS_SECONDS * (double)commits <= 4 * allowed) &&
	    suspects_read_failure(search) < 0)
		return -1;
	return read_diffs(search, allowed);
}
