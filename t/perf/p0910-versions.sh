#!/bin/sh

test_description='a search of a million versions'

. ./perf-lib.sh

test_expect_success 'against awk, which only reads them and looks for duplicates' '
	test_seq 1 1000000 >list &&
	perf_measure "git bisectx versions -q list -- test {} -lt 777777 >out" \
		"awk \"seen[\\\$0]++\" list" &&
	test_grep "^777777 is the first bad version" out &&
	perf_time_ratio_at_most 1.5 &&
	perf_memory_at_most 128
'

test_done
