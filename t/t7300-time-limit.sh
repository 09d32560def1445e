#!/bin/sh

test_description='--time-limit ends with the best so far, and the command goes on'

. ./test-lib.sh

# Run git bisectx with a limit that has always passed, until it is done. Leave
# the number of commands in $rounds.
in_rounds () {
	rounds=0 &&
	command=$1 &&
	shift &&
	while rounds=$((rounds + 1)) && test $rounds -le 100
	do
		git bisectx "$command" --time-limit=0.001ms "$@" >out 2>err
		case $? in
		0) return 0 ;;
		2) test_grep "^hint: the same command goes on" err || return 1 ;;
		*) return 1 ;;
		esac
	done
	test_fail "it never got to the end" err
}

test_expect_success 'setup' '
	test_seq 1 16 >lines &&
	test_history --file=old:4- --bug=9 --file=more:9- --file=most:9- repo 12 &&
	write_script logged <<-\EOF
	cat n >>"$TRASH_DIRECTORY/log"
	test ! -f bug
	EOF
'

test_expect_success 'a limit must be a time' '
	for limit in soon 0 -1m
	do
		test_expect_code 129 git bisectx reduce --time-limit=$limit lines -- false 2>err &&
		test_grep "takes a time such as" err || return 1
	done
'

test_expect_success 'reduce hands over the best so far' '
	test_expect_code 2 git bisectx reduce --time-limit=0.001ms --json lines \
		-e "test ! grep -qx 3" >out 2>err &&
	test_json out outcome=narrowed essential=8 tried=3 &&
	test_grep "^warning: stopped at the time limit" err &&
	git bisectx reduce --time-limit=1h lines -e "test ! grep -qx 3" >out 2>err &&
	test_grep "^going on" err &&
	test_equal 3 "$(cat out)"
'

for options in --confirm=2 --no-confirm "-j2 --confirm=1"
do
	test_expect_success "reduce $options gets to the end in rounds" '
		in_rounds reduce $options lines \
			-e "test test \$(grep -c -x -e 3 -e 11) != 2" &&
		test_equal "3 11" "$(echo $(cat out))" &&
		test $rounds -gt 5
	'
done

test_expect_success 'old verdicts are not trusted, even under --no-confirm' '
	echo 3 >wanted &&
	set -- --no-confirm lines -e "test ! grep -qxf wanted" &&
	test_expect_code 2 git bisectx reduce --time-limit=0.001ms "$@" &&
	echo 11 >wanted &&
	git bisectx reduce "$@" >out 2>err &&
	test_grep "no longer hold" err &&
	test_equal 11 "$(cat out)"
'

test_expect_success 'the runs of a flaky test are kept, and that it is flaky' '
	write_script wavers <<-\EOF &&
	echo >>count
	! grep -qx 5 && test $(($(wc -l <count) % 3)) != 0
	EOF
	test_expect_code 2 git bisectx reduce --max-runs=70 lines wavers 2>err &&
	test_grep "is flaky" err &&
	git bisectx reduce lines wavers >out 2>err &&
	test_grep "^going on" err &&
	test_grep ! -e "is flaky" -e "no longer hold" err &&
	test_equal 5 "$(cat out)"
'

test_expect_success 'a walk states its cost, and leaves nothing open' '
	cd repo &&
	test_save_state &&
	test_expect_code 2 git bisectx walk --time-limit=0.001ms --good=c1 \
		--json ../logged >out 2>err &&
	test_grep "^expect 11 more probes (about .*s)" err &&
	test_json out outcome=narrowed "commits.#=1" &&
	test_state_is_unchanged
'

test_expect_success 'it goes on in ever smaller steps, and probes nothing twice' '
	cd repo &&
	set -- --good=c1 ../logged &&
	test_expect_code 2 git bisectx walk --time-limit=0.001ms "$@" &&
	test_expect_code 2 git bisectx walk --time-limit=0.001ms "$@" >out &&
	test_grep "^1. good to bad in the 5 commits of " out &&
	git bisectx walk "$@" >out &&
	test_grep "^1. good to bad at .*(commit 9)" out &&
	test_line_count = 12 ../log &&
	test_state_is_unchanged
'

test_expect_success 'a walk of other ends starts anew' '
	cd repo &&
	test_expect_code 2 git bisectx walk --time-limit=0.001ms --good=c1 ../logged &&
	git bisectx walk --good=c8 --bad=c9 --json ../logged >out &&
	test_json out "probes.#=2"
'

for options in --confirm=1 "-j2 --no-confirm"
do
	test_expect_success "walk --refine $options gets to the end in rounds" '
		cd repo &&
		in_rounds walk $options --good=c1 --steps=1 --refine ../logged &&
		test_grep "^1. good to bad at .*(commit 9)" out &&
		test $rounds -gt 3 &&
		test_state_is_unchanged
	'
done

test_expect_success 'explain prints the best patch, and goes on to the earlier commit' '
	cd repo &&
	set -- --commit=c9 --good=c1 --confirm=1 -e "test test ! -f bug || test ! -f old" &&
	test_expect_code 2 git bisectx explain --time-limit=0.001ms "$@" >out 2>err &&
	test_grep "^expect about .* if 1 hunk matters" err &&
	test_grep "fewer may do" err &&
	test_grep "^+++ b/bug" out &&
	test_state_is_unchanged &&
	in_rounds explain --json "$@" &&
	test_json out essential=1 "partner=$(git rev-parse c4)" &&
	test $rounds -gt 3 &&
	test_state_is_unchanged
'

test_done
