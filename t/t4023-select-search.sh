#!/bin/sh

test_description='each command runs only the hunted tests, under the real runners'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/select.sh"

export PYTHONDONTWRITEBYTECODE=1

# Go's search is in t4021, which has filled its build cache.

test_expect_success pytest 'pytest' '
	project py &&
	cat >test_a.py <<-\EOF &&
	import os
	def test_slow(): print("ran", file=open(os.environ["SLOW"], "a"))
	def test_bug(): assert not os.path.exists("bug")
	EOF
	finds 2 --good=c1 -- pytest -p no:cacheprovider &&
	test_grep "also needs .*test_a.py" .bisect/report.md
'

test_expect_success pytest 'tests that fail as they load are only loaded' '
	cd py &&
	for file in test_b.py test_c.py conftest.py
	do
		echo "import os; assert not os.path.exists(\"bug\")" >$file &&
		: >"$SLOW" &&
		git bisectx run --good=c1 --confirm=1 -- pytest -p no:cacheprovider >../out 2>../err &&
		test_culprit c5 ../out &&
		test_grep "fail as they load" ../err &&
		test_line_count -eq 0 "$SLOW" || return 1
	done
'

test_expect_success node 'node --test' '
	project node &&
	cat >a.test.js <<-\EOF &&
	const { it } = require("node:test"), fs = require("fs")
	it("slow", () => fs.appendFileSync(process.env.SLOW, "ran\n"))
	it("bug", () => { if (fs.existsSync("bug")) throw new Error("bug") })
	EOF
	finds 2 --good=c1 -- node --test a.test.js
'

is_unchanged () {
	rm -rf Testing &&
	test_state_is_unchanged
}

# The rest has a tracked list of tests, to which the user has just added one.
test_expect_success ctest 'CTest' '
	git init -q ctest &&
	cd ctest &&
	echo Testing >.gitignore &&
	mkdir tests &&
	echo "add_test(slow sh -c \"echo ran >>\$SLOW\")" >tests/CTestTestfile.cmake &&
	echo "subdirs(tests)" >CTestTestfile.cmake &&
	for n in $(test_seq 1 8)
	do
		echo $n >note$n &&
		if test $n = 5; then echo bug >bug; fi &&
		test_tick &&
		git add . &&
		git commit -qm "commit $n" &&
		git tag c$n || return 1
	done &&
	echo "add_test(mine test ! -f ../bug)" >>tests/CTestTestfile.cmake &&
	test_save_state &&
	finds 2 --good=c1 -- ctest &&
	is_unchanged
'

for options in --check-revert --rebuild=clean --flaky
do
	test_expect_success ctest "run $options" '
		cd ctest &&
		finds 2 --good=c1 $options -- ctest &&
		is_unchanged
	'
done

test_expect_success ctest 'run without a good commit' '
	cd ctest &&
	finds 1 --bad=HEAD -- ctest &&
	is_unchanged
'

test_expect_success ctest 'guide --auto, and the search after it' '
	cd ctest &&
	selects 1 guide --auto -- ctest &&
	git bisectx run --confirm=1 -- ctest >../out &&
	test_culprit c5 ../out &&
	test_line_count = 1 "$SLOW" &&
	git bisectx reset &&
	is_unchanged
'

test_expect_success ctest 'explain' '
	cd ctest &&
	finds 2 --good=c1 --explain -- ctest &&
	selects 1 explain --confirm=1 &&
	test_grep "^+bug" ../out &&
	test_grep ! note5 ../out &&
	is_unchanged
'

test_expect_success ctest 'walk' '
	cd ctest &&
	selects 1 walk --good=c1 --steps=2 --refine --confirm=1 --json -- ctest &&
	test_grep "\"culprit\": *\"$(git rev-parse c5)" ../out &&
	is_unchanged
'

test_expect_success ctest '--no-select runs all tests' '
	cd ctest &&
	: >"$SLOW" &&
	git bisectx walk --good=c1 --no-select -- ctest &&
	test_line_count = 8 "$SLOW" &&
	git bisectx run --good=c1 --no-confirm --no-select -- ctest &&
	git bisectx explain --no-confirm 2>../err &&
	git bisectx guide --auto --no-select -- ctest 2>>../err &&
	git bisectx reset &&
	test_grep ! "only the hunted" ../err
'

test_expect_success ctest 'where nothing is selected, all tests run, with any number of jobs' '
	project new &&
	cat >../list <<-\EOF &&
	add_test(slow sh -c "echo ran >>$SLOW")
	if (EXISTS bug)
	add_test(new false)
	endif ()
	EOF
	for jobs in 1 2
	do
		selects 8 walk --good=c1 -j$jobs \
			-e "build cp \"$TRASH_DIRECTORY/list\" CTestTestfile.cmake" -e "test ctest" &&
		test_line_count -ge 5 "$SLOW" &&
		test_grep "^1\. good to bad.*$(git rev-parse --short=7 c5)" ../out &&
		test_grep ! skip ../out || return 1
	done
'

test_expect_success ctest 'a test that passes alone is not selected' '
	project order &&
	cat >CTestTestfile.cmake <<-\EOF &&
	add_test(first touch left)
	add_test(second sh -c "! rm left || test ! -f bug")
	EOF
	git bisectx walk --good=c1 -- ctest >../out 2>../err &&
	test_grep "your command is run as it is" ../err &&
	test_grep "^1\. good to bad.*$(git rev-parse --short=7 c5)" ../out &&
	git bisectx explain --commit=c5 --confirm=1 -- ctest >../out 2>../err &&
	test_grep "your command is run as it is" ../err &&
	test_grep b/bug ../out
'

test_done
