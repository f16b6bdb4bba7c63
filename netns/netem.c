#include "netns/netem.h"

#include <linux/pkt_sched.h>
#include <string.h>

#include "base/numbers.h"

enum {
    QUEUE_PACKETS = 1000000,              /* the default of 1,000 drops silently on a long link */
    LONGEST_JITTER_US = INT32_MAX / 1000, /* the kernel draws it in 32 bits of nanoseconds */
    SEED_ATTRIBUTE = 14, /* TCA_NETEM_PRNG_SEED, which older headers lack and older kernels skip */
};

bool netem_check(const struct link_model *model, struct failure *failure)
{
    return model->jitter_us <= LONGEST_JITTER_US ||
           REFUSE(failure, "netem takes a jitter of at most 2.147s, not %s",
                  spell_duration(model->jitter_us).text);
}

bool netem_check_table(const struct link_table *links, struct failure *failure)
{
    for (int32_t arc = 0; arc < links->arc_count; arc++) {
        struct link_model model = link_table_get(links, arc);

        if (!netem_check(&model, failure))
            return false;
    }
    return true;
}

static uint32_t scaled(double probability)
{
    return (uint32_t)(probability * UINT32_MAX);
}

/* netem lets a duplicate cancel a loss, so a packet that it doubles always arrives, even across a cut. In the
 * model both copies can be lost. Doubling only this often makes a packet vanish exactly as often as there. */
static double duplicate_chance(const struct link_model *model)
{
    return model->duplicate * (1 - model->loss);
}

/* Every setting is given, as a change keeps those that it leaves out. */
void netem_set(struct netlink *netlink, int device, const struct link_model *model, uint64_t seed)
{
    struct tcmsg queue = {
        .tcm_ifindex = device, .tcm_handle = TC_H_MAKE(1 << 16, 0), .tcm_parent = TC_H_ROOT};
    struct nlmsghdr *request =
        netlink_request(netlink, RTM_NEWQDISC, NLM_F_CREATE | NLM_F_REPLACE, &queue, sizeof queue);
    struct tc_netem_qopt basics = {.limit = model->limit ? (uint32_t)model->limit : QUEUE_PACKETS,
                                   .loss = scaled(model->loss),
                                   .gap = model->reorder > 0,
                                   .duplicate = scaled(duplicate_chance(model))};
    struct tc_netem_reorder reorder = {.probability = scaled(model->reorder)};
    struct tc_netem_corrupt corrupt = {.probability = scaled(model->corrupt)};
    int64_t bytes_per_second = (model->rate_bps + 4) / 8;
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
    mnl_attr_put_u64(request, SEED_ATTRIBUTE, seed);
    mnl_attr_nest_end(request, options);
}

static int find_seed(const struct nlattr *setting, void *found)
{
    *(bool *)found |= mnl_attr_get_type(setting) == SEED_ATTRIBUTE;
    return MNL_CB_OK;
}

/* netem's options are a struct, and then attributes. */
static int find_seed_in_options(const struct nlattr *attribute, void *found)
{
    size_t size = mnl_attr_get_payload_len(attribute), basics = sizeof(struct tc_netem_qopt);

    if (mnl_attr_get_type(attribute) == TCA_OPTIONS && size > basics)
        mnl_attr_parse_payload((const char *)mnl_attr_get_payload(attribute) + basics, size - basics,
                               find_seed, found);
    return MNL_CB_OK;
}

static int find_seed_in_queue(const struct nlmsghdr *queue, void *found)
{
    return mnl_attr_parse(queue, sizeof(struct tcmsg), find_seed_in_options, found);
}

bool netem_is_seeded(struct netlink *netlink)
{
    bool found = false;

    netlink_dump(netlink, RTM_GETQDISC, sizeof(struct tcmsg), find_seed_in_queue, &found);
    return found;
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
