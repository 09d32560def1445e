#include "base/compat.h"
#include "base/file.h"
#include "git/bisection.h"
#include "judge/verdict.h"
#include "report/status.h"
#include "store/lock.h"
#include "store/paths.h"

void search_reader_open(struct search_reader *reader)
{
	memset(reader, 0, sizeof(*reader));
	reader->state_dir = state_dir_find(&reader->repo,
					   path_exists(STATE_OUTSIDE_REPO));
}

void search_reader_release(struct search_reader *reader)
{
	search_journal_release(&reader->journal);
	strvec_release(&reader->past);
	repo_free(&reader->repo);
	free(reader->state_dir);
	free(reader->path);
}

static void read_journal(struct search_reader *reader, const char *path)
{
	struct search_journal *journal = &reader->journal;

	xstrset(&reader->path, path);
	search_journal_release(journal);
	reader->holder = 0;
	reader->state = STATE_UNREADABLE;
	if (search_journal_open(journal, reader->path) < 0)
		return;
	reader->state = journal->started ? STATE_OVER : STATE_NONE;
	judge_journal(journal);
}

static int detect_reset(struct search_reader *reader)
{
	struct search_journal *journal = &reader->journal;
	struct bisection bisection = { .open = false };
	int ret = bisection_read(reader->repo, &bisection);

	if (!ret && !bisection_is(&bisection, journal->start.identity)) {
		reader->state = STATE_RESET;
		search_result_release(&journal->result);
		journal->result.outcome = OUTCOME_ABANDONED;
	}
	bisection_release(&bisection);
	return ret;
}

/* A command may start or end while we read, so the lock is checked twice. */
static int read_open(struct search_reader *reader, const char *state_dir)
{
	const struct search_journal *journal = &reader->journal;
	pid_t holder;
	bool held = lock_is_held(state_dir, &holder);

	read_journal(reader, path_temp(state_dir, JOURNAL_NAME));
	if (reader->state != STATE_OVER || search_journal_is_over(journal))
		return 0;
	if (journal->result.outcome == OUTCOME_OPEN &&
	    (held || lock_is_held(state_dir, &holder))) {
		reader->state = STATE_RUNNING;
		reader->holder = holder;
		return 0;
	}
	reader->state = STATE_STOPPED;
	if (journal->start.kind != SEARCH_BISECT || !reader->repo)
		return 0;
	return detect_reset(reader);
}

/* First come the open search of versions, and the open one of commits. */
int search_reader_next(struct search_reader *reader)
{
	const size_t open_nr = 2, step = reader->visited++;
	const char *dir = reader->state_dir;
	struct strvec *past = &reader->past;
	int ret = 0;

	/* An open search may have ended since the list was made. */
	if (step <= open_nr) {
		strvec_release(past);
		if (!dir || list_past_journals(dir, true, past) < 0)
			return -1;
	}
	if (step >= open_nr + past->nr)
		return 0;

	reader->is_past = step >= open_nr;
	if (reader->is_past) {
		read_journal(reader, past->v[past->nr - 1 - (step - open_nr)]);
		reader->number = past_journal_number(reader->path);
	} else {
		char *versions = path_join(dir, VERSIONS_NAME);

		reader->number = next_journal_number(past);
		if (!step && path_exists(path_temp(dir, JOURNAL_NAME)))
			reader->number++;
		ret = read_open(reader, step ? dir : versions);
		free(versions);
	}
	if (ret < 0)
		return -1;
	return reader->state == STATE_NONE ? search_reader_next(reader) : 1;
}
