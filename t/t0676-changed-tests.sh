#!/bin/sh

test_description='a commit that only changes what the tests show is not blamed'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/calc.sh"

test_expect_success 'an assertion that comes with code may show an older bug' '
	calc_history assertion <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2"
	5 break_add
	11 echo "zero () { echo 0; }" >>calc.sh
	11 echo "is 1 add -1 2" >>calc_test.sh
	EOF
	test_save_state &&
	finds c5 ../check &&
	test_grep "judged with calc_test.sh from" out &&
	test_state_is_unchanged
'

test_expect_success 'or the bug that comes with it' '
	calc_history together <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2"
	11 break_add
	11 echo "is 1 add -1 2" >>calc_test.sh
	EOF
	finds c11 ../check &&
	test_grep ! "judged with" out
'

test_expect_success 'a test that needs newer code is blamed on no older commit' '
	calc_history feature <<-\EOF &&
	11 echo "zero () { echo 1; }" >>calc.sh
	11 test_write_lines "case TestZero" "is 0 zero" >>calc_test.sh
	EOF
	lists 11 11 ../check
'

test_expect_success 'a commit that makes the failing line wrong is the culprit' '
	calc_history wrong <<-\EOF &&
	11 edit calc_test.sh "s/is 1 add/is 2 add/"
	EOF
	finds c11 ../check &&
	test_grep "rewrites the line of the test that fails" out
'

test_expect_success 'one that makes it stricter is not' '
	calc_history stricter <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2"
	5 break_add
	11 tests "case TestAdd" "is 1 add -1 2"
	EOF
	finds c5 ../check
'

test_expect_success 'nor is one that rewrites or moves a line that fails already' '
	calc_history rewritten <<-\EOF &&
	5 break_add
	9 edit calc_test.sh "s/add -1 2/add -1 +2/"
	13 edit calc_test.sh "/mul/p"
	EOF
	finds c5 ../check
'

test_expect_success 'nor one that gives it other numbers' '
	calc_history numbers <<-\EOF &&
	5 break_add
	11 edit calc_test.sh "s/is 1 add -1 2/is 5 add -2 7/"
	EOF
	finds c5 ../check
'

test_expect_success 'a failure that hid the hunted test is not where the bug starts' '
	calc_history hidden <<-\EOF &&
	4 edit calc.sh "s/ \* / - /"
	7 break_add
	11 edit calc.sh "s/ - / * /"
	EOF
	lists 4 11 ../check fail-fast &&
	finds c7 ../check
'

test_expect_success 'a bug from before that failure is found' '
	calc_history before <<-\EOF &&
	3 break_add
	6 edit calc.sh "s/ \* / - /"
	13 edit calc.sh "s/ - / * /"
	EOF
	finds c3 ../check fail-fast
'

test_expect_success 'a test is followed through two renames' '
	calc_history renamed <<-\EOF &&
	5 break_add
	8 edit calc_test.sh s/TestAdd/TestPlus/
	12 edit calc_test.sh s/TestPlus/TestSum/
	EOF
	finds c5 ../check
'

test_expect_success 'a test is followed through a split' '
	calc_history split <<-\EOF &&
	1 tests "case TestAll" "is 6 mul 2 3" "is 1 add -1 2"
	5 break_add
	11 tests "case TestMul" "is 6 mul 2 3" "case TestAdd" "is 1 add -1 2"
	EOF
	finds c5 ../check
'

test_expect_success 'a bug is found where its test was switched off' '
	calc_history off <<-\EOF &&
	4 tests "case TestMul" "is 6 mul 2 3" "case TestAdd" skip "is 1 add -1 2"
	7 break_add
	12 edit calc_test.sh /skip/d
	EOF
	finds c7 ../check
'

test_expect_success 'and where the test was switched off because of it' '
	calc_history silenced <<-\EOF &&
	3 break_add
	5 tests "case TestMul" "is 6 mul 2 3" "case TestAdd" skip "is 1 add -1 2"
	14 edit calc_test.sh /skip/d
	EOF
	finds c3 ../check
'

test_expect_success 'a TAP test is known by its name while its number shifts' '
	calc_history shifted <<-\EOF &&
	1 tests "case TestAdd" "is 1 add -1 2" "case TestMul" "is 6 mul 2 3"
	3 edit calc.sh "s/ \* / - /"
	7 break_add
	9 edit calc.sh "s/ - / * /"
	12 tests "case TestZero" "is 0 add 0 0" "$(cat calc_test.sh)"
	EOF
	finds c7 ../check
'

test_expect_success 'without a name, it is known by what it says' '
	cd shifted &&
	finds c7 ../check unnamed
'

test_expect_success pytest 'a commit that enables a test in the settings of pytest' '
	cat >test_calc.py <<-\EOF &&
	import subprocess, pytest
	def test_nothing(): pass
	@pytest.mark.slow
	def test_add():
	    assert subprocess.getoutput(". ./calc.sh; add -1 2") == "1"
	EOF
	calc_history settings <<-\EOF &&
	1 cp ../test_calc.py .
	1 test_write_lines "[pytest]" "markers = slow" "addopts = -m \"not slow\"" >pytest.ini
	2 break_add
	4 edit pytest.ini /addopts/d
	EOF
	export PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 &&
	finds c2 --bad=c4 -- pytest -p no:cacheprovider &&
	test_grep "judged with pytest.ini from" out
'

test_expect_success 'a commit that lets a makefile run the test' '
	calc_history makefile <<-\EOF &&
	1 printf "test:\n\t@../check only-mul\n" >Makefile
	5 break_add
	11 printf "test:\n\t@../check\n" >Makefile
	EOF
	finds c5 make test
'

test_done
