#include "base/compat.h"
#include "base/hash.h"
#include "base/oid.h"
#include "base/strvec.h"
#include "store/record.h"

#include <float.h>

/* " #" and eight digits. */
#define CHECKSUM_LEN 10

void record_init(struct record *record, const char *type)
{
	*record = (struct record){ .type = xstrdup(type) };
}

void record_release(struct record *record)
{
	strvec_release(&record->fields);
	xstrset(&record->type, NULL);
}

bool record_is(const struct record *record, const char *type)
{
	return !strcmp(record->type, type);
}

void record_add(struct record *record, const char *key, const char *value)
{
	if (value)
		strvec_pushl(&record->fields, key, value, NULL);
}

void record_add_owned(struct record *record, const char *key, char *value)
{
	record_add(record, key, value);
	free(value);
}

const char *record_get(const struct record *record, const char *key)
{
	for (size_t i = 0; i < record->fields.nr; i += 2) {
		if (!strcmp(record->fields.v[i], key))
			return record->fields.v[i + 1];
	}
	return NULL;
}

static const char *checksum_of(const char *text, size_t len)
{
	uint64_t hash = hash_quick(text, len);

	return tempfmt(" #%08" PRIx32, (uint32_t)(hash ^ hash >> 32));
}

void record_format(const struct record *record, struct strbuf *out)
{
	size_t start = out->len;

	strbuf_addstr(out, record->type);
	for (size_t i = 0; i < record->fields.nr; i += 2) {
		strbuf_addf(out, " %s=", record->fields.v[i]);
		for (const char *p = record->fields.v[i + 1]; *p; p++) {
			unsigned char byte = (unsigned char)*p;

			if (byte <= ' ' || byte > '~' || byte == '%')
				strbuf_addf(out, "%%%02x", byte);
			else
				strbuf_addch(out, byte);
		}
	}
	strbuf_addf(out, "%s\n",
		    checksum_of(out->buf + start, out->len - start));
}

/* Decode in place. */
static int unescape(char *text)
{
	char *to = text;

	for (; *text; text++, to++) {
		*to = *text;
		if (*text == '%') {
			char digits[3] = { 0 };

			if (strspn(text + 1, "0123456789abcdef") < 2)
				return -1;
			memcpy(digits, text + 1, 2);
			*to = (char)strtol(digits, NULL, 16);
			text += 2;
		}
	}
	*to = '\0';
	return 0;
}

static bool has_checksum(const char *line, size_t len)
{
	return len > CHECKSUM_LEN && !memchr(line, '\0', len) &&
	       !memcmp(checksum_of(line, len - CHECKSUM_LEN),
		       line + len - CHECKSUM_LEN, CHECKSUM_LEN);
}

int record_parse(struct record *record, const char *line, size_t len)
{
	struct strvec words = STRVEC_INIT;
	int ret = 0;

	if (has_checksum(line, len))
		strvec_split(&words, line, len - CHECKSUM_LEN, ' ');
	if (!words.nr)
		return -1;
	record_init(record, words.v[0]);
	for (size_t i = 1; i < words.nr; i++) {
		char *equals = strchr(words.v[i], '=');

		if (!equals || unescape(equals + 1) < 0) {
			record_release(record);
			ret = -1;
			break;
		}
		*equals = '\0';
		record_add(record, words.v[i], equals + 1);
	}
	strvec_release(&words);
	return ret;
}

/* Structs into records and back, by tables of their members. */

/* Write a number in few digits, yet so that it reads back exactly. */
static void put_number(struct record *record, const char *key, double value)
{
	const char *text;

	/* Readers refuse infinities and NaN: clamp the first, zero NaN. */
	if (!isfinite(value))
		value = isnan(value) ? 0 : copysign(DBL_MAX, value);
	text = tempfmt("%.15g", value);
	if (fabs(strtod(text, NULL) - value) > 0)
		text = tempfmt("%.17g", value);
	record_add(record, key, text);
}

static void put_member(struct record *record, const struct member *member,
		       const void *slot)
{
	const struct strvec *strings = slot;
	const struct oid_list *oids = slot;
	const struct numbers *numbers = slot;
	const uint64_t *count = slot;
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
			record_add_owned(record, key, oid_store(slot));
		break;
	case MEMBER_OIDS:
		for (size_t i = 0; i < oids->nr; i++)
			record_add_owned(record, key, oid_store(&oids->v[i]));
		break;
	case MEMBER_BOOL:
		record_add(record, key, *(const bool *)slot ? "1" : NULL);
		break;
	case MEMBER_COUNT:
		if (*count)
			record_add_owned(record, key,
					 xstrfmt("%" PRIu64, *count));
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

struct record record_of(const char *type, const struct member *members,
			const void *object)
{
	struct record record = { .type = xstrdup(type) };

	record_put(&record, members, object);
	return record;
}

/* Returns whether `text` is well formed. */
static bool take_member(const struct member *member, const char *text,
			void *slot)
{
	struct oid oid = { .version = NULL };
	unsigned index = 0;
	double number;
	char *end;

	switch (member->type) {
	case MEMBER_STRING:
		xstrset(slot, text);
		return true;
	case MEMBER_STRINGS:
		strvec_push(slot, text);
		return true;
	case MEMBER_OID:
		return !oid_load(slot, text);
	case MEMBER_OIDS:
		if (oid_load(&oid, text) < 0)
			return false;
		oid_list_push(slot, &oid);
		return true;
	case MEMBER_BOOL:
		*(bool *)slot = true;
		return !strcmp(text, "1");
	case MEMBER_COUNT:
		errno = 0;
		*(uint64_t *)slot = strtoull(text, &end, 10);
		return isdigit((unsigned char)*text) && !*end && !errno;
	case MEMBER_NUMBER:
	case MEMBER_NUMBERS:
		number = strtod(text, &end);
		if (!*text || *end || !isfinite(number))
			return false;
		if (member->type == MEMBER_NUMBERS)
			numbers_push(slot, number);
		else
			*(double *)slot = number;
		return true;
	case MEMBER_ENUM:
		while (member->names[index] &&
		       strcmp(text, member->names[index]))
			index++;
		if (member->names[index])
			*(unsigned *)slot = index;
		return member->names[index];
	}
	return false;
}

int record_take(const struct record *record, const struct member *members,
		void *object)
{
	for (size_t i = 0; i < record->fields.nr; i += 2) {
		const struct member *member = members;

		while (member->key && strcmp(member->key, record->fields.v[i]))
			member++;
		if (member->key &&
		    !take_member(member, record->fields.v[i + 1],
				 (char *)object + member->offset))
			return -1;
	}
	return 0;
}

void members_format(struct strbuf *out, const char *type,
		    const struct member *members, const void *object)
{
	struct record record = record_of(type, members, object);

	record_format(&record, out);
	record_release(&record);
}

int members_parse(const char *line, const char *type,
		  const struct member *members, void *object)
{
	struct record record;
	int ret;

	if (record_parse(&record, line, strcspn(line, "\n")) < 0)
		return -1;
	ret = record_is(&record, type) ? record_take(&record, members, object) :
					 -1;
	record_release(&record);
	return ret;
}

void members_copy(const struct member *members, void *to, const void *from)
{
	struct record record = record_of("copy", members, from);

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
