#include "base/compat.h"
#include "judge/hunted.h"
#include "judge/parent.h"
#include "judge/verdict.h"

/* Each pair of an old and a new name costs a comparison. */
#define MOST_NAMES 16

/* The failed tests of `parent` that `child` lacks, and that nothing explains.
 */
static void list_vanished(const struct hunted_tests *hunted,
			  const struct probe_result *parent,
			  const struct probe_result *child, struct strvec *gone)
{
	names_filter(&parent->tests.failed, &child->tests.failed, false, gone);
	names_narrow(gone, &hunted->flaky, false);
	names_narrow(gone, &hunted->renames, false);
}

/* Append pairs of an old name and a new one. */
static void list_renames(const struct known_failure *failure, bool by_words,
			 const struct probe_result *parent,
			 const struct probe_result *child, struct strvec *pairs)
{
	struct strvec gone = STRVEC_INIT, tests = STRVEC_INIT;

	list_vanished(failure->hunted, parent, child, &gone);
	names_filter(&child->tests.failed, &failure->hunted->names, true,
		     &tests);
	for (size_t i = 0; i < gone.nr && i < MOST_NAMES; i++) {
		for (size_t k = 0; k < tests.nr && k < MOST_NAMES; k++) {
			if (!by_words ||
			    known_failure_same_words(failure, parent, gone.v[i],
						     child, tests.v[k]))
				strvec_pushl(pairs, gone.v[i], tests.v[k],
					     NULL);
		}
	}
	strvec_release(&gone);
	strvec_release(&tests);
}

unsigned parent_signs(const struct known_failure *failure,
		      const struct probe_result *parent,
		      const struct probe_result *child)
{
	struct strvec tests = STRVEC_INIT, pairs = STRVEC_INIT;
	unsigned signs = 0;

	names_filter(&child->tests.failed, &failure->hunted->names, true,
		     &tests);
	names_add_renamed(&tests, failure->hunted);
	if (judge_any_is(TEST_PASSED, parent, &tests, child)) {
		signs = SIGN_PASSED;
	} else if (tests.nr) {
		if (!judge_any_is(TEST_DID_NOT_FAIL, parent, &tests, child) &&
		    judge_any_is(TEST_NOT_RUN, parent, &tests, child))
			signs |= SIGN_ABSENT;
		if (child->tests.runner && !parent->tests.runner)
			signs |= SIGN_SILENT;
		if (parent->deciding_step && parent->tests.failed.nr &&
		    !known_failure_is_part(failure, parent, child))
			signs |= SIGN_VANISHED;
		list_renames(failure, true, parent, child, &pairs);
		if (pairs.nr)
			signs |= SIGN_SAME_WORDS;
	}
	strvec_release(&tests);
	strvec_release(&pairs);
	return signs;
}

enum verdict parent_verdict(const struct known_failure *failure,
			    const struct probe_result *parent,
			    const struct probe_result *child)
{
	struct strvec tests = STRVEC_INIT;
	enum verdict verdict;

	names_filter(&child->tests.failed, &failure->hunted->names, true,
		     &tests);
	names_add_renamed(&tests, failure->hunted);
	verdict = judge_for_tests(parent, &tests, child);
	strvec_release(&tests);
	return verdict;
}

bool parent_has_vanished(enum vanished how, const struct known_failure *failure,
			 const struct probe_result *parent,
			 const struct probe_result *child)
{
	struct hunted_tests copy = { .witness = 0 };
	bool any;

	members_copy(hunted_tests_members, &copy, failure->hunted);
	any = parent_take_vanished(&copy, how, failure, parent, child);
	members_release(hunted_tests_members, &copy);
	return any;
}

const char *parent_take_vanished(struct hunted_tests *hunted, enum vanished how,
				 const struct known_failure *failure,
				 const struct probe_result *parent,
				 const struct probe_result *child)
{
	const struct strvec *list = how == VANISHED_HIDING ? &hunted->hiding :
							     &hunted->renames;
	size_t before = list->nr;
	struct strvec gone = STRVEC_INIT;

	if (how == VANISHED_HIDING) {
		names_filter(&parent->tests.failed, &child->tests.failed, false,
			     &gone);
		/* If only a line is gone, any of the failures may be its. */
		names_add(&hunted->hiding,
			  gone.nr ? &gone : &parent->tests.failed);
	} else {
		list_renames(failure, how == VANISHED_SAME_WORDS, parent, child,
			     &hunted->renames);
	}
	strvec_release(&gone);
	return list->nr > before ? list->v[before] : NULL;
}
