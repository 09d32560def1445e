#include "base/compat.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "git/object.h"
#include "git/run-git.h"

void object_stop_reading(struct repo *repo)
{
	git_server_stop(&repo->reader);
	strbuf_release(&repo->unread);
}

static int start_reading(struct repo *repo)
{
	struct git_call call;

	if (repo->reader.pid > 0)
		return 0;
	git_call_init(&call, repo, "cat-file", "--batch", NULL);
	return git_server_start(&repo->reader, &call);
}

static bool read_more(struct repo *repo)
{
	return fd_read_some(repo->reader.out_pipe, &repo->unread) > 0;
}

/* An answer is "<id> <type> <size>" and the object, or one line of regret. */
static int read_answer(struct repo *repo, struct oid *oid, struct strbuf *body)
{
	struct strbuf *unread = &repo->unread;
	enum object_type type = OBJECT_OTHER;
	const char *rest;
	size_t header, size;

	while (!strchr(unread->buf, '\n')) {
		if (!read_more(repo))
			return -1;
	}
	header = strcspn(unread->buf, "\n") + 1;
	rest = oid_parse(oid, unread->buf);
	if (!rest || header < 2 ||
	    !isdigit((unsigned char)unread->buf[header - 2]))
		return OBJECT_NONE;
	if (after_prefix(rest, " commit "))
		type = OBJECT_COMMIT;
	else if (after_prefix(rest, " tag "))
		type = OBJECT_TAG;
	else if (after_prefix(rest, " blob "))
		type = OBJECT_BLOB;
	size = strtoul(rest + strcspn(rest, "0123456789"), NULL, 10);
	while (unread->len <= header + size) {
		if (!read_more(repo))
			return -1;
	}
	if (body)
		strbuf_add(body, unread->buf + header, size);
	return (int)type;
}

int object_read(struct repo *repo, const char *name, struct oid *oid,
		struct strbuf *body)
{
	char *question;
	int type = -1;

	if (!*name || strpbrk(name, "\r\n"))
		return OBJECT_NONE;
	if (start_reading(repo) < 0)
		return -1;
	question = xstrfmt("%s\n", name);
	strbuf_reset(&repo->unread);
	if (!fd_write_all(repo->reader.in_pipe, question, strlen(question)))
		type = read_answer(repo, oid, body);
	free(question);
	if (type >= 0)
		return type;
	object_stop_reading(repo);
	/* Git dies of a reflog entry or an upstream that does not exist. */
	if (strstr(name, "@{"))
		return OBJECT_NONE;
	return error("'git cat-file' failed to read '%s'", name);
}
