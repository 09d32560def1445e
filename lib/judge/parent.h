#ifndef JUDGE_PARENT_H
#define JUDGE_PARENT_H

#include "judge/failure.h"

/* What a good run shows, beside a bad run of a newer commit. */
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

#endif /* JUDGE_PARENT_H */
