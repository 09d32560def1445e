#ifndef EXPLAIN_PINS_INTERNAL_H
#define EXPLAIN_PINS_INTERNAL_H

#include "explain/pins.h"

/* Private to the readers of pins. */

/* Like pins_add(). Either `version` or `commit` may be NULL. */
void pins_add_with_commit(struct pins *pins, const char *name,
			  const char *version, const char *commit);

/* The tag or version in the URL of an archive, to be freed; or NULL. */
char *pins_version_in_url(const char *url);

/* pins-text.c and pins-cmake.c: the formats with a syntax of their own. */

void pins_read_bundler(struct pins *pins, const char *text);
void pins_read_cmake(struct pins *pins, const char *text);
void pins_read_conanfile(struct pins *pins, const char *text);
void pins_read_conanfile_py(struct pins *pins, const char *text);
void pins_read_go(struct pins *pins, const char *text);
void pins_read_gradle(struct pins *pins, const char *text);
void pins_read_pip(struct pins *pins, const char *text);

/* pins-layout.c: where the formats in JSON, YAML and TOML keep their pins. */

struct pin_layout;

extern const struct pin_layout pin_layout_bun, pin_layout_composer,
	pin_layout_conan, pin_layout_flake, pin_layout_gradle_catalog,
	pin_layout_mix, pin_layout_npm, pin_layout_nuget,
	pin_layout_package_json, pin_layout_pipenv, pin_layout_pnpm,
	pin_layout_pub, pin_layout_swift, pin_layout_toml, pin_layout_vcpkg,
	pin_layout_west, pin_layout_wrap, pin_layout_yarn;

void pins_read_layout(struct pins *pins, const struct pin_layout *layout,
		      const char *path, const char *text);

#endif /* EXPLAIN_PINS_INTERNAL_H */
