#!/bin/sh

test_description='a history that is joined or cut by a graft'

. ./test-lib.sh

# graft (file | replace) <commit> <parent>
graft () {
	case $1 in
	file)
		echo "$(git rev-parse "$2") $(git rev-parse "$3")" >>.git/info/grafts ;;
	replace)
		git replace --graft "$2" "$3" ;;
	esac
}

for kind in file replace
do
	test_expect_success "setup: an import with the bug, grafted by $kind" '
		test_history $kind 4 &&
		cd $kind &&
		git checkout --orphan new &&
		echo wrong >bug &&
		git add bug &&
		test_commit import &&
		test_commit later &&
		graft $kind import c4
	'

	test_expect_success "$kind: the root is a culprit like any other" '
		cd $kind &&
		git bisectx run --explain --confirm=1 --good=c1 -- test ! -f bug >out &&
		test_culprit import out &&
		test_grep "2 files changed" out &&
		test_grep "^+wrong" out
	'

	test_expect_success "$kind: a fixup is what it changes in its new parent" '
		cd $kind &&
		test_when_finished "git -C $kind checkout new" &&
		git checkout c2 &&
		git bisectx probe -e "fixup --cherry-pick=import" -e "test test -f bug && grep -x 2 n"
	'

	test_expect_success "$kind: explain starts from the parent that git shows" '
		cd $kind &&
		test_commit last &&
		graft $kind last c3 &&
		git bisectx explain --no-confirm --commit=last -- test ! -f bug >out &&
		test_grep "^+wrong" out
	'
done

test_done
