#include "base/compat.h"
#include "base/file.h"
#include "git/pathspec.h"
#include "git/run-git.h"

/* The length of ":!", ":(glob,icase)" and the like; see gitglossary(7). */
static size_t magic_length(const char *pathspec, bool *from_top)
{
	size_t len;

	if (*pathspec != ':')
		return 0;
	if (pathspec[1] != '(') {
		len = 1 + strspn(pathspec + 1, "/!^");
		*from_top = memchr(pathspec, '/', len);
		return len + (pathspec[len] == ':');
	}
	for (len = 1; pathspec[len] == '(' || pathspec[len] == ',';) {
		size_t word = strcspn(pathspec + ++len, ",)");

		*from_top |= word == 3 && !strncmp(pathspec + len, "top", 3);
		len += word;
	}
	return len + (pathspec[len] == ')');
}

char *pathspec_from_top(const struct repo *repo, const char *pathspec)
{
	bool from_top = false;
	size_t magic = magic_length(pathspec, &from_top);
	char *here = path_resolve("."), *rewritten;
	const char *prefix = here ? path_inside(here, repo->top) : NULL;

	if (!prefix || !*prefix || from_top || pathspec[magic] == '/')
		rewritten = xstrdup(pathspec);
	else
		rewritten = xstrfmt("%.*s%s/%s", (int)magic, pathspec, prefix,
				    pathspec + magic);
	free(here);
	return rewritten;
}

int pathspecs_check(const struct repo *repo, const struct strvec *pathspecs)
{
	struct git_call call;

	git_call_init(&call, repo, "rev-list", "--max-count=0", "HEAD", "--",
		      NULL);
	git_call_allow_globs(&call);
	strvec_append(&call.process.args, pathspecs);
	return git_call_finish_any(&call) < 0 ? -1 : 0;
}
