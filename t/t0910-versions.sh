#!/bin/sh

test_description='versions: the search on a list'

. ./test-lib.sh

test_lazy_prereq TTY 'test-tty sh -c "true </dev/tty"'

# versions <exit code> <argument>...
versions () {
	expected=$1
	shift
	test_expect_code "$expected" git bisectx versions "$@" >out 2>err
}

# found <first bad> <last good>
found () {
	test_write_lines "$1 is the first bad version" "$2 is the last good version" >expect &&
	head -n 2 out >actual &&
	test_cmp expect actual
}

test_expect_success 'setup' '
	test_seq 1 40 >list &&
	test_history --bug=5 repo 9
'

test_expect_success 'a limit is found from stdin, with no repository' '
	test_seq 1 100000 >many &&
	versions 0 - -- test {} -lt 1021 <many &&
	found 1021 1020 &&
	test_grep "^searching 99999 versions between 1 and 100000" err &&
	test_grep ! commit out err .bisect/versions/status.md .bisect/versions/range.svg &&
	git bisectx status >out &&
	test_grep "1021 is the first bad version" out &&
	git bisectx history >out &&
	test_grep "1\.\.100000 (99999 versions)" out
'

test_expect_success 'every place is found, in a recipe, with JSON' '
	test_write_lines a b c >three &&
	for bad in b c
	do
		versions 0 --json --confirm=1 three \
			-e "bad --in-range=$bad.. \$BISECTX_VERSION" -e good &&
		test_json out outcome=found culprit=$bad good.0=a bad=c probes.0.commit=c ||
		return 1
	done &&
	test_json out last_good=b candidates.0=c confirmation.rebuild=none
'

test_expect_success 'how the list was saved makes no difference' '
	printf "\357\273\277 1.0\r\n\r\n\t1.1 beta \r\n1.2\r\n  \r\n2.0" >saved &&
	versions 0 --no-confirm saved -e "test case \$BISECTX_VERSION in 1.0 | \"1.1 beta\") ;; *) false; esac" &&
	found 1.2 "1.1 beta"
'

test_expect_success 'an item stays text, wherever it goes' '
	item="a \"b\" '\''c'\'' \$(touch hacked) \`touch hacked\`; * <b> {}" &&
	test_write_lines first "$item" >odd &&
	write_script see <<-\EOS &&
	test $# = 1 && printf "%s\n" "$1" >>seen
	EOS
	versions 0 --no-confirm --json odd \
		--build="./see {} && ./see \"{}\" && ./see '\''{}'\'' && ./see \"\$(echo \"{}\")\"" \
		-- sh -c "./see {} && ./see \"\$0\" && test {} = first" {} &&
	test_json out "culprit=$item" &&
	test_path_is_missing hacked &&
	grep -v "^first$" seen | uniq -c | sed "s/^ *//" >actual &&
	printf "6 %s\n" "$item" >expect &&
	test_cmp expect actual &&
	test_grep ! "<b>" .bisect/versions/range.svg &&
	versions 0 --no-confirm list sh -c "test \$(({} * 2)) -lt 20" &&
	found 10 9 &&
	printf "a\n\033[2Jb\n" >escapes &&
	versions 0 escapes test {} = a &&
	test_grep ! "$(printf "\033")" out err
'

test_expect_success 'a list that cannot be searched is refused' '
	printf " \n\n" >blank &&
	versions 128 blank true &&
	test_grep "^error: the list .blank. is empty" err &&
	echo 1.0 >one &&
	versions 128 - true <one &&
	test_grep "only one version, .1.0." err &&
	test_write_lines 1 2 "" " 1" >twice &&
	versions 128 --json twice true &&
	test_grep ".1. is in the list .twice. twice, the second time on line 4" err &&
	test_json out outcome=aborted &&
	printf "\377\3761\000\n\0002\000\n\000" >wide &&
	versions 128 wide true &&
	test_grep UTF-16 err &&
	printf "1\n%05000d\n" 2 >long &&
	versions 128 long true &&
	test_grep "line 2 .* is longer than the limit" err &&
	versions 128 missing true &&
	test_grep "cannot read the list .missing." err &&
	versions 129 list &&
	versions 128 list -e "fixup --from=3 file" -e "test true" &&
	test_grep "a version is none" err
'

test_expect_success 'a list that is newest first is recognised' '
	sort -nr list >reversed &&
	for how in --no-confirm --confirm=1
	do
		versions 3 $how reversed test {} -lt 20 &&
		test_grep "seems to be newest first.* 40, is bad .* 1, is good" err || return 1
	done &&
	versions 3 --no-confirm list true &&
	test_grep "fails nowhere" err
'

test_expect_success 'skips narrow the result, or are stepped over' '
	versions 2 list --build="test {} -lt 19 || test {} -gt 20" --skip-on-build-error \
		-- test {} -lt 20 &&
	test_write_lines "the first bad version is one of these 3; skipped versions hide which" \
		19 20 21 "18 is the last good version" >expect &&
	head -n 5 out >actual &&
	test_cmp expect actual &&
	test_grep ! -e commit -e "bisectx run" out err &&
	versions 0 list -e "skip --in-range=19..22" -e "test test \$BISECTX_VERSION -lt 30" &&
	found 30 29
'

test_expect_success 'a test that the culprit does not explain is named' '
	write_script suite <<-\EOS &&
	echo 1..2
	test "$1" -lt 7 || printf "not "
	echo "ok 1 - alpha"
	test "$1" -lt 15 || printf "not "
	echo "ok 2 - beta"
	test "$1" -lt 7
	EOS
	versions 0 list ./suite {} &&
	found 7 6 &&
	test_grep "^not explained: beta" out &&
	test_grep ! -e --all err
'

test_expect_success 'a flaky test' '
	write_script flaky <<-\EOS &&
	echo >>calls
	test "$1" -lt 13 || test $(($(wc -l <calls) % 3)) = 1
	EOS
	versions 0 --flaky --json list ./flaky {} &&
	test_json out culprit=13
'

test_expect_success 'a measurement compares the right builds, shared or not' '
	for dir in . "\$BISECTX_TMP"
	do
		versions 0 list -e "build echo \$((BISECTX_VERSION < 17 ? 100 : 200)) >\"$dir/size\"" \
			-e "measure --value=([0-9]+) cat \"$dir/size\"" &&
		found 17 16 &&
		test_grep "against the version before: 100% higher" out || return 1
	done
'

test_expect_success 'several jobs, and a launcher' '
	versions 0 -j3 --json list -e "build echo \$BISECTX_VERSION >\"\$BISECTX_TMP/v\"" \
		-e "test test \$(cat \"\$BISECTX_TMP/v\") -lt 23" &&
	test_json out culprit=23 &&
	test_grep "\"worker\": *2" out &&
	test_grep ! warning err &&
	versions 0 -j2 --no-confirm list --build=true test {} -lt 23 &&
	test_grep "^warning: all jobs work in this directory" err &&
	versions 0 --no-confirm --launcher="env LIMIT=23" list sh -c "test {} -lt \$LIMIT" &&
	found 23 22
'

test_expect_success 'a killed search goes on, with the same list only' '
	write_script slow <<-\EOS &&
	echo "$1" >>probed
	test "$1" != 11 || test -f resumed || test-fifo pause here
	test "$1" -lt 7
	EOS
	test_start git bisectx versions --no-confirm list ./slow {} >out 2>err &&
	test_await_pause here &&
	git bisectx status --json >status &&
	test_json status state=running kind=versions running.0.commit=11 &&
	test_kill &&
	: >resumed &&
	versions 128 three ./slow {} &&
	test_grep "a search of another list is open" err &&
	versions 0 - ./slow {} <list &&
	found 7 6 &&
	test_process_is_gone "$paused_pid" &&
	sort probed | uniq -d >actual &&
	echo 11 >expect &&
	test_cmp expect actual
'

test_expect_success 'a person judges, later; and reset ends that' '
	versions 4 --json --ask - echo {} <list &&
	while test "$(test-json out outcome)" = waiting
	do
		version=$(cat "$(test-json out log)") &&
		if test "$version" -lt 31; then word=good; else word=bad; fi &&
		{ git bisectx answer --json $word "$version" >out 2>err || test $? = 4; } ||
		return 1
	done &&
	test_json out culprit=31 last_good=30 &&
	versions 4 --ask list &&
	git bisectx reset &&
	test_expect_code 128 git bisectx answer good &&
	git bisectx status --json >out &&
	test_json out outcome=abandoned
'

test_expect_success TTY 'a person judges at the terminal, although stdin was the list' '
	for jobs in 1 2
	do
		test-dialogue sh -c "seq 3 | git bisectx versions -j$jobs --ask - echo showing {}" \
			>err <<-\EOS || return 1
		expect showing 2
		expect is 2 good or bad?
		send g
		expect is 3 good or bad?
		send b
		expect is 2 good or bad?
		send g
		expect 3 is the first bad version
		EOS
	done
'

test_expect_success 'a repository is left alone, and so is its open search' '
	cd repo &&
	test_expect_code 4 git bisectx run --ask --good=c1 >out 2>err &&
	echo changed >n &&
	test_save_state &&
	git bisect log >../log &&
	versions 0 -j2 ../list test {} -lt 9 &&
	found 9 8 &&
	versions 4 --ask ../list &&
	(mkdir sub && cd sub && git bisectx reset) &&
	rmdir sub &&
	test_state_is_unchanged &&
	git bisect log >actual &&
	test_cmp ../log actual &&
	git checkout n &&
	test_expect_code 4 git bisectx answer --json bad c5 >out &&
	git bisectx reset &&
	git bisectx history --json >out &&
	test_json out searches.0.kind=bisect searches.0.number=3 searches.2.culprit=9
'

test_done
