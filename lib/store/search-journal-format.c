#include "base/compat.h"
#include "store/search-journal-format.h"

const char *const search_kind_names[] = { "bisect", "walk",	"explain",
					  "reduce", "versions", NULL };

const char *const outcome_names[] = {
	"open",	    "aborted",	     "interrupted", "waiting",	 "found",
	"narrowed", "no-transition", "unconfirmed", "abandoned", NULL,
};

const char *const rebuild_names[] = { "default", "clean", "in-place", "none",
				      NULL };

const struct member search_start_members[] = {
	MEMBER_NAMED("kind", struct search_start, kind, search_kind_names),
	MEMBER("time", struct search_start, time, MEMBER_COUNT),
	MEMBER("identity", struct search_start, identity, MEMBER_STRING),
	MEMBER("dir", struct search_start, dir, MEMBER_STRING),
	MEMBER("owned", struct search_start, owned, MEMBER_BOOL),
	MEMBER("finds_fix", struct search_start, finds_fix, MEMBER_BOOL),
	MEMBER("term_bad", struct search_start, term_bad, MEMBER_STRING),
	MEMBER("term_good", struct search_start, term_good, MEMBER_STRING),
	MEMBER("bad_word", struct search_start, bad_word, MEMBER_STRING),
	MEMBER("good_words", struct search_start, good_words, MEMBER_STRINGS),
	MEMBER("skips", struct search_start, skips, MEMBER_STRINGS),
	MEMBER("tags", struct search_start, tags, MEMBER_STRING),
	MEMBER("first_parent", struct search_start, first_parent, MEMBER_BOOL),
	MEMBER("ancestry_path", struct search_start, ancestry_path,
	       MEMBER_BOOL),
	MEMBER("no_checkout", struct search_start, no_checkout, MEMBER_BOOL),
	MEMBER("worktree", struct search_start, worktree, MEMBER_BOOL),
	MEMBER_END,
};

const struct member search_ends_members[] = {
	MEMBER("bad", struct search_ends, bad, MEMBER_OID),
	MEMBER("good", struct search_ends, good, MEMBER_OIDS),
	MEMBER("commits", struct search_ends, commits, MEMBER_COUNT),
	MEMBER_END,
};

const struct member search_recipe_members[] = {
	MEMBER("fingerprint", struct search_recipe, fingerprint, MEMBER_STRING),
	MEMBER("name", struct search_recipe, name, MEMBER_STRING),
	MEMBER("status_path", struct search_recipe, status_path, MEMBER_STRING),
	MEMBER("compares", struct search_recipe, compares, MEMBER_BOOL),
	MEMBER("path", struct search_recipe, source.path, MEMBER_STRING),
	MEMBER("build", struct search_recipe, source.build, MEMBER_STRING),
	MEMBER("dir", struct search_recipe, source.dir, MEMBER_STRING),
	MEMBER("subdir", struct search_recipe, source.subdir, MEMBER_STRING),
	MEMBER("subdir_tracked", struct search_recipe, source.subdir_tracked,
	       MEMBER_BOOL),
	MEMBER("option_words", struct search_recipe, option_words,
	       MEMBER_STRINGS),
	MEMBER("lines", struct search_recipe, source.lines, MEMBER_STRINGS),
	MEMBER("argv", struct search_recipe, source.argv, MEMBER_STRINGS),
	MEMBER("test_options", struct search_recipe, source.test_options,
	       MEMBER_STRINGS),
	MEMBER("skip_on_build_error", struct search_recipe,
	       source.skip_on_build_error, MEMBER_BOOL),
	MEMBER("keep", struct search_recipe, source.keep, MEMBER_STRINGS),
	MEMBER("keep_from", struct search_recipe, source.keep_from, MEMBER_OID),
	MEMBER("changes", struct search_recipe, source.changes, MEMBER_OID),
	MEMBER("ask", struct search_recipe, source.ask, MEMBER_BOOL),
	MEMBER_END,
};

const struct member search_options_members[] = {
	MEMBER("confirm", struct search_options, confirm, MEMBER_COUNT),
	MEMBER_NAMED("rebuild", struct search_options, rebuild, rebuild_names),
	MEMBER("max_runs", struct search_options, max_runs, MEMBER_COUNT),
	MEMBER("confidence", struct search_options, confidence, MEMBER_NUMBER),
	MEMBER("no_confirm", struct search_options, no_confirm, MEMBER_BOOL),
	MEMBER("flaky", struct search_options, flaky, MEMBER_BOOL),
	MEMBER("no_flaky", struct search_options, no_flaky, MEMBER_BOOL),
	MEMBER("weigh", struct search_options, weigh, MEMBER_BOOL),
	MEMBER("no_weigh", struct search_options, no_weigh, MEMBER_BOOL),
	MEMBER("tests", struct search_options, tests, MEMBER_STRINGS),
	MEMBER("select", struct search_options, select, MEMBER_BOOL),
	MEMBER("no_select", struct search_options, no_select, MEMBER_BOOL),
	MEMBER("no_skip_on_build_error", struct search_options,
	       no_skip_on_build_error, MEMBER_BOOL),
	MEMBER("any_failure", struct search_options, any_failure, MEMBER_BOOL),
	MEMBER("check_revert", struct search_options, check_revert,
	       MEMBER_BOOL),
	MEMBER("all", struct search_options, all, MEMBER_BOOL),
	MEMBER("auto_fixup", struct search_options, auto_fixup, MEMBER_BOOL),
	MEMBER_END,
};

const char *const user_files_names[] = { "all", "changes", "none", NULL };

const struct member probe_start_members[] = {
	MEMBER("serial", struct probe_start, serial, MEMBER_COUNT),
	MEMBER("time", struct probe_start, time, MEMBER_COUNT),
	MEMBER("worker", struct probe_start, worker, MEMBER_COUNT),
	MEMBER("commit", struct probe_start, commit, MEMBER_OID),
	MEMBER("purpose", struct probe_start, purpose, MEMBER_STRING),
	MEMBER("repeat", struct probe_start, repeat, MEMBER_BOOL),
	MEMBER("fresh", struct probe_start, fresh, MEMBER_BOOL),
	MEMBER("clean", struct probe_start, clean, MEMBER_BOOL),
	MEMBER("moved", struct probe_start, moved, MEMBER_BOOL),
	MEMBER("retry", struct probe_start, retry, MEMBER_BOOL),
	MEMBER("ahead", struct probe_start, ahead, MEMBER_BOOL),
	MEMBER("manual", struct probe_start, manual, MEMBER_BOOL),
	MEMBER("selected", struct probe_start, selected, MEMBER_STRINGS),
	MEMBER("tests_of", struct probe_start, tests_of, MEMBER_OID),
	MEMBER("with_build_files", struct probe_start, with_build_files,
	       MEMBER_BOOL),
	MEMBER_NAMED("user_files", struct probe_start, user_files,
		     user_files_names),
	MEMBER("tag", struct probe_start, tag, MEMBER_STRING),
	MEMBER("stands_for", struct probe_start, stands_for, MEMBER_OID),
	MEMBER("good", struct probe_start, good, MEMBER_OID),
	MEMBER("bad", struct probe_start, bad, MEMBER_OID),
	MEMBER("left", struct probe_start, left, MEMBER_COUNT),
	MEMBER("seconds_left", struct probe_start, seconds_left, MEMBER_NUMBER),
	MEMBER("place", struct probe_start, place, MEMBER_COUNT),
	MEMBER("good_place", struct probe_start, good_place, MEMBER_COUNT),
	MEMBER("bad_place", struct probe_start, bad_place, MEMBER_COUNT),
	MEMBER("suspects", struct probe_start, suspects, MEMBER_OIDS),
	MEMBER("probabilities", struct probe_start, probabilities,
	       MEMBER_NUMBERS),
	MEMBER_END,
};

const struct member search_result_members[] = {
	MEMBER_NAMED("outcome", struct search_result, outcome, outcome_names),
	MEMBER("time", struct search_result, time, MEMBER_COUNT),
	MEMBER("elapsed", struct search_result, elapsed, MEMBER_NUMBER),
	MEMBER("reason", struct search_result, reason, MEMBER_STRING),
	MEMBER("details", struct search_result, details, MEMBER_STRINGS),
	MEMBER("hints", struct search_result, hints, MEMBER_STRINGS),
	MEMBER("culprit", struct search_result, culprit, MEMBER_OID),
	MEMBER("last_good", struct search_result, last_good, MEMBER_OID),
	MEMBER("culprits", struct search_result, culprits, MEMBER_OIDS),
	MEMBER("culprit_tests", struct search_result, culprit_tests,
	       MEMBER_STRINGS),
	MEMBER("candidates", struct search_result, candidates, MEMBER_OIDS),
	MEMBER("untested", struct search_result, untested, MEMBER_OIDS),
	MEMBER("broke", struct search_result, broke, MEMBER_OID),
	MEMBER("repaired", struct search_result, repaired, MEMBER_OID),
	MEMBER("confidence", struct search_result, confidence, MEMBER_NUMBER),
	MEMBER("carried", struct search_result, carried.paths, MEMBER_STRINGS),
	MEMBER("carried_from", struct search_result, carried.from, MEMBER_OIDS),
	MEMBER("confirm_runs", struct search_result, confirm_runs,
	       MEMBER_COUNT),
	MEMBER_NAMED("rebuild", struct search_result, rebuild, rebuild_names),
	MEMBER("selected", struct search_result, selected, MEMBER_BOOL),
	MEMBER("is_fix", struct search_result, is_fix, MEMBER_BOOL),
	MEMBER("good_rate", struct search_result, good_rate, MEMBER_NUMBER),
	MEMBER("bad_rate", struct search_result, bad_rate, MEMBER_NUMBER),
	MEMBER("revert", struct search_result, revert, MEMBER_STRING),
	MEMBER("revert_conflicts", struct search_result, revert_conflicts,
	       MEMBER_STRINGS),
	MEMBER("has_ratio", struct search_result, has_ratio, MEMBER_BOOL),
	MEMBER("ratio", struct search_result, ratio, MEMBER_NUMBER),
	MEMBER("ratio_low", struct search_result, ratio_low, MEMBER_NUMBER),
	MEMBER("ratio_high", struct search_result, ratio_high, MEMBER_NUMBER),
	MEMBER_END,
};

const struct member search_repair_members[] = {
	MEMBER("broke", struct search_repair, broke, MEMBER_OID),
	MEMBER("repaired", struct search_repair, repaired, MEMBER_OID),
	MEMBER("after", struct search_repair, after, MEMBER_COUNT),
	MEMBER_END,
};

const struct member search_suspects_members[] = {
	MEMBER("paths", struct search_suspects, paths, MEMBER_STRINGS),
	MEMBER("blamed", struct search_suspects, blamed, MEMBER_OIDS),
	MEMBER("serial", struct search_suspects, serial, MEMBER_COUNT),
	MEMBER_END,
};

const struct member search_sizes_members[] = {
	MEMBER("commits", struct search_sizes, commits, MEMBER_OIDS),
	MEMBER("sizes", struct search_sizes, sizes, MEMBER_NUMBERS),
	MEMBER("seconds", struct search_sizes, seconds, MEMBER_NUMBER),
	MEMBER_END,
};

const struct member search_command_members[] = {
	MEMBER("jobs", struct search_command, jobs, MEMBER_COUNT),
	MEMBER("launcher", struct search_command, launcher, MEMBER_STRING),
	MEMBER("worktree", struct search_command, worktree, MEMBER_BOOL),
	MEMBER("autostash", struct search_command, autostash, MEMBER_BOOL),
	MEMBER("no_reset", struct search_command, no_reset, MEMBER_BOOL),
	MEMBER("no_cache", struct search_command, no_cache, MEMBER_BOOL),
	MEMBER_END,
};

const struct member search_answer_members[] = {
	MEMBER("serial", struct search_answer, serial, MEMBER_COUNT),
	MEMBER_NAMED("verdict", struct search_answer, verdict, verdict_names),
	MEMBER("reason", struct search_answer, reason, MEMBER_STRING),
	MEMBER("unanswered", struct search_answer, unanswered, MEMBER_COUNT),
	MEMBER_END,
};

const struct member search_carry_members[] = {
	MEMBER("commit", struct search_carry, from, MEMBER_OIDS),
	MEMBER("paths", struct search_carry, paths, MEMBER_STRINGS),
	MEMBER_END,
};

const struct member hunted_tests_members[] = {
	MEMBER("test", struct hunted_tests, names, MEMBER_STRINGS),
	MEMBER("witness", struct hunted_tests, witness, MEMBER_COUNT),
	MEMBER("not_yours", struct hunted_tests, not_yours, MEMBER_STRINGS),
	MEMBER("at_good_end", struct hunted_tests, at_good_end, MEMBER_STRINGS),
	MEMBER("flaky", struct hunted_tests, flaky, MEMBER_STRINGS),
	MEMBER("rename", struct hunted_tests, renames, MEMBER_STRINGS),
	MEMBER("hiding", struct hunted_tests, hiding, MEMBER_STRINGS),
	MEMBER_END,
};

static const char *const fact_names[] = { "skew", "files", "history", "revert",
					  NULL };

const struct member search_fact_members[] = {
	MEMBER_NAMED("kind", struct search_fact, kind, fact_names),
	MEMBER("commit", struct search_fact, commit, MEMBER_OID),
	MEMBER("parent", struct search_fact, parent, MEMBER_OID),
	MEMBER("is_in_good_history", struct search_fact, is_in_good_history,
	       MEMBER_BOOL),
	MEMBER("tests", struct search_fact, tests, MEMBER_STRINGS),
	MEMBER("build_files", struct search_fact, build_files, MEMBER_STRINGS),
	MEMBER("failing_line_is_old", struct search_fact, failing_line_is_old,
	       MEMBER_BOOL),
	MEMBER("rewrites_failing_line", struct search_fact,
	       rewrites_failing_line, MEMBER_BOOL),
	MEMBER("reverted_by", struct search_fact, reverted_by, MEMBER_OID),
	MEMBER("twins", struct search_fact, twins, MEMBER_OIDS),
	MEMBER("reverted", struct search_fact, reverted, MEMBER_OID),
	MEMBER("moves_submodule", struct search_fact, moves_submodule,
	       MEMBER_BOOL),
	MEMBER("conflicts", struct search_fact, conflicts, MEMBER_STRINGS),
	MEMBER("error", struct search_fact, error, MEMBER_STRING),
	MEMBER_END,
};

const struct member mark_members[] = {
	MEMBER("commit", struct mark, commit, MEMBER_OID),
	MEMBER_NAMED("verdict", struct mark, verdict, verdict_names),
	MEMBER_END,
};

const struct member probe_link_members[] = {
	MEMBER("serial", struct probe_link, serial, MEMBER_COUNT),
	MEMBER("index", struct probe_link, index, MEMBER_COUNT),
	MEMBER("elapsed", struct probe_link, elapsed, MEMBER_NUMBER),
	MEMBER_END,
};
