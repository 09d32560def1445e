#ifndef CMD_CMD_H
#define CMD_CMD_H

/* argv[0] is the subcommand's name. Each returns an exit code. */
int cmd_answer(int argc, const char **argv);
int cmd_cache(int argc, const char **argv);
int cmd_doctor(int argc, const char **argv);
int cmd_explain(int argc, const char **argv);
int cmd_guide(int argc, const char **argv);
int cmd_history(int argc, const char **argv);
int cmd_probe(int argc, const char **argv);
int cmd_reduce(int argc, const char **argv);
int cmd_reset(int argc, const char **argv);
int cmd_run(int argc, const char **argv);
int cmd_status(int argc, const char **argv);
int cmd_versions(int argc, const char **argv);
int cmd_walk(int argc, const char **argv);
int cmd_worker(int argc, const char **argv);

#endif /* CMD_CMD_H */
