#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "base/oid.h"
#include "base/strvec.h"

/*
 * Writes one JSON object, on one line. `key` is NULL inside an array. Bytes
 * that are not UTF-8 become U+FFFD.
 */
struct json {
	struct strbuf text;
};

/* Open the outer object, with the "version" of our JSON. */
void json_begin(struct json *json);

/* Close it, print it on stdout and free it. Returns 0, or -1 after an error. */
int json_print(struct json *json);

/* The same, with the latest error as "reason" if `ret` is -1. Returns that. */
int json_print_status(struct json *json, int ret);

void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_array(struct json *json, const char *key);
void json_close_array(struct json *json);

/* Open an object if it `exists`, which is returned; else the member is null. */
bool json_open_if(struct json *json, const char *key, bool exists);

/* A NULL string, an unset id and a number that is not finite are null. */
void json_string(struct json *json, const char *key, const char *value);
void json_strings(struct json *json, const char *key,
		  const struct strvec *values);
void json_oid(struct json *json, const char *key, const struct oid *oid);
void json_oids(struct json *json, const char *key, const struct oid_list *oids);
void json_number(struct json *json, const char *key, double value);
void json_count(struct json *json, const char *key, uint64_t value);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

#endif /* REPORT_JSON_H */
