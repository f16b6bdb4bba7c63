/* A run, indexed so that any moment of it can be shown at once. */
import { countUpTo } from '../common/lists.ts';
import type { Fields, PageData, Property, TraceEvent, Witness } from './data.ts';
import { type Datagram, Flights, type Message, settleDatagram, settleMessage } from './flights.ts';
import { type Conditions, Network } from './network.ts';
import { Outsiders } from './outsiders.ts';
import { Reader, type Since, type Step } from './reader.ts';

/** Several steps can have the same time, so a moment also counts those that are taken. */
export interface Moment {
    time: number;
    taken: number;
}

/** What a violated property points at, with the names that its text uses. */
export interface Evidence {
    nodes: Map<number, string>;
    messages: Map<Message, string>;
    steps: Map<Step, string>;
}

export const BEGINNING: Moment = { time: 0, taken: 0 };

/** A schedule that was chosen has an order but hardly any time, so its steps are spaced evenly. */
function spaceEvenly(data: PageData): PageData {
    const beginsStep = (event: TraceEvent) =>
        'step' in event || event.event === 'fault' || (event.event === 'crash' && !event.sending);
    let place = 0;

    return {
        ...data,
        events: data.events.map((event) => ({ ...event, t: beginsStep(event) ? ++place : place })),
        header: {
            ...data.header,
            links: data.header.links.map(({ a, b, weight }) => ({ a, b, weight, delay_ms: 1 })),
        },
    };
}

function valueAt<T>(history: Since<T>[], { time, taken }: Moment): T {
    return history[
        Math.max(
            1,
            countUpTo(history, (since) => (since.t > time ? Infinity : since.taken), taken),
        ) - 1
    ].value;
}

export class Run {
    readonly data: PageData;
    readonly network: Network;
    readonly timed: boolean;
    readonly duration: number;
    readonly steps: Step[];
    readonly messages: Flights<Message>;
    readonly datagrams: Flights<Datagram>;
    readonly outsiders: Outsiders;
    readonly states: Since<Fields>[][];
    readonly conditions: Since<Conditions>[];
    /** of messages, the algorithm's own first */
    readonly types: string[];
    readonly hasLayers: boolean;
    private readonly reader: Reader;

    constructor(given: PageData) {
        const data = (this.data = given.header.explored ? spaceEvenly(given) : given);
        const last = data.events.at(-1)?.t ?? 0;

        this.timed = !data.header.explored;
        this.network = new Network(data.header);
        this.reader = new Reader(data, this.network);
        ({ steps: this.steps, states: this.states, conditions: this.conditions } = this.reader);
        this.outsiders = new Outsiders(data, this.steps);
        this.duration = Math.max(last, data.omitted || !this.timed ? 0 : (data.end?.t ?? 0), 0.001);

        const messages = [...this.reader.messages.values(), ...this.reader.copies].sort(
            (a, b) => a.start - b.start,
        );
        const datagrams = [...this.reader.datagrams.values()].sort((a, b) => a.start - b.start);

        for (const datagram of datagrams) settleDatagram(datagram, last);
        for (const message of messages) {
            if (!this.timed && message.fate === 'pending') message.lands = last + 2;
            settleMessage(message, last);
        }
        this.messages = new Flights(messages);
        this.datagrams = new Flights(datagrams);
        this.types = [
            ...new Set(
                [...messages.filter((message) => !message.ofLayer), ...messages].map(
                    (message) => message.type,
                ),
            ),
        ];
        this.hasLayers =
            this.steps.some((step) => step.ofLayer) || messages.some((message) => message.ofLayer);
        data.finalStates?.forEach((value, node) =>
            this.states[node].push({ taken: this.steps.length, t: this.duration, value }),
        );
    }

    get end(): Moment {
        return { time: this.duration, taken: this.steps.length };
    }

    get properties(): Property[] {
        return this.data.end?.result?.properties ?? [];
    }

    momentAt(time: number): Moment {
        return { time, taken: countUpTo(this.steps, (step) => step.t, time) };
    }

    stateAt(node: number, moment: Moment): Fields {
        return valueAt(this.states[node], moment);
    }

    conditionsAt(moment: Moment): Conditions {
        return valueAt(this.conditions, moment);
    }

    message(id: number): Message | undefined {
        return this.reader.messages.get(id);
    }

    isOfLayer(event: TraceEvent): boolean {
        return this.reader.isOfLayer(event);
    }

    /** By the number that the trace and the result give it. */
    step(number: number): Step | undefined {
        return this.steps.find(({ cause }) => 'step' in cause && cause.step === number);
    }

    /** A crash between two steps has no number, and is the node's last. */
    private stepOf({ step, node, crash }: Witness): Step | undefined {
        const isCrash = ({ cause, effects }: Step) =>
            [cause, ...effects].some((event) => event.event === 'crash' && event.node === node);

        return step ? this.step(step) : crash ? this.steps.findLast(isCrash) : undefined;
    }

    /** Where a property was violated: at the crash that follows its step, if that is a witness, or else at that step. */
    stepThatBroke(property: Property): Step | undefined {
        const step = this.step(property.step ?? 0);
        const unnumbered = this.steps.slice(
            (step?.index ?? -1) + 1,
            this.step((property.step ?? 0) + 1)?.index,
        );
        const { steps } = this.evidenceOf(property);

        return unnumbered.find((other) => steps.has(other)) ?? step;
    }

    evidenceOf(property?: Property): Evidence {
        const evidence: Evidence = { nodes: new Map(), messages: new Map(), steps: new Map() };

        for (const witness of property?.witnesses ?? []) {
            const [node, message, step] = [
                this.network.id(witness.node),
                this.message(witness.message ?? 0),
                this.stepOf(witness),
            ];

            if (node >= 0) evidence.nodes.set(node, witness.name);
            if (message) evidence.messages.set(message, witness.name);
            if (step) evidence.steps.set(step, witness.name);
            for (const copy of this.reader.copies)
                if (copy.id === witness.message) evidence.messages.set(copy, 'its copy');
        }
        return evidence;
    }
}

export function momentAfter(step: Step): Moment {
    return { time: step.t, taken: step.index + 1 };
}

export function momentBefore(step: Step): Moment {
    return { time: step.t, taken: step.index };
}
