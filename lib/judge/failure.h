#ifndef JUDGE_FAILURE_H
#define JUDGE_FAILURE_H

#include "base/strset.h"
#include "store/search-journal.h"

/*
 * The one rule for "the same failure", which every command uses. A failure is a
 * test's name, if there is one, and what it said. Two failures differ only on
 * evidence.
 */

/* A failure, as the runs that are known to have it show it. */
struct known_failure {
	/* The caller may set these, and zeroes the rest. */
	bool any; /* --any-failure */
	bool by_name; /* tests are hunted, and every bad verdict is theirs */

	/*
	 * With these, what a test said counts too, and so do the numbers in a
	 * line. The caller then passes on every run to known_failure_watch().
	 */
	const struct hunted_tests *hunted;

	/* Runs get parts of it, and may quote them. */
	const struct strbuf *input;

	struct probe_result *run;
	size_t nr, alloc;
	struct strset passing; /* the lines and failed tests of good runs */
	struct strset
		varying; /* lines whose numbers are no evidence; and places */
	struct strset watched; /* what tells which those are */
};

/* These return whether runs may now compare otherwise. */
bool known_failure_add(struct known_failure *failure,
		       const struct probe_result *run);
bool known_failure_add_pass(struct known_failure *failure,
			    const struct probe_result *run);
bool known_failure_watch(struct known_failure *failure,
			 const struct probe_entry *entry);

/* Whether the bad `run` has that failure. If none is known, every run has. */
bool known_failure_matches(const struct known_failure *failure,
			   const struct probe_result *run);

/* Equal for bad runs that fail alike, and this for those that match. */
#define SIGNATURE_KNOWN 1
uint64_t known_failure_signature(const struct known_failure *failure,
				 const struct probe_result *run);

/* How a parent's failure relates to that of its child, which is the known. */
enum relation {
	RELATION_NONE,
	RELATION_LACKS_IT, /* it passes the test, or its failure is a part */
	RELATION_HAS_IT, /* with more, or in other words at the same place */
	RELATION_OTHER_PLACE /* it says the same, of another line or target */
};

enum relation known_failure_relate(const struct known_failure *failure,
				   const struct probe_result *parent,
				   const struct probe_result *child);

/* Whether two failed tests said something, and the same. */
bool known_failure_same_words(const struct known_failure *failure,
			      const struct probe_result *a, const char *a_test,
			      const struct probe_result *b, const char *b_test);

/* Whether `child` has every failure that `parent` has. */
bool known_failure_is_part(const struct known_failure *failure,
			   const struct probe_result *parent,
			   const struct probe_result *child);

/* The line of `run` that best says how it fails, or NULL. */
const char *known_failure_own_line(const struct known_failure *failure,
				   const struct probe_result *run);

void known_failure_release(struct known_failure *failure);

/* quoted-input.c */

/*
 * True if two failure messages differ only in that `message` quotes less of
 * `input`. Digits and white space are ignored. Either message may be NULL.
 */
bool differs_only_in_quoted_input(const char *original, const char *message,
				  const struct strbuf *input);

/* parent.c: what a good run shows, beside a bad run of a newer commit. */
enum sign {
	/* A hunted test that fails there is said to have passed here. */
	SIGN_PASSED = 1 << 0,

	/* Otherwise: the runner shows that they were all absent or skipped. */
	SIGN_ABSENT = 1 << 1,

	/*
	 * A failure is gone in the newer commit. It may be a hunted test under
	 * its old name, or may have kept that from running.
	 */
	SIGN_VANISHED = 1 << 2,

	/* And it has the words of a hunted test. */
	SIGN_SAME_WORDS = 1 << 3,

	/* No runner speaks, as behind a wrapper that shows only failures. */
	SIGN_SILENT = 1 << 4
};

unsigned parent_signs(const struct known_failure *failure,
		      const struct probe_result *parent,
		      const struct probe_result *child);

/* The verdict of `parent`, or any run, for the tests that fail in `child`. */
enum verdict parent_verdict(const struct known_failure *failure,
			    const struct probe_result *parent,
			    const struct probe_result *child);

/* What a search can take a failure for that vanishes. */
enum vanished {
	VANISHED_SAME_WORDS, /* an old name, if it has a hunted test's words */
	VANISHED_RENAMED, /* an old name */
	VANISHED_HIDING /* one after which the hunted tests have no chance */
};

/*
 * Add it to the `renames` or the `hiding` of `hunted`. Returns the first name
 * that is new there, or NULL.
 */
const char *parent_take_vanished(struct hunted_tests *hunted, enum vanished how,
				 const struct known_failure *failure,
				 const struct probe_result *parent,
				 const struct probe_result *child);

/* Whether that would add anything. */
bool parent_has_vanished(enum vanished how, const struct known_failure *failure,
			 const struct probe_result *parent,
			 const struct probe_result *child);

#endif /* JUDGE_FAILURE_H */
