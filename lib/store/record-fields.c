#include "base/compat.h"
#include "base/alloc.h"
#include "base/oid.h"
#include "base/strvec.h"
#include "store/record.h"

#include <float.h>

/* Structs into records and back, by tables of their members. */

/* As short as it can be, and yet read back exactly. */
static void put_number(struct record *record, const char *key, double value)
{
	char *text;

	/* No reader would take it, so it is clamped, or else taken as 0. */
	if (!isfinite(value))
		value = isnan(value) ? 0 : copysign(DBL_MAX, value);
	text = xstrfmt("%.15g", value);

	if (fabs(strtod(text, NULL) - value) > 0) {
		free(text);
		text = xstrfmt("%.17g", value);
	}
	record_add_owned(record, key, text);
}

static void put_member(struct record *record, const struct member *member,
		       const void *slot)
{
	const struct strvec *strings = slot;
	const struct oid_list *oids = slot;
	const struct numbers *numbers = slot;
	const char *key = member->key;

	switch (member->type) {
	case MEMBER_STRING:
		record_add(record, key, *(char *const *)slot);
		break;
	case MEMBER_STRINGS:
		for (size_t i = 0; i < strings->nr; i++)
			record_add(record, key, strings->v[i]);
		break;
	case MEMBER_OID:
		if (oid_is_set(slot))
			record_add(record, key,
				   ((const struct oid *)slot)->hex);
		break;
	case MEMBER_OIDS:
		for (size_t i = 0; i < oids->nr; i++)
			record_add(record, key, oids->v[i].hex);
		break;
	case MEMBER_BOOL:
		record_add(record, key, *(const bool *)slot ? "1" : NULL);
		break;
	case MEMBER_COUNT:
		if (*(const uint64_t *)slot)
			record_add_owned(
				record, key,
				xstrfmt("%" PRIu64, *(const uint64_t *)slot));
		break;
	case MEMBER_NUMBER:
		if (fabs(*(const double *)slot) > 0)
			put_number(record, key, *(const double *)slot);
		break;
	case MEMBER_NUMBERS:
		for (size_t i = 0; i < numbers->nr; i++)
			put_number(record, key, numbers->v[i]);
		break;
	case MEMBER_ENUM:
		record_add(record, key, member->names[*(const unsigned *)slot]);
		break;
	}
}

void record_put(struct record *record, const struct member *members,
		const void *object)
{
	for (; members->key; members++)
		put_member(record, members,
			   (const char *)object + members->offset);
}

static int take_oid(const char *text, struct oid *oid)
{
	const char *rest = oid_parse(oid, text);

	return rest && !*rest ? 0 : -1;
}

static int take_count(const char *text, uint64_t *count)
{
	char *end;

	errno = 0;
	*count = strtoull(text, &end, 10);
	return isdigit((unsigned char)*text) && !*end && !errno ? 0 : -1;
}

static int take_number(const char *text, double *number)
{
	char *end;

	*number = strtod(text, &end);
	return *text && !*end && isfinite(*number) ? 0 : -1;
}

static int take_enum(const char *text, const char *const *names, unsigned *slot)
{
	for (unsigned i = 0; names[i]; i++) {
		if (!strcmp(text, names[i])) {
			*slot = i;
			return 0;
		}
	}
	return -1;
}

static int take_member(const struct member *member, const char *text,
		       void *slot)
{
	struct oid oid;
	double number;

	switch (member->type) {
	case MEMBER_STRING:
		xstrset(slot, text);
		return 0;
	case MEMBER_STRINGS:
		strvec_push(slot, text);
		return 0;
	case MEMBER_OID:
		return take_oid(text, slot);
	case MEMBER_OIDS:
		if (take_oid(text, &oid) < 0)
			return -1;
		oid_list_push(slot, &oid);
		return 0;
	case MEMBER_BOOL:
		*(bool *)slot = true;
		return strcmp(text, "1") ? -1 : 0;
	case MEMBER_COUNT:
		return take_count(text, slot);
	case MEMBER_NUMBER:
		return take_number(text, slot);
	case MEMBER_NUMBERS:
		if (take_number(text, &number) < 0)
			return -1;
		numbers_push(slot, number);
		return 0;
	case MEMBER_ENUM:
		return take_enum(text, member->names, slot);
	}
	return -1;
}

int record_take(const struct record *record, const struct member *members,
		void *object)
{
	for (size_t i = 0; i < record->nr; i++) {
		const struct member *member = members;

		while (member->key && strcmp(member->key, record->field[i].key))
			member++;
		if (member->key && take_member(member, record->field[i].value,
					       (char *)object + member->offset))
			return -1;
	}
	return 0;
}

void members_copy(const struct member *members, void *to, const void *from)
{
	struct record record;

	record_init(&record, "copy");
	record_put(&record, members, from);
	(void)record_take(&record, members, to);
	record_release(&record);
}

void members_release(const struct member *members, void *object)
{
	for (; members->key; members++) {
		void *slot = (char *)object + members->offset;

		if (members->type == MEMBER_STRING) {
			xstrset(slot, NULL);
		} else if (members->type == MEMBER_STRINGS) {
			strvec_release(slot);
		} else if (members->type == MEMBER_OIDS) {
			oid_list_release(slot);
		} else if (members->type == MEMBER_NUMBERS) {
			free(((struct numbers *)slot)->v);
			memset(slot, 0, sizeof(struct numbers));
		}
	}
}
