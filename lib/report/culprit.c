#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "report/culprit.h"

/* What Linux and most other projects ask for in a "Fixes:" line. */
#define FIXES_DIGITS 12

void culprit_add_commit(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct oid *culprit)
{
	const char *shown = commit_summaries_show(summaries, culprit);
	char *heading = xstrfmt("commit %s", culprit->hex);

	color_add(out, fd, fd < 0 ? COLOR_NONE : COLOR_YELLOW, heading);
	shown += strcspn(shown, "\n");
	text_add_visible_lines(out, shown, strlen(shown));
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
	free(heading);
}

/* The line, to be freed; NULL if the commit cannot be read. */
static char *fixes_line(struct commit_summaries *summaries,
			const struct oid *culprit)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       culprit);

	return info ? xstrfmt("Fixes: %.*s (\"%s\")", FIXES_DIGITS,
			      culprit->hex, info->subject) :
		      NULL;
}

void culprit_add_references(struct strbuf *out,
			    struct commit_summaries *summaries,
			    const struct oid *culprit)
{
	char *fixes = fixes_line(summaries, culprit);
	const char *release;

	if (commit_summaries_first_release(summaries, culprit, &release))
		strbuf_addf(out, "first release: %s\n",
			    text_visible(release ? release : "none yet"));
	if (fixes)
		text_add_line(out, fixes);
	free(fixes);
}

void culprit_add_json(struct json *json, struct commit_summaries *summaries,
		      const struct oid *culprit)
{
	char *fixes = fixes_line(summaries, culprit);
	const char *release;

	(void)commit_summaries_first_release(summaries, culprit, &release);
	json_string(json, "first_release", release);
	json_string(json, "fixes", fixes);
	free(fixes);
}
