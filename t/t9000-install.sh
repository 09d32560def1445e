#!/bin/sh

test_description='make install, make uninstall and make dist'

. ./test-lib.sh

unset DESTDIR PREFIX

list_files () {
	(cd "$1" && find . -type f) >unsorted &&
	sed "s|^\./||" unsorted | sort
}

list_installed () {
	{
		test_write_lines bin/git-bisectx \
			share/bash-completion/completions/git-bisectx \
			share/zsh/site-functions/_git-bisectx \
			share/zsh/site-functions/_git_bisectx \
			share/vim/vimfiles/ftdetect/bisectx.vim \
			share/vim/vimfiles/syntax/bisectx.vim &&
		sed -n 's|^\(git[a-z-]*\)(\([1-9]\))$|share/man/man\2/\1.\2|p' \
			"$SOURCE_DIRECTORY"/Documentation/git*.adoc &&
		list_files "$SOURCE_DIRECTORY/contrib/recipes" |
			sed "s|^|share/doc/git-bisectx/examples/|"
	} | sort
}

# The real Makefile, around a program that compiles at once.
make_miniature () {
	mkdir -p "$1/lib/base" "$1/lib/git" "$1/t/helper" "$1/t/perf" \
		"$1/t/unit-tests" "$1/t/fuzz" &&
	for path in .gitignore Makefile Documentation contrib lib/base/version.h
	do
		cp -R "$SOURCE_DIRECTORY/$path" "$1/$path" || return 1
	done &&
	echo 'int one(void) { return ONE; }' >"$1/lib/base/twin.c" &&
	echo 'int two(void) { return TWO; }' >"$1/lib/git/twin.c" &&
	cat >"$1/git-bisectx.c" <<-\END &&
	#include <stdlib.h>
	int one(void), two(void);
	int main(void) { exit(one() + two()); }
	END
	cp "$1/git-bisectx.c" "$1/t/helper/test-twins.c"
}

test_expect_success 'setup' '
	list_installed >installed &&
	test_grep man7/gitbisectx-recipe.7 installed &&
	test_grep examples/fixes/ installed &&
	write_script logging-cc <<-\END
	echo "$*" >>cc.log
	exec cc "$@"
	END
'

for make in make bmake
do
	test_expect_success $make "$make takes the compiler and its flags" '
		make_miniature $make &&
		cd $make &&
		CPPFLAGS=-DONE=1 CFLAGS=-DTWO=2 LDFLAGS=-Lfrom-environment \
			CC=../logging-cc $make install DESTDIR=../default &&
		test_expect_code 3 ../default/usr/local/bin/git-bisectx &&
		test_grep -e -Lfrom-environment cc.log &&
		test_grep ! default/ cc.log &&
		$make clean &&
		cat >config.mak <<-\END &&
		CPPFLAGS = -DONE=10
		CFLAGS = -DTWO=20
		END
		$make CC=../logging-cc CFLAGS=-DTWO=40 LDFLAGS=-Lfrom-argument &&
		test_expect_code 50 ./git-bisectx &&
		test_grep -e -Lfrom-argument cc.log
	'

	test_expect_success $make "$make builds alike in two directories" '
		make_miniature $make-again &&
		echo "CPPFLAGS = -DONE=10 -DTWO=20" >$make/config.mak &&
		cp $make/config.mak $make-again &&
		(cd $make && $make clean && $make) &&
		(cd $make-again && $make) &&
		cmp $make/git-bisectx $make-again/git-bisectx
	'

	test_expect_success $make "$make links two objects of one name" '
		cd $make &&
		$make helpers &&
		test_expect_code 30 t/helper/test-twins
	'

	test_expect_success $make "$make installs every file, for all to read" '
		stage="$PWD/$make'\''s stage" &&
		(umask 077 && cd $make && $make install DESTDIR="$stage" prefix=/usr) &&
		list_files "$stage/usr" >actual &&
		test_cmp installed actual &&
		find "$stage" ! -perm 644 ! -perm -755 >private &&
		test_must_be_empty private &&
		test_path_is_executable "$stage/usr/bin/git-bisectx"
	'

	test_expect_success $make "$make uninstalls those, and no others" '
		test_write_lines bin/git share/doc/git-bisectx/examples/mine.recipe \
			share/man/man7/gitbisectx-notes.7 >expect &&
		while read -r path
		do
			: >"$stage/usr/$path" || return 1
		done <expect &&
		(cd $make && $make uninstall DESTDIR="$stage" PREFIX=/usr) &&
		list_files "$stage/usr" >actual &&
		test_cmp expect actual &&
		test_path_is_missing "$stage/usr/share/doc/git-bisectx/examples/fixes"
	'

	test_expect_success $make "$make takes ~ for the home directory" '
		cd $make &&
		$make install "prefix=~/.local" &&
		test_path_is_file "$HOME/.local/bin/git-bisectx" &&
		$make uninstall "prefix=~/.local" &&
		list_files "$HOME/.local" >actual &&
		test_must_be_empty actual &&
		test_path_is_missing "$HOME/.local/share/doc/git-bisectx"
	'
done

test_expect_success 'no assignment stops GNU make 3.82, which takes no blank in a name' '
	test_grep "^[A-Z_]*!= " "$SOURCE_DIRECTORY/Makefile" &&
	test_grep ! "^[A-Za-z_]*[[:blank:]][[:blank:]]*!=" "$SOURCE_DIRECTORY/Makefile"
'

test_expect_success 'the CI job uses actions that run on Node 24' '
	sed -n "s/.*uses: //p" "$SOURCE_DIRECTORY/contrib/ci/github-actions.yml" >actions &&
	test_line_count = 2 actions &&
	test_grep ! -E "/checkout@v[1-4]\$|/upload-artifact@v[1-5]\$" actions
'

test_expect_success ruby 'the Homebrew formula is Ruby' '
	ruby -c "$SOURCE_DIRECTORY/contrib/homebrew/git-bisectx.rb"
'

test_expect_success 'an install that cannot write fails' '
	: >in-the-way &&
	cd make &&
	test_must_fail make install prefix=../in-the-way 2>err &&
	test_grep in-the-way err
'

test_expect_success 'the pages and the packages have the version of the program' '
	git bisectx --version >out &&
	version=$(sed "s/.* //" out) &&
	test_equal "$version" "$("$SOURCE_DIRECTORY/contrib/dist/release" version)" &&
	for page in "$SOURCE_DIRECTORY"/Documentation/man/*
	do
		test_grep -F "bisectx $version\"" "$page" || return 1
	done &&
	sed 1q "$SOURCE_DIRECTORY/contrib/debian/changelog" >newest &&
	test_grep -F "git-bisectx ($version) " newest &&
	cd "$SOURCE_DIRECTORY/contrib" &&
	test_grep -x "Version: *$version" rpm/git-bisectx.spec &&
	test_grep -F "git-bisectx-$version.tar.gz" homebrew/git-bisectx.rb &&
	test_grep -x "pkgver=$version" arch/PKGBUILD &&
	test_grep -x "pkgver=$version" alpine/APKBUILD
'

test_expect_success gzip,tar 'the tarball holds the tracked files alone' '
	name=git-bisectx-$version &&
	make_miniature checkout &&
	git -C checkout init &&
	git -C checkout add . &&
	git -C checkout ls-files >expect &&
	echo private >checkout/notes &&
	(cd checkout && make dist) &&
	gzip -dc <checkout/$name.tar.gz >tar &&
	tar -xf tar &&
	list_files $name >actual &&
	test_cmp expect actual &&
	test_path_is_executable $name/contrib/dist/install
'

test_expect_success gzip,tar,rpmbuild 'the RPM owns every directory that is not the system'\''s' '
	make_miniature for-rpm &&
	echo "CPPFLAGS = -DONE=1 -DTWO=2" >for-rpm/config.mak &&
	cp "$SOURCE_DIRECTORY/LICENSE" for-rpm &&
	# rpmbuild takes no blank in its directories.
	top=$(mktemp -d /tmp/bisectx-rpm.XXXXXX) &&
	test_when_finished "rm -rf $top" &&
	(cd for-rpm && git init && git add -f . && make dist distdir="$top") &&
	TMPDIR=$top rpmbuild -tb --nodeps --nocheck -D "_topdir $top" -D "_dbpath $top/db" \
		"$top/$name.tar.gz" &&
	rpm -D "_dbpath $top/db" -qlp "$top"/RPMS/*/$name-*.rpm >owned &&
	test_grep /vim/vimfiles/syntax/bisectx.vim owned &&
	sed "s|/[^/]*\$||" owned | sort -u >parents &&
	grep -v -x -F -f owned parents >unowned &&
	test_grep ! -v -x -E "/usr/(bin|lib|share|share/(doc|licenses|man/man.))" unowned
'

test_expect_success gzip,tar 'it is the same without .git, whatever the settings' '
	git config --global core.autocrlf true &&
	git config --global tar.umask 077 &&
	cd $name &&
	touch -t 200001010000 Makefile &&
	make CPPFLAGS="-DONE=1 -DTWO=2" &&
	(umask 077 && TZ=EST5 GIT_DEFAULT_HASH=sha256 make dist) &&
	cmp ../checkout/$name.tar.gz $name.tar.gz
'

test_done
