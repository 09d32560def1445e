#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/walk.h"
#include "report/phrases.h"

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

	phrase_add_value(out, change->from.value, is_time);
	strbuf_addstr(out, " to ");
	phrase_add_value(out, change->to.value, is_time);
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
		strbuf_addf(out, " in the %" PRIu64 " commit%s of %s..",
			    change->commits, plural(change->commits),
			    name_of(&change->from));
		strbuf_addstr(out, name_of(&change->to));
		return;
	}
	strbuf_addstr(out, " at ");
	if (change->to.name)
		strbuf_addf(out, "%s, ", change->to.name);
	phrase_add_commit(out, repo, &change->to.commit);
}

static void add_row_value(struct strbuf *out, const struct walk_report *report,
			  const struct walk_report_row *row)
{
	if (!isnan(row->value))
		phrase_add_value(out, row->value, report->is_time);
}

/* The width of the column of values; 0 if there is none. */
static int value_width(const struct walk_report *report)
{
	struct strbuf value = STRBUF_INIT;
	size_t width = 0;

	for (size_t i = 0; i < report->row_nr; i++) {
		strbuf_reset(&value);
		add_row_value(&value, report, &report->row[i]);
		if (value.len > width)
			width = value.len;
	}
	strbuf_release(&value);
	return width && width < strlen("value") ? (int)strlen("value") :
						  (int)width;
}

/* The same for the column of names. */
static size_t name_width(const struct walk_report *report)
{
	struct strbuf name = STRBUF_INIT;
	size_t width = 0;

	for (size_t i = 0; i < report->row_nr; i++) {
		if (!report->row[i].name)
			continue;
		strbuf_reset(&name);
		text_add_visible(&name, report->row[i].name);
		if (text_columns(name.buf) > width)
			width = text_columns(name.buf);
	}
	strbuf_release(&name);
	return width && width < strlen("name") ? strlen("name") : width;
}

static void add_name(struct strbuf *out, const char *name, size_t width)
{
	size_t start = out->len;

	if (!width)
		return;
	text_add_visible(out, name ? name : "");
	strbuf_addf(out, "%*s",
		    (int)(width - text_columns(out->buf + start)) + 2, "");
}

static void add_verdict(struct strbuf *out, enum verdict verdict)
{
	const char *name = verdict_names[verdict];

	color_add(out, STDOUT_FILENO, verdict_color(verdict), name);
	strbuf_addf(out, "%*s", (int)(strlen("verdict") - strlen(name)), "");
}

/* On a terminal, a row that has `used` columns so far is kept to one line. */
static void add_subject(struct strbuf *out, const char *subject, size_t used)
{
	struct strbuf text = STRBUF_INIT;

	text_add_visible(&text, subject);
	if (isatty(STDOUT_FILENO) && used + LEAST_SUBJECT_WIDTH <= ROW_WIDTH)
		text_shorten(&text, ROW_WIDTH - used);
	strbuf_addstr(out, text.buf);
	strbuf_release(&text);
}

static int add_row(struct strbuf *out, struct repo *repo,
		   const struct walk_report *report,
		   const struct walk_report_row *row, size_t names, int width)
{
	struct commit_info info = COMMIT_INFO_INIT;
	struct strbuf value = STRBUF_INIT;
	int ret = commit_read(repo, &row->commit, &info);

	strbuf_addf(out, "%.*s  ", OID_SHORT, row->commit.hex);
	add_name(out, row->name, names);
	add_verdict(out, row->verdict);
	add_row_value(&value, report, row);
	if (width)
		strbuf_addf(out, "  %*s  %4" PRIu64, width, value.buf,
			    row->runs);
	strbuf_addstr(out, "  ");
	add_subject(out, ret ? "" : info.subject,
		    OID_SHORT + strlen("  verdict  ") +
			    (names ? names + 2 : 0) +
			    (width ? (size_t)width + strlen("    runs") : 0));
	strbuf_addch(out, '\n');
	strbuf_release(&value);
	commit_info_release(&info);
	return ret;
}

static void add_changes(struct strbuf *out, struct repo *repo,
			const struct walk_report *report)
{
	struct strbuf line = STRBUF_INIT;

	for (size_t i = 0; i < report->change_nr; i++) {
		const struct search_result *refined =
			&report->change[i].refined;

		strbuf_reset(&line);
		walk_report_add_change(&line, repo, &report->change[i],
				       report->is_time);
		strbuf_addf(out, "%s%zu. ", i ? "" : "\n", i + 1);
		text_add_visible(out, line.buf);
		for (size_t d = 0; d < refined->details.nr; d++) {
			strbuf_addstr(out, "\n   ");
			text_add_visible(out, refined->details.v[d]);
		}
		strbuf_addch(out, '\n');
	}
	strbuf_release(&line);
}

int walk_report_print(struct repo *repo, const struct walk_report *report)
{
	struct strbuf out = STRBUF_INIT;
	size_t names = name_width(report);
	int width = value_width(report), ret = 0;

	strbuf_addf(&out, "%-*s  ", OID_SHORT, "commit");
	add_name(&out, "name", names);
	strbuf_addstr(&out, "verdict");
	if (width)
		strbuf_addf(&out, "  %*s  runs", width, "value");
	strbuf_addstr(&out, "  subject\n");
	for (size_t i = 0; !ret && i < report->row_nr; i++)
		ret = add_row(&out, repo, report, &report->row[i], names,
			      width);
	add_changes(&out, repo, report);
	if (!ret)
		ret = message_output(&out);
	strbuf_release(&out);
	return ret;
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
