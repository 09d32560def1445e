#include "base/compat.h"
#include "base/verdict.h"

const char *const verdict_names[] = { "abort", "good", "bad", "skip", NULL };
