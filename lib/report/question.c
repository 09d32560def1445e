#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "report/phrases.h"
#include "report/question.h"
#include "store/answers.h"

static bool has_output(const struct step_result *step)
{
	struct stat st;

	return step->log && !stat(step->log, &st) && st.st_size;
}

static bool is_second_look(const struct probe_entry *entry)
{
	return !strcmp(entry->start.purpose, "confirm");
}

void question_add_subject(struct strbuf *out, struct repo *repo,
			  const struct probe_start *start)
{
	strbuf_addstr(out, commit_text(repo, &start->commit));
	if (!strcmp(start->purpose, "revert"))
		strbuf_addstr(out, ", with the culprit reverted");
	else if (start->tag)
		strbuf_addstr(out, ", altered");
}

void question_add_text(struct strbuf *out, struct repo *repo,
		       const struct search_journal *journal)
{
	const struct probe_entry *entry = answers_open_question(journal);
	struct strbuf text = STRBUF_INIT;
	const struct step_result *step;
	char *here;

	if (!entry)
		return;
	step = probe_waiting_step(&entry->result);
	here = path_absolute(".");
	strbuf_addstr(&text, "waiting for an answer on ");
	question_add_subject(&text, repo, &entry->start);
	strbuf_addstr(&text, is_second_look(entry) ?
				     ", to confirm the result\n" :
				     "\n");
	if (step->dir && (!here || strcmp(here, step->dir)))
		strbuf_addf(&text, "directory: %s\n", relative_path(step->dir));
	if (step->status)
		strbuf_addf(&text, "the command ended with %s\n",
			    status_describe((int)step->status));
	if (has_output(step))
		strbuf_addf(&text, "log: %s\n", relative_path(step->log));
	text_add_visible_lines(out, text.buf, text.len);
	strbuf_release(&text);
	free(here);
}

void question_add_json(struct json *json, const struct search_journal *journal)
{
	const struct probe_entry *entry = answers_open_question(journal);
	const struct step_result *step;

	if (!entry)
		return;
	step = probe_waiting_step(&entry->result);
	json_oid(json, "commit", &entry->start.commit);
	json_string(json, "log", step->log);
	json_string(json, "directory", step->dir);
	json_number(json, "exit_status",
		    step->runs ? (double)step->status : NAN);
	json_bool(json, "second_look", is_second_look(entry));
}

void question_add_hint(struct strvec *hints,
		       const struct search_journal *journal)
{
	if (answers_open_question(journal))
		strvec_pushf(
			hints,
			"answer with 'git bisectx answer (%s | %s | skip%s)';\n"
			"'git bisectx answer' alone asks again, and 'git bisectx reset' gives up",
			verdict_term(journal, VERDICT_GOOD),
			verdict_term(journal, VERDICT_BAD),
			answers_last(journal) ? " | undo" : "");
}
