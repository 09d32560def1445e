#!/bin/sh

test_description='the cache and --fetch lose no file, and blame nobody'

. ./test-lib.sh

test_expect_success 'setup' '
	test_history --bug=20 --broken=8-25 repo 32 &&
	cat >recipe <<-\EOS &&
	build --artifact=dist mkdir -p dist && ls >dist/list
	test ! grep bug dist/list
	EOS
	git -C repo bisectx run --good=c1 ../recipe
'

test_expect_success 'in a search, a file of the user in an artifact stays' '
	cd repo &&
	mkdir -p dist/deep &&
	echo precious >dist/deep/notes &&
	git bisectx run --json --good=c1 ../recipe >out &&
	test_json out "culprit=$(git rev-parse c20)" builds=0 &&
	test_grep precious dist/deep/notes
'

test_expect_success 'under probe, it is rescued' '
	cd repo &&
	rm -rf .git/bisectx-rescued &&
	test_expect_code 1 git bisectx probe ../recipe 2>err &&
	test_grep "held files that the artifact lacks" err &&
	test_grep precious .git/bisectx-rescued/dist/deep/notes &&
	rm -r dist
'

test_expect_success 'and so it is after a kill in the midst of a fetch' '
	cd repo &&
	mkdir dist &&
	echo dear >dist/notes &&
	test_start git bisectx probe -e "build --artifact=dist --fetch=\"test-fifo pause here\"" -e good &&
	test_await_pause here &&
	test_kill &&
	git bisectx reset 2>err &&
	test_grep "when the last command died" err &&
	test_grep dear .git/bisectx-rescued/artifacts/0/notes
'

test_expect_success 'a repository of the user in an artifact keeps its commits' '
	cd repo &&
	test_when_finished "rm -rf repo/dist" &&
	git init -q dist &&
	git bisectx cache clear &&
	git bisectx run --good=c1 ../recipe &&
	(cd dist && test_commit published) &&
	git bisectx run --json --good=c1 ../recipe >out &&
	test_json out "culprit=$(git rev-parse c20)" builds=0 &&
	git -C dist cat-file -e HEAD:published.t &&
	test_path_is_file dist/published.t
'

test_expect_success 'an old copy of a file of the user destroys no newer one' '
	cd repo &&
	test_when_finished "rm -rf repo/dist" &&
	mkdir dist &&
	echo draft >dist/notes &&
	git bisectx cache clear &&
	git bisectx run --good=c1 ../recipe &&
	echo final >dist/notes &&
	git bisectx run --good=c1 ../recipe &&
	test_grep final dist/notes
'

test_expect_success 'files behind a link are neither lost nor left to mislead' '
	cd repo &&
	test_when_finished "rm repo/far" &&
	mkdir -p ../far/dist &&
	echo precious >../far/dist/notes &&
	ln -s ../far far &&
	git bisectx run --good=c1 \
		-e "build --artifact=far/dist --fetch=\"mkdir far/dist && cp * far/dist || :\"" \
		-e "test test ! -f far/dist/bug" >out &&
	test_culprit c20 out &&
	test_grep precious ../far/dist/notes
'

test_expect_success 'a build without the submodules is another build' '
	cd repo &&
	set -- -e "build --artifact=made touch made" -e good &&
	git bisectx probe "$@" &&
	git bisectx probe --json -e "set submodules false" "$@" >out &&
	test_json out builds=1 &&
	git bisectx probe --json "$@" >out &&
	test_json out builds=0
'

test_expect_success 'tracked files in a fetched directory stay for the test' '
	test_history --bug=9 mixed 12 &&
	cd mixed &&
	mkdir bin &&
	echo "! grep -x bug bin/list" >bin/check &&
	git add bin &&
	git commit -qm check &&
	cat >../fetching <<-\EOS &&
	fixup --from=with-check bin/check
	build --artifact=bin --fetch="mkdir bin && ls >bin/list"
	test sh bin/check
	EOS
	git tag with-check &&
	git bisectx run --good=c1 ../fetching >out &&
	test_culprit c9 out &&
	test_expect_code 1 git bisectx probe ../fetching &&
	git diff --exit-code
'

test_expect_success 'an edited tree is built, not fetched' '
	cd repo &&
	git bisectx run --good=c1 -e "replace --if-missing=ignore broken broken fine" \
		-e "build --artifact=all --fetch=\"git grep -h . HEAD >all\" git grep -h . >all" \
		-e "test ! grep -e bug -e broken all" >out &&
	test_culprit c20 out
'

test_expect_success 'a corrected script is another build' '
	cd repo &&
	cat >../scripted <<-\EOS &&
	build --artifact=list "$BISECTX_RECIPE_DIR/build"
	test ! grep -x bug list
	EOS
	echo "ls | sed s/broken/bug/ >list" | write_script ../build &&
	git bisectx run --good=c1 ../scripted >out &&
	test_culprit c8 out &&
	echo "ls >list" | write_script ../build &&
	git bisectx run --good=c1 ../scripted >out &&
	test_culprit c20 out
'

test_expect_success 'and so is a corrected --fetch' '
	cd repo &&
	test_expect_code 3 git bisectx run --good=c1 --no-confirm \
		-e "build --artifact=list --fetch=\"echo bug >list\" false" -e "test ! grep bug list" &&
	git bisectx run --good=c1 \
		-e "build --artifact=list --fetch=\"ls >list\" false" -e "test ! grep bug list" >out &&
	test_culprit c20 out
'

test_expect_success 'commits that cannot be fetched get no advice to cherry-pick' '
	cd repo &&
	test_expect_code 2 git bisectx run --good=c1 \
		-e "build --artifact=list --fetch=\"test ! -f broken && ls >list\"" \
		-e "test ! grep bug list" 2>err &&
	test_grep ! cherry-pick err
'

test_done
