#ifndef REDUCE_QUOTED_INPUT_H
#define REDUCE_QUOTED_INPUT_H

#include "base/strbuf.h"

/*
 * Whether `message` is `original` with less of `input` quoted in it. Digits and
 * white space make no difference. Either message may be NULL.
 */
bool differs_only_in_quoted_input(const char *original, const char *message,
				  const struct strbuf *input);

#endif /* REDUCE_QUOTED_INPUT_H */
