#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "recipe/typography.h"
#include "session/version-list.h"

/* The manual states these limits. */
#define LIMIT_LIST_MIB 256
#define LIMIT_ITEM_BYTES 4096

/* Wait between reads, so that Ctrl-C stops a list that is being typed. */
static int read_input(int fd, const char *name, struct strbuf *text)
{
	ssize_t got = 1;

	while (got > 0) {
		struct pollfd input = { fd, POLLIN, 0 };

		if (event_stop_signal() ||
		    event_wait(&input, 1, NO_DEADLINE) < 0)
			return -1;
		if (input.revents)
			got = fd_read_some(fd, text);
		if (text->len > (size_t)LIMIT_LIST_MIB << 20)
			return error("%s is larger than the limit of %d MiB",
				     name, LIMIT_LIST_MIB);
	}
	return got < 0 ? error_errno("cannot read %s", name) : 0;
}

static int add_item(struct version_list *list, const struct strbuf *item,
		    const char *name, size_t line)
{
	size_t known = version_list_nr(list);

	if (item->len > LIMIT_ITEM_BYTES) {
		error("line %zu of %s is longer than the limit of %d bytes",
		      line, name, LIMIT_ITEM_BYTES);
		hint("give one version a line");
		return -1;
	}
	if (strset_add(&list->set, item->buf) < known) {
		error("'%s' is in %s twice, the second time on line %zu",
		      item->buf, name, line);
		hint("a version has one place in the order; take out the other");
		return -1;
	}
	list->hash = list->hash * 31 + hash_quick(item->buf, item->len);
	return 0;
}

static int add_items(struct version_list *list, struct strbuf *text,
		     const char *name)
{
	bool is_text = strlen(text->buf) == text->len;
	size_t line = 1;

	if (typography_is_wide(text)) {
		error("%s is in UTF-16", name);
		hint("save it as UTF-8");
		return -1;
	}
	typography_drop_bom(text);
	for (const char *at = text->buf; is_text && *at; line++) {
		struct strbuf *item = strbuf_temp();

		strbuf_add(item, at, strcspn(at, "\r\n"));
		at += item->len;
		at += after_prefix(at, "\r\n") ? 2 : *at != '\0';
		strbuf_trim(item);
		if (item->len && add_item(list, item, name, line) < 0)
			return -1;
	}
	if (version_list_nr(list) > 1)
		return 0;
	if (version_list_nr(list))
		error("%s has only one version, '%s'", name,
		      list->set.items.v[0]);
	else
		error("%s is %s", name,
		      is_text ? "empty" : "binary: it has a NUL byte");
	hint("give one version a line, from a good one to a bad one");
	return -1;
}

int version_list_read(struct version_list *list, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	char *name = is_stdin ? xstrdup("the list") :
				xstrfmt("the list '%s'", path);
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct strbuf text = STRBUF_INIT;
	int ret = fd < 0 ? error_errno("cannot read %s", name) :
			   read_input(fd, name, &text);

	if (!ret)
		ret = add_items(list, &text, name);
	if (!is_stdin)
		fd_close(&fd);
	strbuf_release(&text);
	free(name);
	return ret;
}

int version_list_write(const struct version_list *list, const char *path)
{
	struct strbuf text = STRBUF_INIT;
	int ret = 0;

	strvec_join(&list->set.items, '\n', &text);
	strbuf_addch(&text, '\n');
	if (file_write_atomic(path, text.buf, text.len, 0666) < 0)
		ret = error_errno("cannot write '%s'", path);
	strbuf_release(&text);
	return ret;
}

struct oid version_list_oid(const struct version_list *list, size_t place)
{
	struct oid oid;

	oid_set_version(&oid, place, list->set.items.v[place - 1]);
	return oid;
}

bool version_list_find(const struct version_list *list, const char *item,
		       struct oid *oid)
{
	size_t index = strset_find(&list->set, item);

	if (index != STRSET_ABSENT)
		*oid = version_list_oid(list, index + 1);
	return index != STRSET_ABSENT;
}

void version_list_release(struct version_list *list)
{
	strset_release(&list->set);
	list->hash = 0;
}
