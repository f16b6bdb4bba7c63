#include <sched.h>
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

/* Its words need no quotes around them. */
int command_fault(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    struct arena arena = {0};
    const char *text = "";

    for (size_t i = 0; i < arguments->words.count; i++)
        text = arena_format(&arena, "%s%s%s", text, i ? " " : "", arguments->words.at[i]);

    bool done = (*text || REFUSE(failure, "say what is to happen, as in `asynet fault 'partition 0/1,2'`")) &&
                shell_join(&lab, arguments, failure) &&
                (requests_ask(&lab, text, failure) || WITHIN(failure, "%s", text));

    arena_free(&arena);
    lab_free(&lab);
    return done ? STATUS_OK : (int)failure->status;
}
