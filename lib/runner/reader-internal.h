#ifndef RUNNER_READER_INTERNAL_H
#define RUNNER_READER_INTERNAL_H

#include "base/strset.h"
#include "runner/reader.h"
#include "runner/table.h"

#define MOST_LEVELS 16

/*
 * Collects the names of tests in constant memory. Past LIMIT_TEST_NAMES it
 * keeps those of the lowest test_name_rank(), in whatever order they come, and
 * the wanted ones. A zeroed struct is empty.
 */
struct name_list {
	struct ranked_name {
		uint64_t rank; /* 0 if it is wanted */
		char *text;
	} * name;
	size_t nr, alloc, compacted;
	const struct strset *wanted; /* or NULL; it outlasts a release */
	uint64_t cutoff; /* the lowest rank that was left out, or 0 */
};

enum result {
	FAILED,
	PASSED,
	SKIPPED,
	RESULTS
};

/* The words of the wanted tests, and of some others. Zeroes are empty. */
struct words_list {
	struct words *of;
	size_t nr, alloc, others;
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
	bool test_is_mute; /* no more lines are its words */
	bool test_is_suite; /* names within it came before its own */

	/* Each numbered name, and a hash of the line that made it new. */
	struct strset numbered;
	uint64_t *origin, part_origin;
	size_t origin_nr, origin_alloc;

	struct name_list tests[RESULTS], not_loaded, stopped;
	struct name_list waiting[RESULTS]; /* until their part is named */
	struct words_list words;
	struct strbuf last_failed;
	bool last_is_waiting, last_has_file, has_failure;
	char *crashed, *stage;
	bool cut_short;
	size_t guesses[2]; /* how many names of failures, and of passes */
	bool details_precede; /* indented lines come before a failure's name */
};

struct reader {
	struct reader_setup setup;
	struct reading *reading; /* by runner */
	uint32_t busy; /* a bit for each runner that is not IDLE */
	uint64_t line, last_summary;
	size_t last_indent; /* of the line before */

	/* The runner whose part encloses what the others say, or NULL. */
	struct reading *outer;

	/* The wanted names, what holds them, and their last parts. */
	struct strset wanted;

	struct name_list by_pattern;
	struct strbuf name; /* scratch */
};

static inline bool is_inner(const struct reader *reader,
			    const struct reading *reading)
{
	return reader->outer && reader->outer != reading;
}

/* name-list.c */

void name_list_add(struct name_list *list, const char *name);

/* Remove `outer`, and the names that have it as their first parts. */
void name_list_remove_within(struct name_list *list, const char *outer);

/* Move all names over, putting `prefix` before each. */
void name_list_move(struct name_list *to, struct name_list *from,
		    const char *prefix);

/* Move the names out, sorted and once each, and return the cutoff. */
uint64_t name_list_finish(struct name_list *list, struct strvec *names);

void name_list_release(struct name_list *list);

/* reading.c */

/* Take in a line that fits `rule`. */
void reading_apply(struct reader *reader, struct reading *reading,
		   const struct rule *rule, struct fields *fields,
		   const struct field *line);

/* The output of this runner is over: note a stop if it owes a summary. */
void reading_break_off(struct reader *reader, struct reading *reading);

/* name.c */

/* Make a field of the line the current test, or a level of its name. */
void reading_set_test(const struct reader *reader, struct reading *reading,
		      const struct fields *fields, size_t indent);
void reading_forget_test(struct reading *reading);

/* Number the current test if one of another `origin` has had its name. */
void reading_number_test(struct reader *reader, struct reading *reading,
			 uint64_t origin);

/* With its part, and what encloses that. It lasts until the next call. */
const char *reading_whole_name(struct reader *reader,
			       const struct reading *reading, const char *test);

/* Append text from the output, in a form that is the same in every run. */
void reader_add_name(const struct reader *reader, struct strbuf *out,
		     const struct field *field);

/* Give a line that a test said, without the top directory or secrets. */
void reader_get_words(const struct reader *reader, struct strbuf *out,
		      const struct field *field);

/*
 * guessed-name.c: reduce text that may hold more than a name, such as a message
 * or a time. Nothing is left of text that any failure could have.
 */
void name_guess(struct strbuf *name);

/*
 * Returns what a line of an unknown runner means. Indented lines are a
 * failure's if they follow its name, unless the first failure had such lines
 * before it.
 */
unsigned reading_weigh_guess(const struct reader *reader,
			     struct reading *reading, unsigned meaning,
			     struct fields *fields, size_t indent);

/* words.c */

/* Take in what the current test says. */
void reading_take_words(struct reader *reader, struct reading *reading,
			unsigned meaning, const struct field *text);

/* Make the current test, a last part, the failure that has said nothing. */
void reading_recall_failure(struct reading *reading);

/* Add to `results` what the failed test `name` said. */
void reader_give_words(const struct reader *reader, const char *name,
		       struct test_results *results);

/* Give `name` to the first words that are under only its last parts. */
void words_list_rename(struct words_list *list, const char *name);

/* Only a heading before it tells where "a[b] - c] - message" ends its name. */
void words_list_end_name(const struct words_list *list, struct field *name,
			 const char *end);

void words_list_remove(struct words_list *list, const char *test);
void words_list_release(struct words_list *list);

#endif /* RUNNER_READER_INTERNAL_H */
