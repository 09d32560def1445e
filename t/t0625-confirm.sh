#!/bin/sh

test_description='confirming the culprit, in a clean checkout or in place'

. ./test-lib.sh

TRACE=$TRASH_DIRECTORY/trace
export TRACE

# Each build and each run leaves a line: what, the commit, and whose tree.
traced () {
	echo "echo $1 \$(cat n) \$(test -d .git && echo mine || echo clean) >>\"\$TRACE\""
}

# enter_history <test_history's option>...
enter_history () {
	rm -rf repo build "$TRACE" "$TRACE"-* &&
	test_history "$@" repo 32 &&
	cd repo || return
}

# finds <culprit> <rebuild> <argument>...
finds () {
	culprit=$(git rev-parse "$1") rebuild=$2 &&
	shift 2 &&
	git bisectx run --json --good=c1 "$@" >../out 2>../err &&
	test_json ../out "culprit=$culprit" "confirmation.rebuild=$rebuild"
}

test_expect_success 'one rebuild in place, and a pass between two failures' '
	enter_history --bug=20 &&
	test_save_state &&
	finds c20 in-place -e "build $(traced build)" -e "test $(traced run); test ! -f bug" &&
	test_json ../out confirmation.runs=5 &&
	test_grep "confirming it in place: a rebuild, and about" ../err &&
	test_grep ! clean "$TRACE" &&
	grep ^run "$TRACE" | tail -n 11 | cut -d" " -f2 | uniq | xargs >../actual &&
	test_grep "19 20" ../actual &&
	test_grep "20 19" ../actual &&
	grep ^build "$TRACE" >../builds &&
	test_line_count -le 9 ../builds &&
	test_state_is_unchanged
'

test_expect_success '--rebuild=clean tries the bad end there first' '
	enter_history --bug=20 &&
	test_save_state &&
	finds c20 clean --rebuild=clean -e "build $(traced build)" -e "test test ! -f bug" &&
	grep "^build.*clean" "$TRACE" | head -n 3 >../actual &&
	test_write_lines "build 32 clean" "build 20 clean" "build 19 clean" >../expect &&
	test_cmp ../expect ../actual &&
	test_state_is_unchanged
'

test_expect_success 'the result says how it was confirmed' '
	enter_history --bug=20 &&
	git bisectx run --good=c1 -- test ! -f bug >../out &&
	test_grep "^confirmed in place, after a rebuild, by 5 more runs" ../out &&
	git bisectx run --good=c1 --no-confirm --json -- test ! -f bug >../out &&
	test_json ../out confirmation=null &&
	test_expect_code 129 git bisectx run --good=c1 --rebuild=fresh -- true 2>../err &&
	test_grep "clean, in-place or none" ../err
'

test_expect_success '--rebuild=in-place and none make no checkout of their own' '
	enter_history --bug=20 &&
	for how in in-place none
	do
		finds c20 $how --rebuild=$how -e "build $(traced build)" \
			-e "test test ! -f bug" &&
		test_grep ! clean "$TRACE" || return 1
	done
'

test_expect_success 'in a clean checkout, a product from before the search gets nobody blamed' '
	enter_history --bug=20 --file=loader:8- &&
	: >plugin &&
	finds c20 clean --rebuild=clean --build="test ! -f bug || : >plugin" -- \
		sh -c "test ! -f loader || test ! -f plugin" &&
	test_grep "builds may be stale" ../err &&
	test_path_is_file plugin
'

test_expect_success 'nor does a setting that is cached outside the tree' '
	enter_history --bug=20 --file=option:8- &&
	finds c20 clean --rebuild=clean -e "build mkdir -p ../build; test -f ../build/cache || ls >../build/cache" \
		-e "test test ! -f option || ! grep -qx bug ../build/cache"
'

test_expect_success 'a recipe that needs an untracked file is confirmed in place' '
	enter_history --bug=20 &&
	echo "ls >app" >configured &&
	set -- --build="sh configured" -- sh -c "! grep -qx bug app" &&
	finds c20 in-place "$@" &&
	test_expect_code 3 git bisectx run --good=c1 --rebuild=clean "$@" 2>../err &&
	test_grep "does not fail as it does in your tree" ../err
'

test_expect_success 'and so is one that names your tree by its path' '
	enter_history --bug=20 &&
	finds c20 in-place -- test ! -f "$PWD/bug"
'

test_expect_success '--rebuild=clean stops if no checkout can be made' '
	enter_history --bug=20 &&
	: >../file &&
	git config bisectx.worktreeDir "$TRASH_DIRECTORY/file/dir" &&
	test_expect_code 128 git bisectx run --good=c1 --rebuild=clean -- test ! -f bug 2>../err &&
	test_grep "without --rebuild=clean" ../err
'

test_expect_success 'a build that installs is not taken for a flaky test' '
	enter_history --bug=20 &&
	finds c20 clean --rebuild=clean -e "build ls >\"\$TRACE\"" -e "test ! grep -qx bug \"\$TRACE\"" &&
	test_json ../out confidence=null
'

test_expect_success 'what starts before the build never runs in both trees' '
	enter_history --bug=20 &&
	finds c20 clean --rebuild=clean -e "run mkdir \"\$TRACE\"" -e "always rmdir \"\$TRACE\"" \
		-e "build true" -e "test test ! -f bug" &&
	test_path_is_missing "$TRACE"
'

test_expect_success 'a test that cannot be repeated ends the search soon' '
	enter_history --bug=20 &&
	mkdir ../build &&
	test_expect_code 3 git bisectx run --good=c1 \
		-e "test $(traced run); mkdir \"\$TRASH_DIRECTORY/build/\$(cat n)\" && test ! -f bug" 2>../err &&
	test_grep "only once, and its repeats fail" ../err &&
	test_line_count -le 20 "$TRACE"
'

test_expect_success 'a test that fails everywhere costs no rebuild in place' '
	enter_history --bug=20 &&
	test_expect_code 3 git bisectx run --good=c25 --build=true -- test ! -f bug 2>../err &&
	test_grep "fails everywhere" ../err &&
	test_grep ! "in place" ../err
'

test_expect_success 'jobs that share a port get nobody blamed' '
	enter_history --bug=20 &&
	# Until a run of the search is repeated, each one finds the port taken.
	finds c20 clean -j3 -e "test test \$(cat n) = 1 || test -f \"\$TRACE\" || { ! mkdir \"\$TRACE-\$(cat n)\" && : >\"\$TRACE\"; } && test ! -f bug"
'

test_expect_success 'an interrupt names the likely culprit, and the search resumes' '
	enter_history --bug=20 &&
	test_save_state &&
	set -- -e "build $(traced build)" \
		-e "test test \$(grep -c \"build 20\" \"\$TRACE\") != 2 || test -f \"\$TRACE-2\" || test-fifo pause here; test ! -f bug" &&
	test_start git bisectx run --good=c1 "$@" >../out 2>../err &&
	test_await_pause here &&
	test_interrupt &&
	test_grep "likely culprit is not confirmed: .*commit 20" ../err &&
	test_must_be_empty ../out &&
	mv "$TRACE" "$TRACE-2" &&
	finds c20 in-place "$@" &&
	test_grep ! -v "^build \(19\|20\) mine" "$TRACE" &&
	test_state_is_unchanged
'

test_done
