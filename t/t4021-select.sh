#!/bin/sh

test_description='running some tests alone, under the real runners'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"
. "$TEST_DIRECTORY/lib/select.sh"

export PYTHONDONTWRITEBYTECODE=1

test_expect_success 'a cached result aborts the probe' '
	test-probe probe "test printf \"ok  \\tex\\t(cached)\\n\"" >out &&
	test_grep "^abort: Go gave cached results" out
'

test_expect_success 'only steps that judge see our variables' '
	show="echo \"\$GOFLAGS|\$CTEST_OUTPUT_ON_FAILURE|\${BISECTX_TESTS##*/}\" >>trace" &&
	test-probe --runner=Go --select="ex > A" probe "build $show" \
		"test $show" "run $show" "test --fail-pattern=x $show" \
		"hammer --runs=1 $show" "test --max-time=1h $show" &&
	trace_is "||" \
		"-count=1 -test.v -vet=off -test.run=^A$|1|.bisectx-tests" \
		"||" \
		"||.bisectx-tests" \
		"-count=1 -test.v -vet=off -test.run=^A$|1|.bisectx-tests" \
		"-count=1|1|.bisectx-tests"
'

test_expect_success 'a command of several parts gets no arguments' '
	mkdir bin &&
	printf "#!/bin/sh\necho \"\$*\" >>trace\n" >bin/ctest &&
	chmod +x bin/ctest &&
	PATH=$PWD/bin:$PATH test-probe --runner=CTest --select=a probe \
		"test A=1 ctest \"x;y\"" "test ctest && ctest b" "test ctest c # d" &&
	trace_is "x;y -R ^a$" "" b c
'

test_expect_success 'whether a recipe allows a selection' '
	while IFS="|" read -r answer runner step
	do
		test_equal "$answer" "$(test-probe --runner="$runner" selectable "$step")" ||
		return
	done <<-\EOF
	yes|pytest|test make && ./check
	yes|pytest|hammer --cwd=$DIR pytest
	no|pytest|test --fail-pattern=x pytest
	no|pytest|test --max-time=1s pytest
	no|pytest|measure pytest
	yes|Jest|test npm test
	no|Jest|test make test
	yes|cmocka, GoogleTest|test make check
	no|cmocka|test ./unit
	yes|TAP|test node --test
	no|TAP|test npx tape test/*.js
	EOF
'

test_expect_success 'a search lists the hunted tests, also for workers and repeats' '
	test_history --bug=4 hunt 6 &&
	cd hunt &&
	write_script ../suite <<-\EOF &&
	test -z "$BISECTX_TESTS" || cat "$BISECTX_TESTS" >>"$HOME/hunted"
	test ! -f bug && echo "ok 1 - -a \$b" || echo "not ok 1 - -a \$b"
	echo 1..1
	test ! -f bug
	EOF
	for jobs in 1 2
	do
		git bisectx run -j$jobs --good=c1 -- ../suite >../out &&
		sort -u "$HOME/hunted" >../actual &&
		echo "-a \$b" >../expect &&
		test_cmp ../expect ../actual &&
		rm "$HOME/hunted" ||
		return
	done
'

test_expect_success pytest 'pytest: any id, through make' '
	mkdir -p py/tests &&
	cd py &&
	cat >tests/test_a.py <<-\EOF &&
	import os, pytest
	@pytest.mark.parametrize("x", ["a", "a b", "$(x) \"\x27\\.*", "-k \xe9::"])
	def test_a(x): assert "BUG" not in os.environ
	EOF
	echo "open(\"imported\", \"w\")" >tests/test_other.py &&
	printf "test:\n\tpytest -q tests\n" >Makefile &&
	each_runs_alone 4 "test pytest -rs" &&
	each_runs_alone 4 "test make test"
'

test_expect_success pytest 'pytest: other files are not imported, and settings stay' '
	cd py &&
	rm imported &&
	mkdir mine &&
	echo "open(\"plugged\", \"w\")" >mine/plug.py &&
	BUG=1 PYTEST_PLUGINS=plug PYTEST_ADDOPTS="-k \"not x\"" \
		test-probe --runner=pytest --select="tests/test_a.py::test_a[a]" \
		--select="$(grep -F "(x)" names)" tests "test PYTHONPATH=mine pytest" >out &&
	test_grep -F "failed tests/test_a.py::test_a[a]" out &&
	test_line_count = 3 out &&
	test -f plugged &&
	test ! -f imported
'

test_expect_success pytest 'pytest: from a package below, and within a test' '
	mkdir -p nested/pkg/inner &&
	cd nested &&
	touch pytest.ini pkg/__init__.py &&
	echo "def test_inner(): pass" >pkg/inner/inner.py &&
	cat >pkg/test_a.py <<-\EOF &&
	import os, subprocess
	class TestA:
	    def test_a(self):
	        assert b"1 passed" in subprocess.check_output(["pytest", "inner/inner.py"])
	        assert "BUG" not in os.environ
	EOF
	each_runs_alone 1 "test --cwd=pkg pytest"
'

test_expect_success pytest 'pytest: a test that is not there is no failure, and no pass' '
	cd py &&
	test-probe --runner=pytest --select=tests/gone.py::test_a tests "test pytest" >out &&
	test_grep ^good out &&
	test_grep ! ^passed out
'

test_expect_success go 'Go: any subtest' '
	mkdir -p go/a go/other &&
	cd go &&
	echo "module ex" >go.mod &&
	cat >a/a_test.go <<-\EOF &&
	package a
	import ("os"; "testing")
	func check(t *testing.T) { if os.Getenv("BUG") != "" { t.Fail() } }
	func TestA(t *testing.T) { check(t) }
	func TestAB(t *testing.T) { t.Run("-$(x) \"\x27\\.*|[\u00e9/b", check) }
	EOF
	each_runs_alone 2 "test go test -vet=off ./..."
'

test_expect_success go 'Go: a whole search' '
	project go-search &&
	echo "module ex" >go.mod &&
	cat >a_test.go <<-\EOF &&
	package ex
	import ("os"; "testing")
	func TestSlow(t *testing.T) {
		f, _ := os.OpenFile(os.Getenv("SLOW"), os.O_APPEND|os.O_WRONLY, 0)
		f.WriteString("ran\n")
	}
	func TestBug(t *testing.T) { if _, err := os.Stat("bug"); err == nil { t.Fail() } }
	EOF
	finds 2 --good=c1 -- go test -vet=off ./...
'

test_expect_success go 'Go: a package that dies before its tests is not absent' '
	cd go-search &&
	echo "func init() { if _, err := os.Stat(\"bug\"); err == nil { panic(1) } }" >>a_test.go &&
	git bisectx run --good=c1 --confirm=1 -- go test -vet=off ./... >../out 2>../err &&
	test_culprit c5 ../out &&
	test_grep ! "hunted tests only" ../err
'

test_expect_success go 'Go: other packages are not built, and nothing is cached' '
	cd go &&
	echo broken >other/other_test.go &&
	test-probe --runner=Go --select="ex/a > TestA" tests \
		"test --attempts=2 go test -vet=off ./..." >out &&
	test_grep ^good out &&
	test_grep "^passed ex/a > TestA" out
'

test_expect_success go 'Go: saved flags stay, and so do those of a makefile' '
	cd go &&
	go env -w GOFLAGS="-vet=off -run=TestAB" &&
	BUG=1 test-probe --runner=Go --select="ex/a > TestA" tests \
		"test go test ./a" >out &&
	test_grep ! "TestA$" out &&
	test_grep "^failed.*TestAB" out &&
	printf "GOFLAGS ?= -a\nshow:\n\techo \$(GOFLAGS) >trace\n" >Makefile &&
	test-probe probe "test make && go env GOFLAGS >>trace" &&
	trace_is -a "-vet=off -run=TestAB -count=1"
'

test_expect_success ctest 'CTest: any name, beside a filter and through make' '
	mkdir ctest &&
	cd ctest &&
	cat >CMakeLists.txt <<-\EOF &&
	cmake_minimum_required(VERSION 3.19)
	project(p NONE)
	enable_testing()
	foreach(name "u.c++" "u.c" "uxc" "-u $(x) \"\\d|é^" other)
		add_test(NAME "${name}" COMMAND sh -c "test -z \"$BUG\"")
	endforeach()
	EOF
	cmake -B b >out &&
	each_runs_alone 4 "test ctest --test-dir b -R u" &&
	each_runs_alone 5 "test make -C b test"
'

test_done
