/* Messages and datagrams, as arrows from row to row. */
import { nearest } from '../common/lists.ts';
import { shortened } from '../common/words.ts';
import {
    angleOf,
    between,
    boxAround,
    boxBeside,
    boxOver,
    distance,
    distanceToLine,
    grown,
    moved,
    type Point,
} from '../drawing/geometry.ts';
import type { Labels } from '../drawing/labels.ts';
import {
    colourOf,
    crossEntry,
    datagramColour,
    type Entry,
    lineEntry,
    typeEntries,
} from '../drawing/legend.ts';
import { arrowhead, cross, line, path, Sheet, type Style } from '../drawing/svg.ts';
import type { Traveller } from '../model/flights.ts';
import type { View } from '../model/view.ts';
import { CUT, PAUSE, TRAITOR } from './backdrop.ts';
import type { Frame } from './frame.ts';

export interface Arrow {
    traveller: Traveller;
    /** beside its sender's line, until it gets through */
    wait: [Point, Point];
    shaft: [Point, Point];
    ending: 'head' | 'cross' | 'none';
}

const [MOST_LABELLED, MOST_AVOIDED] = [24, 400];
const [WAITING, DATAGRAM] = ['1.5 3', '5 3'];

/** How many of the rows to its receiver a lost one crosses. It ends between two, where no step can be taken for its delivery. */
const LOST_AFTER: Record<string, (rows: number) => number> = {
    cut: () => 0.3,
    loss: (rows) => Math.ceil(rows / 2) - 0.5,
    crash: (rows) => rows - 0.3,
};

export function arrowOf(traveller: Traveller, frame: Frame): Arrow {
    const { from, to, fate } = traveller;
    const { start, leaves, lands } = frame.axis.courseOf(traveller);
    const last = frame.axis.length;
    const aside = leaves > start ? Math.sign(to - from) * Math.min(4, frame.rowHeight / 5) : 0;
    const sets = { x: frame.x(Math.min(leaves, last)), y: frame.y(from) + aside };
    const goal = leaves > last ? sets : frame.at(lands, to);
    const stop =
        fate in LOST_AFTER
            ? LOST_AFTER[fate](Math.abs(to - from)) / Math.abs(to - from)
            : lands > last
              ? Math.max(0, (last - leaves) / (lands - leaves) || 0)
              : 1;
    const tip = between(sets, goal, leaves > last ? 0 : stop);
    const shaft = frame.clipped(sets, tip);
    const isWhole = distance(shaft[1], tip) < 0.5;

    return {
        traveller,
        wait: frame.clipped({ x: frame.x(start), y: sets.y }, sets),
        shaft,
        ending: !isWhole || fate === 'pending' ? 'none' : fate === 'arrived' ? 'head' : 'cross',
    };
}

export function drawArrow(
    sheet: Sheet,
    { wait, shaft, ending }: Omit<Arrow, 'traveller'>,
    style: Style,
    frame: Frame,
    labels?: Labels,
): void {
    const [angle, length] = [angleOf(...shaft), distance(...shaft)];
    const size = Math.min(length / 2, frame.dotRadius * 1.5 + 1.5 * (style.width ?? 1));
    const tip = ending === 'head' ? moved(shaft[1], angle, -Math.min(frame.dotRadius, length / 4)) : shaft[1];
    const head = arrowhead(tip, angle, size);

    if (distance(...wait) > 1) sheet.add(line(...wait), { ...style, dashes: WAITING });
    if (length > 0.1)
        sheet.add(line(shaft[0], ending === 'head' ? moved(tip, angle, -size / 2) : tip), style);
    if (ending === 'head')
        sheet.add(`${line(...head)}Z`, {
            role: labels && 'arrowheads',
            fill: style.stroke,
            opacity: style.opacity,
        });
    if (ending === 'cross')
        sheet.add(cross(tip, frame.dotRadius), { ...style, dashes: undefined, width: 1.6 });
    if (ending !== 'none')
        labels?.block(ending === 'head' ? grown(boxOver(head), 1) : boxAround(tip, 2 * frame.dotRadius + 2));
    labels?.addLine(shaft, shaft);
}

export function drawArrows({ run }: View, arrows: Arrow[], frame: Frame, labels: Labels): string {
    const sheet = new Sheet();
    const crowding = (arrows.length * 12) / (frame.plot.right - frame.plot.left);
    const width = crowding > 3 ? 0.7 : 1.3;

    for (const arrow of arrows) {
        const { traveller } = arrow;
        const style: Style =
            traveller.kind === 'message'
                ? {
                      role: 'messages',
                      stroke: colourOf(run, traveller.type),
                      width,
                      opacity: traveller.ofLayer ? 0.45 : 1,
                  }
                : { role: 'datagrams', stroke: datagramColour(traveller), width, dashes: DATAGRAM };

        drawArrow(sheet, arrow, style, frame, arrows.length <= MOST_AVOIDED ? labels : undefined);
    }
    return `${sheet}`;
}

/** Where they are few, and only beside no other line, so that a label cannot be taken for another's. */
export function labelArrows({ run, looker, evidence }: View, arrows: Arrow[], labels: Labels): void {
    if (arrows.length > MOST_LABELLED)
        labels.leftOut += arrows.filter(({ traveller }) => traveller.kind === 'message').length;
    for (const { traveller, shaft } of arrows.length <= MOST_LABELLED ? arrows : []) {
        if (traveller.kind !== 'message' || distance(...shaft) < 20 || evidence.messages.has(traveller))
            continue;
        const words = shortened(looker.values.brief(traveller.type, traveller.body), 40);

        labels.place(words, { role: 'message', size: 11, colour: colourOf(run, traveller.type) }, (size) =>
            [0.5, 0.35, 0.65, 0.2, 0.8]
                .flatMap((share) =>
                    [-1, 1].map((side) =>
                        boxBeside(
                            between(...shaft, share),
                            angleOf(...shaft) + (side * Math.PI) / 2,
                            2,
                            size,
                        ),
                    ),
                )
                .filter((box) => !labels.isCrossed(grown(box, 2), shaft)),
        );
    }
}

export function arrowAt(arrows: Arrow[], at: Point): Arrow | undefined {
    const away = ({ shaft, wait, traveller }: Arrow) =>
        Math.min(distanceToLine(at, ...shaft), distanceToLine(at, ...wait) + 1) +
        Number(traveller.kind === 'message') / 10;

    return nearest(arrows, away, 6);
}

export function drawChosenArrow(arrow: Arrow): string {
    return path(line(...arrow.wait) + line(...arrow.shaft), { role: 'choice', stroke: 'halo', width: 9 });
}

export function arrowLegend({ run, layers, datagrams, causal }: View): Entry[] {
    const shown = datagrams && !causal ? run.datagrams.all : [];
    const isLost = ({ fate }: Traveller) => fate !== 'arrived' && fate !== 'pending';

    return [
        ...typeEntries(run, layers, (type, stroke) => lineEntry(type, { stroke, width: 2 })),
        ...[...new Set(shown.map(({ role }) => role))].map((role) =>
            lineEntry(role, { stroke: datagramColour({ role }), width: 1.5, dashes: DATAGRAM }),
        ),
        ...(!causal && run.messages.all.some(({ start, leaves }) => leaves > start)
            ? [lineEntry('waits to get through', { stroke: 'faint', width: 1.5, dashes: WAITING })]
            : []),
        ...(run.steps.some(({ effects }) => effects.some(({ event }) => event === 'record'))
            ? [lineEntry("the snapshot's cut", CUT)]
            : []),
        ...(run.data.header.nodes.some(({ byzantine }) => byzantine)
            ? [lineEntry('Byzantine', TRAITOR)]
            : []),
        ...(!causal && run.conditions.some(({ value }) => value.paused.length)
            ? [lineEntry('paused', PAUSE)]
            : []),
        ...(run.messages.all.some(isLost) || shown.some(isLost) ? [crossEntry('lost')] : []),
    ];
}
