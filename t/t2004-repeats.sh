#!/bin/sh

test_description='what a repeat keeps, and what it does again'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"

# confirm <step>...: search c1..c2, and keep the trace of c2's rebuild.
confirm () {
	test_write_lines "$@" >../recipe &&
	rm -f "$TRACE" &&
	git bisectx run --good=c1 --confirm=4 ../recipe >../out 2>../err &&
	test_culprit c2 ../out &&
	sed -n "s/^commit 2 //p" "$TRACE" >../all &&
	awk "/^build/ { n++ } n == 2" ../all >../actual
}

test_expect_success 'setup' '
	test_history --bug=2 repo 2 &&
	TRACE=$TRASH_DIRECTORY/trace &&
	PATH=$TRASH_DIRECTORY:$PATH &&
	export TRACE &&
	write_script say <<-\EOF
	echo "$BISECTX_SUBJECT $*" >>"$TRACE"
	EOF
'

test_expect_success 'variables and edits go back to just after the build' '
	cd repo &&
	confirm "env V=a" "replace --regex n ^ x" "build say build" \
		"env V=\${V}b" "replace --regex n ^ y" \
		"test say \$V \$(cat n); test ! -f bug" &&
	test "$(grep -c "^ab yx2\$" ../actual)" -ge 3 &&
	test_grep ! -v -e "^build" -e "^ab yx2\$" ../all
'

test_expect_success 'clean-up and services belong to their side of the build' '
	cd repo &&
	confirm "always say outer" "service echo \$\$ >\"\$BISECTX_TMP/pid\"; exec $forever" \
		"build say build; until test -s \"\$BISECTX_TMP/pid\"; do :; done" \
		"always say inner" \
		"run test-process alive \$(cat \"\$BISECTX_TMP/pid\")" \
		"test say test; test ! -f bug" &&
	cut -d" " -f3 "$TRACE" | xargs >../line &&
	test_grep -Ex "(build (test inner )+outer ?)+" ../line &&
	test_grep -E "build (test inner ){3,}outer" ../line
'

test_expect_success 'a revert right after the build needs no second build' '
	cd repo &&
	confirm "replace --regex n ^ x" "build say build \$(cat n)" revert \
		"test say \$(cat n); test ! -f bug" &&
	test_grep "^build x2" ../actual &&
	test "$(grep -c "^2\$" ../actual)" -ge 3
'

test_expect_success 'after a later revert, each run starts from the top' '
	cd repo &&
	confirm "replace --regex n ^ x" "build say build" "run grep x n" revert \
		"test say \$(cat n); test ! -f bug" &&
	test_equal "$(grep -c ^build ../all)" "$(grep -c "^2\$" ../all)"
'

test_expect_success '"run --once" runs once in each work tree' '
	cd repo &&
	confirm "run --once say once" "test test ! -f bug" &&
	test_line_count = 1 "$TRACE" &&
	rm "$TRACE" &&
	git bisectx run --good=c1 --rebuild=clean ../recipe &&
	test_line_count = 2 "$TRACE"
'

test_done
