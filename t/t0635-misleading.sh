#!/bin/sh

test_description='searches that a hurried recipe could lead to the wrong commit'

. ./test-lib.sh

CHANCE_FILE=$TRASH_DIRECTORY/chance
export CHANCE_FILE

# Enter a new history of $2 commits with the bug from $1 on.
enter_history () {
	bug=$1 commits=$2
	shift 2
	rm -rf repo chance &&
	test_history --bug="$bug" "$@" repo "$commits" &&
	cd repo || return
}

rare='test test ! -f bug || test-chance 90'

test_expect_success 'a bug that shows in a tenth of the runs, with --flaky' '
	enter_history 11 16 &&
	git bisectx run --flaky --json --good=c1 -e "$rare" >out &&
	test_json out outcome=found "culprit=$(git rev-parse c11)" &&
	test-json out confidence >actual &&
	test_grep "^0\.99" actual
'

test_expect_success 'without --flaky, it is found all the same' '
	enter_history 5 12 &&
	git bisectx run --good=c1 -e "$rare" >out 2>err &&
	test_culprit c5 out &&
	test_grep "flaky search" err
'

test_expect_success 'or, with too few runs to see it, --flaky is named' '
	enter_history 40 64 &&
	test_expect_code 3 git bisectx run --good=c1 \
		-e "test test ! -f bug || test-chance 99.99" >out 2>err &&
	test_must_be_empty out &&
	test_grep -e --flaky err
'

# Two objects that saw different headers disagree about a structure.
test_expect_success 'setup: a Makefile that knows no header dependencies' '
	test_write_lines "all: lib.o main.o" "lib.o: lib.c; cat header >lib.o" \
		"main.o: n; cat header >main.o" >Makefile &&
	echo wider >wider
'

# The user has built the good end, to see that it is one.
for numbers in '20 40' '45 12'
do
	header=${numbers% *} culprit=${numbers#* }
	test_expect_success "the header changes at $header, the bug comes at $culprit" '
		enter_history $culprit 64 --file=Makefile:1-:Makefile --file=lib.c:1- \
			--file=header:1- --file=header:$header-:wider &&
		git checkout c1 && make && git checkout main &&
		git bisectx run --good=c1 -e "build make" \
			-e "test cmp -s lib.o main.o && test ! -f bug" >out 2>err &&
		test_culprit c$culprit out &&
		{ test $header != 20 || test_grep "builds may be stale" err; }
	'
done

test_expect_success 'the first build leaves a file that fails every later one' '
	enter_history 23 37 &&
	test_save_state &&
	for option in "" --skip-on-error
	do
		git bisectx run --good=c1 -e "build $option test ! -e lock && : >lock" \
			-e "test test ! -f bug" >out 2>err &&
		test_culprit c23 out &&
		test_grep "later build starts from nothing" err &&
		rm lock || return 1
	done &&
	test_state_is_unchanged
'

test_expect_success 'another failure ends just before ours, or comes after it' '
	enter_history 17 40 &&
	write_script ../other <<-\EOS &&
	n=$(cat n)
	test "$n" -lt "$1" || test "$n" -gt "$2" || { echo "cannot open db"; exit 1; }
	test ! -f bug || { echo "wrong answer"; exit 1; }
	EOS
	for stretch in "2 15" "19 33"
	do
		git bisectx run --good=c1 ../other $stretch >out &&
		test_culprit c17 out || return 1
	done &&
	test_expect_code 2 git bisectx run --json --good=c1 ../other 9 16 >out &&
	test_json out candidates.#=9 "candidates.0=$(git rev-parse c9)" \
		"candidates.8=$(git rev-parse c17)"
'

test_expect_success 'a benchmark without a limit that times out from the culprit on' '
	enter_history 3 4 &&
	git bisectx run --good=c1 --confirm=1 -e "measure --value=([0-9]+) --timeout=1s \
		--on-timeout=bad test ! -f bug || test-fifo pause never; echo 100" >out &&
	test_culprit c3 out
'

test_expect_success 'set-up that fails on a stretch aborts, and the same command resumes' '
	enter_history 40 64 --broken=20-35 &&
	test_save_state &&
	test_write_lines "run test ! -f broken" "test cat n >>../tested; test ! -f bug" >../recipe &&
	test_expect_code 128 git bisectx run --good=c1 ../recipe >out 2>err &&
	test_must_be_empty out &&
	test_grep -e --skip-on-error err &&
	test_expect_code 128 git bisectx run --good=c1 ../recipe 2>err &&
	test_grep "going on with the open search" err &&
	test_line_count = 1 ../tested &&
	test_write_lines "run --skip-on-error test ! -f broken" "test test ! -f bug" >../recipe &&
	git bisectx run --good=c1 ../recipe >out &&
	test_culprit c40 out &&
	test_state_is_unchanged
'

# The first such build is tried a second time, from nothing.
test_expect_success 'a fixup that applies but does not cure gets one try a commit' '
	enter_history 26 32 --broken=9-22 &&
	test_save_state &&
	set -- --good=c1 -e "replace --if-needed broken broken patched" &&
	build="test ! -f broken || { echo \$(cat n broken) >>\"\$TRASH_DIRECTORY/tries\"; false; }" &&
	test_expect_code 128 git bisectx run "$@" -e "build $build" \
		-e "test test ! -f bug" 2>err &&
	test_grep -e --skip-on-error err &&
	test_write_lines "17 broken" "17 patched" "17 broken" "17 patched" >expect &&
	test_cmp expect ../tries &&
	rm ../tries &&
	git bisectx run "$@" -e "build --skip-on-error $build" -e "test test ! -f bug" >out &&
	test_culprit c26 out &&
	test_grep patched ../tries &&
	grep patched ../tries | sed 1d | sort | uniq -d >actual &&
	test_must_be_empty actual &&
	test_state_is_unchanged
'

test_done
