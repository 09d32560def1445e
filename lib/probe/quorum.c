#include "base/compat.h"
#include "probe/quorum.h"

enum quorum_state quorum_count(struct quorum *quorum, bool passed)
{
	if (passed)
		quorum->passes++;
	else
		quorum->failures++;
	if (quorum->passes >= quorum->needed)
		return QUORUM_MET;
	if (quorum->attempts - quorum->failures < quorum->needed)
		return QUORUM_MISSED;
	return QUORUM_OPEN;
}
