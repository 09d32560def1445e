#ifndef EXPLAIN_PINS_H
#define EXPLAIN_PINS_H

#include "base/strvec.h"

/*
 * The package versions that lock files and manifests pin. The parsers accept
 * any bytes, and ignore what they do not understand. A zeroed struct is an
 * empty list.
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

/* Append one package, unless its name or version is empty or spans lines. */
void pins_add(struct pins *pins, const char *name, const char *version);
void pins_release(struct pins *pins);

struct bump {
	char *name;
	char *old, *new; /* NULL if it was added, or removed */
};

struct bumps {
	struct bump *v;
	size_t nr, alloc;
};

/* Append each change of version once. */
void pins_compare(const struct pins *old, const struct pins *new,
		  struct bumps *bumps);
void bumps_release(struct bumps *bumps);

#endif /* EXPLAIN_PINS_H */
