#ifndef RECIPE_STEP_BUILDER_H
#define RECIPE_STEP_BUILDER_H

#include "recipe/syntax.h"

/*
 * Turns a recipe line into a step. The same code checks the line when the
 * recipe loads, and builds the step when it runs. At load time, a value that
 * depends on a variable is left out and is not checked.
 */
struct step_builder {
	const struct recipe *recipe;
	const struct recipe_line *line;
	struct variables variables;
	struct problems *problems;
	struct step *step;

	/* An option's value was left out, because it is unknown yet or bad. */
	bool partial;
};

/* Fill in the whole step, which need not be initialised. */
void step_builder_run(struct step_builder *builder);

/* step_builder_run() calls these, in this order. */
void step_builder_option(struct step_builder *builder,
			 const struct option_use *use);
void step_builder_operand(struct step_builder *builder);
void step_builder_check_options(struct step_builder *builder);

/* Whether the line has that option. */
bool step_builder_has(const struct step_builder *builder, const char *option);

/* Compile a pattern for `what`; NULL after reporting. */
struct pattern *step_builder_pattern(struct step_builder *builder,
				     const char *what, const char *text);

/* Report a line whose operand does not fit its verb. Returns -1. */
int step_builder_misuse(struct step_builder *builder, const char *what);

#endif /* RECIPE_STEP_BUILDER_H */
