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
	MEMBER_NAMED("kind", search_start, kind, search_kind_names),
	MEMBER("time", search_start, time, COUNT),
	MEMBER("identity", search_start, identity, STRING),
	MEMBER("dir", search_start, dir, STRING),
	MEMBER("owned", search_start, owned, BOOL),
	MEMBER("finds_fix", search_start, finds_fix, BOOL),
	MEMBER("term_bad", search_start, term_bad, STRING),
	MEMBER("term_good", search_start, term_good, STRING),
	MEMBER("bad_word", search_start, bad_word, STRING),
	MEMBER("good_words", search_start, good_words, STRINGS),
	MEMBER("skips", search_start, skips, STRINGS),
	MEMBER("tags", search_start, tags, STRING),
	MEMBER("first_parent", search_start, first_parent, BOOL),
	MEMBER("ancestry_path", search_start, ancestry_path, BOOL),
	MEMBER("no_checkout", search_start, no_checkout, BOOL),
	MEMBER("worktree", search_start, worktree, BOOL),
	MEMBER_END,
};

const struct member search_ends_members[] = {
	MEMBER("bad", search_ends, bad, OID),
	MEMBER("good", search_ends, good, OIDS),
	MEMBER("commits", search_ends, commits, COUNT),
	MEMBER_END,
};

const struct member search_recipe_members[] = {
	MEMBER("fingerprint", search_recipe, fingerprint, STRING),
	MEMBER("name", search_recipe, name, STRING),
	MEMBER("status_path", search_recipe, status_path, STRING),
	MEMBER("compares", search_recipe, compares, BOOL),
	MEMBER("path", search_recipe, source.path, STRING),
	MEMBER("build", search_recipe, source.build, STRING),
	MEMBER("dir", search_recipe, source.dir, STRING),
	MEMBER("subdir", search_recipe, source.subdir, STRING),
	MEMBER("subdir_tracked", search_recipe, source.subdir_tracked, BOOL),
	MEMBER("option_words", search_recipe, option_words, STRINGS),
	MEMBER("lines", search_recipe, source.lines, STRINGS),
	MEMBER("argv", search_recipe, source.argv, STRINGS),
	MEMBER("test_options", search_recipe, source.test_options, STRINGS),
	MEMBER("skip_on_build_error", search_recipe, source.skip_on_build_error,
	       BOOL),
	MEMBER("keep", search_recipe, source.keep, STRINGS),
	MEMBER("keep_from", search_recipe, source.keep_from, OID),
	MEMBER("changes", search_recipe, source.changes, OID),
	MEMBER("ask", search_recipe, source.ask, BOOL),
	MEMBER_END,
};

const struct member search_options_members[] = {
	MEMBER("confirm", search_options, confirm, COUNT),
	MEMBER_NAMED("rebuild", search_options, rebuild, rebuild_names),
	MEMBER("max_runs", search_options, max_runs, COUNT),
	MEMBER("confidence", search_options, confidence, NUMBER),
	MEMBER("no_confirm", search_options, no_confirm, BOOL),
	MEMBER("flaky", search_options, flaky, BOOL),
	MEMBER("no_flaky", search_options, no_flaky, BOOL),
	MEMBER("weigh", search_options, weigh, BOOL),
	MEMBER("no_weigh", search_options, no_weigh, BOOL),
	MEMBER("tests", search_options, tests, STRINGS),
	MEMBER("select", search_options, select, BOOL),
	MEMBER("no_select", search_options, no_select, BOOL),
	MEMBER("no_skip_on_build_error", search_options, no_skip_on_build_error,
	       BOOL),
	MEMBER("any_failure", search_options, any_failure, BOOL),
	MEMBER("check_revert", search_options, check_revert, BOOL),
	MEMBER("all", search_options, all, BOOL),
	MEMBER("auto_fixup", search_options, auto_fixup, BOOL),
	MEMBER_END,
};

const char *const user_files_names[] = { "all", "changes", "none", NULL };

const struct member probe_start_members[] = {
	MEMBER("serial", probe_start, serial, COUNT),
	MEMBER("time", probe_start, time, COUNT),
	MEMBER("worker", probe_start, worker, COUNT),
	MEMBER("commit", probe_start, commit, OID),
	MEMBER("purpose", probe_start, purpose, STRING),
	MEMBER("repeat", probe_start, repeat, BOOL),
	MEMBER("fresh", probe_start, fresh, BOOL),
	MEMBER("clean", probe_start, clean, BOOL),
	MEMBER("moved", probe_start, moved, BOOL),
	MEMBER("retry", probe_start, retry, BOOL),
	MEMBER("ahead", probe_start, ahead, BOOL),
	MEMBER("manual", probe_start, manual, BOOL),
	MEMBER("selected", probe_start, selected, STRINGS),
	MEMBER("tests_of", probe_start, tests_of, OID),
	MEMBER("with_build_files", probe_start, with_build_files, BOOL),
	MEMBER_NAMED("user_files", probe_start, user_files, user_files_names),
	MEMBER("tag", probe_start, tag, STRING),
	MEMBER("stands_for", probe_start, stands_for, OID),
	MEMBER("good", probe_start, good, OID),
	MEMBER("bad", probe_start, bad, OID),
	MEMBER("left", probe_start, left, COUNT),
	MEMBER("seconds_left", probe_start, seconds_left, NUMBER),
	MEMBER("place", probe_start, place, COUNT),
	MEMBER("good_place", probe_start, good_place, COUNT),
	MEMBER("bad_place", probe_start, bad_place, COUNT),
	MEMBER("suspects", probe_start, suspects, OIDS),
	MEMBER("probabilities", probe_start, probabilities, NUMBERS),
	MEMBER_END,
};

const struct member search_result_members[] = {
	MEMBER_NAMED("outcome", search_result, outcome, outcome_names),
	MEMBER("time", search_result, time, COUNT),
	MEMBER("elapsed", search_result, elapsed, NUMBER),
	MEMBER("reason", search_result, reason, STRING),
	MEMBER("details", search_result, details, STRINGS),
	MEMBER("hints", search_result, hints, STRINGS),
	MEMBER("culprit", search_result, culprit, OID),
	MEMBER("last_good", search_result, last_good, OID),
	MEMBER("culprits", search_result, culprits, OIDS),
	MEMBER("culprit_tests", search_result, culprit_tests, STRINGS),
	MEMBER("candidates", search_result, candidates, OIDS),
	MEMBER("untested", search_result, untested, OIDS),
	MEMBER("broke", search_result, broke, OID),
	MEMBER("repaired", search_result, repaired, OID),
	MEMBER("confidence", search_result, confidence, NUMBER),
	MEMBER("carried", search_result, carried.paths, STRINGS),
	MEMBER("carried_from", search_result, carried.from, OIDS),
	MEMBER("confirm_runs", search_result, confirm_runs, COUNT),
	MEMBER_NAMED("rebuild", search_result, rebuild, rebuild_names),
	MEMBER("selected", search_result, selected, BOOL),
	MEMBER("is_fix", search_result, is_fix, BOOL),
	MEMBER("good_rate", search_result, good_rate, NUMBER),
	MEMBER("bad_rate", search_result, bad_rate, NUMBER),
	MEMBER("revert", search_result, revert, STRING),
	MEMBER("revert_conflicts", search_result, revert_conflicts, STRINGS),
	MEMBER("has_ratio", search_result, has_ratio, BOOL),
	MEMBER("ratio", search_result, ratio, NUMBER),
	MEMBER("ratio_low", search_result, ratio_low, NUMBER),
	MEMBER("ratio_high", search_result, ratio_high, NUMBER),
	MEMBER_END,
};

const struct member search_repair_members[] = {
	MEMBER("broke", search_repair, broke, OID),
	MEMBER("repaired", search_repair, repaired, OID),
	MEMBER("after", search_repair, after, COUNT),
	MEMBER_END,
};

const struct member search_suspects_members[] = {
	MEMBER("paths", search_suspects, paths, STRINGS),
	MEMBER("blamed", search_suspects, blamed, OIDS),
	MEMBER("serial", search_suspects, serial, COUNT),
	MEMBER_END,
};

const struct member search_sizes_members[] = {
	MEMBER("commits", search_sizes, commits, OIDS),
	MEMBER("sizes", search_sizes, sizes, NUMBERS),
	MEMBER("seconds", search_sizes, seconds, NUMBER),
	MEMBER_END,
};

const struct member search_command_members[] = {
	MEMBER("jobs", search_command, jobs, COUNT),
	MEMBER("launcher", search_command, launcher, STRING),
	MEMBER("worktree", search_command, worktree, BOOL),
	MEMBER("autostash", search_command, autostash, BOOL),
	MEMBER("no_reset", search_command, no_reset, BOOL),
	MEMBER("no_cache", search_command, no_cache, BOOL),
	MEMBER_END,
};

const struct member search_answer_members[] = {
	MEMBER("serial", search_answer, serial, COUNT),
	MEMBER_NAMED("verdict", search_answer, verdict, verdict_names),
	MEMBER("reason", search_answer, reason, STRING),
	MEMBER("unanswered", search_answer, unanswered, COUNT),
	MEMBER_END,
};

const struct member search_carry_members[] = {
	MEMBER("commit", search_carry, from, OIDS),
	MEMBER("paths", search_carry, paths, STRINGS),
	MEMBER_END,
};

const struct member hunted_tests_members[] = {
	MEMBER("test", hunted_tests, names, STRINGS),
	MEMBER("witness", hunted_tests, witness, COUNT),
	MEMBER("not_yours", hunted_tests, not_yours, STRINGS),
	MEMBER("at_good_end", hunted_tests, at_good_end, STRINGS),
	MEMBER("flaky", hunted_tests, flaky, STRINGS),
	MEMBER("rename", hunted_tests, renames, STRINGS),
	MEMBER("hiding", hunted_tests, hiding, STRINGS),
	MEMBER_END,
};

static const char *const fact_names[] = { "skew", "files", "history", "revert",
					  NULL };

const struct member search_fact_members[] = {
	MEMBER_NAMED("kind", search_fact, kind, fact_names),
	MEMBER("commit", search_fact, commit, OID),
	MEMBER("parent", search_fact, parent, OID),
	MEMBER("is_in_good_history", search_fact, is_in_good_history, BOOL),
	MEMBER("tests", search_fact, tests, STRINGS),
	MEMBER("build_files", search_fact, build_files, STRINGS),
	MEMBER("failing_line_is_old", search_fact, failing_line_is_old, BOOL),
	MEMBER("rewrites_failing_line", search_fact, rewrites_failing_line,
	       BOOL),
	MEMBER("reverted_by", search_fact, reverted_by, OID),
	MEMBER("twins", search_fact, twins, OIDS),
	MEMBER("reverted", search_fact, reverted, OID),
	MEMBER("moves_submodule", search_fact, moves_submodule, BOOL),
	MEMBER("conflicts", search_fact, conflicts, STRINGS),
	MEMBER("error", search_fact, error, STRING),
	MEMBER_END,
};

const struct member mark_members[] = {
	MEMBER("commit", mark, commit, OID),
	MEMBER_NAMED("verdict", mark, verdict, verdict_names),
	MEMBER_END,
};

const struct member probe_link_members[] = {
	MEMBER("serial", probe_link, serial, COUNT),
	MEMBER("index", probe_link, index, COUNT),
	MEMBER("elapsed", probe_link, elapsed, NUMBER),
	MEMBER_END,
};
