/*
 * test-json <file> [<path>]
 *
 * Parse strictly by RFC 8259, refusing also duplicate keys and lone surrogates.
 * Print a line "<path>=<value>" for each value, with a string's newlines as
 * "\n"; or print the one value at <path> as it is. A path is like
 * "probes.0.verdict", and "probes.#" is the size of an array or an object.
 *
 * The exit code is 1 for invalid JSON and 2 if nothing is at <path>.
 */

#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"

struct parser {
	const char *at, *end;
	const char *wanted;
	struct strbuf path, out;
};

static bool take(struct parser *p, const char *word)
{
	const char *rest = after_prefix(p->at, word);

	if (rest)
		p->at = rest;
	return rest;
}

static bool take_all(struct parser *p, const char *set)
{
	size_t len = strspn(p->at, set);

	p->at += len;
	return len;
}

static bool take_token(struct parser *p, const char *token)
{
	take_all(p, " \t\r\n");
	return take(p, token);
}

static void emit(struct parser *p, const char *value, size_t len)
{
	const char *path = p->path.buf + !!p->path.len;

	if (p->wanted && strcmp(path, p->wanted) != 0)
		return;
	if (!p->wanted)
		strbuf_addf(&p->out, "%s=", path);
	for (size_t i = 0; i < len; i++) {
		if (value[i] == '\n' && !p->wanted)
			strbuf_addstr(&p->out, "\\n");
		else
			strbuf_addch(&p->out, value[i]);
	}
	strbuf_addch(&p->out, '\n');
}

static bool take_number(struct parser *p)
{
	static const char digits[] = "0123456789";

	take(p, "-");
	if (!take(p, "0") && !take_all(p, digits))
		return false;
	if (take(p, ".") && !take_all(p, digits))
		return false;
	if (!take(p, "e") && !take(p, "E"))
		return true;
	if (!take(p, "+"))
		take(p, "-");
	return take_all(p, digits);
}

static bool take_code_unit(struct parser *p, uint32_t *unit)
{
	char hex[5] = "";

	if (!take(p, "\\u") || strspn(p->at, "0123456789abcdefABCDEF") < 4)
		return false;
	memcpy(hex, p->at, 4);
	p->at += 4;
	*unit = (uint32_t)strtoul(hex, NULL, 16);
	return true;
}

static void add_utf8(struct strbuf *out, uint32_t code)
{
	static const uint32_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	strbuf_addch(out, (int)(lead[more] | code >> 6 * more));
	while (more--)
		strbuf_addch(out, (int)(0x80 | (code >> 6 * more & 0x3f)));
}

static bool take_escape(struct parser *p, struct strbuf *out)
{
	static const char names[] = "\"\\/bfnrt", bytes[] = "\"\\/\b\f\n\r\t";
	const char *name = p->at[1] ? strchr(names, p->at[1]) : NULL;
	uint32_t code, low;

	if (name) {
		strbuf_addch(out, bytes[name - names]);
		p->at += 2;
		return true;
	}
	if (!take_code_unit(p, &code) || (code & 0xfc00) == 0xdc00)
		return false;
	if ((code & 0xfc00) == 0xd800) {
		if (!take_code_unit(p, &low) || (low & 0xfc00) != 0xdc00)
			return false;
		code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
	}
	add_utf8(out, code);
	return true;
}

/* From just after the opening quote. */
static bool take_string(struct parser *p, struct strbuf *out)
{
	while (!take(p, "\"")) {
		uint32_t code;
		size_t len;

		if ((unsigned char)*p->at < ' ')
			return false;
		if (*p->at == '\\') {
			if (!take_escape(p, out))
				return false;
			continue;
		}
		len = utf8_decode(p->at, (size_t)(p->end - p->at), &code);
		if (!len)
			return false;
		strbuf_add(out, p->at, len);
		p->at += len;
	}
	return true;
}

/* Adds the key to the path. */
static bool take_key(struct parser *p, struct strset *seen)
{
	size_t before = seen->items.nr;

	return take_token(p, "\"") && take_string(p, &p->path) &&
	       strset_add(seen, p->path.buf) == before && take_token(p, ":");
}

static bool take_value(struct parser *p);

static bool take_members(struct parser *p, const char *closer)
{
	struct strset keys = STRSET_INIT;
	size_t base = p->path.len, nr = 0;
	bool ok = true;
	char *size;

	for (; ok && !take_token(p, closer); nr++) {
		ok = !nr || take_token(p, ",");
		strbuf_addch(&p->path, '.');
		if (*closer == ']')
			strbuf_addf(&p->path, "%zu", nr);
		else
			ok = ok && take_key(p, &keys);
		ok = ok && take_value(p);
		strbuf_setlen(&p->path, base);
	}
	size = xstrfmt("%zu", nr);
	strbuf_addstr(&p->path, ".#");
	emit(p, size, strlen(size));
	strbuf_setlen(&p->path, base);
	free(size);
	strset_release(&keys);
	return ok;
}

static bool take_value(struct parser *p)
{
	struct strbuf text = STRBUF_INIT;
	bool ok;

	if (take_token(p, "{"))
		return take_members(p, "}");
	if (take(p, "["))
		return take_members(p, "]");
	if (take(p, "\"")) {
		ok = take_string(p, &text);
	} else {
		const char *start = p->at;

		ok = take(p, "true") || take(p, "false") || take(p, "null") ||
		     take_number(p);
		strbuf_add(&text, start, (size_t)(p->at - start));
	}
	emit(p, text.buf, text.len);
	strbuf_release(&text);
	return ok;
}

int main(int argc, char **argv)
{
	struct parser p = { .path = STRBUF_INIT, .out = STRBUF_INIT };
	struct strbuf json = STRBUF_INIT;
	int ret = 0;

	if (argc != 2 && argc != 3)
		die("usage: test-json <file> [<path>]");
	if (file_read(argv[1], &json) < 0)
		die("cannot read '%s': %s", argv[1], strerror(errno));
	p.at = json.buf;
	p.end = json.buf + json.len;
	p.wanted = argv[2];

	if (!take_value(&p) || !take_token(&p, "") || p.at != p.end) {
		error("invalid JSON near byte %td", p.at - json.buf);
		ret = 1;
	} else if (p.wanted && !p.out.len) {
		error("no value at '%s'", p.wanted);
		ret = 2;
	} else if (message_output(&p.out) < 0) {
		ret = EXIT_ABORT;
	}
	strbuf_release(&p.path);
	strbuf_release(&p.out);
	strbuf_release(&json);
	return ret;
}
