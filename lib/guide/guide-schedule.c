#include "base/compat.h"
#include "git/rev-list.h"
#include "guide/guide-schedule.h"

#define DAY 86400.0

static const double days_back[] = { 1, 3, 7, 14, 30, 60 };

#define WANTED ARRAY_SIZE(days_back)
#define FAR_DOUBLINGS 4

/* With fewer candidates than this, the dates are of no use. */
#define TOO_FEW 3

/* Dates can be skewed, so this many commits in a row must be old enough. */
#define OLD_IN_A_ROW 3

static bool is_older(const struct first_parents *line, size_t commit,
		     double days)
{
	double limit = (double)line->time[0] - days * DAY;

	for (size_t i = commit;
	     i < line->commits.nr && i < commit + OLD_IN_A_ROW; i++) {
		if ((double)line->time[i] > limit)
			return false;
	}
	return true;
}

/* True if the line is long enough for SCHEDULE_FAR. */
static bool schedule_has_enough(const struct first_parents *line)
{
	/* Filling in by distance doubles from the parent at worst. */
	return line->commits.nr > ((size_t)1 << WANTED) &&
	       is_older(line, line->commits.nr - OLD_IN_A_ROW,
			days_back[WANTED - 1] * (1 << FAR_DOUBLINGS));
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
	take_all(entry, data);
	return !schedule_has_enough(data);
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

static void insert(struct schedule *schedule, size_t commit)
{
	size_t at = 0;

	while (at < schedule->nr && schedule->v[at] < commit)
		at++;
	if (!commit || (at < schedule->nr && schedule->v[at] == commit))
		return;
	ARRAY_GROW(schedule->v, schedule->nr + 1, schedule->alloc);
	memmove(schedule->v + at + 1, schedule->v + at,
		(schedule->nr++ - at) * sizeof(*schedule->v));
	schedule->v[at] = commit;
}

static void fill_by_distance(struct schedule *schedule,
			     const struct first_parents *line)
{
	size_t farthest = schedule->nr ? schedule->v[schedule->nr - 1] : 0;

	for (size_t n = farthest / 2; n && schedule->nr < WANTED; n /= 2)
		insert(schedule, n);
	for (size_t n = farthest * 2;
	     n && n < line->commits.nr && schedule->nr < WANTED; n *= 2)
		insert(schedule, n);
}

void schedule_make(struct schedule *schedule, const struct first_parents *line,
		   enum schedule_reach reach)
{
	size_t steps = WANTED + (reach == SCHEDULE_FAR ? FAR_DOUBLINGS : 0);
	size_t commit = 1;
	double days = 0;

	for (size_t step = 0; commit < line->commits.nr &&
			      (reach == SCHEDULE_TO_ROOT || step < steps);
	     step++) {
		days = step < WANTED ? days_back[step] : days * 2;
		while (commit < line->commits.nr &&
		       !is_older(line, commit, days))
			commit++;
		insert(schedule, commit < line->commits.nr ?
					 commit :
					 line->commits.nr - 1);
	}
	if (schedule->nr < TOO_FEW)
		fill_by_distance(schedule, line);
}

void schedule_between(struct schedule *schedule, size_t end)
{
	const size_t parts = 4;

	for (size_t i = 1; i < parts; i++)
		insert(schedule, end * i / parts);
}

void schedule_release(struct schedule *schedule)
{
	free(schedule->v);
	memset(schedule, 0, sizeof(*schedule));
}
