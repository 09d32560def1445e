#!/bin/sh

test_description='linked worktrees are private, reused, made again, and removed'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

cache=$HOME/.cache/git-bisectx

is_all_removed () {
	test_equal "" "$(ls -A "$cache")" && test_state_is_unchanged
}

test_expect_success 'setup' '
	tree_history repo &&
	git worktree add --detach ../other/repo c2 &&
	echo modified >>n &&
	test_save_state
'

test_expect_success 'it has the name of the tree, in a private directory' '
	cd repo &&
	linked=$(test-linked c3) &&
	test_equal "$cache/repo" "${linked%/*/*}/${linked##*/}" &&
	test_equal "${linked%/*}" "$(find "${linked%/*}" -prune -perm 700)"
'

test_expect_success 'an intact one is reused' '
	cd repo &&
	mkdir "$linked/../build" &&
	test_equal "$linked" "$(test-linked c5)" &&
	test_equal 5 "$(cat "$linked/n")" &&
	test_path_is_dir "$linked/../build"
'

test_expect_success 'a broken one is made again' '
	cd repo &&
	rm "$linked/.git" &&
	linked=$(test-linked c7) &&
	test_equal 7 "$(cat "$linked/n")" &&
	git worktree list >../list &&
	test_line_count = 3 ../list
'

test_expect_success 'a copy of the repository leaves it alone' '
	cp -R repo copy &&
	git -C copy bisectx reset &&
	test_path_is_file "$linked/n"
'

test_expect_success 'reset ends its steps and removes it, and no other' '
	cd repo &&
	test-linked c7 "test-fifo pause here" &&
	test_await_pause here &&
	git bisectx reset &&
	test_process_is_gone "$paused_pid" &&
	is_all_removed
'

test_expect_success 'one that git was killed making is removed' '
	cd repo &&
	test_when_finished "rm repo/.git/info/attributes" &&
	mkdir -p .git/info &&
	echo "n filter=pause" >.git/info/attributes &&
	git config --global filter.pause.smudge "test-fifo pause here" &&
	test_start test-linked c7 &&
	test_await_pause here &&
	test_kill &&
	git bisectx reset &&
	is_all_removed
'

test_expect_success 'one that cannot be made leaves nothing' '
	cd repo &&
	test_when_finished "rm repo/.git/info/attributes" &&
	echo "n filter=fail" >.git/info/attributes &&
	git config --global filter.fail.smudge false &&
	git config --global filter.fail.required true &&
	test_must_fail test-linked c7 &&
	test_path_is_missing .git/bisectx/undo &&
	test_equal "" "$(ls -A "$cache")"
'

test_expect_success 'the setting and XDG_CACHE_HOME say where it goes' '
	cd repo &&
	linked=$(XDG_CACHE_HOME=$TRASH_DIRECTORY/xdg test-linked c3) &&
	test_equal "$TRASH_DIRECTORY/xdg/git-bisectx" "${linked%/*/*}" &&
	git bisectx reset &&
	git -c bisectx.worktreeDir=../set bisectx run --worktree --no-confirm \
		--good=c1 -- sh -c "pwd >\"\$HOME/where\"; test ! -f bug" &&
	test_grep -F "$TRASH_DIRECTORY/set/" "$HOME/where" &&
	test_equal "" "$(ls -A ../set)"
'

test_expect_success 'under a launcher it is beside the tree' '
	cd repo &&
	git bisectx run --launcher=env --no-confirm --good=c1 \
		-- sh -c "pwd >\"\$HOME/where\"; test ! -f bug" &&
	test_grep -F "$TRASH_DIRECTORY/.git-bisectx/" "$HOME/where" &&
	test_path_is_missing ../.git-bisectx
'

test_expect_success 'without a home, --worktree still works' '
	cd repo &&
	tree_recipe &&
	(unset HOME && tree_finds_culprit --worktree) &&
	is_all_removed
'

test_expect_success 'what the recipe reads through ../ is there, and no build' '
	cd repo &&
	mkdir ../build ../stage ../data &&
	echo stale | tee ../build/list >../stage/list &&
	echo bug | tee ../pattern >../data/name &&
	write_script ../check <<-\END &&
	echo run >>../data/name
	! grep -f "$(dirname "$0")/pattern" ../build/list
	END
	git bisectx run --worktree --good=c1 -e "set clean clean" \
		-e "run --once mkdir ../once && touch ../once/made" \
		-e "build mkdir ../build ../stage && ls >../build/list" \
		-e "run test -f ../once/made -a \$(sed q ../data/name) = bug" \
		-e "test ../check" --confirm=1 >../out &&
	test_culprit c10 ../out &&
	test_equal "stale stale bug run" \
		"$(cat ../build/list ../stage/list ../data/name | sed 4q | xargs)" &&
	test_path_is_missing ../once &&
	is_all_removed
'

test_expect_success 'a directory that holds the worktrees is not copied into one' '
	cd repo &&
	git -c bisectx.worktreeDir=../place bisectx run --worktree --no-confirm \
		--good=c1 -e "test test ! -e ../place -a ! -f bug" >../out &&
	test_culprit c10 ../out
'

test_expect_success 'what the recipe reads further up is there too' '
	mkdir -p a/b &&
	git clone repo a/b/deep &&
	echo "test ! -f bug" | write_script a/check &&
	cd a/b/deep &&
	git bisectx run --worktree --good=c1 -e "set clean clean" \
		-e "build mkdir ../../made" -e "test ../../check" >../out &&
	test_culprit c10 ../out &&
	test_equal "" "$(ls -A "$cache")"
'

for next in reset run
do
	test_expect_success "$next saves what the user did there during a stop" '
		cd repo &&
		rm -rf .git/bisectx-rescued ../go &&
		tree_recipe "build touch product" \
			"run test \$(cat n) = 16 -o -f \"$TRASH_DIRECTORY/go\"" &&
		test_expect_code 128 tree_search --worktree &&
		linked=$(echo "$cache"/*/repo) &&
		echo edit >>"$linked/n" &&
		echo new >"$linked/debug.c" &&
		: >../go &&
		case $next in
		reset) git bisectx reset ;;
		run) tree_finds_culprit ;;
		esac &&
		tree_rescued +edit &&
		tree_rescued new &&
		test_path_is_missing .git/bisectx-rescued/product &&
		is_all_removed
	'
done

test_expect_success 'it is as sparse as the tree' '
	tree_history sparse --file=in/file:1- --file=out/file:1- &&
	git sparse-checkout init --cone &&
	git sparse-checkout set in &&
	tree_recipe "build test -f in/file -a ! -e out" &&
	tree_finds_culprit --worktree
'

test_expect_success git-lfs 'it has the LFS content, in submodules too' '
	git lfs install --skip-repo &&
	git init assets &&
	(cd assets && git lfs track "*.bin" && git add . && test_commit one data.bin real) &&
	git init lfs &&
	cd lfs &&
	git lfs track "*.bin" &&
	git submodule add "file://$TRASH_DIRECTORY/assets" assets &&
	git add . &&
	test_commit c1 data.bin real &&
	test_commit c2 data.bin "real too" &&
	test_commit c10 bug &&
	rm -rf ../assets &&
	tree_recipe "build grep ^real data.bin && grep ^real assets/data.bin" &&
	tree_finds_culprit --worktree
'

test_done
