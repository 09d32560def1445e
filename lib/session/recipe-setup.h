#ifndef SESSION_RECIPE_SETUP_H
#define SESSION_RECIPE_SETUP_H

#include "probe/probe.h"
#include "session/session.h"

/*
 * Read `session->source`, check it and its required variables, and apply its
 * settings to the session. Returns 0, or -1 after messages.
 */
int setup_recipe(struct session *session);

/* Tell a tree what the recipe sets for it, and which files are the recipe's. */
void setup_tree(struct tree *tree, const struct recipe *recipe);

/* Replace `source` with a copy of the one that a journal has recorded. */
void setup_copy_source(struct recipe_source *source,
		       const struct search_recipe *recipe);

/* Refuse a recipe that gives no verdict on one commit alone. */
int setup_check_judges(const struct session *session);

/* Refuse a recipe that edits the tree, if commits are not checked out. */
int setup_check_edits(const struct session *session, bool no_checkout);

/* Create the directory for the logs, unless it exists. */
int setup_log_dir(struct session *session);

/* The same, but log in its subdirectory `name`, apart from any open search. */
int setup_log_subdir(struct session *session, const char *name);

/* Fill in how the session's own tree is probed, without an observer. */
void setup_probes(struct probe_setup *setup, struct session *session);

/* Append "git bisectx", with a "-C" if the command form runs elsewhere. */
void setup_add_program(struct strbuf *out, const struct session *session);

/* Append the recipe as the user would type it here. */
void setup_add_recipe_words(struct strbuf *out, const struct session *session);

#endif /* SESSION_RECIPE_SETUP_H */
