#!/bin/sh

test_description='explain shrinks a culprit to the hunks that matter'

. ./test-lib.sh

# The lines that the patch in "out" adds.
test_added () {
	test_write_lines "$@" >"$TRASH_DIRECTORY/expect" &&
	sed -n -e '/^+++ /d' -e 's/^+//p' out >"$TRASH_DIRECTORY/actual" &&
	test_cmp "$TRASH_DIRECTORY/expect" "$TRASH_DIRECTORY/actual"
}

# Every other line changes, so to git it is all one hunk.
test_expect_success 'setup' '
	git init repo &&
	cd repo &&
	test_seq 1 60 >list &&
	git add list &&
	test_commit base &&
	test_commit parent &&
	sed "s/.*[02468]\$/new &/" list >list+ &&
	mv list+ list &&
	git commit -a -m thirty &&
	git tag culprit &&
	test_commit later &&
	write_script ../pair <<-\EOF
	if test -f ../armed && ! grep -q "new 60" list && grep -q new list
	then
		rm ../armed && test-fifo pause here
	fi
	! { grep -q "new 14" list && grep -q "new 42" list; }
	EOF
'

test_expect_success 'without a search, the commit and the recipe are asked for' '
	cd repo &&
	test_save_state &&
	test_expect_code 128 git bisectx explain 2>err &&
	test_grep -e --commit err &&
	test_expect_code 128 git bisectx explain --commit=culprit 2>err &&
	test_grep "take the recipe from" err &&
	test_expect_code 128 git bisectx explain --commit=base ../pair 2>err &&
	test_grep "no parent" err &&
	test_expect_code 128 git bisectx explain --commit=culprit --good=later ../pair 2>err &&
	test_grep "an older one" err &&
	test_expect_code 129 git bisectx explain --by=word &&
	test_expect_code 129 git bisectx explain --upstream=name &&
	test_expect_code 129 git bisectx run --explain --no-checkout ../pair &&
	test_state_is_unchanged
'

test_expect_success '2 hunks of 30, from the last search' '
	cd repo &&
	test_save_state &&
	git bisectx run --no-confirm --good=base ../pair &&
	git bisectx explain >out 2>err &&
	test_added "new 14" "new 42" &&
	test_grep "^2 of 30 hunks of .* make its parent fail$" err &&
	test_grep "^the patch needs no earlier commit: .* fail too" err &&
	test_cmp out .bisect/essential.patch &&
	test_state_is_unchanged &&
	test_when_finished "git -C repo checkout -f main" &&
	git checkout parent &&
	git apply out &&
	test_expect_code 1 ../pair
'

test_expect_success 'run --explain prints one object, from worktrees too' '
	cd repo &&
	test_save_state &&
	git bisectx run -j2 --explain --json --no-confirm --good=base ../pair >out 2>err &&
	test_json out outcome=found "culprit=$(git rev-parse culprit)" \
		essential=2 total=30 partner=null "dependencies.#=0" \
		explanation.outcome=found &&
	test_state_is_unchanged
'

test_expect_success 'a commit that passes, or whose parent fails, gives 3' '
	cd repo &&
	test_expect_code 3 git bisectx explain --no-flaky --confirm=1 --commit=parent ../pair >out 2>err &&
	test_must_be_empty out &&
	test_grep "does not fail" err &&
	test_expect_code 3 git bisectx explain --no-flaky --confirm=1 --json --commit=later ../pair >out 2>err &&
	test_json out outcome=no-transition patch=null &&
	test_grep "parent fails too" err
'

test_expect_success '--max-runs gives the best so far, and 2' '
	cd repo &&
	test_expect_code 2 git bisectx explain --max-runs=4 >out 2>err &&
	test_grep "^+new 14" out &&
	test_grep "^+new 42" out
'

test_expect_success 'after Ctrl-C, the same run --explain goes on' '
	cd repo &&
	test_save_state &&
	: >../armed &&
	test_start git bisectx run --explain --no-confirm --good=base ../pair >out 2>err &&
	test_await_pause here &&
	test_interrupt &&
	test_expect_code 128 git bisectx run --good=base ../pair 2>err &&
	test_grep "explain. is open" err &&
	test_expect_code 128 git bisectx explain --commit=HEAD 2>err &&
	test_grep "other ends" err &&
	git bisectx run --explain --no-confirm --good=base ../pair >out 2>err &&
	test_culprit culprit out &&
	test_added "new 14" "new 42" &&
	test_state_is_unchanged
'

test_expect_success 'after kill -9, HEAD keeps its meaning, and reset goes home' '
	cd repo &&
	test_save_state &&
	for way_on in "explain --no-confirm --commit=HEAD^ ../pair" reset
	do
		: >../armed &&
		test_start git bisectx explain --no-confirm --commit=HEAD^ ../pair &&
		test_await_pause here &&
		test_kill &&
		git bisectx $way_on >>../patches &&
		test_state_is_unchanged || return 1
	done &&
	cp ../patches out &&
	test_added "new 14" "new 42"
'

test_expect_success 'an open bisection stays as it is' '
	cd repo &&
	test_when_finished "git -C repo bisect reset" &&
	git bisect start main base &&
	git bisectx run --no-confirm ../pair &&
	git bisect log >../log &&
	test_save_state &&
	git bisectx explain --by=file >out 2>err &&
	test_grep "^1 of 1 file " err &&
	test_state_is_unchanged &&
	git bisect log >actual &&
	test_cmp ../log actual
'

test_expect_success 'an open search is refused by name' '
	cd repo &&
	test_when_finished "git -C repo bisectx reset" &&
	test_expect_code 128 git bisectx run --good=base -e "test exit 127" &&
	test_expect_code 128 git bisectx explain 2>err &&
	test_grep "bisect. is open" err
'

test_expect_success 'a hunk brings the one that it needs to compile' '
	git init c &&
	cd c &&
	test_write_lines "/* top */" "int main(void)" "{" "return 0;" "}" "/* end */" >a.c &&
	git add a.c &&
	git commit -m base &&
	test_write_lines "enum { ONE = 1 };" "int main(void)" "{" "return ONE;" "}" "/* END */" >a.c &&
	git commit -a -m culprit &&
	git bisectx explain --no-confirm --commit=HEAD --build="cc a.c" -- ./a.out >out 2>err &&
	test_added "enum { ONE = 1 };" "return ONE;"
'

test_expect_success 'the file that the failure names is tried first' '
	git init many &&
	cd many &&
	test_commit base &&
	for n in $(test_seq 10 41)
	do
		echo $n >f$n.c || return 1
	done &&
	git add . &&
	git commit -m culprit &&
	git bisectx explain --no-confirm --commit=HEAD \
		-e "test test ! -f f27.c || { echo src/../f27.c:1: wrong; exit 1; }" >out 2>err &&
	test_added 27 &&
	test_grep "^trying .f27.c. first" err &&
	test_grep "^3 probes, " err
'

test_expect_success 'setup: every kind of change' '
	git init odd &&
	cd odd &&
	name=$(printf "caf\\351 \"x\"\\ty") &&
	test_seq 1 20 >"old name" &&
	printf "a\\r\\n\\r\\nb\\r\\nc" >"$name" &&
	printf "\\0one" >binary &&
	test_write_lines gone >gone &&
	test_write_lines mode >mode &&
	test_write_lines link >link &&
	test_write_lines place >place &&
	git add . &&
	git commit -m base &&
	rm "old name" gone link place &&
	test_seq 1 21 >"new name" &&
	printf "A\\r\\n\\r\\nb\\r\\nC" >"$name" &&
	printf "\\0two" >binary &&
	chmod +x mode &&
	ln -s mode link &&
	mkdir place &&
	echo inside >place/file &&
	git add -A &&
	git commit -m culprit &&
	git config diff.noprefix true &&
	git config diff.external false &&
	git config diff.suppressBlankEmpty true &&
	git config diff.context 0 &&
	git config core.quotePath false &&
	git config color.ui always &&
	git config apply.whitespace error
'

while read -r count bad
do
	test_expect_success "$count of 10 for: $bad" '
		cd odd &&
		GIT_DIFF_OPTS=-u0 git bisectx explain --no-confirm --commit=main \
			-e "test ! { $bad; }" >../patch 2>../err &&
		test_grep "^$count of 10 hunks" ../err &&
		test_when_finished "git -C odd checkout -f main" &&
		git checkout main^ &&
		git apply --index --whitespace=nowarn ../patch &&
		sh -c "$bad"
	'
done <<\EOF
2 cat ./*name | grep -q 21 && grep -q C caf*
2 test -f "new name" && test -x mode
3 grep -q two binary && test -h link && test ! -f gone
2 test -f place/file
EOF

test_expect_success 'code that only moved is left out, though neither half can be' '
	git init moved &&
	cd moved &&
	test_write_lines 1 2 3 4 5 6 helper 7 8 >source &&
	git add source && git commit -qm base &&
	test_write_lines helper 1 2 3 bug 4 5 6 7 8 >source &&
	git commit -qam culprit &&
	git bisectx explain --json --commit=HEAD \
		-e "build test \$(grep -c helper source) = 1" -e "test ! grep bug source" >out &&
	test_json out essential=1 total=3
'

test_expect_success 'after --autostash --no-reset, it stays at the culprit' '
	test_history --bug=5 stashed 8 &&
	cd stashed &&
	echo mine >>n &&
	test_save_state &&
	git bisectx run --explain --autostash --no-reset --good=c1 -- test ! -f bug >out &&
	test_grep "^+++ b/bug" out &&
	test_equal "$(git rev-parse c5)" "$(git rev-parse HEAD)" &&
	git bisectx reset &&
	test_state_is_unchanged
'

test_expect_success 'after kill -9, only the ends and the result are judged again' '
	test_history --file=a:2- --bug=2 --file=c:2- resume 2 &&
	cd resume &&
	write_script ../judge <<-\END &&
	echo * $(cat n) >>../judged
	test $(wc -l <../judged) != 4 || test-fifo pause here
	test ! -f bug
	END
	test_start git bisectx explain --commit=c2 --confirm=1 ../judge >../out 2>../err &&
	test_await_pause here &&
	test_kill &&
	git bisectx explain --commit=c2 --confirm=1 ../judge >../out 2>../err &&
	test_grep "^+++ b/bug" ../out &&
	test_equal 1 "$(grep -c -x -F "$(sed -n 3p ../judged)" ../judged)"
'

test_expect_success 'the patch outlasts a search for its partner that aborts' '
	cd repo &&
	git bisectx run --explain --no-confirm --good=base \
		-e "abort --unless=\"test -f parent.t\"" -e "test ../pair" >out 2>err &&
	test_culprit culprit out &&
	test_grep "hunks that matter.*essential.patch" err &&
	test_grep "^+new 14" .bisect/essential.patch &&
	git bisectx status >out &&
	test_grep "the last one: explain abandoned" out
'

test_expect_success 'run --explain keeps the hints of the search' '
	test_history --bug=3 numbered 12 &&
	cd numbered &&
	git bisectx run --explain --confirm=1 --good=c1 \
		-e "test test ! -f bug || { echo error: got \$(cat n); exit 1; }" >../out 2>../err &&
	test_grep "^hint: the culprit fails with: error: got 3" ../err
'

test_done
