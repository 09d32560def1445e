#!/bin/sh

test_description='status.md and range.svg'

. ./test-lib.sh

TZ=UTC0
export TZ
page=.bisect/status.md

short () {
	git rev-parse "$1" | cut -c1-10
}

# links_work <page>: it has links, and each leads to a file.
links_work () {
	sed -n 's/.*](\([^)]*\)).*/\1/p' "$1" |
	sed -e 's/%20/ /g' -e 's/%28/(/g' -e 's/%23/#/g' >"$TRASH_DIRECTORY/links" &&
	test_line_count -gt 2 "$TRASH_DIRECTORY/links" &&
	test_grep ! '^/' "$TRASH_DIRECTORY/links" &&
	while read -r link
	do
		test_path_is_file "$(dirname "$1")/$link" || return 1
	done <"$TRASH_DIRECTORY/links"
}

git_sees_nothing () {
	git status --porcelain -uall >"$TRASH_DIRECTORY/seen" &&
	test_must_be_empty "$TRASH_DIRECTORY/seen"
}

test_expect_success 'setup' '
	test_history --bug=40 --broken=20-35 repo 64 &&
	test_history --bug=3 small 4
'

test_expect_success 'mid-search, the page says what runs and links its live log' '
	cd repo &&
	test_start git bisectx run --good=c1 -e "build --skip-on-error test ! -f broken" \
		-e "test echo so far; test \$(cat n) = 64 || test -f \"\$TRASH_DIRECTORY/go\" || test-fifo pause here; test ! -f bug" \
		>../out 2>../err &&
	test_await_pause here &&
	test_grep "^# git bisectx: [0-9]* of 63 commits left" $page &&
	test_grep "^- good: $(short c1) (commit 1)\$" $page &&
	test_grep "^- range: 2.6 days, 63 commits" $page &&
	test_grep "^- now: $(short HEAD) " $page &&
	test_grep "^- log: .bisect/$(short HEAD)/" $page &&
	test_grep "^| | .* test .*log.* | running |" $page &&
	test_grep "\*\*skip\*\* (fresh retry)" $page &&
	test_grep ">running[ <]" .bisect/range.svg &&
	links_work $page &&
	git_sees_nothing &&
	cp $page ../mid.md &&
	cp .bisect/range.svg ../mid.svg &&
	ln $page ../opened &&
	: >../go &&
	test_resume here &&
	test_wait 0
'

test_expect_success 'a reader keeps the whole of the page that it opened' '
	test_cmp mid.md opened &&
	test_must_fail cmp -s opened repo/$page
'

test_expect_success 'at the end it has the culprit, and a row for each probe' '
	cd repo &&
	test_grep "^# git bisectx: $(short c40) is the first bad commit" $page &&
	test_grep "^commit $(git rev-parse c40)" $page &&
	test_grep "^    commit 40" $page &&
	test_grep "^ bug | 1 +" $page &&
	test_grep ! -i -e running -e "^- now" $page &&
	test_grep "^| 1 | .$(short c64). [0-9-]\{10\} commit 64 | 2.6 days, 63 commits | \*\*bad\*\* (bad end) | [0-9.]*m*s |\$" $page &&
	test_grep "^| | .* test .* | | exit 1 | [0-9.]*m*s |\$" $page &&
	test_grep "commit 40 | .* \*\*[4-6] bad\*\*" $page &&
	test_grep ">skip (fresh retry)<" .bisect/range.svg &&
	links_work $page &&
	git_sees_nothing
'

test_expect_success cmark-gfm,rsvg-convert 'both render, mid-search and at the end' '
	for file in mid.md repo/$page
	do
		cmark-gfm -e table "$file" >html &&
		test_grep "<img src=\"range.svg\"" html &&
		test_equal "$(($(grep -c "^|" "$file") - 1))" "$(grep -c "<tr>" html)" ||
		return 1
	done &&
	rsvg-convert mid.svg >mid.png &&
	rsvg-convert repo/.bisect/range.svg >end.png &&
	test_must_fail cmp -s mid.png end.png
'

test_expect_success 'when git drives, in the terms of the user' '
	cd repo &&
	rm -r .bisect &&
	git bisect start --term-old=fast --term-new=slow c64 c1 &&
	test_when_finished "git -C repo bisect reset" &&
	git bisect run git bisectx probe -- test ! -f bug &&
	test_grep "$(short c40) is the first slow commit" $page &&
	test_grep "^ bug | 1 +" $page &&
	test_grep "^| 1 | .*, 63 commits | \*\*fast\*\*" $page &&
	test_grep ">slow<" .bisect/range.svg &&
	test_grep ! -w -e good -e bad $page &&
	git_sees_nothing
'

test_expect_success 'probes that looked for a good commit have no place' '
	cd small &&
	git bisectx run --bad=HEAD -- test ! -f bug &&
	test_grep "^| 3 | .*\*\*good\*\* (guide)" $page &&
	test_grep ">before the range was known<" .bisect/range.svg
'

test_expect_success 'candidates, and the way on' '
	cd small &&
	test_expect_code 2 git bisectx run --good=c1 \
		--build="! grep -qx 2 n" -- test ! -f bug &&
	test_grep "^# git bisectx: narrowed to 2 commits" $page &&
	test_grep "^$(git rev-parse c2) commit 2" $page &&
	test_grep "^  git bisectx run --good=$(short c1) " $page
'

test_expect_success 'the last page has the verdicts of probes that were judged anew' '
	write_script suite.sh <<-\END &&
	echo 1..2
	echo "not ok 1 - always"
	test -f bug && echo "not ok 2 - new" || echo "ok 2 - new"
	exit 1
	END
	cd repo &&
	git bisectx run --good=c1 -- ../suite.sh >../out &&
	test_culprit c40 ../out &&
	test_grep "commit 3[0-9] | .*\*\*good" $page &&
	test_grep ! "commit [1-3]\{0,1\}[0-9] | .*\*\*bad" $page
'

test_expect_success 'probes that died, aborted or had another recipe say so' '
	cd small &&
	test_start git bisectx run --good=c1 -- test-fifo pause die &&
	test_await_pause die &&
	test_kill &&
	test_expect_code 128 git bisectx run -- ./missing &&
	test_grep "^# git bisectx: aborted, with 3 of 3 commits left" $page &&
	git bisectx run -- test ! -f bug &&
	test_grep "^| 1 .*\*\*died\*\* (bad end, earlier recipe)" $page &&
	test_grep "| never ended |" $page &&
	test_grep "^| 2 .*\*\*abort\*\* (bad end, earlier recipe)" $page &&
	test_grep "^| 3 .*\*\*bad\*\* (bad end) " $page
'

test_expect_success 'logs and page move apart, and their directories hide' '
	cd small &&
	git bisectx run --good=c1 -e "set logs \"out/my (logs #1\"" \
		-e "set status-md out/my/deep/page.md" -e "test test ! -f bug" &&
	test_grep -F "](../../my%20%28logs%20%231/" out/my/deep/page.md &&
	links_work out/my/deep/page.md &&
	git_sees_nothing &&
	rm -r out
'

test_expect_success 'in a directory of the user, nothing is hidden or overwritten' '
	cd small &&
	mkdir notes &&
	test_when_finished "rm -r small/notes" &&
	echo "<svg>mine, around <svg class=\"git-bisectx\"/></svg>" >../mine &&
	cp ../mine notes/range.svg &&
	git bisectx run --good=c1 -e "set status-md notes/page.md" \
		-e "test test ! -f bug" 2>../err &&
	test_equal 1 "$(grep -c "^warning: .*range.svg.*left alone" ../err)" &&
	test_cmp ../mine notes/range.svg &&
	test_grep "is the first bad commit" notes/page.md &&
	test_grep ! range.svg notes/page.md &&
	test_path_is_missing notes/.gitignore
'

test_expect_success 'a page that cannot be written is one warning' '
	cd small &&
	mkfifo ../fifo &&
	for place in n/page.md ../fifo ../repo
	do
		git bisectx run --good=c1 -e "set status-md $place" \
			-e "test test ! -f bug" >../out 2>../err &&
		test_culprit c3 ../out &&
		test_equal 1 "$(grep -c "^warning: cannot write" ../err)" &&
		test_grep ! "^error" ../err || return 1
	done &&
	test -p ../fifo
'

test_expect_success 'both come back for the next probe if a step cleans them away' '
	cd small &&
	git bisectx run --good=c1 --no-confirm \
		-e "run test -f $page && test -f .bisect/range.svg && test -z \"\$(git status --porcelain)\"" \
		-e "build git clean -qfdx" -e "test test ! -f bug" >../out &&
	test_culprit c3 ../out
'

test_expect_success 'thousands of runs fold into a short page, with suspects' '
	test-page flaky 2000 "$PWD/flaky/status.md" &&
	test_equal 50 "$(grep -c "^| [0-9]" flaky/status.md)" &&
	test_grep "^These are the latest 50; .* all 200" flaky/status.md &&
	test_grep "\*\*7 good, 3 bad\*\*" flaky/status.md &&
	test_grep "^- suspect: 50% 0000000640" flaky/status.md &&
	test_grep ">7 good, 3 bad<" flaky/range.svg &&
	test "$(wc -c <flaky/range.svg)" -lt 32768
'

test_expect_success 'the repeats of several workers find their rows' '
	test-page workers 12 "$PWD/workers/status.md" &&
	test_equal 3 "$(grep -c "^| [0-9]" workers/status.md)" &&
	test_equal 3 "$(grep -c "^- test: " workers/status.md)" &&
	test_grep "^| 3 .*0000000750.*\*\*3 bad, 1 running\*\*" workers/status.md
'

test_expect_success 'a walk plots its values' '
	test-page walk 40 "$PWD/walk/status.md" &&
	test_grep "^| 1 .*\*\*good\*\* 100 " walk/status.md &&
	test_grep "<polyline" walk/range.svg &&
	test_grep ">154<" walk/range.svg
'

test_expect_success xmllint 'all those pictures are XML' '
	xmllint --noout mid.svg flaky/range.svg workers/range.svg walk/range.svg
'

test_expect_success 'a row is short, whatever the subject and the command' '
	git clone -q small long &&
	cd long &&
	words=$(test_seq 100 200 | tr "\n" " ") &&
	git commit -q --allow-empty -m "$words" &&
	git bisectx run --good=c1 -- sh -c "echo $words; test ! -f bug" &&
	test_grep "^| 1 .* 100 101 " $page &&
	test_grep ! "^|.\{130\}" $page
'

test_done
