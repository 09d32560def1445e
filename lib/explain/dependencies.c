/* The dependencies that the essential hunks move: pinned packages, and
 * submodules. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "explain/explain-internal.h"
#include "explain/pins.h"
#include "explain/version.h"
#include "git/rev-list.h"

/* List a dependency's commits from its own repository. */

#define COMMITS_SHOWN 20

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

static int list_between(struct explain *explain, struct repo *repo,
			struct located_version *old,
			struct located_version *new,
			struct dependency *dependency)
{
	const struct oid_list *commits = &dependency->commits;
	int back = commit_is_ancestor(repo, &new->commit, &old->commit);
	struct located_version *from = back ? new : old, *to = back ? old : new;

	if (back < 0 ||
	    list_commits(repo, &from->commit, &to->commit, dependency) < 0)
		return -1;
	strvec_pushf(&explain->result.details,
		     "  that %s %zu upstream commit%s, %s..%s",
		     back ? "takes back" : "brings", commits->nr,
		     plural(commits->nr), version_text(from->revision),
		     version_text(to->revision));
	for (size_t i = 0; commits->nr <= COMMITS_SHOWN && i < commits->nr; i++)
		explain_say_commit(explain, "    ", repo, &commits->v[i]);
	return 0;
}

static int consult_clone(struct explain *explain, const char *clone,
			 struct dependency *dependency)
{
	struct located_version old = { .version = dependency->old };
	struct located_version new = { .version = dependency->new };
	struct repo repo;
	int ret = repo_require(&repo, clone);

	if (!ret)
		ret = version_locate_pair(&repo, dependency->name, &old, &new);
	if (!ret && oid_is_set(&old.commit) && oid_is_set(&new.commit))
		ret = list_between(explain, &repo, &old, &new, dependency);
	else if (!ret)
		strvec_pushf(&explain->result.details,
			     "  '%s' has no tag or commit for %s", clone,
			     version_text(oid_is_set(&old.commit) ?
						  new.version :
						  old.version));
	repo_release(&repo);
	free(old.revision);
	free(new.revision);
	return ret;
}

/* Add the dependency's commits, if --upstream names a clone of it. */
static int consult_upstreams(struct explain *explain,
			     struct dependency *dependency)
{
	const struct strvec *upstream = &explain->options->upstream;

	for (size_t i = 0; i < upstream->nr && dependency->old &&
			   dependency->new && !dependency->has_commits;
	     i++) {
		const char *rest = after_prefix(upstream->v[i],
						dependency->name);

		if (rest && *rest == '=' &&
		    consult_clone(explain, rest + 1, dependency) < 0)
			return -1;
	}
	return 0;
}

/* Name the pinned packages whose versions the essential hunks change. */

static int add_bump(struct explain *explain, const char *file,
		    const struct bump *bump)
{
	struct strvec *details = &explain->result.details;

	if (bump->old && bump->new)
		strvec_pushf(details, "%s moves %s from %s to %s", file,
			     bump->name, version_text(bump->old),
			     version_text(bump->new));
	else
		strvec_pushf(details, "%s %s %s %s", file,
			     bump->new ? "adds" : "drops", bump->name,
			     version_text(bump->new ? bump->new : bump->old));
	return consult_upstreams(
		explain,
		explanation_add_dependency(explain->explanation, bump->name,
					   file, bump->old, bump->new));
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
	struct bumps bumps = { 0 };
	int ret = 0;

	if (read_pins(repo, &explain->parent, path, &old) < 0 ||
	    read_pins(repo, &explain->essential.pick, path, &new) < 0)
		ret = -1;
	pins_compare(&old, &new, &bumps);
	for (size_t i = 0; !ret && i < bumps.nr; i++)
		ret = add_bump(explain, path, &bumps.v[i]);
	bumps_release(&bumps);
	pins_release(&old);
	pins_release(&new);
	return ret;
}

static void warn_if_unused(const struct explanation *result, const char *option)
{
	const char *name = tempfmt("%.*s", (int)strcspn(option, "="), option);

	for (size_t i = 0; i < result->dependency_nr; i++) {
		if (!strcmp(result->dependency[i].name, name))
			return;
	}
	warning("--upstream names '%s', whose version the patch does not change",
		name);
}

int explain_pins(struct explain *explain)
{
	const struct strvec *upstream = &explain->options->upstream;

	for (size_t i = 0; i < explain->changes.nr; i++) {
		const char *path = explain->changes.v[i].path;

		if (pins_can_read(path) && compare_pins(explain, path) < 0)
			return -1;
	}
	for (size_t i = 0; i < upstream->nr; i++)
		warn_if_unused(explain->explanation, upstream->v[i]);
	return 0;
}

/* Go on searching inside a submodule that the essential hunks move. */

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
	ret = explain_apply_overlay(explain, &explain->essential,
				    &explain->parent, start, request);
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
		explain_say_commit(explain,
				   back ? "  in it, the cause is the loss of " :
					  "  in it, the culprit is ",
				   &search->repo, &dependency->culprit);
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
	char *dir = path_join(explain->session->top, link->path);
	int ret = open_clone(&search.repo, dir), can = 0;

	free(dir);
	strvec_pushf(&explain->result.details,
		     "the submodule '%s' moves from %.*s to %.*s", link->path,
		     OID_SHORT, dependency->old, OID_SHORT, dependency->new);
	if (!ret) {
		can = can_search_submodule(&search);
		ret = can > 0 ? search_submodule(&search, dependency) : can;
		repo_release(&search.repo);
	}
	if (!can)
		strvec_push(
			&explain->result.details,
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
