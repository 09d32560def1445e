#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/strvec.h"

/*
 * Command-line options. One table drives the parsing, "-h" and completion.
 * Both "--x=y" and "--x y" work; abbreviations do not. A mistake prints its
 * cause and the usage, and exits with EXIT_USAGE.
 */
enum option_type {
	OPTION_END,
	OPTION_GROUP, /* no option: a heading in "-h" for those after it */
	OPTION_BOOL, /* bool; "--no-x" turns "--x" off, and the reverse */
	OPTION_CHOICE, /* enum choice, by "--x" and "--no-x" */
	OPTION_STRING, /* const char *, within argv */
	OPTION_OPTIONAL, /* the same; a bare "--x" gives "" */
	OPTION_STRINGS, /* struct strvec; may be repeated */
	OPTION_COUNT, /* uint64_t, at least 1 */
	OPTION_NUMBER, /* double */
};

enum choice {
	CHOICE_UNSET,
	CHOICE_YES,
	CHOICE_NO
};

struct option {
	enum option_type type;
	char letter; /* or 0 */
	const char *name; /* or NULL */
	void *value;
	const char *placeholder;
	const char *help;
};

#define OPTION(type, ...)                  \
	{                                  \
		OPTION_##type, __VA_ARGS__ \
	}
#define OPT_BOOL(letter, name, value, help) \
	OPTION(BOOL, letter, name, value, NULL, help)
#define OPT_CHOICE(name, value, help) OPTION(CHOICE, 0, name, value, NULL, help)
#define OPT_STRING(letter, name, value, placeholder, help) \
	OPTION(STRING, letter, name, value, placeholder, help)
#define OPT_OPTIONAL(name, value, placeholder, help) \
	OPTION(OPTIONAL, 0, name, value, placeholder, help)
#define OPT_STRINGS(letter, name, value, placeholder, help) \
	OPTION(STRINGS, letter, name, value, placeholder, help)
#define OPT_COUNT(letter, name, value, help) \
	OPTION(COUNT, letter, name, value, "<n>", help)
#define OPT_NUMBER(name, value, placeholder, help) \
	OPTION(NUMBER, 0, name, value, placeholder, help)
#define OPT_GROUP(heading) OPTION(GROUP, 0, NULL, NULL, NULL, heading)
#define OPT_END() OPTION(END, 0, NULL, NULL, NULL, NULL)

/* The part of a command line that is not options. It starts zeroed. */
struct arguments {
	struct strvec words; /* that are not options */
	struct strvec command; /* after "--" */

	/* Optional: the options of "-h", as for text_list_has(). */
	const char *everyday;

	/* Optional: true if option parsing stops after the last of `words`. */
	bool (*takes_the_rest)(const struct strvec *words);
};

/* Parse from argv[1] on. The usage has `lines`, one for each form. */
void options_parse(const char **argv, const struct option *options,
		   const char *lines, struct arguments *arguments);

/*
 * Append the words that would give the options their present values. Those
 * that are zero are left out, and so are those in `except`, a list as above.
 */
void options_spell(const struct option *options, const char *except,
		   struct strvec *words);

/* Free the arguments, and the lists of the options that may be repeated. */
void options_release(const struct option *options, struct arguments *arguments);

/* Set the usage, as options_parse() does; and append its "usage:" lines. */
void usage_set(const char *lines);
void usage_add(struct strbuf *out);

PRINTF_LIKE(1, 2)
NORETURN void usage_error(const char *fmt, ...);

/* A usage error if both options were given. */
void options_refuse_both(bool has_one, const char *one, bool has_other,
			 const char *other);

/* The index of `value` in `choices`, which end with NULL; or a usage error. */
unsigned option_choose(const char *name, const char *value,
		       const char *const *choices);

#endif /* BASE_OPTIONS_H */
