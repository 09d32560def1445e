#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "explain/version.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define SHORTEST_ID 7
#define SHORTEST_CHECKSUM 32

/* The version of an untagged Go module ends in this many digits of its id. */
#define GO_ID_DIGITS 12

const char *version_text(const char *version)
{
	struct strbuf *out = strbuf_temp();

	while (*version) {
		size_t hex = strspn(version, HEX_DIGITS), len = hex ? hex : 1;

		strbuf_add(out, version,
			   hex >= SHORTEST_CHECKSUM ? OID_SHORT : len);
		version += len;
	}
	return out->buf;
}

/* Returns 1 if `revision` is a commit, 0 if not, or -1. */
static int try_revision(struct repo *repo, const char *revision,
			struct located_version *located)
{
	int found = commit_lookup(repo, revision, &located->commit);

	if (found > 0)
		xstrset(&located->revision, revision);
	return found;
}

/* The version without a range's signs, a commit, or Conan's "@user/channel". */
static char *tag_part(const char *version)
{
	char *tag;

	version += strspn(version, "^~>= ");
	tag = xstrndup(version, strcspn(version, "#@"));
	if (has_suffix(tag, "+incompatible"))
		*strrchr(tag, '+') = '\0';
	return tag;
}

/* After "#" may also come a tag, or the small number of a port of vcpkg. */
static int try_own_commit(struct repo *repo, struct located_version *located)
{
	const char *hash = strrchr(located->version, '#');
	char *tag = tag_part(located->version);
	const char *dash = strrchr(tag, '-');
	int found = 0;

	if (hash && (strlen(hash + 1) >= SHORTEST_ID ||
		     hash[1 + strspn(hash + 1, DIGITS)]))
		found = try_revision(repo, hash + 1, located);
	if (!found && dash && strlen(dash + 1) == GO_ID_DIGITS)
		found = try_revision(repo, dash + 1, located);
	free(tag);
	return found;
}

/* A Go module's path without its "/v2", which is no part of a tag. */
static char *without_major(const char *name, size_t len)
{
	char *path = xstrndup(name, len), *slash = strrchr(path, '/');

	if (slash && slash[1] == 'v' && slash[2] &&
	    !slash[2 + strspn(slash + 2, DIGITS)])
		*slash = '\0';
	return path;
}

/*
 * Go tags a module with its directory. Returns 1 if at that commit `dir` holds
 * another module of the same repository, 0 if not, or -1.
 */
static int is_other_module(struct repo *repo, const struct oid *commit,
			   const char *dir, const char *name)
{
	const char *path = tempfmt("%s%sgo.mod", dir, *dir ? "/" : "");
	struct strbuf text = STRBUF_INIT;
	const char *line;
	int ret;

	strbuf_addch(&text, '\n');
	ret = commit_read_file(repo, commit->hex, path, &text) < 0 ? -1 : 0;
	if (!ret && (line = strstr(text.buf, "\nmodule "))) {
		char *module;

		line += strlen("\nmodule ");
		line += strspn(line, " \"");
		module = without_major(line, strcspn(line, " \t\r\n\""));
		ret = *module && strcmp(name, module) &&
		      (path_inside(name, module) || path_inside(module, name));
		free(module);
	}
	strbuf_release(&text);
	return ret;
}

/*
 * Try the tags that start with `prefix`, which is an end of `name`, or empty.
 */
static int try_tags(struct repo *repo, const char *name, const char *prefix,
		    struct located_version *located)
{
	static const char *const joints[] = { "@", "-", "/", "_" };
	size_t nr = *prefix ? ARRAY_SIZE(joints) : 1;
	char *tag = tag_part(located->version);
	int found = 0, other;

	for (size_t i = 0; *tag && !found && i < 2 * nr; i++)
		found = try_revision(repo,
				     tempfmt("%s%s%s%s", prefix,
					     *prefix ? joints[i / 2] : "",
					     i % 2 ? "" : "v", tag),
				     located);
	free(tag);
	if (found <= 0 ||
	    !(other = is_other_module(repo, &located->commit, prefix, name)))
		return found;
	memset(&located->commit, 0, sizeof(located->commit));
	return other < 0 ? -1 : 0;
}

/*
 * Where packages share a repository, each has its own tags. So the longest end
 * of the name that has a tag is taken, and the bare tags come last. Only the
 * old version may be from before the package had its own.
 */
int version_locate_pair(struct repo *repo, const char *name,
			struct located_version *old,
			struct located_version *new)
{
	struct located_version *const pair[] = { old, new };
	char *path = without_major(name, strlen(name));
	const char *prefix = path;
	bool tagged = false;
	int ret = try_own_commit(repo, old) < 0 ? -1 :
						  try_own_commit(repo, new);

	while (ret >= 0) {
		for (size_t i = 0; ret >= 0 && i < ARRAY_SIZE(pair); i++) {
			if (!oid_is_set(&pair[i]->commit))
				tagged |= (ret = try_tags(repo, path, prefix,
							  pair[i])) > 0;
		}
		if (!*prefix || (tagged && oid_is_set(&old->commit)))
			break;
		prefix += strcspn(prefix, "/:");
		prefix += *prefix != '\0';
	}
	free(path);
	return ret < 0 ? -1 : 0;
}
