/* Follow one runner through the lines that fit its rules. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"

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
	const struct name_list *failed = &reading->waiting[FAILED];
	const char *part = reading_whole_name(reader, reading, "");
	char *prefix = xstrfmt("%s%s", part, *part ? TEST_NAME_SEPARATOR : "");

	for (size_t i = 0; i < failed->nr; i++)
		words_list_rename(
			&reading->words,
			tempfmt("%s%s", prefix, failed->name[i].text));
	for (int i = 0; i < RESULTS; i++)
		name_list_move(&reading->tests[i], &reading->waiting[i],
			       prefix);
	if (reading->last_is_waiting)
		fail(reading, tempfmt("%s%s", prefix, reading->last_failed.buf),
		     false);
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
	struct strbuf *name = strbuf_temp();

	if (!reading->last_is_waiting || reading->last_has_file)
		return;
	reader_add_name(reader, name, file);
	strbuf_addf(name, "%s%s", reading->runner->joiner,
		    reading->last_failed.buf);
	name_list_remove_within(&reading->waiting[FAILED],
				reading->last_failed.buf);
	fail(reading, name->buf, true);
	reading->last_has_file = true;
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

static void take_fields(struct reader *reader, struct reading *reading,
			unsigned meaning, const struct fields *fields,
			const struct field *line)
{
	const struct field *part = &fields->part;

	/* Words on stderr may name the part amid the output within it. */
	if (part->text && !(meaning & PLACE && reading->part.len == part->len &&
			    !memcmp(reading->part.buf, part->text, part->len)))
		set_part(reader, reading, part);
	if (fields->name.text)
		reading_set_test(reader, reading, fields,
				 strspn(line->text, " \t"));
	else if (part->text && !reading->test_is_running)
		reading_forget_test(reading);
	if (fields->name_kind == 'r')
		reading_recall_failure(reading);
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
		reading_take_words(reader, reading, meaning, text);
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
		meaning = reading_weigh_guess(reader, reading, meaning, fields,
					      strspn(line->text, " \t"));
	if (meaning & RENAMES && fields->name_kind == 'b')
		words_list_end_name(&reading->words, &fields->name,
				    line->text + line->len);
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
