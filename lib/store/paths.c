#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "store/paths.h"

/* After the number of a past search of versions. */
#define VERSIONS_SUFFIX ".versions"

char *state_dir_path(const struct repo *repo)
{
	return repo_git_path(repo, "bisectx");
}

char *journal_path(const char *state_dir)
{
	return path_join(state_dir, "journal");
}

char *versions_state_dir(const char *state_dir)
{
	return path_join(state_dir, "versions");
}

bool versions_are_open(const char *state_dir)
{
	char *dir = versions_state_dir(state_dir), *path = journal_path(dir);
	bool open = path_exists(path);

	free(path);
	free(dir);
	return open;
}

char *kept_list_path(const char *versions_dir)
{
	return path_join(versions_dir, "list");
}

char *recipe_copy_dir(const char *state_dir)
{
	return path_join(state_dir, "recipe");
}

const char *saved_runs_path(const char *state_dir)
{
	return tempfmt("%s/memo", state_dir);
}

int saved_runs_remove(const char *state_dir)
{
	if (path_remove(saved_runs_path(state_dir)) < 0)
		return error_errno("cannot remove '%s'",
				   saved_runs_path(state_dir));
	return 0;
}

size_t past_journal_number(const char *path)
{
	return strtoul(path_basename(path), NULL, 10);
}

int list_past_journals(const char *state_dir, bool with_versions,
		       struct strvec *paths)
{
	const char *dir = tempfmt("%s/history", state_dir);
	struct strvec names = STRVEC_INIT;
	int ret = 0;

	if (dir_list(dir, &names) < 0 && errno != ENOENT)
		ret = error_errno("cannot list '%s'", dir);
	for (size_t i = 0; i < names.nr; i++) {
		const char *suffix = names.v[i] +
				     strspn(names.v[i], "0123456789");

		if (!*suffix ||
		    (with_versions && !strcmp(suffix, VERSIONS_SUFFIX)))
			strvec_take(paths, path_join(dir, names.v[i]));
	}
	strvec_release(&names);
	return ret;
}

static int move_to_history(const char *state_dir, struct journal *journal,
			   const char *suffix)
{
	struct strvec paths = STRVEC_INIT;
	int ret = list_past_journals(state_dir, true, &paths);
	size_t last = paths.nr ? past_journal_number(paths.v[paths.nr - 1]) : 0;

	if (!ret)
		ret = journal_move(journal,
				   tempfmt("%s/history/%08zu%s", state_dir,
					   last + 1, suffix));
	strvec_release(&paths);
	return ret;
}

int move_journal_to_history(const char *state_dir, struct journal *journal)
{
	return move_to_history(state_dir, journal, "");
}

int move_versions_to_history(const char *versions_dir, struct journal *journal)
{
	char *state_dir = path_dirname(versions_dir);
	int ret = move_to_history(state_dir, journal, VERSIONS_SUFFIX);

	free(state_dir);
	return ret;
}

void remove_history_drafts(const char *state_dir)
{
	const char *dir = tempfmt("%s/history", state_dir);
	struct strvec paths = STRVEC_INIT;

	if (dir_list_paths(dir, &paths) < 0)
		warning_errno("cannot list '%s'", dir);
	for (size_t i = 0; i < paths.nr; i++) {
		if (has_suffix(paths.v[i], DRAFT_SUFFIX) &&
		    path_remove(paths.v[i]) < 0)
			warning_errno("cannot remove '%s'", paths.v[i]);
	}
	strvec_release(&paths);
}

static const char *part_path(const char *journal, enum report_part part)
{
	return tempfmt("%s.%s.md", journal,
		       part == REPORT_OF_SEARCH ? "report" : "cause");
}

void report_copy_write(const char *journal, enum report_part part,
		       const struct strbuf *text)
{
	const char *path = part_path(journal, part);

	/* A search that was reopened gets its number again. */
	(void)path_remove(part_path(journal, REPORT_OF_CAUSE));
	if (file_write_atomic(path, text->buf, text->len, 0666) < 0)
		warning_errno("cannot write '%s'", path);
}

bool report_copy_read(const char *journal, struct strbuf *text)
{
	if (file_read(part_path(journal, REPORT_OF_SEARCH), text) < 0)
		return false;
	(void)file_read(part_path(journal, REPORT_OF_CAUSE), text);
	return true;
}
