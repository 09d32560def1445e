#include "base/compat.h"
#include "base/text.h"
#include "recipe/grammar.h"
#include "recipe/problem.h"

#define MOST_SHOWN 20

bool problems_too_many(const struct problems *problems)
{
	return problems->nr > MOST_SHOWN;
}

int problem_report(struct problems *problems, const char *fmt, ...)
{
	struct strbuf text = STRBUF_INIT;
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(&text, fmt, ap);
	va_end(ap);

	problems->nr++;
	if (problems->why) {
		if (problems->nr == 1)
			text_add_visible(problems->why, text.buf);
	} else if (problems_too_many(problems)) {
		if (problems->nr == MOST_SHOWN + 1)
			hint("there are more errors after these");
	} else if (problems->line) {
		message_error(false, "%s:%zu: %s", problems->name,
			      problems->line, text.buf);
	} else {
		message_error(false, "%s: %s", problems->name, text.buf);
	}
	strbuf_release(&text);
	return -1;
}

void problem_hint(const struct problems *problems, const char *fmt, ...)
{
	struct strbuf text = STRBUF_INIT;
	va_list ap;

	if (problems->why || problems_too_many(problems))
		return;
	va_start(ap, fmt);
	strbuf_vaddf(&text, fmt, ap);
	va_end(ap);
	hint("%s", text.buf);
	strbuf_release(&text);
}

int problem_unknown(struct problems *problems, const char *what,
		    const char *word, const char *nearest)
{
	if (!nearest)
		return problem_report(problems, "%s '%.200s'", what, word);
	return problem_report(problems, "%s '%.200s'; did you mean '%s'?", what,
			      word, nearest);
}

static int report_choice(struct problems *problems, const char *what,
			 const char *word, const char *const *choices)
{
	struct strbuf list = STRBUF_INIT;
	struct strvec valid = STRVEC_INIT;
	char *unknown = xstrfmt("unknown %s", what);

	for (size_t i = 0; choices[i]; i++) {
		strvec_push(&valid, choices[i]);
		strbuf_addf(&list, "%s%s", i ? ", " : "", choices[i]);
	}
	problem_unknown(problems, unknown, word, text_nearest(word, &valid));
	problem_hint(problems, "use one of: %s", list.buf);
	free(unknown);
	strvec_release(&valid);
	strbuf_release(&list);
	return -1;
}

int problem_choose(struct problems *problems, const char *what,
		   const char *word, const char *const *choices)
{
	char *folded = grammar_fold(word, strlen(word));
	int i = 0;

	while (choices[i] && strcmp(choices[i], folded))
		i++;
	free(folded);
	return choices[i] ? i : report_choice(problems, what, word, choices);
}
