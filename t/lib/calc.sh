# shellcheck shell=sh

# A small project whose code and tests change from commit to commit.
#
# calc.sh is its code, and calc_test.sh its tests: "case <name>" starts one,
# "is <value> <command>" asserts, and "skip" switches it off. ../check runs them
# and prints TAP. Its argument may be "fail-fast", "unnamed" or "only-mul".

write_script check <<-\EOF
	test ! -f broken || { echo "cannot start"; exit 125; }
	. ./calc.sh
	mode=$1 line=0 count=0 name='' status=0
	end_case () {
		test -n "$name" || return 0
		test "$mode" != only-mul || test "$name" = TestMul || return 0
		count=$((count + 1)) title=" - $name"
		test "$mode" != unnamed || title=''
		case $result in
		pass) echo "ok $count$title" ;;
		skip) echo "ok $count$title # SKIP switched off" ;;
		*) printf 'not ok %s\n%s\n' "$count$title" "$result"; status=1 ;;
		esac
		test $status:"$mode" != 1:fail-fast || { echo "Bail out!"; exit 1; }
	}
	while read -r verb word command
	do
		line=$((line + 1))
		case $verb:$result in
		case:*) end_case; name=$word result=pass ;;
		skip:*) result=skip ;;
		is:pass)
			got=$($command)
			test "$got" = "$word" ||
			result="#   at calc_test.sh line $line.
	# got $got, expected $word"
			;;
		esac
	done <calc_test.sh
	end_case
	echo "1..$count"
	exit $status
EOF

# edit <file> <script for sed>
edit () {
	sed "$2" "$1" >"$1.new" &&
	! cmp -s "$1" "$1.new" &&
	mv "$1.new" "$1"
}

# tests <line>...
tests () {
	test_write_lines "$@" >calc_test.sh
}

# The bug, which shows only if the first number is negative.
break_add () {
	edit calc.sh 's/(.1 + /(${1#-} + /'
}

mend_add () {
	edit calc.sh 's/(.{1#-} + /($1 + /'
}

# calc_history <dir>
#
# Make the commits c1 to c16, and enter them. Each line of stdin is a commit's
# number and a command that makes its change. It may set $message.
calc_history () {
	cat >"$1.changes" &&
	git init -q "$1" &&
	cd "$1" &&
	cat >calc.sh <<-\EOF &&
	add () {
		echo $(($1 + $2))
	}

	# Products may be large.

	mul () {
		echo $(($1 * $2))
	}
	EOF
	tests "case TestMul" "is 6 mul 2 3" "case TestAdd" "is 1 add -1 2" &&
	for number in $(test_seq 1 16)
	do
		test_tick &&
		: >"note$number.txt" &&
		while read -r at change
		do
			test "$at" != "$number" || eval "$change" || return
		done <"../$1.changes" &&
		git add -A &&
		git commit -q -m "${message:-commit $number}" &&
		git tag "c$number" &&
		message='' || return
	done
}

search () {
	git bisectx run --good=c1 --confirm=1 "$@" >out 2>err
}

# finds <commit> <argument of "run">...
finds () {
	culprit=$1 &&
	shift &&
	test_expect_code 0 search "$@" &&
	test_culprit "$culprit" out
}

# lists <first> <last> <argument of "run">...: it ends with just these numbers.
lists () {
	first=$1 last=$2 &&
	shift 2 &&
	test_expect_code 2 search --json "$@" &&
	test_json out culprit=null "candidates.#=$((last - first + 1))" \
		"candidates.0=$(git rev-parse "c$first")" \
		"candidates.$((last - first))=$(git rev-parse "c$last")"
}
