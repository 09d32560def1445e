#!/bin/sh

test_description='the clean checkout shares the ccache of a user who asks for that'

. ./test-lib.sh

test_expect_success ccache 'setup' '
	echo "int n;" >source &&
	test_history --bug=5 --file=a.c:1-:source repo 8 &&
	write_script check <<-\EOF &&
	echo "${CCACHE_BASEDIR-none}" >>"$CCACHE_DIR.bases"
	ccache cc -c "$PWD/a.c" -o "$BISECTX_TMP/a.o" || exit 125
	test ! -f bug
	EOF
	CCACHE_DIR=$PWD/cache &&
	export CCACHE_DIR
'

test_expect_success ccache 'without a base_dir, none is set' '
	git -C repo bisectx run --rebuild=clean --good=c1 ../check >out &&
	test_equal none "$(sort -u cache.bases)"
'

test_expect_success ccache 'with one, the clean checkout compiles nothing anew' '
	rm -r cache &&
	ccache --set-config base_dir="$(cd repo && pwd -P)" &&
	git -C repo bisectx run --rebuild=clean --good=c1 --json ../check >out &&
	test_json out confirmation.rebuild=clean &&
	ccache --print-stats >stats &&
	test_grep "^cache_miss	1\$" stats
'

test_done
