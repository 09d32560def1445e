#!/bin/sh

test_description='weights, which choose the next probe and nothing else'

. ./test-lib.sh

# search <option>...: find the bug, and list the commits probed in ../tested.
search () {
	: >../tested &&
	git bisectx run --good=c1 --rebuild=none --confirm=1 "$@" ../check >out 2>err
}

# The commits that were tested, each once, without the bad end.
count_probes () {
	sort -u ../tested | grep -cv '^128$'
}

test_expect_success 'setup: 40 adds the bug and a large file, 90 a large document' '
	test_seq 1 600 >large &&
	test_history --bug=40 --file=src/parse.c:40-:large --file=docs/guide.md:90-:large \
		--file=src/other.c:100- --file=lib/list.h:110- repo 128 &&
	write_script check <<-EOF &&
	cat n >>"$TRASH_DIRECTORY/tested"
	test "\$(cat n)" != "\${STOP_AT-}" || exit 200
	test -f bug || exit 0
	printf "%b\\n" "\${FAILURE-}"
	exit 1
	EOF
	cd repo &&
	search --no-weigh &&
	test_equal 7 "$(count_probes)" &&
	cp ../tested ../by-count
'

test_expect_success 'a quick test reads no diffs' '
	cd repo &&
	GIT_TRACE="$PWD/../trace" git bisectx run --good=c1 --no-confirm -- test ! -f bug >out &&
	test_culprit c40 out &&
	test_grep rev-list ../trace &&
	test_grep ! -e --numstat -e ls-tree ../trace
'

test_expect_success '--weigh goes to the large change of source' '
	cd repo &&
	search --weigh &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 3
'

test_expect_success 'a slow test has the diffs read' '
	cd repo &&
	GIT_TRACE="$PWD/../slow-trace" git bisectx run --good=c1 --no-confirm \
		-e "test test -f ../slept || { touch ../slept; sleep 1; }; test ! -f bug" >out &&
	test_culprit c40 out &&
	test_grep -e --numstat ../slow-trace
'

test_expect_success 'the right suspect saves probes, from a subdirectory too' '
	cd repo &&
	search --no-weigh --suspect="src/par*" &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 3 &&
	cp ../tested ../expect &&
	: >../tested &&
	mkdir sub &&
	git -C sub bisectx run --good=c1 --rebuild=none --confirm=1 --no-weigh \
		--suspect=":(icase)../src/PARSE.c" -e "test \"$TRASH_DIRECTORY/check\"" >out &&
	test_cmp ../expect ../tested
'

test_expect_success 'a wrong suspect excludes nothing' '
	cd repo &&
	search --suspect=src/other.c &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 9
'

test_expect_success 'a suspect that nothing touches, or that is malformed, is named' '
	cd repo &&
	search --no-weigh --suspect=typo.c &&
	test_grep "warning: .*--suspect" err &&
	test_cmp ../by-count ../tested &&
	test_save_state &&
	test_expect_code 128 search --suspect=../outside &&
	test_grep "outside repository" err &&
	test_state_is_unchanged
'

test_expect_success 'files that the failure names are suspects' '
	cd repo &&
	FAILURE="#0 0x5581 in parse /elsewhere/build/../src/parse.c:12:3" &&
	export FAILURE &&
	search &&
	test_culprit c40 out &&
	test_grep "the failure names src/parse.c; suspecting the 1 commit" err &&
	test "$(count_probes)" -le 3 &&
	search --no-weigh &&
	test_grep ! "the failure names" err &&
	test_cmp ../by-count ../tested
'

test_expect_success 'the commit that wrote the failing line comes first' '
	git init -q lines &&
	cd lines &&
	for n in $(test_seq 1 32)
	do
		case $n in 11) touch bug ;; esac &&
		echo $n >n &&
		echo $n >>code.c &&
		git add . &&
		git commit -qm "step $n" &&
		git tag c$n || return 1
	done &&
	FAILURE="code.c:11: oops" &&
	search &&
	test_culprit c11 out &&
	test "$(count_probes)" -le 3 &&
	FAILURE="code.c:999: oops" &&
	search &&
	test_culprit c11 out
'

test_expect_success 'a resumed search chooses as one that never stopped' '
	cd repo &&
	FAILURE="other.c:7: Assertion failed" &&
	search --weigh --suspect=lib &&
	uniq ../tested >../expect &&
	STOP_AT=$(sed -n 3p ../expect) &&
	(export STOP_AT && test_expect_code 128 search --weigh --suspect=lib) &&
	rm -r .bisect &&
	GIT_TRACE="$PWD/../resume-trace" git bisectx run ../check >out &&
	test_culprit c40 out &&
	uniq ../tested >../actual &&
	test_cmp ../expect ../actual &&
	test_grep ! -e --numstat ../resume-trace
'

test_expect_success 'flaky, parallel and measuring searches are weighed too' '
	cd repo &&
	FAILURE= &&
	search --weigh -j 2 &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 5 &&
	search --weigh --flaky &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 7 &&
	: >../tested &&
	git bisectx run --good=c1 --weigh \
		-e "measure --value=\"n=(.*)\" \"$TRASH_DIRECTORY/check\"; echo n=1\$?" >out &&
	test_culprit c40 out &&
	test "$(count_probes)" -le 4
'

test_expect_success 'a partial clone fetches nothing to be weighed' '
	git -C repo config uploadpack.allowFilter true &&
	for filter in blob:none tree:0
	do
		rm -rf partial &&
		git clone -q --filter=$filter "file://$PWD/repo" partial &&
		(
			cd partial &&
			git bisectx run --good=c1 --weigh --suspect=src --no-checkout \
				-e "test ! git merge-base --is-ancestor c40 BISECT_HEAD" >../out &&
			test_culprit c40 ../out
		) &&
		git -C partial cat-file --batch-all-objects --batch-check >objects &&
		test "$(grep -c blob objects)" -le 10 &&
		{ test $filter = blob:none || test "$(grep -c tree objects)" -le 20; } || return 1
	done
'

test_done
