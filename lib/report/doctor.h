#ifndef REPORT_DOCTOR_H
#define REPORT_DOCTOR_H

#include "base/verdict.h"
#include "plan/stats.h"

/* The report of "doctor". Zero-initialize it. */

struct check {
	const char *name;
	char *message;
	const char *hint; /* how to fix it; NULL if, and only if, it passed */
};

struct spread {
	double least, median, most;
};

/* Repeats of the recipe on one commit. */
struct trial {
	uint64_t runs; /* that gave a verdict */
	uint64_t verdicts[VERDICT_SKIP + 1];
	bool flaky; /* some were good, and some bad */
	struct rate rate; /* of bad among good and bad, if there are any */
	double build_seconds;
	struct spread seconds; /* of a run, without the build */
	bool has_values, value_is_time;
	struct spread values;
};

struct doctor_report {
	struct check *check;
	size_t nr, alloc;
	struct trial trial;

	uint64_t commits; /* the size of the range that `cost` is for, or 0 */
	struct forecast cost;
};

/* Note a check that passed, or with a constant `hint` one that failed. */
PRINTF_LIKE(4, 5)
void doctor_report_add(struct doctor_report *report, const char *name,
		       const char *hint, const char *fmt, ...);

bool doctor_report_passed(const struct doctor_report *report);

/* Print on stdout. Returns 0, or -1 after an error message. */
int doctor_report_print(const struct doctor_report *report, bool as_json);

void doctor_report_release(struct doctor_report *report);

#endif /* REPORT_DOCTOR_H */
