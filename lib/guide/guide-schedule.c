#include "base/compat.h"
#include "git/rev-list.h"
#include "guide/guide-schedule.h"

/* With fewer candidates than this, the dates are of no use. */
#define TOO_FEW 3

/* Dates can be skewed, so this many commits in a row must be old enough. */
#define OLD_IN_A_ROW 3

/* Whether the commit is as old as that step of a schedule asks. */
static bool is_older(const struct tag_list *line, size_t commit, int step)
{
	static const double first_days[SCHEDULE_NEAR] = { 1, 3, 7, 14, 30, 60 };
	double days = step < SCHEDULE_NEAR ?
			      first_days[step] :
			      ldexp(60, step + 1 - SCHEDULE_NEAR);

	for (size_t i = commit; i < line->nr && i < commit + OLD_IN_A_ROW;
	     i++) {
		if ((double)line->v[i].time >
		    (double)line->v[0].time - days * 86400)
			return false;
	}
	return true;
}

static bool take_all(const struct rev_list_entry *entry, void *data)
{
	struct tag_list *line = data;

	*ARRAY_PUSH(line->v, line->nr, line->alloc) =
		(struct tag){ NULL, entry->oid, entry->time };
	return true;
}

static bool take_enough(const struct rev_list_entry *entry, void *data)
{
	struct tag_list *line = data;

	take_all(entry, line);
	/* Filling in by distance doubles from the parent at worst. */
	return line->nr <= (size_t)1 << SCHEDULE_NEAR ||
	       !is_older(line, line->nr - OLD_IN_A_ROW, SCHEDULE_FAR - 1);
}

int schedule_load_line(struct tag_list *line, const struct repo *repo,
		       const struct oid *tip, const struct oid_list *hidden,
		       bool whole)
{
	const struct rev_list_query query = { .tip = *tip,
					      .hidden = hidden,
					      .first_parent = true };

	return rev_list(repo, &query, whole ? take_all : take_enough, line);
}

/* Returns 1 if the commit is a new choice, else 0. */
static size_t choose(bool *chosen, size_t commit)
{
	bool is_new = commit && !chosen[commit];

	chosen[commit] |= is_new;
	return is_new;
}

bool *schedule_make(const struct tag_list *line, enum schedule_reach reach)
{
	bool *chosen = xcalloc(line->nr, sizeof(*chosen));
	size_t last = 0, nr = 0;

	for (int step = 0; step < (int)reach; step++) {
		while (last + 1 < line->nr &&
		       (!last || !is_older(line, last, step)))
			last++;
		nr += choose(chosen, last);
	}
	if (nr >= TOO_FEW)
		return chosen;
	for (size_t n = last / 2; n && nr < SCHEDULE_NEAR; n /= 2)
		nr += choose(chosen, n);
	for (size_t n = last * 2; n && n < line->nr && nr < SCHEDULE_NEAR;
	     n *= 2)
		nr += choose(chosen, n);
	return chosen;
}
