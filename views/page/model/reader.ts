/* Turns the events of a trace into steps, flights, and the states that each node went through. */
import type { EventOf, Fields, PageData, TraceEvent } from './data.ts';
import { applyEdits } from './edits.ts';
import type { Datagram, Flight, Message } from './flights.ts';
import { type Conditions, isCut, type Network } from './network.ts';

export type Cause = EventOf<'start' | 'deliver' | 'timer' | 'fault' | 'crash'>;

/** A node's answer to one cause, or else a fault. */
export interface Step {
    index: number;
    t: number;
    /** -1 for a fault of the links */
    node: number;
    cause: Cause;
    effects: TraceEvent[];
    received?: Message;
    /** its node's, after it; or 0 */
    round: number;
    /** nothing in it is the algorithm's own */
    ofLayer: boolean;
}

/** What holds once `taken` steps are taken. */
export interface Since<T> {
    taken: number;
    t: number;
    value: T;
}

/** For traces that do not name them. */
const CUSTOMARY_LAYERS = { messages: ['end-of-round', 'marker'], timers: ['round', 'record'] };

export class Reader {
    readonly steps: Step[] = [];
    readonly messages = new Map<number, Message>();
    readonly copies: Message[] = [];
    readonly datagrams = new Map<string, Datagram>();
    readonly states: Since<Fields>[][];
    readonly conditions: Since<Conditions>[];
    private readonly rounds: number[];
    private readonly layers;

    constructor(
        data: PageData,
        private readonly network: Network,
    ) {
        this.layers = data.header.layers ?? CUSTOMARY_LAYERS;
        this.states = data.header.nodes.map((node) => [{ taken: 0, t: 0, value: node }]);
        this.conditions = [{ taken: 0, t: 0, value: network.first }];
        this.rounds = network.names.map(() => 0);
        for (const event of data.events) this.take(event);
    }

    isOfLayer(event: TraceEvent): boolean {
        if (event.event === 'send' || event.event === 'deliver')
            return this.layers.messages.includes(event.type);
        if (event.event === 'timer' || event.event === 'set-timer')
            return this.layers.timers.includes(event.timer);
        return event.event === 'round';
    }

    private change(node: number, t: number, fields: Fields): void {
        const states = this.states[node];

        states?.push({ taken: this.steps.length, t, value: { ...states.at(-1)!.value, ...fields } });
    }

    private launch(t: number, from: number, to: number): Flight | undefined {
        const link = this.network.between(from, to);
        if (!link) return undefined;
        const now = this.conditions.at(-1)!.value;
        const lands = t + this.network.delay(now, link, from);

        return {
            link,
            from,
            to,
            start: t,
            leaves: t,
            lands,
            end: lands,
            fate: 'pending',
            startsAtCut: isCut(now, link),
            sentIn: this.steps.length - 1,
            receivedIn: Infinity,
        };
    }

    private send(event: EventOf<'send'>, node: number): void {
        const flight = this.launch(event.t, node, this.network.id(event.to));
        const { id, type, body, round } = event;

        if (flight)
            this.messages.set(id, {
                ...flight,
                kind: 'message',
                id,
                type,
                body,
                round,
                ofLayer: this.isOfLayer(event),
                datagrams: [],
            });
    }

    private keyOf({ from, to, number }: EventOf<'datagram' | 'arrival'>): string {
        return `${this.network.id(from)} ${this.network.id(to)} ${number}`;
    }

    private transmit(event: EventOf<'datagram'>): void {
        const flight = this.launch(event.t, this.network.id(event.from), this.network.id(event.to));
        if (!flight) return;
        const messages = (event.messages ?? []).flatMap((id) => this.messages.get(id) ?? []);
        const role = event.retransmission
            ? 'retransmission'
            : event.ack
              ? 'acknowledgement'
              : messages.length
                ? 'first sending'
                : 'datagram';
        const datagram: Datagram = { ...flight, kind: 'datagram', role, bytes: event.bytes, messages };
        const key = this.keyOf(event);

        /* A node that restarts numbers its datagrams afresh. */
        if (this.datagrams.has(key))
            this.datagrams.set(`${key} ${this.datagrams.size}`, this.datagrams.get(key)!);
        this.datagrams.set(key, datagram);
        for (const message of messages) message.datagrams.push(datagram);
    }

    private delivered(id: number): Message | undefined {
        const message = this.messages.get(id);
        if (message?.fate !== 'arrived') return message;

        this.copies.push({ ...message, isCopy: true, datagrams: [] });
        return this.copies.at(-1);
    }

    private begin(cause: Cause, node: number): void {
        const received = cause.event === 'deliver' ? this.delivered(cause.id) : undefined;
        const { t } = cause;
        const index = this.steps.length;

        this.steps.push({
            index,
            t,
            node,
            cause,
            effects: [],
            received,
            round: this.rounds[node] ?? 0,
            ofLayer: this.isOfLayer(cause),
        });
        if (received) Object.assign(received, { fate: 'arrived', end: t, receivedIn: index });
        if (cause.event === 'start' && this.states[node]?.at(-1)!.value.crashed)
            this.change(node, t, { crashed: undefined });
        if (cause.event === 'fault')
            this.conditions.push({
                taken: index + 1,
                t,
                value: this.network.after(this.conditions.at(-1)!.value, cause),
            });
    }

    private spelledOut(event: TraceEvent, node: number): TraceEvent {
        if (event.event !== 'state' || !event.edits) return event;
        return {
            ...event,
            state: { ...event.state, ...applyEdits(this.states[node].at(-1)!.value, event.edits) },
        };
    }

    private takeEffect(told: TraceEvent, node: number): void {
        const event = this.spelledOut(told, node);
        const isPartOf = (step?: Step) => step?.node === node && step.t === event.t;

        /* A crash that a search chose comes without a fault. */
        if (
            event.event === 'crash' &&
            !event.sending &&
            !(isPartOf(this.steps.at(-1)) && this.steps.at(-1)!.cause.event === 'fault')
        )
            this.begin(event, node);
        if (event.event === 'send') this.send(event, node);
        if (event.event === 'state') this.change(node, event.t, event.state);
        if (event.event === 'crash') this.change(node, event.t, { crashed: true });
        if (event.event === 'round') this.rounds[node] = event.round;

        const step = this.steps.at(-1);

        if (!step || !isPartOf(step) || step.cause === event) return;
        step.effects.push(event);
        step.round = this.rounds[node];
        step.ofLayer &&= this.isOfLayer(event);
    }

    private take(event: TraceEvent): void {
        const node = this.network.id(event.node);

        if (event.event === 'fault' || 'step' in event) {
            this.begin(event, node);
        } else if (event.event === 'datagram') {
            this.transmit(event);
        } else if (event.event === 'arrival') {
            const datagram = this.datagrams.get(this.keyOf(event));

            if (datagram?.fate === 'pending')
                Object.assign(datagram, { fate: 'arrived', lands: event.t, end: event.t });
        } else if (event.event === 'lose') {
            const message = this.messages.get(event.id);

            if (message?.fate === 'pending') Object.assign(message, { fate: event.why, end: event.t });
        } else if (node >= 0) {
            this.takeEffect(event, node);
        }
    }
}
