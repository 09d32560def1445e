/* The steps' variables, and the "env" and "check" verbs that set them. */

#include "base/compat.h"
#include "git/commit.h"
#include "probe/probe-internal.h"

/* exec() fails if one variable is much longer than this. */
#define LONGEST_VALUE ((size_t)64 << 10)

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

static int set_subject(struct probe *probe)
{
	struct repo *repo = probe->setup.tree->repo;
	struct commit_info info = COMMIT_INFO_INIT;
	int ret = 0;

	if (repo && oid_is_set(&probe->commit) &&
	    commit_read(repo, &probe->commit, &info) < 0)
		ret = probe_abort_last_error(probe);
	strvec_pushf(&probe->env, "BISECTX_SUBJECT=%.*s", (int)LONGEST_VALUE,
		     info.subject ? info.subject : "");
	commit_info_release(&info);
	return ret;
}

int variables_init(struct probe *probe)
{
	const struct probe_setup *setup = &probe->setup;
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
	return set_subject(probe);
}

void do_env(struct probe *probe, const struct step *step)
{
	for (size_t i = 0; i < step->words.nr; i++) {
		const char *word = step->words.v[i];
		char *name = xstrndup(word, strcspn(word, "="));
		const char *value = variable_get(name, probe);

		if (word[strlen(name)]) {
			variable_set(probe, name, word + strlen(name) + 1,
				     true);
		} else if (!value || !*value) {
			verdict_set(probe, VERDICT_ABORT,
				    "the variable '%s' is not set", name);
			verdict_set_hint(probe, "export it, and try again");
		}
		free(name);
	}
}

static void set_with_suffix(struct probe *probe, const struct step *step,
			    const char *suffix, char *value, bool in_cache_key)
{
	char *name = xstrfmt("%s%s", step->as, suffix);

	variable_set(probe, name, value, in_cache_key);
	free(name);
	free(value);
}

void do_check(struct probe *probe, const struct step *step)
{
	struct strbuf output = STRBUF_INIT;
	struct job *job = job_new(probe);

	job->timeout = step->timeout;
	job->kept = &output;
	job->kept_limit = LONGEST_VALUE;
	if (job_run(probe, job, step, NULL) < 0)
		goto out;
	probe->record->status = (uint64_t)job->process.status;
	if (job->state == JOB_TIMED_OUT) {
		verdict_set_timeout(probe, step, job);
		goto out;
	}
	if (output.len == LONGEST_VALUE)
		step_note(probe, "$%s holds only the start of the output",
			  step->as);
	strbuf_trim(&output);
	variable_set(probe, step->as, output.buf, true);
	set_with_suffix(probe, step, "_status",
			xstrfmt("%d", job->process.status), true);
	set_with_suffix(probe, step, "_seconds", xstrfmt("%.3f", job->seconds),
			false);
out:
	job_release(probe, job);
	strbuf_release(&output);
}
