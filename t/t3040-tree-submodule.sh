#!/bin/sh

test_description='each probe sees the submodules of its commit'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

# Commit k has commit k of the library: as plain files up to 2, at "old" up to
# 5, and then at "lib".
test_expect_success 'setup' '
	test_history --bug=10 library 12 &&
	git init origin &&
	cd origin &&
	for k in $(test_seq 1 12)
	do
		git read-tree --empty &&
		echo $k >n &&
		git add n &&
		place=lib &&
		if test $k -le 2
		then
			git update-index --add --cacheinfo \
				"100644,$(git hash-object n),lib/n"
		else
			{ test $k -gt 5 || place=old; } &&
			git config -f .gitmodules submodule.lib.path $place &&
			git config -f .gitmodules submodule.lib.url ../library &&
			git add .gitmodules &&
			git update-index --add --cacheinfo \
				"160000,$(git -C ../library rev-parse c$k^0),$place"
		fi &&
		git commit -m "commit $k" &&
		git tag c$k || return 1
	done &&
	cd .. &&
	git clone --recurse-submodules origin repo &&
	git -C repo/lib checkout -B mine &&
	echo mine >repo/lib/notes &&
	mv library unplugged &&
	test_write_lines "build cmp n */n && touch \$(dirname */n)/product" \
		"test test ! -f lib/bug" >follow
'

is_as_it_was () {
	rm -f lib/product &&
	test_state_is_unchanged . &&
	test_equal refs/heads/mine "$(git -C lib symbolic-ref HEAD)"
}

test_expect_success 'the submodule follows, and comes home' '
	cd repo &&
	cp ../follow ../recipe &&
	test_save_state &&
	tree_finds_culprit &&
	is_as_it_was
'

test_expect_success 'also where it is elsewhere, or is no submodule' '
	cd repo &&
	git bisectx run --good=c1 -e "build cmp n */n" \
		-e "test test \$(cat n) -lt 3" >../out &&
	test_culprit c3 ../out &&
	is_as_it_was
'

test_expect_success 'and after a crash while it is away' '
	cd repo &&
	tree_pausing_recipe 3 "bad --if=\"test \$(cat n) -gt 3\"" &&
	tree_start_search &&
	test_kill &&
	test_path_is_missing lib &&
	git bisectx reset &&
	is_as_it_was
'

test_expect_success 'changes in it are refused, or stashed' '
	cd repo &&
	cp ../follow ../recipe &&
	test_when_finished "git -C repo/lib checkout n" &&
	echo mine >>lib/n &&
	test_save_state &&
	test_expect_code 128 tree_search &&
	test_grep "lib/n" ../err &&
	tree_finds_culprit --autostash &&
	is_as_it_was
'

test_expect_success 'they are left alone once the user is back on a branch' '
	git clone --recurse-submodules -c submodule.lib.url="$PWD/unplugged" \
		origin back &&
	cd back &&
	test_write_lines "run test \$(cat n) = 12" "test false" >../recipe &&
	test_expect_code 128 tree_search &&
	git bisect reset &&
	git submodule update &&
	echo mine >>lib/n &&
	test_save_state &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'one that is not initialised stays empty' '
	git clone origin bare &&
	cd bare &&
	git bisectx run --good=c6 -e "build test ! -e lib/n" \
		-e "test test \$(cat n) -lt 10" >../out &&
	test_culprit c10 ../out
'

test_expect_success 'a linked worktree gets it without the network' '
	cd repo &&
	test_save_state &&
	for k in 8 4 2 11
	do
		linked=$(test-linked c$k) &&
		test_equal $k "$(cat "$linked"/*/n)" || return 1
	done &&
	git bisectx reset &&
	test_path_is_missing "$linked" &&
	is_as_it_was
'

# A history of 4 commits, with commit k of the library "big" at "lib".
super_history () {
	git init -q "$1" &&
	git -C "$1" submodule add "file://$PWD/big" lib &&
	for k in 1 2 3 4
	do
		git -C "$1/lib" checkout -q c$k &&
		git -C "$1" add lib &&
		(cd "$1" && test_commit c$k n $k) || return 1
	done
}

finds_third () {
	git bisectx run --good=c1 --confirm=1 "$@" -e "build cmp n */n" \
		-e "test test \$(cat n) -lt 3" >../out &&
	test_culprit c3 ../out
}

test_expect_success 'a worktree gets one that is a partial clone' '
	test_history big 4 &&
	git -C big config uploadpack.allowFilter true &&
	git -C big config uploadpack.allowAnySHA1InWant true &&
	super_history super &&
	git clone super partial &&
	cd partial &&
	git submodule init &&
	mkdir .git/modules &&
	git clone --filter=blob:none --separate-git-dir=.git/modules/lib \
		"file://$TRASH_DIRECTORY/big" lib &&
	finds_third --worktree
'

test_expect_success 'one that was renamed is found under its new name' '
	git -C super mv lib moved &&
	git config -f super/.gitmodules --rename-section submodule.lib submodule.moved &&
	git -C super commit -am moved &&
	git clone --recurse-submodules super renamed &&
	cd renamed &&
	test_save_state &&
	finds_third --rebuild=clean &&
	test_state_is_unchanged
'

test_expect_success 'one that cannot be brought to its commit is no verdict' '
	git clone super shallow &&
	cd shallow &&
	git checkout -b older c4 &&
	git submodule update --init --depth=1 &&
	git -C lib remote set-url origin "$TRASH_DIRECTORY/nowhere" &&
	test_expect_code 2 git bisectx run --good=c1 \
		-e "test ! cmp n lib/n || test \$(cat n) != 4" >../out &&
	test_grep "is skipped: the submodule .* lacks commit" ../out
'

test_expect_success 'a .gitmodules that git refuses is no error' '
	git init refused &&
	cd refused &&
	test_commit first &&
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),sub" \
		--cacheinfo "100644,$(echo "[a" | git hash-object -w --stdin),.gitmodules" &&
	git update-ref HEAD "$(git commit-tree -p HEAD -m refused "$(git write-tree)")" &&
	git read-tree --reset first &&
	test_commit bug bug &&
	git bisectx run --good=first --no-confirm -- test ! -f bug >../out 2>../err &&
	test_culprit bug ../out &&
	test_grep ! error: ../err
'

test_done
