#!/bin/sh

test_description='a search hunts the tests that fail at the bad end'

. ./test-lib.sh

export TRASH_DIRECTORY

# A runner that prints TAP. A file t/<name>.t has the name's condition, which
# may use the commit's number, $n.
test_expect_success 'setup' '
	write_script tap <<-\EOF
	n=$(cat n) count=0 status=0
	echo $n >>"$TRASH_DIRECTORY/ran"
	test ! -f broken || { echo "cannot start"; exit 2; }
	for file in t/${1:-*}.t
	do
		test -f "$file" || continue
		count=$((count + 1))
		name=$(sed -n "s/^test_name \"\(.*\)\"/\1/p" "$file")
		if (test_name () { :; } && . "./$file")
		then printf "ok %s - %s\n" $count "$name"
		else printf "not ok %s - %s\n" $count "$name"; status=1
		fi
	done
	if test $count = 0; then echo "1..0 # SKIP no tests"; else echo 1..$count; fi
	exit $status
	EOF
'

# suite <dir> <name>:<first>-[<last>]:<condition>... [-- <test_history option>...]
# makes 32 commits, with the file "bug" from 20 on, and enters them.
# shellcheck disable=SC2086 # $files is a list of words
suite () {
	dir=$1 files='' nr=0 &&
	shift &&
	while test $# -gt 0 && test "$1" != --
	do
		nr=$((nr + 1)) name=${1%%:*} rest=${1#*:} &&
		printf 'test_name "%s"\n%s\n' "$name" "${rest#*:}" >"test$nr" &&
		files="$files --file=t/$name.t:${rest%%:*}:test$nr" &&
		shift || return 1
	done &&
	{ test $# = 0 || shift; } &&
	test_history --bug=20 $files "$@" "$dir" 32 &&
	rm -f ran &&
	cd "$dir" || return 1
}

search () {
	git bisectx run --good=c1 --confirm=2 "$@" >out 2>err
}

add='add:1-:test ! -f bug'

test_expect_success 'another test that fails for a while is no verdict' '
	suite other "$add" "mul:1-:test \$n -lt 6 -o \$n -gt 24" &&
	search --no-reset ../tap &&
	test_culprit c20 out &&
	test_grep "hunting the test add" err &&
	test_grep "breaks add\$" out &&
	test_grep "commit 17 .* good, others fail " err &&
	git bisect log >log &&
	test_grep "good $(git rev-parse c17)" log &&
	test_grep ! -x 1 ../ran &&
	git bisectx reset
'

test_expect_success 'nor is it with --no-confirm, or in several worktrees' '
	cd other &&
	git bisectx run --good=c1 --no-confirm ../tap >out &&
	test_culprit c20 out &&
	search -j3 ../tap &&
	test_culprit c20 out
'

test_expect_success 'patterns, --passed and --any-failure judge by themselves' '
	cd other &&
	for option in --any-failure --fail-pattern=^not
	do
		search $option ../tap &&
		test_culprit c6 out &&
		test_grep ! hunting err || return 1
	done &&
	search -e "test --passed=\"test \\\$BISECTX_STATUS = 0\" ../tap" &&
	test_culprit c6 out
'

test_expect_success 'guide, explain and walk go by the same tests' '
	cd other &&
	git bisect start HEAD &&
	git bisectx guide --auto ../tap &&
	git bisectx run --confirm=1 ../tap >out &&
	test_culprit c20 out &&
	git bisectx reset &&
	git bisectx explain --confirm=1 >out 2>err &&
	test_grep "b/bug" out &&
	git bisectx walk --good=c1 --steps=1 --refine --confirm=1 --json ../tap >out &&
	test_grep "\"culprit\": *\"$(git rev-parse c20)" out
'

test_expect_success 'a test that always fails is dropped, and no commit is run again for it' '
	suite always "$add" "mul:1-:false" &&
	git bisectx run --good=c1 --no-confirm --json ../tap >out 2>err &&
	test_json out "culprit=$(git rev-parse c20)" hunted.#=1 hunted.0=add \
		probes.0.verdict=good probes.0.failed_tests.0=mul &&
	test_grep "not hunting mul" err &&
	test_json out probes.2.purpose=good-end &&
	sort ../ran | uniq -d >actual &&
	test_must_be_empty actual
'

test_expect_success 'guide finds a good end although one test always fails' '
	cd always &&
	git bisectx run --bad=HEAD --confirm=1 ../tap >out &&
	test_culprit c20 out
'

test_expect_success 'the ends do not differ if every hunted test fails at both' '
	cd always &&
	test_expect_code 3 search --bad=c10 ../tap &&
	test_grep "fails everywhere.*mul" err
'

test_expect_success 'a commit on which the tests had no chance is skipped' '
	suite chance "$add" -- --broken=14-24 &&
	test_expect_code 2 search --json ../tap &&
	test_json out candidates.#=12 "candidates.0=$(git rev-parse c14)"
'

test_expect_success 'a commit that breaks every test for a while is not the culprit' '
	suite wide "add:1-:test ! -f bug -a \( \$n -lt 6 -o \$n -gt 17 \)" \
		"mul:1-:test \$n -lt 6 -o \$n -gt 17" &&
	search ../tap &&
	test_culprit c20 out
'

test_expect_success 'but it is if only the other tests were repaired' '
	suite half "$add" "mul:1-:test \$n -lt 20 -o \$n -gt 25" &&
	search ../tap &&
	test_culprit c20 out
'

test_expect_success 'a test that is newer than the bug is carried back, in worktrees too' '
	suite newer "add:24-:test ! -f bug" "mul:1-:true" &&
	test_save_state &&
	for args in ../tap "../tap add" "-j2 ../tap"
	do
		search $args &&
		test_culprit c20 out &&
		test_grep "judged with t/add.t from" out || return 1
	done &&
	git bisectx explain --confirm=1 >out &&
	test_grep "b/bug" out &&
	test_state_is_unchanged
'

test_expect_success 'files that are carried back stay when older ones join them' '
	suite twice "add:28-:test ! -f t/data.t || test ! -f bug" "data:24-:: for add" "mul:1-:true" &&
	search ../tap &&
	test_culprit c20 out &&
	test_grep "judged with t/add.t, t/data.t from" out
'

test_expect_success 'a commit that adds a test and breaks it is the culprit' '
	suite both "add:20-:test ! -f bug" "mul:1-:true" &&
	search ../tap &&
	test_culprit c20 out &&
	test_grep " tests of [0-9a-f]\{7\}  " err
'

test_expect_success 'a commit that enables a test, or only adds to it, is not' '
	suite enabled "add:1-23:: skip" "add:24-:test ! -f bug" &&
	search ../tap &&
	test_culprit c20 out &&
	cd .. &&
	suite longer "add:1-:true" &&
	echo "test ! -f bug" >>t/add.t &&
	git commit -q -a -m "check more" &&
	search ../tap &&
	test_culprit c20 out
'

test_expect_success 'a test that never passed ends with 2' '
	suite never "add:24-:false" "mul:1-:true" &&
	test_expect_code 2 search --json ../tap &&
	test_json out culprit=null candidates.#=1 "candidates.0=$(git rev-parse c24)" &&
	test_grep "from its first day" out
'

test_expect_success 'a test that was renamed is carried back under its new name' '
	suite renamed "add:1-26:test ! -f bug" "sum:27-:test ! -f bug" &&
	search --all ../tap &&
	test_culprit c20 out &&
	test_grep "judged with t/add.t, t/sum.t from" out &&
	test_grep ! "not explained" out
'

test_expect_success 'a test that takes the place of another is no rename' '
	suite replaced "mul:1-26:test \$n -lt 9" "sum:27-:test ! -f bug" &&
	search ../tap &&
	test_culprit c20 out
'

test_expect_success 'a failure that vanishes at the culprit may have hidden the hunted test' '
	echo "func TestCalc" >source &&
	test_history --file=a_test.go:1-5:source --file=b_test.go:6-:source moved 8 &&
	cd moved &&
	test_expect_code 2 search --json -- sh -c "case \$(cat n) in [12]) exit 0 ;; [345]) t=mul ;; *) t=sum ;; esac
		echo not ok 1 - TestCalc/\$t; echo 1..1; false" &&
	test_json out candidates.#=4 "candidates.0=$(git rev-parse c3)"
'

test_expect_success 'a second culprit is mentioned, and found with --all' '
	suite two "$add" "mul:1-:test \$n -lt 9" "old:1-:false" &&
	search ../tap &&
	test_culprit c9 out &&
	test_grep "^not explained: add\$" out &&
	test_grep -e --all err &&
	test_save_state &&
	search --all ../tap &&
	git rev-parse c9 c20 >expect &&
	sed -n "s/ is the first bad commit\$//p" out >actual &&
	test_cmp expect actual &&
	test_state_is_unchanged &&
	search --all --json --no-reset ../tap &&
	test_json out "culprit=$(git rev-parse c9)" culprits.#=2 culprits.0.tests.0=mul \
		"culprits.1.commit=$(git rev-parse c20)" culprits.1.tests.#=1 culprits.1.tests.0=add &&
	test_equal "$(git rev-parse c9)" "$(git rev-parse refs/bisect/bad)" &&
	git bisectx reset
'

test_expect_success '--all goes on after a stop, with the probes that it has' '
	cd two &&
	set -- --all -- sh -c "test \$(cat n) != 19 -o -f \"\$TRASH_DIRECTORY/go\" || exit 200; ../tap" &&
	test_expect_code 128 search "$@" &&
	: >../go && : >../ran &&
	search --json "$@" &&
	test_json out culprits.#=2 &&
	test_grep ! -x -e 9 -e 32 ../ran
'

test_expect_success 'a flaky test beside the hunted one does not make a flaky search' '
	suite beside "$add" "luck:1-:test \$((\$(wc -l <\"\$TRASH_DIRECTORY/ran\") % 3)) != 1" &&
	git bisectx run --all --good=c1 --json ../tap >out 2>err &&
	test_json out "culprit=$(git rev-parse c20)" confidence=null culprits.#=1 &&
	test_grep "not hunted: luck (flaky)" out &&
	test_grep ! "flaky search" err
'

test_expect_success 'a runner that stops at its first failure may hide the hunted test' '
	test_history --bug=20 first 32 &&
	cd first &&
	test_expect_code 2 search --json --name-pattern="^BAD (.*)" -- sh -c "
		test \$(cat n) -lt 14 -o \$(cat n) -gt 24 || { echo BAD mul; exit 1; }
		test ! -f bug || { echo BAD add; exit 1; }" &&
	test_json out candidates.#=12
'

test_expect_success 'test names stay text' '
	cd first &&
	printf "BAD \"\$(x)\" <b>*y*</b> | \342\200\256z\n" >../name &&
	set -- --name-pattern="^BAD (.*)" -- sh -c "test ! -f bug || { cat ../name; false; }" &&
	search "$@" &&
	test_grep -F "breaks \"\$(x)\" <b>*y*</b> | \\xe2\\x80\\xaez" out &&
	test_grep ! "$(printf "\342\200\256")" out err .bisect/status.md .bisect/report.md &&
	search --json "$@" &&
	test_json out "culprits.0.tests.0=$(cut -c5- ../name)"
'

test_expect_success 'timings and the wording of a summary make no second bug' '
	cd first &&
	search -- sh -c "n=\$(cat n); test ! -f bug || echo \"add: got 6 after 0.\$n s, pid \$\$\"
		test \$n -lt 27 || more=\", 1 xfailed\"
		echo \"1 failed, \$n passed\$more in 0.\$\$s\"; test ! -f bug" &&
	test_culprit c20 out &&
	test_grep ! -e "two bugs" -e "same bug?" err
'

test_expect_success 'without names, the same summary does not make one failure of two' '
	cd first &&
	search -- sh -c "n=\$(cat n); status=0
		test \$n -lt 6 -o \$n -gt 18 || { echo \"mul is wrong\"; status=1; }
		test ! -f bug || { echo \"add is wrong\"; status=1; }
		echo \"checked everything\"; echo \"\$status failed\"; exit \$status" &&
	test_culprit c20 out &&
	test_grep "in another way.*mul is wrong" out &&
	test_expect_code 2 search -- sh -c "test ! -f bug || { echo \"add is wrong\"; exit 1; }
		test \$(cat n) -lt 6 || { echo \"mul is wrong\"; exit 1; }" &&
	test_grep "commit 19 .* skip " err
'

test_expect_success 'without names, a new test is carried back too' '
	cd newer &&
	search -- sh -c "test ! -f t/add.t || test ! -f bug || { echo \"add is wrong\"; false; }" &&
	test_culprit c20 out
'

test_expect_success 'a good end that fails in another way may only lack the test' '
	cd first &&
	search -- sh -c "test \$(cat n) -ge 18 || { echo \"no such test\"; exit 1; }
		test ! -f bug || { echo \"add is wrong\"; false; }" &&
	test_culprit c20 out
'

# own <first> <last> <command> [<command>]: "mul" fails in these commits. One
# command reports the failed test $t, and the other ends a failed run.
test_expect_success 'setup: a runner that is not in the table' '
	write_script own <<-\EOF
	n=$(cat n) status=0
	for t in add mul
	do
		case $t in
		add) test ! -f bug ;;
		mul) test $n -lt $1 || test $n -gt $2 ;;
		esac || { status=1; eval "$3"; }
	done
	test $status = 0 || eval "${4-}"
	exit $status
	EOF
'

test_expect_success 'names are guessed from lines such as "FAIL: add"' '
	cd first &&
	search ../own 14 24 "echo FAIL: \$t in \$\$ ms" &&
	test_culprit c20 out &&
	test_grep "breaks add\$" out &&
	search ../own 1 32 "echo \$t ... FAILED" &&
	test_culprit c20 out &&
	test_grep "not hunted: mul" out
'

test_expect_success 'a guessed name that is a suite blames no other failure' '
	cd first &&
	search ../own 14 24 "echo FAIL: \$t" "echo calc FAILED" &&
	test_culprit c20 out &&
	search ../own 14 24 "echo \$t is wrong" "echo FAIL: calc" &&
	test_culprit c20 out
'

test_expect_success 'a guessed name does not clear a run that may have stopped' '
	cd first &&
	test_expect_code 2 search -- sh -c "echo PASS: zero
		test \$(cat n) -lt 14 -o \$(cat n) -gt 24 || { echo FAIL: mul; exit 1; }
		test ! -f bug || { echo FAIL: add; exit 1; }" &&
	test_expect_code 2 search -- sh -c "test \$(cat n) -lt 14 || echo FAIL: mul
		test \$(cat n) -lt 14 -o \$(cat n) -gt 24 || { echo cannot load; exit 1; }
		test ! -f bug || { echo FAIL: add; exit 1; }"
'

test_expect_success 'a lock file that changes while nothing installs is named' '
	echo 1 >one && echo 2 >two.lock &&
	test_history --bug=20 --file=yarn.lock:1-:one --file=yarn.lock:9-:two.lock locked 32 &&
	cd locked &&
	search -- test ! -f bug &&
	test_grep "^yarn.lock changes in the range" out &&
	test_grep -e "--build=.yarn install" err &&
	search --build=": yarn install" -- test ! -f bug &&
	test_grep ! yarn.lock out &&
	git bisectx run --good=c9 -- test ! -f bug >out &&
	test_grep ! yarn.lock out
'

# real_runner <dir> <test_history option>... -- <argument of "run">...
# In each, "mul" fails from 6 to 17, and "add" is written in 24.
# shellcheck disable=SC2086
real_runner () {
	dir=$1 files='' &&
	shift &&
	while test "$1" != --
	do
		files="$files $1" && shift
	done &&
	shift &&
	test_history --bug=20 --file=mul-bug:6-17 $files "$dir" 32 &&
	cd "$dir" &&
	git bisectx run --good=c1 --confirm=1 --json "$@" >out &&
	test_json out "culprit=$(git rev-parse c20)" culprits.0.tests.#=1 &&
	git bisectx run --good=c1 --bad=c15 --no-confirm "$@" >actual &&
	test_culprit c6 actual
}

test_expect_success python3 'unittest' '
	for name in add:bug mul:mul-bug
	do
		cat >${name%:*}.py <<-EOF || return 1
		import os, unittest
		class T(unittest.TestCase):
		    def test_${name%:*}(self):
		        self.assertFalse(os.path.exists("${name#*:}"))
		EOF
	done &&
	real_runner py --file=test_add.py:24-:add.py --file=test_mul.py:1-:mul.py -- \
		-- python3 -B -m unittest &&
	test_json out culprits.0.tests.0=test_add.T.test_add
'

test_expect_success prove 'prove' '
	echo "use Test::More tests => 1; ok(!-e q(bug), q(adds));" >add.t &&
	echo "use Test::More tests => 1; ok(!-e q(mul-bug), q(multiplies));" >mul.t &&
	real_runner perl --file=t/add.t:24-:add.t --file=t/mul.t:1-:mul.t -- -- prove &&
	test_json out "culprits.0.tests.0=t/add.t > adds"
'

test_expect_success ctest 'CTest' '
	cat >before <<-\EOF &&
	cmake_minimum_required(VERSION 3.10)
	project(calc NONE)
	enable_testing()
	add_test(NAME mul COMMAND test ! -f "${CMAKE_SOURCE_DIR}/mul-bug")
	EOF
	cp before after &&
	echo "add_test(NAME add COMMAND test ! -f \"\${CMAKE_SOURCE_DIR}/bug\")" >>after &&
	real_runner cmake --file=CMakeLists.txt:1-:before --file=CMakeLists.txt:24-:after -- \
		--build="cmake -B build" -- ctest --test-dir build &&
	test_json out culprits.0.tests.0=add
'

test_done
