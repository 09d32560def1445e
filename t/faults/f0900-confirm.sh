#!/bin/sh

test_description='confirmation in a clean checkout, and then in place'

. ./fault-lib.sh

test_expect_success 'setup' '
	test_history --bug=2 template 2 &&
	echo mine >template/configured &&
	echo "! grep -q bug product" | write_script check
'

scenario () {
	"$@" git-bisectx run --good=c1 --confirm=1 \
		--build="$build" -- ../check
}

build='ls >product'
fault_sweep 'test_culprit c2 ../answer && test_grep "clean checkout" ../answer'

# The clean checkout lacks the file that this needs.
build='cat configured && ls >product'
fault_sweep 'test_culprit c2 ../answer && test_grep "in place" ../answer'

test_done
