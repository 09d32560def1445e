/*
 * The numbers here are rounded from a fit to the commits that "Fixes:" trailers
 * name in eight projects. t/perf/p5006-weights.sh tries them on any other.
 */

#include "base/compat.h"
#include "base/file.h"
#include "store/line-gist.h"
#include "base/text.h"
#include "judge/file-kind.h"

/* What a line counts for, by its file, and if it is deleted. */
static const double line_worth[] = {
	[FILE_SOURCE] = 1,     [FILE_HEADER] = 1.0 / 8, [FILE_BUILD] = 1,
	[FILE_TEST] = 1.0 / 8, [FILE_OTHER] = 1.0 / 16,
};
#define DELETED_WORTH (1.0 / 16)

/* The lines that we assume where git cannot count them. */
#define UNCOUNTED_LINES 10
#define SUBMODULE_LINES 200

/* The size grows more slowly than the lines, and hardly at all past a limit. */
#define EXPONENT 0.75
#define MOST_LINES 2000

/* Each list starts and ends with a space. */
static const char test_directories[] =
	" testing selftests testutil testutils testhelpers testlib fixtures"
	" __snapshots__ __mocks__ fuzz bench benchmarks ";
static const char test_settings[] =
	" conftest.py pytest.ini pyproject.toml setup.cfg tox.ini noxfile.py"
	" .rspec ";
static const char test_runners[] =
	" jest vitest mocharc karma phpunit nextest ";
static const char build_files[] =
	" makefile gnumakefile makefile.am makefile.in cmakelists.txt meson.build"
	" configure.ac package.json cargo.toml build build.bazel build.gradle"
	" build.gradle.kts pom.xml rakefile setup.py ";
static const char build_extensions[] = " mk cmake ";
static const char other_directories[] =
	" doc docs documentation man po locale locales example examples sample"
	" samples debian ci .github generated ";
static const char other_words[] =
	" readme news changelog changes authors maintainers copying license"
	" generated pb pb2 min lock ";
static const char other_extensions[] =
	" md rst adoc txt texi tex html man 1 2 3 4 5 6 7 8 9 po pot png jpg gif"
	" svg pdf csv sum map snap ";

/* Whether the list has one of the pieces of text between `separators`. */
static bool has_listed_piece(const char *list, const char *text, size_t len,
			     const char *separators)
{
	for (size_t at = 0, piece; at < len; at += piece + 1) {
		piece = strcspn(text + at, separators);
		if (text_list_has_icase(list, text + at, piece))
			return true;
	}
	return false;
}

/* "README.in" and "a.pb.go" are; "lock.c" and "changes.py" are not. */
static bool has_other_name(const char *name, const char *extension)
{
	size_t first = isupper((unsigned char)name[0]) &&
				       isupper((unsigned char)name[1]) ?
			       0 :
			       strcspn(name, ".-");

	if (*name == '.' || has_listed_piece(other_words, name + first,
					     strlen(name + first), ".-"))
		return true;
	return text_list_has_icase(other_extensions, extension,
				   strlen(extension));
}

enum file_kind file_kind_of(const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');
	const char *extension = dot ? dot + 1 : "";
	size_t leading = (size_t)(name - path);

	if (path_looks_like_test(path) ||
	    has_listed_piece(test_directories, path, leading, "/") ||
	    text_list_has_icase(test_settings, name, strlen(name)) ||
	    has_listed_piece(test_runners, name, strlen(name), "."))
		return FILE_TEST;
	if (text_list_has_icase(build_files, name, strlen(name)) ||
	    text_list_has_icase(build_extensions, extension, strlen(extension)))
		return FILE_BUILD;
	if (has_listed_piece(other_directories, path, leading, "/") ||
	    has_other_name(name, extension))
		return FILE_OTHER;
	return strcmp(extension, "h") ? FILE_SOURCE : FILE_HEADER;
}

bool file_may_hold_tests(const char *path)
{
	return has_suffix(path, ".rs") && file_kind_of(path) == FILE_SOURCE;
}

/* The first module that is built only for tests, and is written out there. */
struct tests_span file_find_tests(const struct strbuf *text)
{
	static const char start[] = "\n#[cfg(test)]";

	for (const char *at = text->buf; (at = strstr(at, start)); at++) {
		const char *item = at + strlen(start), *end;

		item += strspn(item, " \r\n");
		end = strstr(item, "\n}");
		if (!after_prefix(item, "mod ") || !end ||
		    item[strcspn(item, "{;")] != '{')
			continue;
		end += strlen("\n}");
		end += after_prefix(end, "\r\n") ? 2 : *end == '\n';
		return (struct tests_span){ (size_t)(at - text->buf),
					    (size_t)(end - at) };
	}
	return (struct tests_span){ text->len, 0 };
}

bool file_is_prose(const char *path)
{
	const char *name = path_basename(path), *dot = strrchr(name, '.');

	return dot ? text_list_has_icase(" md rst adoc texi ", dot + 1,
					 strlen(dot + 1)) :
		     has_other_name(name, "");
}

static double lines_of(const struct changed_file *file)
{
	if (!file->counted)
		return file->submodule ? SUBMODULE_LINES : UNCOUNTED_LINES;
	return (double)file->added + DELETED_WORTH * (double)file->deleted;
}

double commit_size(const struct changed_file *files, size_t nr)
{
	double lines = 0;

	for (size_t i = 0; i < nr; i++)
		lines += line_worth[file_kind_of(files[i].path)] *
			 lines_of(&files[i]);
	return pow(lines / (1 + lines / MOST_LINES), EXPONENT);
}
