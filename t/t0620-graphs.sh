#!/bin/sh

test_description='searches on awkward histories'

. ./test-lib.sh

# Commit the names that follow, each with a file of its own.
commits () {
	for name
	do
		test_commit "$name" || return 1
	done
}

add_bug () {
	test_commit "$1" bug
}

fix_bug () {
	git rm -q bug && commits "$1"
}

merge () {
	test_tick && git merge -q --no-ff -m "$1" "$2" && git tag "$1"
}

search () {
	git bisectx run "$@" -- test ! -f bug >out 2>err
}

test_expect_success 'the good end is on another branch' '
	git init diverged &&
	cd diverged &&
	commits root base &&
	git checkout -b stable &&
	commits s1 s2 &&
	git checkout main &&
	commits m1 && add_bug m2 && commits m3 m4 &&
	search --good=stable &&
	test_culprit m2 out &&
	test_grep "$(git rev-parse --short=10 base) .* merge base" err
'

test_expect_success 'a bad merge base gives the commands for the bug and its fix' '
	git init fixed &&
	cd fixed &&
	commits root && add_bug base &&
	git checkout -b stable &&
	commits s1 && fix_bug s2 && commits s3 &&
	git checkout main &&
	commits m1 m2 &&
	test_expect_code 3 search --good=stable &&
	test_grep "was fixed on the good branch" err &&
	sed -n "s/^hint: *\(git bisectx run.*\)/\1/p" err >../command &&
	sh ../command >out &&
	test_culprit base out &&
	test_grep "^$(git rev-parse s2) is the first good commit" out
'

test_expect_success 'setup: a bug that was fixed and came back, and an old branch' '
	git init back &&
	cd back &&
	commits root && add_bug old &&
	git checkout -b side &&
	commits t1 t2 t3 t4 t5 t6 t7 t8 t9 &&
	git checkout main &&
	fix_bug fix && commits good m1 &&
	merge merged side &&
	commits m2 && add_bug again && commits m3
'

test_expect_success 'an older bug does not take the blame' '
	cd back &&
	search --good=good &&
	test_culprit again out &&
	test_grep "an older bug" err &&
	search --good=good --no-confirm &&
	test_culprit again out
'

test_expect_success '--ancestry-path and --first-parent never leave the path' '
	cd back &&
	for option in --ancestry-path --first-parent
	do
		git bisectx run $option --good=good \
			-e "abort --unless=\"test -f good.t\"" \
			-e "test test ! -f bug" >out &&
		test_culprit again out || return 1
	done
'

test_expect_success 'looking for a fix, a branch from before the bug is passed by' '
	git init seek &&
	cd seek &&
	commits root &&
	git checkout -b side &&
	commits t1 t2 t3 t4 t5 t6 t7 t8 t9 &&
	git checkout main &&
	add_bug broke && commits m1 &&
	merge merged side &&
	commits m2 && fix_bug fix && commits m3 &&
	git bisectx run --good=broke -e "test --bad-when=pass test ! -f bug" >out &&
	test_culprit fix out
'

test_expect_success 'a merge that fails, though both parents pass' '
	git init clash &&
	cd clash &&
	commits root &&
	git checkout -b side &&
	commits t1 left t2 &&
	git checkout main &&
	commits m1 right m2 &&
	merge merged side &&
	commits m3 &&
	git bisectx run --good=root -e "test ! cat left.t right.t" >out &&
	test_culprit merged out &&
	git bisectx run --first-parent --no-reset --good=root -- test ! -f left.t >out &&
	test_culprit merged out &&
	git bisect log >out &&
	test_grep "^# first .*$(git rev-parse merged)" out
'

test_expect_success 'setup: a subtree merge, whose side has none of our files' '
	git init subtree &&
	cd subtree &&
	git checkout --orphan vendor &&
	commits v1 v2 v3 v4 v5 v6 v7 v8 v9 v10 v11 v12 &&
	git checkout --orphan main &&
	git rm -qrf . &&
	commits root m1 &&
	git merge -q --allow-unrelated-histories -m merged vendor &&
	git tag merged &&
	commits m2 && add_bug m3 && commits m4 &&
	echo "build --skip-on-error test -f root.t" >../build
'

test_expect_success 'the culprit is found beside the subtree' '
	cd subtree &&
	git bisectx run --good=root -e "$(cat ../build)" -e "test test ! -f bug" >out &&
	test_culprit m3 out
'

test_expect_success 'if it is that merge, that is named for what it merges' '
	cd subtree &&
	set -- --good=root -e "$(cat ../build)" -e "test test ! -f v1.t" &&
	git bisectx run "$@" >out &&
	test_culprit merged out &&
	test_grep "the cause may lie in what it merges" out &&
	git bisectx run --first-parent "$@" >out &&
	test_culprit merged out
'

test_expect_success 'a root that fails for want of our files is not blamed' '
	cd subtree &&
	git bisectx run --good=root -e "test test -f root.t && test ! -f bug" >out &&
	test_culprit m3 out &&
	test_expect_code 2 git bisectx run --json --good=root -- test ! -f v1.t >out 2>err &&
	test_json out "candidates.0=$(git rev-parse v1)" "candidates.1=$(git rev-parse merged)" &&
	test_grep -e --first-parent err
'

test_expect_success 'with paths, the search widens to a culprit outside them' '
	git init paths &&
	cd paths &&
	commits root &&
	test_commit p1 watched && commits a b && add_bug c && commits d &&
	test_commit p2 watched && commits e && test_commit p3 watched &&
	git bisect start main root -- watched &&
	search &&
	test_culprit c out &&
	git bisect log >out &&
	tail -n 1 out >actual &&
	test_grep "$(git rev-parse c)" actual
'

test_expect_success 'skewed dates do not put an ancestor of good in the range' '
	git init skew &&
	cd skew &&
	commits root && add_bug old && commits fork &&
	git checkout -b side &&
	commits t1 &&
	git checkout main &&
	git rm -q bug &&
	for name in 1 2 3 4 5 6 7 8 9 10
	do
		GIT_COMMITTER_DATE="@1000 +0000" git commit -q --allow-empty -m $name ||
		return 1
	done &&
	git tag good &&
	merge merged side &&
	add_bug again &&
	git rev-list main ^good >out &&
	test_grep "$(git rev-parse old)" out &&
	search --good=good &&
	test_culprit again out
'

test_done
