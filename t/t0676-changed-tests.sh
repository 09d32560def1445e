#!/bin/sh

test_description='a commit that only changes what the tests show is not blamed'

# The tests get another HOME.
export RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}"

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

test_expect_success 'newer tests that do not load give way to their changes' '
	calc_history changes <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2"
	5 break_add
	9 echo "zero () { echo 0; }" >>calc.sh
	9 test_write_lines "case TestZero" "is 0 zero" >>calc_test.sh
	12 test_write_lines "case TestNegative" "is 1 add -1 2" >>calc_test.sh
	EOF
	finds c5 -- sh -c "
		! grep TestZero calc_test.sh || grep zero calc.sh || exit 125
		../check" &&
	test_grep "going on with only the changes to them" err
'

test_expect_success 'the cases of a table are not one failure in other words' '
	calc_history table <<-\EOF &&
	1 echo "report \$case" >table_test.sh
	3 echo tabs >case
	6 echo quotes >case
	9 echo links >case
	12 echo lists >case
	EOF
	test_expect_code 2 search --json -- sh -c "
		! test -f case || ! echo table_test.sh:1: \$(cat case) are wrong" &&
	test_grep "$(git rev-parse c12)" out
'

test_expect_success 'a test that a makefile renames is followed' '
	calc_history target <<-\EOF &&
	1 printf "all: add\nadd:\n\t@grep -qx 1 sum || ! echo sum is wrong: overflow\n" >Makefile
	1 echo 1 >sum
	5 echo 2 >sum
	11 edit Makefile s/add/plus/
	EOF
	finds c5 make
'

test_expect_success 'the number of a test without a name counts only among as many' '
	calc_history numbered <<-\EOF &&
	1 test_write_lines ok ok >results
	4 test_write_lines ok "not ok" >results
	11 test_write_lines "not ok" "not ok" >results
	12 test_write_lines "not ok" ok >results
	14 test_write_lines ok "not ok" ok >results
	EOF
	test_expect_code 2 search -- awk "
		{ print \$0, NR; failed += /not/ }
		END { print \"1..\" NR; exit failed > 0 }" results &&
	test_grep "not ok 2 of 3" out
'

test_lazy_prereq CARGO 'cargo --version'

# crate <sum> <test>...: the tests are in the source file.
crate () {
	mkdir -p src &&
	printf "[package]\nname = \"p\"\nversion = \"0.1.0\"\n" >Cargo.toml &&
	test_write_lines Cargo.lock target >.gitignore &&
	printf "pub fn add(a: i32, b: i32) -> i32 { %s }\n\n" "$1" >src/lib.rs &&
	shift &&
	{
		printf "#[cfg(test)]\nmod tests {\n" &&
		printf "\n    #[test]\n    fn %s\n" "$@" &&
		echo "}"
	} >>src/lib.rs
}

test_expect_success CARGO 'tests within a source file are tried apart from it' '
	old="old() { assert_eq!(::add(1, 2), 3) }" &&
	later="later() {}" &&
	new="new() { assert_eq!(::add(-1, 2), 1) }" &&
	calc_history rust <<-\EOF &&
	1 crate "a + b" "$old"
	5 crate "a.abs() + b" "$old"
	9 crate "a.abs() + b" "$old" "$later"
	12 crate "b + a.abs()" "$old" "$later" "$new"
	EOF
	finds c5 cargo test &&
	test_grep "judged with src/lib.rs from" out &&
	git checkout -q c11 &&
	crate "a.abs() + b" "$old" "$later" "$new" &&
	finds c5 cargo test &&
	test_grep ! "do not fit" err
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
