#ifndef REPORT_DRY_RUN_H
#define REPORT_DRY_RUN_H

#include "recipe/recipe.h"
#include "store/search-journal.h"

/* What "run --dry-run" shows, in addition to the ends in the journal. */
struct dry_run_report {
	const struct recipe *recipe;
	bool seeks_good; /* a good commit must be found first */
	uint64_t left; /* 0 without a range */
	double builds, runs; /* estimates */
	struct oid next; /* the commit to be probed first, or unset */
};

/* Returns 0, or -1 after an error message. */
int dry_run_print(struct repo *repo, const struct search_journal *journal,
		  const struct dry_run_report *report, bool as_json);

#endif /* REPORT_DRY_RUN_H */
