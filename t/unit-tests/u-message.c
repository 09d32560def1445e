#include "unit.h"
#include "base/color.h"
#include "scene.h"

static int say_everything(const void *data UNUSED)
{
	note("one");
	message_set_quiet(true);
	note("dropped");
	warning("%s", "\033[2J");
	errno = 0;
	error("bad %d", 3);
	hint("%s\nagain", message_last_error());
	die("end");
}

static void each_kind_has_its_prefix(void **state UNUSED)
{
	assert_int_equal(run_apart(say_everything, NULL), EXIT_ABORT);
	assert_file("err", "one\nwarning: \\x1b[2J\nerror: bad 3\n"
			   "hint: bad 3\nhint: again\nfatal: end\n");
	assert_file("out", "");
}

static void errno_is_told_and_kept(void **state UNUSED)
{
	int cause = 0;

	WITH_STDERR(errno = ENOENT; error_errno("cannot"); cause = errno);
	assert_int_equal(cause, ENOENT);
	assert_file_has("err", strerror(ENOENT));
}

static void a_transient_line_is_wiped_once(void **state UNUSED)
{
	WITH_STDERR(message_transient("tick"); note("a"); note("b"));
	assert_file("err", "\r\033[K\033[?7ltick\033[?7h\r\033[Ka\nb\n");
}

static int write_to_closed_stdout(const void *data UNUSED)
{
	struct strbuf text = STRBUF_INIT;
	int ret;

	strbuf_addstr(&text, "result");
	close(1);
	ret = message_output(&text);
	strbuf_release(&text);
	return -ret;
}

static void lost_output_is_an_error(void **state UNUSED)
{
	assert_int_equal(run_apart(write_to_closed_stdout, NULL), 1);
	assert_file_has("err", "error: cannot write to standard output");
}

static void assert_red_is(const char *expected)
{
	struct strbuf out = STRBUF_INIT;

	color_add(&out, -1, COLOR_RED, "x");
	assert_built(&out, expected);
}

static void colour_is_for_terminals_unless_forced(void **state UNUSED)
{
	assert_red_is("x");
	color_set_mode(NULL);
	color_set_mode("always");
	assert_red_is("\033[31mx\033[m");
	color_set_mode("never");
	assert_red_is("\033[31mx\033[m");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE_TEST(each_kind_has_its_prefix),
		SCENE_TEST(errno_is_told_and_kept),
		SCENE_TEST(a_transient_line_is_wiped_once),
		SCENE_TEST(lost_output_is_an_error),
		cmocka_unit_test(colour_is_for_terminals_unless_forced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
