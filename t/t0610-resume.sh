#!/bin/sh

test_description='a search that stops, and shares its bisection with the user'

. ./test-lib.sh

# A recipe that notes each commit that it tests in ../tested.
write_recipe () {
	: >>tested &&
	cat >recipe <<-EOS
	build $1 test ! -f broken
	test cat n >>../tested && test ! -f bug
	EOS
}

# Start afresh, and stop at the first commit that does not build.
search_until_broken () {
	rm -rf repo tested &&
	test_history --bug=56 --broken=47-50 repo 64 &&
	write_recipe &&
	cd repo &&
	test_save_state &&
	test_expect_code 128 git bisectx run --no-confirm --good=c1 ../recipe 2>err
}

test_expect_success 'a broken build aborts, and is not marked' '
	search_until_broken &&
	test_grep -e --skip-on-error err &&
	test_grep "the search is kept" err &&
	test_path_is_file broken &&
	git bisect log >out &&
	test_grep "^git bisect good $(git rev-parse c33)" out &&
	test_grep ! "$(git rev-parse HEAD)" out
'

test_expect_success 'another range is refused' '
	cd repo &&
	test_expect_code 128 git bisectx run --good=c2 ../recipe 2>err &&
	test_grep "git bisectx reset" err
'

test_expect_success 'after an edit, the same command goes on where it was' '
	write_recipe --skip-on-error &&
	cd repo &&
	git bisectx run --no-confirm --good=c1 ../recipe >out &&
	test_culprit c56 out &&
	sort ../tested | uniq -d >actual &&
	test_grep ! -v -e "^55$" -e "^56$" actual &&
	test_state_is_unchanged
'

test_expect_success 'the user can skip and mark meanwhile' '
	search_until_broken &&
	git bisect skip &&
	git bisect good c55 &&
	git bisect bad c58 &&
	: >../tested &&
	git bisectx run ../recipe >out &&
	test_culprit c56 out &&
	test_grep ! -v -e "^55$" -e "^5[678]$" ../tested &&
	test_state_is_unchanged
'

test_expect_success 'a wrong mark of the user blames nobody' '
	search_until_broken &&
	git bisect good c60 &&
	test_expect_code 3 git bisectx run ../recipe >out 2>err &&
	test_must_be_empty out &&
	test_grep "commit 60) was marked good, but the recipe finds it bad" err &&
	test_grep ! "drops your bisection" err &&
	test_grep "run --good=$(git rev-parse --short=10 c33) --bad=$(git rev-parse --short=10 c60) " err
'

test_expect_success 'after git bisect reset, the next search is a new one' '
	search_until_broken &&
	git bisect reset &&
	git bisectx run --good=c55 ../recipe >out &&
	test_culprit c56 out &&
	test_state_is_unchanged
'

test_expect_success 'git can replay our log' '
	search_until_broken &&
	git bisect log >../log &&
	git for-each-ref refs/bisect >../expect &&
	git bisectx reset &&
	git bisect replay ../log &&
	git for-each-ref refs/bisect >actual &&
	test_cmp ../expect actual
'

test_expect_success 'verdicts of an older recipe cannot name the culprit' '
	search_until_broken &&
	echo "test test \$(cat n) -lt 10" >../recipe &&
	git bisectx run --good=c1 ../recipe >out 2>err &&
	test_culprit c10 out &&
	test_grep "dropping them" err
'

for stop in test_interrupt test_kill
do
	test_expect_success "after $stop, no finished probe runs again" '
		rm -rf repo tested &&
		test_history --bug=40 repo 64 &&
		cat >recipe <<-\EOS &&
		run --if="test -f ../hold && grep -q 4[89] n" test-fifo pause here
		test cat n >>../tested && test ! -f bug
		EOS
		: >hold &&
		cd repo &&
		test_save_state &&
		test_start git bisectx run --no-confirm --good=c1 ../recipe >out 2>err &&
		test_await_pause here &&
		test_expect_code 128 git bisectx run ../recipe 2>actual &&
		test_grep "another git bisectx is running" actual &&
		$stop &&
		rm ../hold &&
		git bisectx run --no-confirm --good=c1 ../recipe >out &&
		test_process_is_gone "$paused_pid" &&
		test_culprit c40 out &&
		sort ../tested | uniq -d >actual &&
		test_must_be_empty actual &&
		test_state_is_unchanged
	'
done

test_expect_success 'setup: a recipe that pauses once, and then lies' '
	cat >recipe <<-\EOS
	bad --if="grep -q 3[23] n && rm ../hold && test-fifo pause here"
	test test ! -f bug
	EOS
'

for meddle in "git checkout c60" "git bisect skip c2"
do
	test_expect_success "a verdict is dropped after $meddle" '
		: >hold &&
		cd repo &&
		test_start git bisectx run --json --no-flaky --good=c1 --bad=c63 ../recipe >out 2>err &&
		test_await_pause here &&
		$meddle &&
		test_resume here &&
		test_wait 0 &&
		test_json out "culprit=$(git rev-parse c40)" discarded.#=1 &&
		test_grep "verdict is dropped" err
	'
done

test_expect_success 'the bisection of the user keeps its terms, and stays open' '
	cd repo &&
	test_save_state &&
	git bisect start &&
	git bisect new &&
	git bisect old c1 &&
	git bisect skip c33 &&
	test_expect_code 128 git bisectx run --good=c2 -- true &&
	git bisectx run -e "abort --if=\"grep -qx 33 n\"" -e "test test ! -f bug" >out &&
	test_culprit c40 out new &&
	git bisect log >out &&
	test_grep "^# first .*new.* commit: .$(git rev-parse c40)" out &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a tracked recipe that old commits lack' '
	echo "test test ! -f bug" >source &&
	test_history --bug=40 --file=recipe:60-:source tracked 64 &&
	cd tracked &&
	git bisectx run --good=c1 recipe >out &&
	test_culprit c40 out &&
	git bisect start main c1 &&
	test_path_is_missing recipe &&
	git bisectx run recipe >out &&
	test_culprit c40 out &&
	git bisect start main c1 &&
	git bisect run git bisectx probe recipe >out &&
	test_grep "^$(git rev-parse c40) is the first" out
'

test_expect_success 'a ref that cannot be deleted does not become a mark of the user' '
	search_until_broken &&
	test_expect_code 128 git bisectx run -e "skip --in-range=c49..c49" -e abort -e good &&
	lock=.git/refs/bisect/skip-$(git rev-parse c49).lock &&
	{ test ! -d .git/reftable || lock=.git/reftable/tables.list.lock; } &&
	: >"$lock" &&
	test_expect_code 128 git bisectx run -e "test test \$(cat n) -lt 49" &&
	rm "$lock" &&
	git bisectx run -e "test test \$(cat n) -lt 49" >out &&
	test_culprit c49 out
'

test_expect_success 'in a bisection of the user, our skips stay ours' '
	search_until_broken &&
	git bisectx reset &&
	git bisect start main c1 &&
	test_expect_code 2 git bisectx run -e "skip --in-range=c54..c57" -e "test test ! -f bug" &&
	git bisectx run -- test ! -f bug >out &&
	test_culprit c56 out &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'a reset that failed is finished by the next command' '
	search_until_broken &&
	: >.git/index.lock &&
	test_expect_code 128 git bisectx reset &&
	rm .git/index.lock &&
	git bisectx run --good=c1 -- test ! -f bug >out &&
	test_culprit c56 out &&
	test_state_is_unchanged
'

test_expect_success 'a rig that dies aborts the search, and marks nothing' '
	rm -rf repo &&
	test_history --bug=40 repo 64 &&
	write_script rig <<-\EOS &&
	cd "$TRASH_DIRECTORY/repo"
	echo >>../uses
	test -f ../mended || test "$(wc -l <../uses)" -lt 4 || { echo no device; exit 1; }
	test ! -f "$OLDPWD/bug"
	EOS
	cd repo &&
	test_expect_code 128 git bisectx run --good=c1 ../rig 2>err &&
	test_grep "now fails there and on the good end: no device" err &&
	git merge-base --is-ancestor c40 refs/bisect/bad &&
	: >../mended &&
	git bisectx run --good=c1 ../rig >out &&
	test_culprit c40 out
'

test_expect_success 'so it does in a flaky search' '
	rm mended uses &&
	cd repo &&
	test_expect_code 128 git bisectx run --flaky --good=c1 ../rig 2>err &&
	test_grep "now fails there and on the good end: no device" err &&
	git bisectx reset
'

test_expect_success 'with --no-reset, stashed changes wait for reset' '
	cd repo &&
	echo mine >>n &&
	test_save_state &&
	git bisectx run --autostash --no-reset --good=c1 -- test ! -f bug 2>err &&
	test_grep "stay stashed" err &&
	git bisectx probe -- true &&
	test_equal "$(git rev-parse c40)" "$(git rev-parse HEAD)" &&
	git bisectx reset &&
	test_state_is_unchanged &&
	test_expect_code 2 git bisectx run --autostash --good=c1 \
		--build="test \$(cat n) != 39" -- test ! -f bug 2>err &&
	test_grep "git bisectx run .* --autostash " err
'

test_lazy_prereq SPARES_CWD '
	git version | awk -F "[ .]" "{ exit !(\$3 > 2 || \$4 >= 35) }"
'

test_expect_success SPARES_CWD 'the directory of the user outlives old commits' '
	test_history --bug=40 --broken=20-35 --file=sub/file:60- deep 64 &&
	cd deep/sub &&
	test_expect_code 128 git bisectx run --good=c1 -e "build test ! -f broken" -e "test test ! -f bug" &&
	git bisectx run -e "build true" -e "test test ! -f bug" >../out &&
	test_culprit c40 ../out &&
	test_path_is_file file
'

test_expect_success 'a torn journal is mended, and a newer one refused' '
	search_until_broken &&
	journal=.git/bisectx/journal &&
	printf "verdict serial=9 verdict=go" >>$journal &&
	test_expect_code 128 git bisectx run ../recipe 2>err &&
	test_grep -e --skip-on-error err &&
	test_grep ! "serial=9 verdict=go" $journal &&
	echo "bisectx-journal version=2 #6deaee9c" >$journal &&
	test_expect_code 128 git bisectx run ../recipe 2>err &&
	test_grep "has version 2" err
'

test_done
