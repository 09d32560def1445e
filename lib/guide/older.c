#include "base/compat.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "guide/guide-schedule.h"
#include "guide/older.h"

#define MOST_RELEASES 6

static bool is_preview(const struct tag *tag)
{
	return strstr(tag->name, "-rc") || strstr(tag->name, "alpha") ||
	       strstr(tag->name, "beta");
}

static bool has_final_release(const struct tag_list *tags)
{
	for (size_t i = 0; i < tags->nr; i++) {
		if (!is_preview(&tags->v[i]))
			return true;
	}
	return false;
}

/* Keep the 1st, 2nd, 4th and so on of the tags that are older than `time`. */
static int list_releases(struct guide_report *advice, const struct repo *repo,
			 int64_t time)
{
	struct tag_list all = { 0 }, *kept = &advice->releases;
	int ret = tag_list_read(&all, repo, NULL, &advice->base);
	bool finals_only = has_final_release(&all);
	const struct tag *last = NULL;
	size_t older = 0;

	for (size_t i = 0; i < all.nr && kept->nr < MOST_RELEASES; i++) {
		if (all.v[i].time >= time ||
		    (finals_only && is_preview(&all.v[i])) ||
		    (last && oid_equal(&all.v[i].commit, &last->commit)))
			continue;
		last = &all.v[i];
		if (++older != (size_t)1 << kept->nr)
			continue;
		*ARRAY_PUSH(kept->v, kept->nr, kept->alloc) = all.v[i];
		all.v[i].name = NULL;
	}
	tag_list_release(&all);
	return ret;
}

int older_list(struct guide_report *advice, struct repo *repo,
	       const struct oid *from, bool further)
{
	struct schedule near = { 0 }, far = { 0 };
	struct first_parents line = { .alloc = 0 };
	int ret = first_parents_load(&line, repo, from, NULL,
				     FIRST_PARENTS_FOR_SCHEDULE);
	size_t last = 0;

	advice->base = *from;
	if (!ret)
		schedule_make(&near, &line, SCHEDULE_NEAR);
	for (size_t i = 0; i < near.nr; i++) {
		last = near.v[i];
		oid_list_push(&advice->older, &line.commits.v[last]);
	}
	if (further && last)
		schedule_make(&far, &line, SCHEDULE_FAR);
	for (size_t i = 0; i < far.nr; i++) {
		if (far.v[i] > last)
			oid_list_push(&advice->further,
				      &line.commits.v[far.v[i]]);
	}
	if (advice->further.nr)
		ret = list_releases(advice, repo, line.time[last]);
	schedule_release(&near);
	schedule_release(&far);
	first_parents_release(&line);
	return ret;
}

static int read_time(struct repo *repo, const struct oid *commit, int64_t *time)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	*time = info.time;
	commit_info_release(&info);
	return ret;
}

static struct oid first_bad_mark(const struct bisection *bisection,
				 const struct oid *otherwise)
{
	struct mark_list marks = { 0 };
	struct oid first = *otherwise;

	bisection_logged_marks(bisection, &marks);
	for (size_t i = marks.nr; i--;) {
		if (marks.v[i].verdict == VERDICT_BAD)
			first = marks.v[i].commit;
	}
	mark_list_release(&marks);
	return first;
}

/*
 * Choose what lies at least `span` seconds before `base`, or else the oldest.
 */
static int choose_further(struct guide_report *advice, struct repo *repo,
			  int64_t base, int64_t span, struct oid *choice)
{
	int64_t time = base;

	for (size_t i = 0; i < advice->releases.nr; i++) {
		const struct tag *tag = &advice->releases.v[i];

		if (base - tag->time >= span &&
		    (base - tag->time) / 3 <= span) {
			*choice = tag->commit;
			advice->lead =
				xstrfmt("to go as far back again, to %s, type:",
					tag->name);
			return 0;
		}
	}
	for (size_t i = 0; i < advice->further.nr && base - time < span; i++) {
		*choice = advice->further.v[i];
		if (read_time(repo, choice, &time) < 0)
			return -1;
	}
	advice->lead = xstrdup("to go further back, type:");
	return 0;
}

int older_choose(struct guide_report *advice, struct repo *repo,
		 const struct bisection *bisection, struct oid *choice)
{
	const struct oid origin = first_bad_mark(bisection, &advice->base);
	int64_t start, base;

	if (read_time(repo, &origin, &start) < 0 ||
	    read_time(repo, &advice->base, &base) < 0)
		return -1;
	if (advice->further.nr && start - base >= SCHEDULE_NEAR_SECONDS)
		return choose_further(advice, repo, base, start - base, choice);
	*choice = advice->older.v[advice->older.nr - 1];
	advice->lead = xstrdup(advice->further.nr ?
				       "to go back two months, type:" :
				       "to try the oldest of them, type:");
	return 0;
}
