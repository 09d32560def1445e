#!/bin/sh

test_description='running some tests alone, under whichever other runners are installed'

# The tests get another HOME.
export RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}"

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/select.sh"

export PYTHONDONTWRITEBYTECODE=1

test_lazy_prereq CARGO 'cargo --version'
test_lazy_prereq GTEST 'pkg-config --exists gtest_main'

# CI may lack these. Debian has none that fits, or only for its own Node.js.
test_lazy_prereq CATCH2 'pkg-config --exists catch2-with-main'
test_lazy_prereq JEST 'command -v jest'
test_lazy_prereq MOCHA 'command -v mocha'
test_lazy_prereq NEXTEST 'command -v cargo-nextest'
test_lazy_prereq VITEST 'command -v vitest'

# The tests with Java take minutes.
test_lazy_prereq SUREFIRE '
	test -n "$CI_FULL" &&
	test -d /usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin &&
	test -f /usr/share/java/junit4.jar
'

test_expect_success python3 'unittest' '
	mkdir unittest &&
	cd unittest &&
	cat >test_a.py <<-\EOF &&
	import os, unittest
	class A(unittest.TestCase):
	    def test_a(self): self.assertNotIn("BUG", os.environ)
	    def test_ab(self): "Described."; self.test_a()
	    def test_é(self): self.test_a()
	EOF
	each_runs_alone 3 "test python3 -m unittest" &&
	each_runs_alone 3 "test python3 -m unittest discover -s ."
'

# js_project <directory> <script> [<first line>]: with five tests.
js_project () {
	mkdir -p "$1/test" &&
	cd "$1" &&
	echo "{ \"scripts\": { \"test\": \"$2\" } }" >package.json &&
	echo "${3-}" >test/a.test.js &&
	cat >>test/a.test.js <<-\EOF
	const check = () => { if (process.env.BUG) throw new Error("bug") }
	describe("S (1)", () => {
		for (const title of ["a", "a b", "-$(x) \"'\\d.*|[é/ #1"])
			it(title, check)
		describe("T", () => it("b", check))
	})
	it("/top/", check)
	EOF
}

test_expect_success node 'node --test' '
	js_project node "" "const { describe, it } = require(\"node:test\")" &&
	each_runs_alone 5 "test node --test test/a.test.js" &&
	each_runs_alone 5 "test node --test --test-reporter=spec"
'

test_expect_success JEST,npm 'Jest, through npm' '
	js_project jest jest &&
	each_runs_alone 5 "test npm test"
'

test_expect_success VITEST 'Vitest' '
	js_project vitest "" &&
	each_runs_alone 5 "test vitest run --globals"
'

test_expect_success MOCHA,npm 'Mocha, through npm and through a shell' '
	js_project mocha "mocha -R dot" &&
	echo "it(\"left out\", () => { throw 1 })" >>test/a.test.js &&
	echo "{ \"grep\": \"left\", \"invert\": true }" >.mocharc.json &&
	each_runs_alone 5 "test npm test" &&
	echo "require(\"gone\"); it(\"other\")" >test/b.test.js &&
	test-probe --runner=Mocha --select="$(sed -n 1p names)" tests "test npm test" >out &&
	test_grep "^good" out &&
	rm test/b.test.js &&
	each_runs_alone 5 "test true && mocha"
'

test_expect_success rspec 'RSpec' '
	mkdir -p rspec/spec &&
	cd rspec &&
	cat >spec/a_spec.rb <<-\EOF &&
	describe String do
	  describe "#b" do
	    ["a", "a b > c", "-$(x) \"\x27\\d.*|[é/ #1"].each do |title|
	      it(title) { expect(ENV["BUG"]).to be_nil }
	    end
	  end
	end
	EOF
	each_runs_alone 3 "test rspec"
'

test_expect_success prove 'prove, and the makefile of MakeMaker' '
	mkdir -p perl/t &&
	cd perl &&
	for name in a ab
	do
		echo "use Test::More; ok(!\$ENV{BUG}, q(-x.* y)); done_testing" >t/$name.t ||
		return
	done &&
	each_runs_alone 2 "test prove" &&
	each_runs_alone 2 "test prove -I t -r t" &&
	echo "use ExtUtils::MakeMaker; WriteMakefile(NAME => q(A))" >Makefile.PL &&
	perl Makefile.PL >out &&
	each_runs_alone 2 "test make test"
'

test_expect_success CARGO 'Cargo' '
	mkdir -p cargo/src &&
	cd cargo &&
	printf "[package]\nname = \"p\"\nversion = \"0.1.0\"\n" >Cargo.toml &&
	cat >src/lib.rs <<-\EOF &&
	#[test] fn a() { assert!(std::env::var("BUG").is_err()) }
	mod m { #[test] fn a() { ::a() } #[test] fn aé() { ::a() } }
	EOF
	each_runs_alone 3 "test cargo test" &&
	each_runs_alone 3 "test cargo test -q --lib -- --test-threads=1"
'

test_expect_success CARGO,NEXTEST 'nextest' '
	cd cargo &&
	each_runs_alone 3 "test cargo nextest run --no-fail-fast"
'

test_expect_success GTEST,c++,ctest,meson 'GoogleTest, also within CTest and Meson' '
	mkdir gtest &&
	cd gtest &&
	cat >a.cc <<-\EOF &&
	#include <gtest/gtest.h>
	TEST(A, b) { EXPECT_FALSE(getenv("BUG")); }
	TEST(A, bc) { EXPECT_FALSE(getenv("BUG")); }
	struct P : testing::TestWithParam<int> {};
	TEST_P(P, t) { EXPECT_FALSE(getenv("BUG")); }
	INSTANTIATE_TEST_SUITE_P(I, P, testing::Values(7, 8));
	EOF
	c++ a.cc $(pkg-config --cflags --libs gtest_main) &&
	each_runs_alone 4 "test ./a.out" &&
	echo "add_test(unit ./a.out)" >CTestTestfile.cmake &&
	each_runs_alone 4 "test ctest" &&
	printf "project(\047p\047)\ntest(\047unit\047, find_program(\047a.out\047))\n" >meson.build &&
	meson setup b >out &&
	each_runs_alone 4 "test meson test -C b --print-errorlogs"
'

test_expect_success CATCH2,c++ 'Catch2' '
	mkdir catch2 &&
	cd catch2 &&
	cat >a.cc <<-\EOF &&
	#include <catch2/catch_test_macros.hpp>
	#include <cstdlib>
	TEST_CASE("a") { CHECK(!getenv("BUG")); }
	TEST_CASE("a b") { SECTION("s") { CHECK(!getenv("BUG")); } }
	TEST_CASE("-$(x), \"\\d.*[é]~") { CHECK(!getenv("BUG")); }
	EOF
	c++ a.cc $(pkg-config --cflags --libs catch2-with-main) \
		-Wl,-rpath,"$(pkg-config --variable=libdir catch2)" &&
	each_runs_alone 3 "test ./a.out"
'

test_expect_success meson,ninja 'Meson' '
	mkdir meson &&
	cd meson &&
	tr \" "\047" >meson.build <<-\EOF &&
	project("p")
	foreach name : ["a", "a b", "-$(x) é"]
	  test(name, find_program("sh"), args: ["-c", "test x$BUG = x"], suite: "s")
	endforeach
	EOF
	meson setup b >out &&
	each_runs_alone 3 "test meson test -C b"
'

test_expect_success autoreconf 'Automake, in two directories' '
	mkdir -p automake/sub &&
	cd automake &&
	cat >configure.ac <<-\EOF &&
	AC_INIT([p], [1])
	AM_INIT_AUTOMAKE([foreign])
	AC_CONFIG_FILES([Makefile sub/Makefile])
	AC_OUTPUT
	EOF
	printf "SUBDIRS = sub\nTESTS = a.test a+b.sh\n" >Makefile.am &&
	echo "TESTS = c" >sub/Makefile.am &&
	printf "#!/bin/sh\ntest -z \"\$BUG\"\n" | tee a.test >a+b.sh &&
	echo "#!/bin/sh" >sub/c &&
	chmod +x a.test a+b.sh sub/c &&
	autoreconf -i 2>err &&
	./configure >out &&
	each_runs_alone 2 "test make check"
'

test_expect_success SUREFIRE 'setup for Java' '
	mkdir -p java/src/test/java/p &&
	cat >java/src/test/java/p/ATest.java <<-\EOF
	package p;
	import org.junit.*;
	public class ATest {
		@Test public void a() { Assert.assertNull(System.getenv("BUG")); }
		@Test public void a$b() { a(); }
	}
	EOF
'

test_expect_success SUREFIRE,mvn 'Maven' '
	cd java &&
	cat >pom.xml <<-\EOF &&
	<project>
	<modelVersion>4.0.0</modelVersion>
	<groupId>p</groupId><artifactId>p</artifactId><version>1</version>
	<properties>
	<maven.compiler.source>8</maven.compiler.source>
	<maven.compiler.target>8</maven.compiler.target>
	</properties>
	<dependencies><dependency>
	<groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>
	</dependency></dependencies>
	</project>
	EOF
	cp -RL /usr/share/maven-repo repo &&
	each_runs_alone 2 "test mvn -B -o -Dmaven.repo.local=repo test"
'

test_expect_success SUREFIRE,gradle 'Gradle, which is never up to date' '
	cd java &&
	cat >build.gradle <<-\EOF &&
	plugins { id "java" }
	dependencies {
		testImplementation files("/usr/share/java/junit4.jar",
			"/usr/share/java/hamcrest.jar")
	}
	EOF
	set -- "test gradle --offline --no-daemon --build-cache check" &&
	each_runs_alone 2 "$1" &&
	test-probe probe "$1" "$1" >out &&
	test_grep ^good out
'

test_done
