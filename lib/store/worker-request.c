#include "base/compat.h"
#include "base/file.h"
#include "store/worker-request.h"

const struct member test_request_members[] = {
	MEMBER("hunted", test_request, hunted, STRINGS),
	MEMBER("selected", test_request, selected, STRINGS),
	MEMBER("runner", test_request, runner, STRING),
	MEMBER("stage", test_request, stage, STRING),
	MEMBER_END,
};

const struct member probe_request_members[] = {
	MEMBER("commit", probe_request, commit, OID),
	MEMBER("serial", probe_request, serial, COUNT),
	MEMBER("fresh", probe_request, fresh, BOOL),
	MEMBER("retries", probe_request, builds.retries, BOOL),
	MEMBER("by_file", probe_request, builds.by_file, BOOL),
	MEMBER("needed_rebuild", probe_request, builds.needed_rebuild, BOOL),
	MEMBER("failures", probe_request, builds.failures, STRINGS),
	MEMBER("modified", probe_request, modified, BOOL),
	MEMBER("picks", probe_request, picks, OIDS),
	MEMBER("carry", probe_request, carry.paths, STRINGS),
	MEMBER("from", probe_request, carry.from, OIDS),
	MEMBER("against", probe_request, carry.against, OIDS),
	MEMBER_NAMED("user_files", probe_request, user_files, user_files_names),
	MEMBER("only_build", probe_request, only_build, BOOL),
	MEMBER("is_trial", probe_request, is_trial, BOOL),
	MEMBER("judges_picks", probe_request, judges_picks, BOOL),
	MEMBER("input", probe_request, input, STRING),
	MEMBER("hunted", probe_request, tests.hunted, STRINGS),
	MEMBER("selected", probe_request, tests.selected, STRINGS),
	MEMBER("runner", probe_request, tests.runner, STRING),
	MEMBER("stage", probe_request, tests.stage, STRING),
	MEMBER("attended", probe_request, question.attended, BOOL),
	MEMBER("may_undo", probe_request, question.may_undo, BOOL),
	MEMBER("heading", probe_request, question.heading, STRING),
	MEMBER("name", probe_request, question.name, STRING),
	MEMBER("term_good", probe_request, question.term_good, STRING),
	MEMBER("term_bad", probe_request, question.term_bad, STRING),
	MEMBER_END,
};

static const struct member worker_request_members[] = {
	MEMBER("top", worker_request, top, STRING),
	MEMBER("state_dir", worker_request, state_dir, STRING),
	MEMBER("checks_out", worker_request, checks_out, BOOL),
	MEMBER("log_dir", worker_request, log_dir, STRING),
	MEMBER("copy_dir", worker_request, copy_dir, STRING),
	MEMBER("worker", worker_request, worker, COUNT),
	MEMBER("verbose", worker_request, verbose, BOOL),
	MEMBER("no_hooks", worker_request, no_hooks, BOOL),
	MEMBER("no_cache", worker_request, no_cache, BOOL),
	MEMBER("launched", worker_request, launched, BOOL),
	MEMBER("script_path", worker_request, script_path, STRING),
	MEMBER("script_tracked", worker_request, script_tracked, BOOL),
	MEMBER("rev_names", worker_request, rev_names, STRINGS),
	MEMBER("rev_oids", worker_request, rev_oids, OIDS),
	MEMBER_END,
};

void probe_request_release(struct probe_request *request)
{
	members_release(probe_request_members, request);
	memset(request, 0, sizeof(*request));
}

int worker_request_write(const char *path, const struct worker_request *request)
{
	struct strbuf text = STRBUF_INIT;
	int ret = 0;

	members_format(&text, "worker", worker_request_members, request);
	members_format(&text, "recipe", search_recipe_members,
		       &request->recipe);
	members_format(&text, "probe", probe_request_members, &request->probe);
	if (file_write(path, text.buf, text.len, 0666) < 0)
		ret = error_errno("cannot write '%s'", path);
	strbuf_release(&text);
	return ret;
}

int worker_request_read(const char *path, struct worker_request *request)
{
	struct strbuf *text = strbuf_temp();
	struct strvec lines = STRVEC_INIT;
	bool is_whole;

	if (!file_read(path, text))
		strvec_split(&lines, text->buf, text->len, '\n');
	is_whole = lines.nr == 3 &&
		   !members_parse(lines.v[0], "worker", worker_request_members,
				  request) &&
		   !members_parse(lines.v[1], "recipe", search_recipe_members,
				  &request->recipe) &&
		   !members_parse(lines.v[2], "probe", probe_request_members,
				  &request->probe);
	strvec_release(&lines);
	if (is_whole && request->top && request->state_dir &&
	    request->log_dir && request->rev_names.nr == request->rev_oids.nr)
		return 0;
	error("there is no worker request at '%s'", path);
	hint("every node must see the repository at the same path");
	return -1;
}

void worker_request_release(struct worker_request *request)
{
	members_release(search_recipe_members, &request->recipe);
	members_release(worker_request_members, request);
	probe_request_release(&request->probe);
}

char *worker_request_dir(const char *state_dir)
{
	return path_join(state_dir, "errands");
}

const char *worker_record_path(const char *dir, uint64_t serial)
{
	return tempfmt("%s/%" PRIu64 ".record", dir, serial);
}
