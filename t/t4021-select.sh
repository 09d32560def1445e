#!/bin/sh

test_description='running some tests alone, under the real runners'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/select.sh"

export PYTHONDONTWRITEBYTECODE=1

test_expect_success 'a cached result aborts the probe' '
	test-probe probe "test printf \"ok  \\tex\\t(cached)\\n\"" >out &&
	test_grep "^abort: Go gave cached results" out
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

test_expect_success go 'Go: any subtest' '
	mkdir -p go/a go/other &&
	cd go &&
	echo "module ex" >go.mod &&
	cat >a/a_test.go <<-\EOF &&
	package a
	import ("os"; "testing")
	func check(t *testing.T) { if os.Getenv("BUG") != "" { t.Fail() } }
	func TestA(t *testing.T) { check(t) }
	func TestAB(t *testing.T) {
		for _, name := range []string{"a", "a", "-$(x) \"\x27\\.*|[\u00e9/b"} {
			t.Run(name, check)
		}
	}
	EOF
	each_runs_alone 4 "test go test -vet=off ./..."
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
