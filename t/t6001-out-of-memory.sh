#!/bin/sh

test_description='a step that a scheduler ends for lack of memory is no verdict

A cluster that enforces memory needs control groups of its own, so srun is a
stand-in here, which ends as the manual and the source of the real one say.'

. ./test-lib.sh
. "$TEST_DIRECTORY/lib/probe.sh"

PATH=$TRASH_DIRECTORY/bin:$PATH

test_expect_success 'setup' '
	test_history --bug=7 --broken=3-5 repo 8 &&
	mkdir bin &&
	write_script bin/srun <<-\END
	"$@"
	status=$?
	test $status = 137 || exit $status
	exit 253
	END
'

test_expect_success 'srun exits with 253' '
	cd repo &&
	probe 125 "test srun sh -c \"kill -9 \\\$\\\$\"" &&
	reason_has "out of memory" &&
	test_grep -e --mem err
'

test_expect_success 'srun says so, and exits with 1' '
	cd repo &&
	probe 125 "test echo \"srun: error: n1: task 0: Out Of Memory\"; false" &&
	probe 125 "test echo \"slurmstepd: error: Detected 1 oom_kill event in StepId=7.0.\"; false"
'

test_expect_success 'away from a cluster, those statuses are failures' '
	cd repo &&
	probe 1 "test exit 253" &&
	probe 1 "test kill -9 \$\$"
'

test_expect_success 'a pattern can make it the failure that is searched for' '
	cd repo &&
	probe 1 "test --fail-pattern=Memory echo \"srun: error: n1: task 0: Out Of Memory\"; false"
'

test_expect_success 'behind a launcher, a step that is killed is skipped' '
	cd repo &&
	git bisectx run -j 2 --launcher=srun --confirm=1 --good=c1 \
		-e "test test ! -f broken || kill -9 \$\$; test ! -f bug" >out 2>err &&
	test_culprit c7 out &&
	test_grep "out of memory" err
'

test_expect_success 'so it is with a command, and with a worker of pytest-xdist' '
	cd repo &&
	for death in "kill -9 \$\$" "exit 253" \
		"echo \"worker '\''gw0'\'' crashed while running '\''a.py::b'\''\"; exit 1"
	do
		git bisectx run --launcher=srun --no-confirm --good=c1 -- \
			sh -c "test ! -f broken || { $death; }; test ! -f bug" >out 2>err &&
		test_culprit c7 out &&
		test_grep "out of memory" err || return 1
	done
'

test_expect_success 'slurmstepd says that the limit was exceeded' '
	cd repo &&
	probe 125 "test echo \"slurmstepd: error: Job 7 exceeded memory limit (9 > 8), being killed\"; false"
'

test_done
