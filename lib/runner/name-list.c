#include "base/compat.h"
#include "base/text.h"
#include "runner/reader-internal.h"

static int by_rank(const void *left, const void *right)
{
	const struct ranked_name *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return strcmp(a->text, b->text);
}

static int by_text(const void *left, const void *right)
{
	const struct ranked_name *a = left, *b = right;

	return strcmp(a->text, b->text);
}

static bool is_left_out(const struct name_list *list, uint64_t rank)
{
	return list->cutoff && rank >= list->cutoff;
}

static void leave_out_from(struct name_list *list, uint64_t rank)
{
	if (rank && !is_left_out(list, rank))
		list->cutoff = rank;
}

/* Drop the repeated names, and those past the limit. */
static void compact(struct name_list *list)
{
	size_t kept = 0, limit = LIMIT_TEST_NAMES;

	ARRAY_SORT(list->name, list->nr, by_rank);
	for (size_t i = 0; i < list->nr; i++) {
		if (kept && !by_rank(&list->name[kept - 1], &list->name[i]))
			free(list->name[i].text);
		else
			list->name[kept++] = list->name[i];
	}
	for (size_t i = 0; i < kept && !list->name[i].rank; i++)
		limit++;
	if (kept > limit)
		leave_out_from(list, list->name[limit].rank);
	while (kept && is_left_out(list, list->name[kept - 1].rank))
		free(list->name[--kept].text);
	list->nr = list->compacted = kept;
}

void name_list_add(struct name_list *list, const char *name)
{
	bool is_wanted = list->wanted && strset_contains(list->wanted, name);
	uint64_t rank = is_wanted ? 0 : test_name_rank(name);
	struct ranked_name *entry;

	if (is_left_out(list, rank))
		return;
	entry = ARRAY_PUSH(list->name, list->nr, list->alloc);
	entry->rank = rank;
	entry->text = xstrdup(name);
	if (list->nr > list->compacted + LIMIT_TEST_NAMES)
		compact(list);
}

void name_list_remove_within(struct name_list *list, const char *outer)
{
	for (size_t i = list->nr; i--;) {
		const char *rest = after_prefix(list->name[i].text, outer);

		if (!rest || (*rest && *outer &&
			      !after_prefix(rest, TEST_NAME_SEPARATOR)))
			continue;
		free(list->name[i].text);
		list->name[i] = list->name[--list->nr];
	}
}

void name_list_move(struct name_list *to, struct name_list *from,
		    const char *prefix)
{
	leave_out_from(to, from->cutoff);
	for (size_t i = 0; i < from->nr; i++)
		name_list_add(to, tempfmt("%s%s", prefix, from->name[i].text));
	name_list_release(from);
}

uint64_t name_list_finish(struct name_list *list, struct strvec *names)
{
	uint64_t cutoff;

	compact(list);
	cutoff = list->cutoff;
	ARRAY_SORT(list->name, list->nr, by_text);
	for (size_t i = 0; i < list->nr; i++)
		strvec_push(names, list->name[i].text);
	name_list_release(list);
	return cutoff;
}

void name_list_release(struct name_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->name[i].text);
	free(list->name);
	*list = (struct name_list){ .wanted = list->wanted };
}
