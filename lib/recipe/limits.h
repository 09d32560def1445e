#ifndef RECIPE_LIMITS_H
#define RECIPE_LIMITS_H

/* Limits on a recipe, far above real use. gitbisectx-recipe(7) lists them. */

#define LIMIT_RECIPE_BYTES (4 * 1024 * 1024)
#define LIMIT_PATCH_BYTES (64 * 1024 * 1024)

/* This includes continuations. Linux limits an argument of sh to 128 KiB. */
#define LIMIT_LINE_BYTES (64 * 1024)

#define LIMIT_STEPS 1000
#define LIMIT_JOBS 1024
#define LIMIT_RUNS 1000000000

#endif /* RECIPE_LIMITS_H */
