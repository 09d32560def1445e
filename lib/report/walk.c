#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "report/walk.h"

#define ROW_WIDTH 80
#define LEAST_SUBJECT_WIDTH 20

void walk_report_release(struct walk_report *report)
{
	for (size_t i = 0; i < report->change_nr; i++)
		search_result_release(&report->change[i].refined);
	free(report->change);
	free(report->row);
}

/* NAN unless both values are positive. */
static double ratio_of(const struct walk_report_change *change)
{
	if (change->refined.has_ratio)
		return change->refined.ratio;
	return change->from.value > 0 && change->to.value > 0 ?
		       change->to.value / change->from.value :
		       NAN;
}

static void add_values(struct strbuf *out,
		       const struct walk_report_change *change, bool is_time)
{
	double percent = (ratio_of(change) - 1) * 100;

	strbuf_addf(out, "%s to %s", value_text(change->from.value, is_time),
		    value_text(change->to.value, is_time));
	if (isfinite(percent))
		strbuf_addf(out,
			    fabs(percent) < 10 ? " (%+.2g%%)" : " (%+.0f%%)",
			    percent);
}

static const char *name_of(const struct walk_report_row *row)
{
	return row->name ? row->name : oid_short(&row->commit);
}

void walk_report_add_change(struct strbuf *out, struct repo *repo,
			    const struct walk_report_change *change,
			    bool is_time)
{
	if (change->from.verdict != change->to.verdict)
		strbuf_addf(out, "%s to %s",
			    verdict_names[change->from.verdict],
			    verdict_names[change->to.verdict]);
	else
		add_values(out, change, is_time);
	if (change->commits > 1 ||
	    change->refined.outcome == OUTCOME_NARROWED) {
		strbuf_addf(out, " in the %s of %s..",
			    count_text(change->commits, "commit"),
			    name_of(&change->from));
		strbuf_addstr(out, name_of(&change->to));
		return;
	}
	strbuf_addstr(out, " at ");
	if (change->to.name)
		strbuf_addf(out, "%s, ", change->to.name);
	strbuf_addstr(out, commit_text(repo, &change->to.commit));
}

static const char *row_value(const struct walk_report *report,
			     const struct walk_report_row *row)
{
	return isnan(row->value) ? "" : value_text(row->value, report->is_time);
}

/* The widths of the columns of names and of values; 0 if there is none. */
struct widths {
	size_t name, value;
};

static void widen(size_t *width, const char *cell, const char *heading)
{
	if (*cell && *width < strlen(heading))
		*width = strlen(heading);
	if (*width < text_columns(cell))
		*width = text_columns(cell);
}

/* The cells are the commit, name, verdict, value, runs and subject. */
static void add_row(struct strbuf *out, const struct widths *widths,
		    enum color color, const char *const cell[6])
{
	size_t used = OID_SHORT + strlen("  verdict  ");
	struct strbuf *subject = strbuf_temp();

	strbuf_addf(out, "%-*s  ", OID_SHORT, cell[0]);
	if (widths->name) {
		strbuf_addf(out, "%s  ",
			    padded_text(cell[1], widths->name, false));
		used += widths->name + 2;
	}
	color_add(out, STDOUT_FILENO, color, tempfmt("%-7s", cell[2]));
	if (widths->value) {
		strbuf_addf(out, "  %*s  %4s", (int)widths->value, cell[3],
			    cell[4]);
		used += widths->value + strlen("    runs");
	}
	text_add_visible(subject, cell[5]);
	/* On a terminal, a row is kept to one line. */
	if (isatty(STDOUT_FILENO) && used + LEAST_SUBJECT_WIDTH <= ROW_WIDTH)
		text_shorten(subject, ROW_WIDTH - used);
	strbuf_addf(out, "  %s\n", subject->buf);
}

static void add_table(struct strbuf *out, struct repo *repo,
		      const struct walk_report *report)
{
	static const char *const heading[] = { "commit", "name", "verdict",
					       "value",	 "runs", "subject" };
	static const enum color colors[] = { [VERDICT_ABORT] = COLOR_RED,
					     [VERDICT_GOOD] = COLOR_GREEN,
					     [VERDICT_BAD] = COLOR_RED,
					     [VERDICT_SKIP] = COLOR_YELLOW };
	struct widths widths = { 0, 0 };

	for (size_t i = 0; i < report->row_nr; i++) {
		const struct walk_report_row *row = &report->row[i];

		widen(&widths.name, text_visible(row->name ? row->name : ""),
		      "name");
		widen(&widths.value, row_value(report, row), "value");
	}
	add_row(out, &widths, COLOR_NONE, heading);
	for (size_t i = 0; i < report->row_nr; i++) {
		const struct walk_report_row *row = &report->row[i];
		const struct commit_info *info = commit_find(repo,
							     &row->commit);
		const char *const cell[] = { oid_short(&row->commit),
					     row->name ? row->name : "",
					     verdict_names[row->verdict],
					     row_value(report, row),
					     tempfmt("%" PRIu64, row->runs),
					     info ? info->subject : "" };

		add_row(out, &widths, colors[row->verdict], cell);
	}
}

int walk_report_print(struct repo *repo, const struct walk_report *report)
{
	struct strbuf out = STRBUF_INIT;

	add_table(&out, repo, report);
	for (size_t i = 0; i < report->change_nr; i++) {
		const struct strvec *details =
			&report->change[i].refined.details;
		struct strbuf *line = strbuf_temp();

		strbuf_addstr(&out, i ? "" : "\n");
		strbuf_addf(line, "%zu. ", i + 1);
		walk_report_add_change(line, repo, &report->change[i],
				       report->is_time);
		text_add_line(&out, line->buf);
		for (size_t d = 0; d < details->nr; d++)
			text_add_line(&out, tempfmt("   %s", details->v[d]));
	}
	return message_output_release(&out);
}

static void add_row_json(struct json *json, const char *key,
			 const struct walk_report_row *row)
{
	json_open_object(json, key);
	json_oid(json, "commit", &row->commit);
	json_string(json, "name", row->name);
	json_count(json, "place", row->place);
	json_string(json, "verdict", verdict_names[row->verdict]);
	json_number(json, "value", row->value);
	json_count(json, "runs", row->runs);
	json_close_object(json);
}

static void add_change_json(struct json *json,
			    const struct walk_report_change *change)
{
	const struct search_result *refined = &change->refined;

	json_open_object(json, NULL);
	json_string(json, "kind",
		    change->from.verdict != change->to.verdict ? "verdict" :
								 "value");
	add_row_json(json, "from", &change->from);
	add_row_json(json, "to", &change->to);
	json_count(json, "commits", change->commits);
	json_oid(json, "culprit", &refined->culprit);
	json_oids(json, "candidates", &refined->candidates);
	json_number(json, "ratio", ratio_of(change));
	json_number(json, "ratio_low",
		    refined->has_ratio ? refined->ratio_low : NAN);
	json_number(json, "ratio_high",
		    refined->has_ratio ? refined->ratio_high : NAN);
	json_close_object(json);
}

void walk_report_add_json(struct json *json, const struct walk_report *report)
{
	json_open_array(json, "commits");
	for (size_t i = 0; i < report->row_nr; i++)
		add_row_json(json, NULL, &report->row[i]);
	json_close_array(json);
	json_open_array(json, "changes");
	for (size_t i = 0; i < report->change_nr; i++)
		add_change_json(json, &report->change[i]);
	json_close_array(json);
}
