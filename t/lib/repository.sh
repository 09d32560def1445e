# shellcheck shell=sh
#
# Making histories, and checking what became of them; see README.md.

test_time=1700000000

test_tick () {
	test_time=$((test_time + 60))
	export GIT_AUTHOR_DATE="$test_time +0000"
	export GIT_COMMITTER_DATE="$test_time +0000"
}

test_commit () {
	set -- "$1" "${2:-$1.t}" "${3-$1}"
	case $2 in */*) mkdir -p -- "${2%/*}" || return ;; esac
	printf '%s\n' "$3" >"$2" &&
	git add -f -- "$2" &&
	test_tick &&
	git commit -q -m "$1" &&
	git tag "$1"
}

# test_graph <commits> [<merges> [<seed>]]
test_graph () {
	awk -v commits="$1" -v merges="${2:-0}" -v seed="${3:-1}" \
		-f "$TEST_DIRECTORY/lib/graph.awk"
}

test_history () (
	bug=0 files='' merges=0 seed=1 graph='' tags=1
	while :
	do
		case $1 in
		--bug=*) bug=${1#*=} ;;
		--broken=*) files="$files broken:${1#*=}" ;;
		--file=*) files="$files ${1#*=}" ;;
		--merges=*) merges=${1#*=} ;;
		--seed=*) seed=${1#*=} ;;
		--graph=*) graph=${1#*=} ;;
		--no-tags) tags=0 ;;
		-*) test_fail "test_history: unknown option '$1'" || exit ;;
		*) break ;;
		esac
		shift
	done
	git init -q "$1" &&
	case $graph in
	'') test_graph "$2" "$merges" "$seed" ;;
	*.gz) gzip -dc "$graph" ;;
	*) cat "$graph" ;;
	esac >"$1/.git/graph" &&
	awk -v bug="$bug" -v files="$files" -v tags="$tags" \
		-f "$TEST_DIRECTORY/lib/history.awk" <"$1/.git/graph" |
	git -C "$1" fast-import --quiet --done --export-marks=.git/marks &&
	git -C "$1" checkout -qf main
)

test_commit_id () {
	sed -n "s/^:$1 //p" "$(git rev-parse --git-common-dir)/marks" | grep .
}

test_culprit () {
	test_id=$(git rev-parse --verify "$1^{commit}") || return
	test "$(head -n 1 "$2")" = "$test_id is the first ${3:-bad} commit" ||
		test_fail "'$2' does not start by naming $1, $test_id" "$2"
}

test_print_state () (
	cd "${1:-.}" &&
	test-list-files .bisect out err expect actual product &&
	git ls-files --stage -v &&
	git rev-parse HEAD --symbolic-full-name HEAD &&
	git stash list --format='stash %H %gs' &&
	git for-each-ref &&
	git worktree list --porcelain &&
	git config --local --list &&
	cd "$(git rev-parse --git-dir)" &&
	for name in BISECT_START BISECT_LOG CHERRY_PICK_HEAD REVERT_HEAD \
		MERGE_HEAD MERGE_MSG index.lock
	do
		test ! -e "$name" || echo "$name exists"
	done
)

test_save_state () {
	test_print_state "$@" >"$TEST_PRIVATE/state-before"
}

test_state_is_unchanged () {
	test_print_state "$@" >"$TEST_PRIVATE/state-after" &&
	test_cmp "$TEST_PRIVATE/state-before" "$TEST_PRIVATE/state-after"
}
