#ifndef REPORT_WALK_H
#define REPORT_WALK_H

#include "report/json.h"
#include "store/search-journal.h"

/* The report of "walk". Zero-initialize it. */
struct walk_report {
	struct walk_report_row {
		struct oid commit;
		const char *name; /* as the user gave it, unless by its id */
		uint64_t place; /* as in struct probe_start */
		enum verdict verdict;
		uint64_t runs;
		double value; /* or NAN */
	} * row; /* parents first */
	size_t row_nr, row_alloc;

	struct walk_report_change {
		struct walk_report_row from, to;
		uint64_t commits; /* how many may have caused it */
		struct search_result refined; /* OUTCOME_OPEN if it was not */
	} * change; /* by rank */
	size_t change_nr, change_alloc;

	bool is_time;
};

void walk_report_release(struct walk_report *report);

/* Append "bad to good at <commit>", or the like, as plain text. */
void walk_report_add_change(struct strbuf *out, struct repo *repo,
			    const struct walk_report_change *change,
			    bool is_time);

/* Print the table and the changes. Returns 0, or -1 after a message. */
int walk_report_print(struct repo *repo, const struct walk_report *report);

/* Add "commits" and "changes" to an open JSON object. */
void walk_report_add_json(struct json *json, const struct walk_report *report);

#endif /* REPORT_WALK_H */
