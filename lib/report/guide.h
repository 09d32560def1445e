#ifndef REPORT_GUIDE_H
#define REPORT_GUIDE_H

#include "git/tag-list.h"
#include "report/json.h"

/* What "guide" tells the user. Zero-initialize it. */
struct guide_report {
	const char *state; /* one word for scripts, such as "seek-older" */
	char *finding; /* a sentence on where things stand */

	struct oid base; /* ages count back from this commit */
	/* Commits to try, newest first. Only the releases have names. */
	struct tag_list older, newer;
	struct tag_list further, releases; /* older than those */
	bool both_ways; /* HEAD cannot be judged, so either list may help */

	char *lead; /* a sentence before the commands */
	struct strvec commands; /* each can be pasted into a shell */
	char *closing; /* a sentence after them, or NULL */
};

/* Returns 0, or -1 after an error message. */
int guide_report_print(struct repo *repo, const struct guide_report *report);

/* Add its members to an open JSON object. */
void guide_report_add_json(struct json *json, struct repo *repo,
			   const struct guide_report *report);

void guide_report_release(struct guide_report *report);

#endif /* REPORT_GUIDE_H */
