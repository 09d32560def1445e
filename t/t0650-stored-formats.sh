#!/bin/sh

test_description='what format version 1 left on disk is resumed and restored'

. ./test-lib.sh

v1=$TEST_DIRECTORY/fixtures/v1
state=.git/bisectx

# Enter a new repository with the fixtures' history, and save its state.
enter_repo () {
	rm -rf repo built &&
	git init -q --object-format=sha1 repo &&
	cd repo &&
	git fast-import --quiet <"$v1/history" &&
	git checkout -qf main &&
	test_save_state
}

# Commits 16, 9 and 13 are judged, and 11 was edited and being tested.
enter_search () {
	enter_repo &&
	git checkout -q --detach main~5 &&
	echo mode=new >config &&
	git update-ref --stdin <"$v1/search.refs" &&
	cp -R "$v1/search/." .git &&
	chmod -R u+w .git
}

# enter_cache <directory of the format>
enter_cache () {
	enter_repo &&
	mkdir .git/bisectx-cache &&
	cp -R "$v1/cache" ".git/bisectx-cache/$1" &&
	chmod -R u+w .git
}

test_expect_success 'setup' '
	cat "$v1/search.recipe" >search.recipe &&
	cat "$v1/cache.recipe" >cache.recipe
'

test_expect_success 'status shows the search' '
	enter_search &&
	git bisectx status >../out &&
	test_grep "4 of 15 commits left" ../out &&
	test_grep "3 probes, 3 builds, 3 runs" ../out
'

test_expect_success 'the search goes on, and probes no commit again' '
	enter_search &&
	git bisectx run --no-confirm --json ../search.recipe >../out 2>../err &&
	test_json ../out outcome=found culprit=$(git rev-parse main~5) builds=5 \
		probes.0.verdict=bad probes.1.verdict=good probes.2.verdict=bad &&
	test_write_lines 11 10 >expect &&
	test_cmp expect ../built &&
	test_grep ! -e warning -e changed ../err &&
	test_state_is_unchanged
'

test_expect_success 'reset undoes its edit, and reports where the tree is now' '
	enter_search &&
	git bisectx reset 2>../err &&
	test_grep ! warning ../err &&
	test_path_is_missing .git/bisectx-rescued &&
	test_path_is_file .bisect/status.md &&
	test_state_is_unchanged &&
	git bisectx history >../out &&
	test_grep abandoned ../out
'

test_expect_success 'types and keys of a later release are passed over' '
	enter_search &&
	test_write_lines "later key=value #b9acb85e" "tuning later=1 #8d110cc8" >>$state/journal &&
	echo "later key=value #b9acb85e" >>$state/undo &&
	git bisectx run --no-confirm ../search.recipe >../out &&
	test_culprit main~5 ../out &&
	test_line_count = 2 ../built
'

for file in journal undo
do
	test_expect_success "a newer version of '$file' is refused, and kept" '
		enter_search &&
		sed "1s/1 #.*/2 #6deaee9c/" $state/$file >../newer &&
		cp ../newer $state/$file &&
		test_save_state &&
		for command in "run ../search.recipe" "probe ../search.recipe" reset
		do
			test_expect_code 128 git bisectx $command 2>../err &&
			test_grep "$file. has version 2, and this git-bisectx reads up to 1" ../err &&
			test_grep "^hint: use the newer git-bisectx" ../err || return 1
		done &&
		test_cmp ../newer $state/$file &&
		test_state_is_unchanged
	'
done

test_expect_success 'the cache entry is listed, and restored without a build' '
	enter_cache v1 &&
	git bisectx cache list >../out &&
	test_grep "^249574527535 .*8986ea94da" ../out &&
	git bisectx probe ../cache.recipe &&
	test_path_is_missing ../built &&
	test_equal "16 mode=new" "$(cat ../said)" &&
	test_equal text "$(cat out/100%*)" &&
	test_path_is_dir out/empty &&
	test_path_is_symlink out/link &&
	test_equal out/tool "$(find out/tool -perm 750)"
'

test_expect_success 'a cache of a newer format is neither read nor removed' '
	enter_cache v2 &&
	git bisectx probe ../cache.recipe &&
	test_line_count = 1 ../built &&
	git bisectx cache clear &&
	diff -r "$v1/cache" .git/bisectx-cache/v2
'

test_expect_success 'a copy of changes that is outside the journal is rescued' '
	test_history older-copy 2 &&
	cd older-copy &&
	mkdir -p .git/bisectx &&
	echo mine >.git/bisectx/changes.patch &&
	git bisectx reset 2>../err &&
	test_grep "has your changes" ../err &&
	test_grep mine .git/bisectx-rescued/changes.patch
'

test_done
