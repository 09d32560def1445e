#ifndef EXPLAIN_PINS_H
#define EXPLAIN_PINS_H

#include "base/strvec.h"

/*
 * The package versions that lock files and manifests pin. Any bytes are
 * accepted, and what is not understood is ignored. A zeroed struct is empty.
 */
struct pins {
	/* Parallel lists. The version of a package from git ends in "#<id>". */
	struct strvec names, versions;
};

/* True if pins_read() knows the format of a file with this name. */
bool pins_can_read(const char *path);

/* True if the format has one package on each line, so a hunk can be split. */
bool pins_has_one_a_line(const char *path);

/* Append the versions that the file pins. `text` ends at its first NUL. */
void pins_read(struct pins *pins, const char *path, const char *text);
void pins_release(struct pins *pins);

struct bump {
	const char *name;
	const char *old, *new; /* NULL if it was added, or removed */
};

/*
 * Return each change of version once, and then one without a name. The caller
 * frees the array, which borrows its strings.
 */
struct bump *pins_compare(const struct pins *old, const struct pins *new);

/* The rest is private to the files pin*.c. */

#define MOST_CHOICES 10

/*
 * Where a kind of file has its pins, as patterns. They see the text without its
 * comments, with "\r" before each line, "'" for either quote, and no tabs.
 */
struct pin_format {
	const char *files; /* matches the whole end of the path */
	bool one_a_line;

	/* The matches of `within` are read; or, without it, the whole text. */
	const char *within;
	bool has_variables; /* those of CMake */

	/* These are cut into entries of one package, before each `start`. */
	const char *start;
	const char *unless; /* an entry that matches is no package */

	/* The last group of the first pattern that matches the entry. */
	const char *name[MOST_CHOICES], *version[MOST_CHOICES];
	const char *commit[MOST_CHOICES];
	const char *name_in_path; /* if the entry has no name */
};

/* It ends with a zeroed row. A file may have several, one after another. */
extern const struct pin_format pin_formats[];

#endif /* EXPLAIN_PINS_H */
