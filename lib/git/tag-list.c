#include "base/compat.h"
#include "base/strset.h"
#include "git/run-git.h"
#include "git/tag-list.h"

/* "<id> <time> <name>", with no time for a tag of anything but a commit. */
#define FORMAT                                              \
	"--format=%(if)%(*objectname)%(then)%(*objectname)" \
	"%(else)%(objectname)%(end) "                       \
	"%(committerdate:unix)%(*committerdate:unix) %(refname:strip=2)"

static void take_line(struct tag_list *list, const char *line)
{
	struct tag tag = { .rank = list->nr };
	const char *rest = oid_parse(&tag.commit, line);
	char *end;

	if (!rest || *rest != ' ' || !isdigit((unsigned char)rest[1]))
		return;
	tag.time = strtoll(rest, &end, 10);
	if (*end != ' ')
		return;
	tag.name = xstrdup(end + 1);
	*ARRAY_PUSH(list->v, list->nr, list->alloc) = tag;
}

static int newest_first(const void *one, const void *other)
{
	const struct tag *a = one, *b = other;

	if (a->time != b->time)
		return a->time > b->time ? -1 : 1;
	return strcmp(a->name, b->name);
}

int tag_list_read(struct tag_list *list, const struct repo *repo,
		  const char *glob, const struct oid *tip)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	git_call_init(&call, repo, "-c", "versionsort.suffix=-", "tag",
		      "--list", "--no-column", "--sort=-version:refname",
		      FORMAT, NULL);
	if (tip)
		strvec_pushf(&call.process.args, "--merged=%s", tip->hex);
	if (glob)
		strvec_pushl(&call.process.args, "--", glob, NULL);
	ret = git_call_finish_list(&call, '\n', &lines);
	for (size_t i = 0; i < lines.nr; i++)
		take_line(list, lines.v[i]);
	ARRAY_SORT(list->v, list->nr, newest_first);
	strvec_release(&lines);
	return ret;
}

void tag_list_release(struct tag_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->v[i].name);
	free(list->v);
	memset(list, 0, sizeof(*list));
}

#define CLOCK_SKEW (24 * 60 * 60)

/* On one commit, the highest version is first. */
static int oldest_first(const void *one, const void *other)
{
	const struct tag *a = one, *b = other;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->rank < b->rank ? -1 : a->rank > b->rank;
}

/* Keep the releases from `since` on. Returns whether there was any at all. */
static bool keep_releases(struct tag_list *tags, int64_t since)
{
	size_t kept = 0;
	bool any = false;

	for (size_t i = 0; i < tags->nr; i++) {
		bool is_release = strpbrk(tags->v[i].name, "0123456789");

		any |= is_release;
		if (is_release && tags->v[i].time >= since)
			tags->v[kept++] = tags->v[i];
		else
			free(tags->v[i].name);
	}
	tags->nr = kept;
	ARRAY_SORT(tags->v, tags->nr, oldest_first);
	return any;
}

/* Add the commits that lead from `commit` to any of `tips`, oldest first. */
static int list_descendants(const struct repo *repo, const struct oid *commit,
			    const struct tag *tips, size_t nr,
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
static const char *first_among(const struct tag_list *releases,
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
	struct tag_list releases = { 0 };
	struct strset ids = STRSET_INIT;
	int ret = tag_list_read(&releases, repo, NULL, NULL);
	bool any = keep_releases(&releases, commit->time - CLOCK_SKEW);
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
	tag_list_release(&releases);
	return ret < 0 ? -1 : any;
}
