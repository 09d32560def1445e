/*
 * The input is a journal without its checksums, which we add to each line that
 * does not start with "!". Records survive being written again; a journal that
 * is followed as it grows tells what it tells when read at once; and one that
 * can be read can be added to.
 *
 * After a first line "archive", each line is a file for the cache instead.
 */
#include "fuzz.h"
#include "store/archive.h"
#include "store/search-journal-format.h"

static void check_record(const char *line, size_t len)
{
	struct strbuf text = STRBUF_INIT;
	struct record record, again;

	if (record_parse(&record, line, len) < 0)
		return;
	record_format(&record, &text);
	CHECK(!record_parse(&again, text.buf, text.len - 1));
	CHECK(record_is(&again, record.type));
	CHECK(strvec_equal(&again.fields, &record.fields));
	record_release(&record);
	record_release(&again);
	strbuf_release(&text);
}

static void add_line(struct strbuf *text, const char *line, size_t len)
{
	uint64_t hash = hash_quick(line, len);
	size_t start = text->len;

	if (len && *line == '!') {
		strbuf_add(text, line + 1, len - 1);
	} else {
		strbuf_add(text, line, len);
		strbuf_addf(text, " #%08" PRIx32,
			    (uint32_t)(hash ^ hash >> 32));
	}
	check_record(text->buf + start, text->len - start);
	strbuf_addch(text, '\n');
}

static void describe_part(struct strbuf *out, const struct member *members,
			  const void *object)
{
	struct record record;

	record_init(&record, "part");
	record_put(&record, members, object);
	record_format(&record, out);
	record_release(&record);
}

static void describe(struct strbuf *out, const struct search_journal *journal)
{
	describe_part(out, search_start_members, &journal->start);
	describe_part(out, search_ends_members, &journal->original);
	describe_part(out, search_ends_members, &journal->ends);
	describe_part(out, search_recipe_members, &journal->recipe);
	describe_part(out, search_options_members, &journal->options);
	describe_part(out, search_result_members, &journal->result);
	for (size_t i = 0; i < journal->marks.nr; i++)
		describe_part(out, mark_members, &journal->marks.v[i]);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		struct probe_result copy = { .verdict = VERDICT_GOOD };

		probe_result_copy(&copy, &entry->result);
		CHECK(probe_result_status(&copy) ==
		      probe_result_status(&entry->result));
		describe_part(out, probe_start_members, &entry->start);
		describe_part(out, probe_result_members, &copy);
		strbuf_addch(out, probe_entry_counts(entry) ? 'y' : 'n');
		probe_result_release(&copy);
	}
}

static void check_read_back(const struct search_journal *journal,
			    const char *path)
{
	struct strbuf told = STRBUF_INIT, read = STRBUF_INIT;
	struct search_journal again;

	CHECK(!search_journal_open(&again, path));
	describe(&told, journal);
	describe(&read, &again);
	CHECK(strbuf_equal(&told, &read));
	search_journal_release(&again);
	strbuf_release(&told);
	strbuf_release(&read);
}

static void check_journal(const struct strbuf *text)
{
	struct probe_start start = { .purpose = xstrdup("search") };
	char *path = fuzz_path("journal");
	size_t half = text->len / 2;
	struct search_journal journal;

	CHECK(!file_write(path, text->buf, half, 0666));
	if (!search_journal_open(&journal, path) &&
	    !file_append(path, text->buf + half, text->len - half) &&
	    !search_journal_follow(&journal)) {
		CHECK(!search_journal_put_probe(&journal, &start));
		check_read_back(&journal, path);
	}
	search_journal_release(&journal);
	probe_start_release(&start);
	free(path);
}

/* By its first byte, a line is a directory, a link, or a file that holds it. */
static void make_file(const char *root, const char *line)
{
	char *path = xstrfmt("%s/_%.*s", root, (int)strcspn(line, "/"), line);

	/* A name can be too long, or taken. */
	if (*line == 'd')
		(void)mkdir(path, 0750);
	else if (*line == 'l')
		(void)!symlink(line, path);
	else
		(void)file_write(path, line, strlen(line),
				 0600 | (*line & 0177));
	free(path);
}

static void pack(struct archive *archive)
{
	static const struct secrets none;

	CHECK(!path_remove(archive->dir) && !dir_create(archive->dir));
	CHECK(archive_pack(archive, UINT64_MAX, &none) == ARCHIVE_DONE);
}

/* What is unpacked packs to the same bytes, and one byte more is noticed. */
static void check_archive(const char *text)
{
	char *dir = fuzz_path("entry"), *data = fuzz_path("entry/data");
	struct strvec lines = STRVEC_INIT, roots = STRVEC_INIT;
	struct archive first = { dir, &roots }, second = first;

	strvec_take(&roots, fuzz_path("root"));
	CHECK(!path_remove(roots.v[0]) && !dir_create(roots.v[0]));
	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr && i < 8; i++)
		make_file(roots.v[0], lines.v[i]);
	pack(&first);
	CHECK(!path_remove(roots.v[0]));
	CHECK(archive_unpack(&first) == ARCHIVE_DONE);
	pack(&second);
	CHECK(!strcmp(first.digest.hex, second.digest.hex));
	CHECK(!file_append(data, "", 1));
	CHECK(archive_unpack(&second) == ARCHIVE_DAMAGED);
	strvec_release(&lines);
	strvec_release(&roots);
	free(dir);
	free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = xstrndup((const char *)data, size);
	const char *at = input, *end = input + size, *newline;
	struct strbuf text = STRBUF_INIT;

	if (after_prefix(input, "archive\n")) {
		check_archive(input);
	} else {
		for (; (newline = memchr(at, '\n', (size_t)(end - at)));
		     at = newline + 1)
			add_line(&text, at, (size_t)(newline - at));
		strbuf_add(&text, at, (size_t)(end - at));
		check_journal(&text);
	}
	strbuf_release(&text);
	free(input);
	return 0;
}
