/* The rows of clients and services, and what passes between them and the nodes. */
import type { Labels } from '../drawing/labels.ts';
import { type Entry, lineEntry } from '../drawing/legend.ts';
import { disc, line, Sheet, type Style } from '../drawing/svg.ts';
import type { Run } from '../model/run.ts';
import { drawArrow } from './arrows.ts';
import type { Frame } from './frame.ts';
import type { StepDot } from './steps.ts';

/** More would hide the messages between the nodes. */
const MOST_ARROWS = 250;
const EXCHANGE: Style = { role: 'exchanges', stroke: 'faint', width: 0.8, opacity: 0.7 };

/** Each exchange is a dot on its outsider's row. It takes no time, so its arrow is upright. */
export function drawOutsiders(
    dots: StepDot[],
    frame: Frame,
    labels: Labels,
): { markup: string; marks: StepDot[] } {
    const { outsiders, network } = frame.run;
    const yOf = (row: number) => frame.y(network.names.length + row);
    const shown = dots.filter(({ step }) => outsiders.exchanges.has(step));
    const [sheet, marks] = [new Sheet(), new Array<StepDot>()];

    for (const y of [...outsiders.rows.keys()].map(yOf))
        sheet.add(line(...[0, frame.axis.length].map((place) => ({ x: frame.within(place), y }))), {
            stroke: 'link',
            dashes: '4 3',
        });
    for (const { step, at } of shown) {
        const { kind, row } = outsiders.exchanges.get(step)!;
        const mark = { x: at.x, y: yOf(row) };
        const point = (from: typeof at, to: typeof at) =>
            drawArrow(
                sheet,
                { wait: [from, from], shaft: [from, to], ending: 'head' },
                EXCHANGE,
                frame,
                labels,
            );

        if (shown.length <= MOST_ARROWS && kind !== 'reply') point(mark, at);
        if (shown.length <= MOST_ARROWS && kind !== 'request') point(at, mark);
        sheet.add(disc(mark, frame.dotRadius * 0.65), { role: 'outsiders', fill: 'faint' });
        marks.push({ step, at: mark });
    }
    return { markup: `${sheet}`, marks };
}

export function outsiderLegend({ outsiders }: Run): Entry[] {
    return outsiders.rows.length ? [lineEntry('to or from a client or service', EXCHANGE)] : [];
}
