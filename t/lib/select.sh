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
