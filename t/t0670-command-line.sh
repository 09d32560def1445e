#!/bin/sh

test_description='patterns, time limits and --keep on the command line'

. ./test-lib.sh

test_expect_success 'setup' '
	test_history --bug=20 --broken=6-17 repo 32 &&
	write_script noisy <<-\EOF
	test ! -f broken || { echo "it costs \$5"; exit 1; }
	test ! -f bug || echo "it costs \$7, it'\''s wrong"
	EOF
'

test_expect_success '--fail-pattern and --pass-pattern judge a command or a script' '
	cd repo &&
	git bisectx run --good=c1 --fail-pattern="[\$]7, it'\''s" ../noisy >out &&
	test_culprit c20 out &&
	git bisectx run -j2 --good=c1 --pass-pattern="^1?[0-9]\$" -- cat n >out &&
	test_culprit c20 out
'

test_expect_success '--timeout skips a commit, unless --on-timeout says otherwise' '
	cd repo &&
	test_expect_code 125 git bisectx probe --timeout=50ms -- sleep 60 &&
	test_expect_code 1 git bisectx probe --timeout=50ms --on-timeout=bad -- sleep 60
'

test_expect_success '--skip-on-build-error goes around a broken stretch' '
	cd repo &&
	git bisectx run --good=c1 --build="test ! -f broken" --skip-on-build-error -- test ! -f bug >out &&
	test_culprit c20 out
'

test_expect_success 'a mistake names the option and the way on' '
	cd repo &&
	test_expect_code 129 git bisectx probe --timeout=5 -e "test true" 2>err &&
	test_grep "timeout.*give it to the .test. step" err &&
	test_expect_code 129 git bisectx probe --skip-on-build-error -- true 2>err &&
	test_grep "goes with .--build." err &&
	echo "test true" >../recipe &&
	test_expect_code 128 git bisectx probe --fail-pattern=x ../recipe 2>err &&
	test_grep "fail-pattern. does not go with a recipe" err &&
	test_expect_code 128 git bisectx probe --fail-pattern="(" -- true 2>err &&
	test_grep "bad pattern" err &&
	test_expect_code 128 git bisectx run --good=c1 --keep=nothing -- true 2>err &&
	test_grep "cannot keep .nothing." err &&
	test_expect_code 128 git bisectx run --good=c1 --keep=../noisy -- true 2>err &&
	test_grep "not a part of the work tree" err
'

test_expect_success '--keep takes a path from the bad end, in worktrees too' '
	echo "test ! -f bug" >check &&
	test_history --bug=20 --file=t/check:28-30:check kept 32 &&
	cd kept &&
	test_save_state &&
	git bisectx run --good=c1 --bad=c30 --keep=t -- sh t/check >out &&
	test_culprit c20 out &&
	git bisectx run -j2 --good=c1 --bad=c30 --keep=t/check -- sh t/check >out &&
	test_culprit c20 out &&
	test_state_is_unchanged
'

test_expect_success '--keep prefers a modified or an untracked copy, and gives it back' '
	cd kept &&
	git checkout -q c30 &&
	echo ". ./t/more" >t/check &&
	echo "test \$(cat n) -lt 9" >t/more &&
	test_save_state &&
	(cd t && git bisectx run --good=c1 --keep=. -- sh t/check) >out &&
	test_culprit c9 out &&
	git bisectx run --worktree --good=c1 --keep=t/check --keep=t/more -- sh t/check >out &&
	test_culprit c9 out &&
	test_state_is_unchanged
'

test_expect_success 'a search that is resumed keeps the same copy, and its probes' '
	cd kept &&
	test_save_state &&
	set -- --good=c1 --keep=t -- sh -c "test \$(cat n) != 8 -o -f ../go || exit 200; sh t/check" &&
	test_expect_code 128 git bisectx run "$@" &&
	: >../go &&
	git bisectx run "$@" >out 2>err &&
	test_culprit c9 out &&
	test_grep "going on with the open search\$" err &&
	test_state_is_unchanged
'

test_expect_success 'other modified files go along as changes' '
	cd kept &&
	echo mine >>n &&
	test_expect_code 2 git bisectx run --good=c1 --keep=t -- sh t/check 2>err &&
	test_grep "your changes to .n. do not fit this commit; --autostash" err &&
	test_grep mine n
'

test_done
