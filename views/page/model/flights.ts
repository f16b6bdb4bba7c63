/* Messages and datagrams: when each really left, and what became of it. */
import { countUpTo, extent, nearest } from '../common/lists.ts';
import type { Fields } from './data.ts';
import type { Link } from './network.ts';

/** It waits at its sender from `start`, crosses the link from `leaves` to `lands`, and is over at `end`. */
export interface Flight {
    link: Link;
    from: number;
    to: number;
    start: number;
    leaves: number;
    lands: number;
    end: number;
    /** Lost on the link, stopped by a partition, or come to a crashed node; or else still on its way. */
    fate: 'arrived' | 'loss' | 'cut' | 'crash' | 'pending';
    startsAtCut: boolean;
    /** the index of a step */
    sentIn: number;
    /** the same, or Infinity */
    receivedIn: number;
}

export interface Message extends Flight {
    kind: 'message';
    id: number;
    type: string;
    body?: Fields;
    round?: number;
    ofLayer: boolean;
    /** It is a second delivery of a message with the same id. */
    isCopy?: boolean;
    datagrams: Datagram[];
}

export interface Datagram extends Flight {
    kind: 'datagram';
    role: 'first sending' | 'retransmission' | 'acknowledgement' | 'datagram';
    bytes: number;
    messages: Message[];
}

export type Traveller = Message | Datagram;

/** A real node takes a moment to hand a message to the network, and that is no wait. */
const LEAST_WAIT_MS = 1;

/** Nothing tells of a datagram's loss, but it has not come by the time that the run ends. */
export function settleDatagram(datagram: Datagram, last: number): void {
    if (datagram.fate !== 'pending') return;
    if (datagram.startsAtCut) datagram.fate = 'cut';
    else if (datagram.lands < last) datagram.fate = 'loss';
}

/** The datagram that completed it: the first to come, or of a message in several parts, the last. */
function carrierOf({ datagrams, end }: Message): Datagram | undefined {
    const inParts = datagrams.filter((datagram) => datagram.role === 'first sending').length > 1;
    const arrived = datagrams.filter((datagram) => datagram.fate === 'arrived' && datagram.end <= end);

    return nearest(arrived, (datagram) => (inParts ? -datagram.end : datagram.end));
}

/** Until now, `lands` is when the link's delay alone would have brought it. */
export function settleMessage(message: Message, last: number): void {
    const delay = message.lands - message.start;

    if (message.fate === 'arrived' || message.fate === 'crash') {
        const carrier = carrierOf(message);

        message.end = Math.max(message.end, message.fate === 'crash' ? message.lands : 0);
        message.lands = carrier?.end ?? message.end;
        message.leaves =
            carrier?.start ??
            (message.startsAtCut ? Math.max(message.start, message.end - delay) : message.start);
        if (message.fate === 'crash' && message.startsAtCut && !carrier) message.fate = 'cut';
    } else if (message.fate === 'pending') {
        const carrier = message.datagrams.find(
            (datagram) => datagram.fate === 'arrived' || datagram.fate === 'pending',
        );
        const waits = !carrier && (message.startsAtCut || message.lands < last);

        message.leaves = carrier?.start ?? (waits ? Infinity : message.start);
        message.lands = carrier?.lands ?? message.leaves + delay;
        message.end = Infinity;
    } else {
        message.end = message.lands;
    }
    if (message.leaves - message.start < LEAST_WAIT_MS) message.leaves = message.start;
}

/** A list in the order of starting, from which those under way are found without a walk through all. */
export class Flights<T extends Flight> {
    private readonly longest: number;

    constructor(readonly all: T[]) {
        this.longest = extent(all.map((flight) => flight.end - flight.start))[1];
    }

    between(from: number, to: number): T[] {
        const start = (flight: T) => flight.start;

        return this.all
            .slice(countUpTo(this.all, start, from - this.longest - 0.001), countUpTo(this.all, start, to))
            .filter((flight) => flight.end >= from);
    }
}
