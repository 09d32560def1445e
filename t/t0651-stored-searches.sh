#!/bin/sh

test_description='every kind of search that a release stored is shown, resumed and reset'

# The fixtures hold SHA-1 ids, and refs as files.
unset TEST_HASH TEST_REF_FORMAT

. ./test-lib.sh

v1=$TEST_DIRECTORY/fixtures/v1

# What the user had in the tree when the fixture's command began.
add_own_files () {
	case $1 in
	run) echo mine >>config ;;
	reduce) test_seq 1 8 >list ;;
	mid-edit) echo mine=old >local ;;
	leftovers) mkdir objects && echo mine | tee notes todo >objects/warm.o ;;
	jobs) echo mine >todo ;;
	confirm) echo mine | tee todo >>a ;;
	esac
}

make_index () {
	git -C "$1" read-tree HEAD &&
	git -C "$1" update-index -q --refresh
}

# Save the state from before the fixture's command, and enter what it left.
# The builds that it made are listed in ../paid, and later ones in ../built.
enter () {
	rm -rf repo objects cache &&
	cp -R project repo &&
	(cd repo && add_own_files "$1") &&
	test_save_state repo &&
	rm -r repo/* &&
	awk -f "$TEST_DIRECTORY/lib/unpack.awk" "$v1/$1.files" &&
	mv built paid &&
	: >built &&
	cd repo &&
	if test -f ../objects
	then
		git fast-import --quiet <../objects
	fi &&
	for tree in . .git/bisectx/worktrees/* ../cache/git-bisectx/*/repo
	do
		test ! -d "$tree" || make_index "$tree" || return 1
	done
}

# resume <subcommand> <argument>...
resume () {
	git bisectx "$@" ../recipe >../out 2>../err &&
	test_grep ! -e warning -e changed ../err
}

reset_quietly () {
	git bisectx reset 2>../err &&
	test_grep ! warning ../err &&
	test_path_is_missing .git/bisectx-rescued .git/bisectx/undo .git/bisectx/memo
}

# was_not_built <line of ../paid>...
was_not_built () {
	for line
	do
		test_grep -Fx "$line" ../paid &&
		test_grep ! -Fx "$line" ../built || return 1
	done
}

found_culprit () {
	test_json ../out outcome=found "culprit=$(git rev-parse main~5)"
}

# Each product is in the tree or among the leftovers. Take those in the tree away.
products_are_kept () {
	for nr in 9 10 11 13 16
	do
		test -f made-$nr || test_grep -x $nr .bisect/leftovers/made-$nr || return 1
	done &&
	rm -f made-* objects/n.o
}

test_expect_success 'setup' '
	git init -q --template= project &&
	git -C project fast-import --quiet <"$v1/project" &&
	git -C project checkout -qf main
'

for name in run walk explain finished mid-edit leftovers jobs confirm
do
	test_expect_success "$name: status and history tell what the release did" '
		enter $name &&
		test-json ../status.json >../members &&
		git bisectx status --json >../out &&
		test-json ../out >../actual &&
		# An object may gain members, and an estimate may improve.
		grep -v -E "^(#|.*[0-9]\.#|seconds_left)=" ../members >../expect &&
		test_grep ! -Fxv -f ../actual ../expect &&
		fingerprint=$(test-json ../out fingerprint | cut -c 1-8) &&
		git bisectx status >../out &&
		test_grep "fingerprint $fingerprint" ../out &&
		git bisectx history >../out &&
		test_line_count = 1 ../out &&
		test_grep "recipe $fingerprint" ../out
	'
done

for name in run walk explain jobs
do
	test_expect_success "$name: reset puts everything back" '
		enter $name &&
		reset_quietly &&
		test_state_is_unchanged &&
		test_path_is_missing .git/worktrees .git/bisectx/worktrees/0 &&
		git bisectx history >../out &&
		test_grep abandoned ../out
	'
done

test_expect_success 'run: it goes on with its options, and the stash comes back' '
	enter run &&
	resume run --json &&
	found_culprit &&
	was_not_built 16 9 13 &&
	# Three runs before the stop, one each on 11 and 10, and two more on both.
	test_json ../out runs=9 &&
	test_state_is_unchanged
'

test_expect_success 'walk: it goes on, and refines the change' '
	enter walk &&
	resume walk --json --good=main~15 --steps=5 --refine --no-confirm &&
	test_json ../out changes.#=1 "changes.0.culprit=$(git rev-parse main~5)" &&
	was_not_built 16 1 4 &&
	test_state_is_unchanged
'

test_expect_success 'explain: it goes on from the subsets that it has judged' '
	enter explain &&
	resume explain --commit=main~5 --confirm=1 &&
	test_write_lines "+++ b/bug" "+++ b/e" >../expect &&
	grep "^+++" ../out >../actual &&
	test_cmp ../expect ../actual &&
	was_not_built "10 a b c n bug" "10 a b c d e n bug" "10 a b c d n bug" &&
	test_state_is_unchanged
'

test_expect_success 'reduce: it goes on from the subsets that it has judged' '
	enter reduce &&
	resume reduce --in-place --confirm=1 list &&
	test_write_lines 3 6 >../expect &&
	test_cmp ../expect ../out &&
	was_not_built "1 2 3 4" "1 2 3 4 5 6" "1 2 3 4 5" &&
	test_state_is_unchanged
'

test_expect_success 'reduce: reset forgets them, and leaves the file' '
	enter reduce &&
	reset_quietly &&
	test_state_is_unchanged
'

test_expect_success 'finished: the same search again builds nothing' '
	enter finished &&
	resume run --json --good=main~15 --no-confirm &&
	found_culprit &&
	test_must_be_empty ../built &&
	git bisectx history >../out &&
	test_line_count = 2 ../out
'

test_expect_success 'finished: explain takes its culprit and its recipe' '
	enter finished &&
	git bisectx explain --no-confirm >../out 2>../err &&
	test_equal "+++ b/n" "$(grep "^+++" ../out)"
'

test_expect_success 'finished: reset keeps the record and the cache' '
	enter finished &&
	reset_quietly &&
	test_state_is_unchanged &&
	git bisectx history >../out &&
	test_grep "found: 1cf0054118" ../out &&
	git bisectx cache list >../out &&
	test_equal 5 "$(grep -c "cp n product.o" ../out)"
'

test_expect_success 'mid-edit: it goes on, and the emptied file comes back' '
	enter mid-edit &&
	test_must_be_empty local &&
	git bisectx run --json ../recipe >../out 2>../err &&
	found_culprit &&
	was_not_built 16 9 13 &&
	test_state_is_unchanged
'

test_expect_success 'mid-edit: reset undoes both edits, and saves what it found' '
	enter mid-edit &&
	git bisectx reset 2>../err &&
	test_grep "^warning: .local. may have been changed since our edit" ../err &&
	test_equal local "$(ls .git/bisectx-rescued)" &&
	test_state_is_unchanged
'

test_expect_success 'leftovers: it goes on, and every file is kept' '
	enter leftovers &&
	test_grep -x tracked notes &&
	resume run --json &&
	found_culprit &&
	was_not_built 16 9 13 &&
	products_are_kept &&
	test_state_is_unchanged
'

test_expect_success 'leftovers: reset keeps every file' '
	enter leftovers &&
	reset_quietly &&
	products_are_kept &&
	test_state_is_unchanged
'

test_expect_success 'leftovers: no later search deletes them' '
	enter leftovers &&
	(cd .bisect/leftovers && test-list-files) >../expect &&
	test_grep made- ../expect &&
	resume run &&
	git bisectx run --good=main~15 --no-confirm ../recipe &&
	git bisectx reset &&
	(cd .bisect/leftovers && test-list-files) >../actual &&
	test_cmp ../expect ../actual
'

test_expect_success 'jobs: reset saves what the user has put in its worktrees' '
	enter jobs &&
	touch -t 200001010000 .git/worktrees/0/bisectx/undo &&
	echo mine >.git/bisectx/worktrees/0/debug.c &&
	git bisectx reset &&
	test_grep mine .git/bisectx-rescued/debug.c &&
	test_path_is_missing .git/bisectx/worktrees
'

test_expect_success 'jobs: it goes on, and its worktrees are removed' '
	enter jobs &&
	git worktree list >../actual &&
	test_line_count = 3 ../actual &&
	resume run --json -j2 &&
	found_culprit &&
	was_not_built 16 5 13 &&
	test_path_is_missing .git/worktrees .git/bisectx/worktrees/0 &&
	test_state_is_unchanged
'

no_worktree_is_left () {
	test_path_is_missing .git/worktrees &&
	test_equal "" "$(ls ../cache/git-bisectx)"
}

test_expect_success 'confirm: it goes on in place, and its clean checkout is removed' '
	enter confirm &&
	resume run --json &&
	found_culprit &&
	test_json ../out confirmation.rebuild=in-place &&
	was_not_built 16 9 13 &&
	no_worktree_is_left &&
	rm n.o &&
	test_state_is_unchanged
'

test_expect_success 'confirm: reset puts everything back' '
	enter confirm &&
	reset_quietly &&
	no_worktree_is_left &&
	rm n.o &&
	test_state_is_unchanged
'

test_done
