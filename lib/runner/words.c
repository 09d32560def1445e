/* Keep what failed tests said, in bounded memory. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/words.h"

#define MOST_OTHER_TESTS 50

/* One end of a stack is the innermost place, and the other is in the test. */
static const struct {
	size_t first, last;
} kept_lines[WORD_KINDS] = {
	[WORD_MESSAGE] = { 4, 2 },
	[WORD_PLACE] = { 1, 1 },
	[WORD_ERROR] = { 24, 8 },
	[WORD_OUTPUT] = { 0, 32 },
};

void words_keep(struct words *words, enum word_kind kind, const char *line)
{
	struct strvec *lines = &words->lines[kind];
	size_t first = kept_lines[kind].first;

	if (!*line || strvec_contains(lines, line))
		return;
	if (lines->nr == first + kept_lines[kind].last) {
		free(lines->v[first]);
		memmove(lines->v + first, lines->v + first + 1,
			(lines->nr-- - first) * sizeof(*lines->v));
	}
	strvec_push(lines, line);
}

static void words_get(const struct words *words, struct strvec *lines)
{
	bool has_error = words->lines[WORD_ERROR].nr;

	strvec_append(lines, &words->lines[WORD_MESSAGE]);
	strvec_append(lines, &words->lines[WORD_PLACE]);
	strvec_append(lines,
		      &words->lines[has_error ? WORD_ERROR : WORD_OUTPUT]);
}

static void set_name(struct words *words, char *name)
{
	free(words->test);
	words->test = name;
	words->hash = hash_quick(name, strlen(name));
}

static void words_free(struct words *words)
{
	for (int kind = 0; kind < WORD_KINDS; kind++)
		strvec_release(&words->lines[kind]);
	free(words->test);
	free(words);
}

struct words *words_list_add(struct words_list *list, const char *test,
			     size_t own, bool is_wanted)
{
	struct words *words;

	/* Any number of tests may have the last part of a wanted name. */
	if (is_wanted && words_list_find(list, test))
		is_wanted = list->nr < 100 * MOST_OTHER_TESTS;
	if (!is_wanted && list->others == MOST_OTHER_TESTS)
		return NULL;
	words = xcalloc(1, sizeof(*words));
	set_name(words, xstrdup(test));
	words->own = own;
	words->is_wanted = is_wanted;
	list->others += !is_wanted;
	*ARRAY_PUSH(list->of, list->nr, list->alloc) = words;
	return words;
}

/* The place after the latest words of `test`, or 0. */
static size_t place_after(const struct words_list *list, const char *test)
{
	uint64_t hash = list->nr ? hash_quick(test, strlen(test)) : 0;
	size_t nr = list->nr;

	while (nr && (list->of[nr - 1]->hash != hash ||
		      strcmp(list->of[nr - 1]->test, test)))
		nr--;
	return nr;
}

struct words *words_list_find(const struct words_list *list, const char *test)
{
	size_t after = place_after(list, test);

	return after ? list->of[after - 1] : NULL;
}

void words_list_remove(struct words_list *list, const char *test)
{
	size_t after = place_after(list, test);

	if (!after)
		return;
	list->others -= !list->of[after - 1]->is_wanted;
	words_free(list->of[after - 1]);
	memmove(list->of + after - 1, list->of + after,
		(list->nr-- - after) * sizeof(struct words *));
}

void words_list_get(const struct words_list *list, const char *test,
		    struct strvec *lines)
{
	for (size_t i = 0; !lines->nr && i < list->nr; i++) {
		if (!strcmp(list->of[i]->test, test))
			words_get(list->of[i], lines);
	}
}

void words_list_rename(struct words_list *list, const char *name)
{
	for (size_t i = 0; i < list->nr; i++) {
		struct words *words = list->of[i];
		const char *own = words->test + words->own;
		size_t start;

		if (words->is_renamed || !has_suffix(name, own))
			continue;
		start = strlen(name) - strlen(own);
		if (start && !strchr(": ", name[start - 1]))
			continue;
		set_name(words, xstrdup(name));
		words->own = start;
		words->is_renamed = true;
		return;
	}
}

const char *words_list_end_of_name(const struct words_list *list,
				   const char *text, const char *after)
{
	for (size_t i = 0; i < list->nr; i++) {
		const char *own = list->of[i]->test + list->of[i]->own;
		const char *at = list->of[i]->is_renamed ? NULL :
							   strstr(text, own);

		if (!at || at == text || at[-1] != ':')
			continue;
		at += strlen(own);
		if (!*at || after_prefix(at, after))
			return at;
	}
	return NULL;
}

void words_list_release(struct words_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		words_free(list->of[i]);
	free(list->of);
	memset(list, 0, sizeof(*list));
}
