#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "git/switch.h"
#include "git/run-git.h"

/* A larger file is not compared; we trust git that it is modified. */
#define MAX_COMPARED_SIZE ((off_t)128 << 20)

void changes_push(struct changes *changes, const struct change *change)
{
	struct change *copy = ARRAY_PUSH(changes->v, changes->nr,
					 changes->alloc);

	*copy = *change;
	copy->path = xstrdup(change->path);
}

void changes_release(struct changes *changes)
{
	for (size_t i = 0; i < changes->nr; i++)
		free(changes->v[i].path);
	free(changes->v);
	memset(changes, 0, sizeof(*changes));
}

static int compare_path(const void *path, const void *change)
{
	return strcmp(path, ((const struct change *)change)->path);
}

const struct change *changes_find(const struct changes *changes,
				  const char *path)
{
	if (!changes->nr)
		return NULL;
	return bsearch(path, changes->v, changes->nr, sizeof(*changes->v),
		       compare_path);
}

/* Cut `nr` words off `line`, and return the rest; or NULL if it has fewer. */
static char *cut_words(char *line, char **word, size_t nr)
{
	for (size_t i = 0; line && i < nr; i++) {
		word[i] = line;
		line = strchr(line, ' ');
		if (line)
			*line++ = '\0';
	}
	return line;
}

static void parse_version(struct version *version, const char *mode,
			  const char *oid)
{
	version->mode = (unsigned)strtoul(mode, NULL, 8);
	(void)oid_parse(&version->oid, oid);
}

/* Git echoes a line that names no commit, which marks the end of its answer. */
#define END_MARK "/\n"

static bool has_end_mark(const struct strbuf *answer)
{
	const char *last = answer->buf + answer->len;

	while (last > answer->buf && last[-1])
		last--;
	return !strcmp(last, END_MARK);
}

#define DIFF_TREE \
	"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"

/* The long-lived git takes only commits, and does not say why it fails. */
static bool ask_diff_tree(struct repo *repo, const struct oid *from,
			  const struct oid *to, struct strvec *items)
{
	struct git_call **git = &repo->diff_tree;
	struct oid old, new;

	if (commit_lookup(repo, from->hex, &old) <= 0 ||
	    commit_lookup(repo, to->hex, &new) <= 0)
		return false;
	if (!*git)
		*git = git_new(repo, DIFF_TREE, "--stdin", "--no-commit-id",
			       NULL);
	strbuf_addf(&(*git)->in, "%s %s\n" END_MARK, new.hex, old.hex);
	if (git_converse(*git, has_end_mark) <= 0)
		git_stop(git);
	else
		strvec_split(items, (*git)->out.buf,
			     (*git)->out.len - strlen(END_MARK), '\0');
	return *git != NULL;
}

int changes_between(const struct work_tree *dir, const struct oid *from,
		    const struct oid *to, const struct strvec *paths,
		    struct changes *changes)
{
	struct strvec items = STRVEC_INIT;
	int ret = 0;

	if (paths || !ask_diff_tree(dir->repo, from, to, &items)) {
		struct git_call *git = git_new_in(dir, DIFF_TREE, from->hex,
						  to->hex, "--", NULL);

		if (paths)
			strvec_append(&git->process.args, paths);
		ret = git_finish_list(git, '\0', &items);
	}
	for (size_t i = 0; !ret && i + 1 < items.nr; i += 2) {
		struct change change = { .path = items.v[i + 1] };
		char *word[4];

		if (!cut_words(items.v[i] + 1, word, ARRAY_SIZE(word))) {
			ret = error(
				"cannot parse the output of 'git diff-tree'");
			break;
		}
		parse_version(&change.from, word[0], word[2]);
		parse_version(&change.to, word[1], word[3]);
		changes_push(changes, &change);
	}
	strvec_release(&items);
	return ret;
}

int changes_of_commit(const struct work_tree *dir, const struct oid *commit,
		      struct changes *changes)
{
	struct oid parent;
	int found = commit_first_parent(dir->repo, commit, &parent);

	return found > 0 ?
		       changes_between(dir, &parent, commit, NULL, changes) :
		       found;
}

int changes_list_paths(struct repo *repo, const struct oid *from,
		       const struct oid *to, struct strvec *paths)
{
	const struct work_tree dir = { repo };
	struct changes changes = { 0 };
	int ret = changes_between(&dir, from, to, NULL, &changes);

	for (size_t i = 0; i < changes.nr; i++)
		strvec_push(paths, changes.v[i].path);
	changes_release(&changes);
	return ret;
}

int changes_tree_has(const struct work_tree *dir, const struct oid *tree,
		     const char *path)
{
	return git_finish_any(
		git_new_in(dir, "ls-tree", tree->hex, "--", path, NULL));
}

/*
 * Whether the file equals what a checkout would write. Git's filters cost a
 * process, so they are applied only to a blob that contains CRLF.
 */
static bool equals_checkout(const struct work_tree *dir,
			    const struct change *change)
{
	struct strbuf have = STRBUF_INIT, want = STRBUF_INIT;
	const char *path = path_temp(dir->repo->top, change->path);
	struct stat st;
	bool same = !lstat(path, &st) && S_ISREG(st.st_mode) &&
		    st.st_size <= MAX_COMPARED_SIZE &&
		    !file_read(path, &have) &&
		    commit_read_blob(dir->repo, change->to.oid.hex, &want) > 0;

	if (same && !strbuf_equal(&have, &want)) {
		same = strstr(want.buf, "\r\n");
		strbuf_reset(&want);
		same = same &&
		       !switch_file_contents(dir, change->path, &change->to.oid,
					     &want) &&
		       strbuf_equal(&have, &want);
	}
	strbuf_release(&have);
	strbuf_release(&want);
	return same;
}

/*
 * "1 XY sub mode-HEAD mode-index mode-file id-HEAD id-index path", or for a
 * conflict "u XY sub mode-1 mode-2 mode-3 mode-file id-1 id-2 id-3 path",
 * where stage 2 is HEAD's.
 */
static int parse_status_entry(const struct work_tree *dir, char *line,
			      struct work_status *status)
{
	bool conflict = *line == 'u';
	char *word[10];
	struct change change = { .path = cut_words(line, word,
						   conflict ? 10 : 8) };

	if (!change.path || strlen(word[1]) != 2)
		return error("cannot parse the output of 'git status'");
	if (conflict) {
		parse_version(&change.from, word[4], word[8]);
	} else {
		parse_version(&change.from, word[3], word[6]);
		parse_version(&change.to, word[4], word[7]);
	}
	change.intent_to_add = !conflict && word[1][1] == 'A';
	change.staged = word[1][0] != '.' || change.intent_to_add;
	change.unstaged = word[1][1] != '.';
	if (!strcmp(word[1], ".M") && !strcmp(word[4], word[5]) &&
	    equals_checkout(dir, &change))
		strvec_push(&status->falsely_modified, change.path);
	else if (change.staged || change.to.mode != MODE_GITLINK)
		changes_push(&status->changes, &change);
	return 0;
}

int work_status_read(const struct work_tree *dir, struct work_status *status)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call *git = git_new_in(
		dir, "--no-optional-locks", "status", "--porcelain=v2", "-z",
		"--branch", "--no-ahead-behind", "--untracked-files=no",
		"--no-renames", "--ignore-submodules=dirty", NULL);
	int ret;

	/* It writes nothing, so no later command needs to wait for it. */
	git->dir.state_dir = NULL;
	ret = git_finish_list(git, '\0', &lines);
	for (size_t i = 0; !ret && i < lines.nr; i++) {
		const char *line = lines.v[i], *rest;

		if (*line != '#')
			ret = parse_status_entry(dir, lines.v[i], status);
		else if ((rest = after_prefix(line, "# branch.oid ")))
			(void)oid_parse(&status->head, rest);
		else if ((rest = after_prefix(line, "# branch.head ")) &&
			 strcmp(rest, "(detached)"))
			xstrset(&status->branch, rest);
	}
	strvec_release(&lines);
	return ret;
}

void work_status_release(struct work_status *status)
{
	free(status->branch);
	changes_release(&status->changes);
	strvec_release(&status->falsely_modified);
	memset(status, 0, sizeof(*status));
}

int work_list_files(const struct work_tree *dir, const char *path, bool tracked,
		    struct strvec *files)
{
	return git_finish_list(git_new_in(dir, "ls-files", "-z", "--others",
					  "--exclude-standard",
					  tracked ? "--cached" : "--no-cached",
					  "--", path, NULL),
			       '\0', files);
}

int changes_patch(const struct work_tree *dir, const struct oid *from,
		  const struct oid *to, const char *path, struct strbuf *patch)
{
	return git_finish_text(git_new_in(dir, "diff-tree", "--patch",
					  "--binary", "--no-renames", from->hex,
					  to->hex, "--", path, NULL),
			       patch);
}

int work_patch(const struct work_tree *dir, bool staged, struct strbuf *patch)
{
	struct git_call *git = git_new_in(dir, "diff-index", "--patch",
					  "--binary", "--full-index",
					  "--ignore-submodules=all", NULL);

	if (staged)
		strvec_push(&git->process.args, "--cached");
	strvec_pushl(&git->process.args, "HEAD", "--", NULL);
	return git_finish_text(git, patch);
}

int diff_files(const char *from, const char *to, unsigned context,
	       struct strbuf *hunks)
{
	struct git_call *git = git_new(NULL, "-c", "core.autocrlf=false", "-c",
				       "core.attributesFile=/dev/null", "diff",
				       "--no-index", "--no-ext-diff",
				       "--no-textconv", "--no-color", "--text",
				       "--inter-hunk-context=0", NULL);
	const char *first;
	int ret;

	strvec_pushf(&git->process.args, "-U%u", context);
	strvec_pushl(&git->process.args, "--", from, to, NULL);
	/* Without a repository, no attribute converts the line ends. */
	strvec_pushf(&git->process.env, "GIT_DIR=%s.none", from);
	strvec_push(&git->process.env, "GIT_ATTR_NOSYSTEM=1");
	ret = git_try(git);
	first = strstr(git->out.buf, "\n@@ ");
	if (ret == 1 && first) {
		first++;
		strbuf_add(hunks, first,
			   git->out.len - (size_t)(first - git->out.buf));
		ret = 0;
	} else if (ret > 0) {
		ret = git_failed(git);
	}
	git_free(git);
	return ret;
}
