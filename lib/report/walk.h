#ifndef REPORT_WALK_H
#define REPORT_WALK_H

#include "report/json.h"
#include "store/search-journal.h"

/* What a walk found. Zeroes are an empty chart. */
struct chart {
	struct chart_row {
		struct oid commit;
		uint64_t place; /* as in struct probe_start */
		enum verdict verdict;
		uint64_t runs;
		double value; /* or NAN */
	} * row; /* parents first */
	size_t row_nr, row_alloc;

	struct chart_change {
		struct chart_row from, to;
		uint64_t commits; /* that may have made it */
		struct search_stop refined; /* OUTCOME_OPEN if it was not */
	} * change; /* by rank */
	size_t change_nr, change_alloc;

	bool is_time;
};

void chart_release(struct chart *chart);

/* Append "bad to good at <commit>", or the like, as plain text. */
void chart_add_change(struct strbuf *out, struct repo *repo,
		      const struct chart_change *change, bool is_time);

/* Print the table and the changes. Returns 0, or -1 after a message. */
int chart_print(struct repo *repo, const struct chart *chart);

/* Add "commits" and "changes" to an open JSON object. */
void chart_add_json(struct json *json, const struct chart *chart);

#endif /* REPORT_WALK_H */
