#!/bin/sh

test_description='reading the output of a runner with 100,000 failing tests'

. ./perf-lib.sh

# failures <n>: as Go prints them.
failures () {
	awk -v n="$1" 'BEGIN {
		for (i = 0; i < n; i++)
			printf "--- FAIL: TestSumOf%dNumbers (0.00s)\n    calc_test.go:%d: got 6, want 5\n", i, i
		print "FAIL\nFAIL\texample.com/calc\t1.5s"
	}'
}

test_expect_success 'setup' '
	test_history --bug=2 . 2 &&
	failures 100000 >many &&
	failures 1000000 >more
'

test_expect_success 'ten times the failures take ten times as long, in the same memory' '
	perf_measure --runs=3 \
		"git bisectx probe -- sh -c \"cat more; false\" >out 2>err; test \$? = 1" \
		"git bisectx probe -- sh -c \"cat many; false\" >out 2>err; test \$? = 1" &&
	perf_time_ratio_at_most 12 &&
	perf_memory_at_most 8
'

test_expect_success 'a search finds the commit, with records of a bounded size' '
	git bisectx run --good=c1 -- sh -c "test ! -f bug || { cat many; false; }" >out 2>err &&
	test_culprit c2 out &&
	grep -rh "^verdict .*verdict=bad" .git/bisectx | head -n 1 >record &&
	test_grep " cutoff=" record &&
	perf_check "bytes in a record" "$(($(wc -c <record)))" "<=" 100000
'

test_expect_success 'output of no runner costs little more than under "run"' '
	awk "BEGIN {
		for (i = 0; i < 1000000; i++)
			printf \"2024-05-10 12:%02d INFO [worker %d] request %8d handled in %3d ms\\n\",
				i % 60, i % 8, i, i % 900
	}" >log &&
	perf_measure \
		"git bisectx probe -e \"test cat log log log log\" >out 2>err" \
		"git bisectx probe -e \"run cat log log log log\" -e good >out 2>err" &&
	perf_time_ratio_at_most 1.5
'

test_done
