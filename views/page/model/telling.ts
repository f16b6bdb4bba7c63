/* Steps, messages and links in words, for the story and for what a pointer rests on. */
import { showCount, showTime } from '../common/words.ts';
import type { EventOf, Fields, TraceEvent } from './data.ts';
import type { Datagram, Message, Traveller } from './flights.ts';
import { isCut, type Link } from './network.ts';
import { type Exchange, isHosted } from './outsiders.ts';
import type { Step } from './reader.ts';
import { momentBefore } from './run.ts';
import { nameOf } from './values.ts';
import type { View } from './view.ts';

export interface Telling {
    when: string;
    what: string;
    details: string[];
}

function tellTime({ run }: View, time: number): string {
    return run.timed ? ` at ${showTime(time)}` : '';
}

function tellCause(view: View, step: Step): string {
    const { cause, received, node } = step;
    const name = `Node ${view.run.network.names[node]}`;

    switch (cause.event) {
        case 'fault':
            return `Fault: ${cause.text}`;
        case 'crash':
            return `${name} crashes`;
        case 'start':
            return `${name} ${view.run.stateAt(node, momentBefore(step)).crashed ? 'restarts' : 'starts'}`;
        case 'timer':
            return isHosted(view.run.data)
                ? `${name} writes a line`
                : `${name} wakes on its timer ${cause.timer}`;
        case 'deliver':
            return `${name} receives ${view.looker.values.typed(cause.type, received?.body)} from ${cause.from}${received?.isCopy ? ' again' : ''}`;
    }
}

function tellChanges({ run, looker: { values } }: View, step: Step, state: Fields): string[] {
    const recovery = step.effects.find((effect) => effect.event === 'state' && effect.recovered) as
        EventOf<'state'> | undefined;
    const before = recovery?.state ?? run.stateAt(step.node, momentBefore(step));

    return Object.entries(state).map(([field, value]) =>
        field in before
            ? `${nameOf(field)}: ${values.show(field, before[field])} → ${values.show(field, value)}`
            : `${nameOf(field)}: ${values.show(field, value)}`,
    );
}

/** What a restart found on its disk, and what it had known besides. */
function tellRecovery({ run, looker: { values } }: View, step: Step, state: Fields): string[] {
    const before = run.stateAt(step.node, momentBefore(step));
    const isStable = (field: string) => !!run.data.header.looks.stable?.includes(field);
    const isLost = (field: string) => JSON.stringify(before[field]) !== JSON.stringify(state[field]);
    const list = (fields: string[], from: Fields) =>
        fields.map((field) => values.named(field, from[field])).join(', ') || 'nothing';

    return [
        `keeps ${list(Object.keys(state).filter(isStable), state)}`,
        `loses ${list(Object.keys(state).filter(isLost), before)}`,
    ];
}

function tellEffect(view: View, step: Step, effect: TraceEvent): string[] {
    switch (effect.event) {
        case 'state':
            return effect.recovered
                ? tellRecovery(view, step, effect.state)
                : tellChanges(view, step, effect.state);
        case 'note':
            return [view.looker.values.typed(effect.type, effect.body)];
        case 'draw':
            return [`draws ${effect.value}, of 0 to ${effect.below - 1}`];
        case 'clock':
            return [`its clock reads ${showTime(effect.reading_ms)}`];
        case 'set-timer':
            return [
                `sets its timer ${effect.timer}${view.run.timed ? ` for ${showTime(effect.due_ms)}` : ''}`,
            ];
        case 'round':
            return [`begins round ${effect.round}`];
        case 'record':
            return [`records its state for snapshot ${effect.snapshot}`];
        case 'late':
            return ['drops it, as its round is over'];
        case 'cut-broken':
            return ['this message crosses the snapshot the wrong way'];
        case 'crash':
            return [effect.sending ? 'crashes in the middle of this step' : `node ${effect.node} is down`];
        default:
            return [];
    }
}

/** Sends that differ only in their receiver are told as one. */
function tellEffects(view: View, step: Step): string[] {
    const told: string[] = [];
    let lastSent = '';

    for (const effect of step.effects) {
        if (!view.layers && effect.event !== 'round' && view.run.isOfLayer(effect)) continue;
        const sent = effect.event === 'send' ? view.looker.values.typed(effect.type, effect.body) : '';

        if (effect.event !== 'send') told.push(...tellEffect(view, step, effect));
        else told.push(sent === lastSent ? `${told.pop()}, ${effect.to}` : `sends ${sent} to ${effect.to}`);
        lastSent = sent;
    }
    return told;
}

/** In rounds, what a node receives waits for the round's end. */
function tellInbox({ run, looker }: View, step: Step): string[] {
    if (!step.effects.some((effect) => effect.event === 'round' || effect.event === 'state')) return [];
    const round = run.steps.findLast((other) => other.index < step.index && other.node === step.node)?.round;
    const isDue = ({ node, index, received }: Step) =>
        node === step.node && index < step.index && !!round && received?.round === round && !received.ofLayer;

    return run.steps
        .filter(isDue)
        .map(
            ({ received }) =>
                `handles ${looker.values.typed(received!.type, received!.body)} from ${run.network.names[received!.from]}`,
        );
}

function tellExchange({ run, looker }: View, step: Step, exchange: Exchange): Omit<Telling, 'when'> {
    const { kind, from, to, body, answer, latency_ms } = exchange;
    const name = `Node ${run.network.names[step.node]}`;
    const tell = ({ type, ...rest }: Fields) => looker.values.typed(`${type}`, rest);
    const isUnanswered = () => run.outsiders.requests.some((request) => request.step === step);

    switch (kind) {
        case 'request':
            return {
                what: `${name} receives ${tell(body)} from client ${from}`,
                details: isUnanswered() ? ['the client gets no answer in time'] : [],
            };
        case 'reply':
            return {
                what: `${name} answers client ${to} with ${tell(body)}`,
                details: [
                    latency_ms === undefined
                        ? 'the client does not wait for this'
                        : `${showTime(latency_ms)} after the request`,
                ],
            };
        case 'service':
            return {
                what: `${name} sends ${tell(body)} to ${to}`,
                details: [`${to} answers ${tell(answer!)}`],
            };
    }
}

/** "c1: write 0 7". */
export function labelExchange({ looker }: View, { kind, from, body }: Exchange): string {
    const fields = Object.entries(body).filter(([name]) => !['type', 'msg_id', 'in_reply_to'].includes(name));
    const words = looker.values.brief(`${body.type}`, Object.fromEntries(fields));

    return kind === 'request' ? `${from}: ${words}` : words;
}

export function tellStep(view: View, step: Step): Telling {
    const { cause, round, t, received } = step;
    const when = [
        'step' in cause && `step ${cause.step}`,
        view.run.timed && showTime(t),
        round && `round ${round}`,
    ];
    const isRoundEnd = !view.layers && view.run.isOfLayer(cause) && cause.event !== 'start' && round > 0;
    const details = [...tellInbox(view, step), ...tellEffects(view, step)];
    const idle = received?.round
        ? 'keeps it for the end of the round'
        : isHosted(view.run.data)
          ? 'its program takes it from here'
          : 'does nothing';
    const exchange = view.run.outsiders.exchanges.get(step);

    return {
        when: when.filter(Boolean).join(' · '),
        what: isRoundEnd ? `Node ${view.run.network.names[step.node]} ends a round` : tellCause(view, step),
        details: details.length || cause.event === 'fault' || cause.event === 'crash' ? details : [idle],
        ...(exchange && tellExchange(view, step, exchange)),
    };
}

function tellFate(view: View, { fate, end, leaves, to }: Traveller): string {
    return {
        arrived: `arrived${tellTime(view, end)}`,
        loss: 'lost on the way',
        cut: 'stopped by a cut',
        crash: `lost, as node ${view.run.network.names[to]} was down`,
        pending:
            leaves === Infinity
                ? 'still waiting at its sender when the run ends'
                : 'still on its way when the run ends',
    }[fate];
}

function tellMessage(view: View, message: Message): Telling {
    const { type, body, from, to, start, leaves, datagrams } = message;
    const again = datagrams.filter((datagram) => datagram.role === 'retransmission').length;
    const waited = leaves > start && leaves < Infinity && view.run.timed;

    return {
        when: `${message.isCopy ? 'a copy of ' : ''}message ${message.id}`,
        what: `${view.looker.values.typed(type, body)} ${view.run.network.route(from, to)}`,
        details: [
            view.run.timed && `sent${tellTime(view, start)}`,
            again && showCount(again, 'retransmission'),
            waited && `got through with what left${tellTime(view, leaves)}`,
            tellFate(view, message),
        ].filter((line) => typeof line === 'string'),
    };
}

function tellDatagram(view: View, datagram: Datagram): Telling {
    const { role, messages, from, to, start, bytes } = datagram;
    const types = [...new Set(messages.map((message) => message.type))].join(', ');

    return {
        when: `a datagram of ${bytes} bytes`,
        what: `${role}${types && ` of ${types}`} ${view.run.network.route(from, to)}`,
        details: [
            ...messages.map(({ type, body }) => `carries ${view.looker.values.typed(type, body)}`),
            `sent${tellTime(view, start)}`,
            tellFate(view, datagram),
        ],
    };
}

export function tellTraveller(view: View, traveller: Traveller): Telling {
    return traveller.kind === 'message' ? tellMessage(view, traveller) : tellDatagram(view, traveller);
}

/** Its delay in each direction where they differ, and its own settings. */
export function tellLink({ run, moment }: View, link: Link): string[] {
    const conditions = run.conditionsAt(moment);
    const { looks, links } = run.data.header;
    const { delay, back, extras } = conditions.links[link.index];
    const each = [
        `${run.network.route(link.a, link.b)} ${showTime(delay)}`,
        `${run.network.route(link.b, link.a)} ${showTime(back)}`,
    ];
    const delays = !run.timed ? [] : delay === back || run.network.directed ? [showTime(delay)] : each;

    return isCut(conditions, link)
        ? ['cut']
        : [...(looks.weighted ? [`weight ${links[link.index].weight}`] : []), ...delays, ...extras];
}

export function asTip({ what, details }: Telling): string {
    return [what, ...details.slice(0, 5), ...(details.length > 5 ? ['…'] : [])].join('\n');
}
