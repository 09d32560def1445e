#include "base/compat.h"
#include "base/file.h"
#include "store/journal.h"
#include "store/question.h"

static const struct member question_members[] = {
	MEMBER("attended", struct question, attended, MEMBER_BOOL),
	MEMBER("may_undo", struct question, may_undo, MEMBER_BOOL),
	MEMBER("heading", struct question, heading, MEMBER_STRING),
	MEMBER("name", struct question, name, MEMBER_STRING),
	MEMBER("term_good", struct question, term_good, MEMBER_STRING),
	MEMBER("term_bad", struct question, term_bad, MEMBER_STRING),
	MEMBER_END,
};

int question_write(const struct question *question, const char *dir)
{
	struct journal file;
	int ret;

	journal_init(&file, tempfmt("%s/question", dir));
	ret = path_remove(file.path) < 0 ?
		      error_errno("cannot remove '%s'", file.path) :
		      journal_put(&file, "question", question_members,
				  question);
	journal_release(&file);
	return ret;
}

static int take_record(const struct record *record, void *question)
{
	return record_take(record, question_members, question);
}

int question_read(struct question *question, const char *dir)
{
	struct journal file;
	int ret;

	question_release(question);
	journal_init(&file, tempfmt("%s/question", dir));
	ret = journal_read(&file, take_record, question);
	journal_release(&file);
	return ret;
}

void question_release(struct question *question)
{
	members_release(question_members, question);
	memset(question, 0, sizeof(*question));
}
