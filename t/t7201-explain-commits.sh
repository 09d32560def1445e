#!/bin/sh

test_description='explain names partners, clashes and commits of submodules'

. ./test-lib.sh

test_expect_success 'a pair of commits 40 apart' '
	test_history --file=fuel:10- --file=spark:50- pair 64 &&
	cd pair &&
	test_save_state &&
	git bisectx run --explain --json --confirm=1 --good=c1 \
		-e "test test ! -f fuel || test ! -f spark" >out 2>err &&
	test_json out "culprit=$(git rev-parse c50)" essential=1 total=2 \
		"partner=$(git rev-parse c10)" &&
	test_state_is_unchanged
'

test_expect_success 'guards see the real commits, and revisions keep their meaning' '
	cd pair &&
	git tag edge c20 &&
	git bisectx run --no-confirm --good=c1 -e "good --in-range=..edge" \
		-e "test test ! -f spark" &&
	git tag -f edge c30 &&
	git bisectx explain --no-confirm --json >out 2>err &&
	test_json out "partner=$(git rev-parse c21)"
'

test_expect_success 'what the hunks need to build or to apply is no partner' '
	cd pair &&
	git bisectx explain --no-confirm --json --commit=c50 --good=c1 \
		-e "build test -f fuel || test ! -f spark" \
		-e "test test ! -f spark" >out 2>err &&
	test_json out partner=null &&
	test_grep "does not build on the good end" out &&
	git bisectx explain --no-confirm --commit=c50 --good=c1 \
		-e "test ! grep -x 50 n" >out 2>err &&
	test_grep "does not apply on the good end" err
'

test_expect_success 'an older bug is no partner' '
	test_history --file=fuel:5- --file=cure:9-11 older 14 &&
	cd older &&
	git bisectx explain --no-confirm --commit=c12 --good=c1 \
		-e "test test ! -f fuel || test -f cure" >out 2>err &&
	test_grep "^an older bug has come back" err &&
	test_grep "^  .*(commit 5)" err
'

test_expect_success 'a merge whose parents are both good' '
	git init clash &&
	cd clash &&
	test_commit base &&
	git branch side &&
	for name in a1 a2 a3 a4 a5
	do
		test_commit $name || return 1
	done &&
	git checkout side &&
	for name in b1 b2 b3 b4 b5
	do
		test_commit $name || return 1
	done &&
	git checkout main &&
	git merge side &&
	test_save_state &&
	git bisectx run --explain --json --confirm=1 --good=base \
		-e "test test ! -f a2.t || test ! -f b4.t" >out 2>err &&
	test_json out "culprit=$(git rev-parse main)" essential=1 \
		"clash.0=$(git rev-parse a2)" "clash.1=$(git rev-parse b4)" &&
	test_state_is_unchanged
'

test_expect_success 'no clash if a side, or the merge itself, is to blame' '
	cd clash &&
	git bisectx explain --no-confirm --commit=main -- test ! -f b4.t >out 2>err &&
	test_grep "fails by itself" err &&
	echo evil >evil &&
	git add evil &&
	git commit --amend --no-edit &&
	git bisectx explain --no-confirm --commit=main -- test ! -f evil >out 2>err &&
	test_grep "an edit in the merge is the cause" err
'

test_expect_success 'no clash if the parents conflict' '
	cd clash &&
	test_commit ours both ours &&
	git checkout side &&
	test_commit theirs both theirs &&
	git checkout main &&
	test_must_fail git merge side &&
	echo wrong >both &&
	git commit -a --no-edit &&
	git bisectx explain --no-confirm --commit=main -e "test ! grep wrong both" >out 2>err &&
	test_grep "merged by hand" err
'

test_expect_success 'the search goes on inside a submodule' '
	test_history --bug=11 library 16 &&
	git init super &&
	cd super &&
	git -c protocol.file.allow=always submodule add ../library lib &&
	git -C lib checkout c2 &&
	git add lib &&
	test_commit base &&
	git -C lib checkout c16 &&
	git add lib &&
	test_commit bump &&
	test_save_state &&
	for jobs in 1 2
	do
		git bisectx run -j$jobs --explain --json --confirm=1 --good=base \
			-- test ! -f lib/bug >out 2>err &&
		test_json out essential=1 total=2 dependencies.0.name=lib \
			"dependencies.0.commits.#=14" \
			"dependencies.0.culprit=$(git -C lib rev-parse c11)" &&
		test_grep ! "leaving commit" err &&
		test_state_is_unchanged || return 1
	done
'

test_expect_success 'a submodule that was moved back' '
	cd super &&
	git -C lib checkout c5 &&
	git commit -a -m back &&
	git bisectx explain --no-confirm --commit=HEAD -- test -f lib/bug >out 2>err &&
	test_grep "the loss of .*commit 11" err
'

test_done
