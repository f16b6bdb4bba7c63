/* The nodes and links of a run, and what faults make of the links. */
import type { Fault, Header } from './data.ts';

export interface Link {
    index: number;
    a: number;
    b: number;
}

export interface LinkState {
    /** from a to b */
    delay: number;
    back: number;
    /** its other settings, in words, where they are its own */
    extras: string[];
    changed: boolean;
    down?: boolean;
}

export interface Conditions {
    links: LinkState[];
    /** of each node, while a partition stands */
    sides?: number[];
    paused: number[];
}

export function isCut({ sides, links }: Conditions, { a, b, index }: Link): boolean {
    return !!links[index].down || (!!sides && sides[a] !== sides[b]);
}

export function isDead({ extras }: LinkState): boolean {
    return extras.includes('loss 100%');
}

function firstStates(header: Header): LinkState[] {
    const varies = (setting: 'loss' | 'rate_bps') =>
        new Set(header.links.map((link) => link[setting])).size > 1;
    const [lossVaries, rateVaries] = [varies('loss'), varies('rate_bps')];

    return header.links.map(({ delay_ms, back_delay_ms, loss, rate_bps }) => ({
        delay: delay_ms,
        back: back_delay_ms ?? delay_ms,
        extras: [
            ...(loss && lossVaries ? [`loss ${+(100 * loss).toPrecision(3)}%`] : []),
            ...(rate_bps && rateVaries
                ? [`rate ${rate_bps < 1e6 ? `${rate_bps / 1e3}kbit` : `${rate_bps / 1e6}mbit`}`]
                : []),
        ],
        changed: false,
    }));
}

export class Network {
    readonly names: string[];
    readonly links: Link[];
    readonly root: number;
    readonly directed: boolean;
    readonly first: Conditions;
    private readonly ids: Map<string, number>;
    private readonly byEnds = new Map<number, Link>();

    constructor(header: Header) {
        this.names = header.nodes.map((node) => node.name);
        this.ids = new Map(this.names.map((name, id) => [name, id]));
        this.root = this.id(header.root);
        this.directed = header.topology.directed;
        this.links = header.links.map((link, index) => ({ index, a: this.id(link.a), b: this.id(link.b) }));
        this.first = { links: firstStates(header), paused: [] };

        /* Of two one-way links between the same nodes, each direction finds its own. */
        for (const link of this.links) this.byEnds.set(link.b * this.names.length + link.a, link);
        for (const link of this.links) this.byEnds.set(link.a * this.names.length + link.b, link);
    }

    /** Or -1. */
    id(name: unknown): number {
        return this.ids.get(name as string) ?? -1;
    }

    between(from: number, to: number): Link | undefined {
        return from < 0 || to < 0 ? undefined : this.byEnds.get(from * this.names.length + to);
    }

    route(from: number, to: number): string {
        return `${this.names[from]}→${this.names[to]}`;
    }

    nameOf({ a, b }: Link): string {
        return this.directed ? this.route(a, b) : `${this.names[a]}-${this.names[b]}`;
    }

    delay(conditions: Conditions, link: Link, from: number): number {
        return conditions.links[link.index][from === link.a ? 'delay' : 'back'];
    }

    after(before: Conditions, fault: Fault): Conditions {
        const node = this.id(fault.node);
        const others = before.paused.filter((other) => other !== node);

        if (node >= 0) return { ...before, paused: fault.kind === 'pause' ? [...others, node] : others };
        if (fault.kind === 'down' || fault.kind === 'up') {
            const ends = [this.id(fault.from), this.id(fault.to)];
            const isMeant = ({ a, b }: Link) => ends.includes(a) && ends.includes(b);

            return {
                ...before,
                links: before.links.map((state, index) =>
                    isMeant(this.links[index]) ? { ...state, down: fault.kind === 'down' } : state,
                ),
            };
        }
        if (fault.kind === 'partition' || fault.kind === 'heal') return { ...before, sides: fault.sides };
        if (fault.kind !== 'link') return before;

        const [from, to] = [this.id(fault.from), this.id(fault.to)];
        const settings = fault.text.slice(fault.text.lastIndexOf(':') + 1).split(/\s*,\s*/);
        const oneway = fault.oneway ?? settings.includes('oneway');
        const given = settings
            .filter((setting) => !/^(delay=|oneway$)/.test(setting))
            .map((setting) => setting.replace('=', ' '));
        const isKept = (extra: string) =>
            !given.some((setting) => setting.split(' ')[0] === extra.split(' ')[0]);
        const links = [...before.links];

        for (const [tail, head] of oneway
            ? [[from, to]]
            : [
                  [from, to],
                  [to, from],
              ]) {
            const link = this.between(tail, head);
            if (!link) continue;
            const extras = [
                ...links[link.index].extras.filter(isKept),
                ...given.map((setting) =>
                    oneway && !this.directed ? `${setting} ${this.route(from, to)}` : setting,
                ),
            ];
            const state = (links[link.index] = { ...links[link.index], extras, changed: true });

            if (fault.delay_ms !== undefined) state[tail === link.a ? 'delay' : 'back'] = fault.delay_ms;
        }
        return { ...before, links };
    }
}
