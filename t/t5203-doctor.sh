#!/bin/sh

test_description='doctor'

. ./test-lib.sh

# passes <argument>...; fails <check> <pattern> <argument>...: that one alone.
passes () {
	git bisectx doctor "$@" >"$TRASH_DIRECTORY/out" &&
	test_grep ! "^FAIL" "$TRASH_DIRECTORY/out"
}

fails () {
	line="^FAIL  $1 .*$2" &&
	shift 2 &&
	test_expect_code 3 git bisectx doctor "$@" >"$TRASH_DIRECTORY/out" &&
	test_grep "$line" "$TRASH_DIRECTORY/out" &&
	test_grep "^FAIL .* -- ." "$TRASH_DIRECTORY/out" &&
	test_equal 1 "$(grep -c "^FAIL" "$TRASH_DIRECTORY/out")" &&
	test_grep "^ok    disk" "$TRASH_DIRECTORY/out"
}

test_expect_success 'setup' '
	test_history --bug=40 repo 64
'

test_expect_success 'a line for each check, and nothing changes' '
	cd repo &&
	test_save_state &&
	passes -e "test touch ran" &&
	awk "{ print \$2 }" ../out >../actual &&
	test_write_lines git repository tree search recipe tools disk >../expect &&
	test_cmp ../expect ../actual &&
	passes &&
	test_line_count = 5 ../out &&
	test_state_is_unchanged &&
	test_path_is_missing .bisect .git/bisectx
'

test_expect_success 'outside a repository' '
	mkdir plain &&
	cd plain &&
	passes -- true &&
	test_path_is_missing .bisect &&
	passes --runs=2 -- true &&
	test_grep "^ok    runs  *2 good" ../out
'

test_expect_success '--runs needs a recipe' '
	test_expect_code 129 git bisectx doctor --runs=2
'

test_expect_success 'a git that is too old' '
	mkdir old &&
	echo "echo git version 2.20.1" | write_script old/git &&
	test_expect_code 3 env PATH="$PWD/old:$PATH" git-bisectx doctor -- true >out &&
	test_grep "^FAIL  git .*2.20.1 is too old -- install" out &&
	test_grep "^ok    recipe" out
'

test_expect_success 'repositories that cannot be searched' '
	(cd repo/.git && fails repository "" -- true) &&
	git init unborn &&
	(cd unborn && fails tree "no commits") &&
	cd repo &&
	git rev-parse c1 >.git/MERGE_HEAD &&
	fails repository "git merge" &&
	rm .git/MERGE_HEAD &&
	: >.git/index.lock &&
	fails tree index.lock &&
	rm .git/index.lock
'

test_expect_success 'a modified file is no fault' '
	cd repo &&
	echo more >>n &&
	test_when_finished "git -C repo checkout n" &&
	git bisectx doctor >../out &&
	test_grep "1 tracked file modified, such as .n." ../out
'

test_expect_success 'several faults are all told' '
	cd repo &&
	: >.git/index.lock &&
	test_when_finished "rm repo/.git/index.lock" &&
	test_expect_code 3 git bisectx doctor --json -e "tset true" >../out &&
	test_json ../out ok=false checks.2.name=tree checks.2.ok=false \
		checks.3.ok=true checks.3.hint=null checks.4.name=recipe \
		checks.4.ok=false trial=null cost=null &&
	test_grep "unknown verb .tset" ../out
'

test_expect_success 'a search that runs, has died, or was reset behind its back' '
	cd repo &&
	test_start git bisectx run --good=c1 -- test-fifo pause here &&
	test_await_pause here &&
	fails search "is running" &&
	test_expect_code 3 git bisectx doctor --runs=1 -- touch ../ran >../out &&
	test_grep "^FAIL  runs .*not run" ../out &&
	test_path_is_missing ../ran &&
	test_kill &&
	fails search "unfinished.*git bisectx reset" &&
	git bisect reset &&
	fails search "git bisectx reset" &&
	git bisectx reset &&
	passes
'

test_expect_success 'a damaged journal does not end the checks' '
	git clone -q repo damaged &&
	cd damaged &&
	mkdir .git/bisectx &&
	cp ../repo/.git/bisectx/history/00000001 ../journal &&
	sed "2s/./?/" ../journal >.git/bisectx/journal &&
	fails search journal -- true &&
	test_grep "^ok    recipe" ../out
'

test_expect_success 'tools that are missing' '
	cd repo &&
	fails tools "no-such-cc. is not found, .no-such-ld" \
		-e "build A=1 no-such-cc x && no-such-ld" -e "test true" &&
	fails tools no-such-tool -e "build make" -e "test no-such-tool" &&
	fails tools no-such-tool -- no-such-tool &&
	fails tools "./tset.sh. is not found" -e "test ./tset.sh" &&
	fails tools "./n. is not executable" -e "build make" -e "test ./n" &&
	fails recipe NO_SUCH_NAME -e "env --require NO_SUCH_NAME" -e "test true"
'

test_expect_success 'tools that are not' '
	cd repo &&
	passes -e "build cd . && export A=1 && make" -e "test ./build/prog" &&
	test_grep "tools .*found make; an earlier step must provide ./build/prog" ../out &&
	passes -e "test make && ./prog" &&
	passes -e "run make install" -e "test no-such-tool" &&
	passes -e "env PATH=\$BISECTX_TOP/bin:\$PATH" -e "test no-such-tool" &&
	passes -e "run --if=\"test -d mac\" no-such-tool" -e "test \$TOOL" &&
	passes -e "check --as=x no-such-tool" -e "test --cwd=\$x ./prog" &&
	passes -e "test --cwd=../old ./git"
'

test_expect_success '--runs builds once, and gives the rate and the cost' '
	cd repo &&
	test_save_state &&
	git bisectx doctor --json --runs=20 --space=1024 -e "build echo >>../builds" \
		-e "test echo >>../runs; test ! -f bug" >../out &&
	test_line_count = 1 ../builds &&
	test_line_count = 20 ../runs &&
	test_json ../out ok=true trial.runs=20 trial.bad=20 trial.good=0 \
		trial.failure_rate=1 cost.flaky=false cost.builds=13 cost.runs=21 &&
	test_state_is_unchanged
'

test_expect_success 'mixed verdicts are not well, and cost a flaky search' '
	cd repo &&
	fails runs "15 good, 5 bad.*--flaky" --runs=20 --space=1024 \
		-e "test echo >>../runs; test \$((\$(wc -l <../runs) % 4)) != 0" &&
	test_grep "^failure rate: 25.0% (95% interval: 11.2% to 46.9%)" ../out &&
	test_grep "^time: .*median" ../out &&
	test_grep "^cost: a flaky search of 1024 commits .* 207 runs, or " ../out
'

test_expect_success 'nor are skips and aborts' '
	cd repo &&
	fails runs "2 skip" --runs=2 -e "test exit 125" &&
	fails runs "build failed" --runs=2 -e "build false" -e "test true"
'

test_expect_success 'a measure without a limit shows its spread' '
	cd repo &&
	git bisectx doctor --json --runs=3 \
		-e "measure --value=\"([0-9]+)\" echo >>../count; wc -l <../count" >../out &&
	test_json ../out trial.value.min=1 trial.value.median=2 trial.value.max=3
'

test_expect_success 'the open range is costed as --dry-run does, and left alone' '
	cd repo &&
	git bisect start c64 c1 &&
	test_when_finished "git -C repo bisect reset" &&
	echo "test echo theirs" >../recipe &&
	git bisectx probe ../recipe &&
	find .git/bisectx .bisect -type f ! -path "*/doctor/*" -exec cksum {} + >../expect &&
	git bisectx run --dry-run --json -- true >../plan &&
	echo "test echo ours" >../recipe &&
	git bisectx doctor --json --runs=3 ../recipe >../out &&
	test_json ../out cost.commits=63 \
		"cost.builds=$(test-json ../plan expected_builds)" \
		"cost.runs=$(test-json ../plan expected_runs)" &&
	find .git/bisectx .bisect -type f ! -path "*/doctor/*" -exec cksum {} + >../actual &&
	test_cmp ../expect ../actual
'

test_expect_success 'beside a search in a worktree, it is HEAD that is tried' '
	cd repo &&
	test_when_finished "git -C repo bisectx reset; rm -f repo/app" &&
	cat >../recipe <<-\EOF &&
	build --artifact=app cp n app
	test test "$(cat app)" -lt 40
	EOF
	git bisectx run --no-reset --worktree --no-cache --good=c1 ../recipe >../out &&
	git update-ref --no-deref BISECT_HEAD c32 &&
	git bisectx doctor --runs=1 ../recipe >../out &&
	git bisectx cache list --json >../out &&
	test_json ../out entries.#=1 "entries.0.commit=$(git rev-parse HEAD)" &&
	git bisectx doctor -e "replace n 64 65" -e "test true" >../out
'

test_expect_success 'Ctrl-C undoes the edits, and reports' '
	cd repo &&
	test_save_state &&
	test_start git bisectx doctor --json --runs=5 -e "replace n 64 65" \
		-e "test test-fifo pause stop" >../out &&
	test_await_pause stop &&
	test_interrupt &&
	test_json ../out ok=false &&
	test_state_is_unchanged
'

test_done
