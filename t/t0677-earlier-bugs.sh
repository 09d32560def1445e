#!/bin/sh

test_description='a bug that is gone at the bad end is not blamed'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/calc.sh"

# In each history, the first probes fall among the commits with the older bug.

revert () {
	git revert --no-commit "$1" &&
	message=$(sed "/^#/d" .git/MERGE_MSG)
}

# The same wrong sum, from another change.
break_add_again () {
	echo 'add () { echo $(($2 + 1)); }' >again.sh &&
	echo '. ./again.sh' >>calc.sh
}

test_expect_success 'a suspect was reverted, and the bug came back' '
	calc_history reverted <<-\EOF &&
	4 break_add
	11 revert c4
	14 break_add_again
	EOF
	test_save_state &&
	finds c14 ../check &&
	test_grep "$(git rev-parse --short c4).* revert" err &&
	test_state_is_unchanged
'

test_expect_success 'so it is without names of tests, and in worktrees' '
	cd reverted &&
	finds c14 -- sh -c "../check >/dev/null" &&
	finds c14 -j2 "$TRASH_DIRECTORY/check"
'

test_expect_success 'a revert that does not say so is known by its patch' '
	calc_history silent <<-\EOF &&
	4 break_add
	11 mend_add
	14 edit calc.sh "s/ \* / + /"
	EOF
	finds c14 -- sh -c "../check >/dev/null"
'

test_expect_success 'a suspect stands if its revert fails too' '
	calc_history stands <<-\EOF &&
	4 break_add
	11 message="Revert \"commit 4\"$(printf "\n\nThis reverts commit %s." "$(git rev-parse c4)")"
	EOF
	finds c4 ../check
'

test_expect_success 'if the revert cannot be tested, both suspects are listed' '
	calc_history untestable <<-\EOF &&
	4 break_add
	11 revert c4 && : >broken
	12 break_add_again && rm broken
	EOF
	lists 4 12 ../check
'

test_expect_success 'but a pass after it clears the first' '
	calc_history cleared <<-\EOF &&
	4 break_add
	11 revert c4 && : >broken
	12 rm broken
	14 break_add_again
	EOF
	finds c14 ../check
'

test_expect_success 'a change that landed twice is named with both commits' '
	calc_history twice <<-\EOF &&
	4 break_add && rm note4.txt && message="add sizes"
	11 revert c4
	14 break_add && rm note14.txt && message="Reapply \"add sizes\""
	EOF
	finds c14 ../check &&
	test_grep "also landed as $(git rev-parse --short c4)" out
'

test_expect_success 'the same test failed earlier for another bug' '
	calc_history earlier <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2" "is 1 add -1 2"
	4 edit calc.sh "s/ + / - /"
	11 edit calc.sh "s/ - / + /"
	14 break_add
	EOF
	finds c14 ../check &&
	test_grep "fails earlier, in another way.*got -1, expected 3" out
'

test_expect_success 'if that bug lasts until ours shows, it may have hidden it' '
	calc_history lasting <<-\EOF &&
	1 tests "case TestAdd" "is 3 add 1 2" "is 1 add -1 2"
	4 edit calc.sh "s/.2))/\$2 + 10))/"
	7 break_add
	11 edit calc.sh "s/ + 10//"
	EOF
	lists 4 11 ../check &&
	test_grep "got 13, expected 3" out &&
	test_grep "got 3, expected 1" out
'

test_expect_success 'other words at the same line are the same bug' '
	calc_history reworded <<-\EOF &&
	4 break_add
	11 edit calc.sh "2s/echo /echo sum=/"
	EOF
	finds c4 ../check &&
	test_grep "only from $(git rev-parse --short c11)" out
'

test_done
