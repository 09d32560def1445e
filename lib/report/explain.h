#ifndef REPORT_EXPLAIN_H
#define REPORT_EXPLAIN_H

#include "report/json.h"
#include "store/search-journal.h"

/* A submodule or pinned package whose version the essential hunks change. */
struct dependency {
	char *name; /* a submodule's is its path */
	char *file; /* the file that pins it; NULL for a submodule */
	char *old, *new; /* NULL if it was added, or removed */

	bool has_commits;
	struct oid_list commits; /* upstream, between the two, oldest first */
	struct oid culprit; /* in a submodule */
};

/* What "explain" found. Its sentences are in the result's `details`. */
struct explanation {
	uint64_t essential, total; /* hunks */
	struct strbuf patch;
	char *patch_file;

	struct oid partner;
	struct oid_list clash; /* none, or one from each side of a merge */

	struct dependency *dependency;
	size_t dependency_nr, dependency_alloc;
};

#define EXPLANATION_INIT             \
	{                            \
		.patch = STRBUF_INIT \
	}

/* Append a dependency, with copies of the strings. */
struct dependency *explanation_add_dependency(struct explanation *explanation,
					      const char *name,
					      const char *file, const char *old,
					      const char *new);
void explanation_release(struct explanation *explanation);

/*
 * Print the patch on stdout, and the sentences on stderr. Returns 0, or -1
 * after an error message.
 */
int explanation_print(const struct explanation *explanation,
		      const struct search_result *result);

/* Add its members to an open JSON object. */
void explanation_add_json(struct json *json,
			  const struct explanation *explanation);

#endif /* REPORT_EXPLAIN_H */
