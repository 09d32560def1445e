/* Follow one runner through the lines that fit its rules. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"
#include "store/line-gist.h"

/* A gist is slow to make, so this limits guessed failures, and passes. */
#define MOST_GUESSES 20000

void reading_init(struct reading *reading, const struct runner *runner,
		  const struct strset *wanted)
{
	memset(reading, 0, sizeof(*reading));
	reading->runner = runner;
	reading->section = IDLE;
	strbuf_init(&reading->part);
	strbuf_init(&reading->test);
	strbuf_init(&reading->last_failed);
	for (int i = 0; i < RESULTS; i++)
		reading->tests[i].wanted = reading->waiting[i].wanted = wanted;
}

void reading_release(struct reading *reading)
{
	strbuf_release(&reading->part);
	strbuf_release(&reading->test);
	strbuf_release(&reading->last_failed);
	for (int i = 0; i < RESULTS; i++) {
		name_list_release(&reading->tests[i]);
		name_list_release(&reading->waiting[i]);
	}
	name_list_release(&reading->not_loaded);
	name_list_release(&reading->stopped);
	words_list_release(&reading->words);
	free(reading->crashed);
	free(reading->stage);
	strset_release(&reading->numbered);
	free(reading->origin);
}

static void fail(struct reading *reading, const char *name, bool waits)
{
	if (!*name)
		return;
	name_list_add(waits ? &reading->waiting[FAILED] :
			      &reading->tests[FAILED],
		      name);
	strbuf_reset(&reading->last_failed);
	strbuf_addstr(&reading->last_failed, name);
	reading->last_is_waiting = waits;
	reading->last_has_file = false;
	reading->has_failure = true;
}

static bool has_waiting(const struct reading *reading)
{
	for (int i = 0; i < RESULTS; i++) {
		if (reading->waiting[i].nr || reading->waiting[i].cutoff)
			return true;
	}
	return false;
}

static void give_part_to_waiting(struct reader *reader, struct reading *reading)
{
	const char *part = reading_whole_name(reader, reading, "");
	char *prefix = xstrfmt("%s%s", part, *part ? TEST_NAME_SEPARATOR : "");

	for (size_t i = 0; i < reading->waiting[FAILED].nr; i++) {
		char *name = xstrfmt("%s%s", prefix,
				     reading->waiting[FAILED].name[i].text);

		words_list_rename(&reading->words, name);
		free(name);
	}
	for (int i = 0; i < RESULTS; i++)
		name_list_move(&reading->tests[i], &reading->waiting[i],
			       prefix);
	if (reading->last_is_waiting) {
		char *name = xstrfmt("%s%s", prefix, reading->last_failed.buf);

		fail(reading, name, false);
		free(name);
	}
	free(prefix);
}

static void leave_unfinished(struct reader *reader, struct reading *reading,
			     unsigned meaning)
{
	const char *name = "";

	if (meaning & (PART_NOT_LOADED | PART_STOPS))
		name = reading_whole_name(reader, reading, "");
	else if (is_inner(reader, reading))
		name = reader->outer->part.buf;
	if (!*name)
		reading->cut_short = true;
	else if (meaning & PART_NOT_LOADED)
		name_list_add(&reading->not_loaded, name);
	else
		name_list_add(&reading->stopped, name);
	reading->said |= meaning;
}

static void note_crash(struct reader *reader, struct reading *reading)
{
	if (reading->test_is_running)
		fail(reading,
		     reading_whole_name(reader, reading, reading->test.buf),
		     false);
	if (reading->last_failed.len)
		xstrset(&reading->crashed, reading->last_failed.buf);
}

static void take_summary(struct reader *reader, struct reading *reading,
			 bool maybe_empty)
{
	if (reading->reached < reading->planned)
		leave_unfinished(reader, reading, STOPS);
	if (!maybe_empty || reading->has_result) {
		reading->said |= reading->lists ? RAN : RAN | LISTS_SOME;
		reading->summaries += !is_inner(reader, reading);
	} else {
		reading->said |= EMPTY;
	}
	reading->has_result = reading->lists = false;
	reading->passes = 0;
	if (!reading->part_origin) {
		strset_release(&reading->numbered);
		reading->origin_nr = 0;
	}
	reading->started = reading->reached = reading->planned = 0;
	reading->section = IDLE;
}

/*
 * A start alone may be any program's words. If another runner came to its end
 * meanwhile, a test printed them.
 */
static bool owes_summary(const struct reader *reader,
			 const struct reading *reading)
{
	return reading->started > reader->last_summary &&
	       (reading->last_line > reading->started ||
		reading->said & (RAN | FAILS));
}

void reading_break_off(struct reader *reader, struct reading *reading)
{
	if (has_waiting(reading)) {
		reading->said |= reading->last_is_waiting ? UNLISTED : 0;
		strbuf_reset(&reading->part);
		give_part_to_waiting(reader, reading);
	}
	if (owes_summary(reader, reading)) {
		if (reading->test_is_running)
			note_crash(reader, reading);
		leave_unfinished(reader, reading, STOPS);
	} else if (reading->planned && reading->reached) {
		take_summary(reader, reading, true);
	}
	reading->started = 0;
	reading_forget_test(reading);
}

static void end_inner_runners(struct reader *reader)
{
	for (size_t i = 0; i < runner_nr; i++) {
		struct reading *inner = &reader->reading[i];

		if (inner == reader->outer || !inner->last_line)
			continue;
		reading_break_off(reader, inner);
		strbuf_reset(&inner->part);
		inner->section = IDLE;
		reader->busy &= ~(UINT32_C(1) << i);
	}
	reader->outer = NULL;
}

static void set_part(struct reader *reader, struct reading *reading,
		     const struct field *part)
{
	if (reader->outer == reading)
		end_inner_runners(reader);
	strbuf_reset(&reading->part);
	if (!part)
		return;
	reader_add_name(reader, &reading->part, part);
	if (has_waiting(reading))
		give_part_to_waiting(reader, reading);
}

/* The last failure was named without its file, which its stack now gives. */
static void give_file_to_last(struct reader *reader, struct reading *reading,
			      const struct field *file)
{
	struct strbuf name = STRBUF_INIT;

	if (!reading->last_is_waiting || reading->last_has_file)
		return;
	reader_add_name(reader, &name, file);
	strbuf_addf(&name, "%s%s", reading->runner->joiner,
		    reading->last_failed.buf);
	name_list_remove_within(&reading->waiting[FAILED],
				reading->last_failed.buf);
	fail(reading, name.buf, true);
	reading->last_has_file = true;
	strbuf_release(&name);
}

static void retract_failures(struct reader *reader, struct reading *reading,
			     bool part_passes)
{
	const char *part = reading_whole_name(reader, reading, "");

	for (size_t i = 0; i < runner_nr; i++) {
		if (part_passes || &reader->reading[i] == reading)
			name_list_remove_within(
				&reader->reading[i].tests[FAILED], part);
	}
	/* There is no telling which tests those were. */
	reading->cut_short |= !*part;
}

static void take_result(struct reader *reader, struct reading *reading,
			unsigned meaning)
{
	bool waits = meaning & IN_NEXT_PART;
	struct name_list *lists = waits ? reading->waiting : reading->tests;
	const char *whole = reading_whole_name(reader, reading,
					       reading->test.buf);
	const char *name = waits ? reading->test.buf : whole;

	if (meaning & FAILS) {
		fail(reading, name, waits);
	} else if (*name) {
		name_list_add(&lists[meaning & PASSES ? PASSED : SKIPPED],
			      name);
		if (strcmp(name, reading->last_failed.buf))
			words_list_remove(&reading->words, whole);
		reading->test_is_mute = true;
	}
	if (meaning & FAILS && meaning & RENAMES)
		words_list_rename(&reading->words, name);
	reading->lists |= meaning & PASSES;
	reading->passes += !!(meaning & PASSES);
	reading->has_result |= meaning & (FAILS | PASSES);
	reading->test_is_running = false;
}

static void take_stage(struct reader *reader, struct reading *reading,
		       const struct field *text)
{
	struct strbuf stage = STRBUF_INIT;

	xstrset(&reading->stage, NULL);
	if (!text->text)
		return;
	strbuf_addstr(&stage, "stage ");
	reader_add_name(reader, &stage, text);
	name_list_add(&reading->tests[PASSED], stage.buf);
	reading->stage = strbuf_detach(&stage);
}

static bool is_left_out(const struct strbuf *text)
{
	const struct field line = { text->buf, text->len };
	struct fields fields;

	return table_find_rule(runner_nr, IDLE, &line, &fields) ||
	       line_reports_a_pass(text->buf);
}

static void take_words(struct reader *reader, struct reading *reading,
		       unsigned meaning, const struct field *text)
{
	const char *test = reading->test.buf;
	const char *name = reading_whole_name(reader, reading, test);
	struct words *words = words_list_find(&reading->words, name);
	enum word_kind kind = meaning & PLACE ? WORD_PLACE : WORD_MESSAGE;

	if (!*name ||
	    (meaning & RENAMES && words && words->lines[WORD_MESSAGE].nr))
		return;
	if (!words || meaning & IS_NEW)
		words = words_list_add(
			&reading->words, name,
			has_suffix(name, test) ? strlen(name) - strlen(test) :
						 0,
			strset_contains(&reader->wanted, name) ||
				strset_contains(&reader->wanted, test));
	if (!words || !(meaning & (SAYS | PLACE | PRINTS)))
		return;
	words->is_renamed |= meaning & RENAMES;
	strbuf_reset(&reader->name);
	reader_add_words(reader, &reader->name, text);
	if (meaning & PRINTS)
		kind = line_speaks_of_error(reader->name.buf) ? WORD_ERROR :
								WORD_OUTPUT;
	/* After the first error, no other output counts. */
	if (kind == WORD_OUTPUT && words->lines[WORD_ERROR].nr)
		return;
	if (!(meaning & PRINTS) || !is_left_out(&reader->name))
		words_keep(words, kind, reader->name.buf);
}

/* Only a heading before it tells where "a[b] - c] - message" ends its name. */
static void end_name_as_heading(const struct reading *reading,
				struct fields *fields, const char *end)
{
	const char *start = fields->name.text, *stop;
	char *text = xstrndup(start, (size_t)(end - start));

	if ((stop = words_list_end_of_name(&reading->words, text, " - ")))
		fields->name.len = (size_t)(stop - text);
	free(text);
}

/*
 * Returns what a line of an unknown runner means. Indented lines are a
 * failure's if they follow its name, unless the first failure had such lines
 * before it.
 */
static unsigned weigh_guess(const struct reader *reader,
			    struct reading *reading, unsigned meaning,
			    struct fields *fields, size_t indent)
{
	if (meaning & PRINTS &&
	    (reading->details_precede || indent <= reading->level[0].indent))
		return MUTES;
	if (!fields->name.text)
		return meaning;
	if (++reading->guesses[!!(meaning & PASSES)] > MOST_GUESSES) {
		reading->cut_short |= !(meaning & PASSES);
		fields->name.text = NULL;
		return MUTES | LISTS_SOME;
	}
	if (meaning & FAILS && !reading->has_failure)
		reading->details_precede = reader->last_indent > indent;
	if (meaning & SAYS && !fields->message.text)
		fields->message = name_guess_message(&fields->name);
	return meaning;
}

static bool is_part(const struct reading *reading, const struct field *part)
{
	return reading->part.len == part->len &&
	       !memcmp(reading->part.buf, part->text, part->len);
}

static void take_fields(struct reader *reader, struct reading *reading,
			unsigned meaning, const struct fields *fields,
			const struct field *line)
{
	/* Words on stderr may name the part amid the output that it encloses.
	 */
	if (fields->part.text &&
	    !(meaning & PLACE && is_part(reading, &fields->part)))
		set_part(reader, reading, &fields->part);
	if (fields->name.text)
		reading_set_test(reader, reading, fields,
				 strspn(line->text, " \t"));
	else if (fields->part.text && !reading->test_is_running)
		reading_forget_test(reading);
	if (meaning & IS_NEW && !fields->name.text)
		reading->part_origin = hash_quick(line->text, line->len);
	if (reading->runner->numbers_namesakes && fields->name.text &&
	    !reading->test_is_suite &&
	    (meaning & IS_NEW || reading->part_origin))
		reading_number_test(reader, reading,
				    meaning & IS_NEW ? reader->line :
						       reading->part_origin);
	if (fields->file.text)
		give_file_to_last(reader, reading, &fields->file);
	if (fields->reached)
		reading->reached = fields->reached;
	if (fields->planned && !fields->sum)
		reading->planned = fields->planned;
}

/* What a line says of the tests before it. Returns what more it then means. */
static unsigned look_back(struct reader *reader, struct reading *reading,
			  unsigned meaning)
{
	if (meaning & CLOSES && reading->test_is_running)
		take_result(reader, reading, PASSES);
	if (meaning & STARTS)
		reading_break_off(reader, reading);
	if (meaning & RENAMES) {
		name_list_release(&reading->waiting[FAILED]);
		reading->last_is_waiting = false;
	}
	/* A result may have been lost in a test's own output. */
	return meaning & (BEGINS | ENDS) && reading->test_is_running ?
		       LISTS_SOME :
		       0;
}

static void take_test(struct reader *reader, struct reading *reading,
		      unsigned meaning, const struct field *text)
{
	if (meaning & RETRACTS)
		retract_failures(reader, reading, meaning & PASSES);
	if (meaning & (FAILS | PASSES | IS_SKIPPED))
		take_result(reader, reading, meaning);
	if (!reading->test_is_mute &&
	    (meaning & (SAYS | PLACE | PRINTS) ||
	     (meaning & IS_NEW && meaning & IN_NEXT_PART)))
		take_words(reader, reading, meaning, text);
	reading->test_is_running |= meaning & BEGINS;
	reading->test_is_mute |= meaning & MUTES;
	reading->lists |= meaning & LISTS;
	if (meaning & CRASHES)
		note_crash(reader, reading);
}

void reading_apply(struct reader *reader, struct reading *reading,
		   const struct rule *rule, struct fields *fields,
		   const struct field *line)
{
	unsigned meaning = rule->meaning;

	if (reading->runner->kind == GUESSES)
		meaning = weigh_guess(reader, reading, meaning, fields,
				      strspn(line->text, " \t"));
	if (meaning & RENAMES && fields->name_kind == 'b')
		end_name_as_heading(reading, fields, line->text + line->len);
	meaning |= look_back(reader, reading, meaning);
	if (meaning & STARTS || (meaning & OPENS && reading->section == IDLE)) {
		reading->started = reader->line;
		reading->section = TESTING;
	}
	take_fields(reader, reading, meaning, fields, line);
	if (meaning & ENCLOSES && !reader->outer)
		reader->outer = reading;
	take_test(reader, reading, meaning,
		  fields->message.text ? &fields->message : line);
	if (meaning & STAGE)
		take_stage(reader, reading, &fields->message);
	meaning |= reading->passes < fields->passed ? LISTS_SOME : 0;
	meaning |= fields->sum && fields->sum < fields->planned ? STOPS : 0;
	if (meaning & (PART_NOT_LOADED | PART_STOPS | NOT_LOADED | STOPS))
		leave_unfinished(reader, reading, meaning);
	if (meaning & (LEAVES_PART | ENDS)) {
		set_part(reader, reading, NULL);
		reading_forget_test(reading);
	}
	if (meaning & ENDS)
		take_summary(reader, reading, meaning & EMPTY);
	if (meaning & (RAN | ENDS) && reading->runner->kind == RUNS_TESTS &&
	    !reader->outer)
		reader->last_summary = reader->line;
	if (meaning & (NOT_LOADED | STOPS))
		reading->started = 0;
	reading->said |= meaning;
	reading->last_line = reader->line;
	if (rule->next)
		reading->section = rule->next;
}
