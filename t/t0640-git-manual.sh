#!/bin/sh

test_description='what the manual of git allows in a bisection of your own'

. ./test-lib.sh

test_lazy_prereq RESET_WHEN_FOUND 'git bisect -h 2>&1 | grep -e --reset-when-found'

test_expect_success 'setup' '
	test_history --bug=5 repo 8
'

test_expect_success 'the start, the closing mark and the reset go through git bisect' '
	cd repo &&
	test_save_state &&
	GIT_TRACE="$TRASH_DIRECTORY/trace" git bisectx run --good=c1 -- test ! -f bug >../out &&
	test_culprit c5 ../out &&
	sed -n -e "s/.*trace: exec: git-bisect //p" \
		-e "s/.*trace: built-in: git bisect //p" ../trace |
	tr -d "\047" >../actual &&
	cat >../expect <<-EOF &&
	start $(git rev-parse c8)^0 --
	bad $(git rev-parse c5)
	reset HEAD
	EOF
	test_cmp ../expect ../actual &&
	test_state_is_unchanged
'

test_expect_success RESET_WHEN_FOUND '--reset-when-found returns to where it began' '
	cd repo &&
	test_save_state &&
	git bisect start --reset-when-found c8 c1 &&
	git bisectx run --no-confirm -- test ! -f bug >out &&
	test_culprit c5 out &&
	test_must_fail git bisect log &&
	test_state_is_unchanged
'

test_expect_success RESET_WHEN_FOUND '--reset-when-found=found stays at the culprit' '
	cd repo &&
	git bisect start --reset-when-found=found c8 c1 &&
	git bisectx run --no-confirm -- test ! -f bug >out &&
	test_culprit c5 out &&
	test_must_fail git bisect log &&
	test_equal 5 "$(cat n)" &&
	git checkout main
'

test_expect_success 'a term may hold a slash' '
	cd repo &&
	git bisect start --term-old=v/old --term-new=v/new c8 c1 &&
	git bisectx run --no-confirm -- test ! -f bug >out &&
	test_culprit c5 out v/new &&
	git bisectx reset
'

test_expect_success 'a search that goes on says how many commits are left' '
	cd repo &&
	test_expect_code 128 git bisectx run --good=c1 \
		-e "abort --if=\"grep -x 4 n\"" -e "test test ! -f bug" 2>err &&
	test_grep "^searching 7 commits between" err &&
	git bisectx run --no-confirm -- test ! -f bug 2>err &&
	test_grep "^searching [1-6] commits* left between" err
'

test_expect_success 'a short id that a commit shares with a blob is the commit' '
	test_history --no-tags many 600 &&
	cd many &&
	git cat-file --batch-all-objects --batch-check >../objects &&
	awk "{ id = substr(\$1, 1, 4); all[id]++; commits[id] += \$2 == \"commit\" }
		END { for (id in all) if (all[id] > 1 && commits[id] == 1) print id }" \
		../objects | sort >../shared &&
	read -r short <../shared &&
	test_must_fail git cat-file -t "$short" &&
	git bisectx run --dry-run --good="$short" -- true >out &&
	test_grep "$(git rev-parse --short=10 "$short^{commit}")" out
'

for slip in "good c40" "bad c20"
do
	test_expect_success "a mistaken \"$slip\" is named, with a search that does without it" '
		test_when_finished "rm -rf slip" &&
		test_history --bug=30 slip 64 &&
		cd slip &&
		git bisect start c64 c1 &&
		git bisect good c10 &&
		git bisect bad c50 &&
		git bisect $slip &&
		test_expect_code 3 git bisectx run --confirm=1 -- test ! -f bug 2>err &&
		test_grep "(commit ${slip#* c}) was marked ${slip% *}, but" err &&
		test_grep "^hint: it drops your bisection.s marks and skips" err &&
		sed -n "s/^hint:   git/git/p" err >../undo &&
		sh ../undo >out &&
		test_grep "^$(git rev-parse c30) is the first bad" out
	'
done

test_expect_success 'so is a mistaken good mark on another branch' '
	test_history --bug=4 branched 8 &&
	cd branched &&
	git checkout -q -b side c6 &&
	test_commit side &&
	git bisect start c8 c1 &&
	git bisect good side &&
	test_expect_code 3 git bisectx run --confirm=1 -- test ! -f bug 2>err &&
	test_grep "(side) was marked good, but" err &&
	sed -n "s/^hint:   git/git/p" err >../undo &&
	sh ../undo >out &&
	test_culprit c4 out
'

test_done
