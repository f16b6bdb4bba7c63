#include "algorithms/async/shared/ending.h"

enum { END };
enum { ANY_TYPE = -1 };

const struct asynet_note_type ending_notes[] = {[END] = {"end"}, {0}};

void ending_declare(struct asynet_node *node)
{
    asynet_note(node, END, NULL);
}

bool ending_is_now(const struct asynet_run *run)
{
    int count;

    asynet_notes(run, &count);
    return count > asynet_step(run)->first_note;
}

int64_t ending_time(const struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    return count ? notes[0].time_us : ASYNET_NONE;
}

static const struct asynet_message *find_in_flight(const struct asynet_run *run, int type)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            for (const struct asynet_message *message = asynet_in_flight(run, id, port); message;
                 message = asynet_next_in_flight(run, message))
                if (type == ANY_TYPE || message->type == type)
                    return message;
    return NULL;
}

void ending_check_none_in_flight(struct asynet_run *run, int type, const char *noun)
{
    const struct asynet_message *message = ending_is_now(run) ? find_in_flight(run, type) : NULL;

    if (message)
        asynet_violated(run, "node %s declared the end with %s on its way from %s to %s",
                        asynet_name(run, asynet_step(run)->node),
                        asynet_witness_message(run, asynet_message_number(message), noun),
                        asynet_name(run, message->from), asynet_name(run, message->to));
}

void ending_check_quiescent(struct asynet_run *run)
{
    ending_check_none_in_flight(run, ANY_TYPE, "a message");
}

void ending_check_declared(struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count; i++)
        if (notes[i].node == asynet_root_of(run))
            return;
    asynet_violated(run, "the root, %s, has not declared the end", asynet_name(run, asynet_root_of(run)));
}

void ending_measure(struct asynet_run *run)
{
    if (ending_time(run) == ASYNET_NONE)
        asynet_fact(run, "ended_ms", ASYNET_NONE);
    else
        asynet_fact_real(run, "ended_ms", (double)ending_time(run) / ASYNET_MS);
}

void ending_expect_by(struct asynet_run *run, int64_t most_us, const char *formula)
{
    ending_measure(run);
    if (ending_time(run) != ASYNET_NONE)
        asynet_expect_time(run, "the root ended", ending_time(run), most_us, formula);
}
