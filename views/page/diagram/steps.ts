/* The steps, as dots: what they noted, and how they stand to a chosen one. */

import { type Box, boxAround, closestIn, grown, type Point, type Size } from '../drawing/geometry.ts';
import type { Labels } from '../drawing/labels.ts';
import { dotEntry, type Entry } from '../drawing/legend.ts';
import { disc, line, Sheet, type Style } from '../drawing/svg.ts';
import { type Relation, relationsTo } from '../model/causality.ts';
import type { Step } from '../model/reader.ts';
import { momentAfter, momentBefore } from '../model/run.ts';
import { labelExchange } from '../model/telling.ts';
import type { View } from '../model/view.ts';
import type { Frame } from './frame.ts';

export interface StepDot {
    step: Step;
    at: Point;
}

const [MOST_LABELLED, MOST_NOTES, STALK] = [1500, 4, 5];
const RELATIONS: Record<Relation, Style> = {
    concurrent: { role: 'concurrent', fill: 'paper', stroke: 'faint', width: 1.2 },
    after: { role: 'after', fill: 'tree', stroke: 'paper' },
    before: { role: 'before', fill: 'past', stroke: 'paper' },
    itself: { role: 'itself', fill: 'ink', stroke: 'ink', width: 2.5 },
};

export const RELATION_LEGEND: Entry[] = [
    dotEntry('happened before', RELATIONS.before),
    dotEntry('after', RELATIONS.after),
    dotEntry('concurrent', RELATIONS.concurrent),
];

export function drawSteps(dots: StepDot[], { dotRadius }: Frame, labels: Labels): string {
    const [sheet, above] = [new Sheet(), new Sheet()];

    for (const { step, at } of dots) {
        const isNotable = step.effects.some(({ event }) => event === 'note' || event === 'state');

        (isNotable ? above : sheet).add(disc(at, isNotable ? dotRadius : dotRadius * 0.65), {
            role: 'steps',
            fill: isNotable ? 'ink' : 'faint',
        });
        if (step.effects.some(({ event }) => event === 'record'))
            sheet.add(disc(at, dotRadius + 3), { stroke: 'good', width: 2 });
        if (dots.length <= MOST_LABELLED) labels.block(boxAround(at, 2 * dotRadius));
    }
    return `${sheet}${above}`;
}

function endsInCrash({ cause, effects }: Step): boolean {
    return [cause, ...effects].some(({ event }) => event === 'crash');
}

/** The marks are on the steps themselves. An area could not leave out a concurrent step that lies within it. */
export function drawRelations({ run, step }: View, dots: StepDot[], { dotRadius }: Frame): string {
    if (!step || step.node < 0) return '';
    const relationOf = relationsTo(run, step);
    const sheet = new Sheet();

    for (const [relation, style] of Object.entries(RELATIONS))
        for (const dot of dots)
            if (relationOf(dot.step) === relation && !endsInCrash(dot.step))
                sheet.add(disc(dot.at, dotRadius + 1), style);
    return `${sheet}`;
}

/** All that a step noted, in order, as one label. */
function notesOf(view: View, step: Step): string {
    const { looker, run } = view;
    const exchange = run.outsiders.exchanges.get(step);
    if (exchange) return labelExchange(view, exchange);
    const notes = step.effects.flatMap((effect) =>
        effect.event === 'note'
            ? looker.values.brief(effect.type, effect.body)
            : effect.event === 'late'
              ? 'too late'
              : [],
    );

    return [
        ...notes.slice(0, MOST_NOTES),
        ...(notes.length > MOST_NOTES ? [`${notes.length - MOST_NOTES} more`] : []),
    ].join('; ');
}

function newCaption({ run, looker }: View, step: Step): string {
    const [before, after] = [momentBefore(step), momentAfter(step)].map((moment) =>
        looker.captionOf(run.stateAt(step.node, moment)),
    );

    return after === before ? '' : after;
}

/** Above or below the dot, and nearer to its own line than to the next. */
function spotsOver(at: Point, { width, height }: Size, { dotRadius, rowHeight }: Frame): Box[] {
    const lift =
        Math.min(dotRadius + STALK, Math.max(dotRadius + 2, rowHeight / 2 - height / 2)) + height / 2;

    return [0, 1, -1].flatMap((lean) =>
        [-lift, lift].map((dy) =>
            boxAround({ x: at.x + lean * (width / 2 - 4), y: at.y + dy }, width, height),
        ),
    );
}

/** Notes, and in a run without any, changes of caption. A stalk ties each to its dot. */
export function labelSteps(view: View, dots: StepDot[], frame: Frame, labels: Labels): string {
    const hasNotes = dots.some(({ step }) => step.effects.some(({ event }) => event === 'note'));
    const hasRoom = dots.length <= MOST_LABELLED && frame.rowHeight >= 17;
    const stalks = new Sheet();

    for (const { step, at } of dots) {
        const notes = notesOf(view, step);
        const words = notes || (hasNotes || !hasRoom ? '' : newCaption(view, step));
        if (!words) continue;
        /* A note may lie over an arrow. A caption is in the network's picture too, so it gives way. */
        const spots = (size: Size) =>
            notes
                ? labels.clearFirst(spotsOver(at, size, frame))
                : spotsOver(at, size, frame).filter((box) => !labels.isCrossed(box));
        const box = hasRoom && labels.tryPlace(words, { role: 'note', size: 11 }, spots);

        if (box) stalks.add(line(at, closestIn(grown(box, -1), at)), { stroke: 'ink', width: 1 });
        else labels.leftOut++;
    }
    return `${stalks}`;
}
