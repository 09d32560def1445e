# shellcheck shell=sh
#
# For the tests of what a search does to the work tree.

# A history of 16 commits with the bug from 10 on, entered.
tree_history () {
	tree_name=$1
	shift
	test_history --bug=10 "$@" "$tree_name" 16 && cd "$tree_name" || return
}

tree_ignore () {
	mkdir -p .git/info && test_write_lines "$@" >.git/info/exclude
}

# Write ../recipe: these steps, then the test for the bug.
tree_recipe () {
	test_write_lines "$@" 'test test ! -f bug' >../recipe
}

# The same, and the first probe of commit $1 pauses at "here" before its test.
tree_pausing_recipe () {
	tree_at=$1
	shift
	: >../pause &&
	tree_recipe "$@" \
		"run if test \$(cat n) = $tree_at && rm ../pause; then test-fifo pause here; fi"
}

tree_search () {
	git bisectx run --good=c1 "$@" ../recipe >../out 2>../err
}

tree_finds_culprit () {
	tree_search "$@" && test_culprit c10 ../out
}

tree_start_search () {
	test_start git bisectx run --good=c1 "$@" ../recipe >../out 2>../err &&
	test_await_pause here
}

# Some file that was rescued from the work tree has this line.
tree_rescued () {
	find .git/bisectx-rescued -type f -exec cat {} + >../rescued &&
	test_grep -x -e "$1" ../rescued
}
