#!/bin/sh

test_description='the result of a search, and report.md'

. ./test-lib.sh

# block <words before it> <report>: the fenced block that follows them.
block () {
	awk -v words="$1" '
		fence && $0 == fence { exit }
		fence { print; next }
		index($0, words) == 1 { found = 1 }
		found && match($0, /^```+/) { fence = substr($0, 1, RLENGTH) }' "$2"
}

# in_new_clone <repository>: enter a clone that has nothing beside it.
in_new_clone () {
	rm -rf "$TRASH_DIRECTORY/elsewhere" &&
	git clone -q "$TRASH_DIRECTORY/$1" "$TRASH_DIRECTORY/elsewhere/clone" &&
	cd "$TRASH_DIRECTORY/elsewhere/clone" || return 1
}

# replays <repository> <culprit> [<term>]: in plain git.
replays () {
	block "The log" "$TRASH_DIRECTORY/$1/.bisect/report.md" >"$TMPDIR/log" &&
	(
		in_new_clone "$1" &&
		git bisect replay "$TMPDIR/log" >out &&
		test_grep "^$(git rev-parse "$2") is the first .\?${3:-bad}.\? commit" out
	)
}

# repeats <repository> <culprit> [<script that brings the files it only names>]
repeats () {
	block "To repeat it" "$TRASH_DIRECTORY/$1/.bisect/report.md" >"$TMPDIR/commands" &&
	test_grep ! -F "$TRASH_DIRECTORY" "$TMPDIR/commands" &&
	(
		in_new_clone "$1" &&
		eval "${3:-:}" &&
		sh -e "$TMPDIR/commands" >out 2>err &&
		test_culprit "$2" out
	)
}

test_expect_success 'setup' '
	test_history --bug=6 --file=sub/file:1- repo 9 &&
	write_script check.sh <<-\END
	echo "END of the preamble"
	test ! -f bug || { echo "FAIL: expected 1, got 2"; exit 1; }
	END
'

test_expect_success 'the culprit reads as in git show, with its release and a Fixes line' '
	git init shown &&
	cd shown &&
	test_commit v1.0 &&
	: >bug &&
	git add bug &&
	git commit -q --date="2001-02-03 04:05:06 -0930" -m "the \"subject\"" -m body &&
	git notes add -m "a note" &&
	echo "Real Name <real@example.com> <$GIT_AUTHOR_EMAIL>" >.mailmap &&
	git add .mailmap &&
	test_commit nightly &&
	test_commit v1.1 &&
	test_commit v1.2 &&
	git bisectx run --no-confirm --good=v1.0 -- ../check.sh >out 2>err &&
	id=$(git rev-parse nightly^) &&
	{
		echo "$id is the first bad commit" &&
		git show --stat "$id"
	} >expect &&
	head -n "$(wc -l <expect)" out >actual &&
	test_cmp expect actual &&
	test_grep "^Date:   Sat Feb 3 04:05:06 2001 -0930" out &&
	test_grep "^Author: Real Name" out &&
	tail -n 3 out >actual &&
	test_write_lines "first release: v1.1" \
		"$(git log -1 --abbrev=12 --format="Fixes: %h (\"%s\")" "$id")" \
		"report: .bisect/report.md" >expect &&
	test_cmp expect actual &&
	git bisectx run --json --no-confirm --good=v1.0 -- ../check.sh >out 2>err &&
	test_json out first_release=v1.1 "fixes=$(sed -n 2p expect)" revert=null \
		"report=$(pwd -P)/.bisect/report.md"
'

test_expect_success 'the first release may be on a branch, and many may lack the culprit' '
	cd shown &&
	git checkout -q -b stable v1.0 &&
	for n in 1 2 3 4 5 6 7 8 9
	do
		test_commit v1.0.$n || return 1
	done &&
	git tag -d v1.1 v1.2 &&
	git bisectx status --json >out &&
	test_json out first_release=null &&
	git bisectx status >out &&
	test_grep "^first release: none yet" out &&
	git checkout -q -b release nightly &&
	test_commit cut &&
	git tag -a -m release v2.0-rc1 &&
	git tag -a -m release v2.0 &&
	git checkout -q main &&
	test_commit v3.0 &&
	git bisectx status --json >out &&
	test_json out first_release=v2.0
'

test_expect_success 'a project without releases gets no line on them' '
	test_history --no-tags --bug=2 untagged 3 &&
	cd untagged &&
	git bisectx run --no-confirm --good=HEAD~2 -- ../check.sh >out 2>err &&
	test_grep ! release out &&
	test_grep "^Fixes: " out
'

test_expect_success 'the report has the failure, replays in plain git, and repeats' '
	cd repo &&
	git bisectx run --good=HEAD~8 --build="test -f n" -- ../check.sh >out 2>err &&
	test_grep "^FAIL: expected 1, got 2" .bisect/report.md &&
	test_grep "^Found with git-bisectx [0-9][^ ]* and git [0-9]" .bisect/report.md &&
	replays repo c6 &&
	repeats repo c6
'

test_expect_success 'a recipe travels with it, and its patch and scripts are named' '
	mkdir -p "far/a way/fixes" &&
	cp check.sh "far/a way/it is.sh" &&
	git -C repo diff c5 c6 -- bug | sed s/bug/fixed/ >"far/a way/fixes/p.patch" &&
	cat >"far/a way/recipe" <<-\END &&
	# With a comment.
	fixup fixes/p.patch
	run test -f fixed
	test "$BISECTX_RECIPE_DIR/it is.sh"
	END
	cd repo/sub &&
	git bisectx run --no-confirm --first-parent --good=c1 "../../far/a way/recipe" >../out 2>../err &&
	test_grep -e "--first-parent" ../.bisect/report.md &&
	test_grep "also needs .*fixes/p.patch.*it is.sh" ../.bisect/report.md &&
	replays repo c6 &&
	repeats repo c6 "cp -R ../../far .. && rm ../far/*/recipe"
'

test_expect_success 'changes to a test travel with it, and other changes are named' '
	test_history --bug=3 --file=test_a.sh:1- --file=notes:1- changed 5 &&
	cd changed &&
	echo "test ! -f bug || { echo not ok 1 - mine; echo 1..1; exit 1; }" >>test_a.sh &&
	echo private >>notes &&
	git bisectx run --no-confirm --good=c1 --test=min -- sh -c "eval \"\$(grep bug test_*)\"" >out 2>err &&
	test_grep -e --test=min .bisect/report.md &&
	test_grep "also needs .*notes" .bisect/report.md &&
	test_grep ! private .bisect/report.md &&
	repeats changed c3
'

test_expect_success 'so do absolute paths, and a recipe with CRLF' '
	cd repo &&
	git bisectx run --no-confirm --good=c1 "$TRASH_DIRECTORY/check.sh" >out 2>err &&
	repeats repo c6 &&
	printf "%s\r\n" "build test -f \"$(pwd -P)/n\"" "test sh \"$TRASH_DIRECTORY/check.sh\"" >../crlf &&
	git bisectx run --no-confirm --good=c1 ../crlf >out 2>err &&
	repeats repo c6 "cp ../../check.sh .."
'

test_expect_success 'the commands overwrite no file' '
	cd repo &&
	block "To repeat it" .bisect/report.md >../commands &&
	cp ../crlf ../expect &&
	sh -e ../commands >out 2>err &&
	test_cmp ../expect ../crlf
'

test_expect_success 'it holds no required value, and no data' '
	echo "password=hunter2" >settings &&
	touch -t 202001010000 settings &&
	cd repo &&
	TOKEN="s3cr'\''et_*_value" &&
	export TOKEN &&
	printf "# %s\n%s\n" "$TOKEN" "echo \"token \$TOKEN\"; test ! -f bug" >../leaky.sh &&
	git bisectx run --no-confirm --good=c1 -e "env --require TOKEN" \
		-e "run grep -q . ../settings" -e "test sh ../leaky.sh \"$TOKEN\"" >out 2>err &&
	unset TOKEN &&
	git bisectx status --report >actual &&
	test_cmp .bisect/report.md actual &&
	test_grep ! -e s3cr -e _value -e hunter2 actual &&
	test_grep -F "token ***" actual &&
	test_grep "with .TOKEN. set" actual &&
	test_grep "^It also needs .\.\./settings." actual
'

test_expect_success 'nor a part of a secret, nor one that is only named like one' '
	write_script parts.sh <<-\END &&
	DB_PASSWORD=hunter2hunter2
	test -f bug || exit 0
	echo "FAIL: gh_Ab...Zz9 is not $DB_PASSWORD"
	echo "FAIL: $(echo "$MY_TOKEN" | cut -c4-14), $1"
	test "$1" != "Bearer $MY_TOKEN"
	END
	cd repo &&
	(
		MY_TOKEN=gh_AbCdEfGh01234567Zz9 &&
		export MY_TOKEN &&
		git bisectx run --no-confirm --good=c1 ../parts.sh "Bearer $MY_TOKEN" >out 2>err &&
		sed "/^echo/d" .bisect/report.md >actual &&
		test_grep -F "FAIL: ***...*** is not ***" actual &&
		test_grep ! -e CdEf -e Zz9 -e hunter2 actual &&
		test_grep "with .MY_TOKEN. set" actual &&
		repeats repo c6
	)
'

test_expect_success 'nor the home directory, and its commands still work' '
	mkdir "$HOME/data" &&
	write_script home.sh <<-END &&
	test -d "$HOME/data" && test -d "\$1" || exit 128
	test ! -f bug || { echo "FAIL: see \$1"; exit 1; }
	END
	cd repo &&
	git bisectx run --no-confirm --good=c1 ../home.sh "$HOME/data" >out 2>err &&
	test_grep ! -F "$HOME" .bisect/report.md &&
	test_grep "see ~/data" .bisect/report.md &&
	repeats repo c6
'

test_expect_success 'a command that was typed in a subdirectory repeats there' '
	echo "test -f file && test ! -f ../bug" | write_script below.sh &&
	cd repo/sub &&
	git bisectx run --no-confirm --good=c1 -- sh "$TRASH_DIRECTORY/below.sh" >../out &&
	repeats repo c6
'

test_expect_success 'the log of a bisection of the user, with terms and merges, replays' '
	test_history --bug=21 --merges=8 --seed=3 merges 40 &&
	cd merges &&
	git bisect start --term-old=fast --term-new=slow HEAD c1 &&
	git bisect fast c3 &&
	git bisectx run --no-confirm -- ../check.sh >out 2>err &&
	git bisect reset &&
	replays merges c21 slow
'

test_expect_success cmark-gfm 'a subject full of Markdown and HTML stays text' '
	git init markup &&
	cd markup &&
	test_commit v1 &&
	: >bug &&
	git add bug &&
	subject="\`\`\` </details><img src=x> *a* [b](c) @d #1 http://e.example \`" &&
	git commit -q -m "$subject" -m "\`\`\`\`" -m "# <h1>" &&
	git bisectx run --no-confirm --good=v1 \
		-- sh -c "git log -1 --format=%B; test ! -f bug # \`\`\`\`\`\` <b>" >out 2>err &&
	cmark-gfm --unsafe -e autolink -e table -e strikethrough .bisect/report.md >html &&
	test_grep ! -E "<(/details|img|em|a|b|h1)[ >]" html &&
	test_grep "^<h2>.*<code>\`\`\` &lt;/details&gt;.* @d #1 http://e.example \`</code></h2>" html &&
	test_equal 5 "$(grep -c "^<pre" html)"
'

test_expect_success 'after --all, each culprit has its tests, release and revert' '
	git init several &&
	cd several &&
	test_commit v1 &&
	test_commit first one.bug &&
	test_commit v2 &&
	test_commit second two.bug &&
	test_commit v3 &&
	write_script ../suite.sh <<-\END &&
	echo 1..2
	test -f one.bug && echo "not ok 1 - <b>one</b>" || echo "ok 1 - <b>one</b>"
	test -f two.bug && echo "not ok 2 - two" || echo "ok 2 - two"
	test ! -f one.bug && test ! -f two.bug
	END
	git bisectx run --all --check-revert --good=v1 -- ../suite.sh >out 2>err &&
	one=$(git rev-parse --short=10 first) &&
	two=$(git rev-parse --short=10 second) &&
	for file in out .bisect/report.md
	do
		test_grep "^$one reverted on the bad end: passes, apart from 1 other test$" $file &&
		test_grep "^$two reverted on the bad end: passes" $file &&
		grep -e " breaks " -e "^first release" -e "^Fixes" $file | cut -c1-17 >actual &&
		test_write_lines "$one breaks" "first release: v2" "Fixes: $one" \
			"$two breaks" "first release: v3" "Fixes: $two" >expect &&
		test_cmp expect actual || return 1
	done &&
	test_grep "^## First bad commits: $one, $two$" .bisect/report.md &&
	sed -n "/^### The failure at $one/,/^### The failure at $two/p" .bisect/report.md >actual &&
	test_grep "^- \`.*<b>one</b>\`$" actual &&
	test_grep "^not ok 1" actual &&
	test_grep "^commit $two" .bisect/status.md &&
	git bisectx status >out &&
	test_grep "^commit $two" out &&
	replays several first &&
	repeats several first
'

test_expect_success 'candidates get a report; a search that finds nothing removes it' '
	cd repo &&
	test_expect_code 2 git bisectx run --no-confirm --good=c1 \
		-e "skip --if=\"grep -q 5 n\"" -e "test ../check.sh" >out 2>err &&
	test_grep "^report: .bisect/report.md" out &&
	test_grep "^## First bad commit: one of 2" .bisect/report.md &&
	test_expect_code 3 git bisectx run --no-confirm --good=c1 -- true >out 2>err &&
	test_path_is_missing .bisect/report.md &&
	test_expect_code 128 git bisectx status --report 2>err &&
	test_grep "has no report" err
'

test_expect_success 'a report.md of the user is left alone' '
	mkdir logs &&
	echo mine >logs/report.md &&
	cd repo &&
	git bisectx run --no-confirm --good=c1 -e "set logs ../logs" -e "test ../check.sh" >out 2>err &&
	test_grep "is not ours" err &&
	test_grep ! "^report:" out &&
	test_equal mine "$(cat ../logs/report.md)"
'

test_expect_success 'explain adds to the report once, and leaves status.md' '
	test_history --bug=3 explained 4 &&
	cd explained &&
	git bisectx run --no-confirm --good=c1 -- ../check.sh >out 2>err &&
	cp .bisect/status.md ../page &&
	cp .bisect/report.md ../before &&
	ls -R .bisect/[0-9a-f]????????? >../expect &&
	git bisectx explain >out 2>err &&
	git bisectx explain >out 2>err &&
	test_grep "^added to the report: .bisect/report.md" err &&
	test_cmp ../page .bisect/status.md &&
	ls -R .bisect/[0-9a-f]????????? >actual &&
	test_cmp ../expect actual &&
	head -n "$(wc -l <../before)" .bisect/report.md >actual &&
	test_cmp ../before actual &&
	test_equal 1 "$(grep -c "^### The cause" .bisect/report.md)" &&
	test_grep "^+++ b/bug" .bisect/report.md &&
	git bisectx status --report >actual &&
	test_cmp .bisect/report.md actual &&
	git bisectx run --explain --no-confirm --good=c2 -- ../check.sh >out 2>err &&
	test_grep "^report: " out &&
	test_grep "^+++ b/bug" .bisect/report.md
'

test_expect_success 'status shows any past search, and its report' '
	cd explained &&
	git bisectx history >out &&
	test_grep "^1  .* (3 commits) .* found" out &&
	git bisectx status 1 >out &&
	test_grep "^search 1: .* is the first bad commit" out &&
	test_grep "good  .*(commit 1)" out &&
	test_grep ! status.md out &&
	git bisectx status --json 1 >out &&
	test_json out number=1 kind=bisect commits=3 first_release=c3 &&
	git bisectx status --report 1 >out &&
	test_grep "^- good: .*commit 1" out &&
	test_expect_code 128 git bisectx status 99 2>err &&
	test_grep "there is no search 99" err &&
	test_expect_code 128 git bisectx status --report 99 &&
	test_expect_code 129 git bisectx status 0 &&
	test_expect_code 129 git bisectx status --report --json
'

test_expect_success 'the report names what a script reads, and the failure in its setting' '
	git clone -q repo beside &&
	cd beside &&
	echo "test -f bug && echo Example 78 && echo wrong sum && echo 2 + 2 = 5" >case.sh &&
	write_script long.sh <<-\END &&
	sh case.sh
	seq -f "[PASSED] example %g" 40
	echo "40 passed"
	test ! -f bug
	END
	git bisectx run --good=c1 ./long.sh >out 2>err &&
	test_grep "| wrong sum" err &&
	grep -A2 -x "Example 78" .bisect/report.md >actual &&
	test_write_lines "Example 78" "wrong sum" "2 + 2 = 5" >expect &&
	test_cmp expect actual &&
	test_grep "also needs .case.sh" .bisect/report.md &&
	test_grep ! "echo wrong sum" .bisect/report.md &&
	repeats beside c6 "cp ../../beside/case.sh ."
'

test_expect_success 'it brings the changes that were made to a kept test' '
	echo true >suite.sh &&
	test_history --bug=6 --file=t/suite.sh:1-:suite.sh kept 9 &&
	cd kept &&
	echo ". ./t/new.sh" >>t/suite.sh &&
	echo "test ! -f bug" >t/new.sh &&
	echo secret >t/settings.sh &&
	git bisectx run --good=c1 --bad=c8 --keep=t --keep=t/new.sh -- sh t/suite.sh >out &&
	test_grep "also needs .t/settings.sh" .bisect/report.md &&
	test_grep ! secret .bisect/report.md &&
	repeats kept c6
'

test_expect_success 'a report that a kill left half-written is removed from the history' '
	test_history --bug=2 killed 3 &&
	cd killed &&
	git bisectx run --no-confirm --good=c1 -- test ! -f bug >out 2>err &&
	ls .git/bisectx/history >expect &&
	test_grep "^00000001.report.md\$" expect &&
	echo half >.git/bisectx/history/00000001.cause.md.bisectx-new &&
	git bisectx reset 2>err &&
	ls .git/bisectx/history >actual &&
	test_cmp expect actual &&
	echo half >.git/bisectx/history/00000001.report.md.bisectx-new &&
	git bisectx run --no-confirm --good=c1 -- test ! -f bug >out 2>err &&
	test_path_is_missing .git/bisectx/history/00000001.report.md.bisectx-new
'

test_done
