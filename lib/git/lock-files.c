#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/lock-files.h"

/* This file is in the git directory while git runs. Its mtime is the start. */
#define MARKER "bisectx-changing-refs"

/* Git takes its locks within this time of starting. */
#define LOCKING_SECONDS 5

/* For a git that lives, such as an editor's, to release a lock. */
#define WATCH_SECONDS 1

/* What a git may lock. */
enum lock_kind {
	LOCKS_MARKS = 1,
	LOCKS_REFS = 2, /* HEAD, the stash and the like */
	LOCKS_INDEX = 4,
};

/* Where git puts locks: the files in `dir` whose names start with `prefix`. */
static const struct place {
	const char *dir, *prefix;
	bool common; /* to all work trees */
	unsigned kinds;
} places[] = {
	{ ".", "BISECT_", false, LOCKS_MARKS },
	{ "refs/bisect", "", false, LOCKS_MARKS },
	{ "reftable", "", false, LOCKS_MARKS | LOCKS_REFS },
	{ "reftable", "", true, LOCKS_MARKS | LOCKS_REFS },
	{ ".", "packed-refs.", true, LOCKS_MARKS | LOCKS_REFS },
	{ ".", "index.", false, LOCKS_INDEX },
	{ ".", "HEAD.", false, LOCKS_REFS },
	{ ".", "AUTO_MERGE.", false, LOCKS_REFS },
	{ ".", "MERGE_", false, LOCKS_REFS },
	{ "refs", "stash.", true, LOCKS_REFS },
	{ "refs/autostash", "bisectx-", true, LOCKS_REFS },
};

/* The commands that we run in a work tree. Any other takes none of those. */
static const struct {
	const char *command;
	unsigned kinds;
} lockers[] = {
	{ "add", LOCKS_INDEX },
	{ "checkout", LOCKS_INDEX | LOCKS_REFS },
	{ "checkout-index", LOCKS_INDEX },
	{ "read-tree", LOCKS_INDEX },
	{ "stash", LOCKS_REFS },
	{ "symbolic-ref", LOCKS_REFS },
	{ "update-index", LOCKS_INDEX },
	{ "update-ref", LOCKS_REFS },
};

struct killed_git {
	const char *git_dir, *common_dir;
	struct timespec start;
	time_t last_seen;
	unsigned kinds;
	double alive_until; /* wait until then for it to unlock */
};

/* A git locks the index once. A lock on the new index is somebody else's. */
static bool has_written_index(const struct killed_git *git)
{
	struct stat st;

	return !lstat(tempfmt("%s/index", git->git_dir), &st) &&
	       time_is_before(&git->start, &st.st_mtim);
}

static bool is_left_by(const struct killed_git *git, const char *path)
{
	struct stat st;

	do {
		if (lstat(path, &st) < 0 ||
		    time_is_before(&st.st_mtim, &git->start) ||
		    st.st_mtime > git->last_seen + LOCKING_SECONDS)
			return false;
	} while (clock_now() < git->alive_until && poll(NULL, 0, 10) < 1);
	return true;
}

static void clear_place(const struct killed_git *git, const struct place *place)
{
	struct strvec paths = STRVEC_INIT;

	(void)dir_list_paths(
		tempfmt("%s/%s", place->common ? git->common_dir : git->git_dir,
			place->dir),
		&paths);
	for (size_t i = 0; i < paths.nr; i++) {
		const char *path = paths.v[i], *name = path_basename(path);

		if (after_prefix(name, place->prefix) &&
		    (has_suffix(name, ".lock") ||
		     !strcmp(name, "packed-refs.new")) &&
		    is_left_by(git, path) && unlink(path) < 0)
			warning_errno("cannot remove '%s'", path);
	}
	strvec_release(&paths);
}

static void clear_places(const struct killed_git *git)
{
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (places[i].kinds & git->kinds)
			clear_place(git, &places[i]);
	}
}

void locks_remove(const char *git_dir, const char *common_dir,
		  const char *command, const struct timespec *start,
		  time_t last_seen)
{
	struct killed_git git = { git_dir, common_dir, *start, last_seen };

	for (size_t i = 0; i < ARRAY_SIZE(lockers); i++) {
		if (!strcmp(lockers[i].command, command))
			git.kinds = lockers[i].kinds;
	}
	if (has_written_index(&git))
		git.kinds &= ~(unsigned)LOCKS_INDEX;
	git.alive_until = clock_now() + WATCH_SECONDS;
	clear_places(&git);
}

static int write_marker(const struct repo *repo, const char *text)
{
	const char *marker = tempfmt("%s/" MARKER, repo->git_dir);

	if (file_write(marker, text, strlen(text), 0666) < 0)
		return error_errno("cannot write '%s'", marker);
	return 0;
}

int locks_begin(const struct repo *repo)
{
	return write_marker(repo, "");
}

int locks_record_pid(const struct process *git, void *repo)
{
	return write_marker(repo, tempfmt("%ld\n", (long)git->pid));
}

/* Wait for the git that the marker names, which may have outlived us. */
static void wait_for_git(const char *marker, time_t started)
{
	double deadline = clock_now() + LOCKING_SECONDS;
	struct strbuf text = STRBUF_INIT;
	pid_t pid = 0;

	if (!file_read(marker, &text) && has_suffix(text.buf, "\n"))
		pid = (pid_t)strtol(text.buf, NULL, 10);
	while (pid > 1 && !kill(pid, 0) && clock_now() < deadline &&
	       time(NULL) <= started + LOCKING_SECONDS)
		(void)poll(NULL, 0, 10);
	strbuf_release(&text);
}

static void remove_marker(const struct repo *repo, bool killed,
			  double alive_until)
{
	char *marker = repo_git_path(repo, MARKER);
	struct stat st;

	if (killed && !stat(marker, &st)) {
		const struct killed_git git = { repo->git_dir, repo->common_dir,
						st.st_mtim,    st.st_mtime,
						LOCKS_MARKS,   alive_until };

		wait_for_git(marker, st.st_mtime);
		clear_places(&git);
	}
	(void)unlink(marker);
	free(marker);
}

void locks_end(const struct repo *repo, int status)
{
	/* As a script, "git bisect" exits with 137 if its helper is killed. */
	remove_marker(repo, status == EXIT_SIGNAL(SIGKILL), 0);
}

void locks_recover(const struct repo *repo)
{
	remove_marker(repo, true, clock_now() + WATCH_SECONDS);
}
