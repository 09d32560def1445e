#!/bin/sh

test_description='walking a range, and ranking where a number changes'

. ./test-lib.sh

# culprits <rev>...: these are the changes, in this order.
culprits () {
	test_json out "changes.#=$#" || return 1
	rank=0
	for rev
	do
		test_json out "changes.$rank.culprit=$(git rev-parse "$rev")" || return 1
		rank=$((rank + 1))
	done
}

test_expect_success 'setup: slower at 20, and by more at 40' '
	echo 100 >fast && echo 120 >slow && echo 180 >slower &&
	test_history --file=cost:1-:fast --file=cost:20-:slow --file=cost:40-:slower repo 64 &&
	echo "measure --value=\"([0-9]+)\" cat cost" >recipe &&
	cat >noisy <<-\EOS &&
	measure --value="([0-9]+)" echo >>"$BISECTX_RECIPE_DIR/runs" &&\
		echo $(($(cat cost) + $(wc -l <"$BISECTX_RECIPE_DIR/runs") * 3 % 7))
	EOS
	cd repo &&
	test_save_state
'

test_expect_success 'a number without noise takes one run, but at the ends' '
	cd repo &&
	git bisectx walk --good=c1 --steps=3 ../recipe >out &&
	cat >expect <<-\EOS &&
	commit      name  verdict  value  runs  subject
	ID  c1    good       100     3  commit 1
	ID        good       120     1  commit 22
	ID        good       180     1  commit 43
	ID        good       180     3  commit 64

	1. 120 to 180 (+50%) in the 21 commits of ID..ID
	2. 100 to 120 (+20%) in the 21 commits of c1..ID
	EOS
	sed "s/[0-9a-f]\{10\}/ID/g" out >actual &&
	test_cmp expect actual &&
	test_grep "<polyline" .bisect/range.svg &&
	test_grep "120 to 180" .bisect/status.md
'

for steps in 4 1
do
	test_expect_success "--refine names both slowdowns, from $steps steps" '
		cd repo &&
		git bisectx walk --json --good=c1 --steps=$steps --refine ../recipe >out &&
		culprits c40 c20 &&
		test_json out changes.0.kind=value changes.0.from.value=120 \
			changes.0.to.value=180 changes.0.commits=1 &&
		test_state_is_unchanged
	'
done

test_expect_success 'a number that falls is refined too' '
	cd repo &&
	git bisectx walk --json --good=c17 --bad=c24 --steps=1 --refine \
		-e "measure --value=\"([0-9]+)\" expr 200 - \$(cat cost)" >out &&
	culprits c20
'

test_expect_success 'a change stands out from the noise' '
	cd repo &&
	git bisectx walk --json --good=c17 --bad=c22 ../noisy >out &&
	test_json out changes.#=1 "changes.0.to.commit=$(git rev-parse c20)" \
		commits.0.runs=5 changes.0.to.runs=10
'

test_expect_success 'noise alone is no change' '
	cd repo &&
	test_expect_code 3 git bisectx walk --good=c1 --bad=c5 ../noisy 2>err &&
	test_grep "no change.*beyond the noise" err
'

# The first five runs of c10 are twice as slow, as on a machine that is busy.
test_expect_success 'a busy moment is no change, and refining clears the doubt' '
	write_script busy <<-\EOS &&
	cat n >>"$TRASH_DIRECTORY/seen"
	runs=$(grep -c "^$(cat n)\$" "$TRASH_DIRECTORY/seen")
	echo $((1000 + runs % 3 + 1000 * ($(cat n) == 10 && runs <= 5)))
	EOS
	cd repo &&
	set -- walk --good=c1 --bad=c10 --steps=4 \
		-e "measure --value=\"([0-9]+)\" \"\$TRASH_DIRECTORY/busy\"" &&
	test_expect_code 3 git bisectx "$@" 2>err &&
	test_grep "too noisy to tell.*\.\.c10" err &&
	test_grep "^hint: --refine" err &&
	rm ../seen &&
	test_expect_code 3 git bisectx "$@" --refine 2>err &&
	test_grep "dropping.*\.\.c10" err &&
	test_grep "do not differ" err
'

test_expect_success 'the slices of a creep are not all searched' '
	cd repo &&
	git bisectx walk --json --good=c1 --bad=c16 --steps=1 --refine --no-confirm \
		-e "measure --value=\"([0-9]+)\" expr 10000 + \$(cat n)" >out &&
	test_json out changes.#=1 changes.0.commits=1
'

test_expect_success 'under a limit, only the verdict is refined' '
	cd repo &&
	git bisectx walk --json --good=c1 --steps=2 --refine --no-confirm \
		-e "measure --max=150 --value=\"([0-9]+)\" cat cost" >out 2>err &&
	test_json out changes.#=2 changes.0.kind=verdict changes.1.culprit=null \
		"changes.0.culprit=$(git rev-parse c40)" &&
	test_grep "not refining 100 to 120" err
'

test_done
