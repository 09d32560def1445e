#include "unit.h"
#include "store/paths.h"
#include "store/lock.h"
#include "scene.h"

#include <sys/resource.h>

static int collect(const struct record *record, void *types)
{
	strbuf_addstr(types, record->type);
	return record_is(record, "senseless") ? -1 : 0;
}

static int append(struct journal *journal, const char *type)
{
	static const struct member none[] = { MEMBER_END };

	return journal_put(journal, type, none, NULL);
}

/* A record's type is one letter; `expected` is those that were not yet read. */
static void assert_reads(struct journal *journal, const char *expected)
{
	struct strbuf types = STRBUF_INIT;

	assert_int_equal(journal_read(journal, collect, &types), 0);
	assert_built(&types, expected);
}

/* As one command would: read the file "j", then perhaps append to it. */
static void visit(const char *expected, const char *type)
{
	struct journal journal;

	journal_init(&journal, "j");
	assert_reads(&journal, expected);
	if (type)
		assert_int_equal(append(&journal, type), 0);
	assert_int_equal(journal_sync(&journal), 0);
	journal_release(&journal);
}

static void assert_refused(const char *cause)
{
	struct strbuf types = STRBUF_INIT;
	struct journal journal;
	int ret;

	journal_init(&journal, "j");
	WITH_STDERR(ret = journal_read(&journal, collect, &types));
	assert_int_equal(ret, -1);
	assert_file_has("err", cause);
	journal_release(&journal);
	strbuf_release(&types);
}

static void reading_makes_no_file(void **state UNUSED)
{
	visit("", NULL);
	assert_false(path_exists("j"));
}

static void a_reader_follows_a_writer(void **state UNUSED)
{
	struct journal reader;

	journal_init(&reader, "j");
	assert_reads(&reader, "");
	visit("", "a");
	visit("a", "b");
	assert_reads(&reader, "ab");
	visit("ab", "c");
	assert_reads(&reader, "c");
	journal_release(&reader);
}

static void a_cut_at_any_byte_loses_only_the_torn_record(void **state UNUSED)
{
	static const char *const before[] = { "", "", "a" };
	static const char *const after[] = { "z", "z", "az" };
	struct strbuf whole = STRBUF_INIT;
	size_t lines = 0;

	visit("", "a");
	visit("a", "b");
	assert_int_equal(file_read("j", &whole), 0);
	for (size_t len = 0; len < whole.len && lines < 3; len++) {
		assert_int_equal(file_write("j", whole.buf, len, 0666), 0);
		visit(before[lines], "z");
		visit(after[lines], NULL);
		lines += whole.buf[len] == '\n';
	}
	assert_int_equal(lines, 3);
	strbuf_release(&whole);
}

static void damage_before_the_end_is_refused(void **state UNUSED)
{
	struct strbuf text = STRBUF_INIT;

	visit("", "a");
	visit("a", "b");
	assert_int_equal(file_read("j", &text), 0);
	text.buf[strcspn(text.buf, "\n") + 1] = 'x';
	put_file("j", text.buf);
	assert_refused("is damaged at byte 36");
	strbuf_release(&text);
}

static void a_senseless_record_is_refused(void **state UNUSED)
{
	visit("", "senseless");
	assert_refused("is damaged");
}

static void a_newer_version_is_refused(void **state UNUSED)
{
	struct strbuf text = STRBUF_INIT;
	struct record header;

	record_init(&header, "bisectx-journal");
	record_add(&header, "version", "999");
	record_format(&header, &text);
	put_file("j", text.buf);
	assert_refused("has version 999");
	record_release(&header);
	strbuf_release(&text);
}

/* Append "a"; fail half-way through "b"; append "c" once there is room. */
static int run_out_of_room(const void *data UNUSED)
{
	struct rlimit roomy = { 0, 0 }, tight;
	struct journal journal;
	bool ok;

	signal(SIGXFSZ, SIG_IGN);
	journal_init(&journal, "j");
	ok = !append(&journal, "a") && !getrlimit(RLIMIT_FSIZE, &roomy);
	tight = roomy;
	tight.rlim_cur = (rlim_t)journal.size + 5;
	ok = ok && !setrlimit(RLIMIT_FSIZE, &tight) &&
	     append(&journal, "b") < 0;
	ok = ok && !setrlimit(RLIMIT_FSIZE, &roomy) && !append(&journal, "c");
	journal_release(&journal);
	return !ok;
}

static void a_failed_write_leaves_no_trace(void **state UNUSED)
{
	assert_int_equal(run_apart(run_out_of_room, NULL), 0);
	assert_file_has("err", "cannot write the journal");
	visit("ac", NULL);
}

static void archives_keep_their_order_past_nine(void **state UNUSED)
{
	struct strvec paths = STRVEC_INIT;
	struct journal journal;

	journal_init(&journal, "state/journal");
	for (int i = 1; i <= 11; i++) {
		assert_int_equal(append(&journal, i < 11 ? "a" : "z"), 0);
		assert_int_equal(
			move_journal_to_history("state", &journal, false), 0);
	}
	assert_false(path_exists(journal.path));
	put_file("state/history/notes.txt", "");
	assert_int_equal(list_past_journals("state", false, &paths), 0);
	assert_int_equal(paths.nr, 11);
	assert_int_equal(path_move(paths.v[10], "j"), 0);
	visit("z", NULL);
	strvec_release(&paths);
	journal_release(&journal);
}

/* Exits without releasing the lock. */
static int take_lock(const void *data UNUSED)
{
	struct lock lock = { .held = false };
	pid_t holder;

	if (lock_is_held("state", &holder))
		printf("held by %s", holder == getppid() ? "parent" : "other");
	return lock_take(&lock, "state");
}

static void the_lock_keeps_others_out_while_its_process_lives(
	void **state UNUSED)
{
	struct lock lock = { .held = false };
	pid_t holder;

	assert_false(lock_is_held("state", &holder));
	assert_false(path_exists("state"));
	assert_int_equal(run_apart(take_lock, NULL), 0);
	assert_int_equal(lock_take(&lock, "state"), 0);
	assert_int_equal(run_apart(take_lock, NULL), LOCK_BUSY);
	assert_file("out", "held by parent");
	assert_file("err", "");
	lock_release(&lock);
	assert_int_equal(run_apart(take_lock, NULL), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE_TEST(reading_makes_no_file),
		SCENE_TEST(a_reader_follows_a_writer),
		SCENE_TEST(a_cut_at_any_byte_loses_only_the_torn_record),
		SCENE_TEST(damage_before_the_end_is_refused),
		SCENE_TEST(a_senseless_record_is_refused),
		SCENE_TEST(a_newer_version_is_refused),
		SCENE_TEST(a_failed_write_leaves_no_trace),
		SCENE_TEST(archives_keep_their_order_past_nine),
		SCENE_TEST(the_lock_keeps_others_out_while_its_process_lives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
