#!/bin/sh

test_description='how soon guide answers on a large history

PERF_GRAPH names a graph file to use as that history.'

. ./perf-lib.sh

test_expect_success 'against git log -1 and a list of the span that it covers' '
	test_history --no-tags --merges=20000 --graph="${PERF_GRAPH-}" large 75000 &&
	cd large &&
	git bisect start main &&
	git bisectx guide --json >out &&
	oldest=$(test-json out further.3.commit) &&
	perf_measure --runs=31 "git bisectx guide >out" \
		"git log -1 >expect && git rev-list --first-parent $oldest..main >expect" &&
	test_grep "2 months" out &&
	perf_time_ratio_at_most 3
'

test_done
