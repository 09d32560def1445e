#ifndef STORE_WORKER_REQUEST_H
#define STORE_WORKER_REQUEST_H

#include "store/search-journal.h"

/*
 * What a coordinator asks of a worker, which may be on another machine: one
 * probe. The errand is a file; taking it away calls the probe off. The worker
 * keeps each run in a ledger of its own, beside that file. Functions return 0,
 * or -1 after an error message. Zeroes are an empty errand.
 */
struct worker_request {
	char *top; /* of the tree to work in */
	char *state_dir; /* of that tree, for this worker alone */
	bool checks_out;
	char *log_dir, *copy_dir;
	uint64_t worker;
	bool verbose, no_cache;
	bool launched; /* it runs behind --launcher */

	struct search_recipe recipe;
	struct strvec rev_names;
	struct oid_list rev_oids;

	/* As in struct probe_request. */
	uint64_t serial;
	struct oid commit;
	bool fresh, modified, judges_picks;
	char *input;
	struct oid_list picks;
};

int worker_request_write(const char *path,
			 const struct worker_request *request);
int worker_request_read(const char *path, struct worker_request *request);
void worker_request_release(struct worker_request *request);

/* The paths, to be freed, of the errands' directory and of what is in it. */
char *worker_request_dir(const char *state_dir);
char *request_path(const char *dir, uint64_t serial);
char *worker_request_record_path(const char *dir, uint64_t serial);

#endif /* STORE_WORKER_REQUEST_H */
