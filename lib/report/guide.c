#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/guide.h"
#include "report/phrases.h"

#define SUBJECT_WIDTH 50

static const char *age_text(double seconds)
{
	static const struct {
		const char *name;
		double seconds, from;
	} units[] = {
		{ "year", 365 * 86400.0, 2 }, { "month", 30 * 86400.0, 1 },
		{ "week", 7 * 86400.0, 1 },   { "day", 86400, 1 },
		{ "hour", 3600, 1 },	      { "minute", 60, 0 },
	};
	size_t unit = 0;
	uint64_t nr;

	/* A negative age comes from skewed dates, and would mislead. */
	if (seconds < 0)
		return "-";
	while (seconds < units[unit].seconds * units[unit].from)
		unit++;
	nr = (uint64_t)(seconds / units[unit].seconds);
	return tempfmt("%" PRIu64 " %s%s", nr, units[unit].name, plural(nr));
}

static void add_row(struct strbuf *out, struct repo *repo,
		    const struct tag *item, int64_t base_time)
{
	const struct commit_info *info = commit_find(repo, &item->commit);
	struct strbuf *subject = strbuf_temp();

	if (!info)
		return;
	if (item->name)
		strbuf_addf(subject, "%s: ", text_visible(item->name));
	text_add_visible(subject, info->subject);
	text_shorten(subject, SUBJECT_WIDTH);
	strbuf_addstr(out, "  ");
	color_add(out, STDOUT_FILENO, COLOR_YELLOW, oid_short(&info->oid));
	strbuf_addf(out, "  %s  %-10s %s (%s)\n", date_text(info->time, false),
		    age_text((double)base_time - (double)info->time),
		    subject->buf, text_visible(info->author));
}

/* With `names_base`, the list is shown even if it is empty. */
static void add_list(struct strbuf *out, struct repo *repo,
		     const struct guide_report *report,
		     const struct tag_list *list, const char *title,
		     bool names_base)
{
	const struct commit_info *base = commit_find(repo, &report->base);
	int64_t base_time = base ? base->time : 0;

	if (names_base)
		strbuf_addf(out, "\n%s, with their ages before %s:\n%s", title,
			    oid_short(&report->base),
			    list->nr ? "" : "  (none)\n");
	else if (list->nr)
		strbuf_addf(out, "\n%s:\n", title);
	for (size_t i = 0; i < list->nr; i++)
		add_row(out, repo, &list->v[i], base_time);
}

static void add_paragraph(struct strbuf *out, const char *text)
{
	if (text)
		strbuf_addf(out, "%s%s\n", out->len ? "\n" : "",
			    text_visible(text));
}

int guide_report_print(struct repo *repo, const struct guide_report *report)
{
	struct strbuf out = STRBUF_INIT;

	add_paragraph(&out, report->finding);
	if (report->older.nr || report->both_ways) {
		add_list(&out, repo, report, &report->older,
			 report->both_ways ? "OLDER commits" : "older commits",
			 true);
		add_list(&out, repo, report, &report->further, "further back",
			 false);
		add_list(&out, repo, report, &report->releases,
			 "releases, which are the likeliest to build", false);
		add_list(&out, repo, report, &report->newer, "NEWER commits",
			 report->both_ways);
	}
	add_paragraph(&out, report->lead);
	for (size_t i = 0; i < report->commands.nr; i++) {
		strbuf_addstr(&out, "    ");
		text_add_visible_lines(&out, report->commands.v[i],
				       strlen(report->commands.v[i]));
		strbuf_addch(&out, '\n');
	}
	add_paragraph(&out, report->closing);
	return message_output_release(&out);
}

static void add_list_json(struct json *json, const char *key, struct repo *repo,
			  const struct tag_list *list)
{
	json_open_array(json, key);
	for (size_t i = 0; i < list->nr; i++) {
		const struct commit_info *info =
			commit_find(repo, &list->v[i].commit);

		if (!info)
			continue;
		json_open_object(json, NULL);
		json_oid(json, "commit", &info->oid);
		json_number(json, "time", (double)info->time);
		json_string(json, "subject", info->subject);
		json_string(json, "author", info->author);
		if (list->v[i].name)
			json_string(json, "tag", list->v[i].name);
		json_close_object(json);
	}
	json_close_array(json);
}

void guide_report_add_json(struct json *json, struct repo *repo,
			   const struct guide_report *report)
{
	json_string(json, "state", report->state);
	json_string(json, "finding", report->finding);
	json_strings(json, "commands", &report->commands);
	add_list_json(json, "older", repo, &report->older);
	add_list_json(json, "further", repo, &report->further);
	add_list_json(json, "releases", repo, &report->releases);
	add_list_json(json, "newer", repo, &report->newer);
}

void guide_report_release(struct guide_report *report)
{
	free(report->finding);
	tag_list_release(&report->older);
	tag_list_release(&report->newer);
	tag_list_release(&report->further);
	tag_list_release(&report->releases);
	free(report->lead);
	strvec_release(&report->commands);
	free(report->closing);
	memset(report, 0, sizeof(*report));
}
