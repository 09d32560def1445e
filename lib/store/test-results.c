#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/test-results.h"

const char *const tests_state_names[] = {
	"unknown", "none", "ran", "not-loaded", "stopped", NULL,
};

const char *const tests_listed_names[] = { "some", "programs", "all", NULL };

const char *test_name_last_part(const char *name)
{
	const char *separator;

	while ((separator = strstr(name, TEST_NAME_SEPARATOR)))
		name = separator + strlen(TEST_NAME_SEPARATOR);
	return name;
}

size_t test_name_own_length(const char *name)
{
	const char *last = strrchr(name, ' ');
	const char *digits = last ? after_prefix(last, TEST_NUMBER_START) :
				    NULL;

	if (!digits || strcmp(digits + strspn(digits, "0123456789"), ")"))
		return strlen(name);
	return (size_t)(last - name);
}

bool test_name_starts_part(const char *rest)
{
	return after_prefix(rest, TEST_NAME_SEPARATOR) ||
	       after_prefix(rest, "::") || *rest == '/' || *rest == '.';
}

static bool is_within(const char *name, const char *outer)
{
	const char *rest = after_prefix(name, outer);

	return rest && (!*rest || test_name_starts_part(rest));
}

uint64_t test_name_rank(const char *name)
{
	const char *last = test_name_last_part(name);

	/* The low bits, which differ most between similar names. */
	return (hash_quick(last, strlen(last)) & UINT32_MAX) + 1;
}

const char *test_name_digest(const char *name)
{
	static char digest[sizeof("0123456789,")];
	uint64_t mask = (UINT64_C(1) << 40) - 1;

	snprintf(digest, sizeof(digest), "%010" PRIx64 ",",
		 hash_quick(name, strlen(name)) & mask);
	return digest;
}

static bool has_digest(const char *digests, const char *name)
{
	return digests && strstr(digests, test_name_digest(name));
}

bool test_results_are_guessed(const struct test_results *results)
{
	return results->runner && !strcmp(results->runner, GUESSED_RUNNER);
}

/* Whether `digests` has a program or suite that holds the test `name`. */
static bool has_outer_digest(const char *digests, const char *name)
{
	const char *at = name;
	bool found = false;

	while (!found && (at = strstr(at, TEST_NAME_SEPARATOR))) {
		char *outer = xstrndup(name, (size_t)(at++ - name));

		found = has_digest(digests, outer);
		free(outer);
	}
	return found;
}

void test_results_said(const struct test_results *results, const char *name,
		       struct strvec *lines)
{
	const char *digest = test_name_digest(name);

	for (size_t i = 0; i < results->said.nr; i++) {
		const char *line = after_prefix(results->said.v[i], digest);

		if (line)
			strvec_push(lines, line);
	}
}

/* A failure of the whole says nothing of a part, nor the other way round. */
static bool overlaps_any(const struct strvec *names, const char *name)
{
	for (size_t i = 0; i < names->nr; i++) {
		if (is_within(name, names->v[i]) ||
		    is_within(names->v[i], name))
			return true;
	}
	return false;
}

/* Anywhere in it, since unittest names only the last part of a module. */
static bool holds_any(const char *name, const struct strvec *parts)
{
	for (size_t i = 0; i < parts->nr; i++) {
		const char *at = strstr(name, parts->v[i]);

		for (; at && *at; at = strstr(at + 1, parts->v[i])) {
			if (is_within(at, parts->v[i]))
				return true;
		}
	}
	return false;
}

static bool got_as_far(const struct test_results *results,
		       const struct test_results *witness)
{
	if (results->state == TESTS_UNKNOWN || results->cut_short ||
	    (results->state != TESTS_NONE &&
	     test_results_are_guessed(results) !=
		     test_results_are_guessed(witness)))
		return false;
	if (results->last_stage && witness->last_stage &&
	    strcmp(results->last_stage, witness->last_stage) &&
	    !has_digest(results->passed, witness->last_stage))
		return false;
	/* After a failure, make, Cargo and "&&" start no further runner. */
	return !results->run_failed ||
	       results->summaries + (results->state == TESTS_NONE) >=
		       witness->summaries;
}

/* Whether the run would have named the test, had it run. */
static bool would_list(const struct test_results *results, const char *name,
		       const struct test_results *witness)
{
	if (witness->has_unlisted_failure ||
	    (results->some_left_out && !has_digest(results->wanted, name)))
		return false;
	return results->listed == LISTED_ALL ||
	       (results->listed == LISTED_PROGRAMS &&
		!has_outer_digest(results->passed, name));
}

enum test_outcome test_results_outcome(const struct test_results *results,
				       const char *name,
				       const struct test_results *witness)
{
	if (strvec_contains(&results->failed, name))
		return TEST_FAILED;
	if (results->cutoff && test_name_rank(name) >= results->cutoff &&
	    !has_digest(results->wanted, name))
		return TEST_UNDECIDED;
	if (has_digest(results->passed, name))
		return TEST_PASSED;
	if (overlaps_any(&results->failed, name) ||
	    holds_any(name, &results->unfinished))
		return TEST_UNDECIDED;
	if (!got_as_far(results, witness))
		return TEST_UNDECIDED;
	if (results->state == TESTS_NONE ||
	    has_digest(results->skipped, name) ||
	    has_outer_digest(results->skipped, name) ||
	    would_list(results, name, witness))
		return TEST_NOT_RUN;
	return TEST_DID_NOT_FAIL;
}

static void add_digests(char **digests, const char *more)
{
	if (more)
		xstrset(digests,
			tempfmt("%s%s", *digests ? *digests : "", more));
}

void test_results_add_step(struct test_results *results,
			   struct test_results *step, bool failed)
{
	if (failed || step->state >= results->state) {
		struct test_results earlier = *results;

		*results = *step;
		*step = earlier;
	}
	results->summaries += step->summaries;
	results->cached |= step->cached;
	add_digests(&results->passed, step->passed);
	add_digests(&results->skipped, step->skipped);
	results->some_left_out |= step->some_left_out;
	if (step->state >= TESTS_RAN && step->listed < results->listed)
		results->listed = step->listed;
	test_results_release(step);
}

void test_results_release(struct test_results *results)
{
	free(results->runner);
	strvec_release(&results->failed);
	free(results->crashed);
	free(results->last_stage);
	strvec_release(&results->unfinished);
	free(results->passed);
	free(results->skipped);
	free(results->wanted);
	strvec_release(&results->said);
	memset(results, 0, sizeof(*results));
}
