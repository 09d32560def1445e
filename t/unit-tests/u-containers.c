#include "unit.h"
#include "base/oid.h"
#include "base/strset.h"
#include "scene.h"

#define SHA1 "0123456789abcdef0123456789abcdef01234567"

static void strbuf_survives_everything_while_empty(void **state UNUSED)
{
	struct strbuf sb = STRBUF_INIT;

	strbuf_reset(&sb);
	strbuf_trim(&sb);
	strbuf_add(&sb, NULL, 0);
	strbuf_remove(&sb, 0, 0);
	assert_owned(strbuf_detach(&sb), "");
	assert_built(&sb, "");
}

static void strbuf_holds_nuls(void **state UNUSED)
{
	struct strbuf sb = STRBUF_INIT;

	strbuf_add(&sb, " \ta\0b-c \n", 9);
	strbuf_trim(&sb);
	strbuf_remove(&sb, 3, 1);
	strbuf_addch(&sb, 0xff);
	assert_int_equal(sb.len, 5);
	assert_memory_equal(sb.buf, "a\0bc\xff", 6);
	strbuf_release(&sb);
}

static void strbuf_formats_text_of_every_length(void **state UNUSED)
{
	for (int width = 1; width < 300; width++) {
		struct strbuf sb = STRBUF_INIT;

		strbuf_addch(&sb, '<');
		strbuf_addf(&sb, "%*d", width, 7);
		assert_int_equal(sb.len, 1 + width);
		assert_string_equal(sb.buf + width, "7");
		strbuf_release(&sb);
	}
}

static void strvec_is_an_argument_list(void **state UNUSED)
{
	struct strvec vec = STRVEC_INIT, copy = STRVEC_INIT;

	strvec_pushl(&vec, "a", "", NULL);
	strvec_pushf(&vec, "%d", 3);
	assert_null(vec.v[3]);
	assert_false(strvec_equal(&vec, &copy));
	strvec_append(&copy, &vec);
	assert_true(strvec_equal(&vec, &copy));
	copy.v[2][0] = '4';
	assert_false(strvec_equal(&vec, &copy));
	assert_true(strvec_contains(&vec, "3"));
	assert_false(strvec_contains(&vec, "4"));
	assert_items(&vec, "a||3|");
	assert_items(&copy, "a||4|");
}

static void strvec_splits_without_empty_pieces(void **state UNUSED)
{
	struct strvec vec = STRVEC_INIT;

	strvec_split(&vec, ",a,,bc,def", 8, ',');
	strvec_split(&vec, "x y\0z\0", 6, '\0');
	assert_items(&vec, "a|bc|d|x y|z|");
}

static void strset_keeps_its_numbers_as_it_grows(void **state UNUSED)
{
	struct strset set = STRSET_INIT;

	assert_false(strset_contains(&set, ""));
	for (size_t i = 0; i < 4000; i++) {
		char *key = xstrfmt("key %zu", i % 2000);

		assert_int_equal(strset_find(&set, key),
				 i < 2000 ? STRSET_ABSENT : i % 2000);
		assert_int_equal(strset_add(&set, key), i % 2000);
		free(key);
	}
	assert_int_equal(set.items.nr, 2000);
	strset_release(&set);
}

static void oid_takes_only_whole_ids(void **state UNUSED)
{
	struct oid oid;

	assert_string_equal(oid_parse(&oid, SHA1 " rest"), " rest");
	assert_string_equal(oid.hex, SHA1);
	assert_string_equal(oid_parse(&oid, SHA1 "012345670123456701234567"),
			    "");
	assert_null(oid_parse(&oid, SHA1 "0"));
	assert_false(oid_is_set(&oid));
	assert_null(oid_parse(&oid, "0123456"));
	assert_null(oid_parse(&oid, SHA1 SHA1));
}

static void oid_list_takes_its_own_items(void **state UNUSED)
{
	const struct oid a = { "a" }, b = { "b" };
	struct oid_list list = OID_LIST_INIT;

	oid_list_add(&list, &a);
	for (int i = 0; i < 100; i++) {
		oid_list_push(&list, &list.v[0]);
		oid_list_add(&list, &b);
	}
	assert_int_equal(list.nr, 102);
	oid_list_remove(&list, &list.v[0]);
	assert_int_equal(list.nr, 1);
	assert_true(oid_list_contains(&list, &b));
	assert_false(oid_list_contains(&list, &a));
	oid_list_release(&list);
}

static void xstrset_takes_a_part_of_the_old_string(void **state UNUSED)
{
	char *slot = xstrdup("whole");

	xstrset(&slot, slot + 1);
	assert_string_equal(slot, "hole");
	xstrset(&slot, NULL);
	assert_null(slot);
}

static int allocate_too_much(const void *data UNUSED)
{
	free(xrealloc_array(NULL, SIZE_MAX / 2 + 2, 2));
	return 0;
}

static void a_size_that_overflows_is_fatal(void **state UNUSED)
{
	assert_int_equal(run_apart(allocate_too_much, NULL), EXIT_ABORT);
	assert_file("err", "fatal: out of memory\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(strbuf_survives_everything_while_empty),
		cmocka_unit_test(strbuf_holds_nuls),
		cmocka_unit_test(strbuf_formats_text_of_every_length),
		cmocka_unit_test(strvec_is_an_argument_list),
		cmocka_unit_test(strvec_splits_without_empty_pieces),
		cmocka_unit_test(strset_keeps_its_numbers_as_it_grows),
		cmocka_unit_test(oid_takes_only_whole_ids),
		cmocka_unit_test(oid_list_takes_its_own_items),
		cmocka_unit_test(xstrset_takes_a_part_of_the_old_string),
		SCENE_TEST(a_size_that_overflows_is_fatal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
