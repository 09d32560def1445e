#!/bin/sh

test_description='the examples in the README, the tutorial and contrib/ work as shown'

. ./test-lib.sh

# The transcripts have commit ids in them.
GIT_DEFAULT_HASH=sha1

# blocks <opening line> <closing line> <file>: the lines between the two,
# where the first follows an empty line.
blocks () {
	awk -v first="$1" -v last="$2" '
		inside && $0 == last { inside = 0; next }
		inside { print }
		$0 == first && before == "" { inside = 1 }
		{ before = $0 }' "$3"
}

# Make a script of the transcript on stdin, which echoes each command.
to_script () {
	awk '
		/^> / { print substr($0, 3) }
		/^\$ / {
			print "status=$?; cat <<\\SHOWN\n" $0 "\nSHOWN\n(exit $status)"
			print substr($0, 3)
		}'
}

without_times () {
	sed -E -e 's/ +([0-9]+m)?[0-9.]+m?s(,| of |$)/ T\2/g' "$1"
}

# shows <transcript> <output>: they are the same, but for times and for "...".
shows () {
	without_times "$1" | grep -v '^> ' >"$TMPDIR/shown" &&
	without_times "$2" >"$TMPDIR/printed" &&
	awk '
		NR == FNR { want[++nr] = $0; next }
		want[at + 1] == "..." { at++; skipping = 1 }
		at < nr && $0 == want[at + 1] { at++; skipping = 0; next }
		!skipping { print "printed: " $0; failed = 1; exit }
		END {
			if (want[at + 1] == "...")
				at++
			if (at < nr)
				print "shown:   " want[at + 1]
			exit failed || at < nr
		}' "$TMPDIR/shown" "$TMPDIR/printed"
}

test_expect_success 'a transcript that is out of date is noticed' '
	test_write_lines "a 1.5s" b c d >printed &&
	test_write_lines "a 20ms" ... d >shown &&
	shows shown printed &&
	for lines in "b c d" "... c" "... c b ..." "... d e"
	do
		test_write_lines $lines >shown &&
		test_expect_code 1 shows shown printed || return 1
	done
'

# A busy machine makes a search slow enough to be weighed, and it may then take
# other probes to the same result.
test_expect_success 'the README shows what the demo prints' '
	{
		echo ... &&
		blocks "\`\`\`console" "\`\`\`" "$SOURCE_DIRECTORY/README.md"
	} >shown &&
	test_grep "is the first bad commit" shown &&
	"$SOURCE_DIRECTORY/contrib/demo/run-demo" demo >printed 2>&1 &&
	if grep "^sizes " demo/days/.git/bisectx/history/00000001
	then
		sed -e "s/^\[.*/.../" -e "s/^     .*/.../" shown | uniq >without-probes &&
		shows without-probes printed
	else
		shows shown printed &&
		test_cmp "$SOURCE_DIRECTORY/Documentation/range.svg" demo/days/.bisect/range.svg
	fi
'

# They run among links to what is built already, and "make test" runs one script.
test_expect_success 'the commands in the README' '
	mkdir -p sources/t/unit-tests &&
	for path in Makefile git-bisectx git-bisectx.c git-bisectx.o libbisectx.a \
		lib contrib Documentation t/helper t/perf t/lib t/run-tests \
		t/test-lib.sh t/t0002-demo.sh
	do
		ln -s "$SOURCE_DIRECTORY/$path" sources/$path || return 1
	done &&
	cp -p "$SOURCE_DIRECTORY/.build-flags" sources &&
	cat >commands <<-\END &&
	unset TEST_ROOT TEST_VALGRIND
	make () {
		command make CPPFLAGS=--compile-nothing PRINT_FLAGS="cat .build-flags" \
			T=t/t0002-demo.sh "$@"
	}
	END
	blocks "\`\`\`sh" "\`\`\`" "$SOURCE_DIRECTORY/README.md" >>commands &&
	(cd sources && sh -e ../commands) >out 2>err &&
	test_grep "is the first bad commit" out &&
	test_grep " passed, 0 failed" out &&
	test_path_is_executable "$HOME/.local/bin/git-bisectx"
'

test_expect_success 'its search without a recipe' '
	echo all: >Makefile &&
	test_history --bug=5 --file=Makefile:1-:Makefile own 8 &&
	write_script check.sh <<-\END &&
	test ! -f bug
	END
	grep "^    git bisectx.*check.sh" "$SOURCE_DIRECTORY/README.md" >commands &&
	cd own &&
	git tag v2.1 c1 &&
	sh -e ../commands >out 2>err &&
	test_culprit c5 out
'

test_expect_success cmake,ctest 'its search with a test runner' '
	cat >CMakeLists.txt <<-\END &&
	cmake_minimum_required(VERSION 3.10)
	project(own NONE)
	enable_testing()
	add_test(NAME old COMMAND false)
	add_test(NAME new COMMAND test ! -f "${CMAKE_SOURCE_DIR}/bug")
	END
	test_history --bug=5 --file=CMakeLists.txt:1-:CMakeLists.txt runner 8 &&
	grep "^    git bisectx.*ctest" "$SOURCE_DIRECTORY/README.md" >commands &&
	cd runner &&
	git tag v2.1 c1 &&
	sh -e ../commands >out 2>err &&
	test_culprit c5 out
'

test_expect_success 'the tutorial' '
	ln -s "$SOURCE_DIRECTORY/contrib" contrib &&
	blocks ---- ---- "$SOURCE_DIRECTORY/Documentation/gitbisectx-tutorial.adoc" >shown &&
	test_grep "is the first bad commit" shown &&
	to_script <shown >script &&
	sh script >printed 2>&1 &&
	shows shown printed
'

test_expect_success 'the CI job finds a culprit, and publishes the report' '
	test_history --bug=5 ci 8 &&
	sed -n "s/^ *run: //p" "$SOURCE_DIRECTORY/contrib/ci/github-actions.yml" >job &&
	echo "test test ! -f bug" >recipe &&
	cd ci &&
	GOOD=c1 RECIPE=../recipe GITHUB_STEP_SUMMARY=../summary sh -e ../job >out 2>err &&
	test_culprit c5 out &&
	cat .bisect/report.md .bisect/status.md >expect &&
	test_cmp expect ../summary
'

test_expect_success 'the steps in the migration tables are valid' '
	test_history steps 2 &&
	cd steps &&
	git tag v1 c1 &&
	git tag v2 c2 &&
	git diff c1 c2 >p.patch &&
	verbs=$(test-grammar verbs | paste -s -d "|" -) &&
	sed -n "s/^|.* |\`\([^\`]*\)\`.*/\1/p" \
		"$SOURCE_DIRECTORY/Documentation/gitbisectx-migration.adoc" |
	sed -e "s/<fix>/c2/" -e "s/<file>/n/" | grep -E "^($verbs) " >../lines &&
	test_line_count -ge 30 ../lines &&
	while read -r step
	do
		git bisectx run --dry-run --good=c1 -e "replace n 1 2" -e "$step" \
			-e "test true" >out 2>err || return 1
	done <../lines
'

test_done
