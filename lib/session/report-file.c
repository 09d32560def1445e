#include "base/compat.h"
#include "base/file.h"
#include "session/report-file.h"
#include "store/paths.h"

#define REPORT_NAME "report.md"

/* Append the names of their variables too. */
static void find_secrets(struct secrets *secrets, struct strvec *names,
			 const struct recipe *recipe)
{
	strvec_append(names, &recipe->required);
	secrets_list_variables(names);
	for (size_t i = 0; i < names->nr; i++) {
		const char *value = getenv(names->v[i]);

		if (value)
			secrets_add(secrets, value);
	}
	for (size_t i = 0; i < recipe->nr; i++)
		secrets_add_assigned(secrets, recipe->line[i].whole);
}

static void put_in_place(struct session *session, const struct strbuf *text)
{
	const char *path = path_temp(session->report_dir, REPORT_NAME);

	if (!report_may_replace(path, REPORT_SIGNATURE))
		warning("'%s' is not ours, and is left alone; 'git bisectx status --report' prints the report",
			path);
	else if (tree_create_ignored_dir(session->report_dir) < 0 ||
		 file_write_atomic(path, text->buf, text->len, 0666) < 0)
		warning_errno("cannot write '%s'", path);
	else
		xstrset(&session->report_path, path);
}

/* Returns whether the text assigns a secret that was not yet known. */
static bool write_text(struct strbuf *text, struct session *session,
		       struct secrets *secrets, const struct strvec *names)
{
	size_t known = secrets->values.nr;
	struct repeat repeat;
	const struct bug_report report = { &session->journal, session->repo,
					   secrets, &repeat };

	strbuf_reset(text);
	repeat_make(&repeat, session, secrets, names);
	bug_report_add(text, &report);
	repeat_release(&repeat);
	secrets_add_assigned(secrets, text->buf);
	return secrets->values.nr > known;
}

void report_file_write(struct session *session)
{
	const struct search_journal *journal = &session->journal;
	struct secrets secrets = { .values = STRVEC_INIT };
	struct strvec names = STRVEC_INIT, past = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	if (!session->repo)
		return;
	if ((journal->result.outcome != OUTCOME_FOUND &&
	     journal->result.outcome != OUTCOME_NARROWED) ||
	    !journal->original.good.nr) {
		const char *path = path_temp(session->report_dir, REPORT_NAME);

		if (report_may_replace(path, REPORT_SIGNATURE))
			(void)path_remove(path);
		return;
	}
	find_secrets(&secrets, &names, &session->recipe);
	if (write_text(&text, session, &secrets, &names))
		write_text(&text, session, &secrets, &names);
	/* A search that has probed is now the latest in the history. */
	if (journal->probe_nr &&
	    !list_past_journals(session->state_dir, false, &past) && past.nr)
		report_copy_write(past.v[past.nr - 1], REPORT_OF_SEARCH, &text);
	strvec_release(&past);
	put_in_place(session, &text);
	strvec_release(&names);
	secrets_release(&secrets);
	strbuf_release(&text);
}

void report_file_add_cause(struct session *session,
			   const struct search_journal *search,
			   const struct explanation *explanation)
{
	const struct search_result *result = &session->journal.result;
	struct secrets secrets = { .values = STRVEC_INIT };
	struct strvec names = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	if (!oid_is_set(&result->culprit) ||
	    !oid_equal(&result->culprit, &search->result.culprit))
		return;
	find_secrets(&secrets, &names, &session->recipe);
	secrets_add_assigned(&secrets, explanation->patch.buf);
	bug_report_add_cause(&text, explanation, result, &secrets);
	report_copy_write(search->file.path, REPORT_OF_CAUSE, &text);
	strbuf_reset(&text);
	if (report_copy_read(search->file.path, &text))
		put_in_place(session, &text);
	strvec_release(&names);
	secrets_release(&secrets);
	strbuf_release(&text);
}
