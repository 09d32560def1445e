#!/bin/sh

test_description='the cache in a search'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"

search () {
	git bisectx run --good=c1 "$@" ../recipe >../out 2>../err &&
	test_culprit c11 ../out
}

test_expect_success 'setup' '
	test_history --bug=11 repo 16 &&
	cat >recipe <<-\EOF
	build --artifact=app cat n >>"$TRASH_DIRECTORY/trace"; ls >app
	test ! grep -x bug app
	EOF
'

test_expect_success 'a second search builds nothing, confirmation included' '
	cd repo &&
	search &&
	rm ../trace &&
	search &&
	test_path_is_missing ../trace
'

test_expect_success '--no-cache builds' '
	cd repo &&
	search --no-cache &&
	test_path_is_file ../trace
'

test_expect_success 'confirmation takes no entry from an ordinary build' '
	cd repo &&
	git bisectx cache clear &&
	search --no-confirm &&
	rm ../trace &&
	search &&
	test_grep -x 10 ../trace &&
	test_grep -x 11 ../trace
'

test_done
