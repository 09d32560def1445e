#!/bin/sh

test_description='a whole search with a trivial test, against git bisect run

PERF_GRAPH names a graph file to use as the large history.'

. ./perf-lib.sh

# race <runs> <the number of the culprit>: each side starts and ends on main.
race () {
	good=$(test_commit_id 1) &&
	culprit=$(test_commit_id "$2") &&
	perf_measure --runs="$1" "
		git bisectx run --no-confirm --good=$good -- test ! -f bug >../ours
	" "
		git bisect start main $good &&
		git bisect run test ! -f bug >../theirs &&
		git bisect reset
	" &&
	test_culprit "$culprit" ../ours &&
	test_grep "^$culprit is the first" ../theirs
}

test_expect_success '1,024 linear commits' '
	test_history --no-tags --bug=700 linear 1024 &&
	cd linear &&
	race 15 700 &&
	perf_time_ratio_at_most 1.9
'

# Once, since git needs minutes here.
test_expect_success "${PERF_GRAPH:-75,000 commits with 20,000 merges}" '
	test_history --no-tags --bug=50000 --merges=20000 --graph="${PERF_GRAPH-}" \
		large 75000 &&
	cd large &&
	race 1 50000 &&
	perf_time_ratio_at_most 0.25
'

test_expect_success 'memory in that search' '
	found=$(sed -n "1s/ .*//p" ours) &&
	test_equal "$(cd large && test_commit_id 50000)" "$found" &&
	perf_memory_at_most 64
'

test_done
