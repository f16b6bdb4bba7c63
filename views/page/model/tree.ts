/* The tree that the nodes' parents form, beside the best that it could be. */
import type { Network } from './network.ts';

/** How many hops each node is from the root along `next`, or -1. */
function hopsAlong(next: number[][], root: number): number[] {
    const hops = next.map((_, node): number => (node === root ? 0 : -1));
    const queue = root < 0 ? [] : [root];

    for (const node of queue)
        for (const other of next[node].filter((other) => hops[other] < 0)) {
            hops[other] = hops[node] + 1;
            queue.push(other);
        }
    return hops;
}

export function hopsFromRoot({ names, links, directed, root }: Network): number[] {
    const neighbours = names.map((): number[] => []);

    for (const { a, b } of links) {
        neighbours[a].push(b);
        if (!directed) neighbours[b].push(a);
    }
    return hopsAlong(neighbours, root);
}

export function depthsIn(parents: number[], root: number): number[] {
    const children = parents.map((): number[] => []);

    parents.forEach((parent, node) => children[parent]?.push(node));
    return hopsAlong(children, root);
}

/** The nodes to which a walk along the parents comes back. */
export function cyclesIn(parents: number[]): Set<number> {
    const walkOf = parents.map(() => -1);
    const found = new Set<number>();

    for (const first of parents.keys()) {
        let node = first;

        for (; node >= 0 && walkOf[node] < 0; node = parents[node]) walkOf[node] = first;
        for (; walkOf[node] === first && !found.has(node); node = parents[node]) found.add(node);
    }
    return found;
}

/** The parents of a breadth-first tree that agrees with these wherever it can. */
export function breadthFirstLike(parents: number[], network: Network): number[] {
    const hops = hopsFromRoot(network);
    const best = parents.map(() => -1);
    const offer = (parent: number, child: number) => {
        if (
            hops[parent] >= 0 &&
            hops[child] === hops[parent] + 1 &&
            (best[child] < 0 || parents[child] === parent)
        )
            best[child] = parent;
    };

    for (const { a, b } of network.links) {
        offer(a, b);
        if (!network.directed) offer(b, a);
    }
    return best;
}
