#!/bin/sh

test_description='a rebuild in place, with a user who edits beside it'

. ./fault-lib.sh

# The user has a link that blocks the build, and a product of commit 3.
test_expect_success 'setup' '
	test_history --bug=2 --file=a.c:1- --file=b.c:3- --file=edited:1- template 3 &&
	write_script build <<-\END &&
	mkdir -p made && : >made/object && : >a.x && ln -s n link
	END
	write_script check <<-\END &&
	echo run >>made/runs && echo run >>.git/runs
	if test a.c -nt ../then && test ! -f .git/edits
	then
		echo typed | tee -a edited >>notes && : >.git/edits
	fi
	test ! -f bug
	END
	touch -t 200101010000 then &&
	cd template &&
	mkdir .git/info &&
	test_write_lines link made "*.x" >.git/info/exclude &&
	ln -s mine link &&
	echo mine | tee notes a.x >b.x &&
	: >a.x &&
	touch -t 200001010000 a.c edited b.x
'

scenario () {
	"$@" git-bisectx run --good=c1 --bad=c2 --confirm=1 --build=../build -- ../check
}

# The lines that match in these files, in the tree or rescued from it.
count_lines () {
	find . -path ./.git/runs -prune -o -name objects -prune -o -type f \( -name "$2" -o -name '*.patch' \) \
		-exec cat {} + | grep -c "$1"
}

# A step that is ended between two writes may have made only the first.
work_is_kept () {
	: >>.git/runs &&
	test "$(count_lines '^run$' runs)" -ge "$(grep -c . .git/runs)" &&
	test_equal "" "$(find a.c -newer ../then)" &&
	{ test ! -f .git/edits || edits_are_kept; }
}

edits_are_kept () {
	test_grep typed notes &&
	test "$(count_lines typed edited)" -gt 0 &&
	test_equal edited "$(find edited -newer ../then)"
}

fault_state_is_unchanged () {
	work_is_kept &&
	rm -rf made &&
	echo mine >notes &&
	fault_state >../state &&
	test_cmp ../expected-state ../state
}

fault_sweep 'test_culprit c2 ../answer && test_grep "in place" ../answer &&
	test_path_is_file .git/edits'

test_done
