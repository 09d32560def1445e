#include "unit.h"

#include "judge/file-kind.h"
#include "session/failure-paths.h"

static void failures_name_tracked_files(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "app: parse.c:12: main: Assertion `n' failed.",
		  "src/parse.c " },
		{ "#1 0x55 in f /home/me/other-tree/src/parse.c:9:3",
		  "src/parse.c " },
		{ "../../src/parse.c:9: error", "src/parse.c " },
		{ "../parse.c(9): failed", "src/parse.c " },
		{ "\033[1msrc/parse.c\033[0m:9\r", "src/parse.c " },
		{ "it went wrong in src/parse.c.", "" },
		{ "File \"/v/site-packages/pkg/mod.py\", line 3, in f",
		  "src/pkg/mod.py " },
		{ "\tat org.x.Main.run(Main.java:31)",
		  "java/org/x/Main.java " },
		{ "died at /t/bin/tool.pl line 4.", "bin/tool.pl " },
		{ "/t/a/util.c:1\nb/util.c:2", "a/util.c b/util.c " },
		{ "/t/src/main.c:1", "src/main.c " },
		{ "main.c:1", "main.c " },
		{ "read a/util.c\nparse.c:3: failed", "src/parse.c " },
		{ "warning: unused\n --> a/util.c:1:2\n\n at b/util.c:3",
		  "b/util.c " },
		{ "util.c:1", "" },
		{ "/usr/include/list.h:10", "" },
		{ "reparse.c:12", "" },
		{ "gcc -c src/parse.c\n  CC  a/util.c\nsrc/main.c:3:1: warning: unused",
		  "" },
		{ "a/util.c b/util.c c/util.c d/util.c src/main.c", "" },
	};
	struct strvec tracked = STRVEC_INIT;

	strvec_pushl(&tracked, "src/parse.c", "src/pkg/mod.py",
		     "java/org/x/Main.java", "bin/tool.pl", "lib/list.h",
		     "main.c", "src/main.c", "a/util.c", "b/util.c", "c/util.c",
		     "d/util.c", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct mentions mentions = { .nr = 0 };
		struct strvec paths = STRVEC_INIT;
		struct strbuf found = STRBUF_INIT;

		mentions_find(&mentions, cases[i][0], strlen(cases[i][0]));
		mentions_resolve(&mentions, &tracked, &paths);
		strvec_join(&paths, ' ', &found);
		if (strcmp(found.buf, cases[i][1]))
			fail_msg("'%s' names '%s'", cases[i][0], found.buf);
		strbuf_release(&found);
		strvec_release(&paths);
		mentions_release(&mentions);
	}
	strvec_release(&tracked);
}

static void files_are_known_by_their_paths(void **state UNUSED)
{
	static const struct {
		const char *path;
		enum file_kind kind;
	} cases[] = {
		{ "lib/lock.c", FILE_SOURCE },
		{ "src/changes.py", FILE_SOURCE },
		{ "src/latest.c", FILE_SOURCE },
		{ "CMakeLists.txt", FILE_BUILD },
		{ "n", FILE_SOURCE },
		{ "include/uv.h", FILE_HEADER },
		{ "t/t0001-init.sh", FILE_TEST },
		{ "parser/table_test.go", FILE_TEST },
		{ "testutil/compare.go", FILE_TEST },
		{ "src/app.spec.ts", FILE_TEST },
		{ "Documentation/conf.py", FILE_OTHER },
		{ "NEWS", FILE_OTHER },
		{ "api/api.pb.go", FILE_OTHER },
		{ "package-lock.json", FILE_OTHER },
		{ "ip.8", FILE_OTHER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (file_kind_of(cases[i].path) != cases[i].kind)
			fail_msg("'%s' is of kind %d", cases[i].path,
				 (int)file_kind_of(cases[i].path));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(failures_name_tracked_files),
		cmocka_unit_test(files_are_known_by_their_paths),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
