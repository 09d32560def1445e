#!/bin/sh

test_description='ten times the commits, probes or output cost at most twelve times as much

The time is that of the processor, in git and the steps too.'

. ./perf-lib.sh

# check_tenfold <runs> <n> <script>: with $n, and with ten times that.
check_tenfold () (
	perf_measure --runs="$1" "n=${2}0 && $3" "n=$2 && $3" &&
	set -- "$(perf_seconds ours 3)" "$(perf_seconds baseline 3)" \
		"$(perf_mebibytes ours)" "$(perf_mebibytes baseline)" &&
	perf_check 'time ratio' "$(perf_calc "$1 / $2")" '<=' 12 "$1 s against $2 s" &&
	perf_check 'memory ratio' "$(perf_calc "$3 / $4")" '<=' 12 "$3 MiB against $4 MiB"
)

# check_search <merges in 100 commits> <options>
check_search () {
	for n in 20000 200000
	do
		test -d "$1-$n" ||
		test_history --no-tags --bug=$((n * 2 / 3)) --merges=$((n * $1 / 100)) \
			"$1-$n" "$n" || return 1
	done &&
	check_tenfold 3 20000 "
		cd $1-\$n && good=\$(sed -n 's/^:1 //p' .git/marks) &&
		git bisectx run $2 --good=\$good -- test ! -f bug >../out
	" &&
	cd "$1-200000" &&
	test_culprit "$(test_commit_id 133333)" ../out
}

test_expect_success 'commits: a search of 20,000 and 200,000 in a line' '
	check_search 0
'

test_expect_success 'commits: the same with a merge in four' '
	check_search 25
'

test_expect_success 'commits: a flaky search of those' '
	check_search 25 --flaky
'

test_expect_success 'probes: a walk of 200 and 2,000' '
	test_history --bug=150 walk 2000 &&
	cd walk &&
	check_tenfold 1 200 "git bisectx walk --good=c1 --bad=c\$n -- test ! -f bug"
'

test_expect_success 'probes: 100 and 1,000 repeats of a culprit and its parent' '
	test_history --bug=5 repeats 8 &&
	cd repeats &&
	check_tenfold 1 100 "git bisectx run --good=c1 --confirm=\$n -- test ! -f bug"
'

test_expect_success 'probes: a reduction that stops at 200 and 2,000' '
	test_seq 1 5000 >input &&
	check_tenfold 1 200 "
		git bisectx reduce --max-runs=\$n input -e \"test test \\\$(wc -l) -lt 4000\"
		test \$? = 2
	"
'

test_expect_success 'output: 30 and 300 MB in lines, under a pattern' '
	test_history output 1 &&
	echo "test --fail-pattern=\"[a-w]+[0-9]\" dd if=/dev/zero bs=1000000 count=\$n |" \
		"tr \"\\\\0\" x | fold -b -w 79" >lines &&
	cd output &&
	check_tenfold 3 30 "export n && git bisectx probe ../lines"
'

test_expect_success 'output: the same in one line' '
	sed "s/| fold.*//" lines >line &&
	cd output &&
	check_tenfold 3 30 "export n && git bisectx probe ../line"
'

test_expect_success 'output: 20 and 200 KB of digits, or of matches, under --value' '
	cd output &&
	for unit in 11111111 "1 ms 12 "
	do
		for n in 2500 25000
		do
			awk -v n=$n -v unit="$unit" \
				"BEGIN { while (n--) printf unit; print \" x 7 ms\" }" >"../long-$n" ||
			return 1
		done &&
		echo "measure --value=\"([0-9]+) ms\" --runs=20 --max=9 cat ../long-\$n" >../value &&
		check_tenfold 3 2500 "export n && git bisectx probe ../value" || return 1
	done
'

test_done
