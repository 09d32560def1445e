#!/bin/sh

test_description='after Ctrl-C or kill -9, nothing is lost and the search goes on'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

# Files of the user that checkouts and edits rewrite or trip over.
crowded_history () {
	tree_history "$1" --file=config:1- --file=gone/away:12- \
		--file=mine:3-9 &&
	chmod 600 n &&
	chmod 664 config gone/away &&
	chmod 700 gone &&
	echo untracked >mine &&
	test_save_state .
}

edit='replace --regex config ^ edited-'

for stop in test_interrupt test_kill
do
	test_expect_success "the same command goes on after $stop" '
		crowded_history resume-$stop &&
		tree_pausing_recipe 9 "$edit" &&
		tree_start_search &&
		test_grep edited- config &&
		$stop &&
		tree_finds_culprit &&
		test_process_is_gone "$paused_pid" &&
		test_state_is_unchanged
	'

	test_expect_success "reset puts everything back after $stop" '
		crowded_history reset-$stop &&
		tree_pausing_recipe 9 "$edit" "build touch product" &&
		tree_start_search &&
		$stop &&
		git bisectx reset &&
		test_process_is_gone "$paused_pid" &&
		test_state_is_unchanged
	'
done

test_expect_success 'what the user does after a crash is kept' '
	crowded_history after &&
	tree_pausing_recipe 9 "$edit" &&
	tree_start_search &&
	test_kill &&
	echo in-edited >>config &&
	echo in-tracked >>n &&
	echo new >notes &&
	tree_finds_culprit &&
	tree_rescued in-edited &&
	tree_rescued +in-tracked &&
	test_grep -x new notes &&
	rm notes &&
	test_state_is_unchanged
'

test_expect_success 'a lone probe that is killed leaves modified files as they were' '
	crowded_history lone &&
	echo modified >>config &&
	test_save_state &&
	tree_pausing_recipe 16 "$edit" &&
	test_start git bisectx probe ../recipe &&
	test_await_pause here &&
	test_kill &&
	git bisectx reset &&
	test_process_is_gone "$paused_pid" &&
	test_state_is_unchanged
'

# The filter runs while git holds its lock, and has written the other files.
pause_in_checkout () {
	mkdir -p .git/info &&
	echo "n filter=pause" >.git/info/attributes &&
	git config filter.pause.smudge \
		"if rm ../pause-git 2>/dev/null; then test-fifo pause here; fi; cat" &&
	test_save_state &&
	tree_recipe &&
	: >../pause-git &&
	test_start git-bisectx run --good=c1 ../recipe >../out 2>../err &&
	test_await_pause here &&
	test_path_is_file .git/index.lock
}

test_expect_success 'a checkout that is killed half way is mended' '
	tree_history half --file=a/new:1-12 --file=b/old:13- &&
	pause_in_checkout &&
	test_kill &&
	test_path_is_file a/new &&
	test_path_is_missing b/old &&
	git bisectx reset &&
	test_path_is_missing .git/index.lock .git/bisectx-rescued &&
	test_state_is_unchanged
'

test_expect_success 'a git that outlives us is waited for' '
	tree_history orphan --file=a/new:1-12 &&
	pause_in_checkout &&
	kill -KILL "$test_pid" &&
	git bisectx reset 2>&1 | {
		read -r line && test_resume here && echo "$line" && cat
	} >../said &&
	test_wait 137 &&
	test_grep "waiting for git" ../said &&
	test_state_is_unchanged
'

test_expect_success 'a lock that is not ours stays' '
	tree_history lock &&
	test_save_state &&
	tree_pausing_recipe 9 &&
	tree_start_search &&
	test_kill &&
	: >.git/index.lock &&
	test_expect_code 128 git bisectx reset 2>../err &&
	test_grep index.lock ../err &&
	rm .git/index.lock &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a stranger that has the id of a dead step is left alone' '
	tree_history stranger &&
	tree_pausing_recipe 9 &&
	tree_start_search &&
	test_kill &&
	lifeline=$(find .git -name "group-*") &&
	test_start test-fifo pause stranger &&
	step=$paused_pid &&
	test_await_pause stranger &&
	mkfifo "${lifeline%/*}/group-$test_pid-${lifeline##*-}" &&
	git bisectx reset &&
	test_process_is_gone "$step" &&
	test_process_is_alive "$paused_pid"
'

test_done
