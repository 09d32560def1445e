#include "base/compat.h"
#include "base/needles.h"

/* A hash of three bytes, whatever their case. A fourth must be readable. */
static uint16_t key_of(const char *text)
{
	uint32_t bytes, mask;

	memcpy(&bytes, text, sizeof(bytes));
	memcpy(&mask, "\xdf\xdf\xdf", sizeof(mask));
	return (uint16_t)((bytes & mask) * UINT32_C(0x9e3779b1) >> 16);
}

void needles_add(struct needles *needles, const char *needle)
{
	if (strlen(needle) < 3)
		BUG("a needle is too short");
	strvec_push(&needles->texts, needle);
	needles->is_near[key_of(needle)] = true;
	/* Anything may follow a needle of three bytes. */
	for (int byte = 0; byte <= (needle[3] ? 0 : UCHAR_MAX); byte++) {
		char next[4] = { needle[1], needle[2],
				 (char)(needle[3] | byte) };

		needles->is_near[key_of(next)] = true;
	}
}

static bool starts_needle(const struct needles *needles, const char *at)
{
	for (size_t i = 0; i < needles->texts.nr; i++) {
		const char *needle = needles->texts.v[i];

		if (!((*at ^ *needle) & 0xdf) &&
		    !(needles->ignores_case ? strncasecmp : strncmp)(
			    at, needle, strlen(needle)))
			return true;
	}
	return false;
}

/* At every other byte, the table tells if one may start there or before. */
const char *needles_find(const struct needles *needles, const char *text,
			 const char *end)
{
	for (const char *at = text; end - at >= 3; at += 2) {
		if (!needles->is_near[key_of(at)])
			continue;
		if (at > text && starts_needle(needles, at - 1))
			return at - 1;
		if (starts_needle(needles, at))
			return at;
	}
	return end - text >= 3 && needles->is_near[key_of(end - 3)] &&
			       starts_needle(needles, end - 3) ?
		       end - 3 :
		       NULL;
}
