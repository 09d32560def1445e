/* Check which options of a step need each other, and which conflict. */

#include "base/compat.h"
#include "base/serial.h"
#include "recipe/recipe-internal.h"

static const struct option_pair {
	const char *first, *second;
} exclusive[] = {
	{ "passed", "fail-pattern" }, { "passed", "pass-pattern" },
	{ "cherry-pick", "revert" },  { "cherry-pick", "from" },
	{ "revert", "from" },	      { "require", "in-range" },
	{ "require", "touches" },     { "require", "if" },
	{ "require", "unless" }, { "cpu", "value" },
{ "compare-output", "passed" }, { "compare-output", "fail-pattern" }, { "compare-output", "pass-pattern" }, { "compare-output", "bad-when" }, { "compare-output", "attempts" },
}, dependent[] = {
	{ "min-passes", "attempts" },
	{ "prebuilt", "fetch" },
	{ "baud", "serial" },
};

bool step_builder_has(const struct step_builder *builder, const char *option)
{
	return syntax_option(builder->line->syntax, option);
}

int step_builder_misuse(struct step_builder *builder, const char *what)
{
	const struct verb_spec *verb = &verb_specs[builder->line->verb];

	problem_report(builder->problems, "'%s' %s", verb->name, what);
	problem_hint(builder->problems, "usage: %s %s", verb->name,
		     verb->usage);
	return -1;
}

static void check_pairs(struct step_builder *builder)
{
	for (size_t i = 0; i < ARRAY_SIZE(exclusive); i++) {
		const struct option_pair *pair = &exclusive[i];

		if (step_builder_has(builder, pair->first) &&
		    step_builder_has(builder, pair->second))
			problem_report(
				builder->problems,
				"'--%s' and '--%s' cannot be used together",
				pair->first, pair->second);
	}
	for (size_t i = 0; i < ARRAY_SIZE(dependent); i++) {
		const struct option_pair *pair = &dependent[i];

		if (step_builder_has(builder, pair->first) &&
		    !step_builder_has(builder, pair->second))
			problem_report(builder->problems, "'--%s' needs '--%s'",
				       pair->first, pair->second);
	}
}

static void check_presence(struct step_builder *builder)
{
	enum verb verb = builder->step->verb;

	if (step_builder_has(builder, "on-timeout") &&
	    !step_builder_has(builder, "timeout") && verb != VERB_SERVICE)
		problem_report(builder->problems,
			       "'--on-timeout' needs '--timeout'");
	if (verb == VERB_CAPTURE &&
	    !step_builder_has(builder, "fail-pattern") &&
	    !step_builder_has(builder, "pass-pattern"))
		problem_report(
			builder->problems,
			"'capture' needs '--fail-pattern' or '--pass-pattern'");
	if (builder->step->name_pattern &&
	    !pattern_groups(builder->step->name_pattern))
		problem_report(
			builder->problems,
			"'--name-pattern' needs a group around the test's name, as in '^FAIL: (.*)'");
	if (verb == VERB_CHECK && !step_builder_has(builder, "as"))
		step_builder_misuse(builder, "needs '--as'");
}

static void check_codes(struct step_builder *builder)
{
	const struct step *step = builder->step;

	for (size_t code = 0; code < ARRAY_SIZE(step->skip_on); code++) {
		if (step->skip_on[code] && step->abort_on[code]) {
			problem_report(
				builder->problems,
				"exit code %zu is in both '--skip-on' and '--abort-on'",
				code);
			return;
		}
	}
}

static void check_baud(struct step_builder *builder)
{
	struct strvec rates = STRVEC_INIT;

	serial_list_bauds(&rates);
	problem_choose(builder->problems, "baud rate",
		       tempfmt("%" PRIu64, builder->step->baud),
		       (const char *const *)rates.v);
	strvec_release(&rates);
}

/* These checks compare values, so they run only once all are known. */
static void check_values(struct step_builder *builder)
{
	const struct step *step = builder->step;

	if (step->min_passes > step->attempts &&
	    step_builder_has(builder, "attempts"))
		problem_report(builder->problems,
			       "impossible quorum: %" PRIu64
			       " passes in %" PRIu64 " attempts",
			       step->min_passes, step->attempts);
	if (step->has_min && step->has_max && step->min > step->max)
		problem_report(builder->problems,
			       "'--min' is above '--max', so nothing can pass");
	if (step->baud)
		check_baud(builder);
	check_codes(builder);
}

void step_builder_check_options(struct step_builder *builder)
{
	const struct step *step = builder->step;

	check_pairs(builder);
	check_presence(builder);
	if (step->value && !pattern_groups(step->value))
		problem_report(
			builder->problems,
			"'--value' needs parentheses around the number, as in 'took ([0-9.]+)'");
	if (step->as && !word_is_name(step->as))
		problem_report(
			builder->problems,
			"'--as' needs a name of letters, digits and '_', not '%.100s'",
			step->as);
	if (!builder->partial)
		check_values(builder);
}
