#!/bin/sh

test_description='a search with two workers'

. ./fault-lib.sh

test_expect_success 'setup' '
	test_history --bug=3 --file=config:1- template 4 &&
	git -C template worktree add --detach ../theirs &&
	echo modified >>template/config
'

scenario () {
	"$@" git-bisectx run --good=c1 --no-confirm -j 2 \
		-e 'replace --regex config ^ edited' \
		-e 'test grep -q edited config && test ! -f bug'
}

fault_sweep 'test_culprit c3 ../answer'

test_expect_success 'a disk that fills before the log of git is signed' '
	fault_enter_copy &&
	fault_run git-bisectx full &&
	FAULT_POINTS=$(sed -n "/^create .*BISECT_LOG.bisectx-new/{=;q;}" ../points) &&
	test -n "$FAULT_POINTS" &&
	fault_each git-bisectx full
'

test_done
