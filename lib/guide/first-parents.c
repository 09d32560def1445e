#include "base/compat.h"
#include "base/alloc.h"
#include "git/rev-list.h"
#include "guide/first-parents.h"

struct commit_times first_parents_times(const struct first_parents *line)
{
	const struct commit_times times = { line->time, line->commits.nr };

	return times;
}

static bool take_all(const struct rev_list_entry *entry, void *data)
{
	struct first_parents *line = data;

	ARRAY_GROW(line->time, line->commits.nr + 1, line->alloc);
	line->time[line->commits.nr] = entry->time;
	oid_list_push(&line->commits, &entry->oid);
	return true;
}

static bool take_enough(const struct rev_list_entry *entry, void *data)
{
	struct commit_times times;

	take_all(entry, data);
	times = first_parents_times(data);
	return !schedule_has_enough(&times);
}

int first_parents_load(struct first_parents *line, const struct repo *repo,
		       const struct oid *tip, const struct oid *hidden,
		       enum first_parents_extent extent)
{
	struct oid_list hide = OID_LIST_INIT;
	const struct rev_list_query query = { .tip = *tip,
					      .hidden = &hide,
					      .first_parent = true };
	int ret;

	if (hidden)
		oid_list_push(&hide, hidden);
	ret = rev_list(repo, &query,
		       extent == FIRST_PARENTS_WHOLE ? take_all : take_enough,
		       line);
	oid_list_release(&hide);
	return ret;
}

void first_parents_release(struct first_parents *line)
{
	oid_list_release(&line->commits);
	free(line->time);
	memset(line, 0, sizeof(*line));
}
