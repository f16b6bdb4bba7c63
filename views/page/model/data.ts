/* What page.c writes: a trace, as docs/traces.md describes it, and where its nodes go. */
import type { Verdict } from '../common/words.ts';

export type Value = null | boolean | number | string | Value[] | Fields;
export interface Fields {
    [name: string]: Value | undefined;
}

export interface Piece {
    keep?: [number, number];
    add?: Value[];
}

/** Of a list, or of a dictionary. */
export type Edit = Piece[] | { set: Fields; unset: string[] };

export interface LookEntry {
    field: string;
    when?: Value[];
    chosen?: string;
}

export interface Looks {
    parent: string | null;
    colour: LookEntry[];
    caption: LookEntry[];
    progress: LookEntry[];
    scales?: Record<string, number>;
    stable?: string[];
    weighted?: boolean;
    branches?: string;
}

export interface LinkData {
    a: string;
    b: string;
    delay_ms: number;
    back_delay_ms?: number;
    loss?: number;
    back_loss?: number;
    rate_bps?: number | null;
    weight?: number;
}

export interface Header {
    title: string;
    algorithm: string;
    source?: string | null;
    net: string;
    shaper: string;
    channel: string;
    seed: number;
    explored: boolean;
    root: string;
    topology: { name: string; directed: boolean; layout: string };
    looks: Looks;
    layers?: { messages: string[]; timers: string[] };
    nodes: (Fields & { name: string })[];
    links: LinkData[];
}

export interface Fault {
    event: 'fault';
    kind: string;
    text: string;
    node?: string;
    sides?: number[];
    from?: string;
    to?: string;
    oneway?: boolean;
    delay_ms?: number;
}

export type TraceEvent = { t: number; node?: string } & (
    | { event: 'start'; step: number }
    | { event: 'deliver'; step: number; id: number; from: string; type: string }
    | { event: 'timer'; step: number; timer: string }
    | Fault
    | { event: 'send'; id: number; to: string; type: string; body?: Fields; round?: number }
    | { event: 'set-timer'; timer: string; due_ms: number }
    | { event: 'draw'; value: number; below: number }
    | { event: 'clock'; reading_ms: number }
    | { event: 'note'; type: string; body?: Fields }
    | { event: 'round'; round: number }
    | { event: 'record'; snapshot: number }
    | { event: 'late' | 'cut-broken'; id: number }
    | { event: 'state'; state: Fields; edits?: Record<string, Edit>; recovered?: boolean }
    | { event: 'crash'; sending: boolean }
    | { event: 'lose'; id: number; why: 'loss' | 'cut' | 'crash' }
    | {
          event: 'datagram';
          from: string;
          to: string;
          number: number;
          bytes: number;
          retransmission: boolean;
          messages?: number[];
          ack?: boolean;
      }
    | { event: 'arrival'; from: string; to: string; number: number }
);

export type EventOf<Kind extends TraceEvent['event']> = TraceEvent & { event: Kind };

export interface Witness {
    name: string;
    node?: string;
    message?: number;
    step?: number;
    crash?: boolean;
}

export interface Property {
    name: string;
    verdict: Verdict;
    detail: string;
    step?: number;
    witnesses?: Witness[];
}

export interface Result {
    messages: number;
    elapsed_ms: number;
    rounds: number | null;
    round_time_ms: number | null;
    stopped: boolean;
    wire: { retransmissions: number };
    facts: Fields;
    properties: Property[];
    broken_assumptions: string[];
}

export interface Layout {
    points: [number, number][];
    /** the control point of each link's curve */
    bends: [number, number][];
    /** the points are thousandths of the picture's width and height */
    framed?: boolean;
}

export interface PageData {
    header: Header;
    /** null if the network is too large to draw */
    layout: Layout | null;
    events: TraceEvent[];
    end: { event: 'end' | 'failure'; t: number; text?: string; result?: Result; report?: string[] } | null;
    /** where events were omitted */
    finalStates: Fields[] | null;
    omitted: number;
    nodeLimit: number;
    linkLimit: number;
}
