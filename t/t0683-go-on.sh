#!/bin/sh

test_description='a search goes on past what cannot be built or checked out'

. ./test-lib.sh

search () {
	git bisectx run --good=c1 --confirm=1 "$@" >../out 2>../err
}

test_expect_success 'setup' '
	test_history --bug=13 repo 16 &&
	write_script build <<-\EOF
	cat n >>../built
	test ! -f ../broken || { echo "error: no compiler"; exit 1; }
	test "$(cat n)" -lt 6 || test "$(cat n)" -gt 10 ||
	{ echo "error: no such header"; exit 1; }
	EOF
'

test_expect_success 'commits where --build fails are skipped' '
	cd repo &&
	search --no-weigh --build=../build -- test ! -f bug &&
	test_culprit c13 ../out &&
	test_grep "no such header" ../err &&
	test "$(grep -c "^8$" ../built)" -le 2
'

test_expect_success 'unless they are to stop it' '
	cd repo &&
	test_expect_code 128 search --no-weigh --no-skip-on-build-error \
		--build=../build -- test ! -f bug &&
	git bisectx reset
'

test_expect_success 'a bad end that does not build stops it, even unconfirmed' '
	cd repo &&
	test_expect_code 128 git bisectx run --good=c1 --no-confirm \
		--build=false -- test ! -f bug 2>../err &&
	test_grep "the bad end does not build" ../err &&
	git bisectx reset
'

test_expect_success 'so does a set-up that breaks, and its skips are dropped' '
	cd repo &&
	write_script ../breaking <<-\EOF &&
	test -f ../broke || touch ../broke ../broken
	test ! -f bug
	EOF
	test_expect_code 128 search --build=../build ../breaking &&
	test_grep "has built before" ../err &&
	rm ../broken &&
	search --build=../build ../breaking &&
	test_culprit c13 ../out
'

test_expect_success 'a commit whose filter lacks a file is skipped' '
	test_history --bug=13 filtered 16 &&
	cd filtered &&
	echo "n filter=store" >.git/info/attributes &&
	git config filter.store.clean cat &&
	git config filter.store.smudge "grep -v -x -e 7 -e 8 -e 9" &&
	git config filter.store.required true &&
	search --no-weigh -- test ! -f bug &&
	test_culprit c13 ../out &&
	test_grep "cannot be checked out" ../err
'

test_expect_success 'an imported history where nothing builds is gone round' '
	test_history other 30 &&
	git init -q importing &&
	cd importing &&
	: >Makefile &&
	git add Makefile &&
	git commit -q -m start &&
	git tag c1 &&
	git fetch -q --no-tags ../other HEAD &&
	git merge -q -s ours --no-commit --allow-unrelated-histories FETCH_HEAD &&
	: >bug &&
	git add bug &&
	git commit -q -m import &&
	: >../built &&
	search --build="echo >>../built; test -f Makefile" -- test ! -f bug &&
	test_culprit HEAD ../out &&
	test $(wc -l <../built) -le 8
'

test_expect_success 'migrations that come after the culprit are named' '
	cd repo &&
	mkdir -p db/migrations &&
	: >db/migrations/0002 &&
	git add db &&
	git commit -q -m migrate &&
	search -- test ! -f bug &&
	test_grep "^db/migrations/0002 changes after it" ../out
'

test_done
