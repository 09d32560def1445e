#!/bin/sh

test_description='a rebuild in place: times, products, logs and blockers'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/tree.sh"

# Give these files a time before that of ../then.
make_old () {
	touch -t 200001010000 "$@" &&
	touch -t 200101010000 ../then &&
	git update-index -q --refresh
}

is_old () {
	test_equal "" "$(find "$@" -newer ../then)"
}

is_new () {
	test_equal "$1" "$(find "$1" -newer ../then)"
}

# The first build that finds "source" with a new time pauses, at "here".
pausing_rebuild () {
	: >../pause &&
	tree_recipe "$@" \
		"build if test source -nt ../then && rm ../pause; then test-fifo pause here; fi"
}

test_expect_success 'a file that nobody changed gets its old time back' '
	tree_history times --file=source:1- &&
	make_old source n &&
	tree_recipe "build test ! source -nt ../then || : >../rebuilt" &&
	tree_finds_culprit &&
	test_path_is_file ../rebuilt &&
	is_old source &&
	is_new n &&
	git diff-files --exit-code
'

test_expect_success 'also after a rebuild at each probe' '
	tree_history each --file=source:1- &&
	make_old source &&
	tree_recipe "set clean clean" "build test source -nt ../then" &&
	tree_finds_culprit &&
	is_old source
'

for stop in interrupt kill
do
	test_expect_success "also after $stop, but not one that was written since" '
		tree_history $stop --file=source:1- --file=edited:1- &&
		make_old source edited &&
		pausing_rebuild &&
		tree_start_search &&
		test_$stop &&
		{ test $stop = kill || is_old source; } &&
		echo mine >>edited &&
		git bisectx reset &&
		is_old source &&
		is_new edited &&
		git diff-files --exit-code
	'
done

test_expect_success 'a stashed change, and a file that the recipe edits, end as new' '
	echo one >one &&
	tree_history written --file=stashed:1- --file=edited:1-:one &&
	echo mine >>stashed &&
	make_old stashed edited &&
	tree_recipe "replace edited one two" &&
	tree_finds_culprit --autostash &&
	is_new stashed &&
	is_new edited
'

test_expect_success 'where builds miss changes, the next one does all again' '
	printf "product: source\n\tcat header >product\n" >Makefile &&
	echo good >good &&
	echo bad >bad &&
	tree_history stale --file=Makefile:1-:Makefile --file=source:1-:good \
		--file=header:1-9:good --file=header:10-:bad &&
	make &&
	test_write_lines "build make" "test grep good product" >../recipe &&
	tree_finds_culprit &&
	make &&
	test_grep bad product
'

test_expect_success 'a test that passes once by chance shows no such thing' '
	tree_history chance --file=source:1- &&
	make_old source &&
	: >../lucky &&
	echo "test test ! -f bug || { test source -nt ../then && rm ../lucky; }" >../recipe &&
	tree_finds_culprit &&
	test_path_is_missing ../lucky &&
	is_old source
'

test_expect_success 'only what builds created goes aside, and logs lose no line' '
	tree_history logs &&
	tree_ignore ignored.txt objects "*.log" &&
	tree_recipe "build test -d objects || { mkdir objects && : >objects/made && echo >>../made; }" \
		"build test -f objects/made && cat n >>build.log" \
		"test cat n | tee -a ignored.txt plain.txt objects/inner.txt >>../expect" &&
	tree_finds_culprit &&
	test_line_count = 2 ../made &&
	for log in ignored.txt plain.txt objects/inner.txt
	do
		test_cmp ../expect $log || return 1
	done &&
	test_grep -x 16 build.log &&
	test_path_is_missing .git/bisectx-rescued
'

test_expect_success 'a file of a test that a rebuild makes anew is kept' '
	tree_history anew &&
	tree_ignore objects &&
	tree_recipe "build test -d objects || { mkdir objects && touch objects/made objects/runs; }" \
		"test cat n >>objects/runs" &&
	tree_finds_culprit &&
	tree_rescued 16
'

test_expect_success 'setup: a program that loads all plugins, from commit 5 on' '
	cat >Makefile <<-\END &&
	include plugin.mk
	all: $(patsubst src/%.c,out/%.x,$(wildcard src/*.c))
	out/%.x: src/%.c; mkdir -p out && cp $< $@ && : >stamp
	END
	echo BUG >bug.c &&
	test_history --file=Makefile:1-:Makefile --file=src/a.c:1- --file=loader:5- \
		--file=src/plugin.c:10-:bug.c plugins 16 &&
	cd plugins &&
	tree_ignore out stamp plugin.mk &&
	: >plugin.mk &&
	make
'

loads='test ! -f loader || ! grep BUG out/*.x'

test_expect_success 'a product of a later commit goes aside, and settings stay' '
	cd plugins &&
	make_old src/a.c &&
	test_write_lines "build make" "test $loads" >../recipe &&
	tree_finds_culprit &&
	is_old src/a.c &&
	test_path_is_file out/plugin.x plugin.mk
'

test_expect_success 'also where the test builds' '
	cd plugins &&
	make &&
	test_write_lines "test make || exit 125; $loads" >../recipe &&
	tree_finds_culprit &&
	test_path_is_file out/plugin.x plugin.mk
'

test_expect_success python3 'Python runs no bytecode of another commit' '
	echo "sum = 1" >right.py &&
	echo "sum = 2" >wrong.py &&
	tree_history python --file=m.py:1-9:right.py --file=m.py:10-:wrong.py &&
	echo "test python3 -c \"import m; exit(m.sum != 1)\"" >../recipe &&
	unset PYTHONDONTWRITEBYTECODE PYTHONPYCACHEPREFIX &&
	tree_finds_culprit --no-confirm &&
	test_path_is_dir __pycache__ &&
	python3 -c "import m; exit(m.sum != 2)"
'

test_expect_success 'links from before the search block no build' '
	tree_history links &&
	tree_ignore "*.so" &&
	mkdir lib &&
	ln -s mine lib/one.so &&
	ln -s mine two.so &&
	test_save_state &&
	tree_recipe "build cat n >>../links-built && (cd lib && ln -s n one.so) && ln -s n two.so" &&
	tree_finds_culprit &&
	test_equal 3 "$(grep -cx 16 ../links-built)" &&
	test_equal 1 "$(grep -cx 13 ../links-built)" &&
	test_grep ! "from nothing" ../err &&
	test_state_is_unchanged
'

test_expect_success 'a file that the error names and no build makes goes back' '
	tree_history setting --broken=9-9 &&
	tree_ignore local.mk &&
	echo mine >local.mk &&
	test_save_state &&
	tree_recipe "build --skip-on-error test ! -f broken -o ! -f local.mk || ! echo error: local.mk is wrong" \
		"test test -f local.mk" &&
	test_expect_code 2 tree_search --json &&
	test_json ../out candidates.#=2 &&
	test_state_is_unchanged
'

test_expect_success '--rebuild=none moves nothing' '
	tree_history none &&
	tree_ignore link &&
	ln -s mine link &&
	tree_recipe "build cat n >>../none-built && ln -s n link" &&
	test_expect_code 128 tree_search --rebuild=none &&
	test_line_count = 1 ../none-built
'

for place in --no-worktree --worktree
do
	test_expect_success "a build that a rebuild cures is one probe: $place" '
		tree_history cure$place &&
		tree_recipe "build test ! -f made && : >made" &&
		tree_finds_culprit $place &&
		test_equal 1 "$(grep -c "later build starts from nothing" ../err)" &&
		git bisectx status --json >../out &&
		test_json ../out probes.1.verdict=good probes.1.fresh=true \
			probes.1.steps.0.state=failed probes.1.steps.1.state=passed \
			probes.2.fresh=true probes.2.steps.0.state=passed
	'
done

test_expect_success 'a failure that a rebuild has shown is built once on resuming' '
	tree_history resume --broken=9-9 &&
	tree_recipe "build cat n >>../resume-built && test ! -f broken" &&
	test_expect_code 128 tree_search &&
	test_grep "tried once more from nothing" ../err &&
	test_equal 2 "$(grep -cx 9 ../resume-built)" &&
	test_expect_code 128 tree_search &&
	test_equal 3 "$(grep -cx 9 ../resume-built)"
'

for status in 1 127
do
	test_expect_success "a build that our files end with $status is one skip" '
		echo "test ! -f bug && echo ok 1 - new || ! echo not ok 1 - new" >new &&
		tree_history laid-$status --file=t/new.t:13-:new &&
		rm -f ../broke &&
		test_write_lines >../recipe \
			"build test ! -f t/new.t -o \$(cat n) -ge 12 || { cat n >>../broke; exit $status; }" \
			"test echo 1..1; if test -f t/new.t; then sh t/new.t; else echo ok 1 - old; fi" &&
		{ tree_search || test $? = 2; } &&
		test_path_is_file ../broke &&
		test_equal "$(sed -n 1p ../broke)" "$(sort ../broke | uniq -d)" &&
		test_grep "only the changes" ../err &&
		test_grep ! -e "from nothing" -e "^error" ../err
	'
done

test_done
