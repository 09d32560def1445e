#!/bin/sh

test_description='a search with edits and a build, among files of the user'

. ./fault-lib.sh

test_expect_success 'setup' '
	test_history --bug=3 --file=config:1- --file=mine:2-2 --file=ignored/old:1-2 \
		--file=gone/away:3- template 3 &&
	cd template &&
	echo patched >>config &&
	echo patched >added &&
	git add -N added &&
	git diff >../patch &&
	git reset --hard &&
	mkdir .git/info ignored &&
	echo /ignored >.git/info/exclude &&
	echo precious >ignored/old &&
	echo untracked >mine &&
	chmod 600 n &&
	chmod 700 gone &&
	cat >../recipe <<-\END
	fixup patch
	replace config patched replaced
	build cp n product
	test grep -q replaced config && test -f added && test ! -f bug
	END
'

scenario () {
	"$@" git-bisectx run --good=c1 --confirm=1 ../recipe
}

fault_sweep 'test_culprit c3 ../answer'

test_done
