#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/run-git.h"
#include "git/settings.h"

#define KEYS                                               \
	"^(core\\.(autocrlf|hookspath)|hook\\..*\\.event|" \
	"filter\\..*\\.(clean|smudge|process))$"

static void take_filter(struct repo_settings *settings, const char *key)
{
	const char *kind = strrchr(key, '.');
	char *name = xstrndup(key, kind ? (size_t)(kind - key) : 0);

	if (kind && strcmp(kind, ".smudge"))
		strvec_push(&settings->cleaning, name);
	if (kind && strcmp(kind, ".clean"))
		strvec_push(&settings->smudging, name);
	free(name);
}

static void take(struct repo_settings *settings, const char *key,
		 const char *value, bool *moves_hooks)
{
	if (!strcmp(key, "core.autocrlf")) {
		settings->converts = strcmp(value, "false") != 0;
		settings->writes_crlf = !strcmp(value, "true");
	} else if (!strcmp(key, "core.hookspath")) {
		*moves_hooks = true;
	} else if (after_prefix(key, "hook.")) {
		settings->has_hook_command |= !strcmp(value, "post-checkout");
	} else if (after_prefix(key, "filter.") && *value) {
		take_filter(settings, key + strlen("filter."));
	}
}

static char *find_hook_file(const struct repo *repo, bool moves_hooks)
{
	struct strbuf path = STRBUF_INIT;
	struct git_call call;
	char *file = NULL;

	if (!moves_hooks)
		return path_join(repo->common_dir, "hooks/post-checkout");
	git_call_init_for_user(&call, repo, "rev-parse", "--git-path",
			       "hooks/post-checkout", NULL);
	if (!git_call_finish_text(&call, &path)) {
		strbuf_rtrim(&path);
		file = path_join(repo->top, path.buf);
	}
	strbuf_release(&path);
	return file;
}

const struct repo_settings *settings_get(struct repo *repo)
{
	struct strvec lines = STRVEC_INIT;
	bool moves_hooks = false;
	struct git_call call;
	int ret;

	if (repo->settings)
		return repo->settings->hook_file ? repo->settings : NULL;
	repo->settings = xcalloc(1, sizeof(*repo->settings));
	git_call_init_for_user(&call, repo, "config", "-z",
			       "--type=bool-or-str", "--get-regexp", KEYS,
			       NULL);
	ret = git_call_ask(&call);
	strvec_split(&lines, call.out.buf, call.out.len, '\0');
	for (size_t i = 0; i < lines.nr; i++) {
		char *value = strchr(lines.v[i], '\n');

		if (value) {
			*value++ = '\0';
			take(repo->settings, lines.v[i], value, &moves_hooks);
		}
	}
	if (ret >= 0)
		repo->settings->hook_file = find_hook_file(repo, moves_hooks);
	strvec_release(&lines);
	git_call_release(&call);
	return settings_get(repo);
}
