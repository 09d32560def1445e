#!/bin/sh

test_description='what a git that is killed leaves behind blocks nothing'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

# strike <pattern> <script> <argument>...: run the program with a git that runs
# the script instead, the first time that "<work tree> <arguments>" matches.
strike () {
	: >"$TRASH_DIRECTORY/armed" &&
	PATTERN=$1 SCRIPT=$2 &&
	shift 2 &&
	env PATTERN="$PATTERN" SCRIPT="$SCRIPT" PATH="$TRASH_DIRECTORY/bin:$PATH" \
		git-bisectx "$@" >../out 2>../err
}

test_expect_success 'setup' '
	mkdir bin &&
	write_script bin/git <<-\END
	case "$GIT_WORK_TREE $*" in
	$PATTERN) rm "$TRASH_DIRECTORY/armed" 2>/dev/null && eval "$SCRIPT" ;;
	esac
	PATH=${PATH#*:} exec git "$@"
	END
'

# What git has traced by the time that it takes a lock.
traced='echo start git >"$GIT_TRACE2"'

lock_refs=$traced' && mkdir -p .git/refs/bisect &&
	touch .git/refs/bisect/bad.lock .git/packed-refs.lock'

test_expect_success 'locks of refs are removed when git dies with us' '
	tree_history both &&
	tree_recipe &&
	test_save_state &&
	test_expect_code 137 strike "*update-ref*" "$lock_refs; kill -KILL \$PPID \$\$" \
		run --good=c1 ../recipe &&
	tree_finds_culprit --no-confirm &&
	test_path_is_missing .git/refs/bisect/bad.lock .git/packed-refs.lock &&
	test_state_is_unchanged
'

test_expect_success 'and when it had answered an earlier request' '
	tree_history later &&
	tree_recipe &&
	test_save_state &&
	test_expect_code 137 strike "*update-ref*" "$traced;
		sed /^commit/q | git update-ref --no-deref --stdin; read -r next;
		$lock_refs; kill -KILL \$PPID \$\$" \
		run --good=c1 ../recipe &&
	test_path_is_file .git/refs/bisect/bad.lock &&
	tree_finds_culprit --no-confirm &&
	test_state_is_unchanged
'

test_expect_success 'and when it dies alone' '
	tree_history alone &&
	tree_recipe &&
	{
		strike "*update-ref*" "$lock_refs; kill -KILL \$\$" \
			run --good=c1 --no-confirm --no-reset ../recipe ||
		tree_search --no-confirm --no-reset
	} &&
	test_culprit c10 ../out &&
	test_path_is_missing ../armed .git/packed-refs.lock
'

test_expect_success 'a lock of refs that is not ours stays' '
	tree_history theirs &&
	tree_recipe &&
	touch -t 200001010000 .git/packed-refs.lock &&
	test_expect_code 137 strike "*bisect start*" "$traced; kill -KILL \$PPID \$\$" \
		run --good=c1 ../recipe &&
	git bisectx probe -e "test true" &&
	test_path_is_file .git/packed-refs.lock
'

test_expect_success 'a bisection that cannot be started leaves no file' '
	tree_history start &&
	tree_recipe &&
	test_save_state &&
	test_expect_code 128 strike "*bisect start*" "mkdir .git/BISECT_LOG.bisectx-new" \
		run --good=c1 ../recipe &&
	test_state_is_unchanged
'

test_expect_success 'reset removes the log of a bisection that was half ended' '
	cd start &&
	: >.git/BISECT_LOG &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a deleted file that git had begun to write is deleted again' '
	tree_history deleted --file=gone:1- &&
	tree_recipe &&
	rm gone &&
	test_save_state &&
	test_expect_code 128 strike "*checkout-index*" ": >gone; kill -KILL \$\$" \
		run --good=c1 --autostash ../recipe &&
	test_state_is_unchanged
'

test_expect_success 'a submodule that had not followed yet returns to its branch' '
	test_history lib 2 &&
	git init super &&
	cd super &&
	git submodule add ../lib lib &&
	git -C lib checkout c1 &&
	git add lib &&
	test_commit old &&
	git -C lib checkout main &&
	git add lib &&
	test_commit bug bug &&
	test_save_state lib &&
	set -- run --good=old --no-confirm -e "test test ! -f bug" &&
	test_expect_code 128 strike "*/lib * checkout *" "kill -KILL \$\$" "$@" &&
	git bisectx "$@" >../out &&
	test_culprit bug ../out &&
	test_state_is_unchanged lib
'

test_expect_success 'a lock that the killed git cannot have held stays' '
	tree_history held &&
	tree_recipe &&
	test_expect_code 128 strike "*worktree add*" \
		"$traced; : >.git/index.lock; kill -KILL \$\$" \
		run --worktree --good=c1 ../recipe &&
	rm .git/index.lock &&
	git bisectx reset &&
	test_expect_code 128 strike "* checkout *" \
		"$traced; sleep 1; touch .git/index .git/index.lock; kill -KILL \$\$" \
		run --good=c1 ../recipe &&
	test_path_is_file .git/index.lock
'

# An older git gets one request, so it is struck before any file is laid.
test_lazy_prereq ANSWERS_REQUESTS '
	git version | awk -F "[ .]" "{ exit !(\$3 > 2 || \$4 >= 34) }"
'

test_expect_success ANSWERS_REQUESTS 'its locks are removed after a kept file was mended' '
	tree_history mended &&
	echo "test ! -f bug" >check &&
	git add check &&
	git commit -qm check &&
	set -- run --good=c1 --no-confirm --keep=check -- sh check &&
	test_expect_code 137 strike "*update-ref*" "$traced;
		sed /^commit/q | git update-ref --no-deref --stdin; read -r next;
		$lock_refs; kill -KILL \$PPID \$\$" "$@" &&
	grep "^undo.*edit" .git/bisectx/undo &&
	test_path_is_file .git/refs/bisect/bad.lock &&
	echo "# mended" >>check &&
	git bisectx reset &&
	test_path_is_missing .git/refs/bisect/bad.lock
'

test_done
