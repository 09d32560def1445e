#!/bin/sh

test_description='run: the command line, its forms and its endings'

. ./test-lib.sh

test_expect_success 'setup' '
	test_history --bug=40 repo 64 &&
	echo "test test ! -f bug" >recipe
'

test_expect_success 'run names the culprit and puts everything back' '
	cd repo &&
	test_save_state &&
	git bisectx run --good=c1 ../recipe >out 2>err &&
	test_culprit c40 out &&
	test_grep "^    commit 40" out &&
	test_grep "^ bug | 1 +" out &&
	test_grep "^\[2\]  [0-9a-f]* [0-9-]* commit 3[23]  *63 left  good  " err &&
	test_grep "^likely culprit: " err &&
	test_state_is_unchanged
'

test_expect_success 'the three command-line forms mean the same' '
	cd repo &&
	git bisectx run --good c1 -e "build true" -e "test test ! -f bug" >out &&
	test_culprit c40 out &&
	git bisectx run --good=c1 --build="cp n ../built" -- test ! -f bug >out &&
	test_culprit c40 out &&
	test_path_is_file ../built &&
	write_script ../script <<-\EOS &&
	test "$1 $2" = "--json a b" || exit 127
	test ! -f bug
	EOS
	git bisectx run --good=c1 ../script --json "a b" >out &&
	test_culprit c40 out
'

test_expect_success 'git bisect run can drive probe to the same commit' '
	cd repo &&
	git bisect start main c1 &&
	git bisect run git bisectx probe ../recipe >out &&
	test_grep "^$(git rev-parse c40) is the first .*bad.* commit" out &&
	git bisect reset
'

test_expect_success '--json prints one object, and --quiet nothing else' '
	cd repo &&
	git bisectx run --good=c1 ../recipe --json --quiet >out 2>err &&
	test_must_be_empty err &&
	test_json out version=1 outcome=found "culprit=$(git rev-parse c40)" \
		candidates.#=1 confidence=null probes.0.verdict=bad \
		"probes.0.commit=$(git rev-parse main)" \
		probes.0.steps.0.verb=test probes.0.steps.0.status=1 &&
	test_path_is_file "$(test-json out probes.0.steps.0.log)"
'

test_expect_success '--json has its object when the search never starts' '
	cd repo &&
	test_expect_code 128 git bisectx run --json --good=nowhere ../recipe >out &&
	test_json out outcome=aborted culprit=null probes.#=0 \
		"reason=cannot resolve revision '\''nowhere'\''"
'

test_expect_success 'without a range, run is a smoke test' '
	cd repo &&
	test_expect_code 1 git bisectx run ../recipe >out 2>err &&
	test_grep "smoke test" err &&
	test_grep "^bad: " out &&
	git bisectx run -- true &&
	test_expect_code 125 git bisectx run -e skip -e good
'

test_expect_success '--dry-run prints the plan and changes nothing' '
	test_history --bug=5 dry 9 &&
	cd dry &&
	test_save_state &&
	git bisectx run --dry-run --good=c1 -e "test touch ran" >out &&
	test_grep "would search 8 commits" out &&
	test_grep "test touch ran" out &&
	git bisectx run -n --json --good=c1 -- touch ran >out &&
	test_json out dry_run=true commits=8 "next=$(git rev-parse c9)" &&
	test_path_is_missing ran .bisect .git/bisectx &&
	test_state_is_unchanged
'

test_expect_success '--no-reset stays, and git names the culprit too' '
	cd repo &&
	test_save_state &&
	git bisectx run --no-reset --good=c1 ../recipe &&
	test_equal "$(git rev-parse c40)" "$(git rev-parse HEAD)" &&
	git bisect log >out &&
	test_grep "^# first .*bad.* commit: .$(git rev-parse c40)" out &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success '--no-checkout judges BISECT_HEAD, on a modified tree' '
	cd repo &&
	test_when_finished "git -C repo checkout n" &&
	echo mine >n &&
	test_save_state &&
	git bisectx run --no-checkout --good=c1 \
		-e "test grep mine n && ! git cat-file -e BISECT_HEAD:bug" >out &&
	test_culprit c40 out &&
	test_expect_code 128 git bisectx run --no-checkout --good=c1 \
		-e "replace n a b" -e good 2>err &&
	test_grep "edits the tree" err &&
	test_state_is_unchanged
'

test_expect_success 'a test that fails everywhere, or nowhere, names nobody' '
	cd repo &&
	test_save_state &&
	test_expect_code 3 git bisectx run --good=c1 -- false >out 2>err &&
	test_must_be_empty out &&
	test_grep "fails everywhere" err &&
	test_grep -e --flaky err &&
	test_expect_code 3 git bisectx run --json --good=c1 -- true >out 2>err &&
	test_json out outcome=no-transition culprit=null &&
	test_grep "fails nowhere" err &&
	test_expect_code 3 git bisectx run --no-confirm --good=c1 -- true &&
	test_expect_code 3 git bisectx run --no-confirm --good=c1 -- false &&
	test_state_is_unchanged
'

test_expect_success 'a mistyped or unexecutable test aborts, and marks nothing' '
	cd repo &&
	test_save_state &&
	for command in no-such-test ./n
	do
		test_expect_code 128 git bisectx run --good=c1 -- $command >out &&
		test_must_be_empty out &&
		git for-each-ref refs/bisect >actual &&
		test_line_count = 2 actual &&
		git bisectx reset || return 1
	done &&
	test_state_is_unchanged
'

test_expect_success 'mistakes on the command line exit 129' '
	cd repo &&
	test_expect_code 129 git bisectx rnu 2>err &&
	test_grep "did you mean .run." err &&
	test_expect_code 129 git bisectx run --goo=c1 ../recipe 2>err &&
	test_grep "did you mean .--good." err &&
	test_expect_code 129 git bisectx run --good=c1 &&
	test_expect_code 129 git bisectx run --confirm=many ../recipe &&
	test_expect_code 129 git bisectx run ../recipe -e good &&
	test_expect_code 129 git bisectx reset stray &&
	git bisectx run -h >out &&
	test_grep -e --first-parent out &&
	git bisectx --version >out &&
	test_grep "^git-bisectx version [0-9]" out
'

test_expect_success 'ends that make no range are named' '
	cd repo &&
	test_save_state &&
	test_expect_code 3 git bisectx run --good=c50 --bad=c10 ../recipe 2>err &&
	test_grep -e "swap --good and --bad" err &&
	test_expect_code 128 git bisectx run --good=c50 --good=c51 --bad=c10 \
		../recipe 2>err &&
	test_grep swapped err &&
	test_expect_code 128 git bisectx run --good=main ../recipe 2>err &&
	test_grep "are the same" err &&
	test_expect_code 128 git bisectx run --good=mian~3 ../recipe 2>err &&
	test_grep "did you mean .main~3" err &&
	alien=$(git commit-tree -m alien "c1^{tree}") &&
	test_expect_code 128 git bisectx run --good="$alien" ../recipe 2>err &&
	test_grep "share no history" err &&
	test_state_is_unchanged
'

test_expect_success 'a guard whose range is swapped is refused' '
	cd repo &&
	test_expect_code 128 git bisectx run --good=c1 \
		-e "skip --in-range=c9..c3" -e good 2>err &&
	test_grep "did you mean .c3..c9" err
'

test_expect_success 'no repository, and no commits' '
	test_expect_code 128 git bisectx run --good=c1 recipe 2>err &&
	test_grep "not a git repository" err &&
	git init empty &&
	test_expect_code 128 git -C empty bisectx run --good=c1 ../recipe 2>err &&
	test_grep "no commits yet" err &&
	test_expect_code 128 git -C empty bisectx probe ../recipe
'

test_expect_success 'a shallow clone that lacks the range says how to get it' '
	git clone --depth=5 --no-tags "file://$PWD/repo" shallow &&
	cd shallow &&
	test_expect_code 128 git bisectx run --good=c1 ../recipe 2>err &&
	test_grep -e --unshallow err &&
	git fetch --depth=1 origin tag c1 &&
	test_expect_code 128 git bisectx run --good=c1 ../recipe 2>err &&
	test_grep "lacks the history" err
'

test_expect_success 'a merge or a rebase in progress is refused' '
	git clone repo busy &&
	cd busy &&
	git checkout -b side c60 &&
	test_commit clash n &&
	test_must_fail git merge main &&
	test_expect_code 128 git bisectx run --good=c1 ../recipe 2>err &&
	test_grep "git merge --abort" err &&
	git merge --abort &&
	test_must_fail git rebase main &&
	test_expect_code 128 git bisectx probe ../recipe 2>err &&
	test_grep "git rebase --abort" err
'

test_expect_success 'a missing or old git is named' '
	program=$(command -v git-bisectx) &&
	mkdir old &&
	test_expect_code 128 env PATH="$PWD/old" "$program" probe recipe 2>err &&
	test_grep "cannot find git" err &&
	echo "echo git version 2.20.1" | write_script old/git &&
	test_expect_code 128 env PATH="$PWD/old" "$program" probe recipe 2>err &&
	test_grep "git 2.20.1 is too old" err
'

test_done
