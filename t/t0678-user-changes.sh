#!/bin/sh

test_description='uncommitted changes go along to each commit'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/calc.sh"

# The tests never show the bug, and from 13 on they need newer code.
test_expect_success 'setup' '
	calc_history repo <<-\EOF
	1 tests "case TestMul" "is 6 mul 2 3"
	1 echo "# nothing yet" >NEWS
	5 break_add
	9 edit calc.sh "s/may be large/are large/"
	13 echo "zero () { echo 0; }" >>calc.sh
	13 test_write_lines "case TestZero" "is 0 zero" >>calc_test.sh
	13 echo "# zero" >NEWS
	EOF
'

write_test () {
	cd repo &&
	git reset -q --hard &&
	test_write_lines "case TestMine" "is 1 add -1 2" >>calc_test.sh
}

test_expect_success 'a test that was just written finds its culprit' '
	write_test &&
	test_save_state &&
	finds c5 ../check &&
	test_grep "laid over each commit" err &&
	test_grep "judged with your changes" out &&
	test_state_is_unchanged
'

test_expect_success 'the tests that came later do not go with it' '
	write_test &&
	finds c5 -- sh -c "cat calc_test.sh >../seen-\$(git describe --tags); ../check" &&
	test_write_lines "case TestMul" "is 6 mul 2 3" \
		"case TestMine" "is 1 add -1 2" >expect &&
	test_cmp expect ../seen-c5
'

test_expect_success 'a staged change, a new file and a document go too' '
	write_test &&
	echo "# mine" >NEWS &&
	echo new >added &&
	git add calc_test.sh added &&
	test_save_state &&
	finds c5 -- sh -c "test -f added || exit 127; ../check" &&
	test_state_is_unchanged
'

test_expect_success '--autostash leaves them out' '
	write_test &&
	test_expect_code 3 search --autostash ../check &&
	test_grep "fails nowhere" err &&
	test_grep TestMine calc_test.sh
'

test_expect_success 'a change of code that does not fit is a skip' '
	write_test &&
	edit calc.sh "s/are large/are huge/" &&
	test_save_state &&
	lists 2 9 ../check &&
	test_grep "your changes to .calc.sh. do not fit.*--autostash" err &&
	test_state_is_unchanged
'

test_expect_success 'changes that fail everywhere may be the cause' '
	write_test &&
	edit calc_test.sh "s/is 1 add/is 7 add/" &&
	test_expect_code 3 search --any-failure ../check &&
	test_grep "your uncommitted changes may be the cause" err
'

test_expect_success 'they survive a kill, and the search goes on with them' '
	write_test &&
	test_save_state &&
	write_script ../pausing <<-\EOF &&
	test -f ../paused || { : >../paused; test-fifo pause here; }
	exec ../check
	EOF
	test_start git bisectx run --good=c1 --confirm=1 ../pausing &&
	test_await_pause here &&
	test_kill &&
	finds c5 ../pausing &&
	test_state_is_unchanged
'

test_expect_success 'a kept file that does not load gives way to its changes' '
	write_test &&
	finds c5 --keep=calc_test.sh -- sh -c "
		! grep TestZero calc_test.sh || grep zero calc.sh || exit 125
		../check" &&
	test_grep "going on with only the changes to them" err
'

test_expect_success 'setup: another test fails too' '
	calc_history two <<-\EOF
	1 tests "case TestMul" "is 6 mul 2 3"
	3 edit calc.sh "s/ \* / + /"
	7 break_add
	EOF
'

test_expect_success 'the test that fails only with the changes is hunted' '
	cd two &&
	test_write_lines "case TestMine" "is 1 add -1 2" >>calc_test.sh &&
	finds c7 ../check &&
	test_grep "^\[2\] .* without changes  " err &&
	test_grep "not hunted: TestMul (failing without your changes too)" out
'

test_expect_success 'so does the search for a good commit' '
	cd two &&
	git bisectx run --bad=HEAD --confirm=1 ../check >out 2>err &&
	test_culprit c7 out &&
	test_grep "not hunting TestMul, which fails without your changes too" err
'

test_expect_success 'the run without them is no pass of the bad end' '
	cd two &&
	edit calc_test.sh "s/is 1 add/is 7 add/" &&
	test_when_finished "edit two/calc_test.sh \"s/is 7 add/is 1 add/\"" &&
	test_expect_code 3 search --bad=c6 ../check &&
	test_grep "fails everywhere" err
'

test_expect_success '--test picks another' '
	cd two &&
	finds c3 --test=Mul ../check
'

test_expect_success '--test must pick one' '
	cd two &&
	test_expect_code 128 search --test=Div ../check &&
	test_grep "no test that fails has .Div. in its name" err &&
	test_grep "these fail: .*TestMul" err &&
	finds c7 --test=Mine ../check
'

# rust <code> <test>: a source file with its tests. "Q" stands for a NUL.
rust () {
	printf "%s\n\n#[cfg(test)]\nmod tests {\n    %s\n}\n" "$@" | tr Q "\000"
}

test_expect_success 'a source file is not cut short at a NUL' '
	calc_history nul <<-\EOF &&
	1 rust "// Q end" old >lib.rs
	5 break_add
	9 rust "// end" old >lib.rs
	EOF
	rust "// end" mine >lib.rs &&
	lists 2 9 -- sh -c "grep -q end lib.rs || exit 127; ../check"
'

test_expect_success 'tests are not written through a link of a commit' '
	rust "// code" old >outside.rs &&
	cp outside.rs expect.rs &&
	calc_history link <<-\EOF &&
	1 ln -s ../outside.rs lib.rs
	5 break_add
	9 rm lib.rs && rust "// code" old >lib.rs
	EOF
	rust "// code" mine >lib.rs &&
	lists 2 9 -- sh -c "cmp ../outside.rs ../expect.rs || exit 127; ../check"
'

test_done
