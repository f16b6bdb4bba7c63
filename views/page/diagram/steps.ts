/* The steps, as dots: what they noted, and how they stand to a chosen one. */
import { shortened } from '../common/words.ts';
import { boxAround, centreOf, type Point, type Size } from '../drawing/geometry.ts';
import { type Labels, spotsAround } from '../drawing/labels.ts';
import { dotEntry, type Entry } from '../drawing/legend.ts';
import { disc, Sheet, type Style, type TextStyle } from '../drawing/svg.ts';
import { type Relation, relationsTo } from '../model/causality.ts';
import type { Step } from '../model/reader.ts';
import { momentAfter, momentBefore } from '../model/run.ts';
import type { View } from '../model/view.ts';
import type { Frame } from './frame.ts';

export interface StepDot {
    step: Step;
    at: Point;
}

const MOST_LABELLED = 1500;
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

/** The marks are on the steps themselves. An area could not leave out a concurrent step that lies within it. */
export function drawRelations({ run, step }: View, dots: StepDot[], { dotRadius }: Frame): string {
    if (!step || step.node < 0) return '';
    const relationOf = relationsTo(run, step);
    const sheet = new Sheet();

    for (const [relation, style] of Object.entries(RELATIONS))
        for (const dot of dots)
            if (relationOf(dot.step) === relation) sheet.add(disc(dot.at, dotRadius + 1), style);
    return `${sheet}`;
}

function notesOf({ looker }: View, { effects }: Step): string[] {
    return effects.flatMap((effect) => {
        if (effect.event === 'record') return 'records';
        return effect.event === 'note' ? shortened(looker.values.brief(effect.type, effect.body), 40) : [];
    });
}

function newCaption({ run, looker }: View, step: Step): string {
    const [before, after] = [momentBefore(step), momentAfter(step)].map((moment) =>
        looker.captionOf(run.stateAt(step.node, moment)),
    );

    return after === before ? '' : after;
}

/** Notes, or if a run has none, changes of caption. */
export function labelSteps(view: View, dots: StepDot[], frame: Frame, labels: Labels): void {
    const notes = dots.map(({ step }) => notesOf(view, step));
    const isPlain = notes.every((told) => told.every((words) => words === 'records'));
    const style: TextStyle = { role: 'note', size: 11, colour: 'ink' };
    /* A note may lie over an arrow. A caption is in the network's picture too, so it gives way. */
    const spots = (at: Point, size: Size) => {
        const inRow = spotsAround(at, frame.dotRadius + 1.5, size).filter((box) =>
            isInRow(centreOf(box).y - at.y, frame),
        );

        return isPlain ? inRow.filter((box) => !labels.isCrossed(box)) : labels.clearFirst(inRow);
    };

    dots.forEach(({ step, at }, i) => {
        const told = notes[i].length || !isPlain ? notes[i] : [newCaption(view, step)];

        for (const words of told.filter((words) => words && words !== view.evidence.steps.get(step)))
            if (dots.length > MOST_LABELLED || frame.rowHeight < 17) labels.leftOut += Number(!isPlain);
            else labels.place(words, style, (size) => spots(at, size));
    });
}

/** Above or below its own line, and nearer to that than to the next. */
function isInRow(offset: number, { rowHeight }: Frame): boolean {
    return Math.abs(offset) > 6 && Math.abs(offset) <= Math.max(rowHeight / 2, 12);
}
