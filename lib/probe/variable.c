/* The steps' variables, $BISECTX_TMP, and the verbs "env" and "check". */

#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "git/commit.h"
#include "probe/probe-internal.h"
#include "worktree/worktree.h"

/* This leaves 30 of a socket path's 104 bytes free inside $BISECTX_TMP. */
#define LONGEST_PARENT 44

/* exec() fails if one variable is much longer than this. */
#define LONGEST_VALUE ((size_t)64 << 10)

/* As a temporary string. */
static const char *usual_path(const struct tree *tree)
{
	const char *wanted = getenv("TMPDIR");
	char *parent = wanted ? realpath(wanted, NULL) : NULL;
	const char *owner = tempfmt("%ju %s", (uintmax_t)geteuid(),
				    tree->state_dir);
	bool suits = parent && strlen(parent) <= LONGEST_PARENT &&
		     !path_inside(parent, tree->top);
	const char *path = tempfmt("%s/bisectx-%012" PRIx64,
				   suits ? parent : "/tmp",
				   hash_quick(owner, strlen(owner)) >> 16);

	free(parent);
	return path;
}

static int remove_if_ours(const char *path)
{
	struct stat st;

	if (lstat(path, &st) < 0 || !S_ISDIR(st.st_mode) ||
	    st.st_uid != geteuid())
		return -1;
	return path_remove(path);
}

/*
 * Make $BISECTX_TMP: empty, private, outside the tree, and with a
 * path short enough for a socket. A tree always gets the same path, so the next
 * probe removes what a killed one left. Returns it, or NULL after a message.
 */
static char *tmpdir_create(const struct tree *tree)
{
	char *path = xstrdup(usual_path(tree)), *other;

	if (!mkdir(path, 0700) || (!remove_if_ours(path) && !mkdir(path, 0700)))
		return path;
	/* Another user's file has that name. */
	other = xstrfmt("%s-XXXXXX", path);
	if (!mkdtemp(other)) {
		error_errno("cannot make the directory '%s'", path);
		hint("set TMPDIR to a short path where you can write");
		xstrset(&other, NULL);
	}
	free(path);
	return other;
}

void probe_sweep(const struct tree *tree)
{
	(void)remove_if_ours(usual_path(tree));
	(void)replace_paths_recover(tree);
}

/* With `in_cache_key`, the value becomes part of later builds' cache keys. */
static void variable_set(struct probe *probe, const char *name,
			 const char *value, bool in_cache_key)
{
	if (strvec_contains(&probe->setup.recipe->required, name))
		secrets_add(&probe->secrets, value);
	strvec_pushf(&probe->env, "%s=%s", name, value);
	if (in_cache_key)
		sha256_addstr(&probe->inputs, probe->env.v[probe->env.nr - 1]);
}

int variables_init(struct probe *probe)
{
	const struct probe_setup *setup = &probe->setup;
	struct repo *repo = setup->tree->repo;
	struct strvec *env = &probe->env;

	for (size_t i = 0; i < setup->recipe->required.nr; i++) {
		const char *value = getenv(setup->recipe->required.v[i]);

		if (value)
			secrets_add(&probe->secrets, value);
	}
	probe->tmp = tmpdir_create(setup->tree);
	if (!probe->tmp)
		return probe_abort_last_error(probe);
	git_scrub_environment(env);
	strvec_pushf(env, "BISECTX_COMMIT=%s",
		     probe->commit.version ? "" : probe->commit.hex);
	if (probe->commit.version)
		strvec_pushf(env, "BISECTX_VERSION=%s", probe->commit.version);
	strvec_pushf(env, "BISECTX_TOP=%s", setup->tree->top);
	strvec_pushf(env, "BISECTX_RECIPE_DIR=%s", setup->recipe->dir);
	strvec_pushf(env, "BISECTX_TMP=%s", probe->tmp);
	strvec_pushf(env, "BISECTX_WORKER=%" PRIu64, setup->worker);
	if (probe->input)
		strvec_pushf(env, "BISECTX_INPUT=%s", probe->input);
	if (repo && oid_is_set(&probe->commit) &&
	    commit_read(repo, &probe->commit, &probe->info) < 0)
		return probe_abort_last_error(probe);
	strvec_pushf(env, "BISECTX_SUBJECT=%.*s", (int)LONGEST_VALUE,
		     probe->info.subject ? probe->info.subject : "");
	return 0;
}

void do_env(struct probe *probe, const struct step *step)
{
	for (size_t i = 0; i < step->words.nr; i++) {
		const char *word = step->words.v[i];
		int len = (int)strcspn(word, "=");
		const char *name = tempfmt("%.*s", len, word);
		const char *value = variable_get(name, probe);

		if (word[len])
			variable_set(probe, name, word + len + 1, true);
		else if (!value || !*value)
			probe_abort(
				probe,
				tempfmt("the variable '%s' is not set", name),
				"export it, and try again");
	}
}

void do_check(struct probe *probe, const struct step *step)
{
	struct job *job = job_new(probe);
	struct strbuf *output = &job->sink.kept;

	job->sink.kept_limit = LONGEST_VALUE;
	if (!job_run(probe, job, step, NULL))
		probe->record->status = (uint64_t)job->process.status;
	if (job->state == JOB_TIMED_OUT && !probe->pending.decided)
		verdict_set_timeout(probe, step, job);
	if (output->len == LONGEST_VALUE)
		step_note(probe, "$%s holds only the start of the output",
			  step->as);
	strbuf_trim(output);
	if (!probe->pending.decided) {
		variable_set(probe, step->as, output->buf, true);
		variable_set(probe, tempfmt("%s_status", step->as),
			     tempfmt("%d", job->process.status), true);
		variable_set(probe, tempfmt("%s_seconds", step->as),
			     tempfmt("%.3f", job->seconds), false);
	}
	job_release(probe, job);
}
