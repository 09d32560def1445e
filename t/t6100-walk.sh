#!/bin/sh

test_description='walking a range, and ranking where the verdict changes'

. ./test-lib.sh

# change <rank from 0> <member> <rev>
change () {
	test_json out "changes.$1.$2=$(git rev-parse "$3")"
}

test_expect_success 'setup: a bug from 5 on, fixed at 11, and back at 17' '
	test_history --file=bug:5-10 --file=bug:17- --broken=7-8 repo 21 &&
	cat >recipe <<-\EOS &&
	build --skip-on-error test ! -f broken
	test test ! -f bug
	EOS
	cat >pausing <<-\EOS &&
	run --if="test $(cat n) = 11 && rm \"$BISECTX_RECIPE_DIR/hold\"" test-fifo pause here
	test cat n >>"$BISECTX_RECIPE_DIR/tested" && test ! -f bug
	EOS
	cd repo &&
	test_save_state
'

test_expect_success 'every commit gets a row, and every flip a line' '
	cd repo &&
	git bisectx walk --good=c4 --bad=c11 ../recipe >out &&
	cat >expect <<-\EOS &&
	commit      name  verdict  subject
	ID  c4    good     commit 4
	ID        bad      commit 5
	ID        bad      commit 6
	ID        skip     commit 7
	ID        skip     commit 8
	ID        bad      commit 9
	ID        bad      commit 10
	ID  c11   good     commit 11

	1. good to bad at ID (commit 5)
	2. bad to good at c11, ID (commit 11)
	EOS
	sed "s/[0-9a-f]\{10\}/ID/" out >actual &&
	test_cmp expect actual &&
	test_state_is_unchanged
'

test_expect_success '--steps probes the ends and even steps between them' '
	cd repo &&
	git bisectx walk --json --good=c1 --steps=4 ../recipe >out 2>err &&
	test_json out outcome=found commits.#=5 probes.#=5 changes.#=3 \
		commits.1.place=5 changes.0.commits=5 changes.0.culprit=null &&
	change 0 from.commit c1 && change 0 to.commit c6 &&
	change 1 to.commit c11 && change 2 to.commit c21 &&
	test_grep "hint: --refine" err
'

test_expect_success '--commits, and a change across skips' '
	cd repo &&
	git bisectx walk --json --good=c6 --bad=c13 --commits=c7,c8 --commits=c12 \
		../recipe >out &&
	test_json out commits.#=5 changes.#=1 changes.0.commits=6 &&
	change 0 from.commit c6 && change 0 to.commit c12
'

for jobs in 1 3
do
	test_expect_success "--refine names all three flips, with -j $jobs" '
		cd repo &&
		git bisectx walk --json -j $jobs --good=c1 --commits=c9,c14 --refine \
			--confirm=2 ../recipe >out &&
		test_json out changes.#=3 changes.1.to.verdict=good &&
		change 0 culprit c5 && change 1 culprit c11 && change 2 culprit c17 &&
		change 1 from.commit c10 &&
		test_state_is_unchanged
	'
done

test_expect_success 'skips leave a change with candidates, and no culprit' '
	cd repo &&
	git bisectx walk --json --good=c1 --steps=1 --refine --no-confirm \
		-e "skip --if=\"test -f broken\"" -e "test test \$(cat n) -lt 8" >out &&
	test_json out changes.#=1 changes.0.culprit=null changes.0.candidates.#=3 &&
	change 0 from.commit c6 && change 0 to.commit c9
'

test_expect_success 'a change that refining does not confirm is dropped' '
	: >hold &&
	cd repo &&
	test_expect_code 3 git bisectx walk --json --good=c1 --steps=1 --refine \
		--no-flaky -e "test ! rm ../hold" >out 2>err &&
	test_json out outcome=unconfirmed changes.#=0 &&
	test_grep "dropping good to bad" err
'

test_expect_success 'no change, or nothing to compare, is exit 3' '
	cd repo &&
	test_expect_code 3 git bisectx walk --good=c1 --bad=c3 ../recipe >out 2>err &&
	test_line_count = 4 out &&
	test_grep "no change among the 3 commits" err &&
	test_expect_code 3 git bisectx walk --good=c6 --bad=c8 ../recipe 2>err &&
	test_grep "2 of the 3 commits are skipped" err &&
	test_state_is_unchanged
'

test_expect_success 'a merge is a change only if it inherits from no parent' '
	git init merges &&
	cd merges &&
	test_commit fork && test_commit start && test_commit one &&
	git checkout -b side fork &&
	test_commit bug && test_commit more &&
	git checkout main &&
	git merge side &&
	git tag merge &&
	git bisectx walk --json --good=start -- test ! -f bug.t >out &&
	test_json out changes.#=1 &&
	change 0 from.commit fork && change 0 to.commit bug &&
	git bisectx walk --json --good=start -- test ! -f bug.t -o ! -f one.t >out &&
	test_json out changes.#=1 &&
	change 0 to.commit merge &&
	git bisectx walk --json --good=start --steps=9 --refine -- test ! -f bug.t >out &&
	test_json out changes.#=1 &&
	change 0 culprit bug &&
	git bisectx walk --json --good=start --first-parent --refine -- test ! -f bug.t >out &&
	test_json out commits.#=3 &&
	change 0 culprit merge
'

for stop in test_interrupt test_kill
do
	test_expect_success "after $stop, the same command goes on" '
		: >hold && : >tested &&
		cd repo &&
		set -- walk --json --good=HEAD~20 --commits=HEAD~15,HEAD~10,HEAD~5 ../pausing &&
		test_start git bisectx "$@" >out 2>err &&
		test_await_pause here &&
		$stop &&
		git bisectx "$@" >out 2>err &&
		test_process_is_gone "$paused_pid" &&
		test_json out changes.#=3 &&
		test_write_lines 21 1 6 11 16 >expect &&
		test_cmp expect ../tested &&
		test_state_is_unchanged
	'
done

test_expect_success 'it goes on in the midst of refining, too' '
	: >hold && : >tested &&
	cd repo &&
	set -- walk --json --good=c1 --commits=c9,c14 --refine --no-confirm ../pausing &&
	test_start git bisectx "$@" >out 2>err &&
	test_await_pause here &&
	test_kill &&
	git bisectx "$@" >out 2>err &&
	change 0 culprit c5 && change 1 culprit c11 && change 2 culprit c17 &&
	sort ../tested | uniq -d >actual &&
	test_must_be_empty actual
'

test_expect_success 'an abort keeps the walk, and reset puts everything back' '
	cd repo &&
	test_when_finished "git -C repo checkout n" &&
	echo mine >n &&
	test_save_state &&
	test_expect_code 128 git bisectx walk --json --autostash --good=c6 \
		--build="test ! -f broken" --no-skip-on-build-error -- true >out &&
	test_json out outcome=aborted &&
	test_expect_code 128 git bisectx walk --good=c5 ../recipe 2>err &&
	test_grep "a walk of another range is open" err &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'an open bisection is refused' '
	cd repo &&
	test_save_state &&
	git bisect start c21 c1 &&
	test_expect_code 128 git bisectx walk --good=c1 ../recipe 2>err &&
	test_grep "a bisection is open" err &&
	git bisect reset &&
	test_state_is_unchanged
'

test_expect_success 'bad input is named, and changes nothing' '
	cd repo &&
	test_expect_code 129 git bisectx walk ../recipe 2>err &&
	test_grep "needs --good" err &&
	test_expect_code 129 git bisectx walk --good=c1 --steps=2 --commits=c3 ../recipe 2>err &&
	test_grep "cannot be used together" err &&
	test_expect_code 129 git bisectx walk --good=c1 --commits=, ../recipe 2>err &&
	test_grep "names no commit" err &&
	test_expect_code 128 git bisectx walk --good=c5 --commits=c2 ../recipe 2>err &&
	test_grep "c2. is not between the ends" err &&
	test_expect_code 128 git bisectx walk --good=c5 -j 2 -e "measure true" 2>err &&
	test_grep "judges time" err &&
	test_state_is_unchanged
'

test_done
