// The spanning tree in SimGrid: an actor for each node of a square torus, and a mailbox for each actor.
// Links have the constant latency of SimGrid's cheapest network model.
#include <simgrid/s4u.hpp>

#include <cstdio>
#include <string>
#include <vector>

namespace sg = simgrid::s4u;

static int side;
static long messages;
static std::vector<sg::Mailbox *> mailboxes;
static std::vector<int> ids;

static void search_all_but(int node, int except)
{
    int row = node / side, column = node % side;

    for (int next : {(row + 1) % side * side + column, (row + side - 1) % side * side + column,
                     row * side + (column + 1) % side, row * side + (column + side - 1) % side})
        if (next != except) {
            mailboxes[next]->put_init(&ids[node], 1)->detach();
            messages++;
        }
}

static void live(int node)
{
    search_all_but(node, node ? *mailboxes[node]->get<int>() : -1);
    sg::Actor::self()->daemonize();
    for (;;)
        mailboxes[node]->get<int>();
}

int main(int argc, char **argv)
{
    side = std::stoi(argv[1]);

    sg::Engine engine(&argc, argv);

    sg::Engine::set_config("network/model:Constant");
    sg::Engine::set_config("contexts/stack-size:64");
    sg::Engine::set_config("contexts/guard-size:0");

    sg::NetZone *zone = sg::create_empty_zone("world");
    std::vector<sg::Host *> hosts;

    for (int node = 0; node < side * side; node++) {
        ids.push_back(node);
        hosts.push_back(zone->create_host(std::to_string(node), 1e9));
        mailboxes.push_back(sg::Mailbox::by_name(std::to_string(node)));
    }
    zone->seal();
    for (int node = 0; node < side * side; node++)
        sg::Actor::create("node", hosts[node], live, node);
    engine.run();
    std::printf("%ld\n", messages);
}
