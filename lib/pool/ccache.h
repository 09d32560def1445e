#ifndef POOL_CCACHE_H
#define POOL_CCACHE_H

/*
 * ccache shares results between the trees below its "base_dir". If the user has
 * set one that lacks our worktree at `top`, set the environment so that it is
 * shared there too. We never set one where the user has not: it rewrites the
 * paths in dependency files, which can leave a build stale.
 */
void ccache_share_with_worktree(const char *top);

#endif /* POOL_CCACHE_H */
