#!/bin/sh

test_description='closed streams, broken pipes, and a terminal that hangs up'

. ./test-lib.sh

test_lazy_prereq TTY 'test-tty sh -c "true </dev/tty"'

test_expect_success 'setup' '
	test_history --bug=5 --file=config:1- repo 8 &&
	cat >recipe <<-\EOS &&
	replace config config edited
	always rm -f ../dirty
	build : >../dirty; echo to stdout && echo to stderr >&2 && cat
	run if grep -qx 4 n && rm "$BISECTX_RECIPE_DIR/hold"; then test-fifo pause here; fi
	test cat n >>"$BISECTX_RECIPE_DIR/tested"; grep edited config && test ! -f bug
	EOS
	mkfifo pipe &&
	cd repo &&
	test_save_state
'

# Git would open /dev/null in place of a closed stream, and catch hang-ups.
search () {
	git-bisectx run --good=c1 --no-confirm --verbose "$@" ../recipe
}

status_names_culprit () {
	git bisectx status >out &&
	test_grep "$(git rev-parse --short=10 c5) is the first bad" out &&
	test_state_is_unchanged
}

# Run a command with descriptor 5 on a pipe whose reader has gone.
with_broken_pipe () {
	{ : <../pipe & } &&
	{ wait $! && eval "$1"; } 5>../pipe
}

test_expect_success 'without stdin and stderr, the answer is the same' '
	cd repo &&
	search <&- >out 2>&- &&
	test_culprit c5 out &&
	search -j2 <&- >out 2>&- &&
	test_culprit c5 out &&
	with_broken_pipe "search >out 2>&5" &&
	test_culprit c5 out &&
	test_state_is_unchanged
'

for stdout in '>&-' '>&5'
do
	test_expect_success "an answer that is lost to $stdout is an error, and is kept" '
		cd repo &&
		with_broken_pipe "test_expect_code 128 search $stdout 2>err" &&
		test_grep "cannot write to standard output" err &&
		status_names_culprit
	'
done

test_expect_success 'no command takes a closed stdout for success, or a verdict' '
	cd repo &&
	for command in "probe ../recipe" "probe --json -- true" guide status history \
		"explain --no-confirm" "walk --good=c7 --commits=c7,c8 --json -- true" \
		"reduce --no-confirm n -- test ! -s {}" doctor -h
	do
		test_expect_code 128 git-bisectx $command >&- 2>err &&
		test_grep "cannot write to standard output" err || return 1
	done &&
	test_state_is_unchanged
'

# Return once the terminal of that command, which pauses on commit 4, is gone.
hang_up () {
	rm -f ../tested ../said &&
	: >../hold &&
	mkfifo ../said &&
	test_start sh -c 'exec test-tty "$@" >../said' sh \
		sh -c 'exec "$@" <>/dev/tty >&0 2>&0' sh "$@" &&
	{ test_await_pause here && test_signal USR1 && read -r _; } <../said
}

for option in --no-worktree --worktree
do
	test_expect_success TTY "a hang-up stops a search with $option, which then resumes" '
		cd repo &&
		hang_up git bisectx run $option --good=c1 --no-confirm ../recipe &&
		test_wait 129 &&
		test_process_is_gone "$paused_pid" &&
		test_path_is_missing ../dirty &&
		git diff --exit-code HEAD &&
		search $option >out &&
		test_culprit c5 out &&
		sort ../tested | uniq -d >actual &&
		test_must_be_empty actual &&
		test_state_is_unchanged
	'
done

test_expect_success TTY 'a search that ignores hang-ups ends without its terminal' '
	cd repo &&
	hang_up sh -c "trap \"\" HUP && exec \"\$@\" >out" sh \
		git-bisectx run --verbose --good=c1 --confirm=1 ../recipe &&
	test_resume here &&
	test_wait 0 &&
	test_culprit c5 out &&
	test_state_is_unchanged
'

test_done
