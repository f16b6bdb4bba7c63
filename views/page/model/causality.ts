/* Happened-before, among the steps of a run. */
import type { Step } from './reader.ts';
import type { Run } from './run.ts';

export type Relation = 'itself' | 'before' | 'after' | 'concurrent';

/** How any step stands to this one. */
export function relationsTo(run: Run, centre: Step): (step: Step) => Relation {
    const latest = run.network.names.map((_, node) => (node === centre.node ? centre.index : -1));
    const earliest = latest.map((index) => (index < 0 ? Infinity : index));

    for (let index = centre.index; index >= 0; index--) {
        const { node, received } = run.steps[index];

        if (received && index <= latest[node])
            latest[received.from] = Math.max(latest[received.from], received.sentIn);
    }
    for (const { index, node, received } of run.steps.slice(centre.index))
        if (received && received.sentIn >= earliest[received.from])
            earliest[node] = Math.min(earliest[node], index);

    return ({ index, node }) =>
        index === centre.index
            ? 'itself'
            : index <= latest[node]
              ? 'before'
              : index >= earliest[node]
                ? 'after'
                : 'concurrent';
}

/** For each step, the length of the longest chain that ends in it, counting only the steps that are shown. */
export function causalDepths(run: Run, isShown: (step: Step) => boolean): number[] {
    const clocks = run.network.names.map(() => 0);
    const depths: number[] = [];

    for (const step of run.steps) {
        const depth =
            Math.max(clocks[step.node] ?? 0, depths[step.received?.sentIn ?? -1] ?? 0) +
            Number(isShown(step));

        depths.push(depth);
        if (step.node >= 0) clocks[step.node] = depth;
    }
    return depths;
}
