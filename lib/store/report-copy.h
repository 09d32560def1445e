#ifndef STORE_REPORT_COPY_H
#define STORE_REPORT_COPY_H

/*
 * The report of a past search is kept in parts, beside the file `journal` in
 * the history.
 */
enum report_part {
	REPORT_OF_SEARCH,
	REPORT_OF_CAUSE
};

/* A failure is only a warning. */
void report_copy_write(const char *journal, enum report_part part,
		       const struct strbuf *text);

/* Append all the parts. Returns false, without a message, if there is none. */
bool report_copy_read(const char *journal, struct strbuf *text);

#endif /* STORE_REPORT_COPY_H */
