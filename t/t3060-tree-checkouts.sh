#!/bin/sh

test_description='checkouts have the hooks, filters, settings and locks of git'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

write_hook () {
	mkdir -p .git/hooks && write_script "${1:-.git/hooks}/post-checkout"
}

# Leave a search stopped at commit 9. The same recipe then goes on.
stop_search () {
	: >"$TRASH_DIRECTORY/stop" &&
	tree_recipe "run test \$(cat n) != 9 || ! rm \"$TRASH_DIRECTORY/stop\"" &&
	test_expect_code 128 tree_search "$@"
}

test_expect_success 'the hook gives each commit its dependencies, in every tree' '
	tree_history hook &&
	write_hook <<-\END &&
	test "$3,${GIT_LITERAL_PATHSPECS-}" = 1, || exit
	test "$2" = "$(git rev-parse HEAD)" || exit
	test "$1" = "$2" || cp n installed
	END
	cp n installed &&
	tree_recipe "build cmp n installed" &&
	tree_finds_culprit --rebuild=clean &&
	test_equal 16 "$(cat installed)" &&
	tree_recipe "set clean clean" "build cmp n installed" &&
	tree_finds_culprit -j2
'

test_expect_success 'one that fails skips the commit' '
	tree_history failing --broken=8-8 --broken=12-13 &&
	mkdir ../hooks &&
	git config core.hooksPath ../hooks &&
	echo "test ! -f broken || ! echo no network" | write_hook ../hooks &&
	test_expect_code 2 git bisectx run --good=c11 \
		-e "test test \$(cat n) -lt 13" >../out 2>../err &&
	test_grep "post-checkout hook failed with exit 1: no network" ../err
'

for place in "" -j2
do
	test_expect_success "one that fails on the bad end is dropped $place" '
		tree_history always$place &&
		echo "exit 1" | write_hook &&
		tree_recipe &&
		test_save_state &&
		tree_finds_culprit $place &&
		test_equal 1 "$(grep -c "goes on without hooks" ../err)" &&
		test_state_is_unchanged
	'
done

test_expect_success 'one that needs the tree of the user has it confirmed there' '
	tree_history needy &&
	echo mine >settings &&
	echo "test -f settings && cp n installed" | write_hook &&
	tree_recipe "build cmp n installed" &&
	tree_search --json &&
	test_json ../out "culprit=$(git rev-parse c10)" confirmation.rebuild=in-place
'

test_expect_success 'one that a crash cut short runs again, from the same commit' '
	tree_history cut &&
	write_hook <<-\END &&
	test "$(cat n)" != 9 || ! rm ../pause || test-fifo pause here
	test "$1" = "$2" || cp n installed
	END
	cp n installed &&
	: >../pause &&
	tree_recipe "build cmp n installed" &&
	tree_start_search --no-confirm &&
	test_kill &&
	tree_finds_culprit --no-confirm
'

test_expect_success '--no-hooks holds until the search is reset' '
	tree_history none &&
	echo "touch ../hooked" | write_hook &&
	stop_search --no-hooks &&
	git bisectx reset &&
	test_path_is_missing ../hooked &&
	tree_finds_culprit &&
	test_path_is_file ../hooked
'

test_expect_success 'a filter that fails is no verdict, even if it is not required' '
	tree_history filter &&
	mkdir -p .git/info &&
	echo "n filter=picky" >.git/info/attributes &&
	git config filter.picky.smudge "grep -vx 9" &&
	test_save_state &&
	tree_recipe &&
	test_expect_code 2 tree_search &&
	test_grep "is skipped: .*picky" ../out &&
	test_expect_code 128 tree_search --bad=c9 &&
	test_grep "cannot be checked out" ../err &&
	git bisectx reset &&
	git config filter.picky.smudge cat &&
	tree_finds_culprit &&
	git config filter.picky.smudge "grep -vx 9" &&
	test_state_is_unchanged
'

test_expect_success 'a commit is a skip if it lacks a file, whatever git says' '
	echo "n filter=picky" >attributes &&
	echo only-here >lost &&
	tree_history lacking --file=.gitattributes:9-9:attributes \
		--file=lost:11-11:lost &&
	git config filter.picky.smudge false &&
	git repack -ad &&
	mv .git/objects/pack ../packs &&
	cat ../packs/*.pack | git unpack-objects &&
	rm -f ".git/objects/$(git rev-parse c11:lost | sed "s,..,&/,")" &&
	tree_recipe &&
	test_expect_code 2 tree_search &&
	test_grep "is skipped: .*picky" ../out &&
	test_expect_code 2 git bisectx run --good=c10 \
		-e "test test \$(cat n) -lt 12" >../out &&
	test_grep "is skipped: .*lost" ../out
'

test_expect_success !ROOT 'and it is none if only the name of a file says so' '
	tree_history named-so --file=dir/x:1- &&
	git mv dir "smudge filter" &&
	git commit -m moved &&
	test_commit c17 "smudge filter/x" &&
	chmod 555 "smudge filter" &&
	test_when_finished "chmod -R u+w named-so" &&
	tree_recipe &&
	test_expect_code 128 tree_search &&
	test_grep "cannot check out" ../err
'

test_expect_success 'settings from the environment reach the steps' '
	tree_history environment &&
	tree_recipe "build git config my.first && git config my.second" &&
	GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=my.first GIT_CONFIG_VALUE_0=yes \
		git -c my.second=yes bisectx run --rebuild=clean --good=c1 \
		../recipe >../out &&
	test_culprit c10 ../out
'

test_expect_success 'an includeIf that matches through a link holds' '
	mkdir storage &&
	ln -s storage link &&
	git config --global "includeIf.gitdir:$PWD/link/.path" "$PWD/included" &&
	git config -f included filter.mark.smudge "sed s/^/+/" &&
	git config -f included filter.mark.clean "sed s/^+//" &&
	cd link &&
	tree_history repo &&
	mkdir -p .git/info &&
	echo "n filter=mark" >.git/info/attributes &&
	rm n &&
	git checkout n &&
	tree_recipe "build grep + n" &&
	tree_finds_culprit --rebuild=clean &&
	test_equal +16 "$(cat n)"
'

test_expect_success 'a lock that is soon released is waited for' '
	tree_history brief &&
	mkdir ../bin &&
	write_script ../bin/git <<-\END &&
	PATH=${PATH#*:}
	case "$*" in
	*" checkout "*) rm ../lock 2>/dev/null || exec git "$@" ;;
	*) exec git "$@" ;;
	esac
	: >.git/index.lock
	git "$@"
	(sleep 1 && rm .git/index.lock) >/dev/null 2>&1 &
	exit 128
	END
	: >../lock &&
	tree_recipe &&
	PATH=$TRASH_DIRECTORY/bin:$PATH git-bisectx run --good=c1 ../recipe >../out &&
	test_culprit c10 ../out &&
	test_path_is_missing ../lock
'

test_expect_success 'a change that keeps the size and the time of a file is seen' '
	tree_history sly --file=config:1- &&
	test_save_state &&
	tree_recipe "build ! grep X config n && cp -p config ../was" \
		"build tr -c \"\\n\" X <../was >config && touch -r ../was config" \
		"build git update-index --really-refresh || :" \
		"build tr 0-9 X <n >../new && cat ../new >n" &&
	tree_finds_culprit --no-confirm &&
	test_state_is_unchanged
'

for name in -x @
do
	test_expect_success "the branch $name is returned to" '
		tree_history "branch$name" &&
		git update-ref "refs/heads/$name" HEAD &&
		git symbolic-ref HEAD "refs/heads/$name" &&
		test_save_state &&
		tree_recipe &&
		tree_finds_culprit &&
		test_state_is_unchanged &&
		stop_search &&
		git bisectx reset &&
		test_state_is_unchanged
	'
done

test_expect_success 'a bad end that is pruned during a stop' '
	tree_history pruned --no-tags &&
	git checkout --detach &&
	git branch -f main HEAD~2 &&
	: >../stop &&
	set -- run --good=HEAD~15 -e "run test \$(cat n) -gt 10 -o \$(cat n) -lt 10 || ! rm ../stop" \
		-e "test test ! -f bug" &&
	test_expect_code 128 git bisectx "$@" &&
	git reflog expire --expire=now --all &&
	git gc -q --prune=now &&
	test_expect_code 128 git bisectx "$@" 2>../err &&
	test_grep "^error: .* is gone" ../err &&
	test_grep "^hint: .*git bisectx reset" ../err &&
	git bisectx reset &&
	test_path_is_missing .git/BISECT_LOG .git/bisectx/undo
'

test_expect_success 'reset leaves a rebase alone' '
	tree_history rebase &&
	stop_search &&
	git checkout -b topic c5 &&
	test_commit mine n &&
	test_must_fail git rebase main &&
	echo resolved >n &&
	git add n &&
	test_expect_code 128 git bisectx reset 2>../err &&
	test_grep "git rebase. is in progress" ../err &&
	git rebase --continue &&
	git bisectx reset &&
	test_equal "resolved topic" "$(cat n) $(git branch --show-current)"
'

test_expect_success 'a file of the user that is named like those of git stays' '
	tree_history named &&
	echo mine >.git/BISECT_NOTES &&
	stop_search &&
	git bisectx reset &&
	tree_finds_culprit &&
	test_path_is_file .git/BISECT_NOTES
'

test_expect_success 'status says where stashed changes are' '
	tree_history stashed &&
	echo mine >>n &&
	stop_search --autostash &&
	git bisect reset &&
	git bisectx status >../out &&
	test_grep "changes are stashed .*git bisectx reset" ../out &&
	git bisectx reset &&
	test_grep mine n
'

test_expect_success 'a step that cleans keeps its log' '
	tree_history cleaning &&
	git bisectx run --good=c1 \
		-- sh -c "echo before; git clean -fdxq; test ! -f bug" >../out 2>../err &&
	test_culprit c10 ../out &&
	test_grep -x before "$(sed -n "s/.*log: //p" ../err | sed q)" &&
	test_path_is_file .bisect/status.md &&
	test_equal "" "$(git status --porcelain)"
'

test_expect_success 'what a step has stashed can come back' '
	tree_history stashing &&
	echo mine >notes &&
	test_save_state &&
	tree_recipe "run touch product && git stash -a" "run true" "run git stash pop" &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_done
