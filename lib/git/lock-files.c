#include "base/compat.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "git/lock-files.h"

/* In the git directory. Its time says since when git could lock. */
#define MARKER "bisectx-changing-refs"

/* Git takes its locks within this time of starting. */
#define LOCKING_SECONDS 5

/* The files in `dir` whose names start with `prefix`. */
static const struct place {
	const char *dir, *prefix;
	bool common; /* to all work trees */
	bool for_marks;
} places[] = {
	{ ".", "BISECT_", false, true },
	{ "refs/bisect", "", false, true },
	{ "reftable", "", false, true },
	{ "reftable", "", true, true },
	{ ".", "packed-refs.", true, true },
	{ ".", "", false, false },
	{ "refs", "stash.", true, false },
	{ "refs/autostash", "bisectx-", true, false },
};

struct victim {
	const char *git_dir, *common_dir;
	struct timespec start;
	time_t last_word;
	bool marks_only;
	double alive_until; /* by when it is done, if it has outlived us */
};

static bool is_left_by(const struct victim *git, const char *path)
{
	struct stat st;

	do {
		if (lstat(path, &st) < 0)
			return false;
	} while (clock_now() < git->alive_until && poll(NULL, 0, 10) < 1);
	return !time_is_before(&st.st_mtim, &git->start) &&
	       st.st_mtime <= git->last_word + LOCKING_SECONDS;
}

static void clear_place(const struct victim *git, const struct place *place)
{
	char *dir = path_join(place->common ? git->common_dir : git->git_dir,
			      place->dir);
	struct strvec names = STRVEC_INIT;

	(void)dir_list(dir, &names);
	for (size_t i = 0; i < names.nr; i++) {
		const char *name = names.v[i];
		char *path = path_join(dir, name);

		if (after_prefix(name, place->prefix) &&
		    (has_suffix(name, ".lock") ||
		     !strcmp(name, "packed-refs.new")) &&
		    is_left_by(git, path) && unlink(path) < 0)
			warning_errno("cannot remove '%s'", path);
		free(path);
	}
	strvec_release(&names);
	free(dir);
}

static void clear_places(const struct victim *git)
{
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (places[i].for_marks || !git->marks_only)
			clear_place(git, &places[i]);
	}
}

void locks_remove(const char *git_dir, const char *common_dir,
		  const struct timespec *start, time_t last_word)
{
	const struct victim git = { git_dir, common_dir, *start, last_word };

	clear_places(&git);
}

int locks_expect(const struct repo *repo)
{
	char *marker = repo_git_path(repo, MARKER);
	int ret = file_write(marker, "", 0, 0666);

	if (ret < 0)
		error_errno("cannot write '%s'", marker);
	free(marker);
	return ret;
}

static void settle(const struct repo *repo, bool killed, double alive_until)
{
	char *marker = repo_git_path(repo, MARKER);
	struct stat st;

	if (killed && !stat(marker, &st)) {
		const struct victim git = { repo->git_dir, repo->common_dir,
					    st.st_mtim,	   st.st_mtime,
					    true,	   alive_until };

		clear_places(&git);
	}
	(void)unlink(marker);
	free(marker);
}

void locks_settle(const struct repo *repo, int status)
{
	/* "git bisect" may be a script, which passes its helper's death on. */
	settle(repo, status == EXIT_SIGNAL(SIGKILL), 0);
}

void locks_recover(const struct repo *repo)
{
	settle(repo, true, clock_now() + 1);
}
