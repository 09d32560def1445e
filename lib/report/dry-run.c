#include "base/compat.h"
#include "base/message.h"
#include "base/text.h"
#include "report/json.h"
#include "report/dry-run.h"
#include "report/phrases.h"

static int print_json(const struct ledger *ledger,
		      const struct preview *preview)
{
	const struct recipe *recipe = preview->recipe;
	struct json json;

	json_begin(&json);
	json_bool(&json, "dry_run", true);
	json_oid(&json, "bad",
		 preview->seeks_good ? &preview->next : &ledger->ends.bad);
	json_oids(&json, "good", &ledger->ends.good);
	json_count(&json, "commits", preview->left);
	json_number(&json, "expected_builds", round(preview->builds));
	json_number(&json, "expected_runs", round(preview->runs));
	json_oid(&json, "next", &preview->next);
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
	strbuf_addf(out, "  %-6s ", label);
	words_add_commit(out, repo, commit);
	strbuf_addch(out, '\n');
}

static void add_range(struct strbuf *out, struct repo *repo,
		      const struct ledger *ledger,
		      const struct preview *preview)
{
	strbuf_addf(out,
		    "would search %" PRIu64
		    " commit%s, in about %.0f probes and %.0f runs:\n",
		    preview->left, plural(preview->left), preview->builds,
		    preview->runs);
	for (size_t i = 0; i < ledger->ends.good.nr; i++)
		add_commit_line(out, repo, verdict_term(ledger, VERDICT_GOOD),
				&ledger->ends.good.v[i]);
	add_commit_line(out, repo, verdict_term(ledger, VERDICT_BAD),
			&ledger->ends.bad);
}

int preview_print(struct repo *repo, const struct ledger *ledger,
		  const struct preview *preview, bool as_json)
{
	const struct recipe *recipe = preview->recipe;
	struct strbuf text = STRBUF_INIT, out = STRBUF_INIT;
	int ret;

	if (as_json)
		return print_json(ledger, preview);
	if (preview->left)
		add_range(&text, repo, ledger, preview);
	else if (preview->seeks_good)
		strbuf_addstr(
			&text,
			"would look for a good commit, and then search:\n");
	else
		strbuf_addstr(
			&text,
			"would probe the current checkout, since there is no range\n");
	if (oid_is_set(&preview->next))
		add_commit_line(&text, repo, "next", &preview->next);
	strbuf_addf(&text, "with these steps, from %s:\n", recipe->name);
	for (size_t i = 0; i < recipe->nr; i++) {
		strbuf_addf(&text, "  %3zu  ", recipe->line[i].line);
		text_add_visible(&text, recipe->line[i].whole);
		strbuf_addch(&text, '\n');
	}
	text_add_visible_lines(&out, text.buf, text.len);
	ret = message_output(&out);
	strbuf_release(&text);
	strbuf_release(&out);
	return ret;
}
