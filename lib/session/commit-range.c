#include "base/compat.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "session/commit-range.h"

struct loader {
	struct commit_range *range;
	struct strset excluded;
	struct strvec parents; /* the ids that `graph.parent` is to number */
};

/* The commit's number. If it is new, it is added with these flags. */
static size_t add_commit(struct commit_range *range, const char *id,
			 unsigned flags)
{
	size_t commit = strset_add(&range->names, id);

	if (commit == range->graph.nr)
		graph_add_commit(&range->graph, flags);
	return commit;
}

static bool take_commit(const struct rev_list_entry *entry, void *data)
{
	struct loader *loader = data;

	if (strset_contains(&loader->excluded, entry->oid.hex))
		return true;
	add_commit(loader->range, entry->oid.hex, 0);
	for (size_t i = 0; i < entry->parents.nr; i++) {
		graph_add_parent(&loader->range->graph, 0);
		strvec_push(&loader->parents, entry->parents.v[i].hex);
	}
	return true;
}

static bool exclude_commit(const struct rev_list_entry *entry, void *data)
{
	strset_add(data, entry->oid.hex);
	return true;
}

static int read_graph(struct commit_range *range, const struct repo *repo,
		      const struct commit_range_query *query)
{
	const struct search_ends *ends = query->ends;
	const struct rev_list_query walk = {
		.tip = ends->bad,
		.hidden = &ends->good,
		.first_parent = query->first_parent,
		.topo_order = true,
	};
	struct loader loader = { .range = range };
	int ret = 0;

	for (size_t i = 0; !ret && query->exact && i < ends->good.nr; i++) {
		const struct rev_list_query all = { .tip = ends->good.v[i] };

		ret = rev_list(repo, &all, exclude_commit, &loader.excluded);
	}
	if (!ret)
		ret = rev_list(repo, &walk, take_commit, &loader);
	range->inside = range->graph.nr;
	for (size_t i = 0; i < loader.parents.nr; i++) {
		size_t parent = add_commit(range, loader.parents.v[i],
					   COMMIT_OUTSIDE);

		range->graph.parent[i] = (uint32_t)parent;
	}
	strvec_release(&loader.parents);
	strset_release(&loader.excluded);
	return ret;
}

static int refuse_empty(const struct search_ends *ends)
{
	if (oid_list_contains(&ends->good, &ends->bad)) {
		error("the good commit and the bad one are the same, %.*s",
		      OID_SHORT, ends->bad.hex);
		hint("give an older commit as good, or let 'git bisectx run --bad=<rev>' find one");
		return -1;
	}
	error("the ends are swapped: the bad commit %.*s is an ancestor of the good one",
	      OID_SHORT, ends->bad.hex);
	hint("give the older one as good, and the newer one as bad;\n"
	     "'git bisectx run' finds a fix between one older --bad and one newer --good");
	return -1;
}

static int check_extent(const struct commit_range *range,
			const struct repo *repo, const struct search_ends *ends)
{
	struct oid_list cuts = OID_LIST_INIT;
	int ret = range->inside ? rev_list_shallow_ends(repo, &cuts) :
				  refuse_empty(ends);

	for (size_t i = 0; !ret && i < cuts.nr; i++) {
		if (commit_range_find(range, &cuts.v[i]) >= range->inside)
			continue;
		ret = error(
			"this clone is shallow, and lacks the history before %.*s",
			OID_SHORT, cuts.v[i].hex);
		hint("'git fetch --unshallow' gets the rest");
	}
	if (!ret && range->inside == range->graph.nr) {
		ret = error("the good commit and the bad one share no history");
		hint("give an ancestor of the bad commit as good");
	}
	oid_list_release(&cuts);
	return ret;
}

/* Flag those of `oids` that border the range, and return how many do. */
static size_t flag_outside(struct commit_range *range,
			   const struct oid_list *oids, enum commit_flag flag)
{
	size_t found = 0;

	for (size_t i = 0; i < oids->nr; i++) {
		size_t commit = commit_range_find(range, &oids->v[i]);

		if (commit == NO_COMMIT || commit < range->inside)
			continue;
		if (!(range->graph.flags[commit] & COMMIT_GOOD_END))
			range->graph.flags[commit] |= (unsigned char)flag;
		found++;
	}
	return found;
}

static int flag_good_side(struct commit_range *range, const struct repo *repo,
			  const struct search_ends *ends)
{
	size_t anchors = flag_outside(range, &ends->good, COMMIT_GOOD_END);
	struct oid_list bases = OID_LIST_INIT;
	int ret;

	if (anchors == ends->good.nr)
		return 0;
	ret = commit_merge_bases(repo, &ends->bad, &ends->good, &bases);
	anchors += flag_outside(range, &bases, COMMIT_MERGE_BASE);
	/* A line of first parents can pass the merge base by. */
	if (!anchors)
		range->graph.flags[range->inside] |= COMMIT_MERGE_BASE;
	oid_list_release(&bases);
	return ret;
}

static bool flag_on_paths(const struct rev_list_entry *entry, void *data)
{
	struct commit_range *range = data;
	size_t commit = commit_range_find(range, &entry->oid);

	if (commit != NO_COMMIT)
		range->graph.flags[commit] &= (unsigned char)~COMMIT_OFF_PATHS;
	return true;
}

static int flag_paths(struct commit_range *range, const struct repo *repo,
		      const struct commit_range_query *query)
{
	const struct rev_list_query walk = {
		.tip = query->ends->bad,
		.hidden = &query->ends->good,
		.paths = query->paths,
		.first_parent = query->first_parent,
	};

	for (size_t i = 0; i < range->inside; i++)
		range->graph.flags[i] |= COMMIT_OFF_PATHS;
	return rev_list(repo, &walk, flag_on_paths, range);
}

/* Once a newer mark has replaced it, no ref of the bisection holds it. */
static int check_bad_end(struct repo *repo, const struct oid *bad)
{
	struct oid found;
	int ret = commit_lookup(repo, bad->hex, &found);

	if (ret)
		return ret < 0 ? -1 : 0;
	error("the bad end %.*s is gone from the repository", OID_SHORT,
	      bad->hex);
	hint("fetch it again; or note the marks in 'git bisect log', run\n"
	     "'git bisectx reset', and start anew with the last ones as --bad and --good");
	return -1;
}

int commit_range_load(struct commit_range *range, struct repo *repo,
		      const struct commit_range_query *query)
{
	memset(range, 0, sizeof(*range));
	if (check_bad_end(repo, &query->ends->bad) < 0 ||
	    read_graph(range, repo, query) < 0 ||
	    check_extent(range, repo, query->ends) < 0 ||
	    flag_good_side(range, repo, query->ends) < 0)
		return -1;
	return query->paths && query->paths->nr ?
		       flag_paths(range, repo, query) :
		       0;
}

void commit_range_add_mark(struct commit_range *range, const struct oid *oid)
{
	size_t commit = add_commit(range, oid->hex,
				   COMMIT_OUTSIDE | COMMIT_GOOD_END);

	range->graph.flags[commit] |= COMMIT_LATER_MARK;
}

void commit_range_of_versions(struct commit_range *range,
			      const struct version_list *versions)
{
	memset(range, 0, sizeof(*range));
	range->versions = versions;
	range->inside = version_list_nr(versions) - 1;
	while (range->graph.nr < range->inside)
		graph_add_parent(&range->graph,
				 graph_add_commit(&range->graph, 0) + 1);
	graph_add_commit(&range->graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
}

void commit_range_release(struct commit_range *range)
{
	graph_release(&range->graph);
	strset_release(&range->names);
	memset(range, 0, sizeof(*range));
}

size_t commit_range_find(const struct commit_range *range,
			 const struct oid *oid)
{
	size_t place = oid_version_place(oid), name;

	if (range->versions)
		return place && place <= range->graph.nr ?
			       range->graph.nr - place :
			       NO_COMMIT;
	name = strset_find(&range->names, oid->hex);
	return name == STRSET_ABSENT ? NO_COMMIT : name;
}

struct oid commit_range_oid(const struct commit_range *range, size_t commit)
{
	struct oid oid;

	if (range->versions && commit != NO_COMMIT)
		return version_list_oid(range->versions,
					range->graph.nr - commit);
	oid_parse(&oid,
		  commit == NO_COMMIT ? "" : range->names.items.v[commit]);
	return oid;
}

void commit_range_push(const struct commit_range *range, size_t commit,
		       struct oid_list *list)
{
	const struct oid oid = commit_range_oid(range, commit);

	oid_list_push(list, &oid);
}

uint64_t commit_range_place(const struct commit_range *range,
			    const struct oid *oid)
{
	size_t commit = commit_range_find(range, oid);

	return commit < range->inside ? range->inside - commit : 0;
}

void commit_range_set_places(const struct commit_range *range,
			     struct probe_start *start)
{
	start->place = commit_range_place(range, &start->commit);
	start->good_place = commit_range_place(range, &start->good);
	start->bad_place = commit_range_place(range, &start->bad);
}
