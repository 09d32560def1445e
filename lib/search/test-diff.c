#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "search/commit-size.h"
#include "search/test-diff.h"
#include "store/line-gist.h"
#include "store/test-results.h"

/* What stands for a test in its source: one of `words`, or a quoted `title`. */
struct sought {
	struct strset words;
	const char *title; /* the quotation may leave out its start; or NULL */
};

/* Move `*text` to the next word before `end`, and return its length, or 0. */
static size_t next_word(const char **text, const char *end)
{
	size_t len = 0;

	while (*text < end && !is_word_byte(**text))
		(*text)++;
	while (*text + len < end && is_word_byte((*text)[len]))
		len++;
	return len;
}

static bool has_word(const struct strset *words, const char *word, size_t len)
{
	char *copy = xstrndup(word, len);
	bool found = strset_contains(words, copy);

	free(copy);
	return found;
}

static void add_words(struct strset *words, const char *text, const char *end)
{
	for (size_t len; (len = next_word(&text, end)); text += len) {
		char *copy = xstrndup(text, len);

		strset_add(words, copy);
		free(copy);
	}
}

/* Go prints the spaces in a title as underscores. */
static bool ends_title(const char *title, const char *text, size_t len)
{
	size_t title_len = strlen(title);

	if (len < 2 || len > title_len ||
	    (len < title_len && is_word_byte(title[title_len - len - 1])))
		return false;
	title += title_len - len;
	for (size_t i = 0; i < len; i++) {
		if (title[i] != text[i] && !(title[i] == '_' && text[i] == ' '))
			return false;
	}
	return true;
}

static size_t count_in_line(const struct sought *sought, const char *line,
			    const char *end)
{
	const char *open = NULL;
	size_t count = 0;

	for (const char *at = line; sought->title && at < end; at++) {
		if (open && *at == *open) {
			count += ends_title(sought->title, open + 1,
					    (size_t)(at - open - 1));
			open = NULL;
		} else if (!open && strchr("\"'`", *at)) {
			open = at;
		}
	}
	for (size_t len; (len = next_word(&line, end)); line += len)
		count += has_word(&sought->words, line, len);
	return count;
}

/* Outside a test's file, the line or the one before must speak of a test. */
static long count_in_lines(const struct sought *sought, const char *lines,
			   bool in_test_file)
{
	bool after_test = false;
	long count = 0;

	while (*lines) {
		size_t len = strcspn(lines, "\n");
		bool of_test = in_test_file || text_mentions_test(lines, len);

		if (of_test || after_test)
			count += (long)count_in_line(sought, lines,
						     lines + len);
		after_test = of_test;
		lines += len + 1;
	}
	return count;
}

/* In how many places the files, all together, gain and lose what is sought. */
struct balance {
	long gained, lost;
};

static struct balance weigh_files(const struct changed_lines *diff,
				  const struct sought *sought,
				  struct strset *paths)
{
	struct balance balance = { 0, 0 };

	for (size_t i = 0; i < diff->nr;) {
		size_t file = diff->block[i].file;
		const char *path = diff->files.v[file].path;
		bool is_test = path_looks_like_test(path);
		long gain = 0;

		for (; i < diff->nr && diff->block[i].file == file; i++)
			gain += count_in_lines(sought, diff->block[i].added.buf,
					       is_test) -
				count_in_lines(sought,
					       diff->block[i].removed.buf,
					       is_test);
		if (gain < 0)
			balance.lost -= gain;
		else
			balance.gained += gain;
		if (gain > 0 && paths)
			strset_add(paths, path);
	}
	return balance;
}

/* Where a name's parameters or subtests start: "test[1]", "Test/sub". */
static const char *find_parameters(const char *last)
{
	const char *inner = strstr(last, "::");

	if (inner || after_prefix(last, "Test"))
		last = inner ? inner : last;
	else if (strchr(last, ' ') || strchr(last, '/'))
		return last + strlen(last);
	return last + strcspn(last, inner ? "[" : "[/(");
}

/* Seek the last word of an identifier, or the end of a title. */
static void seek_name(struct sought *sought, const char *name)
{
	const char *last = test_name_last_part(name);
	const char *end = find_parameters(last), *start = end;

	sought->title = last;
	while (start > last && is_word_byte(start[-1]))
		start--;
	if (!memchr(last, ' ', (size_t)(end - last)) &&
	    (strstr(last, "::") || !memchr(last, '/', (size_t)(end - last))))
		add_words(&sought->words, start, end);
}

/* A test may be named by its file, or end with the stem of a file of data. */
static bool names_file(const char *name, const char *path)
{
	const char *base = path_basename(path), *at = strstr(name, base);
	char *stem = xstrfmt("/%.*s", (int)strcspn(base, "."), base);
	bool names = has_suffix(name, stem) ||
		     (at && (at == name || !is_word_byte(at[-1])) &&
		      !is_word_byte(at[strlen(base)]));

	free(stem);
	return names && path_looks_like_test(path);
}

static bool adds_file_of(const struct changed_lines *diff, const char *name,
			 struct strset *paths)
{
	bool found = false;

	for (size_t i = 0; i < diff->files.nr; i++) {
		const struct change *file = &diff->files.v[i];

		if (!file->from.mode && names_file(name, file->path)) {
			strset_add(paths, file->path);
			found = true;
		}
	}
	return found;
}

enum test_addition test_diff_adds(const struct changed_lines *diff,
				  const char *name, struct strset *paths)
{
	const char *parameters = find_parameters(test_name_last_part(name));
	struct sought sought = { .title = NULL };
	struct balance balance;
	enum test_addition addition = TEST_NOT_ADDED;

	seek_name(&sought, name);
	balance = weigh_files(diff, &sought, paths);
	strset_release(&sought.words);
	if (adds_file_of(diff, name, paths) || balance.gained > balance.lost)
		return TEST_ADDED;
	if (balance.gained)
		return TEST_PERHAPS_ADDED;
	add_words(&sought.words, parameters, parameters + strlen(parameters));
	addition = test_diff_adds_words(diff, &sought.words, paths);
	strset_release(&sought.words);
	return addition;
}

enum test_addition test_diff_adds_words(const struct changed_lines *diff,
					const struct strset *words,
					struct strset *paths)
{
	const struct sought sought = { .words = *words };
	bool adds = words->items.nr && weigh_files(diff, &sought, paths).gained;

	for (size_t i = 0; i < diff->files.nr; i++) {
		const struct change *file = &diff->files.v[i];
		const char *base = path_basename(file->path);

		if (!file->from.mode && path_looks_like_test(file->path) &&
		    has_word(words, base, strcspn(base, "."))) {
			strset_add(paths, file->path);
			adds = true;
		}
	}
	return adds ? TEST_PERHAPS_ADDED : TEST_NOT_ADDED;
}

static bool disables_test(const char *lines)
{
	static const char *const signs[] = {
		"skip",		  "Skip",     "SKIP",
		"xfail",	  "[ignore",  "@Ignore",
		"@Disabled",	  "DISABLED", "expectedFailure",
		"expect_failure", "TODO"
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (strstr(lines, signs[i]))
			return true;
	}
	return false;
}

bool test_diff_tests_more(const struct changed_lines *diff)
{
	bool adds = false, does_more = false;

	for (size_t i = 0; i < diff->nr; i++) {
		const struct changed_block *block = &diff->block[i];
		const char *path = diff->files.v[block->file].path;

		if (!path_looks_like_test(path)) {
			does_more |= file_kind_of(path) != FILE_OTHER;
			continue;
		}
		if (disables_test(block->removed.buf) &&
		    !disables_test(block->added.buf))
			return true;
		adds = true;
		does_more |= block->removed.len > 0;
	}
	return adds && !does_more;
}

void test_diff_add_test_files(const struct changed_lines *diff,
			      struct strset *paths)
{
	for (size_t i = 0; i < diff->files.nr; i++) {
		const struct change *file = &diff->files.v[i];

		if (file->to.mode && file->to.mode != MODE_GITLINK &&
		    path_looks_like_test(file->path))
			strset_add(paths, file->path);
	}
}

/* The words that only the old, and only the new name of a test has. */
struct name_change {
	struct strset only[2];
};

/*
 * Append the other words of `text` to `rest`, and add each name's to `found`.
 */
static void sort_words(const struct name_change *change, const char *text,
		       struct strbuf *rest, struct name_change *found)
{
	const char *end = text + strlen(text);

	for (size_t len; (len = next_word(&text, end)); text += len) {
		bool new = has_word(&change->only[1], text, len);

		if (new || has_word(&change->only[0], text, len))
			add_words(&found->only[new], text, text + len);
		else if (rest)
			strbuf_addf(rest, "%.*s ", (int)len, text);
	}
}

static void name_change_release(struct name_change *change)
{
	strset_release(&change->only[0]);
	strset_release(&change->only[1]);
}

/* Collect the removed blocks with all of the old name, or the added with the
 * new. */
static void collect_blocks(const struct changed_lines *diff, bool added,
			   const struct name_change *change,
			   struct strset *blocks)
{
	for (size_t i = 0; i < diff->nr; i++) {
		const struct changed_block *block = &diff->block[i];
		const char *text = added ? block->added.buf :
					   block->removed.buf;
		struct strbuf rest = STRBUF_INIT;
		struct name_change found = { { STRSET_INIT, STRSET_INIT } };

		sort_words(change, text, &rest, &found);
		sort_words(change, diff->files.v[block->file].path, NULL,
			   &found);
		if (*text &&
		    found.only[added].items.nr ==
			    change->only[added].items.nr &&
		    (added || !found.only[1].items.nr))
			strset_add(blocks, rest.buf);
		name_change_release(&found);
		strbuf_release(&rest);
	}
}

/* Add the words that only `name` has. */
static void add_changed_words(struct strset *changed, const char *name,
			      const char *other)
{
	struct strset words = STRSET_INIT, others = STRSET_INIT;

	add_words(&words, name, name + strlen(name));
	add_words(&others, other, other + strlen(other));
	for (size_t i = 0; i < words.items.nr; i++) {
		if (!strset_contains(&others, words.items.v[i]))
			strset_add(changed, words.items.v[i]);
	}
	strset_release(&words);
	strset_release(&others);
}

static bool moves(const struct changed_lines *diff, const char *old,
		  const char *new)
{
	struct sought was = { .title = NULL }, is = { .title = NULL };
	struct balance balance = { 0, 0 };

	seek_name(&was, old);
	seek_name(&is, new);
	if (strvec_equal(&was.words.items, &is.words.items) &&
	    !strcmp(find_parameters(was.title), find_parameters(is.title)) &&
	    (is.words.items.nr || !strcmp(was.title, is.title)))
		balance = weigh_files(diff, &is, NULL);
	strset_release(&was.words);
	strset_release(&is.words);
	return balance.gained && balance.lost;
}

/* A name may hold a value that the code computes. */
static bool differ_only_in_numbers(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, "0123456789");
		b += strspn(b, "0123456789");
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static bool changes_tests(const struct changed_lines *diff)
{
	struct strset paths = STRSET_INIT;
	bool changes;

	test_diff_add_test_files(diff, &paths);
	changes = paths.items.nr;
	strset_release(&paths);
	return changes;
}

bool test_diff_renames(const struct changed_lines *diff, const char *old,
		       const char *new)
{
	struct name_change change = { { STRSET_INIT, STRSET_INIT } };
	struct strset removed = STRSET_INIT, added = STRSET_INIT;
	bool renames = moves(diff, old, new) ||
		       (differ_only_in_numbers(old, new) &&
			!changes_tests(diff));

	add_changed_words(&change.only[0], old, new);
	add_changed_words(&change.only[1], new, old);
	collect_blocks(diff, false, &change, &removed);
	collect_blocks(diff, true, &change, &added);
	for (size_t i = 0; !renames && i < added.items.nr; i++)
		renames = strset_contains(&removed, added.items.v[i]);
	name_change_release(&change);
	strset_release(&removed);
	strset_release(&added);
	return renames;
}
