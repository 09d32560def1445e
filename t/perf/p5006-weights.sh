#!/bin/sh

test_description='probes to the culprits that "Fixes:" trailers name

PERF_REPO names a clone, by its absolute path, whose commits have such trailers.
Each trailer gives one search, of a window of about 512 commits with the culprit
anywhere in it. The planner and the weights are the real ones; a commit is bad
if the culprit is among its ancestors, and nothing is built. The first
$PERF_TRIALS (100) trailers are also tried with other kinds of search.'

. ./perf-lib.sh

test_lazy_prereq PERF_REPO 'test -n "${PERF_REPO-}"'

# figure <row> (2 | 3 | 4): its searches, their mean cost, or the worst.
figure () {
	awk -v row="$1" -v column="$2" '$1 == row { print $column }' figures
}

# check <what> <row> <limit>
check () {
	perf_check "$1" "$(figure "$2" 3)" '<=' "$3" \
		"$(figure "$2" 2) searches; unweighed, $(figure "${2%-*}-unweighed" 3)"
}

test_expect_success PERF_REPO 'setup: search for each culprit' '
	git -C "$PERF_REPO" log --no-merges -E --grep="^Fixes: [0-9a-f]{7}" \
		--format="commit: %H%n%B" >messages &&
	awk "/^commit: / { fix = \$2 }
		/^Fixes: [0-9a-f]+( |\$)/ && length(\$2) >= 7 { print fix, \$2 }" \
		messages >pairs &&
	sim-fixes "$PERF_REPO" "${PERF_TRIALS:-100}" <pairs >figures &&
	test_comment <figures
'

test_expect_success PERF_REPO 'no suspect' '
	check "mean probes" plain-none 7.8
'

test_expect_success PERF_REPO 'no suspect, where the fix mends a source file of the culprit' '
	check "mean probes" plain-source 7.8
'

test_expect_success PERF_REPO 'the file that the fix changes most' '
	check "mean probes" plain-right 5.0
'

test_expect_success PERF_REPO 'a wrong file' '
	check "mean probes" plain-wrong 8.8
'

test_expect_success PERF_REPO 'the worst single search' '
	perf_check probes "$(grep ^plain figures | cut -d " " -f 4 | sort -n | tail -n 1)" "<=" 14
'

test_expect_success PERF_REPO 'weights help other searches too' '
	check "cost of a flaky search" flaky-none "$(figure flaky-unweighed 3)" &&
	check "rounds of three jobs" jobs-none "$(figure jobs-unweighed 3)" &&
	check "probes around skips" skips-none "$(figure skips-unweighed 3)"
'

test_expect_success PERF_REPO 'no exact search misses its culprit' '
	perf_check misses "$(awk "!/^flaky/ { n += \$5 } END { print n }" figures)" "<=" 0
'

test_done
