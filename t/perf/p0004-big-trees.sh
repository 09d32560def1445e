#!/bin/sh

test_description='processor time for each probe, against git bisect run

The test is trivial, so all of it is spent on the work tree.'

. ./perf-lib.sh

# big_history <dir> <files>: 1,024 commits that all hold so many more files.
big_history () {
	git init -q "$1" &&
	cd "$1" &&
	awk -v files="$2" 'BEGIN {
		print "blob\nmark :1\ndata 5\nsame\n"
		for (k = 1; k <= 1024; k++) {
			print "commit refs/heads/main"
			print "committer C <c@example.com> " 1700000000 + k " +0000"
			print "data <<END\ncommit " k "\nEND"
			for (i = 0; k == 1 && i < files; i++)
				print "M 644 :1 src/" i % 50 "/" i % 5000 "/" i ".c"
			print "M 644 inline n\ndata <<END\n" k "\nEND"
			if (k == 700)
				print "M 644 :1 bug"
		}
	}' | git fast-import --quiet &&
	git reset -q --hard &&
	git tag good main~1023
}

# race <runs> <limit>: each side starts and ends on main.
race () {
	perf_measure --runs="$1" '
		git bisectx run --json --no-confirm --good=good -- test ! -f bug >../ours
	' '
		git bisect start main good &&
		git bisect run test ! -f bug >../theirs &&
		git bisect reset
	' &&
	test_json ../ours "culprit=$(git rev-parse main~324)" &&
	ours=$(perf_calc "$(perf_seconds ours 3) / $(test-json ../ours probes.#)") &&
	theirs=$(perf_calc "$(perf_seconds baseline 3) / $(grep -c ^running ../theirs)") &&
	perf_check 'processor time for each probe, as a ratio' \
		"$(perf_calc "$ours / $theirs")" '<=' "$2" \
		"$ours s against $theirs s, $(git version)"
}

test_expect_success 'a small tree' '
	big_history small 0 &&
	race 21 1.9
'

test_expect_success '200,000 ignored files' '
	big_history ignored 0 &&
	mkdir -p .git/info &&
	echo modules >.git/info/exclude &&
	test_seq 0 4999 | sed s,^,modules/, | xargs mkdir -p &&
	awk "BEGIN { for (i = 0; i < 200000; i++) print \"modules/\" i % 5000 \"/\" i }" |
		xargs touch &&
	race 21 1.9
'

test_expect_success '100,000 tracked files' '
	big_history tracked 100000 &&
	race 3 2.3
'

test_done
