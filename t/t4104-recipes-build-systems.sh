#!/bin/sh

test_description='the shipped recipes for build systems, with the real tools'

# The tests have a home of their own, in which rustup would find no Rust.
export RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}"

. ./test-lib.sh

# project <name> <source> [<test_history option>...]: five commits. The source
# does not compile in the third, and has a bug from the fifth on.
project () {
	name=$1 source=$2 && shift 2 &&
	test_history "--file=$source:1-:good" "--file=$source:3-3:broken" \
		"--file=$source:5-:bad" "$@" "$name" 5 &&
	cd "$name" || return
}

# finds_culprit [<option>]
finds_culprit () {
	git bisectx run --good=c1 --no-weigh "${1---no-confirm}" \
		"$SOURCE_DIRECTORY/contrib/recipes/$name.recipe" >out 2>err &&
	test_culprit c5 out &&
	git diff --exit-code HEAD
}

test_expect_success 'setup' '
	echo "int main(void) { return 0; }" >good &&
	echo "int main(void) { return 1; }" >bad &&
	echo "}" >broken
'

test_expect_success cmake,ctest,ccache 'cmake, whose clean checkout is served by ccache' '
	cat >CMakeLists.txt <<-\END &&
	cmake_minimum_required(VERSION 3.10)
	project(app C)
	enable_testing()
	add_executable(app app.c)
	add_test(NAME app COMMAND app)
	END
	export CCACHE_DIR="$TRASH_DIRECTORY/ccache" &&
	project cmake app.c --file=CMakeLists.txt:1-:CMakeLists.txt &&
	finds_culprit --confirm=1 &&
	ccache --print-stats >stats &&
	test_grep "^cache_miss	2\$" stats
'

test_expect_success meson,ninja 'meson' '
	cat >meson.build <<-\END &&
	project('\''app'\'', '\''c'\'')
	test('\''app'\'', executable('\''app'\'', '\''app.c'\''))
	END
	project meson app.c --file=meson.build:1-:meson.build &&
	finds_culprit
'

test_expect_success autoreconf,automake,ccache 'autotools, configured again only after the build that fails' '
	cat >configure.ac <<-\END &&
	AC_INIT([app], [1])
	AM_INIT_AUTOMAKE([foreign])
	AC_PROG_CC
	AC_CONFIG_FILES([Makefile])
	AC_OUTPUT
	echo >>../configured
	END
	test_write_lines "bin_PROGRAMS = app" "TESTS = app" >Makefile.am &&
	project autotools app.c --file=configure.ac:1-:configure.ac \
		--file=Makefile.am:1-:Makefile.am &&
	finds_culprit &&
	test_grep "tried once more from nothing" err &&
	test_line_count = 2 ../configured
'

# The cargo of rustup finds no toolchain from our private $HOME.
test_lazy_prereq CARGO 'cargo --version'

test_expect_success CARGO 'cargo' '
	echo "#[test] fn works() {}" >good &&
	echo "#[test] fn works() { panic!() }" >bad &&
	test_write_lines "[package]" "name = \"app\"" "version = \"1.0.0\"" \
		"[workspace]" >Cargo.toml &&
	project cargo src/lib.rs --file=Cargo.toml:1-:Cargo.toml &&
	finds_culprit
'

test_expect_success npm,tar 'npm, where the bug is in a dependency' '
	for version in 1 2
	do
		mkdir -p $version/package &&
		echo "{ \"name\": \"dep\", \"version\": \"$version.0.0\" }" >$version/package/package.json &&
		echo "process.exit($version - 1)" >$version/package/index.js &&
		tar -C $version -czf dep-$version.tgz package &&
		cat >package-$version <<-END || return 1
		{
			"dependencies": { "dep": "file:../dep-$version.tgz" },
			"scripts": { "test": "node -r dep -e 0", "prepare": "echo >>../installed" }
		}
		END
	done &&
	test_write_lines offline=true audit=false update-notifier=false >"$HOME/.npmrc" &&
	mv package-1 good &&
	mv package-2 bad &&
	project npm package.json --file=package.json:3-3:good &&
	finds_culprit &&
	test_line_count = 2 ../installed
'

test_done
