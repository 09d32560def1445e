#ifndef REPORT_PHRASES_H
#define REPORT_PHRASES_H

#include "base/color.h"
#include "git/commit.h"
#include "store/search-journal.h"

/*
 * The phrases that all reports share. They are plain text, and may include the
 * user's text, so the caller must escape them. The functions named *_text()
 * return temporary strings.
 */

/* "good" and "bad" in the user's terms. */
const char *verdict_term(const struct search_journal *journal,
			 enum verdict verdict);

/* What the search looks through: "commit" or "version". */
const char *search_noun(const struct search_journal *journal);

/* The number of finished probes, not counting repeats. */
size_t count_probes(const struct search_journal *journal);

/* How many digits of a recipe's fingerprint people see: "%.*s". */
#define FINGERPRINT_SHORT 8

/*
 * The state of a search with that result: "12 of 63 commits left",
 * "1f0e3c2b7a is the first bad commit", "no culprit".
 */
const char *state_text(const struct search_journal *journal,
		       const struct search_result *result);

/* Whether its runs take turns with those of another commit. */
bool takes_turns(const struct probe_start *start);

/* Whether an entry gets a number: it is no repeat, and no further turn. */
bool starts_probe(const struct search_journal *journal, size_t index);

/* "ok", "exit 1", "timed out", "cached" and so on, with its note. */
const char *step_status_text(const struct step_result *step);

/*
 * A commit's metadata, which is read only once, and may move in the next call.
 * NULL, without a message, for a version, an unset id, a commit that has been
 * pruned, and without a `repo`.
 */
const struct commit_info *commit_find(struct repo *repo,
				      const struct oid *commit);

/* "1f0e3c2b7a (its subject)", with the given subject (or NULL), or git's. */
const char *subject_text(const struct oid *commit, const char *subject);
const char *commit_text(struct repo *repo, const struct oid *commit);

/* Append what a question is about: the commit, and how it is altered. */
void question_add_subject(struct strbuf *out, struct repo *repo,
			  const struct probe_start *start);

/* "12 days, 64 commits", or as much as is known. */
const char *span_text(struct repo *repo, const struct oid *good,
		      const struct oid *bad, uint64_t commits);

/* A cell of a table: escaped for a terminal, and padded to `width` columns. */
const char *padded_text(const char *text, size_t width, bool to_right);

/* "2024-03-01", and with `with_time` " 14:05" after it, in local time. */
const char *date_text(int64_t time, bool with_time);

/* "12 probes, 11 builds, 20 runs, 3m05s" */
const char *cost_text(const struct search_journal *journal);

/* What a "measure" step found, as a duration or as a number. */
const char *value_text(double value, bool is_time);

/* The same with fewer digits, and its unit, which may be NULL. */
void phrase_add_measurement(struct strbuf *out, double value, bool is_time,
			    const char *unit);

/* Whether a good probe printed that line too. */
bool a_pass_has_line(const struct search_journal *journal, const char *line);

/* The shortest way to name an absolute path from the current directory. */
const char *relative_path(const char *path);

#endif /* REPORT_PHRASES_H */
