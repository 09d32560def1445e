#ifndef PROBE_QUORUM_H
#define PROBE_QUORUM_H

/* At least `needed` of `attempts` runs must pass. The counts start at 0. */
struct quorum {
	uint64_t attempts, needed;
	uint64_t passes, failures;
};

enum quorum_state {
	QUORUM_OPEN, /* the remaining runs decide */
	QUORUM_MET,
	QUORUM_MISSED
};

/* Count one run of an open quorum, and return its new state. */
enum quorum_state quorum_count(struct quorum *quorum, bool passed);

#endif /* PROBE_QUORUM_H */
