/* Standard input and output go through libuv's threads, which take files, pipes and terminals alike and leave
 * their flags alone. */
#include "cli/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "net/alarm.h"
#include "views/terminal.h"

enum {
    CHUNK_BYTES = 256 << 10,
    OUTPUT_BYTES = 4 * CHUNK_BYTES,
    LOOK_US = 100000, /* for Ctrl-C, and at the progress */
    LAST_ACKS = 16,   /* all of which would have to be lost to leave the peer in doubt */
    LAST_ACKS_PER_ROUND_TRIP = 5,
};

struct transfer {
    uv_work_t work;
    int descriptor;
    char *bytes;
    size_t size;
    ssize_t result;
    int error;
    bool busy;
};

struct pipe {
    struct pipe_options *options;
    struct connection *connection;
    struct failure *failure;
    struct endpoint endpoint;
    struct alarm alarm;
    uv_loop_t loop;
    int64_t began_us, last_ack_us, sent_bytes, received_bytes;
    int last_acks;
    bool abandoned, told_of_wait;
    int64_t interrupted_us; /* or 0 */

    struct transfer read, write;
    bool input_ended, output_ended;
    size_t input_size; /* read, and waiting for room in the channel */
    VECTOR(char) output;
    size_t written;
    char input[CHUNK_BYTES];
};

static void turn(void *context);

/* In a thread. Whoever set up the descriptor may have made it one that does not wait. */
static void transfer(uv_work_t *work)
{
    struct transfer *job = (struct transfer *)work;
    bool reads = job->descriptor == STDIN_FILENO;

    do {
        poll(&(struct pollfd){job->descriptor, reads ? POLLIN : POLLOUT}, 1, -1);
        job->result = reads ? read(job->descriptor, job->bytes, job->size)
                            : write(job->descriptor, job->bytes, job->size);
    } while (job->result < 0 && (errno == EAGAIN || errno == EINTR));
    job->error = errno;
}

static void on_transferred(uv_work_t *work, int status)
{
    struct transfer *job = (struct transfer *)work;
    struct pipe *pipe = work->data;

    job->busy = false;
    if (job->result < 0) {
        failure_set(pipe->failure, STATUS_FAILED, "cannot %s: %s",
                    job == &pipe->read ? "read standard input" : "write standard output",
                    strerror(job->error));
        pipe->output_ended |= job == &pipe->write;
    } else if (job == &pipe->read) {
        pipe->input_size = (size_t)job->result;
        pipe->input_ended = !job->result;
    } else if ((pipe->written += (size_t)job->result) == pipe->output.count) {
        pipe->written = pipe->output.count = 0;
    }
    turn(pipe);
}

static void begin_transfer(struct pipe *pipe, struct transfer *job, int descriptor, char *bytes, size_t size)
{
    *job = (struct transfer){{.data = pipe}, descriptor, bytes, size, .busy = true};
    uv_queue_work(&pipe->loop, &job->work, transfer, on_transferred);
}

static void pump_input(struct pipe *pipe)
{
    struct channel *channel = pipe->connection->channel;

    if (pipe->input_size && channel_send(channel, pipe->input, pipe->input_size) == CHANNEL_OK) {
        pipe->sent_bytes += (int64_t)pipe->input_size;
        pipe->input_size = 0;
    }
    if (pipe->input_ended)
        channel_close(channel);
    else if (!pipe->input_size && !pipe->read.busy)
        begin_transfer(pipe, &pipe->read, STDIN_FILENO, pipe->input, sizeof pipe->input);
}

/* A reader sees the end of the output at once, though the other direction may go on. */
static void end_output(struct pipe *pipe)
{
    int nothing = open("/dev/null", O_WRONLY);

    dup2(nothing, STDOUT_FILENO);
    close(nothing);
    pipe->output_ended = true;
}

static void pump_output(struct pipe *pipe)
{
    enum channel_status status = CHANNEL_OK;
    const void *bytes;
    size_t size;

    if (pipe->write.busy || pipe->output_ended)
        return;
    while (!pipe->written && pipe->output.count < OUTPUT_BYTES &&
           (status = channel_read(pipe->connection->channel, &bytes, &size)) == CHANNEL_OK) {
        if (pipe->output.count + size >= pipe->output.capacity)
            pipe->output.at = reallocate(pipe->output.at, pipe->output.capacity = OUTPUT_BYTES + size, 1);
        memcpy(pipe->output.at + pipe->output.count, bytes, size);
        pipe->output.count += size;
        pipe->received_bytes += (int64_t)size;
    }
    if (pipe->output.count)
        begin_transfer(pipe, &pipe->write, STDOUT_FILENO, pipe->output.at + pipe->written,
                       pipe->output.count - pipe->written);
    else if (status == CHANNEL_CLOSED)
        end_output(pipe);
    else if (status == CHANNEL_BROKEN)
        failure_set(pipe->failure, STATUS_FAILED, "the peer sent something that is no stream of messages");
}

static void on_datagram(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    struct pipe *pipe = context;

    if (!pipe->failure->status &&
        connection_input(pipe->connection, monotonic_us(), from, bytes, size) == CHANNEL_RESTARTED &&
        !channel_is_finished(pipe->connection->channel))
        failure_set(pipe->failure, STATUS_FAILED,
                    "the peer gave up or restarted; what it had not acknowledged may be lost");
}

static void watch_for_restart(struct pipe *pipe, int64_t now_us)
{
    struct connection *connection = pipe->connection;

    if (connection_peer_is_replaced(connection, now_us))
        failure_set(pipe->failure, STATUS_FAILED,
                    "the peer restarted, and now calls from %s; what it had not acknowledged may be lost",
                    address_show(&connection->newcomer.address).text);
}

static void watch_silence(struct pipe *pipe, int64_t now_us)
{
    const struct connection *connection = pipe->connection;
    int64_t silence_us = now_us - most(connection->heard_us, pipe->began_us),
            timeout_us = pipe->options->timeout_us;
    bool at_odds = connection->wrongly_keyed || channel_counts(connection->channel)->damaged;

    if (connection->has_peer && silence_us > least(timeout_us / 8, SECOND))
        channel_ping(connection->channel);
    if (silence_us <= timeout_us - least(LOOK_US, timeout_us / 4) ||
        (!connection->heard_us && pipe->options->waits_for_ever))
        return;
    if (connection->heard_us)
        failure_set(pipe->failure, STATUS_FAILED, "the peer at %s has been silent for %s; %s",
                    address_show(&connection->peer).text, show_duration(timeout_us).text,
                    connection->newcomer.incarnation ? "another has called since, so it may have restarted"
                                                     : "it was killed, or the network is down");
    else
        failure_set(pipe->failure, STATUS_FAILED, "no peer %s %s within %s%s",
                    connection->calls ? "answered at" : "came to",
                    address_show(connection->calls ? &connection->peer : &pipe->options->local).text,
                    show_duration(timeout_us).text,
                    at_odds || connection->seal ? "; do both ends have the same key?" : "");
}

/* Our last ack may be lost, and nothing would ask for it again once we are gone. Returns when to go on. */
static int64_t linger(struct pipe *pipe, int64_t now_us)
{
    struct connection *connection = pipe->connection;
    int64_t pause_us = least(channel_probe_timeout(connection->channel) / LAST_ACKS_PER_ROUND_TRIP, LOOK_US);

    if (pipe->last_acks < LAST_ACKS && now_us >= pipe->last_ack_us + pause_us) {
        channel_repeat_ack(connection->channel);
        pipe->last_acks++;
        pipe->last_ack_us = now_us;
    } else if (pipe->last_acks == LAST_ACKS && !connection->line.heap.count) {
        uv_stop(&pipe->loop);
    }
    return most(pipe->last_ack_us, now_us - pause_us / 2) + pause_us;
}

static void show_progress(const struct pipe *pipe, int64_t now_us)
{
    const struct channel_counts *counts = channel_counts(pipe->connection->channel);
    double acknowledged = (double)counts->acknowledged_bytes, received = (double)pipe->received_bytes;

    if (!pipe->connection->heard_us)
        progress_show("waiting for the peer");
    else
        progress_show("%.1f MB sent, %.1f MB received · %.1f MB/s · %s", acknowledged / 1e6, received / 1e6,
                      (acknowledged + received) / (double)(now_us - pipe->began_us),
                      show_count((int64_t)counts->retransmissions, "retransmission").text);
}

/* Returns when to go on. */
static int64_t converse(struct pipe *pipe, int64_t now_us)
{
    int64_t next_us = NEVER;

    pump_input(pipe);
    pump_output(pipe);
    /* A peer that has finished may leave, however long our reader still takes. */
    if (!channel_is_finished(pipe->connection->channel)) {
        watch_silence(pipe, now_us);
        watch_for_restart(pipe, now_us);
    } else if (pipe->output_ended) {
        next_us = linger(pipe, now_us);
    }
    return least(next_us, connection_flush(pipe->connection, now_us));
}

/* Whoever sends a signal wants an end, so the reader's time is then limited. */
static void watch_reader(struct pipe *pipe, int64_t now_us)
{
    int64_t timeout_us = pipe->options->timeout_us;
    struct failure signalled;

    if (interrupt_check(&signalled))
        return;
    if (!pipe->interrupted_us)
        pipe->interrupted_us = now_us;
    if (now_us - pipe->interrupted_us > timeout_us) {
        failure_set(pipe->failure, STATUS_FAILED,
                    "%.100s; the end of what arrived is lost, as standard output did not take it within %s",
                    signalled.text, show_duration(timeout_us).text);
        uv_stop(&pipe->loop);
    } else if (now_us - pipe->interrupted_us > LOOK_US && !pipe->told_of_wait) {
        remark("waiting up to %s for standard output to take what arrived; interrupt again to drop it",
               show_duration(timeout_us).text);
        pipe->told_of_wait = true;
    }
}

/* After a failure. The peer takes what we acknowledged for delivered, so that must still go out. */
static void wind_down(struct pipe *pipe, int64_t now_us)
{
    if (!pipe->abandoned)
        connection_abandon(pipe->connection);
    pipe->abandoned = true;
    progress_clear();
    pump_output(pipe);
    if (pipe->write.busy)
        watch_reader(pipe, now_us);
    else
        uv_stop(&pipe->loop);
}

static void turn(void *context)
{
    struct pipe *pipe = context;
    int64_t now_us = monotonic_us(), next_us = now_us + least(LOOK_US, pipe->options->timeout_us / 8);

    if (!pipe->failure->status && interrupt_check(pipe->failure))
        next_us = least(next_us, converse(pipe, now_us));
    alarm_set(&pipe->alarm, next_us);
    if (pipe->failure->status)
        wind_down(pipe, now_us);
    else if (progress_is_due() && !(isatty(STDIN_FILENO) && !pipe->input_ended && isatty(STDOUT_FILENO)) &&
             !(pipe->received_bytes && isatty(STDOUT_FILENO)))
        show_progress(pipe, now_us);
}

static void print_counts(const struct pipe *pipe)
{
    const struct connection *connection = pipe->connection;
    const struct channel_counts *counts = channel_counts(connection->channel);

    remark(
        "sent %s in %s of %s, %s retransmitted; received %s; dropped %s stray, %s damaged, %s old and %s wrongly keyed",
        show_count(pipe->sent_bytes, "byte").text, show_count((int64_t)counts->datagrams, "datagram").text,
        show_count((int64_t)counts->bytes, "byte").text, show_number((int64_t)counts->retransmissions).text,
        show_count(pipe->received_bytes, "byte").text, show_number((int64_t)connection->strays).text,
        show_number((int64_t)counts->damaged).text, show_number((int64_t)counts->stale).text,
        show_number((int64_t)connection->wrongly_keyed).text);
}

bool pipe_run(struct pipe_options *options, struct failure *failure)
{
    static struct pipe pipe;
    struct connection *connection = &options->connection;
    int socket = udp_open(&options->local, failure);

    pipe = (struct pipe){options, connection, failure, .began_us = monotonic_us()};
    uv_loop_init(&pipe.loop);
    if (socket < 0 || !alarm_open(&pipe.alarm, &pipe.loop, turn, &pipe, failure))
        return false;
    signal(SIGPIPE, SIG_IGN);
    endpoint_start(&pipe.endpoint, &pipe.loop, socket, (struct endpoint_owner){on_datagram, turn, &pipe});
    endpoint_try_batching(&pipe.endpoint);
    connection->endpoint = &pipe.endpoint;
    connection_init(connection, (struct channel_options){0});
    turn(&pipe);
    uv_run(&pipe.loop, UV_RUN_DEFAULT);
    progress_clear();
    if (options->prints_counts)
        print_counts(&pipe);
    connection_free(connection);
    return !failure->status;
}
