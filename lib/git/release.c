#include "base/compat.h"
#include "base/strset.h"
#include "git/release.h"
#include "git/run-git.h"

#define CLOCK_SKEW (24 * 60 * 60)

struct release {
	const char *name;
	struct oid commit;
	int64_t time;
	size_t rank; /* in git's list */
};

struct releases {
	struct strvec lines; /* which the names point into */
	struct release *v;
	size_t nr, alloc;
	bool any; /* even one that is too old to be in `v` */
};

static int by_time(const void *a_, const void *b_)
{
	const struct release *a = a_, *b = b_;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->rank < b->rank ? -1 : a->rank > b->rank;
}

/* Read "<time> <commit> <name>"; a tag of anything else has no time. */
static void take_line(struct releases *releases, const char *line,
		      int64_t since)
{
	struct release release = { .rank = releases->nr };
	char *end;

	if (!isdigit((unsigned char)*line))
		return;
	release.time = strtoll(line, &end, 10);
	release.name = *end ? oid_parse(&release.commit, end + 1) : NULL;
	if (!release.name || !strpbrk(release.name++, "0123456789"))
		return;
	releases->any = true;
	if (release.time >= since)
		*ARRAY_PUSH(releases->v, releases->nr,
			    releases->alloc) = release;
}

/* List them oldest first; on one commit, the highest version is first. */
static int list_releases(const struct repo *repo, int64_t since,
			 struct releases *releases)
{
	struct git_call call;

	git_call_init(&call, repo, "-c", "versionsort.suffix=-", "for-each-ref",
		      "--sort=-version:refname",
		      "--format=%(if)%(*objectname)"
		      "%(then)%(*committerdate:unix) %(*objectname)"
		      "%(else)%(committerdate:unix) %(objectname)"
		      "%(end) %(refname:lstrip=2)",
		      "refs/tags", NULL);
	if (git_call_finish_list(&call, '\n', &releases->lines) < 0)
		return -1;
	for (size_t i = 0; i < releases->lines.nr; i++)
		take_line(releases, releases->lines.v[i], since);
	if (releases->nr)
		qsort(releases->v, releases->nr, sizeof(*releases->v), by_time);
	return 0;
}

/* Add the commits that lead from `commit` to any of `tips`, oldest first. */
static int list_descendants(const struct repo *repo, const struct oid *commit,
			    const struct release *tips, size_t nr,
			    struct strset *ids)
{
	struct strbuf input = STRBUF_INIT;
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	strbuf_addf(&input, "^%s\n", commit->hex);
	for (size_t i = 0; i < nr; i++)
		strbuf_addf(&input, "%s\n", tips[i].commit.hex);
	git_call_init(&call, repo, "rev-list", "--ancestry-path",
		      "--date-order", "--reverse", "--stdin", NULL);
	call.input = &input;
	ret = git_call_finish_list(&call, '\n', &lines);
	for (size_t i = 0; i < lines.nr; i++)
		strset_add(ids, lines.v[i]);
	strvec_release(&lines);
	strbuf_release(&input);
	return ret;
}

/* The name of the release whose commit is first among `ids`, or NULL. */
static const char *first_among(const struct releases *releases,
			       const struct strset *ids)
{
	const char *name = NULL;
	size_t first = STRSET_ABSENT;

	for (size_t i = 0; i < releases->nr; i++) {
		size_t place = strset_find(ids, releases->v[i].commit.hex);

		if (place < first) {
			first = place;
			name = releases->v[i].name;
		}
	}
	return name;
}

int release_find_first(const struct repo *repo,
		       const struct commit_info *commit, char **name)
{
	struct releases releases = { .any = false };
	struct strset ids = STRSET_INIT;
	int ret = list_releases(repo, commit->time - CLOCK_SKEW, &releases);
	const char *found;
	size_t tried = 0;

	strset_add(&ids, commit->oid.hex);
	/* Releases of other branches come in between, so try ever more. */
	while (!(found = first_among(&releases, &ids)) && !ret &&
	       tried < releases.nr) {
		size_t nr = 3 * tried + 1;

		if (nr > releases.nr - tried)
			nr = releases.nr - tried;
		ret = list_descendants(repo, &commit->oid, releases.v + tried,
				       nr, &ids);
		tried += nr;
	}
	*name = xstrdup_or_null(found);
	strset_release(&ids);
	strvec_release(&releases.lines);
	free(releases.v);
	return ret < 0 ? -1 : releases.any;
}
