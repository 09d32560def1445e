#include "base/compat.h"
#include "base/alloc.h"
#include "guide/guide-schedule.h"

#define DAY 86400.0

static const double days_back[] = { 1, 3, 7, 14, 30, 60 };

#define WANTED ARRAY_SIZE(days_back)

/* With fewer candidates than this, the dates are of no use. */
#define TOO_FEW 3

/* A date is believed when so many commits in a row are at least as old. */
#define WITNESSES 3

static bool is_older(const struct commit_times *line, size_t commit,
		     double days)
{
	double limit = (double)line->time[0] - days * DAY;

	for (size_t i = commit; i < line->nr && i < commit + WITNESSES; i++) {
		if ((double)line->time[i] > limit)
			return false;
	}
	return true;
}

bool schedule_has_enough(const struct commit_times *line)
{
	/* Filling in by distance doubles from the parent at worst. */
	return line->nr > ((size_t)1 << WANTED) &&
	       is_older(line, line->nr - WITNESSES, days_back[WANTED - 1]);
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
			     const struct commit_times *line)
{
	size_t farthest = schedule->nr ? schedule->v[schedule->nr - 1] : 0;

	for (size_t n = farthest / 2; n && schedule->nr < WANTED; n /= 2)
		insert(schedule, n);
	for (size_t n = farthest * 2;
	     n && n < line->nr && schedule->nr < WANTED; n *= 2)
		insert(schedule, n);
}

void schedule_make(struct schedule *schedule, const struct commit_times *line,
		   bool to_root)
{
	size_t commit = 1;
	double days = 0;

	for (size_t step = 0; commit < line->nr && (to_root || step < WANTED);
	     step++) {
		days = step < WANTED ? days_back[step] : days * 2;
		while (commit < line->nr && !is_older(line, commit, days))
			commit++;
		insert(schedule, commit < line->nr ? commit : line->nr - 1);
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
