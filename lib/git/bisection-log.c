#include "base/compat.h"
#include "base/text.h"
#include "git/bisection-log.h"

/* "# <term>: [<id>] <subject>", which the ends of a "start" get too. */
static void take_line(const char *line, const char *term, enum verdict verdict,
		      struct mark_list *marks)
{
	const char *rest = after_prefix(line, "# ");
	struct oid commit;

	if (rest && (rest = after_prefix(rest, term)) &&
	    (rest = after_prefix(rest, ": [")) && oid_parse(&commit, rest))
		mark_list_push(marks, &commit, verdict);
}

static void take_lines(const struct bisection *bisection, const char *text,
		       struct mark_list *marks)
{
	while (text && *text) {
		take_line(text, bisection->term_bad, VERDICT_BAD, marks);
		take_line(text, bisection->term_good, VERDICT_GOOD, marks);
		take_line(text, "skip", VERDICT_SKIP, marks);
		text += strcspn(text, "\n");
		text += *text == '\n';
	}
}

void bisection_logged_marks(const struct bisection *bisection,
			    struct mark_list *marks)
{
	take_lines(bisection, bisection->log, marks);
}

void bisection_new_marks(const struct repo *repo,
			 const struct bisection *bisection,
			 struct mark_list *marks)
{
	char *log = repo_read_file(repo, "BISECT_LOG");

	if (log && bisection->log)
		take_lines(bisection, after_prefix(log, bisection->log), marks);
	free(log);
}
