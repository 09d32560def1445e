/* Go on searching inside a submodule that the essential hunks move. */

#include "base/compat.h"
#include "base/file.h"
#include "explain/explain-internal.h"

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
	int ret = back < 0 ?
			  -1 :
			  explain_list_commits(&search->repo, side.ends.good.v,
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
	int ret = explain_open_clone(&search.repo, dir), can = 0;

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
