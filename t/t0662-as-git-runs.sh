#!/bin/sh

test_description='a bisection of your own ends as under "git bisect run"

Where it does not, gitbisectx-migration(7) says why.'

. ./test-lib.sh

# Start a bisection of "repo", which is reset after the test.
begin () {
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	git bisect start "$@"
}

search () {
	git bisectx run --confirm=1 "$@" >out 2>err
}

test_expect_success 'setup' '
	test_history --bug=3 repo 5 &&
	write_script exits <<-\END
	test ! -f bug || exit "$1"
	END
'

test_expect_success 'every word after the script is its own' '
	write_script args <<-\END &&
	echo "$*" >"$TRASH_DIRECTORY/actual"
	test ! -f bug
	END
	begin c5 c1 &&
	search ../args -- --good x -h --no-reset &&
	test_culprit c3 out &&
	test_equal "-- --good x -h --no-reset" "$(cat ../actual)"
'

test_expect_success 'a status that means "not run", or from 128 up, marks nothing' '
	begin c5 c1 &&
	for status in 126 127 128 255
	do
		test_expect_code 128 search ../exits $status &&
		test_equal "$(git rev-parse c5)" "$(git rev-parse bisect/bad)" ||
		return 1
	done &&
	search -e "test --abort-on=128 ../exits 127" &&
	test_culprit c3 out
'

test_expect_success 'a script that is missing or empty names no culprit' '
	: >empty &&
	begin c5 c1 &&
	test_expect_code 128 search ../empty &&
	test_expect_code 128 search ../missing.sh &&
	test_must_be_empty out
'

test_expect_success 'nor does a command that always ends alike' '
	begin c5 c1 &&
	test_expect_code 3 git bisectx run --no-confirm false &&
	git bisect start c5 c1 &&
	test_expect_code 3 git bisectx run --no-confirm printf "%s\n" --bad
'

test_expect_success 'a skip beside the culprit leaves both' '
	begin c5 c1 &&
	test_expect_code 2 search sh -c "grep 2 n && exit 125; test ! -f bug" &&
	test_grep "$(git rev-parse --short=10 c2)" out &&
	test_grep "$(git rev-parse --short=10 c3)" out &&
	test_grep ! "$(git rev-parse --short=10 c4)" out
'

test_expect_success 'a script that needs an untracked file is confirmed in place' '
	test_when_finished "rm repo/allowed" &&
	git -C repo rev-list main >repo/allowed &&
	begin --first-parent c5 c1 &&
	search sh -c "grep \$(git rev-parse HEAD) allowed || exit 255; test ! -f bug" &&
	test_culprit c3 out
'

test_expect_success 'a script that removes the bisection stops the search' '
	begin c5 c1 &&
	test_expect_code 128 search sh -c "rm .git/BISECT*" &&
	test_grep "bisection was reset" err
'

test_expect_success '--no-checkout finds the first commit with a damaged tree' '
	git init damaged &&
	cd damaged &&
	for n in 1 2 3 4 5 6
	do
		test_commit d$n || return 1
	done &&
	rm -f ".git/objects/$(git rev-parse d4^{tree} | sed "s,..,&/,")" &&
	git bisect start --no-checkout d6 d1 &&
	search sh -c "git rev-list --objects BISECT_HEAD --not --glob=bisect/good-* || exit 1" &&
	test_culprit d4 out &&
	test_equal "$(git rev-parse d4)" "$(git rev-parse bisect/bad)"
'

test_done
