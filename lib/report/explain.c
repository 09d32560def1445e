#include "base/compat.h"
#include "base/text.h"
#include "report/explain.h"
#include "report/phrases.h"

struct dependency *explanation_add_dependency(struct explanation *explanation,
					      const char *name,
					      const char *file, const char *old,
					      const char *new)
{
	struct dependency *added = ARRAY_PUSH(explanation->dependency,
					      explanation->dependency_nr,
					      explanation->dependency_alloc);

	added->name = xstrdup(name);
	added->file = xstrdup_or_null(file);
	added->old = xstrdup_or_null(old);
	added->new = xstrdup_or_null(new);
	return added;
}

void explanation_release(struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->dependency_nr; i++) {
		struct dependency *dependency = &explanation->dependency[i];

		free(dependency->name);
		free(dependency->file);
		free(dependency->old);
		free(dependency->new);
		oid_list_release(&dependency->commits);
	}
	free(explanation->dependency);
	free(explanation->patch_file);
	oid_list_release(&explanation->clash);
	strbuf_release(&explanation->patch);
}

/* A file or a pipe gets every byte, for "git apply". */
static int print_patch(const struct strbuf *patch)
{
	struct strbuf visible = STRBUF_INIT;

	if (!isatty(STDOUT_FILENO))
		return message_output(patch);
	text_add_visible_lines(&visible, patch->buf, patch->len);
	return message_output_release(&visible);
}

int explanation_print(const struct explanation *explanation,
		      const struct search_result *result)
{
	struct strbuf text = STRBUF_INIT;
	int ret = print_patch(&explanation->patch);

	/* The details are part of the result, so --quiet keeps them. */
	for (size_t i = 0; i < result->details.nr; i++)
		text_add_line(&text, result->details.v[i]);
	message_write(text.buf, text.len);
	if (explanation->patch_file)
		note("the patch is also in '%s'",
		     relative_path(explanation->patch_file));
	strbuf_release(&text);
	return ret;
}

static void add_dependency(struct json *json,
			   const struct dependency *dependency)
{
	json_open_object(json, NULL);
	json_string(json, "name", dependency->name);
	json_string(json, "file", dependency->file);
	json_string(json, "old", dependency->old);
	json_string(json, "new", dependency->new);
	if (dependency->has_commits)
		json_oids(json, "commits", &dependency->commits);
	else
		json_null(json, "commits");
	json_oid(json, "culprit", &dependency->culprit);
	json_close_object(json);
}

void explanation_add_json(struct json *json,
			  const struct explanation *explanation)
{
	bool has_patch = explanation->patch.len > 0;

	json_number(json, "essential",
		    has_patch ? (double)explanation->essential : NAN);
	json_count(json, "total", explanation->total);
	json_string(json, "patch", has_patch ? explanation->patch.buf : NULL);
	json_string(json, "patch_file", explanation->patch_file);
	json_oid(json, "partner", &explanation->partner);
	json_oids(json, "clash", &explanation->clash);
	json_open_array(json, "dependencies");
	for (size_t i = 0; i < explanation->dependency_nr; i++)
		add_dependency(json, &explanation->dependency[i]);
	json_close_array(json);
}
