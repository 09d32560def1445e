#ifndef BISECT_PREBUILT_H
#define BISECT_PREBUILT_H

#include "bisect/search.h"

/*
 * Flag the commits whose build is in the cache, or is listed by --prebuilt.
 * They are found once for a hunt. Returns 0, or -1 after a message or a signal.
 */
int prebuilt_flag_commits(struct search *search);

#endif /* BISECT_PREBUILT_H */
