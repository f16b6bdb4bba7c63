/* How a node's state shows, whatever the algorithm. views/pictures/looks.c follows the same rules. */
import { extent } from '../common/lists.ts';
import { shortened } from '../common/words.ts';
import type { Fields, LookEntry, Looks, Value } from './data.ts';
import type { Moment, Run } from './run.ts';
import { breadthFirstLike, cyclesIn, depthsIn, hopsFromRoot } from './tree.ts';
import { Values } from './values.ts';

export type Tone = 'plain' | 'active' | 'chosen' | 'wrong' | 'byzantine' | 'paused' | 'down';

export interface Look {
    /** or -1 */
    parent: number;
    /** its neighbours in a tree that has no root */
    branches?: number[];
    tone: Tone;
    caption: string;
    /** from 0 to 1, over all the values that its progress takes in the run */
    shade?: number;
}

const LONGEST_CAPTION = 28;

function valueOf({ field }: LookEntry, state: Fields): Value | undefined {
    const value = state[field];

    return Array.isArray(value) ? value.length : value;
}

function isSet(entry: LookEntry, state: Fields): boolean {
    const [value, when] = [valueOf(entry, state), entry.when];

    return when
        ? when.includes(value ?? null)
        : typeof value === 'number' || (typeof value === 'string' && value !== '');
}

export class Looker {
    readonly isTree: boolean;
    readonly values: Values;
    readonly progress?: { field: string; low: number; high: number };
    private readonly looks: Looks;
    private readonly hops: number[];
    private readonly lists: Set<string>;

    constructor(private readonly run: Run) {
        /* Branches are drawn in place of the parents. */
        const looks = (this.looks = {
            ...run.data.header.looks,
            ...(run.data.header.looks.branches && { parent: null }),
        });
        const entry = looks.progress.at(0);
        const [low, high] = extent(
            run.states
                .flat()
                .map(({ value }) => entry && valueOf(entry, value))
                .filter((value) => typeof value === 'number'),
        );

        this.values = new Values(looks.scales);
        this.isTree = run.states.some((states) => !!looks.parent && looks.parent in states.at(-1)!.value);
        this.hops = hopsFromRoot(run.network);
        this.lists = new Set(
            [...looks.caption, ...looks.progress]
                .map(({ field }) => field)
                .filter((field) =>
                    run.states.some((states) => states.some(({ value }) => Array.isArray(value[field]))),
                ),
        );
        if (entry && low < high) this.progress = { field: entry.field, low, high };
    }

    /** The entry whose value makes this node stand out, such as a leader's. */
    chosenIn(state: Fields): LookEntry | undefined {
        return this.looks.colour.find((entry) => 'chosen' in entry && state[entry.field] === entry.chosen);
    }

    /** "dist 3", "next b", a label alone, or the name of a field that is true. */
    captionOf(state: Fields): string {
        const entry =
            this.chosenIn(state) ??
            [...this.looks.caption, ...this.looks.progress].find((entry) => isSet(entry, state));
        if (!entry || state.byzantine) return '';
        const value = valueOf(entry, state);

        return shortened(
            !entry.when ? this.tell(entry.field, value) : typeof value === 'string' ? value : entry.field,
            LONGEST_CAPTION,
        );
    }

    /** "dist 3", or for the length of a list, "|known| = 3". */
    tell(field: string, value: Value | undefined): string {
        return this.lists.has(field) ? `|${field}| = ${value}` : this.values.named(field, value);
    }

    parentIn(state: Fields): number {
        return this.looks.parent ? this.run.network.id(state[this.looks.parent]) : -1;
    }

    private lookOf(node: number, state: Fields, depth: number): Look {
        const [parent, caption, progress] = [this.parentIn(state), this.captionOf(state), this.progress];
        const value = progress && valueOf(progress, state);

        if (state.crashed) return { parent, tone: 'down', caption: 'crashed' };
        if (state.byzantine) return { parent, tone: 'byzantine', caption: 'Byzantine' };
        if (this.chosenIn(state) || (this.isTree && node === this.run.network.root))
            return { parent, tone: 'chosen', caption };
        if (!this.looks.weighted && this.hops[node] >= 0 && depth > this.hops[node])
            return { parent, tone: 'wrong', caption: `depth ${depth}, not ${this.hops[node]}` };
        return {
            parent,
            caption,
            tone: parent >= 0 || this.looks.colour.some((entry) => isSet(entry, state)) ? 'active' : 'plain',
            shade:
                progress && typeof value === 'number'
                    ? (value - progress.low) / (progress.high - progress.low)
                    : undefined,
        };
    }

    at(moment: Moment): Look[] {
        const { root } = this.run.network;
        const states = this.run.states.map((_, node) => this.run.stateAt(node, moment));
        const parents = states.map((state) => this.parentIn(state));
        const depths = depthsIn(parents, root);
        /* Some name themselves, to say that they have no parent. */
        const onCycles = cyclesIn(
            parents.map((parent, node) => (parent === node || states[node].crashed ? -1 : parent)),
        );

        const { paused } = this.run.conditionsAt(moment);

        const lookAt = (state: Fields, node: number): Look => {
            if (paused.includes(node) && !state.crashed)
                return { parent: parents[node], tone: 'paused', caption: 'paused' };
            return onCycles.has(node)
                ? { parent: parents[node], tone: 'wrong', caption: 'on a cycle' }
                : this.lookOf(node, state, depths[node]);
        };

        return states.map((state, node) => ({ ...lookAt(state, node), branches: this.branchesIn(state) }));
    }

    private branchesIn(state: Fields): number[] | undefined {
        const names = state[this.looks.branches ?? ''];

        return Array.isArray(names) ? names.map((name) => this.run.network.id(name)) : undefined;
    }

    /** How the nodes would look in a breadth-first tree. */
    ideal(): Look[] {
        const { network, end } = this.run;

        return breadthFirstLike(
            this.at(end).map((look) => look.parent),
            network,
        ).map((parent, node) => ({
            parent,
            tone: node === network.root ? 'chosen' : parent < 0 ? 'plain' : 'active',
            caption: parent < 0 ? '' : `depth ${this.hops[node]}`,
        }));
    }
}
