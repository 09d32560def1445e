#ifndef RECIPE_SCRIPT_LOCATION_H
#define RECIPE_SCRIPT_LOCATION_H

#include "base/strvec.h"

/*
 * What a script's text does with its own location: with "$0" and the like, and
 * with the variables that are set from them.
 */
struct script_location {
	bool entered; /* it becomes a working directory, as by "cd" */
	struct strvec names; /* file names and patterns that are used with it */
};

/* `location` must be zeroed. */
void script_location_read(struct script_location *location, const char *text);
void script_location_release(struct script_location *location);

/* Whether the script may reach the file `name` that is beside it. */
bool script_location_reaches(const struct script_location *location,
			     const char *name);

#endif /* RECIPE_SCRIPT_LOCATION_H */
