#ifndef PROBE_BOTH_SIDES_H
#define PROBE_BOTH_SIDES_H

#include "base/strbuf.h"

/* Of conflict markers: longer than an underline, or those in a test. */
#define MARKER_SIZE 201

/*
 * `text` is a commit's test file with newer tests merged into it, and has
 * conflicts in the style "diff3". Resolve them so that the new tests can run.
 * Returns false if that would leave a block open.
 */
bool both_sides_keep(struct strbuf *text);

#endif /* PROBE_BOTH_SIDES_H */
