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

void repo_free(struct repo **repo)
{
	if (*repo)
		repo_release(*repo);
	free(*repo);
	*repo = NULL;
}

char *state_dir_find(struct repo **repo, bool anywhere)
{
	int ret;
	char *dir;

	*repo = xcalloc(1, sizeof(**repo));
	ret = anywhere ? repo_open(*repo, NULL) : repo_require(*repo, NULL);
	if (!ret)
		return state_dir_path(*repo);
	repo_free(repo);
	dir = ret < 0 ? NULL : path_absolute(STATE_OUTSIDE_REPO);
	if (ret > 0 && !dir)
		error_errno("cannot name the current directory");
	return dir;
}

char *kept_list_path(const char *versions_dir)
{
	return path_join(versions_dir, "list");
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

size_t next_journal_number(const struct strvec *past)
{
	return past->nr ? past_journal_number(past->v[past->nr - 1]) + 1 : 1;
}

int move_journal_to_history(const char *state_dir, struct journal *journal,
			    bool of_versions)
{
	char *dir = of_versions ? path_dirname(state_dir) : xstrdup(state_dir);
	struct strvec past = STRVEC_INIT;
	int ret = list_past_journals(dir, true, &past);

	if (!ret)
		ret = journal_move(journal,
				   tempfmt("%s/history/%08zu%s", dir,
					   next_journal_number(&past),
					   of_versions ? VERSIONS_SUFFIX : ""));
	strvec_release(&past);
	free(dir);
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

bool report_may_replace(const char *path, const char *signature)
{
	struct strbuf text = STRBUF_INIT;
	struct stat st;
	bool ours =
		lstat(path, &st) < 0 ||
		(S_ISREG(st.st_mode) && !file_read(path, &text) &&
		 (!text.len ||
		  (*signature == '\n' ? strstr(text.buf, signature) :
					after_prefix(text.buf, signature))));

	strbuf_release(&text);
	return ours;
}
