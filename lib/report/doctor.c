#include "base/compat.h"
#include "base/alloc.h"
#include "base/color.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "report/doctor.h"
#include "report/json.h"
#include "report/phrases.h"

PRINTF_LIKE(4, 0)
static void push_check(struct checkup *checkup, const char *name,
		       const char *hint, const char *fmt, va_list ap)
{
	struct check *check = ARRAY_PUSH(checkup->check, checkup->nr,
					 checkup->alloc);
	struct strbuf message = STRBUF_INIT;

	strbuf_vaddf(&message, fmt, ap);
	check->name = name;
	check->message = strbuf_detach(&message);
	check->hint = xstrdup_or_null(hint);
}

void checkup_pass(struct checkup *checkup, const char *name, const char *fmt,
		  ...)
{
	va_list ap;

	va_start(ap, fmt);
	push_check(checkup, name, NULL, fmt, ap);
	va_end(ap);
}

void checkup_fail(struct checkup *checkup, const char *name, const char *hint,
		  const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	push_check(checkup, name, hint, fmt, ap);
	va_end(ap);
}

bool checkup_is_well(const struct checkup *checkup)
{
	for (size_t i = 0; i < checkup->nr; i++) {
		if (checkup->check[i].hint)
			return false;
	}
	return true;
}

static bool has_rate(const struct trial *trial)
{
	return trial->runs > trial->verdicts[VERDICT_SKIP];
}

/* Not a number unless the recipe has been timed. */
static double cost_in_seconds(const struct checkup *checkup)
{
	const struct trial *trial = &checkup->trial;

	if (!has_rate(trial))
		return NAN;
	return checkup->cost.builds * trial->build_seconds +
	       checkup->cost.runs * trial->seconds.median;
}

static void add_check(struct strbuf *out, const struct check *check)
{
	color_add(out, STDOUT_FILENO, check->hint ? COLOR_RED : COLOR_GREEN,
		  check->hint ? "FAIL" : "ok");
	strbuf_addf(out, "%s  %-10s  ", check->hint ? "" : "  ", check->name);
	text_add_visible(out, check->message);
	if (check->hint) {
		strbuf_addstr(out, " -- ");
		text_add_visible(out, check->hint);
	}
	strbuf_addch(out, '\n');
}

static void add_spread(struct strbuf *out, const struct spread *spread,
		       bool is_time)
{
	words_add_value(out, spread->median, is_time);
	strbuf_addstr(out, " (median; from ");
	words_add_value(out, spread->least, is_time);
	strbuf_addstr(out, " to ");
	words_add_value(out, spread->most, is_time);
	strbuf_addstr(out, ")\n");
}

static void add_trial(struct strbuf *out, const struct trial *trial)
{
	if (has_rate(trial))
		strbuf_addf(
			out,
			"failure rate: %.1f%% (95%% interval: %.1f%% to %.1f%%)\n",
			trial->rate.value * 100, trial->rate.low * 100,
			trial->rate.high * 100);
	strbuf_addstr(out, "time: the build ");
	words_add_value(out, trial->build_seconds, true);
	strbuf_addstr(out, ", a run ");
	add_spread(out, &trial->seconds, true);
	if (trial->has_values) {
		strbuf_addstr(out, "measured: ");
		add_spread(out, &trial->values, trial->value_is_time);
	}
}

static void add_cost(struct strbuf *out, const struct checkup *checkup)
{
	double seconds = cost_in_seconds(checkup);

	strbuf_addf(out,
		    "cost: a %ssearch of %" PRIu64
		    " commit%s takes about %.0f builds and %.0f runs",
		    checkup->trial.flaky ? "flaky " : "", checkup->commits,
		    plural(checkup->commits), checkup->cost.builds,
		    checkup->cost.runs);
	if (!isnan(seconds)) {
		strbuf_addstr(out, ", or ");
		add_duration(out, seconds);
	}
	strbuf_addch(out, '\n');
}

static int print_text(const struct checkup *checkup)
{
	struct strbuf out = STRBUF_INIT;
	int ret;

	for (size_t i = 0; i < checkup->nr; i++)
		add_check(&out, &checkup->check[i]);
	if (checkup->trial.runs || checkup->commits)
		strbuf_addch(&out, '\n');
	if (checkup->trial.runs)
		add_trial(&out, &checkup->trial);
	if (checkup->commits)
		add_cost(&out, checkup);
	ret = message_output(&out);
	if (has_rate(&checkup->trial) && !checkup->commits)
		hint("--space=<n> tells what a search of <n> commits would cost");
	strbuf_release(&out);
	return ret;
}

static void add_spread_json(struct json *json, const char *key,
			    const struct spread *spread)
{
	json_open_object(json, key);
	json_number(json, "min", spread->least);
	json_number(json, "median", spread->median);
	json_number(json, "max", spread->most);
	json_close_object(json);
}

static void add_trial_json(struct json *json, const struct trial *trial)
{
	bool rated = has_rate(trial);

	json_open_object(json, "trial");
	json_count(json, "runs", trial->runs);
	for (enum verdict v = VERDICT_GOOD; v <= VERDICT_SKIP; v++)
		json_count(json, verdict_names[v], trial->verdicts[v]);
	json_number(json, "failure_rate", rated ? trial->rate.value : NAN);
	json_number(json, "failure_rate_low", rated ? trial->rate.low : NAN);
	json_number(json, "failure_rate_high", rated ? trial->rate.high : NAN);
	json_number(json, "build_seconds", trial->build_seconds);
	add_spread_json(json, "seconds", &trial->seconds);
	if (trial->has_values)
		add_spread_json(json, "value", &trial->values);
	else
		json_null(json, "value");
	json_close_object(json);
}

static void add_cost_json(struct json *json, const struct checkup *checkup)
{
	json_open_object(json, "cost");
	json_count(json, "commits", checkup->commits);
	json_bool(json, "flaky", checkup->trial.flaky);
	json_number(json, "builds", checkup->cost.builds);
	json_number(json, "runs", checkup->cost.runs);
	json_number(json, "seconds", cost_in_seconds(checkup));
	json_close_object(json);
}

static int print_json(const struct checkup *checkup)
{
	struct json json;

	json_begin(&json);
	json_bool(&json, "ok", checkup_is_well(checkup));
	json_open_array(&json, "checks");
	for (size_t i = 0; i < checkup->nr; i++) {
		json_open_object(&json, NULL);
		json_string(&json, "name", checkup->check[i].name);
		json_bool(&json, "ok", !checkup->check[i].hint);
		json_string(&json, "message", checkup->check[i].message);
		json_string(&json, "hint", checkup->check[i].hint);
		json_close_object(&json);
	}
	json_close_array(&json);
	if (checkup->trial.runs)
		add_trial_json(&json, &checkup->trial);
	else
		json_null(&json, "trial");
	if (checkup->commits)
		add_cost_json(&json, checkup);
	else
		json_null(&json, "cost");
	return json_print(&json);
}

int checkup_print(const struct checkup *checkup, bool as_json)
{
	return as_json ? print_json(checkup) : print_text(checkup);
}

void checkup_release(struct checkup *checkup)
{
	for (size_t i = 0; i < checkup->nr; i++) {
		free(checkup->check[i].message);
		free(checkup->check[i].hint);
	}
	free(checkup->check);
	memset(checkup, 0, sizeof(*checkup));
}
