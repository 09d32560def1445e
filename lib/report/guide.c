#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/guide.h"
#include "report/phrases.h"

#define SUBJECT_WIDTH 50

static void add_age(struct strbuf *out, double seconds)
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
	if (seconds < 0) {
		strbuf_addch(out, '-');
		return;
	}
	while (seconds < units[unit].seconds * units[unit].from)
		unit++;
	nr = (uint64_t)(seconds / units[unit].seconds);
	strbuf_addf(out, "%" PRIu64 " %s%s", nr, units[unit].name, plural(nr));
}

static void add_row(struct strbuf *out, const struct commit_info *info,
		    const char *tag, int64_t base_time)
{
	struct strbuf part = STRBUF_INIT;

	strbuf_addf(&part, "%.*s", OID_SHORT, info->oid.hex);
	strbuf_addstr(out, "  ");
	color_add(out, STDOUT_FILENO, COLOR_YELLOW, part.buf);
	strbuf_addf(out, "  %s", date_text(info->time, false));
	strbuf_reset(&part);
	add_age(&part, (double)base_time - (double)info->time);
	strbuf_addf(out, "  %-10s ", part.buf);
	strbuf_reset(&part);
	if (tag)
		strbuf_addf(&part, "%s: ", text_visible(tag));
	text_add_visible(&part, info->subject);
	text_shorten(&part, SUBJECT_WIDTH);
	strbuf_addf(out, "%s (%s)\n", part.buf, text_visible(info->author));
	strbuf_release(&part);
}

static int add_commit(struct strbuf *out, struct repo *repo,
		      const struct oid *commit, const char *tag,
		      const struct commit_info *base)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	if (!ret)
		add_row(out, &info, tag, base->time);
	commit_info_release(&info);
	return ret;
}

static int add_further(struct strbuf *out, struct repo *repo,
		       const struct guide_report *report,
		       const struct commit_info *base)
{
	const struct tag_list *releases = &report->releases;
	int ret = 0;

	if (report->further.nr)
		strbuf_addstr(out, "\nfurther back:\n");
	for (size_t i = 0; !ret && i < report->further.nr; i++)
		ret = add_commit(out, repo, &report->further.v[i], NULL, base);
	if (releases->nr)
		strbuf_addstr(
			out, "\nreleases, which are the likeliest to build:\n");
	for (size_t i = 0; !ret && i < releases->nr; i++)
		ret = add_commit(out, repo, &releases->v[i].commit,
				 releases->v[i].name, base);
	return ret;
}

static int add_list(struct strbuf *out, struct repo *repo, const char *title,
		    const struct oid_list *commits,
		    const struct commit_info *base)
{
	int ret = 0;

	strbuf_addf(out, "\n%s, with their ages before %.*s:\n", title,
		    OID_SHORT, base->oid.hex);
	if (!commits->nr)
		strbuf_addstr(out, "  (none)\n");
	for (size_t i = 0; !ret && i < commits->nr; i++)
		ret = add_commit(out, repo, &commits->v[i], NULL, base);
	return ret;
}

static int add_lists(struct strbuf *out, struct repo *repo,
		     const struct guide_report *report)
{
	struct commit_info base;
	int ret;

	if (!report->older.nr && !report->both_ways)
		return 0;
	ret = commit_read(repo, &report->base, &base);
	if (!ret)
		ret = add_list(out, repo,
			       report->both_ways ? "OLDER commits" :
						   "older commits",
			       &report->older, &base);
	if (!ret)
		ret = add_further(out, repo, report, &base);
	if (!ret && report->both_ways)
		ret = add_list(out, repo, "NEWER commits", &report->newer,
			       &base);
	commit_info_release(&base);
	return ret;
}

static void add_paragraph(struct strbuf *out, const char *text)
{
	if (!text)
		return;
	strbuf_addstr(out, out->len ? "\n" : "");
	text_add_line(out, text);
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

static int add_commit_json(struct json *json, struct repo *repo,
			   const struct oid *commit, const char *tag)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	json_open_object(json, NULL);
	json_oid(json, "commit", commit);
	json_number(json, "time", (double)info.time);
	json_string(json, "subject", info.subject);
	json_string(json, "author", info.author);
	if (tag)
		json_string(json, "tag", tag);
	json_close_object(json);
	commit_info_release(&info);
	return ret;
}

static int add_list_json(struct json *json, const char *key, struct repo *repo,
			 const struct oid_list *commits)
{
	int ret = 0;

	json_open_array(json, key);
	for (size_t i = 0; !ret && i < commits->nr; i++)
		ret = add_commit_json(json, repo, &commits->v[i], NULL);
	json_close_array(json);
	return ret;
}

static int add_releases_json(struct json *json, struct repo *repo,
			     const struct tag_list *releases)
{
	int ret = 0;

	json_open_array(json, "releases");
	for (size_t i = 0; !ret && i < releases->nr; i++)
		ret = add_commit_json(json, repo, &releases->v[i].commit,
				      releases->v[i].name);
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
	    add_releases_json(json, repo, &report->releases) < 0)
		return -1;
	return add_list_json(json, "newer", repo, &report->newer);
}

void guide_report_release(struct guide_report *report)
{
	free(report->finding);
	oid_list_release(&report->older);
	oid_list_release(&report->newer);
	oid_list_release(&report->further);
	tag_list_release(&report->releases);
	free(report->lead);
	strvec_release(&report->commands);
	free(report->closing);
	memset(report, 0, sizeof(*report));
}
