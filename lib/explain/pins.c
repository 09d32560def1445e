#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/pins.h"

#include <fnmatch.h>

/* A Go module without a tag has a version that ends in so much of an id. */
#define GO_ID_DIGITS 12

static const struct format {
	const char *pattern;
	void (*read)(struct pins *pins, const char *text);
	bool one_a_line;
} formats[] = {
	{ "Cargo.lock", pins_read_toml, false },
	{ "poetry.lock", pins_read_toml, false },
	{ "uv.lock", pins_read_toml, false },
	{ "package-lock.json", pins_read_npm, false },
	{ "npm-shrinkwrap.json", pins_read_npm, false },
	{ "go.mod", pins_read_go, true },
	{ "*requirements*.txt", pins_read_pip, true },
	{ "conanfile.txt", pins_read_conan, true },
	{ "CMakeLists.txt", pins_read_cmake, false },
	{ "*.cmake", pins_read_cmake, false },
};

static const struct format *find_format(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!fnmatch(formats[i].pattern, path_basename(path), 0))
			return &formats[i];
	}
	return NULL;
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

	if (format)
		format->read(pins, after_bom ? after_bom : text);
}

/* What spans lines comes from a quote that was left open. */
static bool is_one_line(const char *text)
{
	return text && *text && !strchr(text, '\n');
}

void pins_add(struct pins *pins, const char *name, const char *version)
{
	if (!is_one_line(name) || !is_one_line(version))
		return;
	strvec_push(&pins->names, name);
	strvec_push(&pins->versions, version);
}

void pins_release(struct pins *pins)
{
	strvec_release(&pins->names);
	strvec_release(&pins->versions);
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

/* The next version of `name`, whose own name is then struck out; or NULL. */
static const char *take_version(struct pins *pins, const char *name)
{
	for (size_t i = 0; i < pins->names.nr; i++) {
		if (!strcmp(pins->names.v[i], name)) {
			*pins->names.v[i] = '\0';
			return pins->versions.v[i];
		}
	}
	return NULL;
}

void pins_compare(const struct pins *old, const struct pins *new,
		  struct bumps *bumps)
{
	struct pins gone = { STRVEC_INIT, STRVEC_INIT }, come = gone;
	struct strset seen = STRSET_INIT;

	subtract(old, new, &gone);
	subtract(new, old, &come);
	for (size_t i = 0; i < gone.names.nr; i++)
		add_bump(bumps, &seen, gone.names.v[i], gone.versions.v[i],
			 take_version(&come, gone.names.v[i]));
	for (size_t i = 0; i < come.names.nr; i++) {
		if (*come.names.v[i])
			add_bump(bumps, &seen, come.names.v[i], NULL,
				 come.versions.v[i]);
	}
	strset_release(&seen);
	pins_release(&gone);
	pins_release(&come);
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

void pins_guess_revisions(const char *name, const char *version,
			  struct strvec *revisions)
{
	static const char *const joints[] = { "-", "-v", "@", "/", "/v" };
	const char *commit = strrchr(version, '#');
	char *tag = xstrndup(version, strcspn(version, "#@"));
	const char *dash = strrchr(tag, '-');

	if (has_suffix(tag, "+incompatible"))
		*strrchr(tag, '+') = '\0';
	if (commit)
		strvec_push(revisions, commit + 1);
	if (dash && strlen(dash + 1) == GO_ID_DIGITS)
		strvec_push(revisions, dash + 1);
	/* Where packages share a repository, a bare tag is another's. */
	for (size_t i = 0; i < ARRAY_SIZE(joints); i++)
		strvec_pushf(revisions, "%s%s%s", path_basename(name),
			     joints[i], tag);
	strvec_pushf(revisions, "v%s", tag);
	strvec_take(revisions, tag);
}
