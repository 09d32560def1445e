/* Search a real history for the culprits that its "Fixes:" trailers name. */

#include "base/compat.h"
#include "base/strset.h"
#include "judge/file-kind.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "plan/weights.h"
#include "sim.h"

static const char usage[] =
	"usage: sim-fixes <repository> <searches for the other methods> <pairs\n"
	"reads: <fix> <culprit>, a line for each trailer\n"
	"prints: <row> <searches> <mean cost> <worst cost> <wrong answers>";

#define WINDOW 512
#define WINDOW_SLACK 64

struct commit {
	struct oid oid;
	struct oid_list parents;
	size_t entry; /* the place on the first-parent line that brings it in */
	size_t number; /* in the current window */
	bool was_culprit;
	double size;
	struct strvec paths;
	char *most_changed; /* of its source files; or NULL */
};

struct history {
	struct repo repo;
	struct strset names; /* numbered as `commit` is, children first */
	struct commit *commit;
	size_t nr, alloc;

	/* By place on the line, oldest first: its commit, and its ancestors. */
	size_t *line, *ancestors, line_nr;

	size_t *reading; /* the commits whose diffs are being read */
};

static struct commit *find(const struct history *history, const struct oid *oid)
{
	size_t at = strset_find(&history->names, oid->hex);

	return at == STRSET_ABSENT ? NULL : &history->commit[at];
}

static bool take_commit(const struct rev_list_entry *entry, void *data)
{
	struct history *history = data;
	struct commit *commit = ARRAY_PUSH(history->commit, history->nr,
					   history->alloc);

	strset_add(&history->names, entry->oid.hex);
	*commit = (struct commit){ .oid = entry->oid,
				   .entry = SIZE_MAX,
				   .size = SIZE_UNKNOWN };
	for (size_t i = 0; i < entry->parents.nr; i++)
		oid_list_push(&commit->parents, &entry->parents.v[i]);
	return true;
}

static struct commit *first_parent(const struct history *history,
				   const struct commit *commit)
{
	return commit->parents.nr ? find(history, commit->parents.v) : NULL;
}

static void read_history(struct history *history, const char *dir)
{
	struct rev_list_query query = { .topo_order = true };
	struct commit *commit;
	size_t place;

	/* Only the current directory may be a bare repository. */
	if (chdir(dir) < 0)
		exit(-error_errno("cannot enter '%s'", dir));
	if (repo_require(&history->repo, NULL) < 0 ||
	    commit_resolve(&history->repo, "HEAD", &query.tip) < 0 ||
	    rev_list(&history->repo, &query, take_commit, history) < 0 ||
	    !history->commit)
		exit(1);
	for (commit = history->commit; commit;
	     commit = first_parent(history, commit))
		history->line_nr++;
	history->line = xcalloc(history->line_nr, sizeof(size_t));
	history->ancestors = xcalloc(history->line_nr, sizeof(size_t));
	place = history->line_nr;
	for (commit = history->commit; commit;
	     commit = first_parent(history, commit))
		history->line[commit->entry = --place] =
			(size_t)(commit - history->commit);
	for (size_t c = 0; c < history->nr; c++) {
		commit = &history->commit[c];
		history->ancestors[commit->entry]++;
		for (size_t i = 0; i < commit->parents.nr; i++) {
			struct commit *parent = find(history,
						     &commit->parents.v[i]);

			if (parent->entry > commit->entry)
				parent->entry = commit->entry;
		}
	}
	for (place = 1; place < history->line_nr; place++)
		history->ancestors[place] += history->ancestors[place - 1];
}

static bool take_changes(size_t index, const struct changed_file *files,
			 size_t nr, void *data)
{
	struct history *history = data;
	struct commit *commit = &history->commit[history->reading[index]];
	uint64_t most = 0;

	commit->size = commit_size(files, nr);
	for (size_t i = 0; i < nr; i++) {
		if (file_kind_of(files[i].path) > FILE_HEADER)
			continue;
		strvec_push(&commit->paths, files[i].path);
		if (files[i].added + files[i].deleted <= most)
			continue;
		most = files[i].added + files[i].deleted;
		xstrset(&commit->most_changed, files[i].path);
	}
	return true;
}

/* Read those of the `nr` commits in `wanted` that have not been read. */
static void read_changes(struct history *history, const size_t *wanted,
			 size_t nr)
{
	struct oid_list commits = OID_LIST_INIT, parents = OID_LIST_INIT;

	history->reading = xcalloc(nr, sizeof(size_t));
	for (size_t i = 0; i < nr; i++) {
		const struct commit *commit = &history->commit[wanted[i]];

		if (commit->size >= 0 || commit->parents.nr != 1)
			continue;
		history->reading[commits.nr] = wanted[i];
		oid_list_push(&commits, &commit->oid);
		oid_list_push(&parents, commit->parents.v);
	}
	if (commits_read_changes(&history->repo, &commits, &parents,
				 take_changes, history) < 0)
		exit(1);
	free(history->reading);
	oid_list_release(&commits);
	oid_list_release(&parents);
}

/* The range between two commits of the first-parent line. */
struct window {
	size_t member[WINDOW + WINDOW_SLACK], nr;
	struct world world;
};

/* Of the places from `from` up to, but not, `to`. */
static size_t place_nearest(const struct history *history, size_t from,
			    size_t to, double ancestors)
{
	size_t best = from;

	for (size_t place = from; place < to; place++) {
		if (fabs((double)history->ancestors[place] - ancestors) <
		    fabs((double)history->ancestors[best] - ancestors))
			best = place;
	}
	return best;
}

static void add_parents(struct graph *graph, struct history *history,
			const struct commit *commit, size_t good,
			struct oid_list *outside, size_t inside)
{
	for (size_t i = 0; i < commit->parents.nr; i++) {
		const struct commit *parent = find(history,
						   &commit->parents.v[i]);
		size_t at = 0;

		if (parent->entry > good) {
			graph_add_parent(graph, parent->number);
			continue;
		}
		oid_list_add(outside, &parent->oid);
		while (!oid_equal(&outside->v[at], &parent->oid))
			at++;
		graph_add_parent(graph, inside + at);
	}
}

/* Put the culprit anywhere in it. Large merges may leave no such window. */
static bool open_window(struct window *window, struct history *history,
			const struct commit *culprit, uint64_t *dice)
{
	double start = fmin((double)history->ancestors[culprit->entry] - 1 -
				    (double)dice_below(dice, WINDOW),
			    (double)history->nr - WINDOW);
	size_t good = place_nearest(history, 0, culprit->entry, start);
	size_t bad = place_nearest(history, culprit->entry, history->line_nr,
				   (double)history->ancestors[good] + WINDOW);
	size_t size = history->ancestors[bad] - history->ancestors[good];
	struct oid_list outside = OID_LIST_INIT;
	struct graph graph = { 0 };

	if (!culprit->entry || size < WINDOW - WINDOW_SLACK ||
	    size > WINDOW + WINDOW_SLACK)
		return false;
	window->nr = 0;
	for (size_t c = history->line[bad]; window->nr < size; c++) {
		if (history->commit[c].entry <= good ||
		    history->commit[c].entry > bad)
			continue;
		history->commit[c].number = window->nr;
		window->member[window->nr++] = c;
	}
	oid_list_push(&outside, &history->commit[history->line[good]].oid);
	for (size_t i = 0; i < size; i++) {
		graph_add_commit(&graph, 0);
		add_parents(&graph, history,
			    &history->commit[window->member[i]], good, &outside,
			    size);
	}
	for (size_t i = 0; i < outside.nr; i++)
		graph_add_commit(&graph,
				 COMMIT_OUTSIDE | (i ? 0 : COMMIT_GOOD_END));
	oid_list_release(&outside);
	read_changes(history, window->member, window->nr);
	world_init(&window->world, &graph, *dice);
	world_plant(&window->world, culprit->number);
	return true;
}

static void weigh(struct window *window, const struct history *history,
		  const struct strvec *suspects)
{
	struct weights weights;

	weights_init(&weights, &window->world.graph);
	for (size_t c = 0; c < window->nr; c++) {
		const struct commit *commit =
			&history->commit[window->member[c]];

		weights.size[c] = commit->size;
		for (size_t i = 0; i < suspects->nr; i++) {
			if (strvec_contains(&commit->paths, suspects->v[i])) {
				weights_add_clue(&weights, &window->world.graph,
						 CLUE_GIVEN_PATH, c, 1);
				break;
			}
		}
	}
	weights_apply(&weights, &window->world.graph);
	weights_release(&weights);
}

/* Add a file that another commit changes; busy files are the likelier. */
static void add_wrong_file(struct strvec *suspects, const struct window *window,
			   const struct history *history,
			   const struct commit *culprit, uint64_t *dice)
{
	for (int tries = 0; tries < WINDOW; tries++) {
		const char *path = history->commit[window->member[dice_below(
							   dice, window->nr)]]
					   .most_changed;

		if (path && !strvec_contains(&culprit->paths, path)) {
			strvec_push(suspects, path);
			return;
		}
	}
}

enum method {
	METHOD_PLAIN, /* costs probes, without the ends */
	METHOD_FLAKY, /* costs runs, and 20 for each build */
	METHOD_JOBS, /* costs rounds of three probes */
	METHOD_SKIPS, /* costs probes, with 50 commits that do not build */
	METHODS
};

enum hint {
	HINT_UNWEIGHED,
	HINT_NONE,
	HINT_RIGHT,
	HINT_FIVE,
	HINT_WRONG,
	HINTS
};

struct row {
	double searches, cost, worst, wrong;
};

static void count_probe(struct world *world, const struct observation *seen)
{
	*(double *)world->data += seen->commit != BAD_END &&
				  !(world->graph.flags[seen->commit] &
				    COMMIT_OUTSIDE);
}

static void add_cost(struct row *row, double cost, bool wrong)
{
	row->searches++;
	row->cost += cost;
	row->worst = fmax(row->worst, cost);
	row->wrong += wrong;
}

static double search(struct window *window, enum method method, struct row *row)
{
	struct world *world = &window->world;
	double cost = 0;

	world->options.confirm = method == METHOD_FLAKY ? DEFAULT_CONFIRM : 0;
	world->options.flaky = method == METHOD_FLAKY ? FLAKY_ALWAYS :
							FLAKY_AUTO;
	world->options.jobs = method == METHOD_JOBS ? 3 : 1;
	world->bad_rate = method == METHOD_FLAKY ? 0.3 : 1;
	world->watch = count_probe;
	world->data = &cost;
	graph_clear_bits(&world->graph, world->bits, WORLD_BROKEN);
	if (method == METHOD_SKIPS)
		world_stretch(world, WORLD_BROKEN, window->nr / 2,
			      window->nr / 2 - 50);
	world_search(world);
	if (method == METHOD_FLAKY)
		cost = world->seconds;
	else if (method == METHOD_JOBS)
		cost = world->seconds /
		       (world->build_seconds + world->run_seconds);
	add_cost(row, cost,
		 world_blames_innocent(world) || !world_lists_culprit(world));
	return cost;
}

struct table {
	struct row row[METHODS][HINTS], once, in_source;
	size_t others; /* searches still to make by the other methods */
};

/* The right file is the one that the fix changes most, if the culprit does. */
static void try_pair(struct table *table, struct history *history,
		     const struct commit *fix, struct commit *culprit,
		     uint64_t *dice)
{
	size_t fix_number = (size_t)(fix - history->commit);
	struct window window;
	bool has_right;

	if (!open_window(&window, history, culprit, dice))
		return;
	read_changes(history, &fix_number, 1);
	has_right = fix->most_changed &&
		    strvec_contains(&culprit->paths, fix->most_changed);
	for (enum hint hint = 0; hint < HINTS; hint++) {
		size_t wrong = hint == HINT_FIVE ? 4 : hint == HINT_WRONG;
		struct strvec suspects = STRVEC_INIT;
		double cost;

		if (hint == HINT_RIGHT || hint == HINT_FIVE) {
			if (!has_right)
				continue;
			strvec_push(&suspects, fix->most_changed);
		}
		while (wrong--)
			add_wrong_file(&suspects, &window, history, culprit,
				       dice);
		if (hint != HINT_UNWEIGHED)
			weigh(&window, history, &suspects);
		cost = search(&window, METHOD_PLAIN,
			      &table->row[METHOD_PLAIN][hint]);
		if (hint == HINT_NONE && has_right)
			add_cost(&table->in_source, cost, false);
		if (hint == HINT_NONE && !culprit->was_culprit)
			add_cost(&table->once, cost, false);
		for (enum method other = 1;
		     table->others && hint != HINT_FIVE && other < METHODS;
		     other++)
			search(&window, other, &table->row[other][hint]);
		strvec_release(&suspects);
	}
	culprit->was_culprit = true;
	table->others -= table->others > 0;
	world_release(&window.world);
}

static void print_row(const char *method, const char *hint,
		      const struct row *row)
{
	if (row->searches > 0 &&
	    printf("%s-%s %.0f %.2f %.0f %.0f\n", method, hint, row->searches,
		   row->cost / row->searches, row->worst, row->wrong) < 0)
		exit(1);
}

int main(int argc, const char **argv)
{
	static const char *const methods[] = { "plain", "flaky", "jobs",
					       "skips" };
	static const char *const hints[] = { "unweighed", "none", "right",
					     "five", "wrong" };
	static struct history history;
	static struct table table;
	char fix_name[65], culprit_name[65];
	uint64_t dice = 1;

	if (argc != 3)
		die("%s", usage);
	table.others = sim_count(argv[2]);
	read_history(&history, argv[1]);
	while (scanf("%64s %64s", fix_name, culprit_name) == 2) {
		struct oid fix, culprit;

		if (commit_lookup(&history.repo, fix_name, &fix) > 0 &&
		    commit_lookup(&history.repo, culprit_name, &culprit) > 0 &&
		    find(&history, &fix) && find(&history, &culprit))
			try_pair(&table, &history, find(&history, &fix),
				 find(&history, &culprit), &dice);
	}
	for (size_t method = 0; method < METHODS; method++) {
		for (size_t hint = 0; hint < HINTS; hint++)
			print_row(methods[method], hints[hint],
				  &table.row[method][hint]);
	}
	print_row("plain", "source", &table.in_source);
	print_row("plain", "once", &table.once);
	repo_release(&history.repo);
	return 0;
}
