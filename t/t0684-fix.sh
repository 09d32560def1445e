#!/bin/sh

test_description='the search for a fix, and for a change of output'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/calc.sh"

seek_fix () {
	git bisectx run --bad=c1 --good=c16 --confirm=1 "$@" >out 2>err
}

is_fix () {
	test "$(sed 1q out)" = "$(git rev-parse "$1") is the first good commit"
}

test_expect_success 'swapped ends name the fix' '
	calc_history fixed <<-\EOF &&
	1 break_add
	11 mend_add
	EOF
	test_save_state &&
	seek_fix ../check &&
	is_fix c11 &&
	test_grep "fixes TestAdd" out &&
	test_grep ! "^Fixes:" out &&
	test_grep ! "^Fixes:" .bisect/report.md &&
	test_grep -e "--bad=$(git rev-parse c1)" .bisect/report.md &&
	test_state_is_unchanged
'

test_expect_success 'JSON has the direction, and the ends as they were given' '
	cd fixed &&
	seek_fix --json ../check &&
	test_json out direction=fix fixes=null "bad=$(git rev-parse c1)" \
		"good.0=$(git rev-parse c16)" "probes.0.commit=$(git rev-parse c1)" \
		probes.0.verdict=bad
'

test_expect_success '--bad-when=pass finds a fix too' '
	cd fixed &&
	search --json --bad-when=pass ../check &&
	test_json out direction=fix fixes=null "culprit=$(git rev-parse c11)"
'

test_expect_success 'a search for a fix goes on after a stop' '
	cd fixed &&
	write_script ../stopping <<-\EOF &&
	test -f note16.txt || test ! -f note2.txt || test -f ../stopped ||
	{ : >../stopped; exit 127; }
	exec ../check
	EOF
	test_expect_code 128 seek_fix ../stopping &&
	git bisect log >log &&
	test_grep "^git bisect broken" log &&
	seek_fix ../stopping &&
	is_fix c11
'

test_expect_success 'a test that is deleted is no fix' '
	calc_history deleted <<-\EOF &&
	1 break_add
	5 tests "case TestMul" "is 6 mul 2 3"
	11 mend_add
	EOF
	seek_fix ../check &&
	is_fix c11
'

test_expect_success 'nor is one that is weakened, with no fix to follow' '
	calc_history weakened <<-\EOF &&
	1 break_add
	5 edit calc_test.sh "s/is 1 add/is 3 add/"
	EOF
	test_expect_code 3 seek_fix ../check &&
	test_grep "only the tests have changed" err
'

test_expect_success 'a test that never passes does not hide the fix' '
	calc_history other <<-\EOF &&
	1 break_add
	1 test_write_lines "case TestNever" "is 0 mul 1 1" >>calc_test.sh
	7 mend_add
	EOF
	seek_fix ../check &&
	is_fix c7
'

test_expect_success '--keep takes its files from the newer end' '
	calc_history kept <<-\EOF &&
	1 break_add
	1 tests "case TestMul" "is 6 mul 2 3"
	9 mend_add
	12 test_write_lines "case TestAdd" "is 1 add -1 2" >>calc_test.sh
	EOF
	test_expect_code 3 seek_fix ../check &&
	test_grep "nothing is broken" err &&
	seek_fix --keep=calc_test.sh ../check &&
	is_fix c9
'

test_expect_success '--compare-output ignores the lines that vary' '
	calc_history output <<-\EOF &&
	6 break_add
	EOF
	finds c6 --compare-output -- sh -c "echo pid \$\$; . ./calc.sh; add -1 2" &&
	test_grep "^  -1$" out &&
	test_grep "^  +3$" out &&
	test_grep ! "pid" out
'

test_expect_success 'it compares the status too, and is an option of "test"' '
	cd output &&
	finds c9 -e "test --compare-output test -f note9.txt" &&
	test_grep "^  -(exit 1)$" out
'

test_expect_success 'it allows for a number of lines that varies' '
	cd output &&
	finds c6 --compare-output -- sh -c "
		echo run >>../runs; cat ../runs; . ./calc.sh; add -1 2"
'

test_expect_success 'output that never changes has no culprit' '
	cd output &&
	test_expect_code 3 search --compare-output -- sh -c "echo \$\$"
'

test_expect_success 'it needs a good end' '
	cd output &&
	test_expect_code 128 git bisectx probe --compare-output -- true 2>err &&
	test_grep "needs a good end" err
'

test_done
