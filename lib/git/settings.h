#ifndef GIT_SETTINGS_H
#define GIT_SETTINGS_H

#include "git/repo.h"

/*
 * The repository's settings, which are read once; or NULL after an error
 * message. Private to lib/git/.
 */
const struct repo_settings *settings_get(struct repo *repo);

#endif /* GIT_SETTINGS_H */
