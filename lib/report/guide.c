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

static int add_row(struct strbuf *out, struct repo *repo,
		   const struct tag *item, int64_t base_time)
{
	struct strbuf subject = STRBUF_INIT;
	struct commit_info info;
	int ret = commit_read(repo, &item->commit, &info);

	if (!ret) {
		if (item->name)
			strbuf_addf(&subject, "%s: ", text_visible(item->name));
		text_add_visible(&subject, info.subject);
		text_shorten(&subject, SUBJECT_WIDTH);
		strbuf_addstr(out, "  ");
		color_add(out, STDOUT_FILENO, COLOR_YELLOW,
			  oid_short(&info.oid));
		strbuf_addf(out, "  %s  %-10s %s (%s)\n",
			    date_text(info.time, false),
			    age_text((double)base_time - (double)info.time),
			    subject.buf, text_visible(info.author));
	}
	commit_info_release(&info);
	strbuf_release(&subject);
	return ret;
}

static int add_lists(struct strbuf *out, struct repo *repo,
		     const struct guide_report *report)
{
	const struct {
		const struct tag_list *list;
		const char *title;
		bool even_if_empty;
	} parts[] = {
		{ &report->older,
		  report->both_ways ? "OLDER commits" : "older commits", true },
		{ &report->further, "further back" },
		{ &report->releases,
		  "releases, which are the likeliest to build" },
		{ &report->newer, "NEWER commits", report->both_ways },
	};
	struct commit_info base;
	int ret;

	if (!report->older.nr && !report->both_ways)
		return 0;
	ret = commit_read(repo, &report->base, &base);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const struct tag_list *list = parts[i].list;

		if (parts[i].even_if_empty)
			strbuf_addf(out, "\n%s, with their ages before %s:\n%s",
				    parts[i].title, oid_short(&base.oid),
				    list->nr ? "" : "  (none)\n");
		else if (list->nr)
			strbuf_addf(out, "\n%s:\n", parts[i].title);
		for (size_t j = 0; !ret && j < list->nr; j++)
			ret = add_row(out, repo, &list->v[j], base.time);
	}
	commit_info_release(&base);
	return ret;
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
	int ret;

	add_paragraph(&out, report->finding);
	ret = add_lists(&out, repo, report);
	add_paragraph(&out, report->lead);
	for (size_t i = 0; i < report->commands.nr; i++) {
		strbuf_addstr(&out, "    ");
		text_add_visible_lines(&out, report->commands.v[i],
				       strlen(report->commands.v[i]));
		strbuf_addch(&out, '\n');
	}
	add_paragraph(&out, report->closing);
	if (!ret)
		ret = message_output(&out);
	strbuf_release(&out);
	return ret;
}

static int add_list_json(struct json *json, const char *key, struct repo *repo,
			 const struct tag_list *list)
{
	int ret = 0;

	json_open_array(json, key);
	for (size_t i = 0; !ret && i < list->nr; i++) {
		struct commit_info info;

		ret = commit_read(repo, &list->v[i].commit, &info);
		json_open_object(json, NULL);
		json_oid(json, "commit", &list->v[i].commit);
		json_number(json, "time", (double)info.time);
		json_string(json, "subject", info.subject);
		json_string(json, "author", info.author);
		if (list->v[i].name)
			json_string(json, "tag", list->v[i].name);
		json_close_object(json);
		commit_info_release(&info);
	}
	json_close_array(json);
	return ret;
}

int guide_report_add_json(struct json *json, struct repo *repo,
			  const struct guide_report *report)
{
	json_string(json, "state", report->state);
	json_string(json, "finding", report->finding);
	json_strings(json, "commands", &report->commands);
	if (add_list_json(json, "older", repo, &report->older) < 0 ||
	    add_list_json(json, "further", repo, &report->further) < 0 ||
	    add_list_json(json, "releases", repo, &report->releases) < 0)
		return -1;
	return add_list_json(json, "newer", repo, &report->newer);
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
