#!/bin/sh

test_description='files that are laid over each commit, and change under us'

. ./test-lib.sh

# search <argument>...: with the bug at 5, and the test that shows it at 11.
search () {
	git bisectx run --good=c1 --confirm=1 "$@" >../out 2>../err
}

test_expect_success 'setup' '
	echo true >old &&
	echo "test ! -f bug" >new &&
	test_history --bug=5 --file=t/check:3-:old --file=t/check:11-:new repo 16
'

test_expect_success 'a pass is a skip once a step has undone a kept file' '
	cd repo &&
	for how in --no-worktree --worktree
	do
		test_expect_code 2 search $how --keep=t/check \
			-- sh -c "git reset -q --hard; sh t/check || exit 1" &&
		test_grep "a step changed .t/check." ../err &&
		test_grep "hint: take out" ../err &&
		git bisectx reset || return 1
	done
'

test_expect_success 'so it is if a build has written a file of "fixup --from"' '
	cd repo &&
	test_when_finished "git -C repo checkout -q main" &&
	git checkout -q c8 &&
	test_expect_code 125 git bisectx probe -e "fixup --from=c16 t" \
		-e "build echo : >t/check" -e "test sh t/check" 2>../err &&
	test_grep "a step changed .t/check." ../err
'

test_expect_success 'a new mode, a later edit and a clean-up leave the verdict' '
	cd repo &&
	search --keep=t -e "build chmod +x t/check" -e "replace t/check -f -e" \
		-e "test t/check" -e "always git reset -q --hard" &&
	test_culprit c5 ../out &&
	search -e "fixup --from=c16 t/check" -e "test sh t/check" -e revert \
		-e "test true" &&
	test_culprit c5 ../out
'

# A search that stops at that commit, as its kept test has a typo there.
stop_at () {
	git reset -q --hard &&
	echo "test \$(cat n) != $1 || exec tezt; test \$(cat n) -lt 2" >t/check &&
	test_expect_code 128 search --keep=t/check -- sh t/check &&
	mkdir -p t &&
	echo "test ! -f bug # mended" >t/check
}

is_mended () {
	test_equal " M t/check" "$(git status --porcelain)" &&
	test_equal main "$(git symbolic-ref --short HEAD)" &&
	test_grep mended t/check
}

for at in 16 2
do
	test_expect_success "a file that is mended at c$at is searched with, and stays" '
		cd repo &&
		stop_at $at &&
		search --keep=t/check -- sh t/check &&
		test_culprit c5 ../out &&
		is_mended &&
		grep -rq tezt .git/bisectx-rescued
	'

	test_expect_success "a file that is mended at c$at stays after reset" '
		cd repo &&
		stop_at $at &&
		git bisectx reset &&
		is_mended
	'
done

test_expect_success 'so does one that is mended after a kill' '
	cd repo &&
	git reset -q --hard &&
	echo "test-fifo pause here" >t/check &&
	test_start git bisectx run --good=c1 --keep=t/check -- sh t/check &&
	test_await_pause here &&
	test_kill &&
	echo "test ! -f bug # mended" >t/check &&
	search --keep=t/check -- sh t/check &&
	test_culprit c5 ../out &&
	is_mended
'

test_expect_success 'untracked files that are kept are not written again' '
	test_history --bug=3 untouched 5 &&
	cd untouched &&
	mkdir data &&
	echo mine >data/file &&
	touch -t 200101010000 data/file &&
	touch -t 200201010000 ../later &&
	git bisectx run --good=c1 --confirm=1 --keep=data -- \
		sh -c "grep mine data/file && test ! -f bug" >out &&
	test_culprit c3 out &&
	find data/file -newer ../later >actual &&
	test_must_be_empty actual
'

test_done
