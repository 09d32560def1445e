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
	struct git_call *git = git_new(repo, "-c", "versionsort.suffix=-",
				       "tag", "--list", "--no-column",
				       "--sort=-version:refname", FORMAT, NULL);
	int ret;

	if (tip)
		strvec_pushf(&git->process.args, "--merged=%s", tip->hex);
	if (glob)
		strvec_pushl(&git->process.args, "--", glob, NULL);
	ret = git_finish_list(git, '\n', &lines);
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

/* Append the commits that lead from `commit` to any of `tags`, oldest first. */
static int list_descendants(const struct repo *repo,
			    const struct commit_info *commit,
			    const struct tag_list *tags, struct strvec *ids)
{
	struct git_call *git = git_new(repo, "rev-list", "--ancestry-path",
				       "--date-order", "--reverse", "--stdin",
				       NULL);

	strbuf_addf(&git->in, "^%s\n", commit->oid.hex);
	for (size_t i = 0; i < tags->nr; i++) {
		if (tags->v[i].time >= commit->time - CLOCK_SKEW)
			strbuf_addf(&git->in, "%s\n", tags->v[i].commit.hex);
	}
	return git_finish_list(git, '\n', ids);
}

int release_find_first(const struct repo *repo,
		       const struct commit_info *commit, char **name)
{
	struct tag_list tags = { 0 };
	struct strvec ids = STRVEC_INIT;
	const struct tag *first = NULL;
	int ret = tag_list_read(&tags, repo, "*[0-9]*", NULL);

	strvec_push(&ids, commit->oid.hex);
	if (!ret && tags.nr)
		ret = list_descendants(repo, commit, &tags, &ids) < 0 ? -1 : 1;
	for (size_t i = 0; !first && i < ids.nr; i++) {
		/* On one commit, take the highest version. */
		for (size_t j = 0; j < tags.nr; j++) {
			const struct tag *tag = &tags.v[j];

			if (!strcmp(tag->commit.hex, ids.v[i]) &&
			    (!first || tag->rank < first->rank))
				first = tag;
		}
	}
	*name = first ? xstrdup(first->name) : NULL;
	strvec_release(&ids);
	tag_list_release(&tags);
	return ret;
}
