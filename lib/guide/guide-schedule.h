#ifndef GUIDE_GUIDE_SCHEDULE_H
#define GUIDE_GUIDE_SCHEDULE_H

/*
 * Which commits to try for a good one. The input is a line of first parents, by
 * their committer times: number 0 is the bad commit, and the rest are older.
 */
struct commit_times {
	const int64_t *time;
	size_t nr;
};

/* Numbers of commits on the line, rising. Zeroes are an empty list. */
struct schedule {
	size_t *v;
	size_t nr, alloc;
};

/* Whether the line is long enough for schedule_make() without `to_root`. */
bool schedule_has_enough(const struct commit_times *line);

/*
 * Take the commits that lie 1 day, 3 days, 1 week, 2 weeks, 30 days and 60 days
 * back; with `to_root`, go on doubling. A line that ends sooner gives its root.
 * Where dates tell too few commits apart, their distance does.
 */
void schedule_make(struct schedule *schedule, const struct commit_times *line,
		   bool to_root);

/* Take a few commits that are spread evenly between 0 and `end`. */
void schedule_between(struct schedule *schedule, size_t end);

void schedule_release(struct schedule *schedule);

#endif /* GUIDE_GUIDE_SCHEDULE_H */
