#include "base/compat.h"
#include "base/text.h"
#include "report/json.h"

/* Members are only ever added, so the version does not change. */
#define JSON_VERSION 1

static void add_quoted(struct strbuf *out, const char *text)
{
	size_t len = strlen(text);

	strbuf_addch(out, '"');
	while (len) {
		uint32_t code;
		size_t step = utf8_decode(text, len, &code);

		if (!step) {
			strbuf_addstr(out, "\\ufffd");
			step = 1;
		} else if (code == '"' || code == '\\') {
			strbuf_addf(out, "\\%c", (int)code);
		} else if (code == '\n') {
			strbuf_addstr(out, "\\n");
		} else if (text_is_invisible(code)) {
			strbuf_addf(out, "\\u%04" PRIx32, code);
		} else {
			strbuf_add(out, text, step);
		}
		text += step;
		len -= step;
	}
	strbuf_addch(out, '"');
}

/* Start a member, and return the buffer for its value. */
static struct strbuf *start(struct json *json, const char *key)
{
	struct strbuf *out = &json->text;

	if (!strchr("{[", out->buf[out->len - 1]))
		strbuf_addstr(out, ", ");
	if (key)
		strbuf_addf(out, "\"%s\": ", key);
	return out;
}

void json_begin(struct json *json)
{
	strbuf_init(&json->text);
	strbuf_addch(&json->text, '{');
	json_count(json, "version", JSON_VERSION);
}

int json_print(struct json *json)
{
	strbuf_addstr(&json->text, "}\n");
	return message_output_release(&json->text);
}

int json_print_status(struct json *json, int ret)
{
	json_string(json, "reason", ret < 0 ? message_last_error() : NULL);
	return json_print(json) < 0 ? -1 : ret;
}

void json_open_object(struct json *json, const char *key)
{
	strbuf_addch(start(json, key), '{');
}

bool json_open_if(struct json *json, const char *key, bool exists)
{
	strbuf_addstr(start(json, key), exists ? "{" : "null");
	return exists;
}

void json_close_object(struct json *json)
{
	strbuf_addch(&json->text, '}');
}

void json_open_array(struct json *json, const char *key)
{
	strbuf_addch(start(json, key), '[');
}

void json_close_array(struct json *json)
{
	strbuf_addch(&json->text, ']');
}

void json_string(struct json *json, const char *key, const char *value)
{
	if (value)
		add_quoted(start(json, key), value);
	else
		json_null(json, key);
}

void json_strings(struct json *json, const char *key,
		  const struct strvec *values)
{
	json_open_array(json, key);
	for (size_t i = 0; i < values->nr; i++)
		json_string(json, NULL, values->v[i]);
	json_close_array(json);
}

void json_oid(struct json *json, const char *key, const struct oid *oid)
{
	json_string(json, key, oid_is_set(oid) ? oid_full(oid) : NULL);
}

void json_oids(struct json *json, const char *key, const struct oid_list *oids)
{
	json_open_array(json, key);
	for (size_t i = 0; i < oids->nr; i++)
		json_oid(json, NULL, &oids->v[i]);
	json_close_array(json);
}

void json_number(struct json *json, const char *key, double value)
{
	if (isfinite(value))
		strbuf_addf(start(json, key), "%.12g", value);
	else
		json_null(json, key);
}

void json_count(struct json *json, const char *key, uint64_t value)
{
	strbuf_addf(start(json, key), "%" PRIu64, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
	strbuf_addstr(start(json, key), value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
	strbuf_addstr(start(json, key), "null");
}
