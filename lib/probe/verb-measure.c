/* The "measure" verb: time a command, or read a number from its output. */

#include "base/compat.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#define DIGITS "0123456789"

/* Whether one to three digits precede the first comma, and three follow. */
static bool has_thousands(const char *text)
{
	size_t digits;

	text += strcspn(text, DIGITS);
	digits = strspn(text, DIGITS);
	return *text != '0' && digits <= 3 && text[digits] == ',' &&
	       strspn(text + digits + 1, DIGITS) == 3;
}

/* Parse a number as tools print it: "1,234,567", "1.5e-3", "0,125". */
static int read_number(const char *text, double *number)
{
	struct strbuf *plain = strbuf_temp();
	bool thousands = has_thousands(text);
	char *end;

	for (; *text; text++) {
		if (*text != ',')
			strbuf_addch(plain, *text);
		else if (!thousands || strspn(text + 1, DIGITS) != 3)
			strbuf_addch(plain, '.');
	}
	strbuf_trim(plain);
	*number = strtod(plain->buf, &end);
	if (!plain->len || *end || !isfinite(*number))
		return parse_number(plain->buf, number);
	return 0;
}

/*
 * Set LC_NUMERIC=C and keep the rest of the locale. In some locales 1.25 is
 * printed as "1,250", in which "([0-9.]+) s" would find 250.
 */
static void ask_for_plain_numbers(struct probe *probe, struct strvec *env)
{
	const char *all = variable_get("LC_ALL", probe);

	if (all && *all) {
		strvec_pushf(env, "LANG=%s", all);
		strvec_pushl(env, "LC_ALL", "LC_COLLATE", "LC_CTYPE",
			     "LC_MESSAGES", "LC_MONETARY", "LC_TIME", NULL);
	}
	strvec_push(env, "LC_NUMERIC=C");
}

static void take_sample(struct probe *probe, const struct step *step,
			const struct job *job, struct numbers *samples)
{
	const char *text = job->sink.scan.value;
	double value = step->cpu ? job->process.cpu_seconds : job->seconds;
	bool has_run = !status_means_not_run(job->process.status);

	probe->record->runs++;
	if (!job_succeeded(job)) {
		job_conclude(probe, step, job,
			     has_run ? VERDICT_SKIP : VERDICT_ABORT,
			     "measure failed with", NULL);
	} else if (step->value && !text) {
		job_fail(probe, job, VERDICT_SKIP,
			 "measure gave no number: nothing matches --value",
			 NULL);
	} else if (step->value && read_number(text, &value) < 0) {
		job_fail(probe, job, VERDICT_SKIP,
			 tempfmt("measure gave no number: --value found '%s'",
				 text),
			 "put the first group around the number alone");
	} else {
		numbers_push(samples, value);
		xstrset(&probe->result->unit,
			probe_mask(probe, job->sink.scan.unit));
	}
}

static const char *value_text(const struct step *step, double value)
{
	return step->value ? tempfmt("%.15g", value) : duration_text(value);
}

static void judge_value(struct probe *probe, const struct step *step,
			struct numbers *samples)
{
	struct strbuf *text = strbuf_temp();
	double value = numbers_median(samples);
	bool above = step->has_max && value > step->max;

	probe->result->has_value = probe->record->has_value = true;
	probe->result->value = probe->record->value = value;
	probe->result->value_is_time = !step->value;
	strbuf_addf(text, "%s%s", value_text(step, value),
		    step->cpu ? " of CPU time" : "");
	if (samples->nr > 1)
		strbuf_addf(text, ", the median of %zu", samples->nr);
	step_note(probe, "%s", text->buf);
	if (above || (step->has_min && value < step->min)) {
		probe->record->failures = 1;
		verdict_set(probe, VERDICT_BAD, "measured %s, %s=%s", text->buf,
			    above ? "above --max" : "below --min",
			    value_text(step, above ? step->max : step->min));
	}
}

void do_measure(struct probe *probe, const struct step *step)
{
	bool has_limit = step->has_max || step->has_min;
	struct numbers samples = { NULL, 0, 0 };

	/* Without a limit, each repeat is one more sample of a warm program. */
	if (has_limit || !probe->result->repeat)
		judge_warm_up(probe, step);
	while (!probe->pending.decided && samples.nr < step->runs) {
		struct job *job = judge_new_job(probe, step, 0);

		if (job && step->value)
			ask_for_plain_numbers(probe, &job->process.env);
		if (job && !job_run(probe, job, step, NULL))
			take_sample(probe, step, job, &samples);
		job_release(probe, job);
	}
	if (!probe->pending.decided && samples.nr)
		judge_value(probe, step, &samples);
	free(samples.v);
}
