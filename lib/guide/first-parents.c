#include "base/compat.h"
#include "base/alloc.h"
#include "git/rev-list.h"
#include "guide/first-parents.h"

struct line_times line_times(const struct line *line)
{
	const struct line_times times = { line->time, line->commits.nr };

	return times;
}

static bool take_all(const struct history_entry *entry, void *data)
{
	struct line *line = data;

	ARRAY_GROW(line->time, line->commits.nr + 1, line->alloc);
	line->time[line->commits.nr] = entry->time;
	oid_list_push(&line->commits, &entry->oid);
	return true;
}

static bool take_enough(const struct history_entry *entry, void *data)
{
	struct line_times times;

	take_all(entry, data);
	times = line_times(data);
	return !schedule_has_enough(&times);
}

int line_load(struct line *line, const struct repo *repo, const struct oid *tip,
	      const struct oid *hidden, enum line_extent extent)
{
	struct oid_list hide = OID_LIST_INIT;
	const struct history_query query = { .tip = *tip,
					     .hidden = &hide,
					     .first_parent = true };
	int ret;

	if (hidden)
		oid_list_push(&hide, hidden);
	ret = history_walk(repo, &query,
			   extent == LINE_WHOLE ? take_all : take_enough, line);
	oid_list_release(&hide);
	return ret;
}

void line_release(struct line *line)
{
	oid_list_release(&line->commits);
	free(line->time);
	memset(line, 0, sizeof(*line));
}
