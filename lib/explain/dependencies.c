/* The pinned packages and the submodules that the essential hunks move. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "explain/explain-internal.h"
#include "explain/pins.h"
#include "git/rev-list.h"
#include "regex/match.h"
#include "report/phrases.h"

#define COMMITS_SHOWN 20
#define SHORTEST_CHECKSUM 32

/* A pinned version with any commit's id abbreviated, as a temporary string. */
static const char *version_text(const char *version)
{
	struct strbuf *out = strbuf_temp();

	while (version && *version) {
		size_t hex = strspn(version, "0123456789abcdef"),
		       len = hex ? hex : 1;

		strbuf_add(out, version,
			   hex >= SHORTEST_CHECKSUM ? OID_SHORT : len);
		version += len;
	}
	return out->buf;
}

/* Like repo_open(), but `dir` must be the top of a work tree. */
static int open_clone(struct repo *repo, const char *dir)
{
	int ret;

	if (!path_exists(tempfmt("%s/.git", dir)))
		return REPO_ABSENT;
	if ((ret = repo_open(repo, dir)))
		repo_release(repo);
	return ret;
}

int explain_check_upstreams(const struct explain_options *options)
{
	for (size_t i = 0; i < options->upstream.nr; i++) {
		const char *dir = strchr(options->upstream.v[i], '=') + 1;
		struct repo repo;
		int ret = open_clone(&repo, dir);

		if (ret == REPO_ABSENT)
			error("--upstream names '%s', which is not the top of a clone",
			      dir);
		if (ret)
			return -1;
		repo_release(&repo);
	}
	return 0;
}

static bool take_commit(const struct rev_list_entry *entry, void *commits)
{
	oid_list_push(commits, &entry->oid);
	return true;
}

/* Give the dependency the commits of `old`..`new`. */
static int list_commits(struct repo *repo, struct oid *old,
			const struct oid *new, struct dependency *dependency)
{
	const struct oid_list hidden = { old, 1, 1 };
	const struct rev_list_query query = { .tip = *new,
					      .hidden = &hidden,
					      .topo_order = true };
	struct oid_list newest_first = OID_LIST_INIT;
	int ret = rev_list(repo, &query, take_commit, &newest_first);

	for (size_t i = newest_first.nr; i--;)
		oid_list_push(&dependency->commits, &newest_first.v[i]);
	dependency->has_commits = !ret;
	oid_list_release(&newest_first);
	return ret;
}

/*
 * Look up the commit that a version names: after "#", where vcpkg has a small
 * number instead; or at the end of that of an untagged Go module.
 */
static int try_own_commit(struct repo *repo, const char *version,
			  struct oid *commit)
{
	char *name = match_group("#([^#]{7,}|[^#]*[^#0-9][^#]*)$", version);
	int ret;

	name = name ? name : match_group("-([0-9a-f]{12})[+a-z]*$", version);
	ret = name ? commit_lookup(repo, name, commit) : 0;
	free(name);
	return ret;
}

/* A Go module's path without its "/v2", which tags lack; to be freed. */
static char *without_major(const char *name)
{
	char *path = match_group("(.+)/v\\d+$", name);

	return path ? path : xstrdup(name);
}

/*
 * Go tags a module with its directory. Returns 1 if at that commit `dir` holds
 * another module of the same repository, 0 if not, or -1.
 */
static int is_other_module(struct repo *repo, const struct oid *commit,
			   const char *dir, const char *name)
{
	struct strbuf text = STRBUF_INIT;
	const char *line;
	int ret;

	strbuf_addch(&text, '\n');
	ret = commit_read_file(repo, commit->hex,
			       tempfmt("%s%sgo.mod", dir, *dir ? "/" : ""),
			       &text) < 0 ?
		      -1 :
		      0;
	if (!ret && (line = strstr(text.buf, "\nmodule "))) {
		char *module;

		line += strlen("\nmodule ");
		line += strspn(line, " \"");
		text.buf[line - text.buf +
			 (ssize_t)strcspn(line, " \t\r\n\"")] = '\0';
		module = without_major(line);
		ret = *module && strcmp(name, module) &&
		      (path_inside(name, module) || path_inside(module, name));
		free(module);
	}
	strbuf_release(&text);
	return ret;
}

/*
 * Try the tags that start with `prefix`, which is an end of `name`, or empty.
 * They lack a range's signs, a commit, and Conan's "@user/channel".
 */
static int try_tags(struct repo *repo, const char *name, const char *prefix,
		    const char *version, struct oid *commit)
{
	static const char *const joints[] = { "v", "",	 "@v", "@",  "-v",
					      "-", "/v", "/",  "_v", "_" };
	char *tag = match_group("^[~^>= ]*([^#@]+)", version);
	size_t end = !tag ? 0 : *prefix ? ARRAY_SIZE(joints) : 2;
	int found = 0, other;

	if (tag)
		text_replace(&tag, "+incompatible", "");
	for (size_t i = *prefix ? 2 : 0; !found && i < end; i++)
		found = commit_lookup(repo,
				      tempfmt("%s%s%s", prefix, joints[i], tag),
				      commit);
	free(tag);
	if (found <= 0 ||
	    !(other = is_other_module(repo, commit, prefix, name)))
		return found;
	memset(commit, 0, sizeof(*commit));
	return other < 0 ? -1 : 0;
}

/*
 * Find the old and the new version in the package's clone. Where packages share
 * a repository, each has its own tags. So the longest end of the name that has
 * a tag is taken, and the bare tags come last. Only the old version may be from
 * before the package had its own.
 */
static int locate_versions(struct repo *repo,
			   const struct dependency *dependency,
			   struct oid *commit)
{
	const char *const version[] = { dependency->old, dependency->new };
	char *name = without_major(dependency->name);
	const char *prefix = name;
	bool tagged = false;
	int ret = 0;

	for (size_t i = 0; ret >= 0 && i < ARRAY_SIZE(version); i++)
		ret = try_own_commit(repo, version[i], &commit[i]);
	while (ret >= 0) {
		for (size_t i = 0; ret >= 0 && i < ARRAY_SIZE(version); i++) {
			if (!oid_is_set(&commit[i]))
				tagged |= (ret = try_tags(repo, name, prefix,
							  version[i],
							  &commit[i])) > 0;
		}
		if (!*prefix || (tagged && oid_is_set(&commit[0])))
			break;
		prefix += strcspn(prefix, "/:");
		prefix += *prefix != '\0';
	}
	free(name);
	return ret < 0 ? -1 : 0;
}

/* Give the dependency its commits from `repo`, which is at `clone`. */
static int consult_clone(struct explain *explain, struct repo *repo,
			 const char *clone, struct dependency *dependency)
{
	const struct oid_list *commits = &dependency->commits;
	struct oid end[2] = { { "" }, { "" } };
	int back;

	if (locate_versions(repo, dependency, end) < 0)
		return -1;
	if (!oid_is_set(&end[0]) || !oid_is_set(&end[1])) {
		explain_say(
			explain, "  '%s' has no tag or commit for %s", clone,
			version_text(oid_is_set(&end[0]) ? dependency->new :
							   dependency->old));
		return 0;
	}
	if ((back = commit_is_ancestor(repo, &end[1], &end[0])) < 0 ||
	    list_commits(repo, &end[back], &end[!back], dependency) < 0)
		return -1;
	explain_say(explain, "  that %s %s, %s..%s",
		    back ? "takes back" : "brings",
		    count_text(commits->nr, "upstream commit"),
		    oid_short(&end[back]), oid_short(&end[!back]));
	for (size_t i = 0; commits->nr <= COMMITS_SHOWN && i < commits->nr; i++)
		explain_say(explain, "    %s",
			    commit_text(repo, &commits->v[i]));
	return 0;
}

static int add_bump(struct explain *explain, const char *file,
		    const struct bump *bump)
{
	const struct strvec *upstream = &explain->options->upstream;
	struct dependency *dependency = explanation_add_dependency(
		explain->explanation, bump->name, file, bump->old, bump->new);
	int ret = 0;

	if (!bump->old || !bump->new) {
		explain_say(explain, "%s %s %s %s", file,
			    bump->new ? "adds" : "drops", bump->name,
			    version_text(bump->new ? bump->new : bump->old));
		return 0;
	}
	explain_say(explain, "%s moves %s from %s to %s", file, bump->name,
		    version_text(bump->old), version_text(bump->new));
	for (size_t i = 0; !ret && i < upstream->nr && !dependency->has_commits;
	     i++) {
		const char *clone = after_prefix(upstream->v[i],
						 tempfmt("%s=", bump->name));
		struct repo repo;

		if (!clone)
			continue;
		if (!(ret = repo_require(&repo, clone)))
			ret = consult_clone(explain, &repo, clone, dependency);
		repo_release(&repo);
	}
	return ret;
}

static int read_pins(struct repo *repo, const struct oid *commit,
		     const char *path, struct pins *pins)
{
	struct strbuf text = STRBUF_INIT;
	int ret = commit_read_file(repo, commit->hex, path, &text);

	if (ret > 0)
		pins_read(pins, path, text.buf);
	strbuf_release(&text);
	return ret;
}

static int compare_pins(struct explain *explain, const char *path)
{
	struct repo *repo = explain->session->repo;
	struct pins old = { STRVEC_INIT, STRVEC_INIT }, new = old;
	struct bump *bumps;
	int ret = 0;

	if (read_pins(repo, &explain->parent, path, &old) < 0 ||
	    read_pins(repo, &explain->essential.pick, path, &new) < 0)
		ret = -1;
	bumps = pins_compare(&old, &new);
	for (size_t i = 0; !ret && bumps[i].name; i++)
		ret = add_bump(explain, path, &bumps[i]);
	free(bumps);
	pins_release(&old);
	pins_release(&new);
	return ret;
}

int explain_pins(struct explain *explain)
{
	const struct strvec *upstream = &explain->options->upstream;
	const struct explanation *result = explain->explanation;
	struct strvec paths = STRVEC_INIT;
	int ret = changes_list_paths(explain->session->repo, &explain->parent,
				     &explain->essential.pick, &paths);

	for (size_t i = 0; !ret && i < paths.nr; i++) {
		if (pins_can_read(paths.v[i]))
			ret = compare_pins(explain, paths.v[i]);
	}
	for (size_t i = 0; !ret && i < upstream->nr; i++) {
		bool used = false;

		for (size_t j = 0; j < result->dependency_nr; j++)
			used |= !!after_prefix(
				upstream->v[i],
				tempfmt("%s=", result->dependency[j].name));
		if (!used)
			warning("the patch changes no version for --upstream=%s",
				upstream->v[i]);
	}
	strvec_release(&paths);
	return ret;
}

/* A search among the commits of the submodule at `link`. */
struct submodule_search {
	struct explain *explain;
	struct change *link; /* among those of the essential hunks */
	struct repo repo;
};

static int prepare_link(size_t slot UNUSED, struct probe_start *start,
			struct probe_request *request, void *data)
{
	struct submodule_search *search = data;
	struct explain *explain = search->explain;
	const struct oid to = search->link->to.oid;
	int ret;

	search->link->to.oid = start->commit;
	start->commit = explain->parent;
	ret = explain_apply_overlay(explain, &explain->essential, start,
				    request);
	search->link->to.oid = to;
	return ret;
}

/* If the submodule was moved back, search for the commit that fixed it. */
static int search_submodule(struct submodule_search *search,
			    struct dependency *dependency)
{
	struct explain *explain = search->explain;
	struct oid old = search->link->from.oid, new = search->link->to.oid;
	int back = commit_is_ancestor(&search->repo, &new, &old);
	char *tag = xstrfmt("in %s with %s", dependency->name,
			    explain->essential.pick.hex);
	char *what = xstrfmt("the culprit in the submodule '%s'",
			     dependency->name);
	const struct side_search side = {
		.ends = { back ? old : new, { back ? &new : &old, 1, 1 }, 0 },
		.repo = &search->repo,
		.inverted = back,
		.prepare = prepare_link,
		.tag = tag,
		.data = search,
	};
	int ret = back < 0 ? -1 :
			     list_commits(&search->repo, side.ends.good.v,
					  &side.ends.bad, dependency);

	if (!ret)
		ret = explain_search(explain, &side, what,
				     &dependency->culprit);
	if (oid_is_set(&dependency->culprit))
		explain_say(explain, "  in it, the %s %s",
			    back ? "cause is the loss of" : "culprit is",
			    commit_text(&search->repo, &dependency->culprit));
	free(what);
	free(tag);
	return ret;
}

/* Returns 1 if the clone has both ends and a merge base, 0 if not, or -1. */
static int can_search_submodule(struct submodule_search *search)
{
	struct change *link = search->link;
	const struct oid_list old = { &link->from.oid, 1, 1 };
	struct oid_list bases = OID_LIST_INIT;
	struct oid oid;
	int ret = commit_lookup(&search->repo, link->from.oid.hex, &oid);

	if (ret > 0)
		ret = commit_lookup(&search->repo, link->to.oid.hex, &oid);
	if (ret > 0)
		ret = commit_merge_bases(&search->repo, &oid, &old, &bases) ?
			      -1 :
			      bases.nr > 0;
	oid_list_release(&bases);
	return ret;
}

static int explain_submodule(struct explain *explain, struct change *link)
{
	struct submodule_search search = { .explain = explain, .link = link };
	struct dependency *dependency = explanation_add_dependency(
		explain->explanation, link->path, NULL, link->from.oid.hex,
		link->to.oid.hex);
	int ret = open_clone(&search.repo,
			     path_temp(explain->session->top, link->path)),
	    can = 0;

	explain_say(explain, "the submodule '%s' moves from %.*s to %.*s",
		    link->path, OID_SHORT, dependency->old, OID_SHORT,
		    dependency->new);
	if (!ret) {
		can = can_search_submodule(&search);
		ret = can > 0 ? search_submodule(&search, dependency) : can;
		repo_release(&search.repo);
	}
	if (!can)
		explain_say(
			explain,
			"  it is not searched: your clone of it lacks the history between the two");
	return ret < 0 ? -1 : 0;
}

int explain_submodules(struct explain *explain)
{
	struct changes *links = &explain->essential.links;

	for (size_t i = 0; i < links->nr; i++) {
		if (links->v[i].from.mode == links->v[i].to.mode &&
		    explain_submodule(explain, &links->v[i]) < 0)
			return -1;
	}
	return 0;
}
