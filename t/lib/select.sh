# shellcheck shell=sh

# each_runs_alone <count> <step>...
#
# That many tests fail while $BUG is set. Each then fails alone when it is
# selected, and passes by name without the bug.
each_runs_alone () {
	count=$1 &&
	shift &&
	BUG=1 test-probe tests "$@" >all &&
	runner=$(sed -n "s/^runner //p" all) &&
	sed -n "s/^failed //p" all >names &&
	test_line_count -eq "$count" names &&
	while IFS= read -r name
	do
		printf '%s %s\n' failed "$name" passed "$name" >expect &&
		BUG=1 test-probe --runner="$runner" --select="$name" tests "$@" >out &&
		sed 1,2d out >actual &&
		test-probe --runner="$runner" --select="$name" tests "$@" >out &&
		test_grep "^good" out &&
		sed 1,2d out >>actual &&
		test_cmp expect actual ||
		return
	done <names
}

# Each project has a slow test, which notes its runs in this file.
export SLOW="$TRASH_DIRECTORY/slow"

# project <directory>: enter the commits c1 to c8. The file "bug" comes with c5.
project () {
	test_history --bug=5 "$1" 8 &&
	cd "$1" || return 1
}

# selects <runs of the slow test, at most> <argument of "git bisectx">...
selects () {
	most=$1 &&
	shift &&
	: >"$SLOW" &&
	git bisectx "$@" >../out 2>../err &&
	test_grep "only the hunted tests are run" ../err &&
	test_line_count -le "$most" "$SLOW"
}

# finds <runs of the slow test, at most> <argument of "run">...
finds () {
	most=$1 &&
	shift &&
	selects "$most" run --confirm=1 "$@" &&
	test_culprit c5 ../out
}
