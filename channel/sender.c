#include "channel/sender.h"

#include "base/numbers.h"

enum {
    OVERTAKING_PACKETS = 3,  /* so many later ones acked mean loss, on a path that has not reordered */
    REMEMBERED_PACKETS = 64, /* settled ones, so that a late ack shows a resend to have been needless */
    SMALL_BYTES = 512,       /* up to so much unacknowledged data is worth repeating */
    REPEATS = 2,
    LOSSY_PACKETS = 1000, /* how long one loss keeps repetition on */
    PROMPT_PROBES = 3,    /* before backing off */
    LONGEST_BACKOFF_US = 1000000,
};

_Static_assert(sizeof(struct sent_packet) == 32 && sizeof(struct range) == 16,
               "an item must not wrap in a ring");

static struct sent_packet *packet_at(const struct sender *sender, uint64_t number)
{
    return (struct sent_packet *)ring_at(&sender->packets, number * sizeof(struct sent_packet));
}

static struct range *first_resend(const struct sender *sender)
{
    return sender->resends_begin == sender->resends_end
               ? NULL
               : (struct range *)ring_at(&sender->resends, sender->resends_begin);
}

void sender_init(struct sender *sender)
{
    *sender = (struct sender){
        .limit = WIRE_FIRST_WINDOW, .remembered = 1, .unsettled = 1, .next_number = 1, .loss_us = NEVER};
}

void sender_free(struct sender *sender)
{
    free(sender->stream.bytes);
    free(sender->packets.bytes);
    free(sender->resends.bytes);
}

void sender_queue(struct sender *sender, const void *bytes, size_t size)
{
    ring_reserve(&sender->stream, sender->acked, sender->written + size);
    ring_write(&sender->stream, sender->written, bytes, size);
    sender->written += size;
}

static void trim_resends(struct sender *sender)
{
    for (struct range *first; (first = first_resend(sender)); sender->resends_begin += sizeof *first) {
        first->begin = most_offset(first->begin, sender->acked);
        if (first->begin < first->end)
            return;
    }
}

static void declare_lost(struct sender *sender, struct sent_packet *packet)
{
    struct range range = {packet->offset, packet->offset + packet->size};

    packet->fate = LOST;
    path_on_lost(&sender->path, packet->datagram_size);
    if (range.end <= most_offset(range.begin, sender->acked) && sender->next_number >= sender->lossy_until)
        return;
    sender->lossy_until = sender->next_number + LOSSY_PACKETS;
    sender->unanswered_losses += sender->unanswered_losses < LOSSY_PACKETS;
    ring_reserve(&sender->resends, sender->resends_begin, sender->resends_end + sizeof range);
    ring_write(&sender->resends, sender->resends_end, &range, sizeof range);
    sender->resends_end += sizeof range;
}

/* As in RFC 9002: a packet is lost once a later one is acked, and it is three packets or 9/8 of a round trip
 * behind. Each needless resend widens the time, and the first one ends the counting of packets. */
static void detect_loss(struct sender *sender, int64_t now_us)
{
    int64_t rtt_us = most(sender->path.smoothed_us, sender->path.latest_us);
    int64_t patience_us = rtt_us + most(rtt_us * (1 + sender->reordering) / 8, MILLISECOND);

    sender->loss_us = NEVER;
    for (; sender->unsettled < sender->next_number; sender->unsettled++) {
        struct sent_packet *packet = packet_at(sender, sender->unsettled);

        if (packet->fate != IN_FLIGHT)
            continue;
        if (sender->unsettled > sender->largest_acked)
            break;
        if ((sender->reordering || sender->unsettled + OVERTAKING_PACKETS > sender->largest_acked) &&
            now_us < packet->sent_us + patience_us) {
            sender->loss_us = packet->sent_us + patience_us;
            break;
        }
        declare_lost(sender, packet);
    }
    if (sender->unsettled - sender->remembered > REMEMBERED_PACKETS)
        sender->remembered = sender->unsettled - REMEMBERED_PACKETS;
    while (sender->remembered < sender->unsettled && packet_at(sender, sender->remembered)->fate == ACKED)
        sender->remembered++;
    trim_resends(sender);
}

bool sender_ack_is_plausible(const struct sender *sender, const struct ack *ack)
{
    return ack->received <= sender->sent && (!ack->range_count || ack->ranges[0].end <= sender->next_number);
}

static void acknowledge(struct sender *sender, uint64_t number)
{
    struct sent_packet *packet = packet_at(sender, number);

    if (packet->fate == IN_FLIGHT) {
        path_on_acked(&sender->path, packet->datagram_size);
    } else if (packet->fate == LOST) {
        if (number < sender->largest_acked && sender->reordering < 16)
            sender->reordering++;
        if (sender->unanswered_losses && !--sender->unanswered_losses)
            sender->lossy_until = 0;
    }
    packet->fate = ACKED;
}

void sender_take_ack(struct sender *sender, int64_t now_us, const struct ack *ack)
{
    uint64_t largest = ack->range_count ? ack->ranges[0].end - 1 : 0;

    sender->acked = most_offset(sender->acked, ack->received);
    sender->limit = most_offset(sender->limit, ack->limit);
    for (size_t i = 0; i < ack->range_count; i++)
        for (uint64_t number = most_offset(ack->ranges[i].begin, sender->remembered);
             number < ack->ranges[i].end; number++)
            acknowledge(sender, number);
    if (largest > sender->largest_acked) {
        if (largest >= sender->remembered) {
            const struct sent_packet *packet = packet_at(sender, largest);

            path_sample(&sender->path, now_us, packet->sent_us, (int64_t)ack->delay_us, packet->flight_bytes);
        }
        sender->largest_acked = largest;
        sender->last_heard_us = now_us;
        sender->pinging = false;
        /* Probes of a window that stays closed go on backing off. */
        if (sender->acked < sender->limit)
            sender->probes = 0;
    }
    detect_loss(sender, now_us);
}

static int64_t probe_time(const struct sender *sender)
{
    if (sender->acked == sender->written && !sender->pinging)
        return NEVER;
    if (sender->unsettled == sender->next_number && !sender->pinging && sender->acked < sender->limit &&
        (sender->sent < least_offset(sender->written, sender->limit) || first_resend(sender)))
        return NEVER;

    int64_t timeout_us = path_probe_timeout(&sender->path);
    int64_t doublings = least(most(sender->probes - PROMPT_PROBES, 0), 20);

    return most(sender->last_sent_us, sender->last_heard_us) +
           most(timeout_us, least(timeout_us << doublings, LONGEST_BACKOFF_US));
}

static bool is_worth_repeating(const struct sender *sender)
{
    return sender->next_number < sender->lossy_until && sender->written - sender->acked <= SMALL_BYTES;
}

static int64_t repeat_time(const struct sender *sender)
{
    return sender->repeats_left && sender->acked < sender->sent && is_worth_repeating(sender)
               ? sender->last_sent_us + most(sender->path.smoothed_us / 3, MILLISECOND)
               : NEVER;
}

static int64_t send_time(const struct sender *sender)
{
    if (sender->urgent)
        return 0;
    return first_resend(sender) || sender->sent < least_offset(sender->written, sender->limit)
               ? path_next_send(&sender->path)
               : NEVER;
}

int64_t sender_deadline(const struct sender *sender)
{
    return least(least(sender->loss_us, probe_time(sender)), least(repeat_time(sender), send_time(sender)));
}

/* Silence: the oldest packet is taken for lost, and the answer to its copy will tell about the rest. */
static void probe(struct sender *sender, int64_t now_us)
{
    if (sender->unsettled < sender->next_number)
        declare_lost(sender, packet_at(sender, sender->unsettled));
    detect_loss(sender, now_us);
    sender->probes += sender->probes < 1000;
    sender->urgent = true;
}

bool sender_choose(struct sender *sender, int64_t now_us, struct range *range)
{
    uint64_t sendable = least_offset(sender->written, sender->limit);

    if (now_us >= sender->loss_us)
        detect_loss(sender, now_us);
    if (!sender->urgent && now_us >= probe_time(sender))
        probe(sender, now_us);
    if (now_us < send_time(sender)) {
        if (now_us < repeat_time(sender))
            return false;
        sender->repeats_left--;
    }
    if (is_worth_repeating(sender))
        *range = (struct range){sender->acked, sendable};
    else if (first_resend(sender))
        *range = *first_resend(sender);
    else
        *range = (struct range){sender->sent, sendable};
    return true;
}

void sender_on_sent(struct sender *sender, int64_t now_us, struct range range, size_t datagram_size)
{
    const size_t item = sizeof(struct sent_packet);

    for (struct range *first;
         (first = first_resend(sender)) && range.begin <= first->begin && first->begin < range.end;
         trim_resends(sender))
        first->begin = range.end;
    if (range.end > sender->sent) {
        sender->sent = range.end;
        sender->repeats_left = REPEATS;
    }
    path_on_sent(&sender->path, now_us, (int64_t)datagram_size);
    ring_reserve(&sender->packets, sender->remembered * item, (sender->next_number + 1) * item);
    *packet_at(sender, sender->next_number++) = (struct sent_packet){
        .sent_us = now_us,
        .offset = range.begin,
        .size = (uint32_t)(range.end - range.begin),
        .datagram_size = (uint32_t)datagram_size,
        .flight_bytes = (uint32_t)sender->path.flight_bytes,
    };
    sender->last_sent_us = now_us;
    sender->urgent = false;
}
