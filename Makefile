# For GNU make and BSD make. Settings of your own go in config.mak.
#
#   make              build git-bisectx
#   make DEVELOPER=1  the same, with strict warnings as errors
#   make install      install it under prefix; "make uninstall" undoes that
#   make demo         find a regression in a small made-up project
#   make test         run the tests, or only those in T="t/t0000-*.sh ..."
#   make test-faults  stop each command at every point, or at FAULT_SAMPLE of them
#   make perf         run the benchmarks, or only those in T
#   make fuzz         fuzz each parser, or those in T, for FUZZ_SECONDS
#   make coverage     run the tests, and count the lines of lib/ that they reach
#   make helpers      build what a test script needs to be run by hand
#   make man          make the manual pages again, with Asciidoctor
#   make dist         write the tarball to distdir
#   make deb          write the Debian packages there

all: git-bisectx

PREFIX ?= /usr/local
prefix = $(PREFIX)
bindir = $(prefix)/bin
datadir = $(prefix)/share
mandir = $(datadir)/man
docdir = $(datadir)/doc/git-bisectx
bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
vimdir = $(datadir)/vim/vimfiles
distdir = .

# The flags are the environment's, and not what BSD make has made of them: it
# drops LDFLAGS, and looks for the system's headers under DESTDIR. There is no
# -g by default, since that records the directory of the build. GNU make before
# 4.0 lacks "!=", and takes the line with "?=" instead; 3.82 would stop at a
# blank before the "!".
CPPFLAGS!= printf '%s\n' "$${CPPFLAGS-}"
LDFLAGS!= printf '%s\n' "$${LDFLAGS-}"
CFLAGS!= printf '%s\n' "$${CFLAGS--O2}"
CFLAGS ?= -O2

# With "r", an object may replace one of the same name from another directory.
ARFLAGS = qcs
CMOCKA_LIBS = -lcmocka
GCOV = gcov
FUZZ_CC = clang
FUZZ_CFLAGS = -O1 -gline-tables-only
FUZZ_SECONDS = 600

-include config.mak

STRICT_1 = -Werror -Wall -Wextra -pedantic -Wconversion -Wshadow -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition \
	-Wdeclaration-after-statement -Wformat=2 -Wwrite-strings -Wcast-qual \
	-Wpointer-arith -Wundef -Wno-missing-field-initializers
ALL_CFLAGS = -std=c99 -Ilib $(STRICT_$(DEVELOPER)) $(CPPFLAGS) $(CFLAGS)
ALL_LIBS = -lm $(LDLIBS)
LIBS_t/unit-tests = $(CMOCKA_LIBS)

LIB_SOURCES!= LC_ALL=C ls lib/*/*.c
LIB_SOURCES ?= $(sort $(wildcard lib/*/*.c))
LIB_HEADERS!= ls lib/*/*.h
LIB_HEADERS ?= $(wildcard lib/*/*.h)
HELPER_SOURCES!= find t/helper t/perf -name '*.c'
HELPER_SOURCES ?= $(wildcard t/helper/*.c t/perf/*.c)
UNIT_SOURCES!= find t/unit-tests -name 'u-*.c'
UNIT_SOURCES ?= $(wildcard t/unit-tests/u-*.c)
TEST_HEADERS!= find t/helper t/perf t/unit-tests -name '*.h'
TEST_HEADERS ?= $(wildcard t/*/*.h)

LIB_OBJECTS = $(LIB_SOURCES:.c=.o)
TEST_OBJECTS = $(HELPER_SOURCES:.c=.o) $(UNIT_SOURCES:.c=.o)
HELPERS = $(HELPER_SOURCES:.c=)
UNIT_TESTS = $(UNIT_SOURCES:.c=)

.SUFFIXES:
.SUFFIXES: .o .c .fo .fuzzer

.c.o:
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

.o:
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $< libbisectx.a $(LIBS_$(@D)) $(ALL_LIBS)

git-bisectx.o $(LIB_OBJECTS) $(TEST_OBJECTS): $(LIB_HEADERS) .build-flags
$(TEST_OBJECTS): $(TEST_HEADERS)
$(HELPERS) $(UNIT_TESTS): libbisectx.a

git-bisectx: git-bisectx.o $(LIB_OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ git-bisectx.o $(LIB_OBJECTS) $(ALL_LIBS)

libbisectx.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) $(ARFLAGS) $@ $(LIB_OBJECTS)

# Written only when the flags differ, which then rebuilds everything.
PRINT_FLAGS = printf '%s\n' $(CC) $(ALL_CFLAGS) $(LDFLAGS) $(ALL_LIBS)
.build-flags: FORCE
	@$(PRINT_FLAGS) | cmp -s - $@ || $(PRINT_FLAGS) >$@

helpers: $(HELPERS)
unit-tests: $(UNIT_TESTS)

test: all helpers
	@if $(CC) -Ilib $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o t/unit-tests/have-cmocka \
		t/unit-tests/have-cmocka.c $(CMOCKA_LIBS) 2>/dev/null; \
	then $(MAKE) unit-tests; else rm -f t/unit-tests/have-cmocka; fi
	@t/run-tests $(T)

coverage:
	rm -f *.gcda lib/*/*.gcda
	$(MAKE) CFLAGS='-O0 --coverage' test
	@$(GCOV) -n $(LIB_OBJECTS) | awk -v least=90 -f t/lib/coverage.awk

t/faults/shim.so: t/faults/shim.c
	$(CC) -std=c99 $(STRICT_$(DEVELOPER)) -O1 -fPIC -shared -o $@ t/faults/shim.c -ldl

test-faults: all helpers t/faults/shim.so
	@set -- $(T); test $$# -gt 0 || set -- t/faults/f[0-9]*.sh; \
	t/run-tests --perf "$$@"

perf: all helpers
	@t/run-tests --perf $(T)

# The fuzzers have objects of their own, of the parsers and what is below them.
FUZZ_PATTERNS = lib/base/*.c lib/git/*.c lib/store/*.c lib/regex/*.c \
	lib/recipe/*.c lib/runner/*.c lib/explain/hunk*.c lib/explain/pin*.c \
	lib/reduce/pieces.c lib/reduce/line-changes.c lib/reduce/subset.c \
	lib/judge/file-kind.c
FUZZ_LIB!= echo $(FUZZ_PATTERNS)
FUZZ_LIB ?= $(wildcard $(FUZZ_PATTERNS))
FUZZERS = t/fuzz/fuzz-diff.fuzzer t/fuzz/fuzz-journal.fuzzer \
	t/fuzz/fuzz-pattern.fuzzer t/fuzz/fuzz-pins.fuzzer t/fuzz/fuzz-recipe.fuzzer \
	t/fuzz/fuzz-runner.fuzzer
FUZZ_COMPILE = $(FUZZ_CC) -std=c99 -Ilib $(STRICT_$(DEVELOPER)) $(FUZZ_CFLAGS) \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

.c.fo:
	$(FUZZ_COMPILE) -c -o $@ $<

.fo.fuzzer:
	$(FUZZ_COMPILE) -o $@ $< t/fuzz/lib.a -lm

$(FUZZ_LIB:.c=.fo) $(FUZZERS:.fuzzer=.fo): $(LIB_HEADERS)
$(FUZZERS:.fuzzer=.fo): t/fuzz/fuzz.h
$(FUZZERS): t/fuzz/lib.a

t/fuzz/lib.a: $(FUZZ_LIB:.c=.fo)
	rm -f $@
	$(AR) $(ARFLAGS) $@ $(FUZZ_LIB:.c=.fo)

fuzz: $(FUZZERS)
	@t/fuzz/run-fuzzers $(FUZZ_SECONDS) $(T)

demo: all
	@contrib/demo/run-demo

DIRECTORIES = DESTDIR="$(DESTDIR)" bindir="$(bindir)" mandir="$(mandir)" \
	docdir="$(docdir)" bashdir="$(bashdir)" zshdir="$(zshdir)" \
	vimdir="$(vimdir)"

install: all
	@$(DIRECTORIES) contrib/dist/install

uninstall:
	@$(DIRECTORIES) contrib/dist/install --undo

man:
	@Documentation/make-man Documentation/man

dist:
	@contrib/dist/make-tarball "$(distdir)"

deb:
	@contrib/dist/make-deb "$(distdir)"

clean:
	rm -f git-bisectx git-bisectx.o libbisectx.a lib/*/*.o .build-flags
	rm -f $(TEST_OBJECTS) $(HELPERS) $(UNIT_TESTS) t/unit-tests/have-cmocka
	rm -f lib/*/*.fo t/fuzz/*.fo t/fuzz/lib.a $(FUZZERS)
	rm -f *.gc[dn][ao] lib/*/*.gc[dn][ao] t/*/*.gc[dn][ao]
	rm -f t/faults/shim.so
	rm -rf t/trash*

FORCE:

.PHONY: all helpers unit-tests test test-faults coverage perf fuzz demo clean FORCE
.PHONY: install uninstall man dist deb
