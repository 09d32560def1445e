#include "unit.h"
#include "base/event.h"
#include "base/process-group.h"
#include "base/units.h"
#include "scene.h"

static void init_shell(struct process *process, const char *script)
{
	process_init(process);
	strvec_pushl(&process->args, "sh", "-c", script, NULL);
}

static void assert_prints(struct process *process, const char *expected)
{
	struct strbuf out = STRBUF_INIT;

	assert_int_equal(process_capture(process, NULL, &out, NULL), 0);
	assert_built(&out, expected);
	process_release(process);
}

/* Start a group, and wait until its script has printed something. */
static void start_group(struct process *process, const char *script)
{
	char byte;

	init_shell(process, script);
	process->own_group = true;
	process->in = process->out = STREAM_PIPE;
	assert_int_equal(process_start(process), 0);
	assert_int_equal(read(process->out_pipe, &byte, 1), 1);
	assert_int_equal(getpgid(process->pid), process->pid);
}

static void more_than_a_pipe_holds_goes_both_ways(void **state UNUSED)
{
	struct strbuf in = STRBUF_INIT, out = STRBUF_INIT, err = STRBUF_INIT;
	struct process process;

	strbuf_addf(&in, "%1000000s", "end");
	init_shell(&process, "cat; echo oops >&2; exit 3");
	assert_int_equal(process_capture(&process, &in, &out, &err), 3);
	assert_built(&out, in.buf);
	assert_built(&err, "oops\n");
	process_release(&process);

	init_shell(&process, "exit 4");
	assert_int_equal(process_capture(&process, &in, NULL, NULL), 4);
	process_release(&process);
	strbuf_release(&in);
}

static void a_child_gets_the_signals_that_we_ignore(void **state UNUSED)
{
	struct process process;

	init_shell(&process, "kill -PIPE $$");
	assert_int_equal(process_capture(&process, NULL, NULL, NULL),
			 EXIT_SIGNAL(SIGPIPE));
	assert_int_equal(process.signal, SIGPIPE);
	process_release(&process);
}

static void a_shielded_child_outlives_ctrl_c(void **state UNUSED)
{
	struct process process = PROCESS_INIT;
	char byte;

	strvec_push(&process.args, "cat");
	process.shielded = true;
	process.in = process.out = STREAM_PIPE;
	assert_int_equal(process_start(&process), 0);
	assert_int_equal(kill(process.pid, SIGINT), 0);
	assert_int_equal(fd_write_all(process.in_pipe, "x", 1), 0);
	assert_int_equal(read(process.out_pipe, &byte, 1), 1);
	process_release(&process);
	assert_int_equal(process_wait(&process), 0);
}

static void the_directory_and_variables_are_the_childs_alone(
	void **state UNUSED)
{
	struct process process;

	assert_int_equal(dir_create("sub"), 0);
	put_file("sub/file", "here ");
	init_shell(&process, "cat - file; echo $ONE ${TWO-unset} >&2");
	strvec_pushl(&process.env, "ONE=1", "TWO=2", "ONE=a=b", "TWO", NULL);
	process.dir = "sub";
	process.err = STREAM_STDOUT;
	assert_prints(&process, "here a=b unset\n");
	assert_null(getenv("ONE"));
}

static void a_program_that_cannot_start_is_no_exit_status(void **state UNUSED)
{
	struct process process = PROCESS_INIT;

	strvec_push(&process.args, "./program");
	assert_fails_with(process_start(&process), ENOENT);
	put_file("program", "#!/bin/sh\n");
	assert_fails_with(process_start(&process), EACCES);
	assert_null(process_find_program("./program"));
	assert_int_equal(chmod("program", 0755), 0);
	assert_owned(process_find_program("./program"), "./program");
	assert_null(process_find_program("no such program"));
	process_release(&process);
}

static void a_daemon_that_holds_the_pipe_is_not_waited_for(void **state UNUSED)
{
	struct process process;
	pid_t group;

	assert_int_equal(mkfifo("never", 0600), 0);
	init_shell(&process, "cat never & echo started");
	process.own_group = true;
	assert_prints(&process, "started\n");
	group = process.pid;
	assert_true(group_is_alive(group));
	group_end(group, NULL);
	assert_false(group_is_alive(group));
}

static int refuse(const struct process *process, void *pid)
{
	*(pid_t *)pid = process->pid;
	return -1;
}

static void a_program_that_was_not_announced_never_runs(void **state UNUSED)
{
	struct process process;
	pid_t pid = 0;

	init_shell(&process, ": >ran");
	process.announce = refuse;
	process.announce_data = &pid;
	assert_int_equal(process_start(&process), -1);
	assert_true(pid > 0 && process.ended);
	assert_false(path_exists("ran"));
	process_release(&process);
}

static void term_reaches_a_stopped_group(void **state UNUSED)
{
	struct process process;

	start_group(&process, "echo; read line");
	assert_int_equal(kill(process.pid, SIGSTOP), 0);
	group_end(process.pid, &process);
	assert_int_equal(process.signal, SIGTERM);
	process_release(&process);
}

static void kill_follows_a_term_that_is_ignored(void **state UNUSED)
{
	struct process process;

	start_group(&process, "trap '' TERM; echo; cat; :");
	group_ask_to_end(process.pid);
	assert_false(process_has_ended(&process));
	group_await_end(process.pid, &process, clock_now(), NULL, NULL);
	assert_int_equal(process.signal, SIGKILL);
	assert_false(group_is_alive(process.pid));
	process_release(&process);
}

static int interrupt_twice(const void *data UNUSED)
{
	if (event_stop_signal() || raise(SIGINT) || raise(SIGTERM) ||
	    event_wait(NULL, 0, NO_DEADLINE) || event_stop_is_urgent())
		return 0;
	return event_stop_signal();
}

static void a_signal_before_a_wait_is_not_missed(void **state UNUSED)
{
	assert_int_equal(run_apart(interrupt_twice, NULL), SIGINT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(more_than_a_pipe_holds_goes_both_ways),
		cmocka_unit_test(a_child_gets_the_signals_that_we_ignore),
		cmocka_unit_test(a_shielded_child_outlives_ctrl_c),
		SCENE_TEST(the_directory_and_variables_are_the_childs_alone),
		SCENE_TEST(a_program_that_cannot_start_is_no_exit_status),
		SCENE_TEST(a_daemon_that_holds_the_pipe_is_not_waited_for),
		SCENE_TEST(a_program_that_was_not_announced_never_runs),
		cmocka_unit_test(term_reaches_a_stopped_group),
		cmocka_unit_test(kill_follows_a_term_that_is_ignored),
		SCENE_TEST(a_signal_before_a_wait_is_not_missed),
	};

	event_init();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
