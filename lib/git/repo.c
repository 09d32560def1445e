#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "git/run-git.h"

/* As "git rev-parse --local-env-vars" lists them; the same for every repo. */
static struct strvec repo_variables;

/* NULL until git has been found to be new enough. */
static char *checked_version;

static long version_rank(const char *version)
{
	char *end;
	long major = strtol(version, &end, 10);
	long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;

	return major > 999 || minor > 999 ? LONG_MAX : major * 1000 + minor;
}

const char *git_version(void)
{
	struct git_call *git;

	if (checked_version)
		return checked_version;
	git = git_new(NULL, "version", NULL);
	if (!git_run(git)) {
		char *number = git->out.buf +
			       strcspn(git->out.buf, "0123456789");

		number[strcspn(number, " \n")] = '\0';
		if (version_rank(number) >= version_rank(GIT_OLDEST_VERSION)) {
			checked_version = xstrdup(number);
		} else {
			error("git %s is too old", number);
			hint("install git " GIT_OLDEST_VERSION " or later");
		}
	}
	git_free(git);
	return checked_version;
}

bool git_is_at_least(const char *version)
{
	return checked_version &&
	       version_rank(checked_version) >= version_rank(version);
}

/*
 * Parse ask_layout()'s rev-parse: a line for each variable, two booleans, and
 * three paths, which may contain newlines.
 */
static int parse_layout(struct repo *repo, struct strbuf *out)
{
	char **const slots[] = { &repo->git_dir, &repo->common_dir,
				 &repo->top };
	const char *at = strstr(out->buf, "\n/");
	struct strvec lines = STRVEC_INIT;

	if (at)
		strvec_split(&lines, out->buf, (size_t)(at - out->buf), '\n');
	if (lines.nr > 1) {
		repo->bare = !strcmp(lines.v[lines.nr - 2], "true");
		repo->shallow = !strcmp(lines.v[lines.nr - 1], "true");
	}
	strvec_release(&repo_variables);
	for (size_t i = 0; i + 2 < lines.nr; i++)
		strvec_push(&repo_variables, lines.v[i]);
	strvec_release(&lines);

	for (size_t i = 0; at && i < ARRAY_SIZE(slots); i++) {
		const char *path = at + 1;

		at = strstr(path, "\n/");
		*slots[i] = xstrndup(path, at ? (size_t)(at - path) :
						strlen(path) - 1);
	}
	if (at || !repo->top)
		return error(
			"cannot work under a directory whose name ends in a newline");
	xstrset(&repo->state_dir, path_temp(repo->git_dir, "bisectx"));
	return 0;
}

#define NO_WORK_TREE (REPO_ABSENT + 1)

/*
 * `top` is the option that prints it. Returns NO_WORK_TREE, or as repo_open().
 */
static int ask_layout(struct repo *repo, const char *dir, const char *top)
{
	struct git_call *git = git_new(
		NULL, "rev-parse", "--local-env-vars", "--is-bare-repository",
		"--is-shallow-repository", "--path-format=absolute",
		"--git-dir", "--git-common-dir", top, NULL);
	int ret;

	if (dir) {
		git->process.dir = dir;
		strvec_pushl(&git->process.env, "GIT_DIR", "GIT_WORK_TREE",
			     "GIT_COMMON_DIR", NULL);
	}
	ret = git_try(git);
	if (ret > 0 && strstr(git->err.buf, "not a git repository"))
		ret = REPO_ABSENT;
	else if (ret > 0)
		ret = strstr(git->err.buf, "work tree") ? NO_WORK_TREE :
							  git_failed(git);
	else if (!ret)
		ret = parse_layout(repo, &git->out);
	git_free(git);
	return ret;
}

int repo_open(struct repo *repo, const char *dir)
{
	int ret;

	memset(repo, 0, sizeof(*repo));
	if (!git_version())
		return -1;
	ret = ask_layout(repo, dir, "--show-toplevel");
	if (ret != NO_WORK_TREE)
		return ret;
	ret = dir ? 0 : ask_layout(repo, NULL, "--git-dir");
	if (ret < 0 || repo->bare)
		return ret;
	error("this is not a work tree");
	hint("run it in a checkout, outside its git directory");
	return -1;
}

int repo_require(struct repo *repo, const char *dir)
{
	int ret = repo_open(repo, dir);

	if (ret != REPO_ABSENT)
		return ret;
	if (dir)
		return error("'%s' is not a git repository", dir);
	error("not a git repository");
	hint("run it in a clone of the project that you want to search");
	return -1;
}

void repo_stop_writer(struct repo *repo)
{
	if (repo)
		git_stop(&repo->update_ref);
}

void repo_release(struct repo *repo)
{
	repo_stop_writer(repo);
	git_stop(&repo->diff_tree);
	git_stop(&repo->cat_file);
	strvec_release(&repo->settings);
	xstrset(&repo->hook_file, NULL);
	xstrset(&repo->top, NULL);
	xstrset(&repo->git_dir, NULL);
	xstrset(&repo->state_dir, NULL);
	xstrset(&repo->common_dir, NULL);
}

char *repo_git_path(const struct repo *repo, const char *name)
{
	return path_join(repo->git_dir, name);
}

bool repo_has_file(const struct repo *repo, const char *name)
{
	return path_exists(tempfmt("%s/%s", repo->git_dir, name));
}

char *repo_read_file(const struct repo *repo, const char *name)
{
	const char *path = tempfmt("%s/%s", repo->git_dir, name);
	struct strbuf text = STRBUF_INIT;

	if (!file_read(path, &text) || errno == ENOENT)
		return strbuf_detach(&text);
	error_errno("cannot read '%s'", path);
	strbuf_release(&text);
	return NULL;
}

int repo_require_idle(struct repo *repo)
{
	static const struct {
		const char *name, *command;
		bool is_ref;
	} signs[] = {
		{ "rebase-apply/applying", "am", false },
		{ "rebase-apply", "rebase", false },
		{ "rebase-merge", "rebase", false },
		{ "MERGE_HEAD", "merge", false },
		{ "CHERRY_PICK_HEAD", "cherry-pick", true },
		{ "REVERT_HEAD", "revert", true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		const char *command = signs[i].command;
		struct oid oid;
		int found = signs[i].is_ref ?
				    commit_lookup(repo, signs[i].name, &oid) :
				    repo_has_file(repo, signs[i].name);

		if (found > 0) {
			error("a 'git %s' is in progress", command);
			hint("finish it with 'git %s --continue', or give it up with 'git %s --abort'",
			     command, command);
		}
		if (found)
			return -1;
	}
	return 0;
}

int repo_path_state(const struct repo *repo, const char *path)
{
	const char *inside = path_inside(path, repo->top);
	struct strvec entries = STRVEC_INIT;
	struct git_call *git;
	int ret;

	if (!inside || !*inside || repo->bare)
		return PATH_UNTRACKED;
	/* A modified file is listed twice. */
	git = git_new(repo, "ls-files", "-z", "--cached", "--modified", "--",
		      inside, NULL);
	ret = git_finish_list(git, '\0', &entries);
	if (!ret && entries.nr)
		ret = entries.nr > 1 ? PATH_MODIFIED : PATH_UNMODIFIED;
	strvec_release(&entries);
	return ret;
}

int repo_config_count(const struct repo *repo, const char *key, uint64_t *value)
{
	struct git_call *git = git_new(repo, "config", "--get", key, NULL);
	int ret = git_ask(git);

	strbuf_trim(&git->out);
	if (ret > 0 && parse_count(git->out.buf, value) < 0) {
		ret = error("the setting '%s' is '%s', which is not a number",
			    key, git->out.buf);
		hint("give it a value such as 500m or 10g with 'git config'");
	}
	git_free(git);
	return ret < 0 ? -1 : 0;
}

void git_scrub_environment(struct strvec *env)
{
	const char *exec_path = getenv("GIT_EXEC_PATH");
	const char *path = getenv("PATH");

	for (size_t i = 0; i < repo_variables.nr; i++) {
		if (!after_prefix(repo_variables.v[i], "GIT_CONFIG_"))
			strvec_push(env, repo_variables.v[i]);
	}
	strvec_push(env, "GIT_EXEC_PATH");
	if (!exec_path || !*exec_path || !path)
		return;
	/* Each git that ran on the way to us has prepended it once. */
	for (;;) {
		const char *rest = after_prefix(path, exec_path);

		if (!rest || *rest != ':')
			break;
		path = rest + 1;
	}
	/* Last, it hides no program, and scripts still find git-sh-setup. */
	strvec_pushf(env, "PATH=%s:%s", path, exec_path);
}

int repo_read_settings(struct repo *repo)
{
	static const char keys[] = "^(core\\.autocrlf|hook\\..*\\.event|"
				   "filter\\..*\\.(clean|smudge|process))$";
	struct strbuf *path;

	if (repo->hook_file)
		return 0;
	path = strbuf_temp();
	if (git_finish_config(git_new_for_user(repo, "config", "-z",
					       "--type=bool-or-str",
					       "--get-regexp", keys, NULL),
			      &repo->settings) < 0 ||
	    git_finish_text(git_new_for_user(repo, "rev-parse", "--git-path",
					     "hooks/post-checkout", NULL),
			    path) < 0)
		return -1;
	strbuf_rtrim(path);
	repo->hook_file = path_join(repo->top, path->buf);
	return 0;
}

const char *pairs_get(const struct strvec *pairs, const char *key)
{
	for (size_t i = pairs->nr; i; i -= 2) {
		if (!strcmp(pairs->v[i - 2], key))
			return pairs->v[i - 1];
	}
	return NULL;
}
