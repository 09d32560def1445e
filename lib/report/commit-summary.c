#include "base/compat.h"
#include "base/text.h"
#include "report/commit-summary.h"
#include "report/markup.h"
#include "report/phrases.h"

#define AUTHOR_WIDTH 40
#define SUBJECT_WIDTH 100

const struct commit_info *commit_summaries_find(
	struct commit_summaries *summaries, const struct oid *commit)
{
	size_t number;

	if (!summaries->repo || !oid_is_set(commit))
		return NULL;
	number = strset_add(&summaries->ids, commit->hex);
	if (number == summaries->nr) {
		struct commit_info *info = ARRAY_PUSH(
			summaries->info, summaries->nr, summaries->alloc);
		struct oid found;

		if (commit_lookup(summaries->repo, commit->hex, &found) > 0 &&
		    commit_read(summaries->repo, commit, info) < 0)
			commit_info_release(info);
	}
	return summaries->info[number].subject ? &summaries->info[number] :
						 NULL;
}

void commit_summaries_add_markdown(struct strbuf *out,
				   struct commit_summaries *summaries,
				   const struct oid *commit, bool with_subject)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       commit);

	if (oid_is_set(commit))
		strbuf_addf(out, "`%.*s`", OID_SHORT, commit->hex);
	if (!info)
		return;
	strbuf_addch(out, ' ');
	phrase_add_date(out, info->time, false);
	strbuf_addch(out, ' ');
	markup_add_text(out, info->author, AUTHOR_WIDTH);
	if (with_subject) {
		strbuf_addstr(out, ": ");
		markup_add_text(out, info->subject, SUBJECT_WIDTH);
	}
}

static double day_of(struct commit_summaries *summaries,
		     const struct oid *commit)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       commit);

	return info ? (double)info->time / (24 * 60 * 60) : NAN;
}

void commit_summaries_add_span(struct strbuf *out,
			       struct commit_summaries *summaries,
			       const struct oid *good, const struct oid *bad,
			       uint64_t commits)
{
	double days = fabs(day_of(summaries, bad) - day_of(summaries, good));

	if (!isnan(days))
		strbuf_addf(out, "%.*f days%s", days < 9.95, days,
			    commits ? ", " : "");
	if (commits)
		strbuf_addf(out, "%" PRIu64 " commit%s", commits,
			    plural(commits));
}

void commit_summaries_release(struct commit_summaries *summaries)
{
	for (size_t i = 0; i < summaries->nr; i++)
		commit_info_release(&summaries->info[i]);
	free(summaries->info);
	strset_release(&summaries->ids);
	memset(summaries, 0, sizeof(*summaries));
}
