#!/bin/sh

test_description='searching in linked worktrees, several at once'

. ./test-lib.sh

worker_pid () {
	for lifeline in .git/bisectx/running/group-*
	do
		echo "$lifeline" | cut -d - -f 2
	done
}

test_expect_success 'setup' '
	test_history --bug=40 --broken=20-33 repo 64 &&
	cat >recipe <<-\EOS &&
	build --skip-on-error test ! -f broken
	test test ! -f bug
	EOS
	cat >pausing <<-\EOS
	run --if="test $BISECTX_WORKER = 1 && rm \"$BISECTX_RECIPE_DIR/hold\"" test-fifo pause here
	test cat n >>"$BISECTX_RECIPE_DIR/tested" && test ! -f bug
	EOS
'

test_expect_success '-j finds the culprit beside skips, and leaves nothing' '
	cd repo &&
	test_save_state &&
	git bisectx run -j 3 --json --good=c1 ../recipe >out &&
	test_json out "culprit=$(git rev-parse c40)" &&
	test-json out >actual &&
	test_grep "worker=2" actual &&
	test_state_is_unchanged
'

test_expect_success 'a worktree is reused, so that builds stay incremental' '
	cd repo &&
	git bisectx run --worktree --no-confirm --good=c1 \
		-e "build echo >>product && cp product \"$TRASH_DIRECTORY/builds\"" \
		-e "test test ! -f bug" >out &&
	test_culprit c40 out &&
	test_line_count -ge 6 ../builds &&
	test_state_is_unchanged
'

test_expect_success 'the user can edit and commit throughout' '
	git clone repo mine &&
	cd mine &&
	echo dirty >n &&
	test_start git bisectx run --worktree --good=c1 \
		-e "run --once test-fifo pause here" -e "test test ! -f bug" >out 2>err &&
	test_await_pause here &&
	git commit -qam mine &&
	echo more >>n &&
	mine=$(git rev-parse HEAD) &&
	test_resume here &&
	test_wait 0 &&
	test_culprit c40 out &&
	test_equal "$mine main" "$(git rev-parse HEAD) $(git branch --show-current)" &&
	test_write_lines dirty more >expect &&
	test_cmp expect n
'

for stop in test_interrupt test_kill
do
	test_expect_success "after $stop, reset leaves no worktree and no process" '
		: >hold &&
		cd repo &&
		test_start git bisectx run -j 2 --good=c1 ../pausing >out 2>err &&
		test_await_pause here &&
		$stop &&
		git bisectx reset &&
		test_process_is_gone "$paused_pid" &&
		test_state_is_unchanged
	'
done

test_expect_success 'a probe that a worker finishes after our death is kept' '
	: >hold && : >tested &&
	cd repo &&
	sed "s/WORKER = 1/WORKER = 0/" ../pausing >../first &&
	test_start git bisectx run --worktree --no-confirm --good=c1 ../first >out 2>err &&
	test_await_pause here &&
	worker=$(worker_pid) &&
	test_kill &&
	test_resume here &&
	test-process await $worker &&
	test_line_count = 1 ../tested &&
	git bisectx run --worktree --no-confirm --good=c1 ../first >out &&
	test_culprit c40 out &&
	sort ../tested | uniq -d >actual &&
	test_must_be_empty actual &&
	test_state_is_unchanged
'

test_expect_success 'a probe that can no longer matter is cancelled' '
	cd repo &&
	git bisectx run -j 3 --no-confirm --json --good=c1 \
		-e "run --if=\"test \$(cat n) -lt 20\" test-fifo pause never" \
		-e "test test ! -f bug" >out &&
	test_json out "culprit=$(git rev-parse c40)" &&
	test_state_is_unchanged
'

test_expect_success 'a recipe that needs an untracked file blames nobody' '
	cd repo &&
	test_when_finished "rm repo/data" &&
	: >data &&
	test_expect_code 3 git bisectx run --worktree --good=c1 \
		-e "test cat data && test ! -f bug" >out 2>err &&
	test_grep "worktrees lack your untracked files" err &&
	test_must_be_empty out
'

test_expect_success 'a real failure may name an untracked file' '
	cd repo &&
	test_when_finished "rm repo/data" &&
	: >data &&
	git bisectx run -j2 --good=c1 \
		-e "test test ! -f bug || { echo data: not found; false; }" >out 2>err &&
	test_culprit c40 out &&
	test_grep "names .data., which is untracked" err
'

test_expect_success 'a step that moves HEAD in its worktree aborts' '
	cd repo &&
	test_expect_code 128 git bisectx run --worktree --good=c1 \
		-e "run test -f bug || git checkout -q --detach main" -e "test test ! -f bug" 2>err &&
	test_grep "HEAD moved" err &&
	git bisectx reset
'

test_expect_success 'a cancelled worker says nothing' '
	cd repo &&
	git bisectx run -q -j 3 --good=c1 -- test ! -f bug >out 2>err &&
	test_must_be_empty err
'

test_expect_success 'a bisection left open still knows that it has worktrees' '
	cd repo &&
	git bisectx run --worktree --no-reset --good=c1 ../recipe &&
	test_expect_code 1 git bisectx probe ../recipe >out &&
	test_grep "commit 64" out &&
	git bisectx run -- test ! -f bug >out &&
	test_culprit c40 out &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a reset from another terminal ends the search, and leaves nothing' '
	cd repo &&
	test_start git bisectx run --worktree --bad=main \
		-e "run --once test-fifo pause here" -e "test test ! -f bug" >out 2>err &&
	test_await_pause here &&
	git bisect reset &&
	test_resume here &&
	test_wait 128 &&
	test_grep "was reset while" err &&
	git bisectx reset &&
	test_path_is_missing .git/BISECT_LOG &&
	test_state_is_unchanged
'

test_expect_success 'one machine cannot judge time, or share a port, in parallel' '
	cd repo &&
	test_expect_code 128 git bisectx run -j 2 --good=c1 -e "measure --max=1s true" 2>err &&
	test_grep "judges time" err &&
	test_expect_code 128 git bisectx run -j 2 --good=c1 \
		-e "capture --serial=/dev/null --pass-pattern=ok" 2>err &&
	test_grep "same serial port" err &&
	test_expect_code 128 git bisectx run -j 9999 --good=c1 ../recipe 2>err &&
	test_grep "limit of 256" err &&
	test_state_is_unchanged
'

test_expect_success 'the status of a launcher is never a verdict' '
	write_script liar <<-\EOS &&
	"$@" </dev/null >/dev/null
	exit 1
	EOS
	cd repo &&
	git bisectx run -j 2 --confirm=2 --launcher="\"$TRASH_DIRECTORY/liar\"" \
		--good=c34 ../recipe >out &&
	test_culprit c40 out
'

test_expect_success 'a worker that never starts is tried again, and then aborts' '
	cd repo &&
	test_expect_code 128 git bisectx run --json --launcher=false --good=c1 ../recipe >out 2>err &&
	test_json out outcome=aborted discarded.#=2 probes.#=1 probes.0.verdict=abort &&
	test_grep "never started" err &&
	git for-each-ref refs/bisect >actual &&
	test_line_count = 2 actual &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a worker that is killed is replaced' '
	: >hold &&
	cd repo &&
	git bisectx run --worktree --good=c1 \
		-e "test if rm \"$TRASH_DIRECTORY/hold\"; then kill -9 \$PPID; exit 1; fi 2>/dev/null; test ! -f bug" \
		>out 2>err &&
	test_culprit c40 out &&
	test_grep "trying again" err &&
	test_state_is_unchanged
'

test_expect_success 'worktrees get the submodule of each commit' '
	test_history --bug=5 library 8 &&
	git init super &&
	cd super &&
	git -c protocol.file.allow=always submodule add ../library lib &&
	for n in 1 2 3 4 5 6 7 8
	do
		git -C lib checkout -q c$n &&
		git add lib &&
		test_commit s$n || return 1
	done &&
	test_save_state &&
	git bisectx run -j 2 --good=s1 -e "run test -f lib/n" -e "test test ! -f lib/bug" >out &&
	test_culprit s5 out &&
	test_state_is_unchanged
'

test_expect_success 'a word that leads back to the top is no such file' '
	cd repo &&
	git bisectx run --worktree --no-confirm --good=c38 \
		-e "test test ! -f bug || ! echo ../repo: module not found" >out 2>err &&
	test_culprit c40 out &&
	test_grep ! "worktree lacks" err
'

test_expect_success 'a record exists before its worker does, as NFS needs' '
	cd repo &&
	git bisectx run --no-confirm --good=c38 \
		--launcher="test -f \"\$3.record\" &&" -- test ! -f bug >out &&
	test_culprit c40 out
'

# Slurm answers TERM by killing the worker, whose step would then live on.
test_expect_success 'a launcher gets no TERM once its worker has begun, heard or not' '
	test_history --bug=3 unheard 4 &&
	write_script deaf-launcher <<-\EOS &&
	trap ": >\"$TRASH_DIRECTORY/terminated\"" TERM
	test-fifo pause queued
	"$@" >/dev/null
	EOS
	cd unheard &&
	test_start git bisectx run --launcher="\"$TRASH_DIRECTORY/deaf-launcher\"" \
		--good=c1 -- test-fifo pause begun >out 2>err &&
	test_await_pause queued &&
	test_signal STOP &&
	test_resume queued &&
	test_await_pause begun &&
	test_signal INT &&
	test_signal CONT &&
	test_wait 130 &&
	test_process_is_gone "$paused_pid" &&
	test_path_is_missing ../terminated
'

test_done
