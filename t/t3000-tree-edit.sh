#!/bin/sh

test_description='edits are made on top of what is there, and undone exactly'

. ./test-lib.sh

# Probe with these steps; all files and the index must end as they began.
probe_restores () {
	code=$1 &&
	shift &&
	test_write_lines "$@" >../recipe &&
	test_save_state . &&
	test_expect_code "$code" git bisectx probe ../recipe >../out 2>../err &&
	test_state_is_unchanged . &&
	test_path_is_missing .git/AUTO_MERGE .git/MERGE_MSG .git/REVERT_HEAD \
		.git/bisectx-rescued
}

test_expect_success 'setup' '
	git init repo &&
	cd repo &&
	mkdir dir suite &&
	test_seq 1 30 >old-name &&
	echo inner >dir/file &&
	echo stale >suite/stale &&
	echo tool >tool &&
	echo "*.gen" >.gitignore &&
	git add . &&
	git commit -m base &&
	git tag base &&
	git mv old-name new-name &&
	git rm -r suite &&
	mkdir -p suite/deep &&
	echo new >suite/deep/new &&
	git add . &&
	git commit -m rename &&
	sed "s/^15$/fixed/" new-name >../fixed &&
	cp ../fixed new-name &&
	echo committed >table.gen &&
	git add -f . &&
	git commit -m fix &&
	git tag fix &&
	git rm -r dir &&
	echo flat >dir &&
	chmod +x tool &&
	ln -s tool link &&
	echo odd >"-odd
name" &&
	git add . &&
	git commit -m shapes &&
	git tag shapes &&
	git diff fix shapes >../shapes.patch &&
	git diff fix shapes -- tool >../mode.patch &&
	git checkout -b work base
'

test_expect_success 'a cherry-pick follows a rename, on top of other changes' '
	cd repo &&
	test_when_finished "git -C repo reset --hard && rm repo/table.gen" &&
	echo staged >>old-name &&
	git add old-name &&
	echo unstaged >>old-name &&
	chmod 600 old-name &&
	echo mine >table.gen &&
	probe_restores 0 "replace old-name 29 edited" "fixup --cherry-pick=fix" \
		"test cat old-name table.gen >../seen" &&
	for line in fixed edited staged unstaged committed
	do
		test_grep -x $line ../seen || return 1
	done
'

test_expect_success 'a conflict changes nothing, and is told' '
	cd repo &&
	probe_restores 128 "replace old-name 15 other" \
		"fixup --cherry-pick=fix" "test true" &&
	test_grep CONFLICT ../err
'

test_expect_success 'a change that is there already is no conflict' '
	cd repo &&
	probe_restores 0 "fixup --cherry-pick=fix" "fixup --cherry-pick=fix" \
		"fixup shapes.patch" "fixup shapes.patch" "test test -h link"
'

test_expect_success 'a commit is reverted, be it the root' '
	cd repo &&
	probe_restores 0 "fixup --cherry-pick=fix" "fixup --revert=fix" \
		"test grep -x 15 old-name && test ! -e table.gen" &&
	probe_restores 0 "fixup --revert=base" "test test ! -e dir/file"
'

for source in shapes.patch --cherry-pick=shapes
do
	test_expect_success "$source changes types and modes" '
		cd repo &&
		chmod 700 dir &&
		probe_restores 0 "fixup $source" \
			"test test -f dir && test -x tool && test -h link"
	'
done

test_expect_success 'a patch that only changes a mode is applied' '
	cd repo &&
	probe_restores 0 "fixup mode.patch" "test test -x tool"
'

test_expect_success '--from takes a directory as the commit has it' '
	cd repo &&
	probe_restores 0 "fixup --from=fix suite" \
		"test test -f suite/deep/new && test ! -e suite/stale"
'

test_expect_success 'a directory of the user is not replaced by a file' '
	cd repo &&
	test_when_finished "rm repo/dir/mine" &&
	echo mine >dir/mine &&
	probe_restores 128 "fixup --cherry-pick=shapes" "test true" &&
	test_grep "in the way" ../err
'

test_expect_success 'an edited file keeps its other links, and gets a new time' '
	cd repo &&
	ln tool ../twin &&
	probe_restores 0 "replace tool tool edited" \
		"test grep -x tool ../twin && touch ../product" &&
	test_equal tool "$(find tool -links 2 -newer ../product)"
'

test_expect_success 'edits are undone after a step has run git clean' '
	cd repo &&
	echo mine >notes &&
	probe_restores 125 "replace notes mine edited" "fixup --from=fix suite" \
		"test git clean -fdx"
'

test_expect_success 'what somebody else writes to an edited file is saved' '
	cd repo &&
	test_save_state &&
	git bisectx probe -e "replace tool tool edited" \
		-e "test echo precious >>tool" 2>../err &&
	test_state_is_unchanged &&
	test_grep "bisectx-rescued/tool" ../err &&
	test_grep -x precious .git/bisectx-rescued/tool
'

test_done
