#!/bin/sh

test_description='judging a number'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"

value='--value="n=([^ ]*)"'

test_expect_success 'setup' '
	test_history . 1
'

test_expect_success 'the last match is held against the limits' '
	probe 0 "measure $value --max=5 echo n=9; echo n=8 n=5; echo end" &&
	test_json out value=5 &&
	probe 1 "measure $value --max=1k echo n=1025" &&
	reason_has "1025, above --max=1024" &&
	probe 1 "measure $value --min=0 echo n=-0.5" &&
	step_has 0 value=-0.5
'

test_expect_success 'numbers as tools print them' '
	probe 0 "measure $value --min=1 echo n=1,234,567" &&
	step_has 0 value=1234567 &&
	probe 0 "measure $value --min=1 echo n=1.5e3" &&
	step_has 0 value=1500 &&
	for number in 1,5 0,125 1234,567
	do
		probe 0 "measure $value --min=0.1 echo n=$number" &&
		step_has 0 "value=${number%,*}.${number#*,}" || return 1
	done
'

test_expect_success 'the median counts, and warm-up does not' '
	test_write_lines n=999 n=1 n=100 n=3 >values &&
	probe 0 "measure $value --max=3 --runs=3 --warmup=1 echo >>trace; sed -n \$((\$(wc -l <trace)))p values" &&
	step_has 0 value=3 runs=3
'

test_expect_success 'wall time is the median of five runs' '
	probe 0 "measure --max=1h true" &&
	step_has 0 runs=5 &&
	probe 1 "measure --max=0.001ms true"
'

test_expect_success '--cpu counts work, in children too, and not waiting' '
	write_script work <<-\EOF &&
	awk "BEGIN { for (i = 0; i < 3000000; i++) n += i }" &&
	echo done
	EOF
	probe 1 "measure --cpu --runs=1 --max=20ms ./work" &&
	reason_has "of CPU time, above --max=20ms" &&
	probe 0 "build ./work" "measure --cpu --runs=1 --max=500ms sleep 1" &&
	probe 0 "measure --cpu --max=1h true" &&
	step_has 0 runs=5 &&
	test_must_fail git bisectx probe -e "measure --cpu $value --max=1 true" 2>err &&
	test_grep "cannot be used together" err
'

test_expect_success 'a value after a very long run of digits' '
	awk "BEGIN { while (i++ < 200000) printf 1; print \" x 7 ms\" }" >long &&
	probe 0 "measure --value=\"([0-9]+) ms\" --max=9 cat long" &&
	step_has 0 value=7
'

test_expect_success 'a run that fails, or gives no number, skips' '
	probe 125 "measure $value --max=5 echo n=1; false" &&
	probe 125 "measure $value --max=5 echo nothing" &&
	probe 125 "measure $value --max=5 echo n=nan" &&
	probe 125 "measure $value --max=5 echo n=1,5,7" &&
	probe 128 "measure --max=5 no-such-command"
'

test_expect_success 'a run that times out can be bad' '
	probe 1 "measure --max=1h --timeout=10ms --on-timeout=bad $forever"
'

test_done
