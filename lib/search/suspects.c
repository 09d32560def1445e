#include "base/compat.h"
#include "base/strset.h"
#include "base/text.h"
#include "git/commit-files.h"
#include "git/pathspec.h"
#include "git/rev-list.h"
#include "judge/file-kind.h"
#include "search/search.h"
#include "search/weigh.h"
#include "session/failure-paths.h"
#include "store/probe-result.h"
#include "store/search-journal.h"

/*
 * The words by which a failure and a commit's subject can be about one thing.
 * They are in lower case, and without a plural's "s": "TimerTest.fires_twice"
 * has "timer", "fire" and "twice".
 */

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

/* Add the words of `text`, but not those that any failure might have. */
static void words_add(struct strset *words, const char *text)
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

/* Add those of the names of the failed tests, and of the failure's lines. */
static void words_add_failure(struct strset *words,
			      const struct probe_result *result)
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

/* Each file takes a process, and the later frames of a trace say little. */
#define MOST_FILES 4
#define MOST_LINES 8
#define MOST_MENTIONS 200

static void list_lines(const struct mentions *mentions,
		       const struct strvec *paths, const char *path,
		       struct numbers *lines)
{
	for (size_t i = 0;
	     i < mentions->nr && i < MOST_MENTIONS && lines->nr < MOST_LINES;
	     i++) {
		const struct mentions one = { .v = &mentions->v[i], .nr = 1 };
		struct strvec meant = STRVEC_INIT;

		if (one.v->line)
			mentions_resolve(&one, paths, &meant);
		if (strvec_contains(&meant, path))
			numbers_push(lines, (double)one.v->line);
		strvec_release(&meant);
	}
}

/*
 * Fill `named->blamed` with the commits that last changed the lines that are
 * mentioned in `named->paths`. Returns 0, or -1 after an error message.
 */
static int failure_blame(const struct repo *repo,
			 const struct search_journal *journal,
			 const struct mentions *mentions,
			 struct search_suspects *named)
{
	const struct oid *failing =
		&journal->probe[named->serial - 1].start.commit;
	int ret = 0;

	for (size_t i = 0; !ret && i < named->paths.nr && i < MOST_FILES; i++) {
		const char *path = named->paths.v[i];
		struct numbers lines = { .nr = 0 };

		list_lines(mentions, &named->paths, path, &lines);
		if (lines.nr)
			ret = commits_blame(repo, failing, &journal->ends.good,
					    journal->start.first_parent, path,
					    &lines, &named->blamed);
		free(lines.v);
	}
	return ret;
}

/* A word is rare if at most one subject in this many has it. */
#define RARE 20

#define SUSPECTS_SHOWN 3

static void add_from_top(const struct repo *repo, const struct strvec *typed,
			 struct strvec *pathspecs)
{
	for (size_t i = 0; i < typed->nr; i++)
		strvec_take(pathspecs, pathspec_from_top(repo, typed->v[i]));
}

int suspects_check(const struct session *session, const struct strvec *typed)
{
	struct strvec pathspecs = STRVEC_INIT;
	int ret;

	add_from_top(session->repo, typed, &pathspecs);
	ret = typed->nr ? pathspecs_check(session->repo, &pathspecs) : 0;
	if (ret < 0)
		hint("--suspect takes a pathspec inside the repository, such as 'src/*.c'");
	strvec_release(&pathspecs);
	return ret;
}

int suspects_record(struct session *session, const struct strvec *typed)
{
	struct search_suspects given = { .serial = 0 };
	int ret = 0;

	add_from_top(session->repo, typed, &given.paths);
	if (!strvec_equal(&given.paths, &session->journal.given_suspects.paths))
		ret = search_journal_put_suspects(&session->journal, &given);
	strvec_release(&given.paths);
	return ret;
}

struct marker {
	struct search *search;
	enum clue clue;
	size_t nr;
};

static bool mark_commit(const struct rev_list_entry *entry, void *data)
{
	struct marker *marker = data;
	struct search *search = marker->search;
	size_t commit = commit_range_find(&search->range, &entry->oid);

	if (commit < search->range.inside) {
		weights_add_clue(&search->weights, &search->range.graph,
				 marker->clue, commit, 1);
		marker->nr++;
	}
	return true;
}

/* Mark the commits that touch `pathspecs`, and count them in `*nr`. */
static int mark_touching(struct search *search, const struct strvec *pathspecs,
			 enum clue clue, size_t *nr)
{
	const struct search_journal *journal = &search->session->journal;
	const struct rev_list_query query = {
		.tip = journal->ends.bad,
		.hidden = &journal->ends.good,
		.paths = pathspecs,
		.first_parent = journal->start.first_parent,
		.only_local = true,
	};
	struct marker marker = { search, clue, 0 };
	int ret;

	ret = pathspecs->nr ?
		      rev_list(search->repo, &query, mark_commit, &marker) :
		      0;
	*nr = marker.nr;
	return ret;
}

static bool has_source(const struct strvec *paths)
{
	for (size_t i = 0; i < paths->nr; i++) {
		if (file_kind_of(paths->v[i]) != FILE_TEST)
			return true;
	}
	return false;
}

/* Whether the journal's suspects are from a failure of today's recipe. */
static bool failure_was_read(const struct search_journal *journal)
{
	uint64_t serial = journal->named_suspects.serial;

	return serial &&
	       search_journal_is_evidence(journal, &journal->probe[serial - 1]);
}

/* The commits whose subjects have each of the failure's words. */
struct word_users {
	const struct commit_range *range;
	const struct strvec *words;
	struct numbers *commits;
};

static void take_subject(const struct oid *oid, const char *subject, void *data)
{
	struct word_users *users = data;
	size_t commit = commit_range_find(users->range, oid);
	struct strset own = STRSET_INIT;

	if (commit >= users->range->inside)
		return;
	words_add(&own, subject);
	for (size_t i = 0; i < users->words->nr; i++) {
		if (strset_contains(&own, users->words->v[i]))
			numbers_push(&users->commits[i], (double)commit);
	}
	strset_release(&own);
}

/* Each rare word is shared among its commits. List those words in `rare`. */
static int mark_words(struct search *search, struct strvec *rare)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *words = &journal->named_suspects.words;
	struct word_users users = { &search->range, words, NULL };
	int ret;

	if (!words->nr || search->range.inside < RARE)
		return 0;
	users.commits = xcalloc(words->nr, sizeof(*users.commits));
	ret = commits_read_subjects(search->repo, &journal->ends.bad,
				    &journal->ends.good, take_subject, &users);
	for (size_t i = 0; i < words->nr; i++) {
		const struct numbers *commits = &users.commits[i];

		if (commits->nr && commits->nr <= search->range.inside / RARE) {
			strvec_push(rare, words->v[i]);
			for (size_t k = 0; k < commits->nr; k++)
				weights_add_clue(
					&search->weights, &search->range.graph,
					CLUE_WORD, (size_t)commits->v[k],
					1 / (double)commits->nr);
		}
		free(commits->v);
	}
	free(users.commits);
	return ret;
}

/* Count the commits that touch the failure's files, and list its rare words. */
static int mark_named(struct search *search, size_t *nr, struct strvec *rare)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *paths = &journal->named_suspects.paths;
	const struct oid_list *blamed = &journal->named_suspects.blamed;
	struct strvec pathspecs = STRVEC_INIT;
	int ret;

	*nr = 0;
	for (enum clue clue = CLUE_NAMED_SOURCE; clue < CLUES; clue++)
		weights_forget_clue(&search->weights, clue);
	if (!failure_was_read(journal) || journal->options.no_weigh)
		return 0;
	for (size_t i = 0; i < blamed->nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &blamed->v[i]);

		if (commit < search->range.inside)
			weights_add_clue(&search->weights, &search->range.graph,
					 CLUE_NAMED_LINE, commit, 1);
	}
	for (size_t i = 0; i < paths->nr; i++)
		strvec_pushf(&pathspecs, ":(literal)%s", paths->v[i]);
	ret = mark_touching(
		search, &pathspecs,
		has_source(paths) ? CLUE_NAMED_SOURCE : CLUE_NAMED_TEST, nr);
	strvec_release(&pathspecs);
	return ret < 0 ? -1 : mark_words(search, rare);
}

int suspects_load(struct search *search, bool warn, bool *any)
{
	const struct strvec *pathspecs =
		&search->session->journal.given_suspects.paths;
	struct strvec rare = STRVEC_INIT;
	size_t given, named = 0;
	int ret = mark_touching(search, pathspecs, CLUE_GIVEN_PATH, &given);

	if (!ret && warn && pathspecs->nr && !given)
		warning("found no commit in the range that touches the paths of --suspect");
	if (!ret)
		ret = mark_named(search, &named, &rare);
	*any = given || named || rare.nr;
	strvec_release(&rare);
	return ret;
}

static const struct probe_entry *first_failure(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		size_t commit;

		if (entry->result.verdict != VERDICT_BAD ||
		    !search_journal_is_evidence(journal, entry))
			continue;
		/* Without confirmation, the bad end may never be probed. */
		commit = commit_range_find(&search->range,
					   &entry->start.commit);
		if (commit == BAD_END ||
		    (!search->replay.options.confirm && commit != NO_COMMIT))
			return entry;
	}
	return NULL;
}

static void add_list(struct strbuf *out, const struct strvec *items,
		     const char *quote)
{
	text_add_visible(out, text_list(items, quote, SUSPECTS_SHOWN));
}

static void announce_suspects(struct search *search, size_t commits,
			      const struct strvec *rare)
{
	const struct strvec *paths =
		&search->session->journal.named_suspects.paths;
	struct strbuf text = STRBUF_INIT;

	if (commits) {
		strbuf_addstr(&text, "the failure names ");
		add_list(&text, paths, "");
		strbuf_addf(&text,
			    "; suspecting the %zu commit%s that touch%s %s",
			    commits, plural(commits), commits == 1 ? "es" : "",
			    paths->nr == 1 ? "it" : "them");
	}
	if (rare->nr) {
		strbuf_addstr(
			&text,
			commits ?
				", and subjects with " :
				"suspecting the commits with these words of the failure in their subjects: ");
		add_list(&text, rare, "'");
	}
	progress_flush(&search->session->progress);
	note("%s", text.buf);
	strbuf_release(&text);
}

int suspects_read_failure(struct search *search)
{
	struct search_journal *journal = &search->session->journal;
	struct search_suspects named = { .serial = 0 };
	struct mentions mentions = { .nr = 0 };
	struct strvec tracked = STRVEC_INIT, rare = STRVEC_INIT;
	struct strset words = STRSET_INIT;
	const struct probe_entry *entry;
	size_t commits = 0;
	int ret = 0;

	if (failure_was_read(journal) || !(entry = first_failure(search)))
		return 0;
	named.serial = entry->start.serial;
	mentions_find_in_failure(&mentions, &entry->result);
	if (mentions.nr)
		ret = commit_list_files(search->repo, &entry->start.commit,
					&tracked);
	mentions_resolve(&mentions, &tracked, &named.paths);
	words_add_failure(&words, &entry->result);
	named.words = words.items;
	if (!ret)
		ret = failure_blame(search->repo, journal, &mentions, &named);
	if (!ret)
		ret = search_journal_put_suspects(journal, &named);
	if (!ret)
		ret = mark_named(search, &commits, &rare);
	if (commits || rare.nr) {
		announce_suspects(search, commits, &rare);
		weights_apply(&search->weights, &search->range.graph);
	}
	strvec_release(&named.paths);
	oid_list_release(&named.blamed);
	strvec_release(&tracked);
	strvec_release(&rare);
	strset_release(&words);
	mentions_release(&mentions);
	return ret;
}
