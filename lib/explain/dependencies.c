/* Explain a culprit that moves a pinned package or a submodule. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/rev-list.h"
#include "explain/pins.h"
#include "explain/explain-internal.h"

#define COMMITS_SHOWN 20

/* Like repo_open(), but `dir` must be the top of a work tree. */
static int open_clone(struct repo *repo, const char *dir)
{
	char *git = path_join(dir, ".git");
	bool exists = path_exists(git);
	int ret = exists ? repo_open(repo, dir) : REPO_ABSENT;

	if (ret && exists)
		repo_release(repo);
	free(git);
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

/* Returns 1 if found, 0 after noting that the clone lacks it, or -1. */
static int find_version(struct explain *explain, struct repo *repo,
			const char *name, const char *version, struct oid *oid)
{
	struct strvec guesses = STRVEC_INIT;
	int found = 0;

	pins_guess_revisions(name, version, &guesses);
	for (size_t i = 0; !found && i < guesses.nr; i++)
		found = commit_lookup(repo, guesses.v[i], oid);
	if (!found)
		strvec_pushf(&explain->result.details,
			     "  '%s' has no tag or commit for %s", repo->top,
			     version);
	strvec_release(&guesses);
	return found;
}

static int compare_upstream(struct explain *explain, struct repo *repo,
			    struct dependency *dependency)
{
	const struct oid_list *commits = &dependency->commits;
	const char *name = dependency->name;
	struct oid old, new;
	int ret = find_version(explain, repo, name, dependency->old, &old);
	int back;

	if (ret > 0)
		ret = find_version(explain, repo, name, dependency->new, &new);
	if (ret <= 0)
		return ret;
	back = commit_is_ancestor(repo, &new, &old);
	if (back < 0 || list_commits(repo, back ? &new : &old,
				     back ? &old : &new, dependency) < 0)
		return -1;
	strvec_pushf(&explain->result.details,
		     "  that %s %zu upstream commit%s, %.*s..%.*s",
		     back ? "takes back" : "brings", commits->nr,
		     plural(commits->nr), OID_SHORT, back ? new.hex : old.hex,
		     OID_SHORT, back ? old.hex : new.hex);
	for (size_t i = 0; commits->nr <= COMMITS_SHOWN && i < commits->nr; i++)
		explain_say(explain, "    ", repo, &commits->v[i], "");
	return 0;
}

static int consult_upstream(struct explain *explain, const char *option)
{
	const struct explanation *result = explain->explanation;
	size_t len = strcspn(option, "=");
	struct dependency *dependency =
		&result->dependency[result->dependency_nr - 1];
	struct repo repo;
	int ret;

	if (strlen(dependency->name) != len ||
	    strncmp(dependency->name, option, len) != 0 || !dependency->old ||
	    !dependency->new || dependency->has_commits)
		return 0;
	ret = repo_require(&repo, option + len + 1);
	if (!ret)
		ret = compare_upstream(explain, &repo, dependency);
	repo_release(&repo);
	return ret;
}

static int add_bump(struct explain *explain, const char *file,
		    const struct bump *bump)
{
	const struct strvec *upstream = &explain->options->upstream;
	struct strvec *details = &explain->result.details;

	explanation_add_dependency(explain->explanation, bump->name, file,
				   bump->old, bump->new);
	if (bump->old && bump->new)
		strvec_pushf(details, "%s moves %s from %s to %s", file,
			     bump->name, bump->old, bump->new);
	else
		strvec_pushf(details, "%s %s %s %s", file,
			     bump->new ? "adds" : "drops", bump->name,
			     bump->new ? bump->new : bump->old);
	for (size_t i = 0; i < upstream->nr; i++) {
		if (consult_upstream(explain, upstream->v[i]) < 0)
			return -1;
	}
	return 0;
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
	char *name = xstrndup(option, strcspn(option, "="));
	bool used = false;

	for (size_t i = 0; i < result->dependency_nr; i++)
		used |= !strcmp(result->dependency[i].name, name);
	if (!used)
		warning("--upstream names '%s', whose version the patch does not change",
			name);
	free(name);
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

/* A search among the commits of the submodule at `link`. */
struct submodule_search {
	struct explain *explain;
	struct change *link; /* among those of the essential hunks */
	struct repo repo;
};

static int prepare_link(size_t slot UNUSED, struct probe_start *start,
			struct probe_request *request, void *data)
{
	struct submodule_search *submodule_search = data;
	struct explain *explain = submodule_search->explain;
	const struct oid to = submodule_search->link->to.oid;
	int ret;

	submodule_search->link->to.oid = start->commit;
	ret = explain_lay(explain, &explain->essential, &explain->parent, start,
			  request);
	submodule_search->link->to.oid = to;
	return ret;
}

/* If the submodule was moved back, search for the commit that fixed it. */
static int search_submodule(struct submodule_search *submodule_search,
			    struct dependency *dependency)
{
	struct explain *explain = submodule_search->explain;
	struct oid old = submodule_search->link->from.oid,
		   new = submodule_search->link->to.oid;
	int back = commit_is_ancestor(&submodule_search->repo, &new, &old);
	char *tag = xstrfmt("in %s with %s", dependency->name,
			    explain->essential.pick.hex);
	char *what = xstrfmt("the culprit in the submodule '%s'",
			     dependency->name);
	const struct side_search side = {
		.ends = { back ? old : new, { back ? &new : &old, 1, 1 }, 0 },
		.repo = &submodule_search->repo,
		.inverted = back,
		.prepare = prepare_link,
		.tag = tag,
		.data = submodule_search,
	};
	int ret = back < 0 ? -1 :
			     list_commits(&submodule_search->repo,
					  side.ends.good.v, &side.ends.bad,
					  dependency);

	if (!ret)
		ret = explain_search(explain, &side, what,
				     &dependency->culprit);
	if (oid_is_set(&dependency->culprit))
		explain_say(explain,
			    back ? "  in it, the cause is the loss of " :
				   "  in it, the culprit is ",
			    &submodule_search->repo, &dependency->culprit, "");
	free(what);
	free(tag);
	return ret;
}

/* Returns 1 if the clone has both ends and a merge base, 0 if not, or -1. */
static int can_search_submodule(struct submodule_search *submodule_search)
{
	struct change *link = submodule_search->link;
	const struct oid_list old = { &link->from.oid, 1, 1 };
	struct oid_list bases = OID_LIST_INIT;
	struct oid oid;
	int ret = commit_lookup(&submodule_search->repo, link->from.oid.hex,
				&oid);

	if (ret > 0)
		ret = commit_lookup(&submodule_search->repo, link->to.oid.hex,
				    &oid);
	if (ret > 0)
		ret = commit_merge_bases(&submodule_search->repo, &oid, &old,
					 &bases) ?
			      -1 :
			      bases.nr > 0;
	oid_list_release(&bases);
	return ret;
}

static int explain_submodule(struct explain *explain, struct change *link)
{
	struct submodule_search submodule_search = { .explain = explain,
						     .link = link };
	struct dependency *dependency = explanation_add_dependency(
		explain->explanation, link->path, NULL, link->from.oid.hex,
		link->to.oid.hex);
	char *dir = path_join(explain->session->top, link->path);
	int ret = open_clone(&submodule_search.repo, dir), can = 0;

	free(dir);
	strvec_pushf(&explain->result.details,
		     "the submodule '%s' moves from %.*s to %.*s", link->path,
		     OID_SHORT, dependency->old, OID_SHORT, dependency->new);
	if (!ret) {
		can = can_search_submodule(&submodule_search);
		ret = can > 0 ?
			      search_submodule(&submodule_search, dependency) :
			      can;
		repo_release(&submodule_search.repo);
	}
	if (!can)
		strvec_push(
			&explain->result.details,
			"  it is not searched, as your clone of it lacks the history between the two");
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
