#!/bin/sh

test_description='line endings, attributes, hooks, settings and locales'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/workout.sh"

test_expect_success 'setup' '
	workout_setup
'

test_expect_success 'core.autocrlf' '
	git clone -c core.autocrlf=true -c core.safecrlf=true origin crlf &&
	cd crlf &&
	test_equal 3 $(($(wc -c <n))) &&
	workout_all run explain
'

test_expect_success 'setup: commits whose files git calls modified, for ever' '
	printf "a\r\n" >dos &&
	printf "a\r\nb\n" >mixed &&
	test_write_lines "dos text" "mixed eol=crlf" >attributes &&
	test_history --bug=5 --file=.gitattributes:1-:attributes --file=dos:1- \
		--file=dos:4-6:dos --file=mixed:3-5:mixed phantom 8
'

test_expect_success 'a search gets past them, and can start on one' '
	cd phantom &&
	for start in main c5
	do
		git checkout -f $start &&
		touch dos &&
		test_save_state &&
		git bisectx run --confirm=1 --good=c1 -- test ! -f bug >out 2>err &&
		test_culprit c5 out &&
		test_grep ! warning err &&
		test_state_is_unchanged || return 1
	done
'

test_expect_success 'but a change to nothing but line endings is a change' '
	cd phantom &&
	printf "5\r\n" >n &&
	test_expect_code 2 git bisectx run --good=c1 -- test ! -f bug 2>err &&
	test_grep "your changes to .n. do not fit" err
'

for place in .gitattributes sub/.gitattributes
do
	test_expect_success "a commit that only adds $place" '
		echo "file eol=crlf" >attributes &&
		rm -rf converted &&
		test_history --file=sub/file:1- --file=$place:6-:attributes converted 8 &&
		cd converted &&
		test_save_state &&
		for option in --no-confirm "-j2 --confirm=1"
		do
			git bisectx run $option --good=c1 \
				-e "test test \$(wc -c <sub/file) = 9" >out 2>err &&
			test_culprit c6 out &&
			test_grep ! warning err &&
			test_state_is_unchanged || return 1
		done
	'
done

test_expect_success 'what a filter hides from git comes back' '
	git clone origin filtered &&
	cd filtered &&
	git config filter.strip.clean "sed /^result/d" &&
	mkdir -p .git/info &&
	test_write_lines "lib/* filter=strip" "n filter=strip" >.git/info/attributes &&
	echo result | tee -a n lib/harmless >>lib/picked &&
	git add n lib &&
	git diff --exit-code HEAD &&
	echo mine >>lib/picked &&
	test_save_state &&
	workout_search --good=c1 --autostash &&
	test_state_is_unchanged
'

test_expect_success 'but not over what the user has written since' '
	cd filtered &&
	workout_stop --autostash &&
	git checkout main &&
	echo result 2 >>n &&
	git add n &&
	git bisectx reset &&
	test_grep -x "result 2" n &&
	test_grep -x result .git/bisectx-rescued/n &&
	test_grep -x result lib/harmless
'

test_expect_success 'under --no-hooks none runs, be it a file or a setting' '
	git clone origin hooks &&
	cd hooks &&
	mkdir -p .git/hooks &&
	echo "echo \$0 >>\"\$TRASH_DIRECTORY/hooked\"; exit 1" | write_script ../hook &&
	git config hook.mine.command "\"\$TRASH_DIRECTORY/hook\"" &&
	for event in post-checkout post-index-change reference-transaction \
		post-merge post-commit pre-auto-gc
	do
		cp ../hook .git/hooks/$event &&
		git config --add hook.mine.event $event || return 1
	done &&
	# "git bisect" itself runs this one: 2.39 ignores core.hooksPath there.
	rm .git/hooks/reference-transaction &&
	echo mine >>n &&
	workout_search --good=c1 --no-hooks --autostash &&
	workout_search --good=c1 --no-hooks -j2 &&
	test_path_is_missing ../hooked &&
	test_grep mine n
'

test_expect_success 'settings that change what git prints and does' '
	git clone origin settings &&
	cd settings &&
	cat >>.git/config <<-\EOF &&
	[apply]
	whitespace = error
	ignoreWhitespace = change
	[checkout]
	workers = 2
	thresholdForParallelism = 1
	[color]
	ui = always
	[commit]
	gpgSign
	[core]
	abbrev = 4
	checkStat = minimal
	commentChar = %
	fileMode = false
	splitIndex
	untrackedCache = true
	[diff]
	context = 0
	external = false
	ignoreSubmodules = all
	noprefix
	relative
	renames = copies
	[format]
	pretty = oneline
	[gpg]
	program = false
	[i18n]
	commitEncoding = ISO-8859-1
	logOutputEncoding = UTF-16
	[log]
	decorate = full
	showSignature
	[merge]
	conflictStyle = diff3
	verbosity = 0
	[rerere]
	enabled
	[status]
	branch
	short
	showUntrackedFiles = no
	[worktree]
	useRelativePaths
	EOF
	git tag main c2 &&
	: >HEAD && : >main && : >c1 &&
	workout_all jobs guide explain probe &&
	workout_search --good=c1 --no-reset &&
	git bisectx reset &&
	test_equal refs/heads/main "$(git symbolic-ref HEAD)"
'

test_lazy_prereq GERMAN '
	localedef -i de_DE -f ISO-8859-1 "$TEST_PRIVATE/de_DE" &&
	test "$(LOCPATH=$TEST_PRIVATE LC_ALL=de_DE locale decimal_point)" = ,
'

in_german () {
	export LOCPATH="$TEST_PRIVATE" LC_ALL=de_DE LANGUAGE=de
}

test_expect_success GERMAN 'a locale in which git speaks German' '
	git clone origin german &&
	(
		in_german &&
		test_expect_code 128 git bisectx run --good=c1 recipe 2>err &&
		test_grep "^error: not a git repository" err &&
		cd german &&
		workout_all explain &&
		git bisect start main c1 &&
		workout_search &&
		git bisectx reset
	)
'

test_expect_success GERMAN 'a benchmark that would print a decimal comma' '
	write_script bench <<-\EOS &&
	test "$(locale mon_decimal_point)" = , || exit 127
	test -f bug && set -- 2 250 || set -- 0 750
	echo "$1$(locale decimal_point)$2 s"
	EOS
	(
		in_german &&
		cd german &&
		git bisectx run --json --confirm=1 --good=c1 \
			-e "measure --value=\"([0-9.]+) s\" --max=1.5 ../bench" >out &&
		test_json out "culprit=$(git rev-parse c5)" probes.0.value=2.25
	)
'

test_done
