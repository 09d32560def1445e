#!/bin/sh

test_description='explain names the dependency that a lock file moves'

. ./test-lib.sh

# Print the entry of package $2 at version $3, as the file $1 has it.
entry () {
	case $1 in
	yarn.lock)
		printf '%s@*:\n  version "%s"\n\n' "$2" "$3" ;;
	pnpm-lock.yaml)
		printf '  %s@%s:\n    dev: false\n' "$2" "$3" ;;
	Gemfile.lock)
		echo "    $2 ($3)" ;;
	west.yml)
		printf '  - name: %s\n    revision: %s\n' "$2" "$3" ;;
	*.lock)
		printf '[[package]]\nname = "%s"\nversion = "%s"\n\n' "$2" "$3" ;;
	package-lock.json)
		printf '"node_modules/%s": {\n"version": "%s"\n},\n' "$2" "$3" ;;
	go.mod)
		echo "require $2 $3" ;;
	requirements*.txt)
		echo "$2==$3" ;;
	conanfile.txt)
		echo "$2/$3" ;;
	CMakeLists.txt)
		printf 'FetchContent_Declare(%s\n  GIT_TAG %s)\n' "$2" "$3" ;;
	esac
}

# Write the file $1, with "left" at version $2 and "right" at $3.
pin () {
	{
		case $1 in
		*.json) echo '{"packages": {' ;;
		conanfile.txt) echo '[requires]' ;;
		pnpm-lock.yaml) echo packages: ;;
		west.yml) echo projects: ;;
		esac &&
		entry "$1" left "$2" &&
		entry "$1" right "$3" &&
		case $1 in
		*.json) echo '"": {}}}' ;;
		esac
	} >pinned &&
	mv pinned "$1" &&
	git add "$1" &&
	git commit -m "pin $2 and $3"
}

test_expect_success 'setup' '
	git init repo &&
	mkdir repo/requirements &&
	test_history upstream 9 &&
	git -C upstream tag v2.0.0 c3 &&
	git -C upstream tag right-2.1.0 c7
'

for file in Cargo.lock poetry.lock uv.lock package-lock.json go.mod \
	yarn.lock pnpm-lock.yaml Gemfile.lock west.yml requirements/base.txt \
	conanfile.txt CMakeLists.txt
do
	test_expect_success "one of two bumps in $file" '
		cd repo &&
		pin $file 1.0.0 2.0.0 &&
		pin $file 1.5.0 2.1.0 &&
		git bisectx explain --no-confirm --json --commit=HEAD \
			-e "test ! grep -F 2.1.0 $file" >out 2>err &&
		test_json out essential=1 total=2 "dependencies.#=1" \
			dependencies.0.name=right dependencies.0.file=$file \
			dependencies.0.old=2.0.0 dependencies.0.new=2.1.0 \
			dependencies.0.commits=null
	'
done

test_expect_success '--upstream lists the commits between the versions' '
	cd repo &&
	set -- --no-confirm --commit=HEAD -e "test ! grep -F 2.1.0 CMakeLists.txt" &&
	git bisectx explain --upstream=right=../upstream --json "$@" >out 2>err &&
	test_json out "dependencies.0.commits.#=4" \
		"dependencies.0.commits.0=$(git -C ../upstream rev-parse c4)" &&
	git bisectx explain --upstream=right=../upstream --upstream=left=. "$@" >out 2>err &&
	test_grep "moves right from 2.0.0 to 2.1.0" err &&
	test_grep "(commit 7)" err &&
	test_grep "warning: .*left" err &&
	git bisectx explain --upstream=right=. "$@" >out 2>err &&
	test_grep "no tag or commit for 2.0.0" err &&
	test_expect_code 128 git bisectx explain --upstream=right=nowhere "$@" 2>err &&
	test_grep "not the top of a clone" err
'

# Commits 1 and 2 have the bare tags, and each package has its own after them.
test_expect_success 'setup: packages that share a repository' '
	echo "module h/u/mono" >go.mod &&
	test_history --file=go.mod:1-:go.mod mono 12 &&
	while read -r commit tag
	do
		git -C mono tag "$tag" "c$commit" || return 1
	done <<-\EOF
	1 v2.0.0
	2 v2.1.0
	2 service/s3/v2.0.0
	4 service/s3/v2.1.0
	4 s3/v2.0.0
	7 s3/v2.1.0
	1 @scope/core@2.0.0
	5 @scope/core@2.1.0
	5 core@2.0.0
	10 core@2.1.0
	1 half@2.0.0
	EOF
'

while read -r file name old commits
do
	test_expect_success "--upstream for $name from $old: $commits commits" '
		cd repo &&
		case $file in
		go.mod) v=v ;;
		*) v= ;;
		esac &&
		case $old in
		pseudo) old=0.0.0-20240101000000-$(git -C ../mono rev-parse --short=12 c1) ;;
		*#*) old=${old%#*}#$(git -C ../mono rev-parse "${old#*#}") ;;
		esac &&
		for version in "$v$old" "${v}2.1.0"
		do
			entry $file "$name" "$version" >$file &&
			git commit -a -m "pin $version" || return 1
		done &&
		git bisectx explain --no-confirm --json --commit=HEAD \
			--upstream="$name=../mono" -e "test ! grep -F 2.1.0 $file" >out &&
		case $commits in
		no) test_json out dependencies.0.commits=null ;;
		*) test_json out "dependencies.0.commits.#=$commits" ;;
		esac
	'
done <<\EOF
go.mod h/u/mono/v2 2.0.0 1
go.mod h/u/mono/service/s3/v2 2.0.0 2
go.mod h/u/mono/s3/v2 2.0.0 3
go.mod h/u/mono/s3/v2 pseudo 6
go.mod h/u/mono/untagged/v2 2.0.0 no
yarn.lock @scope/core 2.0.0 4
yarn.lock @scope/core 2.0.0#c3 2
yarn.lock core 2.0.0 5
yarn.lock @scope/lockstep 2.0.0 1
yarn.lock half 2.0.0 no
EOF

test_done
