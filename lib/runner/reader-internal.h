#ifndef RUNNER_READER_INTERNAL_H
#define RUNNER_READER_INTERNAL_H

#include "runner/name-list.h"
#include "runner/reader.h"
#include "runner/table.h"
#include "runner/template.h"
#include "runner/words.h"

#define MOST_LEVELS 16

enum result {
	FAILED,
	PASSED,
	SKIPPED,
	RESULTS
};

/* What one runner's rules have found so far. */
struct reading {
	const struct runner *runner;
	unsigned section;
	unsigned said; /* the meanings of its lines together */
	uint64_t summaries;
	uint64_t started; /* the line of a start without a summary yet, or 0 */
	uint64_t last_line; /* that fitted a rule */
	uint64_t reached, planned;
	bool has_result; /* a test passed or failed since the last summary */
	bool lists; /* it was seen to name all tests, since then */
	uint64_t passes; /* that it has named since then */

	struct strbuf part, test;
	struct level {
		size_t indent, start; /* in its line, and in `test` */
	} level[MOST_LEVELS];
	size_t levels;
	bool test_is_running;

	struct name_list tests[RESULTS], not_loaded, stopped;
	struct name_list waiting[RESULTS]; /* until their part is named */
	struct words_list words;
	struct strbuf last_failed;
	bool last_is_waiting, has_failure;
	char *crashed;
	bool cut_short;
	size_t guesses[2]; /* how many names of failures, and of passes */
};

struct reader {
	struct reader_setup setup;
	struct reading *reading; /* by runner */
	uint32_t busy; /* a bit for each runner that is not IDLE */
	uint64_t line, last_summary;

	/* The runner whose part encloses what the others say, or NULL. */
	struct reading *outer;

	/* The wanted names, what holds them, and their last parts. */
	struct strset wanted;

	struct name_list by_pattern;
	struct strbuf name; /* scratch */
};

/* reading.c */

void reading_init(struct reading *reading, const struct runner *runner,
		  const struct strset *wanted);
void reading_release(struct reading *reading);

/* Take in a line that fits `rule`. */
void reading_apply(struct reader *reader, struct reading *reading,
		   const struct rule *rule, const struct fields *fields,
		   const struct field *line);

/* The output of this runner is over: note a stop if it owes a summary. */
void reading_break_off(struct reader *reader, struct reading *reading);

/*
 * name.c: append text from the output, in a form that is the same in every run.
 */
void reader_add_name(const struct reader *reader, struct strbuf *out,
		     const struct field *field);

/* Append a line that a test said, without the top directory or secrets. */
void reader_add_words(const struct reader *reader, struct strbuf *out,
		      const struct field *field);

/*
 * Reduce text that may hold more than a name, such as a message or a time, to
 * its gist. Nothing is left of text that any failure could have.
 */
void name_reduce_to_gist(struct strbuf *name);

#endif /* RUNNER_READER_INTERNAL_H */
