#ifndef BASE_VERDICT_H
#define BASE_VERDICT_H

/* What a probe says about a commit. An abort means that it could not tell. */
enum verdict {
	VERDICT_ABORT,
	VERDICT_GOOD,
	VERDICT_BAD,
	VERDICT_SKIP
};

/* By verdict, and ending with NULL. Journals and JSON store these names. */
extern const char *const verdict_names[];

/* Bad for good, and good for bad. Any other stays. */
static inline enum verdict verdict_opposite(enum verdict verdict)
{
	return verdict == VERDICT_GOOD ? VERDICT_BAD :
	       verdict == VERDICT_BAD  ? VERDICT_GOOD :
					 verdict;
}

#endif /* BASE_VERDICT_H */
