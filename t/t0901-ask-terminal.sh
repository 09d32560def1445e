#!/bin/sh

test_description='a person as the judge, at a terminal'

. ./test-lib.sh

test_lazy_prereq TTY 'test-tty sh -c "true </dev/tty"'

# dialogue <exit code> <argument of git bisectx>... <script
# Each one also checks that the terminal is left as it was found.
dialogue () {
	expected=$1
	shift
	test_expect_code "$expected" test-dialogue git bisectx "$@" >"$TRASH_DIRECTORY/err"
}

# The lines that wait for the question on commit <k>, and type <reply>.
at () {
	echo "expect (commit $1)"
	reply "$2"
}

reply () {
	echo "expect quit, ?] "
	echo "send $1"
}

test_expect_success 'setup' '
	test_history --bug=11 repo 17 &&
	echo built >repo/.git/info/exclude &&
	cat >new-file.patch <<-\EOS &&
	--- /dev/null
	+++ b/patched
	@@ -0,0 +1 @@
	+the fixup
	EOS
	cat >recipe <<-\EOS &&
	fixup new-file.patch
	build cp n built && echo "$(cat n)" >>"$TRASH_DIRECTORY/builds"
	env GREETING=hello
	service --ready-pattern=up echo $$ >"$BISECTX_TMP/pid"; echo up; exec sleep 600
	ask test -t 0 && test -t 1 && kill -0 $(cat "$BISECTX_TMP/pid") && \
		echo "showing $(cat built) with $(cat patched)" && stty raw -echo
	EOS
	: >builds
'

for place in --no-worktree --worktree -j2
do
	test_expect_success TTY "a wrong answer undone, a shell, Ctrl-Z, Ctrl-C, a quit and a return: $place" '
		test_when_finished "git -C repo bisectx reset" &&
		cd repo &&
		test_save_state &&
		cat >../script <<-EOS &&
		expect showing 9 with the fixup
		$(reply bad)
		$(at 5 undo)
		expect took back
		$(at 9 retry)
		expect showing 9
		$(reply s)
		expect could be skip or shell
		$(reply what)
		expect you cannot tell
		$(reply sh)
		expect leave the shell
		send echo "\$GREETING-\$(cat built)"; kill -0 \$(cat \$BISECTX_TMP/pid) && exit
		expect hello-9
		expect quit, ?]
		ctrl z
		expect [stopped]
		send
		$(reply g)
		expect (commit 13)
		expect quit, ?]
		ctrl c
		EOS
		SHELL=/bin/sh dialogue 130 run $place --good=c1 ../recipe <../script &&
		dialogue 4 answer bad <<-EOS &&
		$(at 11 quit)
		expect waiting for an answer
		EOS
		test_path_is_missing patched &&
		dialogue 0 run $place --good=c1 ../recipe <<-EOS &&
		$(at 11 bad)
		$(at 10 good)
		expect a second look
		expect showing 1
		expect quit, ?]
		send skip
		expect $(git rev-parse c11) is the first bad commit
		EOS
		rm -f built &&
		test_state_is_unchanged
	'
done

test_expect_success TTY 'Ctrl-C ends only the command, and Ctrl-Z stops it with us' '
	cd repo &&
	for place in "probe" "run --worktree --good=c1"
	do
		case $place in probe) code=1 last=bad ;; *) code=4 last=quit ;; esac &&
		dialogue $code $place -e "ask stty -echo; echo running; read -r line; echo \"got \$line\"; exec cat" <<-EOS &&
		expect running
		ctrl z
		expect [stopped]
		send
		send word
		expect got word
		ctrl c
		$(reply $last)
		EOS
		git bisectx reset || return 1
	done
'

test_expect_success TTY 'what is typed during the build is no answer, and Ctrl-D quits' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	dialogue 4 run --good=c1 --ask --build="test-fifo receive typed" <<-EOS &&
	send good
	expect good
	run test-fifo send typed
	expect quit, ?]
	ctrl d
	EOS
	git bisectx status --json >out &&
	test_json out "commit=$(git rev-parse c9)"
'

test_expect_success TTY 'a command that brings the machine down can be answered' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	dialogue 137 run --good=c1 -e "ask test -f bug || kill -KILL \$PPID" </dev/null &&
	test_expect_code 4 git bisectx answer --json good c9 >out &&
	test_json out probes.0.verdict=good "commit=$(git rev-parse c13)"
'

test_expect_success TTY 'with -j, both next commits are built while the question is up' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	: >../builds &&
	: >../runs &&
	dialogue 4 run -j2 --good=c1 \
		-e "build cat n >>\"\$TRASH_DIRECTORY/builds\"; case \$(cat n) in 5|13) test-fifo send built\$(cat n);; esac" \
		-e "run cat n >>\"\$TRASH_DIRECTORY/runs\"" -e ask <<-EOS &&
	expect (commit 9)
	expect quit, ?]
	run test-fifo receive built5 && test-fifo receive built13
	send good
	$(at 13 quit)
	EOS
	grep -x -e 5 -e 9 -e 13 ../builds | sort -n >actual &&
	test_write_lines 5 9 13 >expect &&
	test_cmp expect actual &&
	test_write_lines 9 13 >expect &&
	test_cmp expect ../runs
'

test_expect_success TTY 'a build that fails ahead stops the search only if it is needed' '
	test_when_finished "git -C repo bisectx reset" &&
	cd repo &&
	dialogue 128 run -j2 --good=c1 --ask --no-skip-on-build-error \
		--build="case \$(cat n) in 5) test-fifo send failed; false ;; 11) false ;; esac" <<-EOS
	expect quit, ?]
	run test-fifo receive failed
	send good
	$(at 13 bad)
	expect error: build
	expect (commit 11)
	EOS
'

test_done
