#ifndef RECIPE_STEP_BUILDER_H
#define RECIPE_STEP_BUILDER_H

#include "recipe/syntax.h"

/*
 * A step on its way from its line. The same code checks it when the recipe is
 * loaded and makes it when it runs; at load, whatever depends on a variable is
 * left out of the step and goes unchecked.
 */
struct draft {
	const struct recipe *recipe;
	const struct recipe_line *line;
	struct variables variables;
	struct problems *problems;
	struct step *step;

	/* The step lacks an option's value that was open or bad. */
	bool partial;
};

/* Fill in the whole step, which need not be initialised. */
void draft_step(struct draft *draft);

/* The parts of that, in this order. */
void draft_option(struct draft *draft, const struct option_use *use);
void draft_operand(struct draft *draft);
void draft_check_options(struct draft *draft);

/* Whether the line has that option. */
bool draft_has(const struct draft *draft, const char *option);

/* Compile a pattern for `what`; NULL after reporting. */
struct pattern *draft_pattern(struct draft *draft, const char *what,
			      const char *text);

/* Report a line whose operand does not fit its verb. Returns -1. */
int draft_misuse(struct draft *draft, const char *what);

#endif /* RECIPE_STEP_BUILDER_H */
