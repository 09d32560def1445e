#!/bin/sh

test_description='flaky tests on 1,024 simulated commits

The cost is counted in runs of the test. The baselines are a bisection that
runs each commit once, as git does, and one that is told both failure rates.'

. ./sim-lib.sh

# check <method> <the cost of a build> <the most that a search may cost>
check () {
	what="$good to $bad, $1, a build costs $2" &&
	told='no baseline can find that nothing changed' &&
	if test "$good" != "$bad"
	then
		simulate sim-flaky "$trials" told "$good" "$bad" "$2" 1 &&
		told="told the rates: $cost"
	fi &&
	simulate sim-flaky "$trials" once "$good" "$bad" "$2" 1 &&
	once=$wrong &&
	simulate sim-flaky "$trials" "$1" "$good" "$bad" "$2" 1 &&
	perf_check "$what: wrong %" "$wrong" '<=' 0.5 \
		"right $right; one run a commit: $once wrong" &&
	perf_check "$what: cost" "$cost" '<=' "$3" \
		"$runs runs, $builds builds; $told"
}

# The rates, then the limits in the order of the checks.
while read -r good bad free dear default
do
	test_expect_success "failures go from $good to $bad" "
		check flaky 0 $free &&
		check flaky 20 $dear &&
		check default 20 $default
	" </dev/null
done <<\EOF
0    1   23.1  295    297
0    0.5 86.9  398.2  594
0    0.3 156.2 519.2  706.2
0    0.1 541.2 940.5  1054.9
0.05 1   27.5  304.7  340
0.1  0.6 139.7 534.6  691.9
0.2  0.8 108.9 480.7  608.3
0.1  0.1 999.9 2110.9 2263.8
EOF

test_done
