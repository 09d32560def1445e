#include "base/compat.h"
#include "git/run-git.h"
#include "git/tag-list.h"

/* "<id> <time> <name>", with no time for a tag of anything but a commit. */
#define FORMAT                                              \
	"--format=%(if)%(*objectname)%(then)%(*objectname)" \
	"%(else)%(objectname)%(end) "                       \
	"%(committerdate:unix)%(*committerdate:unix) %(refname:strip=2)"

static void take_line(struct tag_list *list, const char *line)
{
	struct tag tag;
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

	git_call_init(&call, repo, "tag", "--list", "--no-column", FORMAT,
		      NULL);
	if (tip)
		strvec_pushf(&call.process.args, "--merged=%s", tip->hex);
	if (glob)
		strvec_pushl(&call.process.args, "--", glob, NULL);
	ret = git_call_finish_list(&call, '\n', &lines);
	for (size_t i = 0; i < lines.nr; i++)
		take_line(list, lines.v[i]);
	if (list->nr)
		qsort(list->v, list->nr, sizeof(*list->v), newest_first);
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
