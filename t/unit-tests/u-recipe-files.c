#include "unit.h"

#include "recipe-fixture.h"

static enum recipe_file_state file_state;

static enum recipe_file_state tell_state(const char *path UNUSED,
					 void *data UNUSED)
{
	return file_state;
}

static void keep_copies(enum recipe_file_state state)
{
	host.copy_dir = "made/copies";
	host.file_state = tell_state;
	file_state = state;
}

static void assert_holds(const char *path, const char *expected)
{
	struct strbuf text = STRBUF_INIT;

	assert_int_equal(file_read(path, &text), 0);
	assert_string_equal(text.buf, expected);
	strbuf_release(&text);
}

static bool same_fingerprint(const struct digest *before)
{
	return !strcmp(before->hex, recipe.fingerprint.hex);
}

static void the_fingerprint_follows_the_meaning(void **state UNUSED)
{
	static const char *const others[] = {
		"fixup p\nfile f <<E\ny\nE\ntest --attempts=2 a b\n",
		"fixup p\nfile f <<E\nx\nE\ntest --attempts=3 a b\n",
		"fixup p\nfile f <<E\nx\nE\ntest --attempts=2 a B\n",
		"file f <<E\nx\nE\nfixup p\ntest --attempts=2 a b\n",
	};
	struct digest first;

	put("p", A_PATCH);
	load("fixup p\nfile f <<E\nx\nE\ntest --attempts=2 a b\n");
	first = recipe.fingerprint;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		load(others[i]);
		assert_false(same_fingerprint(&first));
	}
	load("fixup p\rfile f <<E\rx\rE\rtest --attempts=2 a b\r");
	assert_true(same_fingerprint(&first));

	put("moved/p", A_PATCH);
	put("moved/r", "\xef\xbb\xbf# new\r\n\r\n FIXUP  p # old\r\n"
		       "File f <<END\r\nx\r\nEND\r\n"
		       "test\t--Attempts=2 a \\\r\n\tb");
	assert_int_equal(load_path("moved/r"), 0);
	assert_true(same_fingerprint(&first));
	put("moved/p", A_PATCH " context\n");
	assert_int_equal(load_path("moved/r"), 0);
	assert_false(same_fingerprint(&first));
}

static void copies_stand_in_for_what_is_gone(void **state UNUSED)
{
	keep_copies(RECIPE_FILE_OWN);
	put("a/p", A_PATCH);
	put("b/p", "other\n" A_PATCH);
	load("fixup a/p\nfixup $BISECTX_RECIPE_DIR/b/p\ngood");
	assert_string_equal(said.buf, "");
	assert_int_equal(recipe.files.nr, 3);

	assert_int_equal(path_remove("a") + path_remove("b") + path_remove("r"),
			 0);
	assert_int_equal(load_path("r"), 0);
	assert_said("a/p' is gone; using our copy, 'made/copies/");
	make_step(0);
	assert_holds(step.patch, A_PATCH);
	make_step(1);
	assert_holds(step.patch, "other\n" A_PATCH);
}

static void a_displaced_file_yields_to_its_copy(void **state UNUSED)
{
	keep_copies(RECIPE_FILE_TRACKED);
	load("test first");
	load("test edited");
	assert_string_equal(recipe.line[0].text, "edited");
	file_state = RECIPE_FILE_DISPLACED;
	load("test old");
	assert_string_equal(recipe.line[0].text, "edited");
	assert_said("changed by a checkout");

	file_state = RECIPE_FILE_OWN;
	host.copies_only = true;
	load("test later");
	assert_string_equal(recipe.line[0].text, "edited");
	assert_string_equal(said.buf, "");
}

static void saved_patches_are_repaired(void **state UNUSED)
{
	static const char *const cases[][3] = {
		{ "\xef\xbb\xbf" A_PATCH, A_PATCH, "byte order mark" },
		{ "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new", A_PATCH,
		  "last newline" },
		{ "--- a/f\r\n+++ b/f\r\n@@ -1 +1 @@\r\n-old\r\n+new\r\n",
		  A_PATCH, "CRLF" },
		{ "--- a/f\r\n+++ b/f\r\n@@ -1 +1 @@\r\n-a\r\r\n+b\r\r\n",
		  "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\r\n+b\r\n", "CRLF" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		put("p", cases[i][0]);
		host.copy_dir = NULL;
		assert_int_equal(try_load("fixup p\ngood"), -1);
		assert_said(cases[i][2]);
		keep_copies(RECIPE_FILE_OWN);
		load("fixup p\ngood");
		assert_said(cases[i][2]);
		make_step(0);
		assert_holds(step.patch, cases[i][1]);
		assert_holds("p", cases[i][0]);
	}
}

static void a_patch_of_a_crlf_file_is_left_alone(void **state UNUSED)
{
	const char *patch = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\r\n+b\r\n";

	keep_copies(RECIPE_FILE_OWN);
	put("p", patch);
	load_step("fixup p");
	assert_holds(step.patch, patch);
}

static void other_encodings_are_named(void **state UNUSED)
{
	put_bytes("p", "\xff\xfeg\0o\0o\0d\0", 10);
	assert_int_equal(load_path("p"), -1);
	assert_said("UTF-16");
	assert_int_equal(try_load("fixup p\ngood"), -1);
	assert_said("UTF-16");
	put_bytes("p", "\0g\0o\0o\0d", 8);
	assert_int_equal(load_path("p"), -1);
	assert_said("UTF-16");
	put_bytes("p", "\177ELF\0\0\0", 7);
	assert_int_equal(load_path("p"), -1);
	assert_said("binary");
	put("p", "\033[1mdiff --git a/f b/f\033[m\n");
	assert_int_equal(try_load("fixup p\ngood"), -1);
	assert_said("--no-color");
}

static void a_patch_behind_a_variable_is_read_late(void **state UNUSED)
{
	assert_int_equal(setenv("P", "late.patch", 1), 0);
	load("fixup $P\ngood");
	assert_int_equal(try_step(0, false), -1);
	assert_said("no such patch");
	put("late.patch", A_PATCH);
	make_step(0);
	assert_holds(step.patch, A_PATCH);
}

static int load_with_argument(const char *text, const char *argument)
{
	struct recipe_source source = { .path = path_join(scratch, "s") };

	put("s", text);
	strvec_push(&source.argv, argument);
	return load_source(&source);
}

static void a_script_runs_at_its_path_unless_it_is_gone(void **state UNUSED)
{
	const char *script = "#! /usr/bin/env  sh \nexit 1\n";
	struct recipe_source source = { .path = NULL };

	keep_copies(RECIPE_FILE_OWN);
	assert_int_equal(load_with_argument(script, "a b"), 0);
	make_step(0);
	assert_string_equal(step.argv.v[0], "/usr/bin/env");
	assert_string_equal(step.argv.v[1], "sh");
	assert_string_equal(path_inside(step.argv.v[2], scratch), "s");
	assert_string_equal(step.argv.v[3], "a b");

	file_state = RECIPE_FILE_TRACKED;
	assert_int_equal(load_with_argument(script, "a b"), 0);
	make_step(0);
	assert_string_equal(path_inside(step.argv.v[2], scratch), "s");
	assert_true(recipe.script.tracked);
	assert_string_equal(recipe.script.text, script);

	assert_int_equal(unlink("s"), 0);
	source.path = path_join(scratch, "s");
	assert_int_equal(load_source(&source), 0);
	make_step(0);
	assert_non_null(path_inside(step.argv.v[2], host.copy_dir));
	assert_holds(step.argv.v[2], script);
}

static void a_fingerprint_covers_script_and_arguments(void **state UNUSED)
{
	struct digest first;

	assert_int_equal(load_with_argument("#!/bin/sh\na\n", "x"), 0);
	first = recipe.fingerprint;
	assert_int_equal(load_with_argument("#!/bin/sh\nb\n", "x"), 0);
	assert_false(same_fingerprint(&first));
	assert_int_equal(load_with_argument("#!/bin/sh\na\n", "y"), 0);
	assert_false(same_fingerprint(&first));
}

static void what_cannot_run_as_a_script_is_refused(void **state UNUSED)
{
	assert_int_equal(load_with_argument("test true\n", "x"), -1);
	assert_said("takes no arguments");
	assert_int_equal(load_with_argument("#!/bin/sh\r\n", "x"), -1);
	assert_said("CRLF");
	assert_int_equal(load_with_argument("\xef\xbb\xbf#!/bin/sh\n", "x"),
			 -1);
	assert_said("byte order mark");
	assert_int_equal(load_with_argument("#!\n", "x"), -1);
	assert_said("no program");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recipe_test(the_fingerprint_follows_the_meaning),
		recipe_test(copies_stand_in_for_what_is_gone),
		recipe_test(a_displaced_file_yields_to_its_copy),
		recipe_test(saved_patches_are_repaired),
		recipe_test(a_patch_of_a_crlf_file_is_left_alone),
		recipe_test(other_encodings_are_named),
		recipe_test(a_patch_behind_a_variable_is_read_late),
		recipe_test(a_script_runs_at_its_path_unless_it_is_gone),
		recipe_test(a_fingerprint_covers_script_and_arguments),
		recipe_test(what_cannot_run_as_a_script_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
