/* The pins of files in JSON, YAML or TOML. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "explain/document.h"
#include "explain/pins-internal.h"

#define HEX_DIGITS "0123456789abcdef"
#define SHORTEST_FULL_ID 40

/* One package's strings. Each may be NULL. */
struct package {
	char *name, *version, *commit;
	const char *path; /* of the file */
};

/*
 * A package is a child of a node with one of the keys in `under`, where "*" is
 * any node and "/" the root. Its name, version and commit are each at the first
 * of some paths that it has; "." is its own value, and "@" its key.
 */
struct pin_layout {
	void (*read)(struct document *document, const char *text);
	const char *under, *name, *version, *commit;
	void (*adjust)(struct package *package); /* or NULL */
	const struct pin_layout *also; /* other pins in the same file */
};

static void keep_from(char *text, const char *start)
{
	memmove(text, start, strlen(start) + 1);
}

/* Split "name@1.0" at its `separator`. A scope starts with "@" too. */
static void split_name(struct package *package, char separator)
{
	char *at = *package->name ? strchr(package->name + 1, separator) : NULL;

	if (at && !package->version)
		package->version = xstrdup(at + 1);
	if (at)
		*at = '\0';
}

static void split_at_sign(struct package *package)
{
	split_name(package, '@');
}

/* "name/1.0#revision%time" */
static void adjust_conan(struct package *package)
{
	package->name[strcspn(package->name, "%")] = '\0';
	split_name(package, '/');
}

/* A key is a path. The project itself and its workspaces are no packages. */
static void adjust_npm(struct package *package)
{
	static const char dir[] = "node_modules/";
	const char *name = NULL, *at = package->name;

	while ((at = strstr(at, dir)))
		name = at += strlen(dir);
	keep_from(package->name, name ? name : "");
}

/* Its "__metadata" has a version too. */
static void adjust_yarn(struct package *package)
{
	if (!strchr(package->name, '@') || strstr(package->name, "@workspace:"))
		*package->name = '\0';
	split_at_sign(package);
}

/*
 * A key is "name@1.0" since format 9, "/name@1.0(peers)" since format 6, and
 * "/name/1.0_peers" before. Another registry's name may stand first.
 */
static void adjust_pnpm(struct package *package)
{
	char *name = package->name, *slash;

	name[strcspn(name, "(")] = '\0';
	slash = strrchr(name, '/');
	if (!package->version && slash && isdigit((unsigned char)slash[1]) &&
	    slash[1 + strspn(slash + 1, "0123456789")] == '.' &&
	    strcspn(slash, "_") <= strcspn(slash, "@")) {
		package->version = xstrndup(slash + 1, strcspn(slash + 1, "_"));
		*slash = '\0';
		slash = strchr(name, '/');
	}
	if (*name == '/' ||
	    (slash && *name != '@' && slash < name + strcspn(name, "@")))
		keep_from(name, strchr(name, '/') + 1);
	split_at_sign(package);
}

static void adjust_pipenv(struct package *package)
{
	if (package->version)
		keep_from(package->version,
			  package->version + strspn(package->version, "="));
}

/* A library may be one string, "group:name:version". */
static void adjust_gradle(struct package *package)
{
	const char *colon = package->version ? strrchr(package->version, ':') :
					       NULL;

	if (colon)
		keep_from(package->version, colon + 1);
}

/* A registry is named by its repository. */
static void name_baseline(struct package *package)
{
	keep_from(package->name, path_basename(package->name));
	if (has_suffix(package->name, ".git"))
		*strrchr(package->name, '.') = '\0';
	if (!*package->name)
		xstrset(&package->name, "vcpkg");
}

/* A wrap is named by its file. */
static void adjust_wrap(struct package *package)
{
	const char *name = path_basename(package->path);
	char *url = package->version;

	free(package->name);
	package->name = xstrndup(name, strlen(name) - strlen(".wrap"));
	if (url && strstr(url, "://")) {
		package->version = pins_version_in_url(url);
		free(url);
	}
}

const struct pin_layout pin_layout_bun = {
	document_read_json, "packages", "0", "", "", split_at_sign,
};
const struct pin_layout pin_layout_composer = {
	document_read_json, "packages packages-dev", "name",
	"version",	    "source/reference",
};
static const struct pin_layout conan_1 = {
	document_read_json, "nodes", "ref pref", "", "", adjust_conan,
};
const struct pin_layout pin_layout_conan = {
	document_read_json,
	"requires build_requires python_requires",
	".",
	"",
	"",
	adjust_conan,
	&conan_1,
};
const struct pin_layout pin_layout_flake = {
	document_read_json, "nodes", "@", "locked/rev locked/narHash", "",
};
const struct pin_layout pin_layout_gradle_catalog = {
	document_read_toml,
	"versions libraries plugins",
	"module id @",
	". version",
	"",
	adjust_gradle,
};
const struct pin_layout pin_layout_mix = {
	document_read_json, "/", "@", "2", "",
};
static const struct pin_layout npm_1 = {
	document_read_json, "dependencies", "@", "version", "resolved",
};
const struct pin_layout pin_layout_npm = {
	document_read_json, "packages", "@",	"version",
	"resolved",	    adjust_npm, &npm_1,
};
const struct pin_layout pin_layout_nuget = {
	document_read_json, "*", "@", "resolved", "",
};
const struct pin_layout pin_layout_package_json = {
	document_read_json,
	"dependencies devDependencies optionalDependencies overrides resolutions",
	"@",
	".",
	"",
};
const struct pin_layout pin_layout_pipenv = {
	document_read_json, "*", "@", "version", "ref", adjust_pipenv,
};
const struct pin_layout pin_layout_pnpm = {
	document_read_yaml,
	"packages",
	"name @",
	"version",
	"resolution/commit resolution/tarball",
	adjust_pnpm,
};
const struct pin_layout pin_layout_pub = {
	document_read_yaml,	    "packages", "@", "version",
	"description/resolved-ref",
};
const struct pin_layout pin_layout_swift = {
	document_read_json, "pins",	      "identity package",
	"state/version",    "state/revision",
};
const struct pin_layout pin_layout_toml = {
	document_read_toml,
	"package packages",
	"name",
	"version",
	"source source/git source/resolved_reference revision vcs/commit-id",
};
static const struct pin_layout vcpkg_baselines = {
	document_read_json,	     "*", "repository",
	"builtin-baseline baseline", "",  name_baseline,
};
/* It writes a port's own revision after "#", as we do a commit. */
const struct pin_layout pin_layout_vcpkg = {
	document_read_json,
	"dependencies overrides",
	"name",
	"version>= version version-semver version-date version-string",
	"port-version",
	NULL,
	&vcpkg_baselines,
};
const struct pin_layout pin_layout_west = {
	document_read_yaml, "projects manifest", "name @", "revision", "",
};
const struct pin_layout pin_layout_wrap = {
	document_read_toml, "/", "", "revision wrapdb_version source_url", "",
	adjust_wrap,
};
const struct pin_layout pin_layout_yarn = {
	document_read_yaml,    "/",	    "@", "version",
	"resolved resolution", adjust_yarn,
};

/* The value at the first of `paths` that has one, or NULL. */
static const char *find_first(const struct document *document, size_t node,
			      const struct strvec *paths)
{
	const char *value = NULL;

	for (size_t i = 0; !value && i < paths->nr; i++) {
		const char *path = paths->v[i];

		value = *path == '@' ? document->node[node].key :
				       document_find(document, node,
						     *path == '.' ? "" : path);
		/* It is how JSON leaves a value out. */
		if (value && !strcmp(value, "null"))
			value = NULL;
	}
	return value;
}

/* The commit that `text` is, or that is in the URL of a repository; or NULL. */
static char *commit_in(const char *text)
{
	const char *fragment = text ? strrchr(text, '#') : NULL;
	size_t len;

	if (!text || !strpbrk(text, ":/"))
		return xstrdup_or_null(text);
	/* After a registry's archive comes its checksum. */
	if (strstr(text, ".tgz#"))
		return NULL;
	for (; *text; text += len + !len) {
		len = strspn(text, HEX_DIGITS);
		if (len >= SHORTEST_FULL_ID ||
		    (fragment && text == fragment + 1 && len && !text[len]))
			return xstrndup(text, len);
	}
	return NULL;
}

static bool is_under(const struct document *document, size_t node,
		     const struct strvec *keys)
{
	size_t parent = document->node[node].parent;
	const char *key = parent ? document->node[parent].key : "/";

	return strvec_contains(keys, "*") ||
	       (node && key && strvec_contains(keys, key));
}

static void add_packages(struct pins *pins, const struct document *document,
			 const struct pin_layout *layout, const char *path)
{
	struct strvec under = STRVEC_INIT, name = under, version = under,
		      commit = under;

	strvec_split(&under, layout->under, strlen(layout->under), ' ');
	strvec_split(&name, layout->name, strlen(layout->name), ' ');
	strvec_split(&version, layout->version, strlen(layout->version), ' ');
	strvec_split(&commit, layout->commit, strlen(layout->commit), ' ');
	for (size_t node = 0; node < document->nr; node++) {
		struct package package = { .path = path };
		const char *found;

		if (!is_under(document, node, &under))
			continue;
		found = find_first(document, node, &name);
		package.name = xstrdup(found ? found : "");
		package.version =
			xstrdup_or_null(find_first(document, node, &version));
		package.commit = commit_in(find_first(document, node, &commit));
		if (layout->adjust)
			layout->adjust(&package);
		pins_add_with_commit(pins, package.name, package.version,
				     package.commit);
		free(package.name);
		free(package.version);
		free(package.commit);
	}
	strvec_release(&under);
	strvec_release(&name);
	strvec_release(&version);
	strvec_release(&commit);
}

void pins_read_layout(struct pins *pins, const struct pin_layout *layout,
		      const char *path, const char *text)
{
	struct document document = { 0 };

	layout->read(&document, text);
	for (; layout; layout = layout->also)
		add_packages(pins, &document, layout, path);
	document_release(&document);
}
