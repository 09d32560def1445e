/*
 * The numbers here are rounded from a fit to the commits that "Fixes:" trailers
 * name in eight projects. t/perf/p5006-weights.sh tries them on any other.
 */

#include "base/compat.h"
#include "base/file.h"
#include "regex/match.h"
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

/* These are matched against a path in lower case. */
static const char test_files[] =
	"(^|/)(testing|selftests|testutils?|testhelpers|testlib|fixtures"
	"|__snapshots__|__mocks__|fuzz|bench|benchmarks)/"
	"|(^|/)(conftest\\.py|pytest\\.ini|pyproject\\.toml|setup\\.cfg"
	"|tox\\.ini|noxfile\\.py|\\.rspec)$"
	"|(^|[/.])(jest|vitest|mocharc|karma|phpunit|nextest)(\\.[^/]*)?$";
static const char build_files[] =
	"(^|/)(gnumakefile|makefile(\\.am|\\.in)?|cmakelists\\.txt|meson\\.build"
	"|configure\\.ac|package\\.json|cargo\\.toml|pom\\.xml|rakefile"
	"|setup\\.py|build(\\.bazel|\\.gradle|\\.gradle\\.kts)?)$|\\.(mk|cmake)$";
static const char other_files[] =
	"(^|/)(docs?|documentation|man|po|locales?|examples?|samples?|debian|ci"
	"|\\.github|generated)/|\\.(md|rst|adoc|txt|texi?|html|man|[1-9]|pot?"
	"|png|jpg|gif|svg|pdf|csv|sum|map|snap)$";
static const char other_names[] =
	"^\\.|[.-](readme|news|changelog|changes|authors|maintainers|copying"
	"|license|generated|pb2?|min|lock)([.-]|$)";

static bool matches(const char *pattern, const char *prefix, const char *path)
{
	char *lower = xstrfmt("%s%s", prefix, path);
	bool found;

	for (char *at = lower; *at; at++)
		*at = (char)(*at == '\n' ? ' ' : tolower((unsigned char)*at));
	found = match_text(pattern, lower);
	free(lower);
	return found;
}

/* "README.in" and "a.pb.go" are; "lock.c" and "changes.py" are not. */
static bool has_other_name(const char *name)
{
	bool has_capitals = isupper((unsigned char)name[0]) &&
			    isupper((unsigned char)name[1]);

	return matches(other_names, has_capitals ? "-" : "", name);
}

enum file_kind file_kind_of(const char *path)
{
	if (path_looks_like_test(path) || matches(test_files, "", path))
		return FILE_TEST;
	if (matches(build_files, "", path))
		return FILE_BUILD;
	if (matches(other_files, "", path) ||
	    has_other_name(path_basename(path)))
		return FILE_OTHER;
	return has_suffix(path, ".h") ? FILE_HEADER : FILE_SOURCE;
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
	const char *name = path_basename(path);

	return strchr(name, '.') ? matches("\\.(md|rst|adoc|texi)$", "", name) :
				   has_other_name(name);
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
