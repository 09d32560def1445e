#ifndef REPORT_COMMIT_SUMMARY_H
#define REPORT_COMMIT_SUMMARY_H

#include "base/strset.h"
#include "git/commit.h"

/* A cache of the metadata of commits in reports. Zero-initialize it. */
struct commit_summaries {
	struct repo *repo; /* set by the caller; may be NULL */
	struct strset ids;
	struct commit_info *info; /* by the number in `ids` */
	size_t nr, alloc;
};

/*
 * A commit's metadata, which lasts until the next call. NULL, without a
 * message, for an unset id and for a commit that has been pruned since.
 */
const struct commit_info *commit_summaries_find(
	struct commit_summaries *summaries, const struct oid *commit);

/* Append Markdown: its short id, date and author, and perhaps its subject. */
void commit_summaries_add_markdown(struct strbuf *out,
				   struct commit_summaries *summaries,
				   const struct oid *commit, bool with_subject);

/* Append "12 days, 64 commits", or as much of that as is known. */
void commit_summaries_add_span(struct strbuf *out,
			       struct commit_summaries *summaries,
			       const struct oid *good, const struct oid *bad,
			       uint64_t commits);

void commit_summaries_release(struct commit_summaries *summaries);

#endif /* REPORT_COMMIT_SUMMARY_H */
