#include "base/compat.h"
#include "search/failure-words.h"
#include "session/failure-paths.h"

#define SHORTEST_WORD 4

/* No further line is read once there are this many. */
#define MOST_WORDS 40

/* With a space on each side. */
static const char common_words[] =
	" abort aborted actual after assert assertion before build built call"
	" cannot case check code core could directory doe dumped equal error"
	" exception exit expect expected fail failed failure false fatal fault"
	" file found from function have index into invalid line main make more"
	" must none null only output panic passed result return runtime"
	" segmentation should statu than that then thi test true unexpected"
	" value warning were when with wrong"
	/* Of a language's own errors. */
	" address attribute bound conversion dereference goroutine interface"
	" memory object pointer property range recovered signal slice string"
	" thread traceback type undefined ";

static void add_word(struct strset *words, const char *text, size_t len)
{
	char *spaced;

	if (len < SHORTEST_WORD)
		return;
	len -= tolower((unsigned char)text[len - 1]) == 's' &&
	       tolower((unsigned char)text[len - 2]) != 's';
	spaced = xstrfmt(" %.*s ", (int)len, text);
	for (size_t i = 1; i <= len; i++)
		spaced[i] = (char)tolower((unsigned char)spaced[i]);
	if (!strstr(common_words, spaced)) {
		spaced[len + 1] = '\0';
		strset_add(words, spaced + 1);
	}
	free(spaced);
}

void words_add(struct strset *words, const char *text)
{
	while (*text) {
		size_t len = 0;

		while (isupper((unsigned char)text[len]))
			len++;
		/* In "HTMLParser", the last capital starts the next word. */
		if (len > 1 && islower((unsigned char)text[len]))
			len--;
		while (islower((unsigned char)text[len]))
			len++;
		add_word(words, text, len);
		text += len ? len : 1;
	}
}

/* The directories in a path say where the tree is, and not what failed. */
static void add_without_directories(struct strset *words, const char *line)
{
	struct strvec pieces = STRVEC_INIT;

	strvec_split(&pieces, line, strlen(line), ' ');
	for (size_t i = 0; i < pieces.nr; i++) {
		const char *slash = strrchr(pieces.v[i], '/');

		words_add(words, slash ? slash + 1 : pieces.v[i]);
	}
	strvec_release(&pieces);
}

void words_add_failure(struct strset *words, const struct probe_result *result)
{
	const struct strvec *names = &result->tests.failed;
	const struct strvec *lines = &result->failure_lines;

	for (size_t i = 0; i < names->nr && words->items.nr < MOST_WORDS; i++)
		words_add(words, names->v[i]);
	for (size_t i = lines->nr;
	     !names->nr && i-- && words->items.nr < MOST_WORDS;) {
		if (!line_is_from_build(lines->v[i]))
			add_without_directories(words, lines->v[i]);
	}
	if (!names->nr && !lines->nr && result->message &&
	    !line_is_from_build(result->message))
		add_without_directories(words, result->message);
}
