#!/bin/sh

test_description='status and history'

. ./test-lib.sh

short () {
	git rev-parse "$1" | cut -c1-10
}

# A search that waits in its second probe.
start_search () {
	test_start git bisectx run --good=c1 \
		-e "test grep -qx 8 n || test-fifo pause here; test ! -f bug" &&
	test_await_pause here
}

list_git_dir () {
	find .git -type f -exec cksum {} + | sort
}

test_expect_success 'setup' '
	test_history --bug=5 repo 8
'

test_expect_success 'outside a repository, and with stray words' '
	for command in status history
	do
		test_expect_code 128 git bisectx $command --json >out 2>err &&
		test-json out reason >actual &&
		test_grep repository actual &&
		test_expect_code 129 git bisectx $command stray || return 1
	done
'

test_expect_success 'before any search, they say so and make nothing' '
	cd repo &&
	git bisectx status >../out &&
	test_grep "^no search is open" ../out &&
	git bisectx status --json >../out &&
	test_json ../out state=none outcome=null &&
	git bisectx history >../out &&
	test_must_be_empty ../out &&
	git bisectx history --json >../out &&
	test_json ../out "searches.#=0" &&
	test_path_is_missing .git/bisectx .bisect
'

test_expect_success 'while a search runs' '
	cd repo &&
	start_search &&
	list_git_dir >../expect &&
	git bisectx status >../out &&
	test_grep "^running (process [0-9]*): 7 of 7 commits left" ../out &&
	test_grep "^  now  *$(short HEAD) " ../out &&
	test_grep "^  log  *.bisect/$(short HEAD)/" ../out &&
	test_grep "^\[1\]  $(short c8) .* commit 8 .* bad " ../out &&
	git bisectx status --json >../out &&
	test_json ../out state=running outcome=open left=7 commits=7 "probes.#=1" \
		"running.0.commit=$(git rev-parse HEAD)" running.0.verdict=null \
		running.0.steps.0.state=running &&
	test_process_is_alive "$(test-json ../out pid)" &&
	git bisectx history >../out &&
	test_grep "running: 7 of 7" ../out &&
	list_git_dir >../actual &&
	test_cmp ../expect ../actual &&
	test_interrupt
'

test_expect_success 'after Ctrl-C' '
	cd repo &&
	git bisectx status >../out 2>../err &&
	test_grep "^stopped: interrupted, with 7 of 7" ../out &&
	test_grep "^\[2\] .* interrupted" ../out &&
	test_grep "git bisectx reset" ../err &&
	git bisectx status --json >../out &&
	test_json ../out state=stopped outcome=interrupted pid=null
'

test_expect_success 'after kill -9, nothing is said to run' '
	cd repo &&
	start_search &&
	test_kill &&
	git bisectx status >../out &&
	test_grep "^stopped: " ../out &&
	test_grep "^\[3\] .* died" ../out &&
	git bisectx status --json >../out &&
	test_json ../out state=stopped "running.#=0"
'

test_expect_success 'after git bisect reset, and under a new bisection' '
	cd repo &&
	git bisect reset &&
	git bisectx status >../out &&
	test_grep "abandoned, since its bisection was reset" ../out &&
	git bisect start c8 c2 &&
	git bisectx status --json >../out &&
	test_json ../out state=reset outcome=abandoned left=null &&
	git bisectx reset
'

test_expect_success 'status shows the last search; history all, newest first' '
	cd repo &&
	git bisectx run --good=c2 --bad=c7 --json -- test ! -f bug >../run &&
	git bisectx status >../out &&
	test_grep "the last one: $(short c5) is the first bad commit" ../out &&
	git bisectx status --json >../out &&
	test_json ../out state=over outcome=found "culprit=$(git rev-parse c5)" &&
	fingerprint=$(test-json ../out fingerprint | cut -c1-8) &&
	runs=$(test-json ../run runs) &&
	git bisectx history >../out &&
	test_line_count = 2 ../out &&
	test_grep "^2   [0-9-]* [0-9:]*  $(short c2)\.\.$(short c7) (5 commits)  recipe $fingerprint  found: $(short c5) .* $runs runs" ../out &&
	git bisectx history --json >../out &&
	test_json ../out searches.0.outcome=found "searches.0.runs=$runs" \
		"searches.0.good.0=$(git rev-parse c2)" searches.1.outcome=abandoned &&
	test "$(test-json ../out searches.0.fingerprint)" != \
		"$(test-json ../out searches.1.fingerprint)"
'

test_expect_success 'a damaged or newer journal hides no other' '
	cd repo &&
	past=.git/bisectx/history &&
	sed "3s/./?/" $past/00000001 >$past/00000003 &&
	sed "1s/1/999/" $past/00000001 >$past/00000004 &&
	git bisectx history >../out &&
	test_line_count = 4 ../out &&
	test_grep "^3   unreadable: .*00000003" ../out &&
	git bisectx history --json >../out &&
	test_json ../out searches.0.state=unreadable searches.1.state=unreadable \
		searches.2.outcome=found &&
	git bisectx status --json >../out 2>../err &&
	test_json ../out outcome=found &&
	test_grep "^warning: leaving out" ../err
'

test_expect_success 'a damaged open search is an error, not the last search' '
	cd repo &&
	cp .git/bisectx/history/00000003 .git/bisectx/journal &&
	test_expect_code 128 git bisectx status --json >../out &&
	test_json ../out state=unreadable &&
	git bisectx history >../out &&
	test_line_count = 5 ../out
'

test_expect_success 'a search whose commits are gone is still shown' '
	git init empty &&
	mkdir -p empty/.git/bisectx/history &&
	cp repo/.git/bisectx/history/00000002 empty/.git/bisectx/history &&
	git -C empty bisectx status >out 2>err &&
	test_grep "^$(git -C repo rev-parse c5) is the first bad commit\$" out &&
	test_must_be_empty err
'

test_done
