#!/bin/sh

test_description='the program needs the C library only, and of that only POSIX.1-2008'

. ./test-lib.sh

program=$SOURCE_DIRECTORY/git-bisectx

# Sanitizers and the like bring their own calls, and a static program shows none.
test_lazy_prereq PLAIN_DYNAMIC '
	! grep -e -fsanitize -e --coverage "$SOURCE_DIRECTORY/.build-flags" &&
	readelf -d "$program" | grep NEEDED
'

# The C library's headers are the judge: asked for POSIX alone, they declare no
# other function.
is_posix () {
	{
		echo "#define _XOPEN_SOURCE 700" &&
		printf '#include <%s.h>\n' ctype dirent errno fcntl fnmatch inttypes \
			locale math poll pwd regex signal spawn stdio stdlib string \
			strings sys/resource sys/select sys/stat sys/statvfs \
			sys/utsname sys/wait termios time unistd &&
		sed 's/.*/char size_of_&[sizeof(\&&)];/' "$1"
	} >calls.c &&
	cc -std=c99 -c calls.c
}

test_expect_success 'a call beyond POSIX would be noticed' '
	echo getline >names &&
	is_posix names &&
	echo memmem >names &&
	test_must_fail is_posix names 2>err &&
	test_grep memmem err
'

test_expect_success PLAIN_DYNAMIC 'it links nothing but libc and libm' '
	readelf -d "$program" >dynamic &&
	sed -n "s/.*NEEDED.*\[\(.*\)\]/\1/p" dynamic >libraries &&
	test_grep "^libc\." libraries &&
	test_grep ! -v "^lib[cm]\." libraries
'

# Names with two underscores are the library's own business, but for its checked
# variants. Compilers make bcmp() of memcmp(), and "64" marks large files.
test_expect_success PLAIN_DYNAMIC 'it calls only what POSIX.1-2008 has' '
	nm -D -u "$program" >symbols &&
	sed -n "s/^ *U \([^@]*\).*/\1/p" symbols |
	sed -e "s/^__\(.*\)_chk$/\1/" -e "/^_[_A-Z]/d" -e "/^bcmp$/d" -e "s/64$//" |
	sort -u >names &&
	test_grep "^waitpid$" names &&
	is_posix names
'

test_done
