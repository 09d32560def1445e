#!/bin/sh

test_description='reduce shrinks a file to what fails'

. ./test-lib.sh

# reduce <argument>...: stdout goes to "out", and stderr to "err".
reduce () {
	git bisectx reduce "$@" >out 2>err
}

# result_is <line>...
result_is () {
	test_write_lines "$@" >expect &&
	test_cmp expect out
}

test_expect_success 'setup' '
	test_seq 1 200 >numbers &&
	write_script needs <<-\END
	# Fail if the candidate has each of these lines.
	cksum <"$BISECTX_INPUT" >>"${LOG:-/dev/null}"
	for line
	do
		grep -qx "$line" "$BISECTX_INPUT" || exit 0
	done
	exit 1
	END
'

test_expect_success 'one line of 200 takes 11 probes, and leaves no litter' '
	mkdir alone && cp numbers alone && cd alone &&
	git bisectx reduce --no-confirm numbers -- \
		env LOG=../log ../needs 137 >../out 2>../err &&
	test_equal "./.bisect ./numbers" "$(echo ./.b* ./*)" &&
	test_path_is_file .bisect/.gitignore &&
	test_path_is_missing .bisect/state/reduce &&
	cd .. &&
	result_is 137 &&
	test_line_count -le 11 log &&
	test_grep "^.numbers. has 200 lines, and fails" err &&
	test_grep "^expect about 11 probes (.*s) if 1 line matters" err &&
	test_grep "^1 of 200 lines" err
'

test_expect_success 'the candidate is in {} and on stdin, under its own name' '
	reduce --no-confirm numbers -- sh -c "
		test \"\${1##*/}\" = numbers && cmp - \"\$1\" || exit 126
		! grep -qx 7 \"\$1\"" - {} &&
	result_is 7
'

test_expect_success 'the result and its neighbours are confirmed' '
	reduce --json --confirm=2 -o result numbers needs 20 150 &&
	test_json out outcome=found total=200 essential=2 unit=line \
		kept.0.first=20 kept.1.last=150 &&
	test_equal $(($(test-json out tried) + 6)) "$(test-json out runs)" &&
	mv result out &&
	result_is 20 150
'

test_expect_success 'no candidate runs twice, with equal lines or several jobs' '
	test_write_lines a a b a a a b a c a a b >same &&
	for jobs in 1 3
	do
		: >log &&
		reduce --no-confirm -j $jobs same -- env LOG=log ./needs a b c &&
		result_is a b c &&
		sort log | uniq -d >twice &&
		test_must_be_empty twice || return 1
	done
'

test_expect_success 'words, paragraphs and bytes' '
	printf " one two\tthree\r\n\r\n \nfour\nfive\n\nsix" >text &&
	reduce --no-confirm --by=word text -e "test ! grep -q two" &&
	printf "two\t" >expect && test_cmp expect out &&
	reduce --no-confirm --by=paragraph text -e "test ! grep -q five" &&
	result_is four five "" &&
	reduce --no-confirm --by=byte text -e "test ! grep -q w.*h" &&
	printf wh >expect && test_cmp expect out
'

test_expect_success 'NULs, CRLF, invalid UTF-8 and a last line pass through' '
	printf "x\nA\0\377\r\ny\nB\303" >binary &&
	reduce binary -e "test test \"\$(tr -cd AB)\" != AB" &&
	printf "A\0\377\r\nB\303" >expect &&
	cmp expect out
'

test_expect_success 'an input may be a script, and stays executable' '
	test_write_lines "#!/bin/sh" true "exit 7" true >prog && chmod +x prog &&
	reduce prog --no-confirm -- {} &&
	result_is "exit 7"
'

test_expect_success 'a skip and a different failure keep the units' '
	write_script picky <<-\END &&
	./needs 90 && exit 0
	./needs 3 && exit 125
	./needs 5 && echo typo || echo crash
	exit 1
	END
	reduce --no-confirm numbers picky &&
	result_is 3 5 90 &&
	test_grep -e --any-failure err &&
	reduce --no-confirm --any-failure numbers picky &&
	result_is 3 90
'

test_expect_success 'a message may quote less and less of the input' '
	test_write_lines ant bee cat dog eel fox >animals &&
	reduce --no-confirm animals \
		-e "test ./needs dog || { echo cannot take \$(cat) here; false; }" &&
	result_is dog
'

test_expect_success 'the empty input may break in another way' '
	reduce --no-confirm numbers -e "test grep -q . || exit 2; ./needs 9" &&
	result_is 9
'

test_expect_success 'the wrong polarity stops at once' '
	test_expect_code 3 reduce --json numbers -- true &&
	test_json out outcome=no-transition runs=1 result=null &&
	test_grep "does not fail" err &&
	test_grep -e --bad-when=pass err &&
	test_expect_code 3 reduce numbers -- false &&
	test_must_be_empty out &&
	test_grep "the empty input fails too" err &&
	test_grep -e --in-place err
'

test_expect_success 'bad input' '
	: >empty &&
	test_expect_code 3 reduce empty -- false &&
	test_grep "is the same as the empty input" err &&
	test_expect_code 3 reduce --against=numbers numbers -- false &&
	test_grep "is the same as" err &&
	test_expect_code 128 reduce --json absent -- false &&
	test_json out outcome=aborted &&
	test_expect_code 128 reduce . -- false &&
	test_expect_code 128 reduce numbers -- ./mistyped &&
	ln -s numbers alias &&
	test_expect_code 128 reduce -o alias numbers needs 1 &&
	test_line_count = 200 numbers &&
	test_expect_code 128 reduce -o no/such numbers needs 1 &&
	dd if=/dev/null of=huge bs=1024 seek=1048577 2>err &&
	test_expect_code 128 reduce huge -- false &&
	test_grep "limit of 1 GiB" err &&
	rm huge &&
	test_expect_code 129 reduce --by=page numbers -- false &&
	test_expect_code 129 reduce --in-place -j 2 numbers -- false &&
	test_expect_code 129 reduce -- false
'

test_expect_success '--max-runs and Ctrl-C hand over the best so far' '
	test_seq 1 100 >expect &&
	test_expect_code 2 reduce --max-runs=3 numbers needs 70 &&
	test_cmp expect out &&
	test_start git bisectx reduce numbers -e \
		"test test \$(wc -l) != 50 || test-fifo pause here; ./needs 70" >out 2>err &&
	test_await_pause here &&
	test_interrupt &&
	test_cmp expect out &&
	test_grep "the best so far: 100 of 200" err
'

test_expect_success 'the same command goes on from its verdicts, until a reset' '
	set -- --confirm=1 numbers -- env LOG=log ./needs 70 &&
	: >log &&
	reduce "$@" &&
	whole=$(wc -l <log) &&
	: >log &&
	test_expect_code 2 reduce --max-runs=7 "$@" &&
	reduce "$@" &&
	result_is 70 &&
	test_line_count = $((whole + 2)) log &&
	test_expect_code 2 reduce --max-runs=7 "$@" &&
	git bisectx reset &&
	: >log &&
	reduce "$@" &&
	test_line_count = $((whole)) log
'

test_expect_success 'verdicts that no longer hold are dropped' '
	set -- --confirm=1 numbers -e "test ./needs \$(cat wanted)" &&
	echo 70 >wanted &&
	test_expect_code 2 reduce --max-runs=7 "$@" &&
	echo 170 >wanted &&
	reduce "$@" &&
	result_is 170 &&
	test_grep "no longer hold" err &&
	test_grep ! flaky err
'

test_expect_success 'a build is shared, unless it reads the input' '
	reduce --json --no-confirm --build=true numbers needs 33 &&
	test_json out builds=1 kept.0.first=33 essential=1 &&
	reduce --json --confirm=1 -j 2 --build=true numbers needs 33 &&
	test_json out builds=3 kept.0.first=33 essential=1 &&
	echo "cp \"\$BISECTX_INPUT\" built" >compile &&
	for build in "$(cat compile)" "sh compile"
	do
		reduce --no-confirm numbers -e "build $build" \
			-e "test ! grep -qx 44 built" &&
		result_is 44 || return 1
	done
'

test_expect_success 'a flaky test is told, or found by confirmation' '
	test_seq 1 16 >few &&
	CHANCE_FILE=$PWD/draws && export CHANCE_FILE &&
	reduce --json --flaky few -e "test ./needs 5 || test-chance 40" &&
	test_json out essential=1 kept.0.first=5 confidence=0.99 &&
	write_script wavers <<-\END &&
	echo >>count
	./needs 5 || test $(($(wc -l <count) % 3)) = 0
	END
	reduce few wavers &&
	result_is 5 &&
	test_grep "is flaky" err &&
	rm count &&
	test_expect_code 3 reduce --no-flaky few wavers &&
	test_must_be_empty out
'

test_expect_success 'a flaky failure keeps half of its rate, and both rates are said' '
	test_seq 1 4 >few &&
	write_script fades <<-\END &&
	grep -qx 2 "$BISECTX_INPUT" || exit 0
	runs=runs-$(tr -d "\n" <"$BISECTX_INPUT")
	echo >>$runs
	grep -qx 4 "$BISECTX_INPUT" && in8=7 || in8=3
	test $((($(wc -l <$runs) - 1) % 8)) -ge $in8
	END
	reduce --flaky few fades &&
	result_is 2 4 &&
	test_grep "failed in 16 of 18 runs, and the result in 32 of 36 runs" err
'

test_expect_success 'the empty input is said to fail only if it did' '
	test_seq 1 4 >few &&
	write_script first-run-only <<-\END &&
	test -e db || { : >db; exit 1; }
	END
	test_expect_code 3 reduce few first-run-only &&
	test_grep "failed in 1 of 300 runs" err &&
	test_grep ! "empty input" err &&
	test_must_be_empty out &&
	test_expect_code 3 reduce --flaky few -- false &&
	test_grep "empty input fails too in 40 of 40 runs" err
'

test_expect_success '--against gives a patch, of lines that stand side by side' '
	printf "a=1\r\nb=1\r\nc=1\r\ngone\r\nd=1" >good &&
	printf "a=2\r\nnew=1\r\nb=2\r\nc=2\r\nd=1\r\ne=2" >bad &&
	reduce --against=good bad \
		-e "test test \$(grep -c -e ^b=2 -e ^e=2) != 2" &&
	test_grep "^2 of 7 differences" err &&
	git apply --whitespace=nowarn out &&
	printf "a=1\r\nb=2\r\nc=1\r\ngone\r\nd=1\ne=2" >expect &&
	cmp expect good
'

test_expect_success 'braces that nothing will fill in get a warning' '
	test_write_lines a b >two &&
	test_expect_code 3 git bisectx reduce --build="cat {}" two -- false 2>err &&
	test_grep "^warning: .{}. is the candidate only" err &&
	test_grep "^hint: .*.build.*BISECTX_INPUT" err &&
	git bisectx reduce --build="find two -exec true {} +" two \
		-- sh -c "! grep b \"\$0\"" {} >out 2>err &&
	test_equal b "$(cat out)" &&
	test_grep ! warning err
'

test_done
