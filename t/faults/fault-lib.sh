# shellcheck shell=sh
#
# Stop a command at each point where it changes something, and check what it
# leaves; see ../README.md. A script makes the repository "template", defines
# "scenario" to run its arguments followed by the command, and calls fault_sweep.

test_lib_directory=..
. ../test-lib.sh

fault_shim=$TEST_DIRECTORY/faults/shim.so
test -f "$fault_shim" || test_bail_out "run 'make t/faults/shim.so'"

# Sample hooks would be most of what is copied for each point.
export GIT_TEMPLATE_DIR=

# The repositories whose state counts, as paths from the top of the work tree.
fault_sites=.

fault_worktrees=$HOME/.cache/git-bisectx

fault_kinds='git-bisectx:kill git-bisectx:fail git-bisectx:full'
fault_kinds="$fault_kinds git:kill git:crash git:fail"

# What checks the state once the command has succeeded.
fault_ending=fault_state_is_unchanged

fault_state () {
	for fault_site in $fault_sites
	do
		test_print_state "$fault_site" || return
	done &&
	find .git -name '*.lock' -o -name 'BISECT_*' -o -name '*.bisectx-new' &&
	ls -A "$fault_worktrees"
}

fault_enter_copy () {
	cd "$TRASH_DIRECTORY" &&
	rm -rf repo "$fault_worktrees" &&
	mkdir -p "$fault_worktrees" &&
	cp -RPp template repo &&
	cd repo &&
	: >../points
}

fault_limit () {
	test-process limit "${TEST_PATIENCE:-60}" "$@"
}

# fault_run <program> <kind> [<point>]
fault_run () {
	scenario fault_limit env LD_PRELOAD="$fault_shim" FAULT_PROGRAM="$1" \
		FAULT_KIND="$2" ${3:+FAULT_AT="$3"} \
		FAULT_LOG="$TRASH_DIRECTORY/points" >../answer 2>../said
}

# A fault may rightly cost the clean checkout, or the report, with a warning.
fault_answer_is_right () {
	sed '/^confirmed in /d; /^report: /d' ../expected-answer >../expected-rest &&
	sed '/^confirmed in /d; /^report: /d' ../answer >../rest &&
	test_cmp ../expected-rest ../rest
}

fault_state_is_unchanged () {
	fault_state >../state &&
	test_cmp ../expected-state ../state
}

# It may get by, or say that it cannot; it may not give any other answer.
fault_strike () {
	fault_run "$@"
	case $? in
	0) fault_answer_is_right ;;
	128) test_grep -e '^error: ' -e '^fatal: ' ../said ;;
	137) test "$2" = kill || test "$2" = crash ;;
	*) test_fail "the stricken command exits with $?" ;;
	esac
}

fault_then_reset () {
	fault_limit git-bisectx reset 2>>../said ||
		test_fail "reset exits with $?" || return
	fault_state_is_unchanged
}

fault_then_again () {
	scenario fault_limit >../answer 2>>../said ||
		test_fail "the same command exits with $?" || return
	fault_answer_is_right && "$fault_ending"
}

# fault_try <reset or again> <program> <kind> <point>: prints what is wrong.
# Every process inherits descriptor 9, so that the reader outlasts them all.
fault_try () (
	exec 2>&1 7>&1 9>&1
	fault_then=$1
	shift
	fault_enter_copy && fault_strike "$@" && "fault_then_$fault_then" && exit
	echo "--- $1:$2:$3 and then $fault_then, at" \
		"$(sed -n "$3{s/  */ /g;p;}" ../points)"
	grep -E '^(error|fatal|warning|BUG)' ../said
	exit 1
)

# fault_choose <nr> <kind>: the numbers up to nr, or a seeded sample of them.
fault_choose () {
	awk -v nr="$1" -v wanted="${FAULT_SAMPLE:-$1}" \
		-v x="$((${FAULT_SEED:-1} * 10 + ${#2}))" '
	BEGIN {
		for (i = -9; i <= nr; i++) {
			x = (x + nr) * 16807 % 2147483647
			if (i > 0 && x % (nr - i + 1) < wanted && wanted--)
				print i
		}
	}'
}

# fault_each <program> <kind>
fault_each () {
	fault_enter_copy && fault_run "$1" "$2" && fault_answer_is_right || return
	fault_nr=$(($(wc -l <../points))) fault_tried=0 fault_wrong=''
	for fault_at in ${FAULT_POINTS:-$(fault_choose "$fault_nr" "$2")}
	do
		if ! fault_words=$(fault_try reset "$1" "$2" "$fault_at") ||
		   ! fault_words=$(fault_try again "$1" "$2" "$fault_at")
		then
			printf '%s\n' "$fault_words"
			fault_wrong="$fault_wrong $fault_at"
		fi
		# With several workers, the number of points varies a little.
		test $(($(wc -l <"$TRASH_DIRECTORY/points"))) -lt "$fault_at" ||
			fault_tried=$((fault_tried + 1))
	done
	echo "$1 $2: $fault_tried of $fault_nr points" | test_comment
	test -z "$fault_wrong" || test_fail "wrong at:$fault_wrong" || return
	test "$fault_tried" -gt 0 || test_fail "no point was reached"
}

# fault_sweep <script>: the script checks ../answer of an undisturbed command.
fault_sweep () {
	test_expect_success 'setup: the undisturbed command' "
		fault_enter_copy &&
		: >../said &&
		fault_state >../expected-state &&
		scenario >../answer &&
		{ $1
		} &&
		cp ../answer ../expected-answer &&
		$fault_ending
	"
	for fault in $fault_kinds
	do
		test_expect_success "$fault" "fault_each ${fault%:*} ${fault#*:}"
	done
}
