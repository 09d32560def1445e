#ifndef REDUCE_REDUCE_H
#define REDUCE_REDUCE_H

#include "reduce/pieces.h"
#include "reduce/reduce-loop.h"

struct reduce_options {
	const char *path;
	const char *against, *output; /* either may be NULL */
	enum piece_kind by;
	bool in_place;
	size_t jobs;
	struct search_options search_options;
};

struct reduce_result {
	struct reduce_loop_result shrunk;
	size_t units;
	const char *unit_name;
	struct strbuf text; /* the units kept; or, `against` a file, a patch */
};

#define REDUCE_RESULT_INIT          \
	{                           \
		.text = STRBUF_INIT \
	}

/*
 * Shrink a file with the recipe of an open session, which is loaded here. Any
 * open search is left alone. `output` is only checked. Returns 0; or -1 after
 * an error message or a signal, with the best so far, if any, in the result.
 */
int reduce_run(struct session *session, const struct reduce_options *options,
	       struct reduce_result *reduced);
void reduce_result_release(struct reduce_result *reduced);

#endif /* REDUCE_REDUCE_H */
