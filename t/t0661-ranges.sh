#!/bin/sh

test_description='ranges, dates, paths, skips, releases and bare repositories'

. ./test-lib.sh

# Search, noting the commits that are tested, and expect that culprit.
finds () {
	culprit=$1 &&
	shift &&
	: >../tested &&
	git bisectx run --no-confirm "$@" ../t.sh >out 2>err &&
	test_culprit "$culprit" out
}

day_of () {
	git log -1 --format=%cd --date=format-local:%Y-%m-%d "$1"
}

test_expect_success 'setup' '
	write_script t.sh <<-END &&
	cat n >>"$TRASH_DIRECTORY/tested"
	test ! -f bug
	END
	echo old >old &&
	echo new >new &&
	test_history --bug=45 --file=lib/x:20-:old --file=lib/x:45-:new repo 64 &&
	for n in 10 20 30 40 50 60
	do
		git -C repo tag -a -m release "v$n" "c$n" || return 1
	done
'

test_expect_success '<good>..<bad> names the ends, and a file of that name wins' '
	cd repo &&
	finds c45 c40..c50 &&
	test_grep ! -v "^[45].$" ../tested &&
	finds c45 c40.. &&
	test_when_finished "rm repo/c1..c2" &&
	cp ../t.sh c1..c2 &&
	test_expect_code 1 git bisectx run c1..c2 2>err &&
	test_expect_code 129 git bisectx run c1...c9 ../t.sh 2>err &&
	test_expect_code 129 git bisectx run --bad=c9 c1..c8 ../t.sh 2>err
'

test_expect_success 'a date is the last commit by the end of that day' '
	cd repo &&
	day=$(day_of c20) &&
	last=$(git rev-list -1 --before="$day 23:59:59" HEAD) &&
	git bisectx run -n --json --good="$day" ../t.sh >out 2>err &&
	test_grep "$last" out &&
	finds c45 --good="$(git log -1 --format=%ci c44)" --bad="2 days ago" &&
	test_grep "is .*(commit 44)" err &&
	test_when_finished "git -C repo tag -d yesterday" &&
	git tag yesterday c43 &&
	finds c45 --good=yesterday
'

test_expect_success 'a mistyped revision or day is no date' '
	cd repo &&
	for word in v2.1.3 2024-02-30 "3 weaks ago" 12 ago
	do
		test_expect_code 128 git bisectx run --good="$word" ../t.sh 2>err &&
		test_grep "cannot resolve revision" err || return 1
	done &&
	test_expect_code 128 git bisectx run --good=1971-01-01 ../t.sh 2>err &&
	test_grep "no first parent as old as" err
'

test_expect_success '--path is read from the current directory, and git has it' '
	cd repo &&
	test_when_finished "git -C repo bisect reset" &&
	: >../tested &&
	git -C lib bisectx run --no-reset --no-confirm --path=x --path="it'\''s" \
		c1.. ../../t.sh >out &&
	test_culprit c45 out &&
	test_line_count -le 4 ../tested &&
	cp .git/BISECT_NAMES expect &&
	git bisect log >../log &&
	test_expect_code 128 git bisectx run --path=other ../t.sh 2>err &&
	test_grep "started without that --path" err &&
	git bisect reset &&
	git bisect replay ../log &&
	test_grep "lib/x.* .lib/it" .git/BISECT_NAMES
'

test_expect_success 'a --path that nothing touches costs no answer' '
	cd repo &&
	finds c45 --path=typo c1.. &&
	test_grep "no commit between the ends touches the paths" err
'

test_expect_success '--skip leaves out commits and ranges' '
	cd repo &&
	finds c45 --skip=c1..c43 --skip=c46 --skip=c47.. c1.. &&
	test_grep ! -v -e "^4[457]$" -e "^64$" ../tested &&
	finds c45 --skip=c20..c43 --bad=HEAD &&
	test_grep ! -e "^3.$" -e "^4[0-3]$" ../tested &&
	test_expect_code 2 git bisectx run --no-confirm --skip=c44 c1.. ../t.sh >out &&
	test_grep "^$(git rev-parse c44) " out &&
	test_expect_code 2 git bisectx run --no-confirm --skip=c20 c1.. \
		--build="test \$(cat n) != 44" ../t.sh 2>err &&
	test_grep -e "--skip=$(git rev-parse c20)" err &&
	test_save_state &&
	test_expect_code 128 git bisectx run --skip=typo c1.. ../t.sh 2>err &&
	test_state_is_unchanged
'

test_expect_success '--tags probes releases first, and names the two' '
	cd repo &&
	finds c45 --tags="v*" c1.. &&
	test_grep "v40 is good and v50 is bad" err &&
	test_grep ! -v -e "0$" -e "^4" ../tested &&
	finds c45 -j3 --tags="v*" c1.. &&
	test_grep "v40 is good and v50 is bad" err &&
	finds c45 --tags=none c1.. &&
	test_grep "no tag between the ends matches .none." err
'

test_expect_success '--reset-when-found ends a bisection of your own' '
	cd repo &&
	test_save_state &&
	git bisect start c64 c1 &&
	finds c45 --reset-when-found &&
	test_state_is_unchanged &&
	for how in --no-json --worktree
	do
		git bisect start c64 c1 &&
		finds c45 --reset-when-found=found $how &&
		test_equal "$(git rev-parse c45)" "$(git rev-parse HEAD)" &&
		test_path_is_missing .git/BISECT_START &&
		git checkout -q main || return 1
	done &&
	finds c45 --reset-when-found=found c1.. &&
	test_equal 45 "$(cat n)" &&
	test_path_is_missing .git/BISECT_START &&
	git checkout -q main &&
	test_expect_code 128 git bisectx run --reset-when-found=found -j2 c1.. true 2>err &&
	test_expect_code 129 git bisectx run --reset-when-found=else true 2>err &&
	test_expect_code 128 git bisectx run --reset-when-found --no-checkout c1.. true 2>err &&
	test_state_is_unchanged
'

test_expect_success 'a bare repository is searched by BISECT_HEAD, or in worktrees' '
	git clone -q --bare repo bare &&
	cd bare &&
	ask="! git cat-file -e BISECT_HEAD:bug" &&
	git bisectx run --confirm=1 c1.. sh -c "$ask" >../out 2>../err &&
	test_culprit c45 ../out &&
	git bisectx run --confirm=1 --worktree c1.. ../t.sh >../out 2>../err &&
	test_culprit c45 ../out &&
	git bisect start c64 c1 &&
	git bisectx run --confirm=1 sh -c "$ask" >../out 2>../err &&
	test_culprit c45 ../out &&
	git bisectx reset &&
	git bisect start c64 c1 &&
	git bisect run git bisectx probe sh -c "$ask" >../out &&
	test_grep "^$(git rev-parse c45) is the first" ../out &&
	git bisectx reset &&
	test_expect_code 128 git bisectx walk --good=c1 ../t.sh 2>../err &&
	test_grep "add --worktree" ../err
'

test_done
