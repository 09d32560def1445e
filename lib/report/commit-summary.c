#include "base/compat.h"
#include "base/alloc.h"
#include "base/text.h"
#include "report/commit-summary.h"
#include "report/markup.h"
#include "report/phrases.h"

#define AUTHOR_WIDTH 40
#define SUBJECT_WIDTH 100

const struct commit_info *captions_find(struct captions *captions,
					const struct oid *commit)
{
	size_t number;

	if (!captions->repo || !oid_is_set(commit))
		return NULL;
	number = strset_add(&captions->ids, commit->hex);
	if (number == captions->nr) {
		struct commit_info *info = ARRAY_PUSH(
			captions->info, captions->nr, captions->alloc);
		struct oid found;

		if (commit_lookup(captions->repo, commit->hex, &found) > 0 &&
		    commit_read(captions->repo, commit, info) < 0)
			commit_info_release(info);
	}
	return captions->info[number].subject ? &captions->info[number] : NULL;
}

void captions_add_markdown(struct strbuf *out, struct captions *captions,
			   const struct oid *commit, bool with_subject)
{
	const struct commit_info *info = captions_find(captions, commit);

	if (oid_is_set(commit))
		strbuf_addf(out, "`%.*s`", OID_SHORT, commit->hex);
	if (!info)
		return;
	strbuf_addch(out, ' ');
	words_add_date(out, info->time, false);
	strbuf_addch(out, ' ');
	markup_add_text(out, info->author, AUTHOR_WIDTH);
	if (with_subject) {
		strbuf_addstr(out, ": ");
		markup_add_text(out, info->subject, SUBJECT_WIDTH);
	}
}

static double day_of(struct captions *captions, const struct oid *commit)
{
	const struct commit_info *info = captions_find(captions, commit);

	return info ? (double)info->time / (24 * 60 * 60) : NAN;
}

void captions_add_span(struct strbuf *out, struct captions *captions,
		       const struct oid *good, const struct oid *bad,
		       uint64_t commits)
{
	double days = fabs(day_of(captions, bad) - day_of(captions, good));

	if (!isnan(days))
		strbuf_addf(out, "%.*f days%s", days < 9.95, days,
			    commits ? ", " : "");
	if (commits)
		strbuf_addf(out, "%" PRIu64 " commit%s", commits,
			    plural(commits));
}

void captions_release(struct captions *captions)
{
	for (size_t i = 0; i < captions->nr; i++)
		commit_info_release(&captions->info[i]);
	free(captions->info);
	strset_release(&captions->ids);
	memset(captions, 0, sizeof(*captions));
}
