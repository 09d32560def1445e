#ifndef REPORT_DOCTOR_H
#define REPORT_DOCTOR_H

#include "base/verdict.h"
#include "plan/forecast.h"

/* What "doctor" has found. Zeroes are empty. */

struct check {
	const char *name;
	char *message;
	char *hint; /* the way on; NULL if, and only if, all is well */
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

struct checkup {
	struct check *check;
	size_t nr, alloc;
	struct trial trial;

	uint64_t commits; /* of the search whose cost this is, or 0 */
	struct forecast cost;
};

/* Note a check that has passed, or one that has failed. Both copy the text. */
PRINTF_LIKE(3, 4)
void checkup_pass(struct checkup *checkup, const char *name, const char *fmt,
		  ...);
PRINTF_LIKE(4, 5)
void checkup_fail(struct checkup *checkup, const char *name, const char *hint,
		  const char *fmt, ...);

bool checkup_is_well(const struct checkup *checkup);

/* Print on stdout. Returns 0, or -1 after an error message. */
int checkup_print(const struct checkup *checkup, bool as_json);

void checkup_release(struct checkup *checkup);

#endif /* REPORT_DOCTOR_H */
