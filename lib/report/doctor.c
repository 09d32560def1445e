#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "base/units.h"
#include "report/doctor.h"
#include "report/json.h"
#include "report/phrases.h"

void doctor_report_add(struct doctor_report *report, const char *name,
		       const char *hint, const char *fmt, ...)
{
	struct check *check = ARRAY_PUSH(report->check, report->nr,
					 report->alloc);
	va_list ap;

	check->name = name;
	check->hint = hint;
	va_start(ap, fmt);
	check->message = xstrvfmt(fmt, ap);
	va_end(ap);
}

bool doctor_report_passed(const struct doctor_report *report)
{
	for (size_t i = 0; i < report->nr; i++) {
		if (report->check[i].hint)
			return false;
	}
	return true;
}

static bool has_rate(const struct trial *trial)
{
	return trial->runs > trial->verdicts[VERDICT_SKIP];
}

/* Returns NAN unless the recipe has been timed. */
static double cost_in_seconds(const struct doctor_report *report)
{
	const struct trial *trial = &report->trial;

	if (!has_rate(trial))
		return NAN;
	return report->cost.builds * trial->build_seconds +
	       report->cost.runs * trial->seconds.median;
}

static void add_check(struct strbuf *out, const struct check *check)
{
	color_add(out, STDOUT_FILENO, check->hint ? COLOR_RED : COLOR_GREEN,
		  check->hint ? "FAIL" : "ok");
	strbuf_addf(out, "%s  %-10s  %s%s%s\n", check->hint ? "" : "  ",
		    check->name, text_visible(check->message),
		    check->hint ? " -- " : "", check->hint ? check->hint : "");
}

static const char *spread_text(const struct spread *spread, bool is_time)
{
	return tempfmt("%s (median; from %s to %s)",
		       value_text(spread->median, is_time),
		       value_text(spread->least, is_time),
		       value_text(spread->most, is_time));
}

static void add_trial(struct strbuf *out, const struct trial *trial)
{
	if (has_rate(trial))
		strbuf_addf(
			out,
			"failure rate: %.1f%% (95%% interval: %.1f%% to %.1f%%)\n",
			trial->rate.value * 100, trial->rate.low * 100,
			trial->rate.high * 100);
	strbuf_addf(out, "time: the build %s, a run %s\n",
		    value_text(trial->build_seconds, true),
		    spread_text(&trial->seconds, true));
	if (trial->has_values)
		strbuf_addf(out, "measured: %s\n",
			    spread_text(&trial->values, trial->value_is_time));
}

static void add_cost(struct strbuf *out, const struct doctor_report *report)
{
	double seconds = cost_in_seconds(report);

	strbuf_addf(
		out,
		"cost: a %ssearch of %s takes about %.0f builds and %.0f runs",
		report->trial.flaky ? "flaky " : "",
		count_text(report->commits, "commit"), report->cost.builds,
		report->cost.runs);
	if (!isnan(seconds))
		strbuf_addf(out, ", or %s", duration_text(seconds));
	strbuf_addch(out, '\n');
}

static int print_text(const struct doctor_report *report)
{
	struct strbuf out = STRBUF_INIT;
	int ret;

	for (size_t i = 0; i < report->nr; i++)
		add_check(&out, &report->check[i]);
	if (report->trial.runs || report->commits)
		strbuf_addch(&out, '\n');
	if (report->trial.runs)
		add_trial(&out, &report->trial);
	if (report->commits)
		add_cost(&out, report);
	ret = message_output_release(&out);
	if (has_rate(&report->trial) && !report->commits)
		hint("--space=<n> tells what a search of <n> commits would cost");
	return ret;
}

static void add_spread_json(struct json *json, const char *key,
			    const struct spread *spread)
{
	json_open_if(json, key, spread);
	if (!spread)
		return;
	json_number(json, "min", spread->least);
	json_number(json, "median", spread->median);
	json_number(json, "max", spread->most);
	json_close_object(json);
}

static void add_trial_json(struct json *json, const struct trial *trial)
{
	bool rated = has_rate(trial);

	if (!json_open_if(json, "trial", trial->runs))
		return;
	json_count(json, "runs", trial->runs);
	for (enum verdict v = VERDICT_GOOD; v <= VERDICT_SKIP; v++)
		json_count(json, verdict_names[v], trial->verdicts[v]);
	json_number(json, "failure_rate", rated ? trial->rate.value : NAN);
	json_number(json, "failure_rate_low", rated ? trial->rate.low : NAN);
	json_number(json, "failure_rate_high", rated ? trial->rate.high : NAN);
	json_number(json, "build_seconds", trial->build_seconds);
	add_spread_json(json, "seconds", &trial->seconds);
	add_spread_json(json, "value",
			trial->has_values ? &trial->values : NULL);
	json_close_object(json);
}

static void add_cost_json(struct json *json, const struct doctor_report *report)
{
	if (!json_open_if(json, "cost", report->commits))
		return;
	json_count(json, "commits", report->commits);
	json_bool(json, "flaky", report->trial.flaky);
	json_number(json, "builds", report->cost.builds);
	json_number(json, "runs", report->cost.runs);
	json_number(json, "seconds", cost_in_seconds(report));
	json_close_object(json);
}

static int print_json(const struct doctor_report *report)
{
	struct json json;

	json_begin(&json);
	json_bool(&json, "ok", doctor_report_passed(report));
	json_open_array(&json, "checks");
	for (size_t i = 0; i < report->nr; i++) {
		json_open_object(&json, NULL);
		json_string(&json, "name", report->check[i].name);
		json_bool(&json, "ok", !report->check[i].hint);
		json_string(&json, "message", report->check[i].message);
		json_string(&json, "hint", report->check[i].hint);
		json_close_object(&json);
	}
	json_close_array(&json);
	add_trial_json(&json, &report->trial);
	add_cost_json(&json, report);
	return json_print(&json);
}

int doctor_report_print(const struct doctor_report *report, bool as_json)
{
	return as_json ? print_json(report) : print_text(report);
}

void doctor_report_release(struct doctor_report *report)
{
	for (size_t i = 0; i < report->nr; i++)
		free(report->check[i].message);
	free(report->check);
	memset(report, 0, sizeof(*report));
}
