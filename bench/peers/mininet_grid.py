"""Brings a square grid of hosts up and down in Mininet, with a veth pair for each link and no switch."""
import sys

from mininet.net import Mininet


def main(side: int) -> None:
    network = Mininet(controller=None)
    hosts = [network.addHost(f"h{node}") for node in range(side * side)]
    for node, host in enumerate(hosts):
        if node % side:
            network.addLink(hosts[node - 1], host)
        if node >= side:
            network.addLink(hosts[node - side], host)
    network.start()
    network.stop()


main(int(sys.argv[1]))
