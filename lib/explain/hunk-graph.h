#ifndef EXPLAIN_HUNK_GRAPH_H
#define EXPLAIN_HUNK_GRAPH_H

#include "base/strvec.h"
#include "explain/hunks.h"
#include "reduce/subset.h"

/*
 * Initialize `graph` with the hunks that seem to need each other to build:
 *
 * - one that adds a use of a name needs one that adds its definition;
 * - one that removes a definition needs those that remove its uses;
 * - a function whose first line changes counts as removed, and added;
 * - the two halves of a definition that moves need each other;
 * - one that opens a bracket and one that closes it need each other.
 */
void hunk_graph_init(struct unit_graph *graph, const struct hunks *hunks);

/*
 * Put the graph's files in order: the `suspects`, then sources before tests and
 * documents, and those with more hunks first.
 */
void hunk_graph_rank_files(struct unit_graph *graph, const struct hunks *hunks,
			   const struct strvec *suspects);

#endif /* EXPLAIN_HUNK_GRAPH_H */
