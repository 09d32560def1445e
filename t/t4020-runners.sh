#!/bin/sh

test_description='reading from the output of test runners which tests failed'

. ./test-lib.sh

for sample in "$TEST_DIRECTORY"/runners/*.txt
do
	test_expect_success "${sample##*/} is read as it says, with CRLF too" '
		test-runner-sample "$sample" >actual &&
		test_cmp "$sample" actual &&
		cr=$(printf "\r") &&
		LC_ALL=C sed "/^@@ /!s/\$/$cr/" "$sample" >crlf &&
		test-runner-sample crlf >actual &&
		test_cmp crlf actual
	'
done

test_expect_success 'each runner of the table has a sample, and is in the manual' '
	sed -n "s/^	{ \"\\([^\"]*\\)\", .*/\\1/p" "$SOURCE_DIRECTORY/lib/runner/table.c" >names &&
	test_line_count -ge 23 names &&
	cat "$TEST_DIRECTORY"/runners/*.txt | LC_ALL=C sed -n "/^@@ = .* under /p" >read &&
	while read -r name
	do
		test_grep -F -e "under $name" read &&
		test_grep -F -e "$name" "$SOURCE_DIRECTORY/Documentation/gitbisectx-recipe.adoc" ||
		return 1
	done <names
'

# bad_end_has <field>...: in the journal of the search that has just ended.
bad_end_has () {
	grep -rh "^verdict .*verdict=bad" .git/bisectx | head -n 1 >record &&
	for field
	do
		test_grep -F -e " $field " record || return
	done
}

test_expect_success 'setup' '
	test_history --bug=3 repo 4 &&
	write_script tests <<-\EOF
	echo 1..2
	test -f bug && printf "not "
	echo "ok 1 - reads $BISECTX_TOP/data with $TOKEN at 0x7f$$00000"
	echo "ok 2 - other"
	test ! -f bug
	EOF
'

test_expect_success 'names from a worker hold no work tree, secret or address' '
	cd repo &&
	TOKEN=sesame-42 git bisectx run --good=c1 -j2 \
		-e "env --require TOKEN" -e "test \"$TRASH_DIRECTORY/tests\"" >out 2>err &&
	test_culprit c3 out &&
	bad_end_has tests=ran runner=TAP "failed_test=reads%20data%20with%20***%20at%200x"
'

test_expect_success '--name-pattern reads a runner that is not in the table' '
	cd repo &&
	rm -r .git/bisectx &&
	git bisectx run --good=c1 --name-pattern="^broken: (.*) after" -- \
		sh -c "test ! -f bug || { echo broken: the sum after \$\$ ms; false; }" >out 2>err &&
	test_culprit c3 out &&
	bad_end_has tests=ran "failed_test=the%20sum"
'

test_expect_success 'a name is guessed after any number of passes' '
	{
		echo "@@ exit 1: sh test.sh" &&
		awk "BEGIN { while (n++ < 2100) print \"PASS: mul\" n }" &&
		echo "FAIL: add"
	} >many &&
	test-runner-sample many >actual &&
	test_grep "= failed: add" actual
'

test_expect_success '--name-pattern needs a group' '
	cd repo &&
	test_must_fail git bisectx probe -e "test --name-pattern=FAIL true" 2>err &&
	test_grep "needs a group" err
'

test_done
