/* What is under way on the links at one moment. */
import { appendAt, clamp, nearest } from '../common/lists.ts';
import { shortened } from '../common/words.ts';
import { boxAround, distance, moved, type Point } from '../drawing/geometry.ts';
import { type Labels, spotsAround } from '../drawing/labels.ts';
import {
    colourOf,
    crossEntry,
    datagramColour,
    dotEntry,
    type Entry,
    typeEntries,
} from '../drawing/legend.ts';
import { cross, disc, rectangle, Sheet } from '../drawing/svg.ts';
import type { Datagram, Traveller } from '../model/flights.ts';
import { underWay, type View } from '../model/view.ts';
import type { Projection } from './projection.ts';

export interface Dot {
    traveller: Traveller;
    at: Point;
    state: 'moving' | 'waiting' | 'lost';
}

const [MOST_LABELLED, MOST_DRAWN] = [16, 5000];

export function dotsOf(view: View, projection: Projection): Dot[] {
    const { time } = view.moment;

    return underWay(view)
        .slice(0, MOST_DRAWN)
        .map((traveller) => {
            const { link, from, leaves, lands, fate } = traveller;
            const arc = projection.arc(link, from);
            const share = time < leaves ? 0 : clamp((time - leaves) / (lands - leaves || 1), 0, 1);
            const stop = fate === 'loss' ? 0.5 : fate === 'cut' ? 0.15 : 1;
            const inset = Math.min(0.3, 6 / (arc.length || 1));
            const at = arc.at(inset + Math.min(share, stop) * (1 - 2 * inset));

            return {
                traveller,
                at: traveller.kind === 'datagram' ? moved(at, arc.angleAt(0.5) + Math.PI / 2, 8) : at,
                state: time < leaves ? 'waiting' : share > stop ? 'lost' : 'moving',
            };
        });
}

export function dotAt(dots: Dot[], at: Point): Dot | undefined {
    return nearest(dots, (dot) => distance(dot.at, at), 7);
}

export function trafficLegend({ run, layers, datagrams }: View): Entry[] {
    const messages = run.messages.all;
    const roles = datagrams ? [...new Set(run.datagrams.all.map((datagram) => datagram.role))] : [];
    const square = (role: Datagram['role']) => (centre: Point) =>
        `${new Sheet().add(rectangle(boxAround(centre, 6)), { fill: datagramColour({ role }) })}`;

    return [
        ...typeEntries(run, layers, (type, fill) => dotEntry(type, { fill })),
        ...(messages.some(({ start, leaves }) => leaves > start)
            ? [dotEntry('waits to get through', { stroke: 'faint', width: 1.6 })]
            : []),
        ...(datagrams || messages.some(({ fate }) => fate === 'loss' || fate === 'cut')
            ? [crossEntry('lost')]
            : []),
        ...roles.map((role) => ({ words: role, sample: square(role) })),
    ];
}

export function drawTraffic(view: View, dots: Dot[], projection: Projection, labels: Labels): string {
    const sheet = new Sheet();
    const radius = clamp(projection.spacing / 12, 2, 5);
    const together = new Map<string, Dot[]>();

    for (const dot of dots) {
        const { traveller, at, state } = dot;
        const colour =
            traveller.kind === 'message' ? colourOf(view.run, traveller.type) : datagramColour(traveller);

        if (state === 'lost') sheet.add(cross(at, radius - 1), { stroke: colour, width: 2 });
        else if (traveller.kind === 'datagram')
            sheet.add(rectangle(boxAround(at, radius + 1)), { fill: colour });
        else
            sheet.add(
                disc(at, radius),
                state === 'waiting'
                    ? { role: 'waiting', fill: 'paper', stroke: colour, width: 1.8 }
                    : { role: 'moving', fill: colour, stroke: 'paper' },
            );
        if (traveller === view.traveller) sheet.add(disc(at, radius + 3), { stroke: 'ink', width: 1.5 });
        if (traveller.kind === 'message') appendAt(together, `${traveller.type} ${at.x} ${at.y}`, dot);
        labels.block(boxAround(at, 2 * radius));
    }
    for (const group of together.size <= MOST_LABELLED ? together.values() : []) {
        const { traveller, at } = group[0];
        const type = traveller.kind === 'message' ? traveller.type : '';

        labels.tryPlace(
            `${group.length > 1 ? `${group.length} × ` : ''}${shortened(type, 24)}`,
            { role: 'message', size: 11, colour: colourOf(view.run, type) },
            (size) => labels.clearFirst(spotsAround(at, radius + 3, size)),
        );
    }
    return `${sheet}`;
}
