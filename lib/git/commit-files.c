#include "base/compat.h"
#include "git/commit-files.h"
#include "git/run-git.h"

/*
 * For each commit, "diff-tree -z --raw --numstat" prints these fields: its id;
 * a line of modes and a path for each file; and the counts for each file.
 */
struct reader {
	const struct oid_list *commits, *parents;
	changed_files_fn *fn;
	void *data;

	size_t done; /* commits given to `fn` */
	bool stopped;

	/* Of commit number `done`. */
	bool started, path_follows;
	struct changed_file *file;
	size_t file_nr, file_alloc, counted_nr;
};

static void forget_commit(struct reader *reader)
{
	while (reader->file_nr)
		free(reader->file[--reader->file_nr].path);
	reader->counted_nr = 0;
	reader->started = reader->path_follows = false;
}

static void finish_commit(struct reader *reader)
{
	if (reader->started && reader->done < reader->commits->nr)
		reader->stopped = !reader->fn(reader->done++, reader->file,
					      reader->file_nr, reader->data);
	forget_commit(reader);
}

/* "<added> TAB <deleted> TAB <path>", with dashes for a binary file. */
static void take_counts(struct changed_file *file, const char *field)
{
	char *end;

	if (*field == '-' || file->submodule)
		return;
	file->counted = true;
	file->added = strtoull(field, &end, 10);
	file->deleted = strtoull(end, NULL, 10);
}

static void take_field(struct reader *reader, const char *field)
{
	if (reader->path_follows) {
		reader->file[reader->file_nr - 1].path = xstrdup(field);
		reader->path_follows = false;
	} else if (*field == ':') {
		ARRAY_PUSH(reader->file, reader->file_nr, reader->file_alloc)
			->submodule = strstr(field, " 160000 ");
		reader->path_follows = true;
	} else if (!strchr(field, '\t')) {
		finish_commit(reader);
		reader->started = true;
	} else if (reader->counted_nr < reader->file_nr) {
		take_counts(&reader->file[reader->counted_nr++], field);
	}
}

static bool take_fields(struct strbuf *text, void *data)
{
	struct reader *reader = data;
	size_t at = 0, len;

	for (; !reader->stopped &&
	       at + (len = strlen(text->buf + at)) < text->len;
	     at += len + 1)
		take_field(reader, text->buf + at);
	strbuf_remove(text, 0, at);
	return !reader->stopped;
}

static int read_rest(struct reader *reader, const struct repo *repo,
		     bool count_lines)
{
	struct git_call *git;
	int status;

	if (reader->stopped || reader->done == reader->commits->nr)
		return 0;
	git = git_new(repo, "-c", "core.bigFileThreshold=1m", "diff-tree",
		      "--stdin", "--always", "--root", "-r", "-z",
		      "--no-renames", "--ignore-submodules=none", "--raw",
		      count_lines ? "--numstat" : NULL, NULL);
	git_forbid_fetching(git);
	for (size_t i = reader->done; i < reader->commits->nr; i++)
		strbuf_addf(&git->in, "%s %s\n", reader->commits->v[i].hex,
			    reader->parents->v[i].hex);
	git->process.consume = take_fields;
	git->process.consume_data = reader;
	status = git_try(git);
	if (!status && !reader->stopped && !reader->path_follows)
		finish_commit(reader);
	forget_commit(reader);
	git_free(git);
	return status < 0 ? -1 : 0;
}

int commits_read_changes(const struct repo *repo,
			 const struct oid_list *commits,
			 const struct oid_list *parents, changed_files_fn *fn,
			 void *data)
{
	struct reader reader = {
		.commits = commits, .parents = parents, .fn = fn, .data = data
	};
	int ret = read_rest(&reader, repo, true);

	/* A partial clone that lacks the files may still have their names. */
	if (!ret)
		ret = read_rest(&reader, repo, false);
	free(reader.file);
	return ret;
}

int commits_blame(const struct repo *repo, const struct oid *tip,
		  const struct oid_list *hidden, bool first_parent,
		  const char *path, const struct numbers *lines,
		  struct oid_list *commits)
{
	struct git_call *git =
		git_new(repo, "blame", "--incremental", "--no-textconv",
			first_parent ? "--first-parent" : NULL, NULL);
	int status;

	for (size_t i = 0; i < lines->nr; i++)
		strvec_pushf(&git->process.args, "-L%.0f,+1", lines->v[i]);
	for (size_t i = 0; i < hidden->nr; i++)
		strvec_pushf(&git->process.args, "^%s", hidden->v[i].hex);
	strvec_pushl(&git->process.args, tip->hex, "--", path, NULL);
	git_forbid_fetching(git);
	status = git_try(git);
	for (const char *at = git->out.buf; at; at = strchr(at, '\n')) {
		struct oid commit;

		if (oid_parse(&commit, at += *at == '\n'))
			oid_list_add(commits, &commit);
	}
	git_free(git);
	return status < 0 ? -1 : 0;
}

int commit_list_files(const struct repo *repo, const struct oid *commit,
		      struct strvec *paths)
{
	struct git_call *git = git_new(repo, "ls-tree", "-r", "-z",
				       "--name-only", commit->hex, NULL);

	git_forbid_fetching(git);
	return git_finish_quietly(git, '\0', paths) < 0 ? -1 : 0;
}
