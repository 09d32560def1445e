#ifndef JUDGE_LAST_WORDS_H
#define JUDGE_LAST_WORDS_H

/* How a failure is told and recognised. The caller frees the strings. */

/* The last lines of `output`, few enough to show; NULL if it is blank. */
char *failure_tail(const char *output);

/*
 * The last line of `output` that says something: not a blank one, and not the
 * closing words of make or ninja, if there is another. NULL if it is blank.
 */
char *failure_last_line(const char *output);

/* Whether a line is one that make or git prints whatever has failed. */
bool failure_is_closing_words(const char *line);

/* Trim a line, and cut it to a length that people read. */
char *failure_trim_line(const char *line, size_t len);

/*
 * Never 0, and equal for messages that differ only in numbers, hexadecimal ids
 * and paths. `message` may be NULL.
 */
uint64_t failure_signature(const char *step, int status, const char *message);

#endif /* JUDGE_LAST_WORDS_H */
