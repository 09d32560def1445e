#include "base/compat.h"
#include "judge/hunted.h"
#include "judge/failure.h"
#include "judge/verdict.h"

/* Each pair of an old and a new name costs a comparison. */
#define MOST_NAMES 16

/* The hunted tests that fail in `child`, and their other names. */
static struct strvec list_tests(const struct hunted_tests *hunted,
				const struct probe_result *child)
{
	struct strvec tests = STRVEC_INIT;

	names_filter(&child->tests.failed, &hunted->names, true, &tests);
	names_add_renamed(&tests, hunted);
	return tests;
}

/* What would be added to the `hiding`; or to the `renames`, which are pairs. */
static struct strvec list_vanished(enum vanished how,
				   const struct known_failure *failure,
				   const struct probe_result *parent,
				   const struct probe_result *child)
{
	const struct hunted_tests *hunted = failure->hunted;
	struct strvec gone = STRVEC_INIT, tests = STRVEC_INIT,
		      new = STRVEC_INIT;

	names_filter(&parent->tests.failed, &child->tests.failed, false, &gone);
	/* If only a line is gone, any of the failures may be its. */
	if (how == VANISHED_HIDING)
		names_filter(gone.nr ? &gone : &parent->tests.failed,
			     &hunted->hiding, false, &new);
	else
		names_filter(&child->tests.failed, &hunted->names, true,
			     &tests);
	names_narrow(&gone, &hunted->flaky, false);
	names_narrow(&gone, &hunted->renames, false);
	for (size_t i = 0; i < gone.nr && i < MOST_NAMES; i++) {
		for (size_t k = 0; k < tests.nr && k < MOST_NAMES; k++) {
			if (how == VANISHED_RENAMED ||
			    known_failure_same_words(failure, parent, gone.v[i],
						     child, tests.v[k]))
				strvec_pushl(&new, gone.v[i], tests.v[k], NULL);
		}
	}
	strvec_release(&gone);
	strvec_release(&tests);
	return new;
}

unsigned parent_signs(const struct known_failure *failure,
		      const struct probe_result *parent,
		      const struct probe_result *child)
{
	struct strvec tests = list_tests(failure->hunted, child);
	unsigned signs = 0, seen = judge_outcomes(parent, &tests, child);

	strvec_release(&tests);
	if (!seen || seen & TEST_PASSED)
		return seen ? SIGN_PASSED : 0;
	if (seen & TEST_NOT_RUN && !(seen & TEST_DID_NOT_FAIL))
		signs |= SIGN_ABSENT;
	if (child->tests.runner && !parent->tests.runner)
		signs |= SIGN_SILENT;
	if (parent->deciding_step && parent->tests.failed.nr &&
	    !known_failure_is_part(failure, parent, child))
		signs |= SIGN_VANISHED;
	if (parent_has_vanished(VANISHED_SAME_WORDS, failure, parent, child))
		signs |= SIGN_SAME_WORDS;
	return signs;
}

enum verdict parent_verdict(const struct known_failure *failure,
			    const struct probe_result *parent,
			    const struct probe_result *child)
{
	struct strvec tests = list_tests(failure->hunted, child);
	enum verdict verdict = judge_for_tests(parent, &tests, child);

	strvec_release(&tests);
	return verdict;
}

bool parent_has_vanished(enum vanished how, const struct known_failure *failure,
			 const struct probe_result *parent,
			 const struct probe_result *child)
{
	struct strvec new = list_vanished(how, failure, parent, child);
	bool any = new.nr;

	strvec_release(&new);
	return any;
}

const char *parent_take_vanished(struct hunted_tests *hunted, enum vanished how,
				 const struct known_failure *failure,
				 const struct probe_result *parent,
				 const struct probe_result *child)
{
	struct strvec *list = how == VANISHED_HIDING ? &hunted->hiding :
						       &hunted->renames;
	struct strvec new = list_vanished(how, failure, parent, child);
	size_t before = list->nr;

	strvec_append(list, &new);
	strvec_release(&new);
	return list->nr > before ? list->v[before] : NULL;
}
