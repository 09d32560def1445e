#!/bin/sh

test_description='searches among other bugs, flaky tests and broken stretches'

. ./test-lib.sh

# Seeded, so each test is the same every time; t/perf tries many seeds.
CHANCE_FILE=$TRASH_DIRECTORY/chance
export CHANCE_FILE TRASH_DIRECTORY

test_expect_success 'setup' '
	test_history --bug=40 repo 64 &&
	write_script other <<-\EOS
	n=$(cat n)
	test "$n" -lt "$1" || test "$n" -gt "$2" || { echo "cannot open db"; exit 1; }
	test ! -f bug || { echo "wrong answer"; exit 1; }
	EOS
'

test_expect_success 'another failure earlier does not take the blame' '
	cd repo &&
	git bisectx run --good=c1 ../other 20 35 >out &&
	test_culprit c40 out &&
	test_grep "in another way.*cannot open db" out
'

test_expect_success 'one that hides the start of ours ends with 2, and both messages' '
	cd repo &&
	test_expect_code 2 git bisectx run --good=c1 ../other 20 45 >out 2>err &&
	git rev-list --reverse c19..c46 >expect &&
	sed -n "s/^\([0-9a-f]\{40,\}\) .*/\1/p" .bisect/report.md >actual &&
	test_cmp expect actual &&
	test_grep "commit 20): cannot open db" out &&
	test_grep "commit 46): wrong answer" out &&
	test_grep -e --any-failure err &&
	git bisectx run --any-failure --good=c1 ../other 20 45 >out &&
	test_culprit c20 out
'

test_expect_success 'failures that differ only in numbers are both shown' '
	cd repo &&
	git bisectx run --good=c1 -e "test test ! -f bug || { echo not ok \$(cat n); false; }" 2>err &&
	test_grep "culprit fails with: not ok 40" err &&
	test_grep "bad end fails with: not ok 64" err
'

test_expect_success 'a bug with two messages is one bug' '
	cd repo &&
	git bisectx run --good=c1 -e "test test ! -f bug || \
		{ test-chance 50 && echo left || echo right; false; }" >out &&
	test_culprit c40 out
'

test_expect_success 'an unrelated failure now and then does not mislead' '
	cd repo &&
	git bisectx run --good=c1 \
		-e "test ! test-chance 5 || { echo no route; exit 1; }; ../other 0 0" >out &&
	test_culprit c40 out
'

test_expect_success '--flaky gives a confidence, and marks only its answer' '
	cd repo &&
	git bisectx run --flaky --json --no-reset --good=c1 \
		-e "test test ! -f bug || test-chance 70" >out 2>err &&
	test_json out "culprit=$(git rev-parse c40)" &&
	test-json out confidence >actual &&
	test_grep "^0\.99" actual &&
	test_grep "[0-9]% sure" err &&
	git bisect log >out &&
	git rev-parse c64 c1 c39 c40 >expect &&
	sed -n -e "s/^git bisect good //p" -e "s/^git bisect bad //p" out >actual &&
	test_cmp expect actual &&
	git bisectx reset
'

test_expect_success 'a flaky test makes the search a flaky one, unless --no-flaky' '
	cd repo &&
	set -- --good=c1 -e "test test ! -f bug || test-chance 60" &&
	git bisectx run "$@" >out 2>err &&
	test_culprit c40 out &&
	test_grep "going on as a flaky search" err &&
	test_grep "^confidence 99.*% of the time before it" out &&
	test_expect_code 3 git bisectx run --no-flaky --json "$@" >out &&
	test_json out outcome=unconfirmed culprit=null
'

test_expect_success 'a flaky search resumes with its evidence and its options' '
	cd repo &&
	echo "abort --if=\"test -f ../hold && test \\\$(wc -l <../runs) = 30\"" >../recipe &&
	echo "test echo >>../runs; test ! -f bug || test-chance 50" >>../recipe &&
	: >../hold && : >../runs &&
	test_expect_code 128 git bisectx run --flaky --good=c1 ../recipe &&
	rm ../hold &&
	git bisectx run --json ../recipe >out 2>err &&
	test_json out "culprit=$(git rev-parse c40)" "runs=$(($(wc -l <../runs)))" &&
	test_grep ! "going on as a flaky" err &&
	test_grep "going on with the open search" err &&
	test-json out confidence >actual &&
	test_grep "^0\.99" actual
'

test_expect_success '--max-runs ends a flaky search with 3' '
	cd repo &&
	test_expect_code 3 git bisectx run --flaky --max-runs=20 --json --good=c1 \
		-e "test test ! -f bug || test-chance 90" >out &&
	test_json out outcome=unconfirmed runs=20 &&
	test_expect_code 3 git bisectx run --flaky --good=c36 --bad=c39 -- true 2>err &&
	test_grep "fails nowhere, in [0-9]* runs" err
'

test_expect_success 'a flaky search copes with skips, in parallel too' '
	test_history --bug=40 --broken=20-34 holes 64 &&
	cd holes &&
	git bisectx run --flaky -j 2 --good=c1 -e "build --skip-on-error test ! -f broken" \
		-e "test test ! -f bug || test-chance 30" >out &&
	test_culprit c40 out
'

test_expect_success 'setup: 30 to 50 do not build' '
	for bug in 30 40 51
	do
		test_history --bug=$bug --broken=30-50 stretch$bug 64 || return 1
	done &&
	cat >recipe <<-\EOS
	build --skip-on-error test ! -f broken || { echo "x.c:1: error: oops"; false; }
	test test ! -f bug
	EOS
'

test_expect_success 'a culprit inside the stretch ends with 2, and its edges' '
	cd stretch40 &&
	test_expect_code 2 git bisectx run --json --good=c1 ../recipe >out 2>err &&
	test_json out outcome=narrowed candidates.#=22 \
		"candidates.0=$(git rev-parse c30)" "candidates.21=$(git rev-parse c51)" \
		"broke_build=$(git rev-parse c30)" "repaired_build=$(git rev-parse c51)" &&
	test_grep "skipped for the same cause.*error: oops" err &&
	sed -n "s/^hint: *\(git bisectx run.*\)/\1/p" err >../command &&
	test_grep -e "--good=$(git rev-parse --short=10 c29) .*--auto-fixup" ../command &&
	test_expect_code 2 git bisectx run --good=c1 ../recipe >out 2>err &&
	test_grep "^\.\.\. 12 more" out &&
	test_equal 10 "$(grep -c "^[0-9a-f]\{40,\} commit" out)" &&
	test_equal 22 "$(grep -c "^[0-9a-f]\{40,\} commit" .bisect/report.md)" &&
	test_grep "commit 30) broke the build: x.c:1: error: oops" out &&
	test_grep "commit 51) repaired it" out &&
	test_grep "(untested)$" .bisect/report.md
'

# make_stretch <dir> <bug> [<from>]: commits 5 to 11 do not build, and 12 repairs
# that. The repair conflicts with the commits before <from>.
make_stretch () {
	git init "$1" &&
	cd "$1" &&
	for n in $(test_seq 1 16)
	do
		case $n in
		1|12) echo fine >source ;;
		5) echo broken >source ;;
		"${3-}") echo worse >source ;;
		esac &&
		if test "$n" = "$2"
		then
			: >bug
		fi &&
		git add . &&
		test_commit "c$n" || return 1
	done
}

test_expect_success 'the fixup line that it prints opens the stretch' '
	make_stretch repairable 8 &&
	set -- -e "build --skip-on-error grep fine source" -e "test test ! -f bug" &&
	test_expect_code 2 git bisectx run --good=c1 "$@" 2>err &&
	line=$(sed -n "s/^hint: *\(fixup .*\)/\1/p" err) &&
	git bisectx run --good=c1 -e "$line" "$@" >out &&
	test_culprit c8 out
'

test_expect_success '--auto-fixup does so by itself' '
	cd repairable &&
	test_save_state &&
	for place in --no-worktree -j2
	do
		git bisectx run --auto-fixup $place --good=c1 --build="grep fine source" \
			-- test ! -f bug >out &&
		test_culprit c8 out || return 1
	done &&
	test_state_is_unchanged
'

test_expect_success 'a repair that brings the bug along blames nobody' '
	make_stretch guilty 12 &&
	test_expect_code 2 git bisectx run --auto-fixup --json --good=c1 \
		--build="grep fine source" -- test ! -f bug >out &&
	test_json out candidates.#=2 "candidates.1=$(git rev-parse c12)"
'

test_expect_success 'nor when the search resumes without --auto-fixup' '
	cd guilty &&
	: >../hold &&
	set -- --good=c1 -e "build grep fine source" \
		-e "abort --in-range=c5..c5 --if=\"test -f ../hold\"" -e "test test ! -f bug" &&
	test_expect_code 128 git bisectx run --auto-fixup "$@" &&
	rm ../hold &&
	test_expect_code 2 git bisectx run --no-confirm "$@"
'

test_expect_success 'such a repair is listed even if it fits only some commits' '
	make_stretch partly 12 7 &&
	test_expect_code 2 git bisectx run --auto-fixup --json --good=c1 \
		--build="grep fine source" -- test ! -f bug >out &&
	test_json out candidates.#=4 "candidates.3=$(git rev-parse c12)"
'

test_expect_success 'where the repair conflicts, commits stay skipped' '
	cd stretch40 &&
	test_expect_code 2 git bisectx run --auto-fixup --json --good=c1 ../recipe >out &&
	test_json out culprit=null "candidates.0=$(git rev-parse c30)"
'

test_expect_success 'asked again, a search runs a script that was mended' '
	test_history mended 16 &&
	cd mended &&
	git bisect start c16 c1 &&
	echo true >../check &&
	test_expect_code 3 git bisectx run --no-confirm -- sh ../check &&
	for first in 9 12
	do
		echo "test \$(cat n) -lt $first" >../check &&
		git bisectx run -- sh ../check >../out &&
		test_culprit c$first ../out || return 1
	done &&
	git bisect log >../out &&
	test_grep "first .*bad.* commit: .*commit 12" ../out
'

test_expect_success 'with every 8th commit prebuilt, 3 builds are enough' '
	test_history --bug=701 big 1025 &&
	cd big &&
	cat >../recipe <<-\EOS &&
	build --artifact=product \
		--prebuilt="awk \"BEGIN { for (n = 1; n <= 1025; n += 8) print \\\"c\\\" n }\"" \
		--fetch="test $(($(cat n) % 8)) = 1 && ls >product" \
		echo >>../builds && ls >product
	test ! grep -x bug product
	EOS
	git bisectx run --no-confirm --good=c1 ../recipe >out &&
	test_culprit c701 out &&
	test_line_count -le 3 ../builds
'

test_expect_success 'a value without noise takes one run a commit, either way' '
	cd repo &&
	for after in 118 80
	do
		git bisectx run --json --no-confirm --good=c1 \
			-e "measure --value=([0-9]+) test -f bug && echo $after || echo 100" >out &&
		test_json out "culprit=$(git rev-parse c40)" &&
		test "$(test-json out runs)" -le 16 || return 1
	done &&
	test_json out ratio=0.8
'

test_expect_success 'a noisy value gives the change with its interval' '
	cd repo &&
	write_script ../bench <<-\EOS &&
	value=1000
	test ! -f bug || value=1180
	for step in 5 10 20
	do
		! test-chance 50 || value=$((value + step))
	done
	echo $value
	EOS
	git bisectx run --good=c1 -e "measure --value=([0-9]+) \"$TRASH_DIRECTORY/bench\"" >out 2>err &&
	test_culprit c40 out &&
	test_grep "^\[1\] .* measure  [0-9.]* " err &&
	test_grep "^against its parent: 1[6-9]% higher, 1[0-9] to [12][0-9]; [0-9.]* .*against [0-9]" out
'

test_expect_success 'a value that grows with the clock, not the commit, exits 3' '
	cd repo &&
	: >../clock &&
	test_expect_code 3 git bisectx run --good=c1 -e "measure --value=([0-9]+) \
		echo >>\"$TRASH_DIRECTORY/clock\"; echo \$((1000 + \$(wc -l <\"$TRASH_DIRECTORY/clock\") * 5))"
'

test_expect_success 'a benchmark that times out can count as bad' '
	cd repo &&
	git bisectx run --good=c36 --bad=c42 --confirm=1 \
		-e "measure --max=1h --runs=1 --timeout=1s --on-timeout=bad test ! -f bug || test-fifo pause never" >out &&
	test_culprit c40 out
'

test_done
