// The spanning tree on ns-3's scheduler alone: no nodes, no packets, and a square torus that is not stored.
#include <ns3/core-module.h>

#include <cstdio>
#include <string>
#include <vector>

static int side;
static long messages;
static std::vector<bool> reached;

static void on_search(int node, int from)
{
    int row = node / side, column = node % side;

    if (reached[node])
        return;
    reached[node] = true;
    for (int next : {(row + 1) % side * side + column, (row + side - 1) % side * side + column,
                     row * side + (column + 1) % side, row * side + (column + side - 1) % side})
        if (next != from) {
            uint64_t link = (uint64_t(node) + next) * 31 + (node ^ next);

            ns3::Simulator::Schedule(ns3::MicroSeconds(5000 + (link * 0x9e3779b97f4a7c15 >> 32) % 45000),
                                     on_search, next, node);
            messages++;
        }
}

int main(int argc, char **argv)
{
    side = std::stoi(argv[1]);
    reached.resize(side * side);
    ns3::Simulator::ScheduleNow(on_search, 0, -1);
    ns3::Simulator::Run();
    ns3::Simulator::Destroy();
    std::printf("%ld\n", messages);
}
