#ifndef JUDGE_QUOTED_INPUT_H
#define JUDGE_QUOTED_INPUT_H

/*
 * True if two failure messages differ only in that `message` quotes less of
 * `input`. Digits and white space are ignored. Either message may be NULL.
 */
bool differs_only_in_quoted_input(const char *original, const char *message,
				  const struct strbuf *input);

#endif /* JUDGE_QUOTED_INPUT_H */
