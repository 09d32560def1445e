#!/bin/sh

test_description='a search ends where the user was, with the changes that they had'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

busy_history () {
	tree_history "$1" --file=both:1- --file=dir/removed:1- --file=kept/gone:1- \
		--file=unlisted:1- --file=to-dir:1- --file=to-file/inner:1- \
		--file=mode:1- --file=renamed:1- &&
	echo older >>both &&
	git stash &&
	echo staged >>both &&
	echo new >"-new
file" &&
	git add . &&
	echo unstaged >>both &&
	chmod 600 both &&
	chmod +x mode &&
	git rm dir/removed &&
	git rm --cached unlisted &&
	git mv renamed other-name &&
	rm -r kept/gone to-dir to-file &&
	mkdir to-dir &&
	echo inner >to-dir/inner &&
	echo flat >to-file &&
	echo intended >intended &&
	git add -N intended &&
	test_save_state .
}

# Stop a search with an abort at commit 9.
stop_midway () {
	tree_recipe "run test \$(cat n) != 9" &&
	test_expect_code 128 tree_search "$@" &&
	tree_recipe
}

test_expect_success 'every kind of change goes along, and comes back' '
	busy_history busy &&
	tree_recipe "run grep unstaged both && test -x mode && test ! -e dir/removed" \
		"run test -f other-name && test ! -e renamed && test -f intended" &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_expect_success '--autostash brings every kind of change back' '
	cd busy &&
	git status --porcelain >../expect &&
	tree_recipe "run git diff --exit-code HEAD" &&
	tree_finds_culprit --autostash &&
	test_state_is_unchanged &&
	git status --porcelain >../actual &&
	test_cmp ../expect ../actual
'

test_expect_success 'stashed changes can be found, and outlast git gc' '
	cd busy &&
	stop_midway --autostash &&
	git gc --prune=now &&
	git show "$(git for-each-ref --format="%(refname)" refs/autostash):both" >../both &&
	test_grep -x unstaged ../both &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'neither settings nor hooks get in the way' '
	busy_history hostile &&
	mkdir -p .git/hooks &&
	for hook in post-checkout post-index-change
	do
		echo "exit 1" | write_script .git/hooks/$hook || return 1
	done &&
	for setting in color.ui=always diff.noprefix=true diff.external=false \
		status.renames=copies status.showStash=true core.splitIndex=true \
		commit.gpgSign=true user.useConfigOnly=true submodule.recurse=true \
		core.untrackedCache=true merge.renames=false
	do
		git config "${setting%=*}" "${setting#*=}" || return 1
	done &&
	test_save_state &&
	tree_recipe "fixup --revert=c1 --on-conflict=ignore" \
		"fixup --from=c1 mode" "build echo built >>both" &&
	tree_finds_culprit --autostash &&
	test_state_is_unchanged
'

test_expect_success 'changes that cannot go back go on the stash list' '
	tree_history stay &&
	echo mine >>n &&
	tree_recipe &&
	tree_finds_culprit --autostash --no-reset &&
	git bisect reset &&
	git checkout -b other c3 &&
	git bisectx reset 2>../err &&
	test_grep "git stash pop" ../err &&
	git checkout main &&
	git stash pop --index &&
	test_grep -x mine n
'

test_expect_success 'changes made on a branch in mid-search are left alone' '
	tree_history branch &&
	stop_midway &&
	git checkout -b other c3 &&
	echo mine >>n &&
	test_expect_code 128 tree_search &&
	git bisectx reset &&
	test_equal refs/heads/other "$(git symbolic-ref HEAD)" &&
	test_grep -x mine n
'

test_expect_success 'so are those made after git bisect reset' '
	tree_history plain-reset &&
	stop_midway &&
	git bisect reset &&
	echo mine >>n &&
	test_save_state &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'and those that come with a checkout during a probe' '
	tree_history intrude &&
	tree_pausing_recipe 9 &&
	tree_start_search &&
	git checkout -b other c3 &&
	echo mine >>n &&
	test_resume here &&
	test_wait 128 &&
	test_equal refs/heads/other "$(git symbolic-ref HEAD)" &&
	test_grep -x mine n
'

test_expect_success 'a detached HEAD is a home too, as is a deleted branch' '
	tree_history detached &&
	stop_midway &&
	git update-ref -d refs/heads/main &&
	git bisectx reset 2>../err &&
	test_grep "is gone" ../err &&
	test_equal 16 "$(cat n)" &&
	test_save_state &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_expect_success 'a commit made in mid-search is not left behind in silence' '
	tree_history stray &&
	stop_midway &&
	git commit --allow-empty -m mine &&
	mine=$(git rev-parse --short=10 HEAD) &&
	git bisectx reset 2>../err &&
	test_grep "git branch <name> $mine" ../err
'

test_expect_success !ROOT 'a file that git cannot replace is no verdict' '
	echo other >other &&
	tree_history readonly --file=dir/file:1- --file=dir/file:12-:other &&
	chmod 555 dir &&
	test_save_state &&
	tree_recipe &&
	test_expect_code 128 tree_search &&
	test_grep "cannot check out" ../err &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a start from a directory that old commits lack' '
	tree_history vanish --file=young/file:14- &&
	tree_recipe &&
	test_save_state &&
	git -C young bisectx run --good=c1 ../../recipe >../out &&
	test_culprit c10 ../out &&
	test_state_is_unchanged
'

test_expect_success 'line endings that git would convert come back' '
	tree_history endings --file=config:1- &&
	git config core.autocrlf true &&
	test_save_state &&
	git bisectx run --good=c1 -- test ! -f bug >../out &&
	test_culprit c10 ../out &&
	test_state_is_unchanged &&
	git diff-index --exit-code HEAD
'

test_expect_success 'a sparse checkout stays sparse' '
	tree_history sparse --file=in/file:5- --file=out/file:7- &&
	git sparse-checkout init --cone &&
	git sparse-checkout set in &&
	test_save_state &&
	tree_recipe "fixup --from=c16 in" "run test ! -e out && test -f in/file" &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_expect_success 'a checkout that lacks files is no verdict' '
	test_history --bug=10 origin 16 &&
	git -C origin config uploadpack.allowFilter true &&
	git clone --filter=blob:none "file://$PWD/origin" partial &&
	mv origin unplugged &&
	cd partial &&
	test_save_state &&
	tree_recipe &&
	test_expect_code 128 tree_search &&
	git bisectx reset &&
	test_state_is_unchanged &&
	mv ../unplugged ../origin &&
	tree_finds_culprit
'

test_done
