#ifndef EXPLAIN_PINS_H
#define EXPLAIN_PINS_H

#include "base/strbuf.h"
#include "base/strvec.h"

/*
 * The versions that lock files and manifests pin. The readers take any bytes,
 * and pass over what they do not understand. Zeroes are empty lists.
 */

struct pins {
	/* Side by side. The version of a package from git ends in "#<id>". */
	struct strvec names, versions;
};

/* Whether a file of that name is one that pins_read() knows. */
bool pins_can_read(const char *path);

/* Whether each line of it stands alone, so that neighbours can be parted. */
bool pins_has_one_a_line(const char *path);

/* Append what the file pins. It ends at its first NUL. */
void pins_read(struct pins *pins, const char *path, const char *text);
void pins_release(struct pins *pins);

struct bump {
	char *name;
	char *old, *new; /* NULL if it was added, or removed */
};

struct bumps {
	struct bump *v;
	size_t nr, alloc;
};

/* Append how the versions differ, each difference once. */
void pins_compare(const struct pins *old, const struct pins *new,
		  struct bumps *bumps);
void bumps_release(struct bumps *bumps);

/* Append what a version may be called in its repository, likeliest first. */
void pins_guess_revisions(const char *name, const char *version,
			  struct strvec *revisions);

/* The rest is for the readers. */

void pins_add(struct pins *pins, const char *name, const char *version);

void pins_read_cmake(struct pins *pins, const char *text);
void pins_read_conan(struct pins *pins, const char *text);
void pins_read_go(struct pins *pins, const char *text);
void pins_read_npm(struct pins *pins, const char *text);
void pins_read_pip(struct pins *pins, const char *text);
void pins_read_toml(struct pins *pins, const char *text);

#endif /* EXPLAIN_PINS_H */
