#ifndef CMD_CMD_H
#define CMD_CMD_H

/* `argv` has the subcommand's name first, and NULL last. Gives an exit code. */
int cmd_answer(const char **argv);
int cmd_cache(const char **argv);
int cmd_doctor(const char **argv);
int cmd_explain(const char **argv);
int cmd_guide(const char **argv);
int cmd_history(const char **argv);
int cmd_probe(const char **argv);
int cmd_reduce(const char **argv);
int cmd_reset(const char **argv);
int cmd_run(const char **argv);
int cmd_status(const char **argv);
int cmd_versions(const char **argv);
int cmd_walk(const char **argv);
int cmd_worker(const char **argv);

#endif /* CMD_CMD_H */
