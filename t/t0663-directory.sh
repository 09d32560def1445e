#!/bin/sh

test_description='the command form runs where it was typed'

. ./test-lib.sh

# finds <culprit> <directory> <argument>...
finds () {
	culprit=$1 &&
	dir=$2 &&
	shift 2 &&
	git -C "repo/$dir" bisectx run --good=c1 --confirm=1 "$@" >out 2>err &&
	(cd repo && test_culprit "$culprit" ../out)
}

test_expect_success 'setup: the top breaks at 5, and its package at 11' '
	test_history --bug=5 --file=pkg/file:1- --file=pkg/bug:11- \
		--file=new/file:9- --file=new/bug:9- repo 16 &&
	echo "test ! -f bug" | write_script check.sh
'

test_expect_success 'the command and its build run there, in any tree' '
	for how in --no-worktree -j2
	do
		finds c11 pkg $how --build="test -f file" -- test ! -f bug || return 1
	done &&
	test_grep "^cd ./pkg" repo/.bisect/report.md &&
	git -C repo bisectx explain >out 2>err &&
	test_grep "^+++ b/pkg/bug" out
'

test_expect_success 'a script and a recipe run at the top' '
	finds c5 pkg ../../check.sh &&
	finds c5 pkg -e "test test ! -f bug"
'

test_expect_success 'so does a command whose path exists only from there' '
	finds c5 pkg -- ../check.sh &&
	test_grep "runs at the top" err &&
	finds c11 pkg -- ../../check.sh
'

test_expect_success 'a commit without the directory is a skip, whatever is left in it' '
	test_when_finished "rm repo/new/untracked" &&
	: >repo/new/untracked &&
	test_expect_code 2 git -C repo/new bisectx run --good=c1 -- test ! -f bug >out 2>err &&
	test_grep "has no directory .new." err
'

test_expect_success 'an untracked directory serves too, in any tree' '
	test_when_finished "rm -r repo/build" &&
	mkdir repo/build &&
	finds c5 build -- sh -c "test ! -f ../bug" &&
	finds c5 build --worktree -- sh -c "test ! -f ../bug"
'

test_expect_success 'a search goes on there from anywhere, and its hints lead there' '
	write_script stops.sh <<-\END &&
	test -f "$TRASH_DIRECTORY/go" || test "$(cat ../n)" = 16 || exit 128
	test "$(cat ../n)" != 10 || exit 125
	test ! -f bug
	END
	test_expect_code 128 git -C repo/pkg bisectx run --good=c1 -- "$PWD/stops.sh" &&
	: >go &&
	test_expect_code 2 git -C repo bisectx run --good=c1 -- "$PWD/stops.sh" >out 2>err &&
	test_grep "$(git -C repo rev-parse --short=10 c11)" out &&
	test_grep "git -C pkg bisectx run" err
'

test_done
