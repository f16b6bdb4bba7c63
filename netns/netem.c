#include "netns/netem.h"

#include <linux/pkt_sched.h>
#include <string.h>

#include "base/numbers.h"

enum { QUEUE_PACKETS = 1000000 }; /* the default of 1,000 drops silently on a long link */

static uint32_t scaled(double probability)
{
    return (uint32_t)(probability * UINT32_MAX);
}

/* Every setting is given, as a change keeps those that it leaves out. */
void netem_set(struct netlink *netlink, int device, const struct link_model *model)
{
    struct tcmsg queue = {
        .tcm_ifindex = device, .tcm_handle = TC_H_MAKE(1 << 16, 0), .tcm_parent = TC_H_ROOT};
    struct nlmsghdr *request =
        netlink_request(netlink, RTM_NEWQDISC, NLM_F_CREATE | NLM_F_REPLACE, &queue, sizeof queue);
    struct tc_netem_qopt basics = {.limit = QUEUE_PACKETS,
                                   .loss = scaled(model->loss),
                                   .gap = model->reorder > 0,
                                   .duplicate = scaled(model->duplicate)};
    struct tc_netem_reorder reorder = {.probability = scaled(model->reorder)};
    struct tc_netem_corrupt corrupt = {.probability = scaled(model->corrupt)};
    int64_t bytes_per_second = (model->rate_bps + 7) / 8;
    struct tc_netem_rate rate = {.rate = (uint32_t)least(bytes_per_second, UINT32_MAX)};

    mnl_attr_put_strz(request, TCA_KIND, "netem");

    struct nlattr *options = mnl_nlmsg_get_payload_tail(request);

    mnl_attr_put(request, TCA_OPTIONS, sizeof basics, &basics);
    mnl_attr_put_u64(request, TCA_NETEM_LATENCY64, (uint64_t)model->delay_us * 1000);
    mnl_attr_put_u64(request, TCA_NETEM_JITTER64, (uint64_t)model->jitter_us * 1000);
    mnl_attr_put(request, TCA_NETEM_REORDER, sizeof reorder, &reorder);
    mnl_attr_put(request, TCA_NETEM_CORRUPT, sizeof corrupt, &corrupt);
    mnl_attr_put(request, TCA_NETEM_RATE, sizeof rate, &rate);
    mnl_attr_put_u64(request, TCA_NETEM_RATE64, (uint64_t)bytes_per_second);
    mnl_attr_nest_end(request, options);
}

static int add_statistics(const struct nlattr *attribute, void *packets)
{
    struct tc_stats statistics;

    if (mnl_attr_get_type(attribute) == TCA_STATS) {
        memcpy(&statistics, mnl_attr_get_payload(attribute), sizeof statistics);
        *(int64_t *)packets += statistics.qlen;
    }
    return MNL_CB_OK;
}

static int add_queue(const struct nlmsghdr *queue, void *packets)
{
    return mnl_attr_parse(queue, sizeof(struct tcmsg), add_statistics, packets);
}

int64_t netem_backlog(struct netlink *netlink)
{
    int64_t packets = 0;

    netlink_dump(netlink, RTM_GETQDISC, sizeof(struct tcmsg), add_queue, &packets);
    return packets;
}
