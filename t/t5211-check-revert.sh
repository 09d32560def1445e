#!/bin/sh

test_description='run --check-revert'

. ./test-lib.sh

# change <tag> [<file> <line>]...: commit these files, each with that one line.
change () {
	tag=$1 &&
	shift &&
	while test $# -gt 0
	do
		echo "$2" >"$1" &&
		git add "$1" &&
		shift 2 || return 1
	done &&
	test_tick &&
	git commit -q -m "$tag" &&
	git tag "$tag"
}

# reverted <words> <arguments of run>...
reverted () {
	words=$1 &&
	shift &&
	test_save_state &&
	git bisectx run --check-revert --good=base "$@" >out 2>err &&
	test_culprit culprit out &&
	test_grep "^reverted on the bad end: $words" out &&
	test_grep "^reverted on the bad end: $words" .bisect/report.md &&
	test_state_is_unchanged
}

test_expect_success 'setup' '
	git init repo &&
	cd repo &&
	mkdir docs &&
	change base a.c 100 b.c ok CHANGELOG.md 1 docs/guide.rst 1 &&
	change culprit a.c 200 CHANGELOG.md 2 docs/guide.rst 2 &&
	change clean other.c 1 &&
	change logged CHANGELOG.md 3 &&
	git mv docs/guide.rst docs/manual.rst &&
	change moved docs/manual.rst 3 &&
	change second b.c wrong &&
	change rewritten a.c 300 &&
	echo "test grep 100 a.c && grep ok b.c" >../recipe
'

test_expect_success 'a revert that mends it passes' '
	cd repo &&
	reverted "passes$" --bad=clean ../recipe &&
	git bisectx status --json >out &&
	test_json out revert.outcome=passes "revert.conflicts.#=0" &&
	reverted "passes$" --bad=clean -j2 ../recipe
'

test_expect_success 'a conflict in a changelog or in documents does not defeat it' '
	cd repo &&
	reverted "passes (not reverted, for a conflict: CHANGELOG.md)" --no-confirm --bad=logged ../recipe &&
	reverted "passes (.*CHANGELOG.md, docs/" --no-confirm --bad=moved ../recipe
'

test_expect_success 'with a second cause it still fails' '
	cd repo &&
	reverted "still fails" --no-confirm --any-failure --bad=second ../recipe &&
	git bisectx status --json >out &&
	test_json out revert.outcome=fails
'

test_expect_success 'a conflict in code is named, and nothing is probed' '
	cd repo &&
	reverted "conflicts in .*a.c" --no-confirm ../recipe &&
	test_grep ! "culprit reverted  " err &&
	git bisectx status --json >out &&
	test_json out revert.outcome=conflicts revert.conflicts.1=a.c
'

test_expect_success 'a revert that does not build leaves the culprit standing' '
	cd repo &&
	reverted "cannot be tested: build failed" --no-confirm --bad=clean \
		--build="test ! -f other.c || grep 200 a.c" -- grep 100 a.c
'

test_expect_success 'guards see the bad end' '
	cd repo &&
	reverted "passes$" --no-confirm --bad=clean \
		-e "replace --in-range=clean..clean b.c ok fine" \
		-e "build test ! -f other.c || grep fine b.c" -e "test grep 100 a.c"
'

test_expect_success 'a measurement is compared, and a flaky test is repeated' '
	cd repo &&
	reverted "passes, with 100 ms against 200 ms" --bad=clean \
		-e "measure --value=\"([0-9]+)\" sed \"s/\$/ ms/\" a.c" &&
	reverted "passes, in [0-9]* of [0-9]* runs" --bad=clean --flaky \
		-e "test grep 100 a.c || if test -f \"\$HOME/odd\"; then rm \"\$HOME/odd\"; else touch \"\$HOME/odd\"; false; fi"
'

test_expect_success 'after an interrupt, the search goes on with the revert' '
	cd repo &&
	echo "run --if=\"test -f other.c && grep 100 a.c && rm ../hold\" test-fifo pause here" >../slow &&
	cat ../recipe >>../slow &&
	: >../hold &&
	test_save_state &&
	test_start git bisectx run --check-revert --no-confirm --good=base --bad=clean ../slow >out 2>err &&
	test_await_pause here &&
	test_interrupt &&
	git bisectx run ../slow >out 2>err &&
	test_grep "^reverted on the bad end: passes" out &&
	test_state_is_unchanged
'

test_expect_success 'a person can be the judge of the revert' '
	cd repo &&
	test_expect_code 4 git bisectx run --ask --check-revert --no-confirm \
		--good=base --bad=clean >out 2>err &&
	while ! grep "^Fixes" out
	do
		cp out ../asked &&
		if grep 100 a.c || grep "culprit reverted" out
		then
			git bisectx answer good >out 2>err
		else
			git bisectx answer bad >out 2>err
		fi ||
		test $? = 4 || return 1
	done &&
	test_grep "with the culprit reverted" ../asked &&
	test_grep "^reverted on the bad end: passes" out
'

test_expect_success 'it needs a checkout' '
	cd repo &&
	test_expect_code 129 git bisectx run --check-revert --no-checkout --good=base ../recipe
'

test_expect_success 'after a conflict, explain reverts only the hunks that matter' '
	git init hunks &&
	cd hunks &&
	change base a.c 100 b.c 1 &&
	change culprit a.c 200 b.c 2 &&
	change later b.c 3 &&
	reverted "conflicts in b.c" --no-confirm -- grep 100 a.c &&
	test_grep "^hint: .git bisectx explain" err &&
	git bisectx explain --no-confirm >out 2>err &&
	test_grep "^only this patch reverted on the bad end: passes" err &&
	test_state_is_unchanged &&
	change rewritten a.c 300 &&
	git bisectx run --check-revert --explain --no-confirm --any-failure \
		--good=base -- grep 100 a.c >out 2>err &&
	test_grep "^only this patch reverted on the bad end: conflicts" err
'

test_done
