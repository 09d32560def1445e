#ifndef SEARCH_SEARCH_INTERNAL_H
#define SEARCH_SEARCH_INTERNAL_H

#include "search/search.h"
#include "search/bisect.h"

/* Shared by the files of the search loop. */

const struct search_ends *search_get_ends(const struct search *search);

/* The commit of the range that a probe says something of, or NO_COMMIT. */
size_t search_commit_of(const struct search *search,
			const struct probe_entry *entry);

/* Tell the plan of a probe, if it is evidence. */
void search_observe(struct search *search, const struct probe_entry *entry);

/*
 * The same for a probe that has just ended, which may change what others say.
 */
void search_take_probe(struct search *search, const struct probe_entry *entry);

/* Make a new plan on the same range, from all the evidence. */
void search_replay(struct search *search);

/* Probe a commit that the plan has not asked for. Returns 0, or -1. */
int search_probe_once(struct search *search, size_t commit,
		      enum plan_purpose purpose);

/* Say how much there is to search. */
void search_announce(const struct search *search);

/* Print one of the planner's warnings or progress notes. */
void progress_note_print(const struct search *search,
			 const struct plan_notice *notice);

/* After an interrupt: name the likely culprit, if there is one. */
void progress_note_unconfirmed(const struct search *search);

/* Where the search makes fresh builds now. */
enum rebuild search_rebuild(const struct search *search);

/* The commit's id and subject, empty for NO_COMMIT. The caller frees it. */
char *search_name_commit(const struct search *search, size_t commit);

/* What the commit's latest failure said, or else why it failed; never NULL. */
const char *search_failure_message(const struct search *search, size_t commit);

/*
 * Check a finished plan's result against the repository and the journal:
 * skewed dates, a merged root, a broken test rig, a known repair.
 * Returns 0 if it stands, 1 if there is a new plan with more to do,
 * or -1 after an error message.
 */
int result_check(struct search *search);

/*
 * Probe the bad end with the culprit of `result` reverted, and add what comes
 * of it. Returns 0, or -1 after an error message or a signal.
 */
int revert_check(struct search *search, struct search_result *result);

/* Put the plan's result into the zeroed `result`, with its words and hints. */
void result_describe(const struct search *search, struct search_result *result);

/* Say so if it matters that a tracked script was kept as it was. */
void script_notes_add(const struct search *search,
		      struct search_result *result);

/*
 * versions-result.c. If one end of a list is wrong, probe the other too, which
 * shows a list that is newest first. It returns as result_check() does.
 */
int versions_check_other_end(struct search *search,
			     const struct plan_result *answer);

/* Add the last good version to the result, or say that the list is reversed. */
void versions_describe(const struct search *search,
		       const struct plan_result *answer,
		       struct search_result *result);

/* questions.c. Those that return an int give 0, or -1 after a message. */

/* Record what "answer" needs to go on with this command, if a person judges. */
int questions_record_command(struct session *session,
			     const struct bisect_options *options);

/* Take back the last answer. */
int questions_undo(struct session *session);

/* Whether this answer contradicts an earlier one; if so, say that it wins. */
bool questions_note_slip(const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Act on a probe's "undo", or on an answer that corrects a slip. */
int questions_take_answer(struct search *search,
			  const struct probe_entry *entry);

/* The next move, for a pool that builds ahead. */
void questions_next_move(struct search *search, struct plan_move *move);

/*
 * Hints that end in the command for a further search, which can be pasted. The
 * caller frees them.
 */

/* Search the candidates of `result`, and nothing else. */
char *next_command_for_candidates(const struct search *search,
				  const struct plan_result *answer);

/* Find where a bug that the merge base has was fixed. */
char *next_command_for_fix(const struct search *search, const struct oid *base);

/* Search from `commit`, which is in truth `verdict`, to the nearest other. */
char *next_command_for_wrong_mark(const struct search *search,
				  const struct oid *commit,
				  enum verdict verdict);

/*
 * Starting a bisection, or resuming one. Functions
 * return 0, or -1 after an error message.
 */

/* Refuse to resume an open search with words that ask for another one. */
int start_check_same_range(const struct session *session,
			   const struct bisect_options *options);

/* Get the tree, git's bisection, the journal and any `search->pool` ready. */
int start_or_resume(struct search *search,
		    const struct bisect_options *options);

#endif /* SEARCH_SEARCH_INTERNAL_H */
