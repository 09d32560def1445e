#ifndef REPORT_COMMIT_SUMMARY_H
#define REPORT_COMMIT_SUMMARY_H

#include "base/strset.h"
#include "git/commit.h"
#include "report/json.h"

struct commit_summary {
	struct commit_info info;

	/* These cost a process, so they are read when they are asked for. */
	char *shown, *release;
	bool knows_release, has_releases;
};

/* A cache of the metadata of commits in reports. Zero-initialize it. */
struct commit_summaries {
	struct repo *repo; /* set by the caller; may be NULL */
	struct strset ids;
	struct commit_summary *v; /* by the number in `ids` */
	size_t nr, alloc;
};

/*
 * A commit's metadata, which lasts until the next call. NULL, without a
 * message, for an unset id and for a commit that has been pruned since.
 */
const struct commit_info *commit_summaries_find(
	struct commit_summaries *summaries, const struct oid *commit);

/* The commit as commit_show() has it, not yet escaped; "" if it is unknown. */
const char *commit_summaries_show(struct commit_summaries *summaries,
				  const struct oid *commit);

/*
 * Set `*name` to the first release that has the commit, or to NULL. Returns
 * whether the project has any release.
 */
bool commit_summaries_first_release(struct commit_summaries *summaries,
				    const struct oid *commit,
				    const char **name);

/*
 * A temporary string of Markdown: its short id, its date, and `width` columns
 * of its subject.
 */
const char *commit_markdown(struct commit_summaries *summaries,
			    const struct oid *commit, size_t width);

/* "12 days, 64 commits", or as much as is known, as a temporary string. */
const char *span_text(struct commit_summaries *summaries,
		      const struct oid *good, const struct oid *bad,
		      uint64_t commits);

void commit_summaries_release(struct commit_summaries *summaries);

/* What reports say of a culprit. The text is escaped for a terminal. */

/* Append the commit as "git show --stat" has it; `fd` is for colour, or -1. */
void culprit_add_commit(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct oid *culprit);

/* Append the lines "first release: ..." and, unless `is_fix`, "Fixes: ...". */
void culprit_add_references(struct strbuf *out,
			    struct commit_summaries *summaries,
			    const struct oid *culprit, bool is_fix);

/* Add "first_release" and "fixes" to an open JSON object. */
void culprit_add_json(struct json *json, struct commit_summaries *summaries,
		      const struct oid *culprit, bool is_fix);

#endif /* REPORT_COMMIT_SUMMARY_H */
