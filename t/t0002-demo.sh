#!/bin/sh

test_description='the demo'

. ./test-lib.sh

test_expect_success 'it finds the culprit, without an identity' '
	(
		unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL &&
		unset GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL &&
		"$SOURCE_DIRECTORY/contrib/demo/run-demo" demo >out 2>err
	) &&
	cd demo/days &&
	sed "1,/^\\$ git bisectx/d" ../../out >../result &&
	test_culprit "$(git rev-parse ":/^year: simplify")" ../result &&
	git status --porcelain --branch >../status &&
	test_write_lines "## main" " M tests/years.sh" >../expect &&
	test_cmp ../expect ../status
'

test_expect_success 'some of its commits do not compile' '
	cd demo/days &&
	git checkout -f v1.2 &&
	test_must_fail make 2>err &&
	test_grep "cal\.h" err
'

test_done
