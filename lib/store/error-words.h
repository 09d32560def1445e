#ifndef STORE_ERROR_WORDS_H
#define STORE_ERROR_WORDS_H

/* Whether it has a word such as "failed", even within a name: "ValueError". */
bool line_speaks_of_error(const char *line);
bool text_speaks_of_error(const char *line, const char *end);

/* Whether a trimmed line is one such as "PASS: error_paths". */
bool line_reports_a_pass(const char *line);

#endif /* STORE_ERROR_WORDS_H */
