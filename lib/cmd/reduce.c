#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "reduce/reduce.h"
#include "report/result.h"

static const char reduce_usage[] =
	"git bisectx reduce [<options>] [--by=<unit>] [-o <file>] <file> <recipe>\n"
	"git bisectx reduce [<options>] --against=<good file> <file> <recipe>";

static void show_summary(const struct session *session,
			 const struct search_result *result,
			 const struct reduce_result *reduced)
{
	const struct reduce_loop_result *shrunk = &reduced->shrunk;

	note("%s%zu of %zu %s%s (%s, %s, %s)",
	     result->outcome == OUTCOME_FOUND ? "" : "the best so far: ",
	     shrunk->kept.count, reduced->units, reduced->unit_name,
	     plural(reduced->units), count_text(shrunk->probes, "probe"),
	     count_text(shrunk->runs, "run"),
	     duration_text(session_elapsed(session)));
}

static int print_json(const struct session *session,
		      const struct search_result *result,
		      const struct reduce_result *reduced)
{
	const struct reduce_loop_result *shrunk = &reduced->shrunk;
	const struct strbuf *text = &reduced->text;
	bool is_text = text->len && strlen(text->buf) == text->len;
	struct json json;

	json_begin(&json);
	json_string(&json, "unit", reduced->unit_name);
	json_count(&json, "total", reduced->units);
	json_count(&json, "essential", shrunk->kept.count);
	json_count(&json, "tried", shrunk->probes);
	json_open_array(&json, "kept");
	for (size_t i = 0; i < shrunk->kept.nr; i++) {
		json_open_object(&json, NULL);
		json_count(&json, "first", shrunk->kept.v[i].from + 1);
		json_count(&json, "last", shrunk->kept.v[i].to);
		json_close_object(&json);
	}
	json_close_array(&json);
	json_string(&json, "result", is_text ? text->buf : NULL);
	result_add_json(&json, &session->journal, result);
	return json_print(&json);
}

/* If the file cannot be written, the result goes to stdout instead. */
static int write_result(struct session *session,
			const struct search_result *result,
			const struct reduce_result *reduced, const char *output)
{
	const struct strbuf *text = &reduced->text;
	int ret = 0;

	if (result->outcome == OUTCOME_NARROWED)
		warning("%s", result->reason);
	if (text->len)
		show_summary(session, result, reduced);
	if (output && text->len &&
	    file_write(output, text->buf, text->len, 0666) < 0)
		ret = error_errno("cannot write '%s'", output);
	if (session->json)
		return print_json(session, result, reduced) < 0 ? -1 : ret;
	return (!output || ret) && message_output(text) < 0 ? -1 : ret;
}

int cmd_reduce(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct reduce_options reduce = { .path = NULL };
	struct reduce_result reduced = REDUCE_RESULT_INIT;
	const struct search_result *result;
	const char *by = "line";
	uint64_t jobs = 1;
	const struct option options[] = {
		OPT_STRING(0, "by", &by, "(line|word|byte|paragraph)",
			   "the unit to shrink by (default: line)"),
		OPT_STRING(0, "against", &reduce.against, "<good file>",
			   "shrink the differences from this file, to a patch"),
		OPT_BOOL(0, "in-place", &reduce.in_place,
			 "put each candidate at <file>, and restore it"),
		OPT_STRING('o', "output", &reduce.output, "<file>",
			   "write the result here instead of to stdout"),
		OPT_COUNT('j', "jobs", &jobs, "try so many candidates at once"),
		OPT_TIME_LIMIT(&common),
		OPT_SEARCH(&common),
		OPT_RECIPE(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common.arguments.takes_the_rest = common_file_then_script;
	common_parse(&common, argv, options, reduce_usage);
	if (!common.arguments.words.nr)
		usage_error("missing the file to shrink");
	reduce.path = common.arguments.words.v[0];
	reduce.by = option_choose("--by", by, piece_kind_names);
	reduce.jobs = jobs < SIZE_MAX ? (size_t)jobs : SIZE_MAX;
	reduce.search_options = common.search_options;
	if (reduce.against && reduce.by != PIECE_LINE)
		usage_error(
			"'--against' compares lines, and takes no other '--by'");
	if (reduce.in_place && reduce.jobs > 1)
		usage_error(
			"'--in-place' has one file for the candidate, so it cannot go with '-j'");
	common_take_recipe(&common, 1, true);

	ret = session_open(session, SESSION_ANYWHERE);
	if (!ret)
		ret = reduce_run(session, &reduce, &reduced);
	if (!ret)
		ret = session_put_result(session, &reduced.shrunk.result);
	result = finish_begin(session, ret);
	ret = finish_end(
		result, write_result(session, result, &reduced, reduce.output));

	reduce_result_release(&reduced);
	return common_end(&common, ret);
}
