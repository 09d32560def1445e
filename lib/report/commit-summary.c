#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "git/tag-list.h"
#include "report/commit-summary.h"
#include "report/markup.h"
#include "report/phrases.h"

static struct commit_summary *find(struct commit_summaries *summaries,
				   const struct oid *commit)
{
	size_t number;

	if (!summaries->repo || !oid_is_set(commit) || commit->version)
		return NULL;
	number = strset_add(&summaries->ids, commit->hex);
	if (number == summaries->nr) {
		struct commit_summary *added = ARRAY_PUSH(
			summaries->v, summaries->nr, summaries->alloc);
		struct oid found;

		if (commit_lookup(summaries->repo, commit->hex, &found) > 0 &&
		    commit_read(summaries->repo, commit, &added->info) < 0)
			commit_info_release(&added->info);
	}
	return summaries->v[number].info.subject ? &summaries->v[number] : NULL;
}

const struct commit_info *commit_summaries_find(
	struct commit_summaries *summaries, const struct oid *commit)
{
	const struct commit_summary *summary = find(summaries, commit);

	return summary ? &summary->info : NULL;
}

const char *commit_summaries_show(struct commit_summaries *summaries,
				  const struct oid *commit)
{
	struct commit_summary *summary = find(summaries, commit);
	struct strbuf text = STRBUF_INIT;

	if (summary && !summary->shown) {
		(void)commit_show(summaries->repo, commit, &text);
		summary->shown = strbuf_detach(&text);
	}
	return summary ? summary->shown : "";
}

bool commit_summaries_first_release(struct commit_summaries *summaries,
				    const struct oid *commit, const char **name)
{
	struct commit_summary *summary = find(summaries, commit);

	if (summary && !summary->knows_release) {
		summary->knows_release = true;
		summary->has_releases =
			release_find_first(summaries->repo, &summary->info,
					   &summary->release) > 0;
	}
	*name = summary ? summary->release : NULL;
	return summary && summary->has_releases;
}

const char *commit_markdown(struct commit_summaries *summaries,
			    const struct oid *commit, size_t width)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       commit);

	if (commit->version)
		return markup_text(commit->version,
				   width ? width : WHOLE_WIDTH);
	if (!info)
		return oid_is_set(commit) ? tempfmt("`%s`", oid_short(commit)) :
					    "";
	return tempfmt("`%s` %s %s", oid_short(commit),
		       date_text(info->time, false),
		       markup_text(info->subject, width));
}

static double day_of(struct commit_summaries *summaries,
		     const struct oid *commit)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       commit);

	return info ? (double)info->time / (24 * 60 * 60) : NAN;
}

const char *span_text(struct commit_summaries *summaries,
		      const struct oid *good, const struct oid *bad,
		      uint64_t commits)
{
	double days = fabs(day_of(summaries, bad) - day_of(summaries, good));
	const char *count = commits ? count_text(commits, bad->version ?
								  "version" :
								  "commit") :
				      "";

	if (isnan(days))
		return count;
	return tempfmt("%.*f days%s%s", days < 9.95, days, commits ? ", " : "",
		       count);
}

void commit_summaries_release(struct commit_summaries *summaries)
{
	for (size_t i = 0; i < summaries->nr; i++) {
		commit_info_release(&summaries->v[i].info);
		free(summaries->v[i].shown);
		free(summaries->v[i].release);
	}
	free(summaries->v);
	strset_release(&summaries->ids);
	memset(summaries, 0, sizeof(*summaries));
}

/* What Linux and most other projects ask for in a "Fixes:" line. */
#define FIXES_DIGITS 12

void culprit_add_commit(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct oid *culprit)
{
	const char *shown = commit_summaries_show(summaries, culprit);

	color_add(out, fd, fd < 0 ? COLOR_NONE : COLOR_YELLOW,
		  tempfmt("commit %s", culprit->hex));
	shown += strcspn(shown, "\n");
	text_add_visible_lines(out, shown, strlen(shown));
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
}

/* A temporary string; NULL if the commit cannot be read. */
static const char *fixes_line(struct commit_summaries *summaries,
			      const struct oid *culprit)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       culprit);

	return info ? tempfmt("Fixes: %.*s (\"%s\")", FIXES_DIGITS,
			      culprit->hex, info->subject) :
		      NULL;
}

void culprit_add_references(struct strbuf *out,
			    struct commit_summaries *summaries,
			    const struct oid *culprit, bool is_fix)
{
	const char *release, *fixes;

	if (commit_summaries_first_release(summaries, culprit, &release))
		strbuf_addf(out, "first release: %s\n",
			    text_visible(release ? release : "none yet"));
	if (!is_fix && (fixes = fixes_line(summaries, culprit)))
		text_add_line(out, fixes);
}

void culprit_add_json(struct json *json, struct commit_summaries *summaries,
		      const struct oid *culprit, bool is_fix)
{
	const char *release;

	(void)commit_summaries_first_release(summaries, culprit, &release);
	json_string(json, "first_release", release);
	json_string(json, "fixes",
		    is_fix ? NULL : fixes_line(summaries, culprit));
}
