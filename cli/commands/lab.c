#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/lab/keeper.h"
#include "cli/lab/shell.h"
#include "netns/lab/requests.h"
#include "netns/namespaces.h"

int command_lab(const struct arguments *arguments, struct failure *failure)
{
    static struct plan plan;

    if (plan_read(&plan, arguments, failure) && namespaces_enter(CLONE_NEWPID, failure) &&
        shell_descend(failure))
        _exit(keep_lab(&plan));
    plan_free(&plan);
    return (int)failure->status;
}

/* A fault needs no quotes around it, and a name that is a word of its own needs none but the shell's. */
static bool ask_for_fault(const struct lab *lab, const struct arguments *arguments, struct failure *failure)
{
    struct arena arena = {0};
    const char *text = arguments->words.at[0];

    for (size_t i = 1; i < arguments->words.count; i++) {
        const char *word = arguments->words.at[i];
        int32_t node = strchr(word, ' ') ? topology_find_node(&lab->topology, word) : -1;

        text = arena_format(&arena, "%s %s", text,
                            node < 0 ? word : topology_spell_node(&lab->topology, node, &arena));
    }

    bool done = requests_ask(lab, text, failure) || WITHIN(failure, "%s", text);

    arena_free(&arena);
    return done;
}

int command_fault(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    bool done = ((arguments->words.count && *arguments->words.at[0]) ||
                 REFUSE(failure, "say what is to happen, as in `asynet fault 'partition 0/1,2'`")) &&
                shell_join(&lab, arguments, failure) && ask_for_fault(&lab, arguments, failure);

    lab_free(&lab);
    return done ? STATUS_OK : (int)failure->status;
}
