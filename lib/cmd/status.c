#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "report/status.h"

static const char status_usage[] = "git bisectx status [<options>] [<n>]";

static const char history_usage[] = "git bisectx history [<options>]";

/* Say which of the user's files are not in their places. */
static int tell_of_absent_files(const struct search_reader *reader,
				bool as_notes)
{
	struct strvec lines = STRVEC_INIT;
	struct strbuf out = STRBUF_INIT;
	struct tree tree;
	int ret = tree_open(&tree, reader->repo, NULL, reader->state_dir);

	if (!ret)
		tree_describe_absent(&tree, &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		if (as_notes)
			note("%s", lines.v[i]);
		else
			text_add_line(&out, lines.v[i]);
	}
	if (message_output_release(&out) < 0)
		ret = -1;
	strvec_release(&lines);
	tree_release(&tree);
	return ret;
}

int cmd_status(const char **argv)
{
	struct common common = { .quiet = false };
	const struct strvec *words = &common.arguments.words;
	bool report = false;
	const struct option options[] = {
		OPT_BOOL(0, "report", &report,
			 "print the search's report.md again"),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	uint64_t number = 0;
	struct search_reader reader;
	int ret;

	common_parse(&common, argv, options, status_usage);
	common_limit_words(&common, 1);
	if (words->nr && (parse_count(words->v[0], &number) < 0 || !number))
		usage_error(
			"'%s' is not the number of a search; 'git bisectx history' lists them",
			words->v[0]);
	options_refuse_both(report, "--report", common.session.json, "--json");

	search_reader_open(&reader);
	ret = report ? status_print_report(&reader, (size_t)number) :
		       status_print(&reader, (size_t)number,
				    common.session.json);
	if (reader.repo && !report &&
	    tell_of_absent_files(&reader, common.session.json) < 0)
		ret = -1;

	search_reader_release(&reader);
	return common_end(&common, ret < 0 ? EXIT_ABORT : EXIT_OK);
}

int cmd_history(const char **argv)
{
	struct common common = { .quiet = false };
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	struct search_reader reader;
	int ret;

	common_parse(&common, argv, options, history_usage);
	common_limit_words(&common, 0);

	search_reader_open(&reader);
	ret = history_print(&reader, common.session.json);

	search_reader_release(&reader);
	return common_end(&common, ret < 0 ? EXIT_ABORT : EXIT_OK);
}
