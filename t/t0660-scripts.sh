#!/bin/sh

test_description='what follows "git bisect run" can follow "git bisectx run"'

. ./test-lib.sh

# Search from c1, with few repeats, and expect that culprit.
finds () {
	culprit=$1 &&
	shift &&
	git bisectx run --good=c1 --confirm=2 "$@" >out 2>err &&
	test_culprit "$culprit" out
}

# An executable file of stdin, without "#!".
write_plain () {
	cat >"$1" &&
	chmod +x "$1"
}

test_expect_success 'setup' '
	test_history --bug=11 repo 16 &&
	write_script new.sh <<-\END &&
	cd "$(dirname "$0")/../.." && test -x "$0" && . ./t/deep/helper
	END
	write_script old.sh <<-\END &&
	exit 1
	END
	echo "test -f n && test ! -f bug" >helper &&
	test_history --bug=11 --file=t/deep/helper:1-:helper \
		--file=t/deep/check:4-:old.sh --file=t/deep/check:11-:new.sh \
		tracked 16
'

test_expect_success 'a command needs no "--", and owns the options after it' '
	cd repo &&
	finds c11 test ! -f bug &&
	finds c11 sh -c "test \$1 = --json && test ! -f bug" sh --json &&
	finds c11 eval "test \$(cat n) -lt 11"
'

test_expect_success 'a script needs no "#!" if it is executable' '
	cd repo &&
	for first in "cd . || exit 125" "set -e" "test -f n" "x=1" "run () { :; }"
	do
		test_write_lines "$first" "test \$1 = -v || exit 128" "test ! -f bug" |
		write_plain ../plain &&
		git bisectx probe ../plain -v 2>err
		test $? = 1 || return 1
	done &&
	finds c11 -j2 ../plain -v
'

test_expect_success 'an executable recipe stays one, even with a typo' '
	cd repo &&
	test_write_lines "env A=1" "test test ! -f bug" | write_plain ../recipe &&
	finds c11 ../recipe --first-parent &&
	for typo in "biuld make" "test --timeuot=1 true" "set clen clean"
	do
		test_write_lines "$typo" "test true" | write_plain ../recipe &&
		test_expect_code 128 git bisectx probe ../recipe 2>err &&
		test_grep "recipe:1: .*did you mean" err || return 1
	done
'

test_expect_success 'a program is run from the top, once it is built' '
	cd repo &&
	test_when_finished "rm -rf repo/sub" &&
	mkdir sub &&
	cp "$(command -v grep)" ../grep &&
	(
		cd sub &&
		git bisectx probe --build="cp \"$TRASH_DIRECTORY/grep\" sub" ./grep -x 16 n &&
		test_expect_code 1 git bisectx probe ./grep -x 15 n
	)
'

test_expect_success 'a script can source git-sh-setup' '
	write_script setup.sh <<-\END &&
	. git-sh-setup
	require_clean_work_tree test && test ! -f bug
	END
	cd repo &&
	finds c11 ../setup.sh
'

test_expect_success 'a tracked script runs at its own path, as it was' '
	cd tracked &&
	test_save_state &&
	finds c11 t/deep/check &&
	test_grep "it changes .t/deep/check." out &&
	test_state_is_unchanged
'

test_expect_success 'it does so in a worktree, and so does an untracked one' '
	cd tracked &&
	finds c11 --worktree t/deep/check &&
	test_when_finished "rm tracked/t/deep/mine" &&
	cp t/deep/check t/deep/mine &&
	finds c11 --worktree t/deep/mine &&
	test_grep ! "it changes" out
'

test_expect_success 'it keeps its arguments where a checkout has removed it' '
	cd tracked &&
	test_when_finished "git -C tracked bisect reset" &&
	git bisect start c16 c1 &&
	git checkout -q c2 &&
	git bisectx run --confirm=1 t/deep/check --no-such-option >out 2>err &&
	test_culprit c11 out
'

test_expect_success 'if the script itself is the bug, a hint says how to search' '
	test_history --file=check:1-:new.sh --file=check:6-:old.sh itself 8 &&
	cd itself &&
	test_expect_code 3 git bisectx run --good=c1 --confirm=1 ./check 2>err &&
	test_grep "own version.* -- ./check" err
'

test_done
