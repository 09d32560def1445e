#ifndef PLAN_GRAPH_H
#define PLAN_GRAPH_H

/*
 * The commits of a search, by number. Each comes before its parents, so commit
 * 0 is the bad end. Zeroes are an empty graph.
 */

#define BAD_END 0
#define NO_COMMIT SIZE_MAX

enum commit_flag {
	/*
	 * Not in the range, but a parent of a commit in it: a good end or an
	 * ancestor of one. It is presumed good, and has no parents here.
	 */
	COMMIT_OUTSIDE = 1 << 0,

	/* Outside, and marked good by the user. */
	COMMIT_GOOD_END = 1 << 1,

	/* Outside, and a merge base with a good end on another branch. */
	COMMIT_MERGE_BASE = 1 << 2,

	/* A good end or a merge base. */
	COMMIT_ANCHOR = COMMIT_GOOD_END | COMMIT_MERGE_BASE,
	/* The user said to skip it. */
	COMMIT_USER_SKIP = 1 << 3,

	/* The user named paths, and it touches none of them. */
	COMMIT_OFF_PATHS = 1 << 4,

	/* Its build can be restored or fetched. This may change in a search. */
	COMMIT_PREBUILT = 1 << 5,

	/* The user asked for releases first, and it is none. */
	COMMIT_UNTAGGED = 1 << 6,

	/* A good end that was marked along the way, and may be a slip. */
	COMMIT_LATER_MARK = 1 << 7,
};

struct graph {
	size_t nr;
	unsigned char *flags; /* of each commit */

	/* Commit c's parents: parent[start[c]] up to parent[start[c + 1]]. */
	uint32_t *start, *parent;

	/* One for each commit, 1 on average; or NULL. See weights.h. */
	double *weight;

	size_t flags_alloc, start_alloc, parent_alloc;
};

/* Append a commit, and return its number. */
size_t graph_add_commit(struct graph *graph, unsigned flags);

/* Give the commit added last a parent, which may be added later. */
void graph_add_parent(struct graph *graph, size_t parent);

void graph_release(struct graph *graph);

static inline size_t graph_parent_nr(const struct graph *graph, size_t commit)
{
	return graph->start[commit + 1] - graph->start[commit];
}

bool graph_is_parent(const struct graph *graph, size_t commit, size_t child);

/* Loop with `p`, a `const uint32_t *`, over the parents of `commit`. */
#define for_each_parent(p, graph, commit)                    \
	for ((p) = (graph)->parent + (graph)->start[commit]; \
	     (p) < (graph)->parent + (graph)->start[(commit) + 1]; (p)++)

/*
 * `bits` has a byte for each commit. Pass `bit` on from the commits that have
 * it to all their ancestors, or to all their descendants.
 */
void graph_spread_down(const struct graph *graph, unsigned char *bits,
		       unsigned bit);
void graph_spread_up(const struct graph *graph, unsigned char *bits,
		     unsigned bit);

/* Take the bits in `mask` away from every commit. */
void graph_clear_bits(const struct graph *graph, unsigned char *bits,
		      unsigned mask);

/*
 * Exact sums over each commit's ancestors, in about linear time.
 *
 * A commit's ancestors are those of one parent, called its base, plus what the
 * other parents of a merge bring in. The base is the deepest parent, so that
 * the remainder is small (usually a topic branch). It is computed once.
 */
struct ancestor_counts {
	uint32_t *base; /* of each commit; for a root, the number of commits */

	/* `merge` brings in the commits from `from` up to, but not, `to`. */
	struct merged_span {
		uint32_t merge, from, to;
	} * span;
	size_t span_nr, span_alloc;
};

void ancestor_counts_init(struct ancestor_counts *ancestors,
			  const struct graph *graph);
void ancestor_counts_release(struct ancestor_counts *ancestors);

/*
 * Replace the weight of each commit from `from` up to, but not, `to` with the
 * total for it and its ancestors. Other commits weigh nothing, and their
 * entries are not touched.
 */
void ancestor_counts_sum(const struct ancestor_counts *ancestors,
			 double *weight, size_t from, size_t to);

#endif /* PLAN_GRAPH_H */
