#include "base/compat.h"
#include "base/text.h"
#include "explain/pins-internal.h"

/* The list of pins that the reader of each format fills. */

/* Text that spans lines comes from an unclosed quote. */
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

void pins_add_with_commit(struct pins *pins, const char *name,
			  const char *version, const char *commit)
{
	char *both;

	if (!version || !commit || strchr(version, '#') ||
	    !strcmp(version, commit)) {
		pins_add(pins, name, version ? version : commit);
		return;
	}
	both = xstrfmt("%s#%s", version, commit);
	pins_add(pins, name, both);
	free(both);
}

/* The length of an archive's name without its extension; 0 if it is none. */
static size_t archive_stem(const char *name, size_t len)
{
	static const char *const extensions[] = {
		".tar", ".tgz", ".tbz", ".txz", ".zip", ".7z", ".whl",
	};

	for (size_t at = 1; at < len; at++) {
		for (size_t i = 0; i < ARRAY_SIZE(extensions); i++) {
			if (after_prefix(name + at, extensions[i]))
				return at;
		}
	}
	return 0;
}

char *pins_version_in_url(const char *url)
{
	/* Where forges put a tag or a commit. */
	static const char *const before_tag[] = {
		"/archive/refs/tags/",
		"/archive/refs/heads/",
		"/releases/download/",
		"/-/archive/",
		"/tarball/",
		"/zipball/",
		"/tar.gz/",
		"/zip/",
	};
	const char *name = NULL;
	size_t len, stem;

	for (size_t i = 0; !name && i < ARRAY_SIZE(before_tag); i++) {
		if ((name = strstr(url, before_tag[i])))
			name += strlen(before_tag[i]);
	}
	if (name) {
		len = strcspn(name, "/?#");
		stem = archive_stem(name, len);
		return xstrndup(name, stem ? stem : len);
	}
	for (name = url; *name; name += len + !!name[len]) {
		len = strcspn(name, "/?#=");
		if ((stem = archive_stem(name, len)))
			break;
	}
	if (!*name)
		return NULL;
	/* Take "1.2" from "name-1.2", and all of "v1.2-3". */
	for (size_t at = 0;
	     !isdigit((unsigned char)name[*name == 'v']) && at + 1 < stem;
	     at++) {
		if (strchr("-_", name[at]) &&
		    isdigit((
			    unsigned char)name[at + 1 + (name[at + 1] == 'v')]))
			return xstrndup(name + at + 1, stem - at - 1);
	}
	return xstrndup(name, stem);
}

void pins_release(struct pins *pins)
{
	strvec_release(&pins->names);
	strvec_release(&pins->versions);
}
