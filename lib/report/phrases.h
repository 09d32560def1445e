#ifndef REPORT_PHRASES_H
#define REPORT_PHRASES_H

#include "base/color.h"
#include "store/search-journal.h"

/*
 * The phrases that all reports share. They are plain text, and may hold the
 * user's own: escape them for wherever they go.
 */

/* "good" and "bad" in the user's terms. */
const char *verdict_term(const struct search_journal *journal,
			 enum verdict verdict);

/* The same of a probe, which has only "measured" if there is no limit. */
const char *probe_term(const struct search_journal *journal,
		       enum verdict verdict);

enum color verdict_color(enum verdict verdict);

/* How many probes have ended, as people count them: without their repeats. */
size_t count_probes(const struct search_journal *journal);

/* "ok", "exit 1", "timed out", "cached" and so on, with its note. */
void phrase_add_step_status(struct strbuf *out, const struct step_result *step);

/* "1f0e3c2b7a (its subject)"; the first is for a subject at hand, or NULL. */
void phrase_add_subject(struct strbuf *out, const struct oid *commit,
			const char *subject);
void phrase_add_commit(struct strbuf *out, struct repo *repo,
		       const struct oid *commit);

/* "2024-03-01", and with `with_time` " 14:05" after it, in local time. */
void phrase_add_date(struct strbuf *out, int64_t time, bool with_time);

/* "12 probes, 11 builds, 20 runs, 3m05s" */
void phrase_add_cost(struct strbuf *out, const struct search_journal *journal);

/* What a "measure" step found, as a duration or as a number. */
void phrase_add_value(struct strbuf *out, double value, bool is_time);

/* The shortest way to name an absolute path from the current directory. */
const char *relative_path(const char *path);

#endif /* REPORT_PHRASES_H */
