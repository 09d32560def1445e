#!/bin/sh

test_description='repositories of every format and layout'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/workout.sh"

test_lazy_prereq REFTABLE 'git init --ref-format=reftable .'

test_expect_success 'setup' '
	workout_setup
'

test_expect_success 'SHA-256' '
	mkdir sha256 &&
	(
		cd sha256 &&
		export GIT_DEFAULT_HASH=sha256 &&
		workout_setup &&
		cd origin &&
		test_equal sha256 "$(git rev-parse --show-object-format)" &&
		workout_all run explain
	)
'

test_expect_success REFTABLE 'reftable' '
	git clone --ref-format=reftable origin reftable &&
	cd reftable &&
	workout_all jobs guide reset
'

test_expect_success 'a linked worktree of a bare repository, beside another search' '
	git clone --bare origin bare &&
	git -C bare worktree add ../one main &&
	git -C bare worktree add -b two ../two &&
	cd one &&
	test_save_state &&
	(cd ../two && workout_stop) &&
	workout_search --good=c1 -j2 &&
	(cd ../two && workout_search) &&
	test_state_is_unchanged
'

test_expect_success 'a worktree that the user adds during a probe is not set aside' '
	git clone origin busy &&
	cd busy &&
	: >../hold &&
	test_start git bisectx run --confirm=1 --good=c1 \
		-e "run ! rm ../hold || test-fifo pause here" -e "test test ! -f bug" >../out &&
	test_await_pause here &&
	git worktree add -b wip trees/wip &&
	echo mine >trees/wip/n &&
	test_resume here &&
	test_wait 0 &&
	test_culprit c5 ../out &&
	test_grep mine trees/wip/n
'

test_expect_success 'an odd path, and a start from a directory that old commits lack' '
	odd="-a b
\"c\" \\ \$d * '\''" &&
	git clone -- origin "$odd" &&
	cd "./$odd/young" &&
	workout_all run jobs explain probe reset
'

test_expect_success 'a start from a directory that was once a file' '
	test_history --bug=5 --file=young:1-3 --file=young/file:7- was-file 8 &&
	cd was-file &&
	test_save_state &&
	git -C young bisectx run --explain --confirm=1 --good=c1 -e "test test ! -f bug" >out &&
	test_culprit c5 out &&
	test_grep "^+bug" out &&
	test_state_is_unchanged
'

test_expect_success 'files with odd names are edited, moved aside and explained' '
	git init names &&
	cd names &&
	odd="-a b
\"c\"*" &&
	export odd &&
	for n in 1 2 3 4
	do
		case $n in
		1) echo old | tee "./$odd" ":$odd" >"./$odd.gone" ;;
		3) echo bug >>":$odd" && rm "./$odd.gone" ;;
		esac &&
		git add -A &&
		test_commit c$n || return 1
	done &&
	echo mine | tee -a "./$odd" >"./$odd.gone" &&
	test_save_state &&
	git bisectx run --autostash --confirm=1 --explain --good=c1 \
		-e "fixup --from=c1 -- \$odd.gone" -e "replace -- \$odd old new" \
		-e "build grep new \"./\$odd\" && grep old \"./\$odd.gone\" && : >\"./\$odd.o\"" \
		-e "test ! grep bug \":\$odd\"" >out &&
	test_culprit c3 out &&
	test_grep "^+bug" out &&
	rm "./$odd.o" &&
	test_state_is_unchanged
'

test_expect_success 'a sparse checkout gets the files that a fixup takes' '
	git clone origin sparse &&
	cd sparse &&
	git sparse-checkout init --cone &&
	git sparse-checkout set lib &&
	git config index.sparse true &&
	git sparse-checkout reapply &&
	workout_all run probe
'

test_expect_success 'a fixup builds on changes that git was told to overlook' '
	git clone origin overlooked &&
	cd overlooked &&
	for flag in assume-unchanged skip-worktree
	do
		echo $flag >>lib/picked &&
		git update-index --$flag lib/picked &&
		test_save_state &&
		git bisectx probe -e "fixup --cherry-pick=fixed" \
			-e "test grep new lib/picked && grep $flag lib/picked" &&
		git bisectx probe -e "fixup --from=c8 lib" -e "test ! grep $flag lib/picked" &&
		test_expect_code 128 git bisectx run --good=c1 -- test ! -f bug 2>err &&
		test_grep lib/picked err &&
		git bisectx reset &&
		test_state_is_unchanged &&
		git update-index --no-$flag lib/picked || return 1
	done
'

test_expect_success 'where a shallow clone ends is no root, and no culprit' '
	git clone --depth=4 --no-tags "file://$PWD/origin" shallow &&
	cd shallow &&
	test_save_state &&
	test_expect_code 3 git bisectx run --bad=HEAD -- test ! -f bug >out 2>err &&
	test_must_be_empty out &&
	test_grep -e --unshallow err &&
	test_expect_code 128 git bisectx probe \
		-e "fixup --on-conflict=ignore --revert=main~3" -e good 2>err &&
	test_grep -e --unshallow err &&
	test_expect_code 128 git bisectx explain --commit=main~3 -- test ! -f bug 2>err &&
	test_grep -e --unshallow err &&
	test_state_is_unchanged &&
	git fetch --deepen=1 &&
	git bisectx run --good=main~4 -- test ! -f bug >out &&
	test_culprit main~3 out
'

test_expect_success 'a partial clone whose remote is gone gives no verdict' '
	git clone --filter=blob:none "file://$PWD/origin" partial &&
	cd partial &&
	git config remote.origin.url "$PWD/nowhere" &&
	test_save_state &&
	for command in "run -j2 --good=c1" "guide --auto" "explain --commit=c5" probe
	do
		test_expect_code 128 git bisectx $command \
			-e "fixup --on-conflict=ignore --cherry-pick=fixed" -e good >out &&
		test_must_be_empty out &&
		git bisectx reset || return 1
	done &&
	test_state_is_unchanged
'

test_expect_success 'but a search that needs no files has its answer' '
	cd partial &&
	git bisectx run --no-checkout --good=c1 \
		-e "test ! git ls-tree BISECT_HEAD | grep bug" >out &&
	test_culprit c5 out
'

test_expect_success 'and with the remote back, it fetches what it needs' '
	cd partial &&
	git config remote.origin.url "file://$TRASH_DIRECTORY/origin" &&
	workout_all run
'

# The arms a and b start from the root; c and d have roots of their own.
test_expect_success 'setup: an octopus merge of several roots' '
	git init octopus &&
	cd octopus &&
	test_commit root &&
	for arm in a b c d
	do
		case $arm in
		a|b) git checkout -q -b $arm root ;;
		*) git checkout -q --orphan $arm && git rm -qrf . ;;
		esac &&
		test_commit ${arm}1 && test_commit ${arm}2 || return 1
	done &&
	git checkout -q main &&
	git read-tree --empty &&
	for arm in a b c d
	do
		git checkout $arm -- . || return 1
	done &&
	git reset --hard "$(git commit-tree -m octopus -p a -p b -p c -p d "$(git write-tree)")" &&
	git tag octopus &&
	test_commit last &&
	test_save_state
'

test_expect_success 'a culprit on any arm is found' '
	cd octopus &&
	git bisectx run --confirm=1 --good=root -- test ! -f b1.t >out &&
	test_culprit b1 out &&
	git bisectx run --confirm=1 -j2 --good=root -- test ! -f d2.t >out &&
	test_culprit d2 out &&
	test_expect_code 2 git bisectx run --json --good=root -- test ! -f c1.t >out &&
	test_json out "candidates.0=$(git rev-parse c1)" &&
	test_state_is_unchanged
'

test_expect_success 'the octopus is named once all its parents were seen good' '
	cd octopus &&
	git bisectx run --confirm=1 --explain --json --good=root \
		-e "test echo \$BISECTX_COMMIT >>../seen; ! cat a2.t d1.t" >out &&
	test_json out "culprit=$(git rev-parse octopus)" essential=1 &&
	for arm in a b c d
	do
		test_grep "$(git rev-parse $arm)" ../seen || return 1
	done &&
	test_state_is_unchanged
'

test_done
