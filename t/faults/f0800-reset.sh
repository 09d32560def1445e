#!/bin/sh

test_description='reset of a search that has stashed, set aside, and made a worktree'

. ./fault-lib.sh

test_expect_success 'setup' '
	test_history --bug=3 --file=config:1- --file=mine:2-3 template 4 &&
	cd template &&
	mkdir .git/info .git/hooks ignored &&
	echo /ignored >.git/info/exclude &&
	echo true | write_script .git/hooks/post-checkout &&
	echo precious >ignored/old &&
	echo untracked >mine &&
	echo modified >>config &&
	chmod 600 n
'

# The search stops at its second probe.
stop_search () {
	git-bisectx run --good=c1 --autostash -e 'set clean clean' \
		-e 'build mkdir ignored && touch ignored/old product' \
		-e 'run test -f bug -a ! -f mine' -e 'test false'
	test $? = 128 && test-linked c2 && : >.git/stopped
}

scenario () {
	test -f .git/stopped || stop_search >../stopping 2>&1 || return 1
	"$@" git-bisectx reset
}

fault_sweep 'test_path_is_file product'

test_done
