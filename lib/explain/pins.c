#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/pins-internal.h"

#include <fnmatch.h>

/* A pattern is for the file's name, or with a slash for the end of its path. */
static const struct format {
	const char *pattern;
	void (*read_text)(struct pins *pins, const char *text);
	const struct pin_layout *layout; /* if there is no `read_text` */
	bool one_a_line;
} formats[] = {
	{ "CMakeLists.txt", pins_read_cmake },
	{ "*.cmake", pins_read_cmake },
	{ "conanfile.txt", pins_read_conanfile, NULL, true },
	{ "conanfile.py", pins_read_conanfile_py, NULL, true },
	{ "conan.lock", NULL, &pin_layout_conan, true },
	{ "vcpkg.json", NULL, &pin_layout_vcpkg },
	{ "vcpkg-configuration.json", NULL, &pin_layout_vcpkg },
	{ "*.wrap", NULL, &pin_layout_wrap },
	{ "west*.y*ml", NULL, &pin_layout_west },
	{ "*/submanifests/*.y*ml", NULL, &pin_layout_west },

	{ "package.json", NULL, &pin_layout_package_json, true },
	{ "package-lock.json", NULL, &pin_layout_npm },
	{ "npm-shrinkwrap.json", NULL, &pin_layout_npm },
	{ "yarn.lock", NULL, &pin_layout_yarn },
	{ "pnpm-lock.yaml", NULL, &pin_layout_pnpm },
	{ "bun.lock", NULL, &pin_layout_bun },

	{ "*requirements*.txt", pins_read_pip, NULL, true },
	{ "*requirements*.in", pins_read_pip, NULL, true },
	{ "*constraints*.txt", pins_read_pip, NULL, true },
	{ "*/requirements/*.txt", pins_read_pip, NULL, true },
	{ "*/requirements/*.in", pins_read_pip, NULL, true },
	{ "Pipfile.lock", NULL, &pin_layout_pipenv },
	{ "poetry.lock", NULL, &pin_layout_toml },
	{ "uv.lock", NULL, &pin_layout_toml },
	{ "pdm.lock", NULL, &pin_layout_toml },
	{ "pylock*.toml", NULL, &pin_layout_toml },

	{ "Cargo.lock", NULL, &pin_layout_toml },
	{ "go.mod", pins_read_go, NULL, true },
	{ "Gemfile.lock", pins_read_bundler, NULL, true },
	{ "gems.locked", pins_read_bundler, NULL, true },
	{ "flake.lock", NULL, &pin_layout_flake },
	{ "composer.lock", NULL, &pin_layout_composer },
	{ "Package.resolved", NULL, &pin_layout_swift },
	{ "pubspec.lock", NULL, &pin_layout_pub },
	{ "packages.lock.json", NULL, &pin_layout_nuget },
	{ "mix.lock", NULL, &pin_layout_mix, true },
	{ "*gradle.lockfile", pins_read_gradle, NULL, true },
	{ "*.versions.toml", NULL, &pin_layout_gradle_catalog, true },
};

static const struct format *find_format(const char *path)
{
	const struct format *format = NULL;
	char *rooted = xstrfmt("/%s", path);

	for (size_t i = 0; !format && i < ARRAY_SIZE(formats); i++) {
		const char *pattern = formats[i].pattern;

		if (!fnmatch(pattern,
			     strchr(pattern, '/') ? rooted :
						    path_basename(path),
			     0))
			format = &formats[i];
	}
	free(rooted);
	return format;
}

bool pins_can_read(const char *path)
{
	return find_format(path) != NULL;
}

bool pins_has_one_a_line(const char *path)
{
	const struct format *format = find_format(path);

	return format && format->one_a_line;
}

void pins_read(struct pins *pins, const char *path, const char *text)
{
	const struct format *format = find_format(path);
	const char *after_bom = after_prefix(text, "\xef\xbb\xbf");

	if (after_bom)
		text = after_bom;
	if (format && format->read_text)
		format->read_text(pins, text);
	else if (format)
		pins_read_layout(pins, format->layout, path, text);
}

static size_t number_pin(struct strset *set, const struct pins *pins, size_t i)
{
	char *key = xstrfmt("%s\n%s", pins->names.v[i], pins->versions.v[i]);
	size_t number = strset_add(set, key);

	free(key);
	return number;
}

/* A package may be there several times, in one version or in several. */
static void subtract(const struct pins *all, const struct pins *less,
		     struct pins *rest)
{
	size_t *count = xcalloc(all->names.nr + less->names.nr + 1,
				sizeof(*count));
	struct strset set = STRSET_INIT;

	for (size_t i = 0; i < less->names.nr; i++)
		count[number_pin(&set, less, i)]++;
	for (size_t i = 0; i < all->names.nr; i++) {
		size_t *left = &count[number_pin(&set, all, i)];

		if (*left)
			--*left;
		else
			pins_add(rest, all->names.v[i], all->versions.v[i]);
	}
	strset_release(&set);
	free(count);
}

static void add_bump(struct bumps *bumps, struct strset *seen, const char *name,
		     const char *old, const char *new)
{
	char *key = xstrfmt("%s\n%s\n%s", name, old ? old : "", new ? new : "");

	if (!strset_contains(seen, key)) {
		struct bump *bump = ARRAY_PUSH(bumps->v, bumps->nr,
					       bumps->alloc);

		bump->name = xstrdup(name);
		bump->old = xstrdup_or_null(old);
		bump->new = xstrdup_or_null(new);
		strset_add(seen, key);
	}
	free(key);
}

/* Pair each removed version with the next added one of the same package. */
static void pair_up(const struct pins *removed, const struct pins *added,
		    struct bumps *bumps)
{
	size_t nr = added->names.nr;
	struct strset names = STRSET_INIT, seen = STRSET_INIT;
	size_t *first = xcalloc(nr, sizeof(*first)); /* by name; from 1, or 0 */
	size_t *next = xcalloc(nr, sizeof(*next));
	bool *paired = xcalloc(nr, sizeof(*paired));

	for (size_t i = nr; i--;) {
		size_t name = strset_add(&names, added->names.v[i]);

		next[i] = first[name];
		first[name] = i + 1;
	}
	for (size_t i = 0; i < removed->names.nr; i++) {
		size_t name = strset_find(&names, removed->names.v[i]);
		size_t new = name == STRSET_ABSENT ? 0 : first[name];

		add_bump(bumps, &seen, removed->names.v[i],
			 removed->versions.v[i],
			 new ? added->versions.v[new - 1] : NULL);
		if (new) {
			first[name] = next[new - 1];
			paired[new - 1] = true;
		}
	}
	for (size_t i = 0; i < nr; i++) {
		if (!paired[i])
			add_bump(bumps, &seen, added->names.v[i], NULL,
				 added->versions.v[i]);
	}
	strset_release(&names);
	strset_release(&seen);
	free(first);
	free(next);
	free(paired);
}

void pins_compare(const struct pins *old, const struct pins *new,
		  struct bumps *bumps)
{
	struct pins removed = { STRVEC_INIT, STRVEC_INIT }, added = removed;

	subtract(old, new, &removed);
	subtract(new, old, &added);
	pair_up(&removed, &added, bumps);
	pins_release(&removed);
	pins_release(&added);
}

void bumps_release(struct bumps *bumps)
{
	for (size_t i = 0; i < bumps->nr; i++) {
		free(bumps->v[i].name);
		free(bumps->v[i].old);
		free(bumps->v[i].new);
	}
	free(bumps->v);
	memset(bumps, 0, sizeof(*bumps));
}
