/* What the viewer has chosen to see of a run. All pictures and panels are drawn from this. */
import type { Property } from './data.ts';
import type { Traveller } from './flights.ts';
import type { Looker } from './looks.ts';
import type { Link } from './network.ts';
import type { Step } from './reader.ts';
import type { Evidence, Moment, Run } from './run.ts';

export interface View {
    run: Run;
    looker: Looker;
    moment: Moment;
    /** or -1 */
    node: number;
    link?: Link;
    /** the others are marked by how they stand to it */
    step?: Step;
    traveller?: Traveller;
    property?: Property;
    /** of that property */
    evidence: Evidence;
    layers: boolean;
    datagrams: boolean;
    /** the diagram's axis is causal order */
    causal: boolean;
}

export type Show = (change: Partial<View>) => void;

export function showsStep({ layers, evidence }: View, step: Step): boolean {
    return layers || !step.ofLayer || evidence.steps.has(step);
}

export function showsTraveller({ layers, datagrams, evidence }: View, traveller: Traveller): boolean {
    if (traveller.kind === 'message') return layers || !traveller.ofLayer || evidence.messages.has(traveller);
    return (
        datagrams &&
        (layers || !traveller.messages.length || traveller.messages.some((message) => !message.ofLayer))
    );
}

export function travellersBetween(view: View, from: number, to: number): Traveller[] {
    const { messages, datagrams } = view.run;

    return [...(view.datagrams ? datagrams.between(from, to) : []), ...messages.between(from, to)].filter(
        (one) => showsTraveller(view, one),
    );
}

function isUnderWay({ moment, run }: View, one: Traveller): boolean {
    if (one.sentIn >= moment.taken || one.receivedIn < moment.taken) return false;
    return (
        one.end > moment.time ||
        (one.kind === 'message' && one.fate === 'arrived') ||
        (one.fate === 'pending' && moment.time >= run.duration)
    );
}

/** The last moment of a page that omits events is the run's end, by which time those were long over. */
export function underWay(view: View): Traveller[] {
    if (view.run.data.omitted && isOver(view)) return [];
    return travellersBetween(view, view.moment.time, view.moment.time).filter((one) => isUnderWay(view, one));
}

export function isOver({ run, moment }: View): boolean {
    return moment.time >= run.duration && moment.taken === run.steps.length;
}
