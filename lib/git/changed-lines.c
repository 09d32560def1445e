#include "base/compat.h"
#include "base/text.h"
#include "git/changed-lines.h"

static void parse_patch(struct changed_lines *lines, const struct strvec *patch)
{
	struct changed_block *block = NULL;
	const char *header = "";
	size_t files = 0;

	for (size_t i = 0; i < patch->nr; i++) {
		const char *line = patch->v[i];

		if (after_prefix(line, "diff --git ")) {
			/* A file that changes its type has two headers. */
			files += strcmp(line, header) != 0;
			header = line;
			block = NULL;
		} else if (*line == '@' && files && files <= lines->files.nr) {
			block = ARRAY_PUSH(lines->block, lines->nr,
					   lines->alloc);
			block->file = files - 1;
			strbuf_init(&block->removed);
			strbuf_init(&block->added);
		} else if (block && (*line == '+' || *line == '-')) {
			strbuf_addf(*line == '+' ? &block->added :
						   &block->removed,
				    "%s\n", line + 1);
		}
	}
}

int changed_lines_read(struct changed_lines *lines, struct repo *repo,
		       const struct oid *from, const struct oid *to)
{
	const struct work_tree dir = { .repo = repo };
	struct strvec patch = STRVEC_INIT;
	struct git_call call;

	if (changes_between(&dir, from, to, NULL, &lines->files) < 0)
		return -1;
	git_call_init(&call, repo, "diff-tree", "-r", "-p", "-U0",
		      "--no-renames", "--no-ext-diff", "--no-textconv",
		      "--no-color", "--ignore-submodules=none",
		      "--submodule=short", from->hex, to->hex, "--", NULL);
	strvec_push(&call.process.env, "GIT_DIFF_OPTS");
	/* A partial clone may lack the contents, which is no reason to stop. */
	if (!git_call_try(&call))
		strvec_split(&patch, call.out.buf, call.out.len, '\n');
	git_call_release(&call);
	parse_patch(lines, &patch);
	strvec_release(&patch);
	return 0;
}

void changed_lines_release(struct changed_lines *lines)
{
	for (size_t i = 0; i < lines->nr; i++) {
		strbuf_release(&lines->block[i].removed);
		strbuf_release(&lines->block[i].added);
	}
	free(lines->block);
	changes_release(&lines->files);
	memset(lines, 0, sizeof(*lines));
}
