#include "base/compat.h"
#include "base/process.h"
#include "recipe/recipe-internal.h"

static void start_step(struct step_builder *builder)
{
	memset(builder->step, 0, sizeof(*builder->step));
	builder->step->verb = builder->line->verb;
	builder->step->line = builder->line->line;
	builder->step->text = builder->line->text;
}

static bool guards_need(const struct step_builder *builder,
			const struct step_option *option)
{
	if (!strcmp(option->name, "cwd"))
		return step_builder_has(builder, "if") ||
		       step_builder_has(builder, "unless");
	return step_option_is_guard(option);
}

static void read_options(struct step_builder *builder, bool guards_only)
{
	const struct recipe_syntax *syntax = builder->line->syntax;

	for (const struct step_option *o = step_options; o->name; o++) {
		for (size_t i = 0; i < syntax->nr; i++) {
			if (syntax->use[i].option == o &&
			    (!guards_only || guards_need(builder, o)))
				step_builder_option(builder, &syntax->use[i]);
		}
	}
}

static bool is_crash(int sig)
{
	return sig == SIGSEGV || sig == SIGABRT || sig == SIGBUS ||
	       sig == SIGFPE || sig == SIGILL || sig == SIGTRAP;
}

/* A code that is given to --skip-on or --abort-on gets no default. */
static void default_codes(struct step_builder *builder)
{
	struct step *step = builder->step;
	int last_abort = builder->line->syntax->argv.nr ? 255 :
							  STATUS_NOT_FOUND;

	if (!step_builder_has(builder, "skip-on"))
		step->skip_on[EXIT_SKIP] = !step->abort_on[EXIT_SKIP];
	if (step_builder_has(builder, "abort-on"))
		return;
	for (int code = STATUS_NOT_EXECUTABLE; code <= last_abort; code++)
		step->abort_on[code] = !step->skip_on[code] &&
				       !is_crash(code - EXIT_SIGNAL(0));
}

/* No option accepts zero for these, so zero means that it was not given. */
static void default_amounts(struct step *step)
{
	if (step->verb == VERB_SERVICE && !(step->timeout > 0))
		step->timeout = 60;
	if (step->verb == VERB_TEST && !step->attempts)
		step->attempts = 1;
	if (!step->min_passes)
		step->min_passes = step->attempts;
	if (step->verb == VERB_HAMMER && !step->runs && !(step->duration > 0))
		step->duration = 60;
	if (step->verb == VERB_MEASURE && !step->runs)
		step->runs = step->value || !(step->has_max || step->has_min) ?
				     1 :
				     5;
	if (step->verb == VERB_CAPTURE && !(step->duration > 0))
		step->duration = 10;
	if (step->serial && !step->baud)
		step->baud = 115200;
}

void step_builder_run(struct step_builder *builder)
{
	struct step *step = builder->step;

	start_step(builder);
	if (verb_judges(step->verb))
		step->on_timeout = REACT_SKIP;
	if (step->verb == VERB_REPLACE)
		step->if_missing = REACT_SKIP;
	read_options(builder, false);
	step->has_max = step_builder_has(builder, "max");
	step->has_min = step_builder_has(builder, "min");
	default_amounts(step);
	if (verb_judges(step->verb))
		default_codes(builder);
	step_builder_operand(builder);
	step_builder_check_options(builder);
}

int recipe_step(const struct recipe *recipe, size_t index, bool guards_only,
		recipe_variable_fn *variable, void *data, struct step *step,
		struct strbuf *why)
{
	struct problems problems = { .why = why };
	struct step_builder builder = {
		.recipe = recipe,
		.line = &recipe->line[index],
		.variables = { variable, data },
		.problems = &problems,
		.step = step,
	};

	/* A "set" step was applied at load time, so do not expand it again. */
	if (guards_only || builder.line->verb == VERB_SET) {
		start_step(&builder);
		read_options(&builder, true);
	} else {
		step_builder_run(&builder);
	}
	return problems.nr ? -1 : 0;
}

void step_release(struct step *step)
{
	free(step->command);
	strvec_release(&step->argv);
	strvec_release(&step->words);
	strvec_release(&step->touches);
	strvec_release(&step->if_commands);
	strvec_release(&step->unless_commands);
	free(step->cwd);
	strvec_release(&step->artifacts);
	free(step->fetch);
	free(step->prebuilt);
	free(step->ready);
	pattern_free(step->ready_pattern);
	free(step->passed);
	pattern_free(step->name_pattern);
	pattern_free(step->fail_pattern);
	pattern_free(step->pass_pattern);
	pattern_free(step->value);
	free(step->serial);
	free(step->as);
	free(step->patch);
	pattern_free(step->regex);
	memset(step, 0, sizeof(*step));
}
