#include "base/compat.h"
#include "base/file.h"
#include "store/paths.h"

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

char *recipe_copy_dir(const char *state_dir)
{
	return path_join(state_dir, "recipe");
}

size_t past_journal_number(const char *path)
{
	return strtoul(path_basename(path), NULL, 10);
}

int list_past_journals(const char *state_dir, struct strvec *paths)
{
	char *dir = path_join(state_dir, "history");
	struct strvec names = STRVEC_INIT;
	int ret = 0;

	if (dir_list(dir, &names) < 0 && errno != ENOENT)
		ret = error_errno("cannot list '%s'", dir);
	for (size_t i = 0; i < names.nr; i++) {
		if (!names.v[i][strspn(names.v[i], "0123456789")])
			strvec_take(paths, path_join(dir, names.v[i]));
	}
	strvec_release(&names);
	free(dir);
	return ret;
}

int move_journal_to_history(const char *state_dir, struct journal *journal)
{
	struct strvec paths = STRVEC_INIT;
	int ret = list_past_journals(state_dir, &paths);

	if (!ret) {
		size_t last =
			paths.nr ? past_journal_number(paths.v[paths.nr - 1]) :
				   0;
		char *path = xstrfmt("%s/history/%08zu", state_dir, last + 1);

		ret = journal_move(journal, path);
		free(path);
	}
	strvec_release(&paths);
	return ret;
}
