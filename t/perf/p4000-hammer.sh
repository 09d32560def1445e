#!/bin/sh

test_description='hammer, beside xargs -P'

. ./perf-lib.sh

test_expect_success 'setup' '
	test_history . 1 &&
	test_seq 1 1000 >numbers
'

test_expect_success 'it catches a failure of 1 run in 500' '
	write_script rare <<-\EOF &&
	test $(($(od -An -N2 -tu2 /dev/urandom) % 500)) != 0
	EOF
	test_expect_code 1 git bisectx probe --json -e "hammer ./rare" >out &&
	test-json out steps.0.note | test_comment
'

# check_rate <our command> <the same for xargs>
check_rate () {
	perf_measure \
		"git bisectx probe -q -e 'hammer --jobs=2 --runs=1000 $1' >out" \
		"xargs -P 2 -n 1 $2 <numbers >out" &&
	set -- "$(perf_seconds ours)" "$(perf_seconds baseline)" &&
	perf_check 'rate ratio' "$(perf_calc "$2 / $1")" '>=' 0.7 \
		"1000 runs in $1 s against $2 s"
}

test_expect_success 'runs a second of a small script' '
	write_script small <<-\EOF &&
	cat n
	EOF
	check_rate ./small ./small
'

test_expect_success 'of a command line for the shell' '
	check_rate "cat n | cat" "sh -c \"cat n | cat\""
'

test_done
