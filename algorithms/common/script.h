/* Reads a script, in `configure`: lines of NODE [at TIME] ACTION. docs/storage.md has the syntax. Whatever
 * returns false has refused the run, but for script_next_line(). */
#ifndef ALGORITHMS_COMMON_SCRIPT_H
#define ALGORITHMS_COMMON_SCRIPT_H

#include <asynet/asynet.h>

struct script_reader {
    struct asynet_run *run;
    const char **names; /* of the nodes */
    const char *at;
    int line;
};

#define SCRIPT_REFUSE(reader, ...)                                       \
    (asynet_refuse((reader)->run, "script, line %d: %s", (reader)->line, \
                   asynet_text((reader)->run, __VA_ARGS__)),             \
     false)

struct script_reader script_open(struct asynet_run *run, const char *text, int size);
/* Skips blank lines and comments. False at the end of the script. */
bool script_next_line(struct script_reader *reader);
/* NODE [at TIME] VERB */
bool script_begin_line(struct script_reader *reader, asynet_id *node, int64_t *at_us, const char **verb);
bool script_end_line(struct script_reader *reader, const char *verb);

/* Up to one of `ends`, or in double quotes. It is "" at the end of the line. */
bool script_read_text(struct script_reader *reader, const char *ends, const char **text);
/* A word may be followed by one mark, as in "alice: write x = 1". */
bool script_read_word(struct script_reader *reader, const char **word);
/* In any letter case, but the exact spelling wins. `place` says where one belongs: "a line begins with one".
 */
bool script_read_node(struct script_reader *reader, asynet_id *node, const char *place);
bool script_read_time(struct script_reader *reader, int64_t *time_us);

#endif
