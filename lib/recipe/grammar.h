#ifndef RECIPE_GRAMMAR_H
#define RECIPE_GRAMMAR_H

#include "recipe/step.h"

/* The words of the recipe language. A new verb or option is a new row. */

/* Limits on a recipe, far above real use. gitbisectx-recipe(7) lists them. */

#define LIMIT_RECIPE_BYTES (4 * 1024 * 1024)
#define LIMIT_PATCH_BYTES (64 * 1024 * 1024)

/* This includes continuations. Linux limits an argument of sh to 128 KiB. */
#define LIMIT_LINE_BYTES (64 * 1024)

#define LIMIT_STEPS 1000
#define LIMIT_JOBS 1024
#define LIMIT_RUNS 1000000000

struct verb_spec {
	const char *name;
	const char *usage; /* of what follows its options */
	size_t least_words, most_words; /* unless it takes a command */
};

extern const struct verb_spec verb_specs[VERB_COUNT];

/* How a value is read, and the type of the member of `struct step` it sets. */
enum value_kind {
	VALUE_NONE, /* bool */
	VALUE_TEXT, /* const char * */
	VALUE_NAME, /* the same: that of a variable */
	VALUE_TEXTS, /* struct strvec; the option may be repeated */
	VALUE_COMMAND, /* const char *, with its variables left to the shell */
	VALUE_COMMANDS, /* struct strvec, likewise; may be repeated */
	VALUE_DURATION, /* double */
	VALUE_LIMIT, /* double: a number under --value, else a duration */
	VALUE_COUNT, /* uint64_t, from 1 */
	VALUE_EXTRA, /* the same, from 0 */
	VALUE_CODES, /* bool[256] */
	VALUE_PATTERN, /* struct pattern * */
	VALUE_GROUP, /* the same, with a group */
	VALUE_REACTION, /* enum reaction */
	VALUE_SWITCH, /* bool: whether it is the second choice */
	VALUE_REVISION, /* struct oid */
	VALUE_RANGE /* range_from and range_to */
};

struct step_option {
	const char *name; /* without its dashes */
	uint32_t verbs; /* one bit for each that takes it */
	enum value_kind kind;
	size_t member; /* an offset in `struct step` */
	const char *const *choices; /* ending with NULL; or NULL */
	uint64_t most; /* of a count, if it is not LIMIT_RUNS */
	const char *needs; /* another option, or NULL */
	const char *excludes; /* others, as for text_list_has(); or NULL */
};

/* Ends with a row whose name is NULL. The guards come first. */
extern const struct step_option step_options[];

bool step_option_suits(const struct step_option *option, enum verb verb);
bool step_option_is_guard(const struct step_option *option);

/* The keys of "set", ending with NULL. */
enum setting {
	SETTING_CLEAN,
	SETTING_CWD,
	SETTING_LOGS,
	SETTING_STATUS_MD,
	SETTING_COLOR,
	SETTING_SUBMODULES
};

extern const char *const setting_names[];

/* A name in lower case and with "-" for "_", as a temporary string. */
const char *grammar_fold(const char *name, size_t len);

/* Look up a folded name; VERB_COUNT if it is unknown. */
enum verb verb_find(const char *name);

/* Look up "<name>" or "<name>=<value>", however it is spelt; or NULL. */
const struct step_option *step_option_find(const char *use);

#endif /* RECIPE_GRAMMAR_H */
