#!/bin/sh

test_description='what builds leave stays, fools no search, and the user keeps all'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

test_expect_success 'products stay, and no other file gets a new time' '
	tree_history times --file=source:1- &&
	echo mine >notes &&
	touch -t 200001010000 source notes &&
	touch -t 200101010000 ../then &&
	tree_recipe "build cp n product" &&
	tree_finds_culprit --no-confirm &&
	test_path_is_file product &&
	test_equal "" "$(find source notes -newer ../then)"
'

test_expect_success 'a fresh build lacks only what appeared during the search' '
	tree_history sort &&
	mkdir objects &&
	echo mine >objects/before &&
	tree_recipe "set clean clean" \
		"run --once mkdir once && echo once >once/made" \
		"build test -f once/made -a -f objects/before && mkdir dir once/dir" \
		"run test \$(cat n) != 9 || test -f between" &&
	test_expect_code 128 tree_search &&
	echo mine >between &&
	tree_finds_culprit &&
	test_path_is_file objects/before between once/made &&
	test_path_is_dir dir once/dir &&
	test_path_is_missing .git/bisectx/set-aside .git/bisectx-rescued
'

for clean in reset clean
do
	test_expect_success "what the user does meanwhile stays, under clean $clean" '
		tree_history notes-$clean &&
		mkdir data &&
		echo old >data/results &&
		tree_pausing_recipe 10 "set clean $clean" "build touch product" &&
		tree_start_search --explain --confirm=1 &&
		echo mine >notes &&
		mv data renamed &&
		test_resume here &&
		test_wait 0 &&
		tree_finds_culprit &&
		test_grep -x mine notes &&
		test_grep -x old renamed/results
	'
done

test_expect_success 'of a file that is made again, only an ignored version is lost' '
	tree_history again &&
	tree_ignore "*.o" &&
	tree_recipe "set clean clean" "build cp n n.o && cp n list && cp n \$(cat n).o" &&
	tree_finds_culprit &&
	test_path_is_file n.o 16.o 10.o &&
	tree_rescued 16 &&
	test_equal "" "$(find .git/bisectx-rescued -name "*.o")" &&
	test_equal 1 "$(grep -c "made again" ../err)"
'

test_expect_success 'what is set aside comes back after a crash' '
	tree_history crash &&
	tree_pausing_recipe 9 "set clean clean" "build touch made-\$(cat n)" &&
	tree_start_search &&
	test_kill &&
	test_path_is_missing made-16 &&
	git bisectx reset &&
	test_path_is_file made-16 made-9
'

test_expect_success 'untracked and ignored files in the way come back' '
	tree_history way --file=plain:2-12 --file=ignored:2-12 \
		--file=was-dir:2-12 --file=was-file/inner:2-12 \
		--file=dir/inner:2-12 &&
	mkdir was-dir dir &&
	tree_ignore ignored "was-*" &&
	for file in plain ignored was-dir/inner was-file dir/inner
	do
		echo mine >$file || return 1
	done &&
	test_save_state &&
	tree_recipe "run test \$(cat n) -gt 12 || git clean -fdx" &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_expect_success 'the file of the user wins over a product in its place' '
	tree_history product --file=generated:2-9 &&
	tree_ignore generated &&
	echo mine >generated &&
	test_save_state &&
	tree_recipe "build test -f generated || echo made >generated" &&
	tree_finds_culprit &&
	test_path_is_missing .git/bisectx-rescued &&
	test_state_is_unchanged
'

test_expect_success 'what cannot come back is kept, and told' '
	tree_history stay --file=taken:2-12 &&
	echo mine >taken &&
	tree_recipe &&
	tree_finds_culprit --no-reset &&
	test_grep "bisectx-rescued/taken" ../err &&
	tree_rescued mine
'

test_expect_success 'set clean clean hides ignored files until the end' '
	tree_history clean &&
	mkdir objects &&
	tree_ignore objects &&
	echo mine >objects/old &&
	echo mine >notes &&
	test_save_state &&
	tree_recipe "set clean clean" \
		"build mkdir objects && touch objects/old && test -f notes" &&
	tree_finds_culprit &&
	test_state_is_unchanged
'

test_expect_success 'a build that changes a tracked file' '
	tree_history change --file=config:1- &&
	echo mine >notes &&
	test_save_state &&
	tree_recipe "build ! grep built config && echo built >>config && git add ." &&
	tree_finds_culprit &&
	test_grep "saved in .*patch" ../err &&
	tree_rescued +built &&
	test_state_is_unchanged
'

test_expect_success '--no-checkout touches nothing' '
	tree_history bare &&
	echo modified >>n &&
	touch ../before &&
	git bisectx run --no-checkout --good=c1 \
		-e "test touch made && ! git cat-file -e BISECT_HEAD:bug" >../out &&
	test_culprit c10 ../out &&
	test_path_is_file made &&
	test_equal "" "$(find n -newer ../before)"
'

test_expect_success !ROOT 'files that cannot be moved block neither run nor reset' '
	tree_history stuck &&
	test_when_finished "chmod -R u+w stuck" &&
	tree_ignore "*.o" &&
	mkdir locked &&
	touch locked/old.o locked/notes &&
	chmod a-w locked &&
	tree_pausing_recipe 9 "set clean clean" \
		"build mkdir -p made && chmod a-w made" &&
	tree_start_search &&
	test_interrupt &&
	git bisectx reset &&
	tree_finds_culprit &&
	test_grep "cannot move .*old.o" ../err &&
	test_path_is_file locked/old.o locked/notes
'

test_expect_success strace,!SANITIZED,!VALGRIND 'large directories are not read' '
	tree_history unread --file=mine:2-9 &&
	tree_ignore node_modules data &&
	mkdir -p node_modules/deep data/deep &&
	touch node_modules/deep/file data/deep/file mine &&
	(cd data && test_seq 1 1000 | xargs touch) &&
	tree_recipe "build touch product" &&
	strace -f -o ../calls -e trace=file git bisectx run --good=c1 ../recipe &&
	test_grep ! deep/file ../calls
'

test_done
