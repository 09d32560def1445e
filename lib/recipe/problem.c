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
	char *text;
	va_list ap;

	va_start(ap, fmt);
	text = xstrvfmt(fmt, ap);
	va_end(ap);

	problems->nr++;
	if (problems->why) {
		if (problems->nr == 1)
			text_add_visible(problems->why, text);
	} else if (problems_too_many(problems)) {
		if (problems->nr == MOST_SHOWN + 1)
			hint("there are more errors after these");
	} else if (problems->line) {
		error("%s:%zu: %s", problems->name, problems->line, text);
	} else {
		error("%s: %s", problems->name, text);
	}
	free(text);
	return -1;
}

void problem_hint(const struct problems *problems, const char *fmt, ...)
{
	char *text;
	va_list ap;

	if (problems->why || problems_too_many(problems))
		return;
	va_start(ap, fmt);
	text = xstrvfmt(fmt, ap);
	va_end(ap);
	hint("%s", text);
	free(text);
}

int problem_unknown(struct problems *problems, const char *what,
		    const char *word, const char *nearest)
{
	if (!nearest)
		return problem_report(problems, "%s '%.200s'", what, word);
	return problem_report(problems, "%s '%.200s'; did you mean '%s'?", what,
			      word, nearest);
}

int problem_choose(struct problems *problems, const char *what,
		   const char *word, const char *const *choices)
{
	const char *folded = grammar_fold(word, strlen(word));
	struct strvec valid = STRVEC_INIT;
	int i;

	for (i = 0; choices[i] && strcmp(choices[i], folded); i++)
		strvec_push(&valid, choices[i]);
	if (!choices[i]) {
		i = problem_unknown(problems, tempfmt("unknown %s", what), word,
				    text_nearest(word, &valid));
		problem_hint(problems, "use one of: %s",
			     text_list(&valid, "", SIZE_MAX));
	}
	strvec_release(&valid);
	return i;
}
