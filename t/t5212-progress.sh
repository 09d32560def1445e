#!/bin/sh

test_description='what a search prints on its way, and its hints'

. ./test-lib.sh

# fits <file>: no line is wider than a terminal, but for the test's own output.
fits () {
	grep -v "^     | " "$1" >"$TMPDIR/ours" &&
	test_grep ! "^.\{80\}" "$TMPDIR/ours"
}

test_expect_success 'setup' '
	test_history --no-tags --bug=637 large 1001 &&
	test_history --bug=6 --broken=4-7 small 9 &&
	write_script check.sh <<-\END
	test ! -f bug && exit
	for n in 1 2 3 4 5 6 7 8 9 10 11 12; do echo "line $n"; done
	exit 1
	END
'

test_expect_success 'a plain search of 1,000 commits prints at most 25 lines' '
	cd large &&
	git bisectx run --good=HEAD~1000 --build=true -- ../check.sh >out 2>err &&
	test_line_count -le 25 err &&
	fits err &&
	test_grep "^\[2\]  [0-9a-f]\{10\} 20[0-9-]\{8\} commit [0-9]*  *1000 left  [a-z]*  *[0-9.]*m*s$" err &&
	test_grep "commit 637  *confirm  5 bad " err &&
	test_equal 1 "$(grep -c "log: " err)" &&
	test_grep "^     | line 12" err
'

test_expect_success 'so does one with hunted tests and a suspect' '
	write_script suite.sh <<-\END &&
	echo 1..2
	echo "ok 1 - first"
	test ! -f bug && echo "ok 2 - second" && exit
	echo "not ok 2 - second"
	echo "# at ./bug:1"
	exit 1
	END
	cd large &&
	git bisectx run --weigh --good=HEAD~1000 -- ../suite.sh >out 2>err &&
	test_grep "^hunting" err &&
	test_line_count -le 25 err &&
	fits err
'

test_expect_success 'a slowdown search prints at most 50, with values and units' '
	write_script bench.sh <<-\END &&
	test -f bug && base=118 || base=100
	echo >>"$TRASH_DIRECTORY/runs"
	echo "took $((base + $(wc -l <"$TRASH_DIRECTORY/runs") * 7 % 5)).5 ms in all"
	END
	cd large &&
	git bisectx run --good=HEAD~1000 \
		-e "measure --value=\"took ([0-9.]+)\" \"\$TRASH_DIRECTORY/bench.sh\"" >out 2>err &&
	test_culprit "$(test_commit_id 637)" out &&
	test_line_count -le 50 err &&
	fits err &&
	grep "^\[" err >probes &&
	test_grep ! -v " 1[0-9.]* ms " probes &&
	test_grep "^against its parent: 1[0-9]% slower.*; 12[0-9.]* ms against 10[0-9.]* ms$" out
'

test_expect_success 'a word that is no unit is not taken for one' '
	cd small &&
	git bisectx probe -e "measure --max=9 --value=\"([0-9]+) \" echo 5 in all" 2>err &&
	test_grep "good 5  " err &&
	git bisectx probe -e "measure --max=9 --value=\"([0-9]+)\" echo 5ns/op" 2>err &&
	test_grep "good 5 ns/op " err &&
	git bisectx probe --json -e "measure --max=9 --value=\"([0-9]+)\" echo 5 MB" >out &&
	test_json out value=5 unit=MB
'

test_expect_success 'a long or wide subject is cut, and the columns stay' '
	git clone -q small wide &&
	cd wide &&
	wide=$(printf "\346\274\242\345\255\227") &&
	git commit -q --allow-empty -m "$(test_seq 1 30 | sed "s/.*/$wide/" | tr -d "\n")" &&
	git bisectx run --good=c1 -- sh -c "git log -1 --format=%s | grep ^commit" >out 2>err &&
	sed "s/$wide/wide/g" err >actual &&
	test_grep "^likely culprit: .*wide.*\.\.\.)$" actual &&
	git bisectx probe -- true >out 2>err &&
	sed "s/$wide/wide/g" err >actual &&
	test_grep "^\[1\] .* widewide.*\.\.\. .*probe  good" actual &&
	test_equal 80 "$(($(wc -c <actual)))"
'

test_expect_success '--verbose has the steps' '
	cd small &&
	git bisectx probe -v --build=true -- true 2>err &&
	test_grep "^     build ok [0-9.]*m*s, test ok " err
'

test_expect_success 'who gave options is told options, and they work' '
	cd small &&
	set -- --good=c1 --build="test ! -f broken" &&
	test_expect_code 128 git bisectx run "$@" --no-skip-on-build-error -- ../check.sh 2>err &&
	test_grep -e "give --skip-on-build-error" err &&
	test_grep "^hint: --auto-fixup" err &&
	test_grep ! -e "skip-on-error" -e "'\''fixup" -e recipe err &&
	test_expect_code 2 git bisectx run "$@" --skip-on-build-error -- ../check.sh 2>err &&
	test_grep "^hint: --auto-fixup may open" err &&
	test_grep ! -e "--in-range" -e recipe err &&
	test_expect_code 128 git bisectx probe -- ./absent 2>err &&
	test_grep -e "--keep=<path>" err &&
	git bisectx run --good=c6 --bad-when=pass -- test ! -f broken >out 2>err &&
	test_culprit c8 out
'

test_expect_success 'who gave a recipe is told its lines' '
	cd small &&
	test_expect_code 128 git bisectx run --good=c1 -e "build test ! -f broken" \
		-e "test ../check.sh" 2>err &&
	test_grep "write .build --skip-on-error." err &&
	test_grep ! -e "--skip-on-build-error" err &&
	git bisectx reset
'

test_expect_success 'nobody is told --auto-fixup when the bad end does not build' '
	cd small &&
	test_expect_code 128 git bisectx run --good=c1 --bad=c7 \
		--build="test ! -f broken" -- ../check.sh 2>err &&
	test_grep "^hint: the bad end does not build" err &&
	test_grep ! -e "--auto-fixup" -e "--skip-on" err &&
	git bisectx reset &&
	eval "git bisectx run --good=c1 --bad=c7 $(sed -n "s/^hint:   //p" err)" >out 2>err &&
	test_culprit c4 out &&
	test_expect_code 128 git bisectx probe --build=false -- true 2>err &&
	test_grep ! -e "--auto-fixup" err
'

# last_number_is_count <file>
last_number_is_count () {
	sed -n "s/^\[\([0-9]*\)\].*/\1/p" "$1" >"$TMPDIR/numbers" &&
	test_seq 1 "$(sed -n "s/ probes, .*//p" "$1")" >"$TMPDIR/expect" &&
	test_cmp "$TMPDIR/expect" "$TMPDIR/numbers"
}

# paste_hint <file>: run the command that its hint ends with.
paste_hint () {
	sed -n "s/^hint:   git/git/p" "$1" >"$TMPDIR/pasted" &&
	test_grep bisectx "$TMPDIR/pasted" &&
	sh "$TMPDIR/pasted"
}

test_expect_success 'a failed test is quoted, and rows are numbered and plain' '
	write_script go.sh <<-\END &&
	for n in 1 2 3 4 5 6
	do
		test "$(cat n)" != 9 -a $n != 1 && continue
		echo "--- FAIL: TestThatHasAVeryLongNameOfItsOwn$n (0.00s)"
		echo "    a_test.go:7: always wrong"
	done
	test ! -f bug || printf "%s\n" "--- FAIL: TestAdd (0.00s)" "    a_test.go:5: got 6"
	printf "FAIL\nFAIL\tex.com/a\t0.01s\n?   \tex.com/b\t[no test files]\nFAIL\n"
	exit 1
	END
	cd small &&
	git bisectx run --no-select --good=c1 -- ../go.sh >out 2>err &&
	test_culprit c6 out &&
	test_grep "| .*FAIL: TestAdd" err &&
	test_grep "| .*got 6" err &&
	test_grep ! "no test files" err &&
	test_grep "^hunting 7 tests: .\{1,60\}$" err &&
	test_grep "good, others fail" err &&
	last_number_is_count err &&
	test_expect_code 1 git bisectx probe -- \
		sh -c "echo wrong sum; seq -f \"case %g\" 3; echo ====; false" 2>err &&
	test_grep "| wrong sum" err &&
	test_grep ! "| ====" err
'

test_expect_success 'the run of only the hunted tests has a number' '
	mkdir bin &&
	cp go.sh bin/go &&
	cd small &&
	PATH=$TRASH_DIRECTORY/bin:$PATH git bisectx run --select --test=TestAdd \
		--good=c1 -- go test ./... >out 2>err &&
	test_grep "^\[2\] .* hunted tests only  bad" err &&
	last_number_is_count err
'

test_expect_success 'each kind of failed build is quoted once' '
	write_script build.sh <<-\END &&
	n=$(cat n)
	test -f broken || exit 0
	test $n -lt 6 && echo "a.c:$n: error: no type" || echo "b.c:$n: error: no member"
	seq -f "note %g" 20
	exit 1
	END
	cd small &&
	test_expect_code 2 git bisectx run --good=c1 --build=../build.sh \
		-- ../check.sh >out 2>err &&
	test_equal 4 "$(grep -c " skip " err)" &&
	test_equal 1 "$(grep -c "| a.c:.: error: no type" err)" &&
	test_equal 1 "$(grep -c "| b.c:.: error: no member" err)" &&
	last_number_is_count err
'

test_expect_success 'a hint to search what is left gets further, or is not given' '
	git init mended &&
	cd mended &&
	test_commit start &&
	test_commit breaks state broken &&
	test_commit culprit bug &&
	test_commit mends state fine &&
	test_commit end &&
	test_expect_code 2 git bisectx run --good=start --build="! grep -s broken state" \
		--skip-on-build-error -- test ! -f bug >out 2>err &&
	paste_hint err >out &&
	test_culprit culprit out &&
	test_expect_code 2 git bisectx run --good=start -- sh -c \
		"grep -s broken state && echo cannot open db && exit 1; test ! -f bug || { echo wrong sum; exit 2; }" >out 2>err &&
	test_grep "same bug?" err &&
	paste_hint err >out &&
	test_culprit breaks out &&
	cd ../small &&
	test_expect_code 2 git bisectx run --good=c1 --auto-fixup \
		--build="test ! -f broken" -- ../check.sh >out 2>err &&
	test_grep ! -e "what is left" -e "may open" err
'

test_expect_success 'a run that takes far longer than the others is mentioned once' '
	cd small &&
	git bisectx run --no-confirm --good=c1 -- sh -c \
		"test \$(cat n) != 6 || for s in \$(seq 30); do grep -q hangs err || sleep 1; done; test ! -f bug" >out 2>err &&
	test_equal 1 "$(grep -c "^test has run for .*; log: .bisect/.*test.log" err)" &&
	test_grep -e --timeout err
'

test_done
