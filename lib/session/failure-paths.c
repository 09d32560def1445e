#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "session/failure-paths.h"

/* Of a failure's output, this much of the end is read. */
#define FAILURE_BYTES (256 << 10)

/* No more of a path than this is compared. */
#define LONGEST_PATH 256

/* A name that fits more files than this says nothing. */
#define MOST_FITS 3

/* More files than this, with a line number or without, are a mere listing. */
#define MOST_WITH_LINE 30
#define MOST_WITHOUT_LINE 4

static bool is_name_byte(char byte)
{
	return (byte & 0x80) || isalnum((unsigned char)byte) ||
	       (byte && strchr("._+-", byte));
}

/* Copy a line without its colours. */
static void add_plain(struct strbuf *out, const char *line, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		if (line[i] != '\033') {
			strbuf_addch(out, line[i] ? line[i] : ' ');
			continue;
		}
		while (i < len && !isalpha((unsigned char)line[i]))
			i++;
	}
}

/* A script that builds and tests prints the names of many innocent things. */
static bool line_is_from_build(const char *line)
{
	static const char *const anywhere[] = {
		": warning: ",
		"Warning: ",
		": note: ",
		": In function",
		" -o ",
		"In file included ",
		"] Building ",
		"Compiling ",
		": *** [",
		"] Built target ",
		"ing directory '",
	};
	static const char *const at_start[] = {
		"cc ", "c++ ", "gcc ",	   "g++ ", "clang",
		"CC ", "CXX ", "libtool:", "-- ",  "checking ",
	};

	line += strspn(line, " ");
	for (size_t i = 0; i < ARRAY_SIZE(anywhere); i++) {
		if (strstr(line, anywhere[i]))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(at_start); i++) {
		if (after_prefix(line, at_start[i]))
			return true;
	}
	return false;
}

static unsigned long line_number_at(const char *text)
{
	static const char *const links[] = { ":",	  "(",
					     "\", line ", ", line ",
					     " on line ", " line ",
					     "] on line " };

	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		const char *rest = after_prefix(text, links[i]);

		if (rest && isdigit((unsigned char)*rest))
			return strtoul(rest, NULL, 10);
	}
	return 0;
}

static void find_in_line(struct mentions *mentions, const char *line)
{
	for (size_t start = 0, end; line[start]; start = end + !!line[end]) {
		size_t name_end, from;
		unsigned long number;

		for (end = start; is_name_byte(line[end]);)
			end++;
		for (name_end = end;
		     name_end > start && line[name_end - 1] == '.';)
			name_end--;
		if (name_end == start || line[end] == '/' ||
		    isdigit((unsigned char)line[name_end - 1]))
			continue;
		number = line_number_at(line + end);
		if (!memchr(line + start, '.', name_end - start) &&
		    !(number && start && line[start - 1] == '/'))
			continue;
		from = name_end > LONGEST_PATH ? name_end - LONGEST_PATH : 0;
		*ARRAY_PUSH(mentions->v, mentions->nr,
			    mentions->alloc) = (struct mention){
			xstrndup(line + from, name_end - from), number
		};
	}
}

void mentions_find(struct mentions *mentions, const char *output, size_t len)
{
	struct strbuf line = STRBUF_INIT;
	bool in_warning = false;

	for (size_t at = 0, end; at < len; at = end + 1) {
		const char *newline = memchr(output + at, '\n', len - at);

		end = newline ? (size_t)(newline - output) : len;
		strbuf_reset(&line);
		add_plain(&line, output + at, end - at);
		/* rustc's warnings go on in lines that are indented or
		 * numbered. */
		if (isalpha((unsigned char)*line.buf) || !line.len)
			in_warning = after_prefix(line.buf, "warning: ");
		if (!in_warning && !line_is_from_build(line.buf))
			find_in_line(mentions, line.buf);
	}
	strbuf_release(&line);
}

void mentions_find_in_failure(struct mentions *mentions,
			      const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	int fd = step && step->log ? open(step->log, O_RDONLY) : -1;
	struct strbuf output = STRBUF_INIT;

	/* This fails on a shorter log, which is then read from its start. */
	if (fd >= 0)
		(void)lseek(fd, -FAILURE_BYTES, SEEK_END);
	if ((fd < 0 || fd_read_all(fd, &output, SIZE_MAX) < 0) && result->tail)
		strbuf_addstr(&output, result->tail);
	fd_close(&fd);
	mentions_find(mentions, output.buf, output.len);
	strbuf_release(&output);
}

void mentions_release(struct mentions *mentions)
{
	for (size_t i = 0; i < mentions->nr; i++)
		free(mentions->v[i].text);
	free(mentions->v);
	memset(mentions, 0, sizeof(*mentions));
}

/* Whether a path's component may start at `at`. */
static bool starts_component(const char *text, size_t at)
{
	return !at || !is_name_byte(text[at - 1]);
}

/* Whether all that leads up to `at` is "./", "../" or no directory. */
static bool has_no_directory(const char *text, size_t at)
{
	while (at > 1 && text[at - 1] == '/' && text[at - 2] == '.') {
		for (at--; at && text[at - 1] == '.';)
			at--;
	}
	return starts_component(text, at) && (!at || text[at - 1] != '/');
}

/* Every ending of every tracked path, with the files that end so. */
struct endings {
	struct strset texts;
	struct ending {
		size_t nr, file[MOST_FITS];
		const char *whole; /* the path that it is all of, or NULL */
	} * v;
	size_t nr, alloc;
};

static void add_endings(struct endings *endings, const struct strvec *tracked,
			size_t file)
{
	const char *path = tracked->v[file];

	for (const char *at = path; at; at = strchr(at, '/')) {
		size_t number = strset_add(&endings->texts, at += *at == '/');
		struct ending *ending = number < endings->nr ?
						&endings->v[number] :
						ARRAY_PUSH(endings->v,
							   endings->nr,
							   endings->alloc);

		if (at == path)
			ending->whole = path;
		if (ending->nr++ < MOST_FITS)
			ending->file[ending->nr - 1] = file;
	}
}

/*
 * The longest ending that the mention shares with tracked paths decides. One
 * that is only a file's name must be all of the mention, or all of the path:
 * "/usr/include/list.h" is not "lib/list.h".
 */
static void resolve(const char *text, const struct endings *endings,
		    const struct strvec *tracked, struct strset *found)
{
	for (size_t at = 0; text[at]; at++) {
		size_t number = starts_component(text, at) ?
					strset_find(&endings->texts,
						    text + at) :
					STRSET_ABSENT;
		const struct ending *ending;

		if (number == STRSET_ABSENT)
			continue;
		ending = &endings->v[number];
		if (ending->whole)
			strset_add(found, ending->whole);
		else if (ending->nr <= MOST_FITS &&
			 (strchr(text + at, '/') || has_no_directory(text, at)))
			for (size_t i = 0; i < ending->nr; i++)
				strset_add(found, tracked->v[ending->file[i]]);
		return;
	}
}

static const char *last_word(const char *text)
{
	size_t at = strlen(text);

	while (!starts_component(text, at))
		at--;
	return text + at;
}

void mentions_resolve(const struct mentions *mentions,
		      const struct strvec *tracked, struct strvec *paths)
{
	struct strset words = STRSET_INIT;
	struct strset with_line = STRSET_INIT, without_line = STRSET_INIT;
	struct endings endings = { .nr = 0 };

	for (size_t i = 0; i < mentions->nr; i++)
		strset_add(&words, last_word(mentions->v[i].text));
	for (size_t i = 0; i < tracked->nr; i++) {
		if (strset_contains(&words, last_word(tracked->v[i])))
			add_endings(&endings, tracked, i);
	}
	for (size_t i = 0; endings.nr && i < mentions->nr; i++)
		resolve(mentions->v[i].text, &endings, tracked,
			mentions->v[i].line ? &with_line : &without_line);
	if (with_line.items.nr && with_line.items.nr <= MOST_WITH_LINE)
		strvec_append(paths, &with_line.items);
	else if (without_line.items.nr <= MOST_WITHOUT_LINE)
		strvec_append(paths, &without_line.items);
	strset_release(&words);
	strset_release(&with_line);
	strset_release(&without_line);
	strset_release(&endings.texts);
	free(endings.v);
}
