#include "base/compat.h"
#include "base/text.h"
#include "report/dry-run.h"
#include "report/json.h"
#include "report/phrases.h"

static int print_json(const struct search_journal *journal,
		      const struct dry_run_report *report)
{
	const struct recipe *recipe = report->recipe;
	struct json json;

	json_begin(&json);
	json_bool(&json, "dry_run", true);
	json_oid(&json, "bad",
		 report->seeks_good ? &report->next : &journal->ends.bad);
	json_oids(&json, "good", &journal->ends.good);
	json_count(&json, "commits", report->left);
	json_number(&json, "expected_builds", round(report->builds));
	json_number(&json, "expected_runs", round(report->runs));
	json_oid(&json, "next", &report->next);
	json_string(&json, "fingerprint", recipe->fingerprint.hex);
	json_open_array(&json, "steps");
	for (size_t i = 0; i < recipe->nr; i++) {
		json_open_object(&json, NULL);
		json_string(&json, "verb", verb_name(recipe->line[i].verb));
		json_string(&json, "command", recipe->line[i].text);
		json_count(&json, "line", recipe->line[i].line);
		json_close_object(&json);
	}
	json_close_array(&json);
	return json_print(&json);
}

static void add_commit_line(struct strbuf *out, struct repo *repo,
			    const char *label, const struct oid *commit)
{
	if (oid_is_set(commit))
		text_add_line(out, tempfmt("  %-6s %s", label,
					   commit_text(repo, commit)));
}

int dry_run_print(struct repo *repo, const struct search_journal *journal,
		  const struct dry_run_report *report, bool as_json)
{
	const struct recipe *recipe = report->recipe;
	const struct search_ends *ends = &journal->ends;
	struct strbuf out = STRBUF_INIT;

	if (as_json)
		return print_json(journal, report);
	if (report->left) {
		strbuf_addf(
			&out,
			"would search %s, in about %.0f probes and %.0f runs:\n",
			count_text(report->left, "commit"), report->builds,
			report->runs);
		for (size_t i = 0; i < ends->good.nr; i++)
			add_commit_line(&out, repo,
					verdict_term(journal, VERDICT_GOOD),
					&ends->good.v[i]);
		add_commit_line(&out, repo, verdict_term(journal, VERDICT_BAD),
				&ends->bad);
	} else {
		text_add_line(
			&out,
			report->seeks_good ?
				"would look for a good commit, and then search:" :
				"would probe the current checkout, since there is no range");
	}
	add_commit_line(&out, repo, "next", &report->next);
	text_add_line(&out,
		      tempfmt("with these steps, from %s:", recipe->name));
	for (size_t i = 0; i < recipe->nr; i++)
		strbuf_addf(&out, "  %3zu  %s\n", recipe->line[i].line,
			    text_visible(recipe->line[i].whole));
	return message_output_release(&out);
}
