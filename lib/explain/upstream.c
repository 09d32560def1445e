/* List a dependency's commits from its own repository. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "explain/explain-internal.h"
#include "explain/version.h"
#include "git/rev-list.h"

#define COMMITS_SHOWN 20

int explain_open_clone(struct repo *repo, const char *dir)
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
		int ret = explain_open_clone(&repo, dir);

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

int explain_list_commits(struct repo *repo, struct oid *old,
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

static void say_not_found(struct explain *explain, const char *clone,
			  const char *version)
{
	struct strbuf line = STRBUF_INIT;

	strbuf_addf(&line, "  '%s' has no tag or commit for ", clone);
	version_add_short(&line, version);
	strvec_take(&explain->result.details, strbuf_detach(&line));
}

static int list_between(struct explain *explain, struct repo *repo,
			struct located_version *old,
			struct located_version *new,
			struct dependency *dependency)
{
	const struct oid_list *commits = &dependency->commits;
	int back = commit_is_ancestor(repo, &new->commit, &old->commit);
	struct located_version *from = back ? new : old, *to = back ? old : new;
	struct strbuf line = STRBUF_INIT;

	if (back < 0 || explain_list_commits(repo, &from->commit, &to->commit,
					     dependency) < 0)
		return -1;
	strbuf_addf(&line, "  that %s %zu upstream commit%s, ",
		    back ? "takes back" : "brings", commits->nr,
		    plural(commits->nr));
	version_add_short(&line, from->revision);
	strbuf_addstr(&line, "..");
	version_add_short(&line, to->revision);
	strvec_take(&explain->result.details, strbuf_detach(&line));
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
		say_not_found(explain, clone,
			      oid_is_set(&old.commit) ? new.version :
							old.version);
	repo_release(&repo);
	free(old.revision);
	free(new.revision);
	return ret;
}

int explain_upstream(struct explain *explain, struct dependency *dependency)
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
