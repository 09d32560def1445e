#ifndef STORE_SEARCH_JOURNAL_H
#define STORE_SEARCH_JOURNAL_H

#include "base/strset.h"
#include "git/bisection.h"
#include "store/journal.h"
#include "store/probe-result.h"
#include "store/recipe-source.h"

/*
 * A search's journal, and the state that it describes. Callers only read the
 * members. Each change is written as a record and then applied from that
 * record, so reading the journal back gives the same state. Functions return 0,
 * or -1 after an error message.
 */

enum search_kind {
	SEARCH_BISECT,
	SEARCH_WALK,
	SEARCH_EXPLAIN,
	SEARCH_REDUCE,
	SEARCH_VERSIONS
};

/* Whether it looks for the first bad one, of commits or of versions. */
static inline bool search_kind_bisects(enum search_kind kind)
{
	return kind == SEARCH_BISECT || kind == SEARCH_VERSIONS;
}

/* By kind, and ending with NULL. */
extern const char *const search_kind_names[];

/* What is fixed when a search starts. */
struct search_start {
	enum search_kind kind;
	uint64_t time; /* in seconds since 1970 */
	char *identity; /* of git's bisection, or of a list of versions */
	char *dir; /* where the steps of a search of versions run */
	bool owned; /* we started that bisection */
	char *term_bad, *term_good;

	/* The range as the user typed it. */
	char *bad_word;
	struct strvec good_words;

	struct strvec skips; /* of --skip: "<id>" or "<id>..<id>" */
	char *tags; /* the glob of --tags, or NULL */

	bool first_parent, ancestry_path, no_checkout, worktree;

	/* The user's ends are swapped: a commit that passes is bad, or "fixed".
	 */
	bool finds_fix;
};

/* "good" or "bad", as the user means it: in an option, and in JSON. */
static inline const char *users_verdict(const struct search_start *start,
					enum verdict verdict)
{
	return verdict_names[start->finds_fix ? verdict_opposite(verdict) :
						verdict];
}

/* The ends that the user, or "guide", has given. */
struct search_ends {
	struct oid bad;
	struct oid_list good; /* empty while a good commit is sought */
	uint64_t commits; /* between them, or 0 if not counted */
};

struct search_recipe {
	char *fingerprint, *name;
	char *status_path; /* where status.md goes */
	bool compares; /* a "measure" has no limit, so good says nothing */

	/* The options of "run" that another person needs to repeat it. */
	struct strvec option_words;

	struct recipe_source source;
};

extern const struct member search_recipe_members[];

/* Where a fresh build is made. */
enum rebuild {
	REBUILD_DEFAULT, /* in place; in a worktree of ours, from nothing */
	REBUILD_CLEAN,
	REBUILD_IN_PLACE,
	REBUILD_NONE
};

/* By value, and ending with NULL. */
extern const char *const rebuild_names[];

/* Options that a resumed search keeps. Zeroes are the defaults. */
struct search_options {
	uint64_t confirm, max_runs;
	enum rebuild rebuild;
	double confidence;
	struct strvec tests; /* --test: parts of the names of those to hunt */
	bool weigh, no_weigh, select, no_select, check_revert;
	bool no_skip_on_build_error;
	bool no_confirm, flaky, no_flaky, any_failure, auto_fixup, all;
};

/* Paths, from the top of the work tree, where the cause may be. */
struct search_suspects {
	struct strvec paths;
	struct oid_list blamed; /* last changed the lines that it names */
	uint64_t serial; /* the probe that named them; 0 for --suspect */
};

/* What was learnt from reading the diffs of these commits. */
struct search_sizes {
	struct oid_list commits;
	struct numbers sizes; /* negative for a commit that was not read */
	double seconds;
};

/* What "answer" needs, besides the recipe and the options, to go on. */
struct search_command {
	uint64_t jobs;
	char *launcher;
	bool worktree, autostash, no_reset, no_cache;
};

/* An answer to the probe `serial`, or the taking back of its answer. */
struct search_answer {
	uint64_t serial;
	enum verdict verdict;
	char *reason;
	uint64_t unanswered; /* a probe whose question lapses, or 0 */
};

/* From probe `after` on, commits from `broke` get `repaired` cherry-picked. */
struct search_repair {
	struct oid broke, repaired;
	uint64_t after;
};

/* Files to lay over a commit. One that its source lacks is removed. */
struct search_carry {
	struct strvec paths;
	struct oid_list from; /* for each path; in old records, one for all */
	struct oid_list against; /* what its change starts from; not stored */
};

/* The tests that a search hunts. Zeroes mean none: exit statuses decide. */
struct hunted_tests {
	struct strvec names;
	uint64_t witness; /* the serial of a probe in which they failed */

	/* Failures that are not hunted, by cause. */
	struct strvec at_good_end, flaky;
	struct strvec not_yours; /* they fail without the user's changes too */

	/* Pairs of a name and what a commit made of it. */
	struct strvec renames;

	/* A run that fails one of these, and passes no hunted test, is a skip.
	 */
	struct strvec hiding;
};

extern const struct member hunted_tests_members[];

/* What the plan can ask of the repository. */
enum fact_kind {
	FACT_SKEW, /* is the commit an ancestor of a good end? */
	FACT_FILES, /* which tests does it change, against `parent`? */
	FACT_HISTORY, /* was it reverted, or did it land twice? */
	FACT_REVERT /* what is the bad end without it? */
};

struct search_fact {
	enum fact_kind kind;
	struct oid commit, parent;

	bool is_in_good_history;

	struct strvec tests, build_files;
	bool failing_line_is_old; /* the failure names lines, none new in them
				   */
	bool rewrites_failing_line; /* one is new, in a file that loses lines */

	struct oid reverted_by;
	struct oid_list twins; /* other commits with the same patch */

	struct oid reverted; /* a scratch commit; unset if none can be made */
	bool moves_submodule;
	struct strvec conflicts;
	char *error;
};

extern const struct member search_fact_members[];

/* What is laid over a commit of the user's changes, and of their kept files. */
enum user_files {
	USER_FILES_ALL,
	USER_FILES_CHANGES, /* of kept and carried files, only what changed */
	USER_FILES_NONE
};

/* By value, and ending with NULL. */
extern const char *const user_files_names[];

/* Why a probe was started, and the state of the search at that time. */
struct probe_start {
	uint64_t serial; /* from 1, in the order of starting */
	uint64_t time, worker;
	struct oid commit;
	char *purpose; /* "search", "bad-end", "confirm", "guide" and so on */
	bool repeat, fresh;
	bool clean; /* in the clean checkout, not in the user's tree */
	bool moved; /* incrementally, on the fresh build of another commit */
	bool retry; /* a failed build, once more and fresh */
	bool ahead; /* built in case that it is asked about next */
	bool manual; /* by "probe": shown, but not used as evidence */
	struct strvec selected; /* the tests to run alone; empty for all */

	/* The commit whose tests are laid over it, perhaps with more; or unset.
	 */
	struct oid tests_of;
	bool with_build_files;
	enum user_files user_files;

	/* In a search on altered commits: its name, and the real commit. */
	char *tag;
	struct oid stands_for;

	struct oid good, bad; /* the nearest bounds; either may be unset */
	uint64_t left; /* commits that may be the culprit; 0 if not known */
	double seconds_left; /* an estimate, or 0 */

	/*
	 * Places in the original range, parents first: 0 is a good end, and the
	 * bad end is `original.commits`. Meaningless while that is 0.
	 */
	uint64_t place, good_place, bad_place;

	struct oid_list suspects; /* of a flaky search, likeliest first */
	struct numbers probabilities;
};

struct probe_entry {
	struct probe_start start;
	struct probe_result result; /* until it has ended, only its steps */

	/* The recipe's own, as stored. judge/verdict.h sets those in `result`.
	 */
	enum verdict own_verdict;
	char *own_reason;
	enum verdict taken_as; /* by the plan, if it is bad; not stored */

	bool ended; /* else it is running, or its command died */
	char *discarded; /* why its verdict does not count, or NULL */
	size_t recipe; /* its fingerprint's number in `fingerprints` */
};

enum outcome {
	OUTCOME_OPEN,
	OUTCOME_ABORTED,
	OUTCOME_INTERRUPTED,
	OUTCOME_WAITING, /* for an answer */

	/* From here on, the search is over. */
	OUTCOME_FOUND,
	OUTCOME_NARROWED,
	OUTCOME_NO_TRANSITION,
	OUTCOME_UNCONFIRMED,
	OUTCOME_ABANDONED, /* by a reset */
};

/* By outcome, and ending with NULL. */
extern const char *const outcome_names[];

/* The result of a command on the search. */
struct search_result {
	enum outcome outcome;
	uint64_t time;
	double elapsed;
	char *reason; /* for people; NULL when a culprit says it all */
	struct strvec details; /* more lines of the result */
	struct strvec hints; /* the way on */

	struct oid culprit;
	struct oid_list culprits; /* oldest first; several after --all */

	/* For each, names that end with newlines. */
	struct strvec culprit_tests;

	struct oid last_good; /* the version before the first candidate */
	struct oid_list candidates; /* oldest first */
	struct oid_list untested; /* those of them that were never probed */
	struct oid broke, repaired; /* the ends of a stretch of skips */

	struct search_carry carried; /* the tests that it was judged with */
	uint64_t confirm_runs; /* of the culprit; 0 if it is not confirmed */
	enum rebuild rebuild; /* for those runs */
	bool selected; /* only the hunted tests were run */
	bool is_fix; /* the culprit makes the test pass */

	char *revert; /* "passes", "fails", "conflicts", "untested"; or NULL */
	struct strvec revert_conflicts;

	double confidence, good_rate, bad_rate; /* of a flaky search */
	bool has_ratio; /* of a measurement: the culprit over its parent */
	double ratio, ratio_low, ratio_high;
};

struct search_journal {
	struct journal file;
	bool in_memory; /* outside a search: nothing is written */

	bool started;
	struct search_start start;
	struct search_ends original; /* the first that had a good commit */
	struct search_ends ends; /* the latest */
	size_t probes_before_ends; /* how many were started before those */
	struct search_recipe recipe; /* the latest */
	struct search_options options;
	struct search_command command; /* the latest whose recipe asks */

	struct strset fingerprints;
	size_t current_recipe;

	/* The recipe's revisions, as they were first resolved. */
	struct strset rev_names;
	struct oid_list rev_oids;

	struct probe_entry *probe; /* by serial, less one */
	size_t probe_nr, probe_alloc;
	size_t first_live; /* probes before it belong to earlier commands */

	struct search_repair *repair;
	size_t repair_nr, repair_alloc;

	struct search_suspects given_suspects, named_suspects; /* the latest */
	struct search_sizes *sizes;
	size_t sizes_nr, sizes_alloc;

	struct hunted_tests hunted; /* read it with search_journal_hunted() */
	size_t hunted_recipe;
	struct search_fact *fact; /* for the current recipe */
	size_t fact_nr, fact_alloc;

	/* Counts the records that change what earlier probes say. */
	uint64_t revisions;

	/* As stored by releases that did not say which probes had the files. */
	struct search_carry carried;

	struct mark_list marks; /* those in git that are ours */

	uint64_t builds, runs;
	double elapsed; /* wall time of all its commands so far */
	struct search_result result; /* OUTCOME_OPEN while a command runs */
};

/* Read the journal at `path`, which need not exist; NULL keeps it in memory. */
int search_journal_open(struct search_journal *journal, const char *path);
void search_journal_release(struct search_journal *journal);

/* Read what another process has appended since. */
int search_journal_follow(struct search_journal *journal);

bool search_journal_is_over(const struct search_journal *journal);

/* Whether the recipe has changed since that probe, or the search has ended. */
bool search_journal_is_outdated(const struct search_journal *journal,
				const struct probe_entry *entry);

/* Whether it ended good, bad or skip, and was not discarded. */
bool probe_entry_counts(const struct probe_entry *entry);

/* Whether it counts, is not manual, and is not outdated. */
bool search_journal_is_evidence(const struct search_journal *journal,
				const struct probe_entry *entry);

/* The tests that are hunted with the current recipe. */
const struct hunted_tests *search_journal_hunted(
	const struct search_journal *journal);

/* What is known of `commit`, against `parent` unless that is NULL; or NULL. */
const struct search_fact *search_journal_fact(
	const struct search_journal *journal, enum fact_kind kind,
	const struct oid *commit, const struct oid *parent);

/* The latest probe of `commit` that counts, or NULL. */
const struct probe_entry *search_journal_last_probe(
	const struct search_journal *journal, const struct oid *commit);

/* The records that hold one struct. */
enum search_record {
	RECORD_START, /* struct search_start, and so on */
	RECORD_ENDS,
	RECORD_RECIPE, /* each command that probes writes it first */
	RECORD_OPTIONS,
	RECORD_COMMAND,
	RECORD_SUSPECTS,
	RECORD_SIZES,
	RECORD_FACT,
	RECORD_REPAIR,
	RECORD_RESULT,
	RECORD_ANSWER,
	RECORD_UNDO, /* struct search_answer too */
	RECORD_HUNTED, /* struct hunted_tests */
	RECORD_MARK, /* struct mark */
	RECORD_UNMARK
};

/* Append `object`, which is the struct of that type. */
int search_journal_put(struct search_journal *journal, enum search_record type,
		       const void *object);
int search_journal_put_rev(struct search_journal *journal, const char *name,
			   const struct oid *oid);

/* A probe: its start, which gets the next serial; its steps; its verdict. */
int search_journal_put_probe(struct search_journal *journal,
			     struct probe_start *start);
int search_journal_put_step(struct search_journal *journal, uint64_t serial,
			    size_t index, const struct step_result *step);
int search_journal_put_verdict(struct search_journal *journal, uint64_t serial,
			       const struct probe_result *result,
			       const char *discarded, double elapsed);

/* Discard each bad verdict so far that came after probe `serial`. */
int search_journal_put_void(struct search_journal *journal, uint64_t serial);

/* Whether the journal lacks that step, or has it in another state. */
bool search_journal_lacks_step(const struct search_journal *journal,
			       uint64_t serial, size_t index,
			       const struct step_result *step);

void search_carry_release(struct search_carry *carry);
void probe_start_release(struct probe_start *start);
void search_result_release(struct search_result *result);

#endif /* STORE_SEARCH_JOURNAL_H */
