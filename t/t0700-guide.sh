#!/bin/sh

test_description='guide: finding a good commit'

. ./test-lib.sh

# spaced <dir> <n> <seconds apart> [<option of test_history>...]
spaced () {
	dir=$1 n=$2 apart=$3 &&
	shift 3 &&
	awk -v n="$n" -v apart="$apart" 'BEGIN {
		for (i = 1; i <= n; i++)
			printf "%d%s\n", 1700000000 + i * apart, (i > 1 ? " 1" : "")
	}' >graph &&
	test_history --graph=graph "$@" "$dir"
}

# The numbers of the commits that guide lists in "out", on one line.
listed () {
	sed -n -e "/^further back/q" -e "${1-1},${2-\$}s/^  [0-9a-f]\{10\}  .* commit \([0-9]*\) (.*/\1/p" out |
	tr '\n' ' '
}

# Type what guide says until it has nothing more to say.
obey () {
	for _ in 1 2 3 4 5 6 7 8 9 10 11 12
	do
		sed -n 's/^    \(git .*\)/\1/p' out >../typed &&
		if test -s ../typed
		then
			sh -e ../typed >out
		fi || return 1
	done
}

test_expect_success 'setup' '
	spaced repo 200 86400 --bug=100 --broken=70-90 &&
	cat >"my recipe" <<-\EOS
	build --skip-on-error test ! -f broken
	test echo >>../runs && test ! -f bug
	EOS
'

test_expect_success 'the schedule counts back from the bad commit' '
	cd repo &&
	git bisect start &&
	git bisect bad &&
	git bisectx guide >out &&
	test_equal "199 197 193 186 170 140 " "$(listed)" &&
	for age in "1 day" "3 days" "1 week" "2 weeks" "1 month" "2 months"
	do
		test_grep "  2024-0[0-9-]*  $age  *commit" out || return 1
	done &&
	git bisectx guide --json >out &&
	test_json out state=seek-older older.#=6 "older.5.commit=$(git rev-parse c140)"
'

test_expect_success 'a HEAD that is marked bad is probed only with --force' '
	cd repo &&
	git bisectx guide "../my recipe" >out &&
	test_path_is_missing ../runs &&
	git bisectx guide --force "../my recipe" >out &&
	test_line_count = 1 ../runs &&
	test_equal "199 197 193 186 170 140 " "$(listed)"
'

test_expect_success 'guide marks nothing, whatever it finds' '
	cd repo &&
	git bisect log >expect &&
	for commit in c140 c80 c20
	do
		git checkout -q $commit &&
		git bisectx guide "../my recipe" >out &&
		git bisect log >actual &&
		test_cmp expect actual &&
		git for-each-ref refs/bisect >actual &&
		test_line_count = 1 actual || return 1
	done
'

test_expect_success 'a good commit hands over to run' '
	cd repo &&
	test_grep "^    git bisect good $(git rev-parse --short=10 c20)" out &&
	test_grep "^    git bisectx run .*my recipe.$" out
'

test_expect_success 'a commit that does not build gets OLDER and NEWER lists' '
	cd repo &&
	git checkout -q c80 &&
	git bisectx guide --build="test ! -f broken" -- true >out &&
	test_grep "does not build" out &&
	test_equal "79 77 73 66 50 20 " "$(listed /^OLDER/ /^NEWER/)" &&
	test_equal "170 140 110 " "$(listed /^NEWER/)"
'

test_expect_success 'a broken recipe is not a broken build' '
	cd repo &&
	test_expect_code 128 git bisectx guide --build=mkae -- true >out &&
	test_must_be_empty out &&
	test_expect_code 128 git bisectx guide -e "biuld make" -e good >out &&
	test_must_be_empty out
'

test_expect_success 'probe and run guide only while no good commit is known' '
	cd repo &&
	git checkout -q c140 &&
	git bisectx guide "../my recipe" >expect &&
	test_expect_code 1 git bisectx probe "../my recipe" >actual &&
	test_cmp expect actual &&
	git bisectx run "../my recipe" >actual &&
	test_cmp expect actual &&
	git bisect good c1 &&
	git checkout -q c140 &&
	test_expect_code 1 git bisectx probe "../my recipe" >out &&
	test_line_count = 1 out &&
	git bisectx reset &&
	test_expect_code 1 git bisectx probe "../my recipe" >out &&
	test_line_count = 1 out
'

test_expect_success 'typing what guide says leads to the culprit' '
	cd repo &&
	git bisect start &&
	git bisect bad &&
	git bisectx guide "../my recipe" >out &&
	obey &&
	test_grep "^$(git rev-parse c100) is the first bad" out &&
	git bisectx reset
'

test_expect_success 'run --bad gets there alone, over commits that do not build' '
	cd repo &&
	test_save_state &&
	git bisectx run --bad=HEAD "../my recipe" >out 2>err &&
	test_culprit c100 out &&
	test_grep "does not build; stepping over" err &&
	test_state_is_unchanged
'

test_expect_success 'guide --auto marks both ends, and run goes on from there' '
	cd repo &&
	git bisectx guide --auto "../my recipe" >out &&
	git rev-parse c140 >expect &&
	git rev-parse refs/bisect/bad >actual &&
	test_cmp expect actual &&
	obey &&
	test_culprit c100 out &&
	test_state_is_unchanged
'

test_expect_success 'a bug as old as the root exits 3' '
	cd repo &&
	test_expect_code 3 git bisectx guide --auto -- false 2>err &&
	test_grep "even on the root" err &&
	test_expect_code 3 git bisectx run --bad=HEAD -- true 2>err &&
	test_grep "fails nowhere" err &&
	test_state_is_unchanged
'

test_expect_success 'a good commit is found between the bug and an absent feature' '
	cd repo &&
	write_script ../feature <<-\EOS &&
	test "$(cat n)" -ge 96 || { echo unknown option; exit 2; }
	test ! -f bug || { echo wrong answer; exit 1; }
	EOS
	git bisectx run --bad=HEAD ../feature >out 2>err &&
	test_culprit c100 out &&
	test_grep "fails differently" err
'

test_expect_success 'ends that a wrong recipe found are taken back' '
	cd repo &&
	test_expect_code 128 git bisectx run --bad=HEAD -e "abort --in-range=..c150" -e "test false" &&
	git bisectx run --bad=HEAD -e "test test \$(cat n) -lt 190" >out 2>err &&
	test_culprit c190 out &&
	test_grep "looking for them again" err &&
	test_state_is_unchanged
'

test_expect_success 'a short history ends with its root' '
	spaced short 10 86400 &&
	git -C short bisectx guide >out &&
	test_equal "9 7 3 1 " "$(listed)"
'

test_expect_success 'where dates say nothing, distance spreads the candidates' '
	spaced busy 129 1 &&
	git -C busy bisectx guide >out &&
	test_equal "125 121 113 97 65 1 " "$(listed)" &&
	spaced backwards 129 -86400 &&
	git -C backwards bisectx guide >out &&
	test_equal "125 121 113 97 65 1 " "$(listed)"
'

test_expect_success 'one wrong clock does not upset the schedule' '
	spaced skew 100 86400 &&
	sed "96s/^[0-9]*/1000/" graph >skewed &&
	test_history --graph=skewed skew2 &&
	git -C skew2 bisectx guide >out &&
	test_equal "99 97 93 86 70 40 " "$(listed)"
'

test_expect_success 'past two months come older commits and releases, ever further' '
	spaced years 1000 86400 --bug=500 --no-tags &&
	cd years &&
	for n in 100 400 700 780 900 920-rc1 990
	do
		git tag -a -m release "v$n" "$(test_commit_id ${n%-*})" || return 1
	done &&
	git bisect start HEAD &&
	git bisectx guide --json >out &&
	test_json out older.#=6 further.#=4 "further.0.commit=$(test_commit_id 880)" \
		releases.#=3 releases.0.tag=v900 releases.1.tag=v780 releases.2.tag=v400 &&
	git bisect bad "$(test_commit_id 900)" &&
	git bisectx guide >out &&
	test_grep "4 months  *v780: commit 780" out &&
	test_grep "checkout --detach $(git rev-parse --short=10 v780^0)" out
'

test_expect_success 'run --bad copes with a test that rarely fails' '
	test_when_finished "unset CHANCE_FILE" &&
	spaced rare 40 86400 --bug=30 &&
	cd rare &&
	export CHANCE_FILE="$TRASH_DIRECTORY/drawn" &&
	write_script ../rare.sh <<-\END &&
	test-chance 70 || test ! -f bug || test "$(wc -c <"$CHANCE_FILE")" -le 8
	END
	CHANCE_SEED=1 git bisectx run --bad=HEAD ../rare.sh >out 2>err &&
	test_culprit c30 out
'

test_expect_success 'it looks again if a stray failure has misled it' '
	cd rare &&
	write_script ../stray.sh <<-\END &&
	test ! -f bug && ! { grep -x 26 n && mkdir "$TRASH_DIRECTORY/strayed"; } >/dev/null 2>&1
	END
	git bisectx run --bad=HEAD ../stray.sh >out 2>err &&
	test_culprit c30 out &&
	test_grep "too few runs of a flaky test" err
'

test_expect_success 'run --bad probes again after a suspension' '
	cd rare &&
	: >../armed &&
	git bisectx run --bad=HEAD --no-confirm -e "test --timeout=1h \
		if rm \"$TRASH_DIRECTORY/armed\"; then kill -STOP \$PPID; kill -CONT \$PPID; fi; \
		test ! -f bug" >out 2>err &&
	test_grep suspended err &&
	test_culprit c30 out
'

test_done
