#include "unit.h"

#include "explain/hunks.h"

static const char patch[] = "diff --git a/f b/g\n"
			    "old mode 100644\n"
			    "new mode 100755\n"
			    "similarity index 60%\n"
			    "rename from f\n"
			    "rename to g\n"
			    "index 1111111..2222222\n"
			    "--- a/f\n"
			    "+++ b/g\n"
			    "@@ -1,6 +1,7 @@\n"
			    "+0\n 1\n 2\n 3\n 4\n 5\n"
			    "-6\n\\ No newline at end of file\n"
			    "+six\n";

static void check(unsigned mask, const char *expected)
{
	struct strbuf out = STRBUF_INIT;
	struct hunks hunks = { 0 };
	bool chosen[4];

	assert_int_equal(
		hunks_parse(&hunks, patch, strlen(patch), SPLIT_BY_HUNK), 0);
	assert_int_equal(hunks.nr, ARRAY_SIZE(chosen));
	for (size_t i = 0; i < ARRAY_SIZE(chosen); i++)
		chosen[i] = mask >> i & 1;
	hunks_write(&hunks, chosen, &out);
	assert_string_equal(out.buf, expected);
	hunks_release(&hunks);
	strbuf_release(&out);
}

static void each_unit_stands_alone(void **state UNUSED)
{
	check(0, "");
	check(1, "diff --git a/f b/g\nrename from f\nrename to g\n");
	check(2, "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n");
	check(4, "diff --git a/f b/f\n--- a/f\n+++ b/f\n"
		 "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n");
	check(8, "diff --git a/f b/f\n--- a/f\n+++ b/f\n"
		 "@@ -3,4 +3,4 @@\n 3\n 4\n 5\n"
		 "-6\n\\ No newline at end of file\n+six\n");
}

static void check_round_trip(const struct hunks *hunks)
{
	bool *chosen = xcalloc(hunks->nr + 1, sizeof(*chosen));
	struct strbuf out = STRBUF_INIT;
	struct hunks again = { 0 };

	for (size_t i = 0; i < hunks->nr; i++)
		chosen[i] = true;
	hunks_complete(hunks, chosen);
	hunks_write(hunks, chosen, &out);
	assert_int_equal(hunks_parse(&again, out.buf, out.len, SPLIT_BY_HUNK),
			 0);
	assert_int_equal(again.nr, hunks->nr);
	hunks_release(&again);
	strbuf_release(&out);
	free(chosen);
}

static void damage_is_refused_or_harmless(void **state UNUSED)
{
	size_t len = strlen(patch), refused = 0;

	for (size_t at = 0; at < len; at++) {
		for (const char *ch = "\n -+@\\9"; *ch; ch++) {
			char *text = xstrdup(patch);
			struct hunks hunks = { 0 };

			text[at] = *ch;
			if (hunks_parse(&hunks, text, len, SPLIT_BY_HUNK) < 0)
				refused++;
			else
				check_round_trip(&hunks);
			hunks_release(&hunks);
			free(text);
		}
	}
	assert_true(refused > 0);
}

static void hunks_that_overlap_are_refused(void **state UNUSED)
{
	static const char text[] = "diff --git a/f b/f\n"
				   "@@ -1 +0,0 @@\n-x\n@@ -1 +0,0 @@\n-x\n";
	struct hunks hunks = { 0 };

	assert_int_equal(hunks_parse(&hunks, text, strlen(text), SPLIT_BY_HUNK),
			 -1);
	hunks_release(&hunks);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_unit_stands_alone),
		cmocka_unit_test(damage_is_refused_or_harmless),
		cmocka_unit_test(hunks_that_overlap_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
