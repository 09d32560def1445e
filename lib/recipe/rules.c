#include "base/compat.h"
#include "base/serial.h"
#include "recipe/step-builder.h"

/* Which options need each other, and which contradict each other. */

static const struct option_pair {
	const char *first, *second;
} exclusive[] = {
	{ "passed", "fail-pattern" }, { "passed", "pass-pattern" },
	{ "cherry-pick", "revert" },  { "cherry-pick", "from" },
	{ "revert", "from" },	      { "require", "in-range" },
	{ "require", "touches" },     { "require", "if" },
	{ "require", "unless" },
}, dependent[] = {
	{ "min-passes", "attempts" },
	{ "prebuilt", "fetch" },
	{ "baud", "serial" },
};

static void check_pairs(struct draft *draft)
{
	for (size_t i = 0; i < ARRAY_SIZE(exclusive); i++) {
		const struct option_pair *pair = &exclusive[i];

		if (draft_has(draft, pair->first) &&
		    draft_has(draft, pair->second))
			problem_report(
				draft->problems,
				"'--%s' and '--%s' cannot be used together",
				pair->first, pair->second);
	}
	for (size_t i = 0; i < ARRAY_SIZE(dependent); i++) {
		const struct option_pair *pair = &dependent[i];

		if (draft_has(draft, pair->first) &&
		    !draft_has(draft, pair->second))
			problem_report(draft->problems, "'--%s' needs '--%s'",
				       pair->first, pair->second);
	}
}

static void check_presence(struct draft *draft)
{
	enum verb verb = draft->step->verb;

	if (draft_has(draft, "on-timeout") && !draft_has(draft, "timeout") &&
	    verb != VERB_SERVICE)
		problem_report(draft->problems,
			       "'--on-timeout' needs '--timeout'");
	if (verb == VERB_CAPTURE && !draft_has(draft, "fail-pattern") &&
	    !draft_has(draft, "pass-pattern"))
		problem_report(
			draft->problems,
			"'capture' needs '--fail-pattern' or '--pass-pattern'");
	if (verb == VERB_CHECK && !draft_has(draft, "as"))
		draft_misuse(draft, "needs '--as'");
}

static void check_codes(struct draft *draft)
{
	const struct step *step = draft->step;

	for (size_t code = 0; code < ARRAY_SIZE(step->skip_on); code++) {
		if (step->skip_on[code] && step->abort_on[code]) {
			problem_report(
				draft->problems,
				"exit code %zu is in both '--skip-on' and '--abort-on'",
				code);
			return;
		}
	}
}

static void check_baud(struct draft *draft)
{
	struct strvec rates = STRVEC_INIT;
	char *rate = xstrfmt("%" PRIu64, draft->step->baud);

	serial_list_bauds(&rates);
	problem_choose(draft->problems, "baud rate", rate,
		       (const char *const *)rates.v);
	strvec_release(&rates);
	free(rate);
}

/* These compare values, and so wait until all of them are known. */
static void check_values(struct draft *draft)
{
	const struct step *step = draft->step;

	if (step->min_passes > step->attempts && draft_has(draft, "attempts"))
		problem_report(draft->problems,
			       "impossible quorum: %" PRIu64
			       " passes in %" PRIu64 " attempts",
			       step->min_passes, step->attempts);
	if (step->has_min && step->has_max && step->min > step->max)
		problem_report(draft->problems,
			       "'--min' is above '--max', so nothing can pass");
	if (step->baud)
		check_baud(draft);
	check_codes(draft);
}

void draft_check_options(struct draft *draft)
{
	const struct step *step = draft->step;

	check_pairs(draft);
	check_presence(draft);
	if (step->value && !pattern_groups(step->value))
		problem_report(
			draft->problems,
			"'--value' needs parentheses around the number, as in 'took ([0-9.]+)'");
	if (step->as && !word_is_name(step->as))
		problem_report(
			draft->problems,
			"'--as' needs a name of letters, digits and '_', not '%.100s'",
			step->as);
	if (!draft->partial)
		check_values(draft);
}
