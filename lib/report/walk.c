#include "base/compat.h"
#include "base/color.h"
#include "base/message.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/walk.h"
#include "report/phrases.h"

void chart_release(struct chart *chart)
{
	for (size_t i = 0; i < chart->change_nr; i++)
		search_stop_release(&chart->change[i].refined);
	free(chart->change);
	free(chart->row);
}

/* NAN unless both values are positive. */
static double ratio_of(const struct chart_change *change)
{
	if (change->refined.has_ratio)
		return change->refined.ratio;
	return change->from.value > 0 && change->to.value > 0 ?
		       change->to.value / change->from.value :
		       NAN;
}

static void add_values(struct strbuf *out, const struct chart_change *change,
		       bool is_time)
{
	double percent = (ratio_of(change) - 1) * 100;

	words_add_value(out, change->from.value, is_time);
	strbuf_addstr(out, " to ");
	words_add_value(out, change->to.value, is_time);
	if (isfinite(percent))
		strbuf_addf(out,
			    fabs(percent) < 10 ? " (%+.2g%%)" : " (%+.0f%%)",
			    percent);
}

void chart_add_change(struct strbuf *out, struct repo *repo,
		      const struct chart_change *change, bool is_time)
{
	if (change->from.verdict != change->to.verdict)
		strbuf_addf(out, "%s to %s",
			    verdict_names[change->from.verdict],
			    verdict_names[change->to.verdict]);
	else
		add_values(out, change, is_time);
	if (change->commits > 1 ||
	    change->refined.outcome == OUTCOME_NARROWED) {
		strbuf_addf(out, " in the %" PRIu64 " commit%s after ",
			    change->commits, plural(change->commits));
		words_add_commit(out, repo, &change->from.commit);
		strbuf_addstr(out, " up to ");
	} else {
		strbuf_addstr(out, " at ");
	}
	words_add_commit(out, repo, &change->to.commit);
}

static void add_row_value(struct strbuf *out, const struct chart *chart,
			  const struct chart_row *row)
{
	if (!isnan(row->value))
		words_add_value(out, row->value, chart->is_time);
}

/* Of the column of values; 0 if there is none. */
static int value_width(const struct chart *chart)
{
	struct strbuf value = STRBUF_INIT;
	size_t width = 0;

	for (size_t i = 0; i < chart->row_nr; i++) {
		strbuf_reset(&value);
		add_row_value(&value, chart, &chart->row[i]);
		if (value.len > width)
			width = value.len;
	}
	strbuf_release(&value);
	return width && width < strlen("value") ? (int)strlen("value") :
						  (int)width;
}

static void add_verdict(struct strbuf *out, enum verdict verdict)
{
	const char *name = verdict_names[verdict];

	color_add(out, STDOUT_FILENO, verdict_color(verdict), name);
	strbuf_addf(out, "%*s", (int)(strlen("verdict") - strlen(name)), "");
}

static int add_row(struct strbuf *out, struct repo *repo,
		   const struct chart *chart, const struct chart_row *row,
		   int width)
{
	struct commit_info info = COMMIT_INFO_INIT;
	struct strbuf value = STRBUF_INIT;
	int ret = commit_read(repo, &row->commit, &info);

	strbuf_addf(out, "%.*s  ", OID_SHORT, row->commit.hex);
	add_verdict(out, row->verdict);
	add_row_value(&value, chart, row);
	if (width)
		strbuf_addf(out, "  %*s  %4" PRIu64, width, value.buf,
			    row->runs);
	strbuf_addstr(out, "  ");
	text_add_visible(out, ret ? "" : info.subject);
	strbuf_addch(out, '\n');
	strbuf_release(&value);
	commit_info_release(&info);
	return ret;
}

static void add_changes(struct strbuf *out, struct repo *repo,
			const struct chart *chart)
{
	struct strbuf line = STRBUF_INIT;

	for (size_t i = 0; i < chart->change_nr; i++) {
		const struct search_stop *refined = &chart->change[i].refined;

		strbuf_reset(&line);
		chart_add_change(&line, repo, &chart->change[i],
				 chart->is_time);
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

int chart_print(struct repo *repo, const struct chart *chart)
{
	struct strbuf out = STRBUF_INIT;
	int width = value_width(chart), ret = 0;

	strbuf_addf(&out, "%-*s  verdict", OID_SHORT, "commit");
	if (width)
		strbuf_addf(&out, "  %*s  runs", width, "value");
	strbuf_addstr(&out, "  subject\n");
	for (size_t i = 0; !ret && i < chart->row_nr; i++)
		ret = add_row(&out, repo, chart, &chart->row[i], width);
	add_changes(&out, repo, chart);
	if (!ret)
		ret = message_output(&out);
	strbuf_release(&out);
	return ret;
}

static void add_row_json(struct json *json, const char *key,
			 const struct chart_row *row)
{
	json_open_object(json, key);
	json_oid(json, "commit", &row->commit);
	json_count(json, "place", row->place);
	json_string(json, "verdict", verdict_names[row->verdict]);
	json_number(json, "value", row->value);
	json_count(json, "runs", row->runs);
	json_close_object(json);
}

static void add_change_json(struct json *json,
			    const struct chart_change *change)
{
	const struct search_stop *refined = &change->refined;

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

void chart_add_json(struct json *json, const struct chart *chart)
{
	json_open_array(json, "commits");
	for (size_t i = 0; i < chart->row_nr; i++)
		add_row_json(json, NULL, &chart->row[i]);
	json_close_array(json);
	json_open_array(json, "changes");
	for (size_t i = 0; i < chart->change_nr; i++)
		add_change_json(json, &chart->change[i]);
	json_close_array(json);
}
