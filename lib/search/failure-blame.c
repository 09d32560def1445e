#include "base/compat.h"
#include "search/failure-blame.h"
#include "git/commit-files.h"

/* Each file takes a process, and the later frames of a trace say little. */
#define MOST_FILES 4
#define MOST_LINES 8
#define MOST_MENTIONS 200

static void list_lines(const struct mentions *mentions,
		       const struct strvec *paths, const char *path,
		       struct numbers *lines)
{
	for (size_t i = 0;
	     i < mentions->nr && i < MOST_MENTIONS && lines->nr < MOST_LINES;
	     i++) {
		const struct mentions one = { .v = &mentions->v[i], .nr = 1 };
		struct strvec meant = STRVEC_INIT;

		if (one.v->line)
			mentions_resolve(&one, paths, &meant);
		if (strvec_contains(&meant, path))
			numbers_push(lines, (double)one.v->line);
		strvec_release(&meant);
	}
}

int failure_blame(const struct repo *repo, const struct search_journal *journal,
		  const struct mentions *mentions,
		  struct search_suspects *named)
{
	const struct oid *failing =
		&journal->probe[named->serial - 1].start.commit;
	int ret = 0;

	for (size_t i = 0; !ret && i < named->paths.nr && i < MOST_FILES; i++) {
		const char *path = named->paths.v[i];
		struct numbers lines = { .nr = 0 };

		list_lines(mentions, &named->paths, path, &lines);
		if (lines.nr)
			ret = commits_blame(repo, failing, &journal->ends.good,
					    journal->start.first_parent, path,
					    &lines, &named->blamed);
		free(lines.v);
	}
	return ret;
}
