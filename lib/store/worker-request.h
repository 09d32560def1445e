#ifndef STORE_WORKER_REQUEST_H
#define STORE_WORKER_REQUEST_H

#include "store/search-journal.h"

/* The tests that one run is about. Zeroes mean none. */
struct test_request {
	struct strvec hunted;
	struct strvec selected; /* as in struct probe_start */
	char *runner, *stage; /* of the witness, as in struct test_results */
};

extern const struct member test_request_members[];

/* That of a probe. It borrows from both, until the journal's next record. */
struct test_request test_request_of(const struct search_journal *journal,
				    const struct probe_start *start);

/*
 * A request for one probe, sent to a worker that may be on another machine. The
 * request is a file, and removing it cancels the probe. The worker writes each
 * run to its own journal, beside that file. Functions return 0, or -1 after an
 * error message. A zeroed request is empty.
 */
struct worker_request {
	char *top; /* of the tree to work in */
	char *state_dir; /* of that tree, for this worker alone */
	bool checks_out;
	char *log_dir, *copy_dir;
	uint64_t worker;
	bool verbose, no_cache, no_hooks;
	bool launched; /* it runs behind --launcher */

	struct search_recipe recipe;
	char *script_path; /* as in struct recipe_script */
	bool script_tracked;
	struct strvec rev_names;
	struct oid_list rev_oids;

	/* As in struct probe_request. */
	uint64_t serial;
	struct oid commit;
	bool fresh, modified, judges_picks, only_build;
	char *input;
	struct oid_list picks;
	struct search_carry carry;
	enum user_files user_files;
	struct build_history builds;
	struct test_request tests;
};

int worker_request_write(const char *path,
			 const struct worker_request *request);
int worker_request_read(const char *path, struct worker_request *request);
void worker_request_release(struct worker_request *request);

/*
 * A repeat is asked for with one line, which changes the request's serial and
 * tests. The second takes it without its newline, and fails without a message.
 */
void worker_request_format_repeat(struct strbuf *line, uint64_t serial,
				  const struct test_request *tests);
int worker_request_take_repeat(struct worker_request *request,
			       const struct strbuf *line);

#include "store/record.h"

/* What an "ask" step needs to know of the search. Zeroes are empty. */
struct question {
	bool attended; /* somebody is at the terminal */
	bool may_undo;
	char *heading; /* which commit it is, and why it is shown */
	char *name; /* of the commit, for the prompt */
	char *term_good, *term_bad;
};

/*
 * A worker reads it from a file among the requests in `dir`, which need not
 * exist. These return 0, or -1 after an error message.
 */
int question_write(const struct question *question, const char *dir);
int question_read(struct question *question, const char *dir);

void question_release(struct question *question);

/* The requests' directory, a request, and its journal; each to be freed. */
char *worker_request_dir(const char *state_dir);
char *request_path(const char *dir, uint64_t serial);
char *worker_request_record_path(const char *dir, uint64_t serial);

#endif /* STORE_WORKER_REQUEST_H */
