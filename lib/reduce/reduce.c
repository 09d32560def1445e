#include "base/compat.h"
#include "base/file.h"
#include "git/commit.h"
#include "reduce/input.h"
#include "reduce/reduce.h"
#include "session/recipe-setup.h"
#include "pool/start.h"
#include "store/paths.h"
#include "worktree/edit.h"

#define BLOCK_BYTES ((size_t)64 << 10)

struct reduce {
	struct session *session;
	const struct reduce_options *options;
	struct reduce_input input;
	struct pool pool;
	struct oid head;
	char *scratch;
	struct strvec candidates; /* their paths, by slot */
	struct sha256 *hashed; /* after each whole block of the input */
	size_t hashed_nr, hashed_alloc;
};

static bool file_equals(const char *path, const struct strbuf *text)
{
	struct strbuf now = STRBUF_INIT;
	bool same = !file_read(path, &now) && strbuf_equal(&now, text);

	strbuf_release(&now);
	return same;
}

/* Close the previous probe first: closing it undoes every edit. */
static int put_in_place(struct reduce *reduce, const char *path,
			const struct subset *set, struct probe_start *start)
{
	struct local_probe *local = &reduce->pool.slot->local;
	struct strbuf text = STRBUF_INIT;
	int ret = 0;

	reduce_input_add(&reduce->input, set, &text);
	start->repeat = start->repeat && local_probe_can_repeat(local) &&
			file_equals(path, &text);
	if (!start->repeat &&
	    (local_probe_clear(local) < 0 ||
	     edit_write_file(&reduce->session->tree, path, text.buf,
			     text.len) == EDIT_FAILED))
		ret = -1;
	strbuf_release(&text);
	return ret;
}

/* Close the file at the first error. */
static void write_part(const char *part, size_t len, void *data)
{
	int *fd = data;

	if (*fd >= 0 && fd_write_all(*fd, part, len) < 0)
		fd_close(fd);
}

static int prepare(const struct subset *set, size_t slot,
		   struct probe_start *start, struct probe_request *request,
		   void *data)
{
	struct reduce *reduce = data;
	const char *path = reduce->candidates.v[slot];
	int fd = -1;

	start->commit = reduce->head;
	request->modified = true;
	request->input = xstrdup(path);
	if (reduce->options->in_place)
		return put_in_place(reduce, path, set, start);
	/* The last test may have changed the file, or left others beside it. */
	if (!path_remove(tempfmt("%s/%zu", reduce->scratch, slot)) &&
	    !dir_create_leading(path))
		fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			  (reduce->input.mode & 0777) | 0600);
	reduce_input_each_part(&reduce->input, set, write_part, &fd);
	if (fd < 0 || close(fd) < 0)
		return error_errno("cannot write '%s'", path);
	return 0;
}

struct hashing {
	struct reduce *reduce;
	struct sha256 sha;
	bool begun;
};

/* Most candidates start with a prefix of the input, so keep its hash states. */
static void hash_part(const char *part, size_t len, void *data)
{
	struct hashing *hashing = data;
	struct reduce *reduce = hashing->reduce;
	const struct strbuf *input = &reduce->input.text;
	size_t at = 0;

	for (size_t i = 0; !hashing->begun && at + BLOCK_BYTES <= len &&
			   at + BLOCK_BYTES <= input->len &&
			   (part == input->buf ||
			    !memcmp(part + at, input->buf + at, BLOCK_BYTES));
	     i++, at += BLOCK_BYTES) {
		if (i == reduce->hashed_nr) {
			sha256_add(&hashing->sha, part + at, BLOCK_BYTES);
			*ARRAY_PUSH(reduce->hashed, reduce->hashed_nr,
				    reduce->hashed_alloc) = hashing->sha;
		}
		hashing->sha = reduce->hashed[i];
	}
	hashing->begun = true;
	sha256_add(&hashing->sha, part + at, len - at);
}

static void identify(const struct subset *set, struct digest *digest,
		     void *data)
{
	struct hashing hashing = { data };

	sha256_init(&hashing.sha);
	reduce_input_each_part(&hashing.reduce->input, set, hash_part,
			       &hashing);
	sha256_finish(&hashing.sha, digest);
}

/*
 * True if the recipe builds, and no step up to its last build names the input.
 */
static bool builds_without_input(const struct recipe *recipe)
{
	bool builds = false, named = false;

	for (size_t i = 0; i < recipe->nr; i++) {
		named |= strstr(recipe->line[i].whole, "BISECTX_INPUT") != NULL;
		if (recipe->line[i].verb == VERB_BUILD)
			builds = !named;
	}
	return builds;
}

/* Warn of a "{}" that nothing replaces; find and xargs replace their own. */
static void warn_of_braces(const struct session *session)
{
	for (size_t i = 0; i < session->recipe.nr; i++) {
		const struct recipe_line *line = &session->recipe.line[i];
		const char *text = line->whole;

		if (!strstr(text, "{}") || strstr(text, "BISECTX_INPUT") ||
		    strstr(text, "-exec") || strstr(text, "xargs") ||
		    (line->verb == VERB_TEST && session->source.argv.nr))
			continue;
		warning("'{}' is the candidate only in a command after '--'");
		hint("in this '%s', write \"$BISECTX_INPUT\"",
		     verb_name(line->verb));
	}
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat one, other;

	return a && b && !stat(a, &one) && !stat(b, &other) &&
	       S_ISREG(one.st_mode) && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

/* Refuse an output that cannot be written, before any probe is spent. */
static int check_output(const struct session *session,
			const struct reduce_options *options)
{
	const char *output = options->output;
	char *dir;
	int ret = 0;

	if (!output)
		return 0;
	if (is_same_file(output, options->path) ||
	    is_same_file(output, options->against) ||
	    is_same_file(output, session->source.path)) {
		error("the result would overwrite '%s', which is an input",
		      output);
		hint("give -o another file");
		return -1;
	}
	if (path_is_dir(output))
		return error("cannot write '%s', which is a directory", output);
	dir = path_dirname(output);
	if (access(path_exists(output) ? output : dir, W_OK) < 0)
		ret = error_errno("cannot write '%s'", output);
	free(dir);
	return ret;
}

static int name_candidates(struct reduce *reduce)
{
	const struct reduce_options *options = reduce->options;
	char *path;

	if (!options->in_place) {
		for (size_t i = 0; i < reduce->pool.nr; i++)
			strvec_pushf(&reduce->candidates, "%s/%zu/%s",
				     reduce->scratch, i,
				     path_basename(options->path));
		return 0;
	}
	path = path_absolute(options->path);
	if (!path)
		return error_errno("cannot name the current directory");
	strvec_take(&reduce->candidates, path);
	return 0;
}

/* Use directories of our own, so that an open search's files stay intact. */
static int set_up(struct reduce *reduce, const struct pool_options *where)
{
	struct session *session = reduce->session;

	session_ignore_search(session);
	free(session->copy_dir);
	session->copy_dir = path_join(reduce->scratch, "recipe");
	if (path_remove(reduce->scratch) < 0)
		return error_errno("cannot remove '%s'", reduce->scratch);
	if (setup_recipe(session) < 0 || setup_check_judges(session) < 0 ||
	    start_claim_tree(session, where, false) < 0 ||
	    setup_log_subdir(session, "reduce") < 0 ||
	    check_output(session, reduce->options) < 0)
		return -1;
	warn_of_braces(session);
	if (where->jobs > 1 && session->recipe.edits) {
		error("the recipe edits the tree, which all jobs share");
		hint("leave out -j");
		return -1;
	}
	if (session->repo &&
	    commit_lookup(session->repo, "HEAD", &reduce->head) < 0)
		return -1;
	return 0;
}

static int reduce_file(struct reduce *reduce, struct reduce_result *reduced)
{
	const struct reduce_options *options = reduce->options;
	struct search_result *result = &reduced->shrunk.result;
	char *whole = xstrfmt("'%s'", options->path);
	char *empty = options->against ? xstrfmt("'%s'", options->against) :
					 xstrdup("the empty input");
	const struct reduce_loop_options loop = {
		.plan = { .units = reduce->input.units,
			  .identify = identify,
			  .data = reduce },
		.unit_name = reduced->unit_name,
		.whole_name = whole,
		.empty_name = empty,
		.search_options = options->search_options,
		.prepare = prepare,
		.quoted = &reduce->input.text,
		.shares_build = !options->in_place &&
				builds_without_input(&reduce->session->recipe),
		.empty_may_break = !options->against,
	};
	int ret = reduce_loop_run(&reduce->pool, &loop, &reduced->shrunk);

	if (result->outcome == OUTCOME_NO_TRANSITION && !options->in_place &&
	    reduced->shrunk.probes > 1) {
		strvec_push(
			&result->hints,
			"the test gets each candidate as {}, as $BISECTX_INPUT and on stdin");
		strvec_pushf(&result->hints,
			     "if it reads %s itself, add --in-place", whole);
	}
	free(whole);
	free(empty);
	return ret;
}

static int run_pool(struct reduce *reduce, const struct pool_options *where,
		    struct reduce_result *reduced)
{
	const struct reduce_options *options = reduce->options;
	const struct subset *kept = &reduced->shrunk.kept;
	int ret;

	if (reduce_input_read(&reduce->input, options->path, options->against,
			      options->by, reduce->scratch) < 0)
		return -1;
	if (options->in_place && !S_ISREG(reduce->input.mode))
		return error("'%s' is not a regular file, as --in-place needs",
			     options->path);
	reduced->units = reduce->input.units;
	if (start_probing(reduce->session, &options->search_options, where,
			  &reduce->pool) < 0)
		return -1;
	ret = name_candidates(reduce) < 0 ? -1 : reduce_file(reduce, reduced);
	if (pool_release(&reduce->pool) < 0)
		ret = -1;
	if (kept->count &&
	    reduce_input_add_result(&reduce->input, kept, &reduced->text) < 0) {
		strbuf_reset(&reduced->text);
		ret = -1;
	}
	return ret;
}

int reduce_run(struct session *session, const struct reduce_options *options,
	       struct reduce_result *reduced)
{
	const struct pool_options where = {
		.place = POOL_AS_IS,
		.jobs = options->jobs,
		.modified = true,
		.foreign_commit = true,
		.skip_broken_builds = true,
		.silent = true,
	};
	struct reduce reduce = { session, options, .input = REDUCE_INPUT_INIT };
	int ret;

	reduced->unit_name = options->against ? "difference" :
						piece_kind_names[options->by];
	reduce.scratch = path_join(session->state_dir, "reduce");
	ret = set_up(&reduce, &where) < 0 ? -1 :
					    run_pool(&reduce, &where, reduced);
	if (!ret && reduced->shrunk.result.outcome != OUTCOME_NARROWED)
		ret = saved_runs_remove(session->state_dir);
	if (session_leave_tree(session) < 0)
		ret = -1;
	if (path_remove(reduce.scratch) < 0)
		warning_errno("cannot remove '%s'", reduce.scratch);
	reduce_input_release(&reduce.input);
	strvec_release(&reduce.candidates);
	free(reduce.scratch);
	free(reduce.hashed);
	return ret;
}

void reduce_result_release(struct reduce_result *reduced)
{
	search_result_release(&reduced->shrunk.result);
	subset_release(&reduced->shrunk.kept);
	strbuf_release(&reduced->text);
}
