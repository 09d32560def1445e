#!/bin/sh

test_description='a person as the judge, without a terminal: exit 4 and "answer"'

. ./test-lib.sh

# What the log of the open question in "out" says: good or bad.
truth () {
	cat "$(test-json out log)"
}

# answer <exit code> <word>...
answer () {
	expected=$1
	shift
	test_expect_code "$expected" git bisectx answer --json "$@" >out 2>err
}

# answer_all [<question to get wrong>]: go on until the result is in "out".
answer_all () {
	asked=0
	while test "$(test-json out outcome)" = waiting
	do
		asked=$((asked + 1))
		word=$(truth) || return 1
		case $asked:$word in
		"$1:good") word=bad ;;
		"$1:bad") word=good ;;
		esac
		test $asked -le 40 || return 1
		git bisectx answer --json "$word" >out 2>err || :
	done
}

start () {
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	test_expect_code 4 git bisectx run --json --good=c1 "$@" >out 2>err
}

test_expect_success 'setup' '
	test_history --bug=11 --broken=5-6 repo 17 &&
	git -C repo config core.excludesFile "$PWD/ignored" &&
	test_write_lines out err built >ignored &&
	look=$PWD/look &&
	write_script look <<-\EOS
	if test -f bug; then echo bad; else echo good; fi
	EOS
'

test_expect_success 'the search waits, and names the commit and its log' '
	start --ask -- "$look" &&
	test_json out outcome=waiting "commit=$(git rev-parse HEAD)" culprit=null \
		exit_status=0 second_look=false &&
	test_equal good "$(truth)" &&
	test_expect_code 4 git bisectx answer >out 2>err &&
	test_grep "^waiting for an answer on .* (commit 9)$" out &&
	test_grep "^log: .bisect/.*ask.log$" out &&
	test_grep "^hint: .*git bisectx answer (good | bad | skip)" err &&
	test_grep ! "^error" err &&
	git bisectx status >out &&
	test_grep "waiting for an answer on" out &&
	git bisectx status --json >out &&
	test_json out outcome=waiting "commit=$(git rev-parse HEAD)"
'

test_expect_success 'answers reach the culprit, with one second look at it and at its parent' '
	test_save_state repo &&
	start --ask -- "$look" &&
	answer_all &&
	test_json out outcome=found "culprit=$(git rev-parse c11)" "probes.#=6" \
		probes.4.purpose=confirm "probes.4.commit=$(git rev-parse c11)" \
		probes.5.purpose=confirm "probes.5.commit=$(git rev-parse c10)" \
		confirmation.rebuild=none confirmation.runs=1 &&
	test_state_is_unchanged
'

test_expect_success 'a slip at any question is found, and blames nobody' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	for slip in 1 2 3 4 5 6
	do
		test_expect_code 4 git bisectx run --json --ask --good=c1 -- "$look" >out 2>err &&
		answer_all $slip &&
		test_json out "culprit=$(git rev-parse c11)" || return 1
	done
'

test_expect_success 'undo goes back one answer at a time, in the marks too' '
	start --ask -- "$look" &&
	first=$(test-json out commit) &&
	answer 128 undo &&
	test_grep "no answer to take back" err &&
	answer 4 bad &&
	second=$(test-json out commit) &&
	answer 4 good &&
	answer 4 undo &&
	test_json out "commit=$second" &&
	answer 4 undo &&
	test_json out "commit=$first" &&
	test_equal "$(git rev-parse c17)" "$(git rev-parse refs/bisect/bad)" &&
	test_must_fail git rev-parse -q --verify "refs/bisect/good-$second" &&
	answer_all &&
	test_json out "culprit=$(git rev-parse c11)"
'

test_expect_success 'skip declines the second looks, and so does --no-confirm' '
	start --ask -- "$look" &&
	while test "$(test-json out second_look)" = false
	do
		answer 4 "$(truth)" || return 1
	done &&
	answer 0 skip &&
	test_json out "culprit=$(git rev-parse c11)" confirmation=null &&
	test_expect_code 4 git bisectx run --json --no-confirm --ask --good=c1 -- "$look" >out &&
	answer_all &&
	test_json out "culprit=$(git rev-parse c11)" "probes.#=4" confirmation=null
'

test_expect_success 'an end that is contradicted gets a second look, and no repeats' '
	start --bad=c10 --ask -- "$look" &&
	answer_all &&
	test_json out outcome=no-transition &&
	test $asked -le 6
'

test_expect_success 'so without a good end' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	test_expect_code 4 git bisectx run --json --ask --bad=c17 -- "$look" >out 2>err &&
	answer_all &&
	test_json out "culprit=$(git rev-parse c11)" &&
	test_expect_code 4 git bisectx run --json --ask --bad=c10 -- "$look" >out 2>err &&
	answer 3 good
'

test_expect_success 'the answer on a revert is no second opinion on the bad end' '
	test_history --bug=3 short 3 &&
	cd short &&
	test_expect_code 4 git bisectx run --json --check-revert --ask --good=c1 -- "$look" >out &&
	while test "$(test-json out outcome)" = waiting
	do
		git bisectx answer --json "$(truth)" >out 2>>err || test $? = 4 || return 1
	done &&
	test_json out "culprit=$(git rev-parse c3)" confirmation.runs=1 &&
	test_grep "revert.*passes" out &&
	test_grep ! slip err
'

test_expect_success 'nobody is asked about a commit that does not build' '
	start --bad=c9 -e "build --skip-on-error test ! -f broken" -e "ask cat n" &&
	test_json out probes.0.verdict=skip &&
	test "$(truth)" -ne 5 &&
	test "$(truth)" -ne 6
'

test_expect_success 'the terms of a bisection are the answers' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	git bisect start --term-old=fast --term-new=slow c17 c1 &&
	test_expect_code 4 git bisectx run --ask 2>err &&
	test_grep "(fast | slow | skip)" err &&
	answer 128 good &&
	test_grep "^hint: say fast, slow, skip or undo" err &&
	answer 4 fast &&
	test_json out probes.0.verdict=good exit_status=null
'

test_expect_success 'answer keeps --worktree and --no-reset, from any directory' '
	start --worktree --no-reset --ask -- "$look" &&
	test_path_is_file "$(test-json out directory)/n" &&
	mkdir sub &&
	test_when_finished "rmdir repo/sub" &&
	(cd sub && test_expect_code 4 git bisectx answer --json good >../out) &&
	answer_all &&
	test_json out "culprit=$(git rev-parse c11)" &&
	test_equal main "$(git branch --show-current)" &&
	git bisect log >/dev/null
'

test_expect_success 'an answer for another commit is refused, and a repeated one is harmless' '
	start --ask -- "$look" &&
	first=$(test-json out commit) &&
	answer 128 good c3 &&
	test_grep "the question is about .*, not .c3." err &&
	answer 4 good "$first" &&
	second=$(test-json out commit) &&
	answer 4 good "$first" &&
	test_json out "commit=$second" &&
	answer 128 bad "$first"
'

test_expect_success 'a KILL after any answer loses none' '
	start -e "build test ! -f ../armed || test-fifo pause here" -e "ask \"$look\"" &&
	for question in 1 2 3 4 5
	do
		word=$(truth) &&
		commit=$(test-json out commit) &&
		: >../armed &&
		test_start git bisectx answer "$word" "$commit" >out 2>err &&
		test_await_pause here &&
		test_kill &&
		rm ../armed &&
		answer 128 "$word" &&
		test_grep "no question is waiting" err &&
		answer 4 "$word" "$commit" || return 1
	done &&
	answer 0 "$(truth)" &&
	test_json out "culprit=$(git rev-parse c11)" "probes.#=6"
'

test_expect_success 'a command that fails or times out is no verdict' '
	start -e "ask --timeout=100ms test-fifo pause never" &&
	test_json out outcome=waiting &&
	test_expect_code 4 git bisectx run -e "ask exit 3" >out &&
	test_grep "^the command ended with exit 3" out
'

test_expect_success 'mistakes are named' '
	cd repo &&
	answer 128 good &&
	test_json out outcome=aborted &&
	test_grep "no search is open" err &&
	test_expect_code 128 git bisectx probe --ask 2>err &&
	test_grep "needs a person, and there is no terminal" err &&
	test_expect_code 128 git bisectx run --good=c1 -e ask -e "test true" 2>err &&
	test_grep "never runs, since the .ask. on line 1" err &&
	test_expect_code 128 git bisectx run --good=c1 -e "measure true" -e ask 2>err &&
	test_grep "needs --max or --min" err &&
	test_expect_code 129 git bisectx run --ask --fail-pattern=x true 2>err &&
	test_grep "cannot go with .--ask." err
'

test_done
