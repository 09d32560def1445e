#include "base/compat.h"
#include "base/file.h"
#include "store/worker-request.h"

const struct member test_request_members[] = {
	MEMBER("hunted", struct test_request, hunted, MEMBER_STRINGS),
	MEMBER("selected", struct test_request, selected, MEMBER_STRINGS),
	MEMBER("runner", struct test_request, runner, MEMBER_STRING),
	MEMBER("stage", struct test_request, stage, MEMBER_STRING),
	MEMBER_END,
};

struct test_request test_request_of(const struct search_journal *journal,
				    const struct probe_start *start)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	struct test_request tests = { .hunted = hunted->names,
				      .selected = start->selected };

	if (hunted->witness) {
		const struct probe_entry *witness =
			&journal->probe[hunted->witness - 1];

		tests.runner = witness->result.tests.runner;
		tests.stage = witness->result.tests.last_stage;
	}
	return tests;
}

static const struct member worker_request_members[] = {
	MEMBER("top", struct worker_request, top, MEMBER_STRING),
	MEMBER("state_dir", struct worker_request, state_dir, MEMBER_STRING),
	MEMBER("checks_out", struct worker_request, checks_out, MEMBER_BOOL),
	MEMBER("log_dir", struct worker_request, log_dir, MEMBER_STRING),
	MEMBER("copy_dir", struct worker_request, copy_dir, MEMBER_STRING),
	MEMBER("worker", struct worker_request, worker, MEMBER_COUNT),
	MEMBER("verbose", struct worker_request, verbose, MEMBER_BOOL),
	MEMBER("no_hooks", struct worker_request, no_hooks, MEMBER_BOOL),
	MEMBER("no_cache", struct worker_request, no_cache, MEMBER_BOOL),
	MEMBER("launched", struct worker_request, launched, MEMBER_BOOL),
	MEMBER("script_path", struct worker_request, script_path,
	       MEMBER_STRING),
	MEMBER("script_tracked", struct worker_request, script_tracked,
	       MEMBER_BOOL),
	MEMBER("rev_names", struct worker_request, rev_names, MEMBER_STRINGS),
	MEMBER("rev_oids", struct worker_request, rev_oids, MEMBER_OIDS),
	MEMBER("serial", struct worker_request, serial, MEMBER_COUNT),
	MEMBER("commit", struct worker_request, commit, MEMBER_OID),
	MEMBER("fresh", struct worker_request, fresh, MEMBER_BOOL),
	MEMBER("modified", struct worker_request, modified, MEMBER_BOOL),
	MEMBER("judges_picks", struct worker_request, judges_picks,
	       MEMBER_BOOL),
	MEMBER("only_build", struct worker_request, only_build, MEMBER_BOOL),
	MEMBER("input", struct worker_request, input, MEMBER_STRING),
	MEMBER("carry_from", struct worker_request, carry.from, MEMBER_OIDS),
	MEMBER("carry_against", struct worker_request, carry.against,
	       MEMBER_OIDS),
	MEMBER("carry", struct worker_request, carry.paths, MEMBER_STRINGS),
	MEMBER_NAMED("user_files", struct worker_request, user_files,
		     user_files_names),
	MEMBER("retries", struct worker_request, builds.retries, MEMBER_BOOL),
	MEMBER("by_file", struct worker_request, builds.by_file, MEMBER_BOOL),
	MEMBER("cured", struct worker_request, builds.needed_rebuild,
	       MEMBER_BOOL),
	MEMBER("failures", struct worker_request, builds.failures,
	       MEMBER_STRINGS),
	MEMBER("picks", struct worker_request, picks, MEMBER_OIDS),
	MEMBER_END,
};

int worker_request_write(const char *path, const struct worker_request *request)
{
	struct journal journal;
	int ret;

	journal_init(&journal, path);
	ret = journal_put(&journal, "recipe", search_recipe_members,
			  &request->recipe);
	if (!ret)
		ret = journal_put(&journal, "tests", test_request_members,
				  &request->tests);
	if (!ret)
		ret = journal_put(&journal, "errand", worker_request_members,
				  request);
	journal_release(&journal);
	return ret;
}

static int read_file(const char *path, journal_fn *fn, void *data)
{
	struct journal file;
	int ret;

	journal_init(&file, path);
	ret = journal_read(&file, fn, data);
	journal_release(&file);
	return ret;
}

static int take_record(const struct record *record, void *data)
{
	struct worker_request *request = data;

	if (record_is(record, "recipe"))
		return record_take(record, search_recipe_members,
				   &request->recipe);
	if (record_is(record, "tests"))
		return record_take(record, test_request_members,
				   &request->tests);
	return record_take(record, worker_request_members, request);
}

int worker_request_read(const char *path, struct worker_request *request)
{
	if (read_file(path, take_record, request) < 0)
		return -1;
	if (request->top && request->state_dir && request->log_dir &&
	    request->rev_names.nr == request->rev_oids.nr)
		return 0;
	error("there is no worker request at '%s'", path);
	hint("every node must see the repository at the same path");
	return -1;
}

void worker_request_release(struct worker_request *request)
{
	members_release(search_recipe_members, &request->recipe);
	members_release(test_request_members, &request->tests);
	members_release(worker_request_members, request);
}

void worker_request_format_repeat(struct strbuf *line, uint64_t serial,
				  const struct test_request *tests)
{
	struct record record;

	record_init(&record, "repeat");
	record_add_owned(&record, "serial", xstrfmt("%" PRIu64, serial));
	record_put(&record, test_request_members, tests);
	record_format(&record, line);
	record_release(&record);
}

int worker_request_take_repeat(struct worker_request *request,
			       const struct strbuf *line)
{
	struct record record;
	int ret;

	if (record_parse(&record, line->buf, line->len) < 0)
		return -1;
	members_release(test_request_members, &request->tests);
	ret = record_take(&record, test_request_members, &request->tests);
	if (!ret)
		ret = record_take(&record, worker_request_members, request);
	record_release(&record);
	return ret;
}

static const struct member question_members[] = {
	MEMBER("attended", struct question, attended, MEMBER_BOOL),
	MEMBER("may_undo", struct question, may_undo, MEMBER_BOOL),
	MEMBER("heading", struct question, heading, MEMBER_STRING),
	MEMBER("name", struct question, name, MEMBER_STRING),
	MEMBER("term_good", struct question, term_good, MEMBER_STRING),
	MEMBER("term_bad", struct question, term_bad, MEMBER_STRING),
	MEMBER_END,
};

int question_write(const struct question *question, const char *dir)
{
	struct journal file;
	int ret;

	journal_init(&file, tempfmt("%s/question", dir));
	ret = path_remove(file.path) < 0 ?
		      error_errno("cannot remove '%s'", file.path) :
		      journal_put(&file, "question", question_members,
				  question);
	journal_release(&file);
	return ret;
}

static int take_question(const struct record *record, void *question)
{
	return record_take(record, question_members, question);
}

int question_read(struct question *question, const char *dir)
{
	question_release(question);
	return read_file(path_temp(dir, "question"), take_question, question);
}

void question_release(struct question *question)
{
	members_release(question_members, question);
	memset(question, 0, sizeof(*question));
}

char *worker_request_dir(const char *state_dir)
{
	return path_join(state_dir, "errands");
}

char *request_path(const char *dir, uint64_t serial)
{
	return xstrfmt("%s/%" PRIu64, dir, serial);
}

char *worker_request_record_path(const char *dir, uint64_t serial)
{
	return xstrfmt("%s/%" PRIu64 ".record", dir, serial);
}
