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
		test_expect_code 1 git bisectx probe ../plain -v 2>err &&
		test_grep ! "^error" err || return 1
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

test_expect_success 'a program is run where it was typed, once it is built' '
	cd repo &&
	test_when_finished "rm -rf repo/sub" &&
	mkdir sub &&
	cp "$(command -v grep)" ../grep &&
	(
		cd sub &&
		git bisectx probe --build="cp \"$TRASH_DIRECTORY/grep\" ." ./grep -x 16 ../n &&
		test_expect_code 1 git bisectx probe ./grep -x 15 ../n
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

test_expect_success 'an untracked script gets the untracked files that it names' '
	test_when_finished "rm -r repo/mine" &&
	cd repo &&
	mkdir mine &&
	cp ../helper mine &&
	write_script mine/check <<-\END &&
	. "$(dirname "$0")/helper"
	END
	finds c11 --worktree mine/check
'

test_expect_success 'it does so for a directory, a pattern, and after a "cd"' '
	test_when_finished "rm -r repo/mine" &&
	cd repo &&
	mkdir -p mine/data &&
	cp ../helper mine/data &&
	cp ../helper mine/a.in &&
	write_script mine/directory <<-\END &&
	here=$(cd "$(dirname "$0")" >/dev/null 2>&1 && pwd)
	data=$here/data
	mkdir -p sub && (cd sub && true) && . "$data/helper"
	END
	write_script mine/pattern <<-\END &&
	cd "$PWD" && sh "${0%/*}"/*.in
	END
	mkdir mine/build &&
	cp ../helper mine/build &&
	echo ". \"\${0%/*}/build/helper\"" | write_script mine/in-build &&
	finds c11 --worktree mine/in-build &&
	finds c11 --worktree mine/directory &&
	finds c11 -j2 mine/pattern
'

test_expect_success 'it does not work on the tree of the user by its own path' '
	test_when_finished "rm -r repo/mine repo/build repo/prog" &&
	cd repo &&
	mkdir build &&
	touch prog &&
	write_script mine <<-\END &&
	here=${0%/*}
	mkdir -p "$here/build" && cp "$here/n" ./prog && test ! -f "$here/bug"
	END
	finds c11 --worktree ./mine &&
	write_script mine <<-\END &&
	here=$(dirname "$0")
	top=$here
	cd "$top" && cp n "$top/prog" && test ! -f bug
	END
	finds c11 --worktree ./mine &&
	test_must_be_empty prog
'

test_expect_success 'it gets what it does not name too, but not in a clean checkout' '
	test_when_finished "rm repo/mine repo/part.in repo/config.mk" &&
	cd repo &&
	cp ../helper part.in &&
	: >config.mk &&
	write_script mine <<-\END &&
	test ! -f config.mk || pwd >>"$TRASH_DIRECTORY/configured"
	set -- *.in
	test ! -f "$1" && exec test ! -f bug
	echo >"$TRASH_DIRECTORY/imported" && . "./$1"
	END
	finds c11 -j2 ./mine &&
	rm ../imported ../configured &&
	finds c11 --rebuild=clean ./mine &&
	test_equal "$(pwd -P)" "$(sort -u ../configured)"
'

test_expect_success 'what it writes beside itself, or beside the tree, is not lost' '
	test_when_finished "rm -r repo/mine repo/new.log repo/.git/bisectx-rescued" &&
	cd repo &&
	mkdir ../results &&
	echo mine | tee ../results/last >../results/log &&
	write_script mine <<-\END &&
	here=$(dirname "$0")
	tee -a "$TRASH_DIRECTORY/runs" "$here/new.log" ../results/log <n >../results/last
	cp n "$here/of-$(cat n)"
	test ! -f bug
	END
	finds c11 -j2 ./mine &&
	test_equal "$(sort -u ../runs)" "$(sort -u new.log)" &&
	test_equal "mine $(sort new.log | xargs)" \
		"$(sed q ../results/log) $(sed 1d ../results/log | sort | xargs)" &&
	test_equal mine "$(cat ../results/last)" &&
	test_path_is_file .git/bisectx-rescued/results/last .git/bisectx-rescued/of-11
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

test_expect_success 'a script may merge, stash, clean and reset' '
	test_history --bug=11 tidy 16 &&
	write_script tidy.sh <<-\END &&
	git merge --no-commit --no-ff fix && test -f fix.t || exit 125
	echo built >product && echo changed >n
	git stash && git stash pop
	test ! -f bug
	status=$?
	git clean -fd -e out -e err
	git reset --hard
	exit $status
	END
	cd tidy &&
	git checkout -q -b fix c1 &&
	test_commit fix &&
	git checkout -q main &&
	test_save_state &&
	finds c11 ../tidy.sh &&
	test_grep ! -e dropped -e "in another way" out err &&
	test_state_is_unchanged
'

test_expect_success 'a tracked script may reset itself away' '
	write_script resets.sh <<-\END &&
	git reset -q --hard && git clean -qfd -e out -e err && test ! -f bug
	END
	test_history --bug=11 --file=check:9-:old.sh --file=check:16-:resets.sh resets 16 &&
	cd resets &&
	test_save_state &&
	finds c11 ./check &&
	test_grep ".check. changes in the range" out &&
	test_grep ! warning err &&
	test_state_is_unchanged
'

test_expect_success 'the mark that a script makes is its verdict, in any tree' '
	test_history --bug=14 --broken=3-11 broken 16 &&
	write_script skips.sh <<-\END &&
	if test -f broken; then git -C . bisect skip; exit 1; fi
	test ! -f bug
	END
	write_script marks.sh <<-\END &&
	if test -f bug; then mark="bisect bad"; else mark="bisect good"; fi
	git $mark
	END
	cd broken &&
	test_save_state &&
	for how in --no-worktree -j2
	do
		finds c14 $how ../skips.sh &&
		test_grep " skip " err &&
		finds c14 $how ../marks.sh &&
		test_grep ! dropped err &&
		test_state_is_unchanged || return 1
	done &&
	git bisectx run --bad=HEAD --confirm=1 ../marks.sh >out 2>err &&
	test_culprit c14 out
'

test_expect_success 'a script that asks with nobody there is stopped' '
	write_script asks.sh <<-\END &&
	while :
	do
		printf "is %s fine? " "$(cat n)"
		read -r answer
		case $answer in y) exit 0 ;; n) exit 1 ;; esac
	done
	END
	cd repo &&
	test_when_finished "git -C repo bisectx reset" &&
	test_expect_code 128 git bisectx run --good=c1 ../asks.sh 2>err &&
	test_grep "keeps asking" err &&
	test_grep -e --ask err
'

test_expect_success 'at a terminal it gets its answers, and one second look' '
	cd repo &&
	test_save_state &&
	cat >../dialogue <<-\END &&
	expect is 12 fine?
	ctrl c
	END
	test_expect_code 130 test-dialogue git bisectx run c10..c12 ../asks.sh <../dialogue >out &&
	cat >../dialogue <<-\END &&
	expect is 12 fine?
	send n
	expect is 11 fine?
	send what
	expect is 11 fine?
	send n
	expect is 10 fine?
	send y
	expect is 11 fine?
	send n
	expect is the first bad commit
	END
	test-dialogue git bisectx run c10..c12 ../asks.sh <../dialogue >out &&
	test_grep "$(git rev-parse c11) is the first" out &&
	test_state_is_unchanged
'

test_expect_success 'a command that asks gets the terminal too, in a resumed search as well' '
	cd repo &&
	test_write_lines "expect is 12 fine?" "send n" "expect is 11 fine?" "send n" \
		"expect is 10 fine?" "ctrl c" >../dialogue &&
	test_expect_code 130 test-dialogue git bisectx run c10..c12 -- ../asks.sh <../dialogue >out &&
	test_write_lines "expect is 10 fine?" "send y" "expect is 11 fine?" "send n" \
		"expect is the first bad commit" >../dialogue &&
	test-dialogue git bisectx run c10..c12 -- ../asks.sh <../dialogue >out &&
	test_grep "$(git rev-parse c11) is the first" out
'

test_expect_success 'a script that waits for one key asks' '
	write_script key.sh <<-\END &&
	stty -icanon
	printf "is %s fine? " "$(cat n)"
	test "$(dd bs=1 count=2 2>/dev/null)" = y
	END
	cd repo &&
	test_write_lines "expect is 12 fine?" "send n" \
		"expect is 11 fine?" "send n" "expect is 10 fine?" "send y" \
		"expect is 11 fine?" "send n" "expect is the first bad commit" >../dialogue &&
	test-dialogue git bisectx run c10..c12 ../key.sh <../dialogue >out
'

test_expect_success 'one that does not wait asks nobody, whatever its text or the modes' '
	write_script quiet.sh <<-\END &&
	cat >/dev/null <<SQL
	select count(*) from t;
	SQL
	stty sane
	test ! -f bug
	END
	cd repo &&
	echo "expect is the first bad commit" >../dialogue &&
	test-dialogue git bisectx run --confirm=3 c10..c12 ../quiet.sh <../dialogue >out &&
	test_grep "3 more runs" out &&
	test-dialogue git bisectx run c10..c12 -- sh -c "test ! -t 0 && test ! -f bug" \
		<../dialogue >out
'

test_expect_success 'a command may ask for a password there' '
	cd repo &&
	test_write_lines "expect password:" "send secret" >../dialogue &&
	test-dialogue git bisectx probe \
		sh -c "printf password:; test \$(head -n 1 /dev/tty) = secret" <../dialogue >out
'

test_expect_success 'reading a pipe or a file is no question' '
	write_script reads.sh <<-\END &&
	read number <n
	echo a | while read line; do :; done
	test "$number" -lt 11
	END
	cd repo &&
	finds c11 ../reads.sh &&
	test_grep ! warning err
'

test_expect_success 'it undoes no change of the user for good' '
	echo "git reset -q --hard; false" | write_script resets.sh &&
	git clone -q repo undoes &&
	cd undoes &&
	echo mine >n &&
	test_expect_code 1 git bisectx run ../resets.sh 2>../err &&
	test_grep "undid your changes.*put back" ../err &&
	test_grep mine n &&
	git bisectx run --worktree --good=c1 -- test ! -f bug 2>../err &&
	test_grep ! warning ../err &&
	git bisectx run --worktree --good=c1 -- \
		sh -c "git -C \"$PWD\" checkout n; test ! -f bug" 2>../err &&
	test_grep "your changes to .n. were undone" ../err &&
	git apply .git/bisectx-rescued/*.patch &&
	test_grep mine n
'

test_expect_success 'a script that skips all in worktrees is told of --keep' '
	cd repo &&
	test_expect_code 2 git bisectx run --worktree c12..c16 sh -c "exit 125" >out 2>err &&
	test_grep "hint: .*--keep" err &&
	test_grep ! "what is left" err
'

test_done
