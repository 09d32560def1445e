/* "status --report": print the report that a search has left. */

#include "base/compat.h"
#include "report/status.h"
#include "store/paths.h"

struct report_request {
	size_t wanted;
	bool seen;
	struct strbuf text;
};

static bool find_report(const struct stored_search *search, void *data)
{
	struct report_request *request = data;

	if (request->wanted && search->number != request->wanted)
		return search->number > request->wanted;
	request->seen = true;
	if (report_copy_read(search->path, &request->text) || request->wanted)
		return false;
	/* Never print an older report in place of the last search's. */
	return search->journal.start.kind != SEARCH_BISECT;
}

int status_print_report(const struct search_place *place, size_t number)
{
	struct report_request request = { .wanted = number,
					  .text = STRBUF_INIT };
	int ret = stored_search_each(place, find_report, &request);

	if (!ret && number && !request.seen) {
		ret = stored_search_refuse_number(number);
	} else if (!ret && !request.text.len) {
		ret = error(request.seen ? "that search has no report" :
					   "no search is on record");
		hint("'git bisectx run' writes one when it ends with a culprit or with candidates");
	} else if (!ret) {
		ret = message_output(&request.text);
	}
	strbuf_release(&request.text);
	return ret;
}
