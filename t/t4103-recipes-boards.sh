#!/bin/sh

test_description='the shipped recipes for boards, against stand-ins for their tools

The "firmware" is the text that it prints. Each stand-in takes only the command
lines that its manual describes, and the first flash of each search fails.'

. ./test-lib.sh

export PORT="$TRASH_DIRECTORY/port"

# board <recipe> <what bad firmware prints> [<the script that is the board>]
board () {
	rm -rf repo flash flashes port &&
	echo "$2" >fault &&
	test_history --file=Makefile:1-:Makefile --file=says:1-:pass \
		--file=says:3-:fault repo 4 &&
	test_start test-uart port sh -c "test-fifo send on && ${3-./on-reset}" &&
	test-fifo receive on &&
	cd repo &&
	env PATH="$TRASH_DIRECTORY/bin:$PATH" \
		git bisectx run --good=c1 --no-confirm \
		"$SOURCE_DIRECTORY/contrib/recipes/$1.recipe" >out 2>err &&
	test_culprit c3 out &&
	test_line_count -eq 3 ../flashes
}

test_expect_success 'setup' '
	echo "self-test passed" >pass &&
	printf "all:\n\tmkdir -p build\n\tcp says build/firmware.%s\n" elf >Makefile &&
	printf "\tcp says build/firmware.hex\n" >>Makefile &&
	mkfifo reset &&
	write_script on-reset <<-\END &&
	# Held open for writing too, so that no writer going away ends it.
	while read -r _
	do
		cat flash
	done <>reset
	END

	mkdir bin &&
	write_script bin/write-flash <<-\END &&
	echo >>../flashes
	test "$(wc -l <../flashes)" -gt 1 && cp "$1" ../flash
	END
	write_script bin/JLinkExe <<-\END &&
	case $* in
	"-Device STM32F407VG -If SWD -Speed 4000 -AutoConnect 1 -NoGui 1 -ExitOnError 1 -CommandFile "*)
		write-flash "$(sed -n "s/^loadfile //p" "${14}")" ;;
	*) exit 2 ;;
	esac
	END
	write_script bin/JLinkRTTLogger <<-\END &&
	test "$*" = "-Device STM32F407VG -If SWD -Speed 4000 -RTTChannel 0 $9" &&
	echo "Searching for RTT Control Block...OK" &&
	cat ../flash >"$9" &&
	read -r _
	END
	write_script bin/openocd <<-\END &&
	case $* in
	"-f interface/stlink.cfg -f target/stm32f4x.cfg "*) shift 4 ;;
	"-f interface/cmsis-dap.cfg -f target/rp2040.cfg -c adapter speed 5000 "*) shift 6 ;;
	esac
	case $* in
	"-c program build/firmware.elf verify exit") write-flash build/firmware.elf ;;
	"-c init -c reset run -c shutdown") echo >../reset ;;
	*) exit 2 ;;
	esac
	END
	write_script bin/nrfutil <<-\END &&
	case $* in
	"device program --firmware $4 --options "*) write-flash "$4" ;;
	"device reset") echo >../reset ;;
	*) exit 2 ;;
	esac
	END
	write_script bin/idf.py <<-\END &&
	case $* in
	build) make ;;
	"-p $PORT flash") write-flash build/firmware.elf ;;
	*) exit 2 ;;
	esac
	END
	write_script bin/cmake <<-\END
	test "$*" = "-B build" || { test "$*" = "--build build" && make; }
	END
'

test_expect_success 'an STM32 behind a J-Link' '
	board stm32-jlink-rtt HardFault
'

test_expect_success 'an STM32 behind OpenOCD' '
	board stm32-openocd HardFault
'

test_expect_success 'an nRF52' '
	board nrf52 ">>> ZEPHYR FATAL ERROR 0: CPU exception"
'

test_expect_success 'an ESP32, which nobody resets' '
	board esp32 "Guru Meditation Error: Core 0" \
		"while sleep 1; do cat flash; done"
'

test_expect_success 'an RP2040' '
	board rp2040 "*** PANIC ***"
'

# is_bad <recipe> <line>...: its pattern takes each line, and not a usual boot.
is_bad () {
	pattern=$(sed -n "s/.*--fail-pattern='\([^']*\)'.*/\1/p" \
		"$SOURCE_DIRECTORY/contrib/recipes/$1.recipe") &&
	shift &&
	for line
	do
		echo "$line" >line &&
		test_grep -E -e "$pattern" line || return
	done &&
	test_write_lines "self-test passed" "I (310) app_init: ELF file SHA256: 1f0e" \
		"*** Booting Zephyr OS build v4.0.0 ***" >boot &&
	test_grep ! -E -e "$pattern" boot
}

test_expect_success 'the patterns know the ways in which each SDK gives up' '
	is_bad esp32 "assert failed: app_main main.c:9 (len > 0)" \
		"***ERROR*** A stack overflow in task main has been detected." \
		"abort() was called at PC 0x400d2b1f on core 0" \
		"Stack smashing protect failure!" \
		"CORRUPT HEAP: Bad tail at 0x3ffe270a." \
		"E (5310) task_wdt: Task watchdog got triggered." &&
	is_bad nrf52 "<error> hardfault: HARD FAULT at 0x00026A1C" \
		"<error> app: Fatal error" \
		"<error> app: ASSERTION FAILED at main.c:9" \
		"<error> app: SOFTDEVICE: INVALID MEMORY ACCESS" \
		"<error> app: End of error report" \
		"ASSERTION FAIL [len > 0] @ main.c:9" &&
	for recipe in rp2040 stm32-openocd stm32-jlink-rtt
	do
		is_bad $recipe "assertion \"len > 0\" failed: file \"main.c\", line 9" ||
		return 1
	done
'

test_done
