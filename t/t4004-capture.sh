#!/bin/sh

test_description='listening to a command, a log file and a serial port'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"

board='service --ready-pattern=ready test-pty port'

test_expect_success 'setup' '
	test_history . 1
'

test_expect_success 'it ends as soon as the verdict is certain' '
	probe 0 "capture --for=1h --pass-pattern=PASS echo \$\$ >pids; echo PASS; $forever" &&
	all_are_gone pids &&
	probe 1 "capture --for=1h --pass-pattern=PASS --fail-pattern=FAULT echo PASS; echo FAULT; $forever"
'

test_expect_success 'a prompt without a newline is heard' '
	probe 0 "capture --for=1h --pass-pattern=login: printf login:; $forever"
'

test_expect_success 'a source that outlives --for counts as exit 0' '
	probe 0 "capture --for=1s --fail-pattern=FAULT echo boot; $forever" &&
	probe 1 "capture --for=1s --pass-pattern=PASS echo boot; $forever"
'

test_expect_success 'one that dies undecided aborts' '
	probe 128 "capture --fail-pattern=FAULT echo boot" &&
	probe 128 "capture --pass-pattern=PASS echo no probe; exit 1" &&
	test_json out "message=no probe" &&
	probe 1 "capture --fail-pattern=FAULT echo FAULT; exit 1"
'

test_expect_success 'silence aborts, unless told otherwise' '
	probe 128 "capture --for=50ms --fail-pattern=FAULT trap \"echo bye\" TERM; $forever" &&
	reason_has "heard nothing" &&
	probe 125 "capture --for=10ms --on-silence=skip --pass-pattern=PASS $forever" &&
	probe 1 "capture --for=10ms --on-silence=bad --fail-pattern=FAULT $forever"
'

test_expect_success 'BISECTX_LOG is read, even if the logger replaces it' '
	probe 0 "capture --for=1h --pass-pattern=PASS echo PASS >\"\$BISECTX_LOG\"; $forever" &&
	step_log 0 &&
	test_grep PASS log &&
	write_script logger <<-\EOF &&
	echo first words >"$1"
	until grep -qr "^first words" .bisect; do :; done
	rm "$1"
	echo FAULT >"$1"
	EOF
	probe 1 "capture --for=1h --fail-pattern=FAULT ./logger \"\$BISECTX_LOG\"; $forever"
'

test_expect_success 'the banner of a logger is not the board' '
	probe 128 "capture --for=100ms --pass-pattern=PASS echo to \$BISECTX_LOG; $forever" &&
	reason_has "heard nothing"
'

test_expect_success 'a port is raw, and garbage around the line is ordinary' '
	printf "\377\0\033\376\003\004\023PASS\351\033[" >said &&
	probe 0 "$board" \
		"capture --serial=port --baud=9600 --for=1h --pass-pattern=PASS cat said >port.in"
'

test_expect_success 'the reset command is not listened to, and must succeed' '
	probe 128 "$board" \
		"capture --serial=port --for=100ms --pass-pattern=PASS echo PASS" &&
	reason_has "heard nothing" &&
	probe 128 "$board" \
		"capture --serial=port --for=1h --pass-pattern=PASS echo PASS >port.in; false" &&
	reason_has "exit 1"
'

test_expect_success 'a flash that outlasts --for finishes, and the new firmware is judged' '
	set -- "capture --serial=port --for=300ms --pass-pattern=PASS --fail-pattern=FAULT" &&
	probe 1 "$board" "$1 echo PASS >port.in; sleep 1; echo FAULT >port.in" &&
	probe 0 "$board" "$1 echo FAULT >port.in; sleep 1; echo PASS >port.in" &&
	probe 125 "$board" "$1 --timeout=500ms $forever"
'

test_expect_success 'a port that vanishes is opened again' '
	probe 1 "$board" \
		"capture --serial=port --for=1h --fail-pattern=FAULT echo \"!+FAULT\" >port.in"
'

test_expect_success 'one that stays away, or never was there, aborts' '
	probe 128 "$board" \
		"capture --serial=port --for=1s --pass-pattern=PASS printf \"boot\\n!\" >port.in" &&
	reason_has vanished &&
	probe 128 "capture --serial=absent --for=10ms --pass-pattern=PASS" &&
	reason_has "cannot open the serial port" &&
	probe 128 "capture --serial=n --pass-pattern=1"
'

test_done
