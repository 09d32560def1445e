#!/bin/sh

test_description='the shipped recipes for programs find a planted culprit'

. ./test-lib.sh

# project <name> [<test_history option>...]: eight commits, bad from the sixth.
project () {
	name=$1 && shift &&
	test_history --bug=6 --file=Makefile:1-:Makefile "$@" "$name" 8 &&
	cd "$name" || return
}

# finds_culprit [<option>]: with the recipe that is named like the project.
finds_culprit () {
	git bisectx run --good=c1 "${1---confirm=1}" \
		"$SOURCE_DIRECTORY/contrib/recipes/$name.recipe" >out 2>err &&
	test_culprit c6 out &&
	git diff --exit-code HEAD
}

# makefile <what "make" does> [<what "make check" does>]
makefile () {
	printf 'all:\n\t%s\ncheck:\n\t%s\nclean:\n\trm -f app\n' \
		"$1" "${2-false}" >Makefile
}

test_expect_success 'minimal' '
	makefile : "test ! -f bug" &&
	project minimal &&
	finds_culprit
'

test_expect_success 'flaky-test' '
	cat >old.c <<-\END &&
	#include <stdio.h>
	#include <string.h>
	int main(void) { return UINT8_MAX != 255; }
	END
	{ echo "#include <stdint.h>" && cat old.c; } >new.c &&
	write_script check <<-\END &&
	echo >>../runs
	test ! -f bug && test $(($(wc -l <../runs) % 2)) = 0
	END
	makefile "cc -o app app.c" ../check &&
	project flaky-test --file=app.c:1-:new.c --file=app.c:3-6:old.c &&
	git tag v1.2 c3 &&
	git tag v1.4 c6 &&
	finds_culprit
'

test_expect_success 'rare-failure' '
	write_script stress <<-\END &&
	test -f bug || exit 0
	echo >>../stressed
	test "$(wc -l <../stressed)" -ge 50 || exit 0
	: >../stressed
	echo "Assertion queue->len failed" && exit 1
	END
	makefile : &&
	project rare-failure --file=stress:1-:stress &&
	finds_culprit --no-confirm
'

test_expect_success 'slowdown' '
	write_script bench <<-\END &&
	echo "set-up took 900 ms"
	if test -f bug; then echo "took 201.5 ms"; else echo "took 99 ms"; fi
	END
	makefile : &&
	project slowdown --file=bench:1-:bench &&
	finds_culprit
'

test_expect_success 'when-fixed' '
	makefile : "test -f fix" &&
	project when-fixed --file=fix:6- &&
	finds_culprit
'

test_expect_success 'new-warning' '
	echo "int main(void) { return 0; }" >old.c &&
	echo "int main(void) { int unused; return 0; }" >new.c &&
	printf "app: app.c\n\tcc -Wall -o app app.c\nclean:\n\trm -f app\n" >Makefile &&
	project new-warning --file=app.c:1-:old.c --file=app.c:6-:new.c &&
	finds_culprit
'

test_expect_success 'binary-size' '
	write_script link <<-\END &&
	if test -f bug; then blocks=257; else blocks=256; fi
	dd if=/dev/zero of=app bs=1024 count=$blocks
	END
	makefile ../link &&
	project binary-size &&
	finds_culprit
'

test_expect_success 'cherry-pick' '
	makefile "test ! -f broken" "test ! -f bug" &&
	project cherry-pick --broken=3- &&
	git rm -q broken &&
	test_commit build-fix &&
	finds_culprit
'

test_expect_success 'hang' '
	write_script app <<-\END &&
	test ! -f bug || exec sleep 600
	END
	makefile : &&
	project hang --file=app:1-:app &&
	finds_culprit --no-confirm
'

test_expect_success 'later-test' '
	echo "test ! -f bug" >regression.sh &&
	makefile : &&
	project later-test --file=tests/regression.sh:8-:regression.sh &&
	finds_culprit
'

test_expect_success redis-server,redis-cli 'server' '
	write_script server.sh <<-\END &&
	echo $$ >>../servers
	if test -f bug; then databases=1; else databases=2; fi
	exec redis-server --port 0 --unixsocket "$1" --save "" \
		--databases $databases
	END
	write_script client.sh <<-\END &&
	case $2 in
	ping) redis-cli -e -s "$1" ping ;;
	check) redis-cli -e -s "$1" select 1 ;;
	esac
	END
	makefile : &&
	project server --file=server:1-:server.sh --file=client:1-:client.sh &&
	finds_culprit &&
	for pid in $(cat ../servers)
	do
		test_process_is_gone "$pid" || return 1
	done
'

test_expect_success 'kernel-reboot' '
	mkdir stand-ins &&
	write_script stand-ins/sudo <<-\END &&
	"$@"
	END
	write_script config </dev/null &&
	printf "%s\n\t%s\n" "all olddefconfig modules_install:" : \
		install: "cp n \"\$\$TRASH_DIRECTORY/booted\"" \
		kernelrelease: "echo 6.1.0-g\$\$(cat n)" >Makefile &&
	project kernel-reboot --file=scripts/config:1-:config &&
	(
		PATH=$TRASH_DIRECTORY/stand-ins:$PATH &&
		test_expect_code 4 git bisectx run --json --good=c1 \
			"$SOURCE_DIRECTORY/contrib/recipes/$name.recipe" >out 2>err &&
		while test "$(test-json out outcome)" = waiting
		do
			booted=$(cat ../booted) &&
			test_grep "says 6.1.0-g$booted$" "$(test-json out log)" &&
			if test $booted -lt 6; then word=good; else word=bad; fi &&
			{ git bisectx answer --json $word >out 2>err || test $? = 4; } ||
			exit 1
		done
	) &&
	test_json out "culprit=$(git rev-parse c6)"
'

test_expect_success 'package-releases' '
	write_script stand-ins/npm <<-\END &&
	test "$6" != semver@1.4 && mkdir "$3/node_modules" && echo "$6" >"$3/node_modules/semver"
	END
	write_script stand-ins/node <<-\END &&
	grep "@1\.[1-5]$" "$NODE_PATH/semver"
	END
	project package-releases &&
	test_seq 1 8 | sed "s/^/1./" >../releases &&
	PATH=$TRASH_DIRECTORY/stand-ins:$PATH git bisectx versions -j2 --confirm=1 ../releases \
		"$SOURCE_DIRECTORY/contrib/recipes/$name.recipe" >out 2>err &&
	test_grep "^1.6 is the first bad version" out
'

test_expect_success 'every shipped recipe is listed, and run by a test' '
	cat "$TEST_DIRECTORY"/t41*.sh >scripts &&
	for recipe in "$SOURCE_DIRECTORY"/contrib/recipes/*.recipe
	do
		name=$(basename "$recipe" .recipe) &&
		test_grep -F "\`$name\`" "${recipe%/*}/README.md" &&
		test_grep -E "(project|search|board) $name( |\$)" scripts || return 1
	done
'

test_done
