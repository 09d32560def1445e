#ifndef SESSION_COMMAND_DIR_H
#define SESSION_COMMAND_DIR_H

#include "session/session.h"

/*
 * The command form runs in the directory where it was typed. Set
 * `source.subdir` to that, unless the source comes from a journal. Returns 0,
 * or -1 after an error message.
 */
int command_dir_choose(struct session *session);

/* False if the recipe is a command that runs in another directory than ours. */
bool command_dir_is_here(const struct session *session);

#endif /* SESSION_COMMAND_DIR_H */
