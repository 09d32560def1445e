#ifndef REPORT_BUG_REPORT_H
#define REPORT_BUG_REPORT_H

#include "base/secret.h"
#include "git/repo.h"
#include "report/explain.h"

/*
 * The Markdown of report.md. Users' text is only ever in code spans and blocks.
 */

/* Every report has this, and no other file does. */
#define REPORT_SIGNATURE "\nFound with git-bisectx "

/* How somebody else repeats a search. */
struct repeat {
	struct strbuf commands; /* for a shell, with the secrets masked */

	/* The steps of a tracked recipe, which the words only name. */
	struct strbuf steps;

	struct strvec missing; /* files that they need, and do not write */
	struct strvec variables; /* that must be set */
};

struct bug_report {
	const struct search_journal *journal; /* with its result */
	struct repo *repo;
	const struct secrets *secrets;
	const struct repeat *repeat;
};

void bug_report_add(struct strbuf *out, const struct bug_report *report);

/* Append the section that "explain" adds. */
void bug_report_add_cause(struct strbuf *out,
			  const struct explanation *explanation,
			  const struct search_result *result,
			  const struct secrets *secrets);

#endif /* REPORT_BUG_REPORT_H */
