#!/bin/sh

test_description='a script that configures only in the clean checkout takes no extra builds'

. ./test-lib.sh

test_expect_success 'what configure prints is no part of the failure' '
	test_history --bug=5 repo 8 &&
	write_script check <<-\EOF &&
	if test ! -f configured
	then
		echo "configure.ac:9: installing config/missing"
		echo "checking if cc supports -fno-rtti -fno-exceptions... no"
		echo "-- Performing Test HAVE_WIDGET - Failed"
		cat n >>"$TRASH_DIRECTORY/configured"
		touch configured
	fi
	test ! -f bug || { echo "widget: assertion failed"; exit 1; }
	EOF
	export TRASH_DIRECTORY &&
	cd repo &&
	touch configured &&
	git bisectx run --rebuild=clean --good=c1 ../check >out 2>err &&
	test_culprit c5 out &&
	test_equal "8 5" "$(xargs <../configured)"
'

test_done
