/* What lies behind the steps: each node's line, the rounds, and the faults. */
import { appendAt, clamp } from '../common/lists.ts';
import { shortened, showTime } from '../common/words.ts';
import { type Box, boxAround, type Size } from '../drawing/geometry.ts';
import type { Labels } from '../drawing/labels.ts';
import { cross, line, rectangle, Sheet, type Style, type TextStyle } from '../drawing/svg.ts';
import type { EventOf } from '../model/data.ts';
import type { Step } from '../model/reader.ts';
import type { Run } from '../model/run.ts';
import { type Frame, STRIP } from './frame.ts';

export const TRAITOR: Style = { stroke: 'type-3', width: 2.5, dashes: '4 2' };
export const PAUSE: Style = { role: 'pauses', stroke: 'past', width: 8, opacity: 0.45 };
export const CUT: Style = { role: 'cut', stroke: 'good', width: 2, dashes: '7 4' };

type FaultStep = Step & { cause: EventOf<'fault'> };

const SIDES = ['past', 'tree', 'good', 'type-3'] as const;
const FAULT: TextStyle = { role: 'fault', colour: 'gold', size: 11, bold: true };
const ROUND: TextStyle = { role: 'round', colour: 'faint', size: 11, bare: true };

function isFault(step: Step): step is FaultStep {
    return step.cause.event === 'fault';
}

/** How many lines of labels a run needs above its rows. */
export function stripsOf(run: Run): { faults: number; rounds: number } {
    const moments = new Set(run.steps.filter(isFault).map((step) => step.t));

    return { faults: Math.min(2, moments.size), rounds: Number(run.steps.some((step) => step.round > 0)) };
}

/** Every second round is shaded, on each row for as long as that node is in it. */
export function drawRounds(frame: Frame, labels: Labels): string {
    const { run, axis, plot, rowHeight } = frame;
    const sheet = new Sheet();
    const current = run.network.names.map(() => ({ round: 0, since: 0 }));
    /* The end of the last round begins one more, in which nothing is sent. */
    const last = run.data.end?.result?.rounds ?? Infinity;
    const spans = new Map<number, number[][]>();
    const close = (node: number, place: number) => {
        const { round, since } = current[node];
        const [left, right, top] = [frame.within(since), frame.within(place), frame.y(node) - rowHeight / 2];

        if (!round || round > last || right - left < 0.5) return;
        if (round % 2)
            sheet.add(rectangle({ left, right, top, bottom: top + rowHeight }), {
                role: 'rounds',
                fill: 'band',
            });
        appendAt(spans, round, [left, right]);
    };

    for (const step of run.steps)
        if (step.node >= 0 && step.round !== current[step.node].round) {
            close(step.node, axis.placeOf(step));
            current[step.node] = { round: step.round, since: axis.placeOf(step) };
        }
    for (const node of current.keys()) close(node, axis.length);
    for (const [round, rows] of spans) {
        const [left, right] = [0, 1].map(
            (side) => rows.reduce((sum, row) => sum + row[side], 0) / rows.length,
        );
        const spots = ({ width, height }: Size) => [
            boxAround({ x: (left + right) / 2, y: plot.top - STRIP / 2 }, width + 4, height),
        ];

        if (right - left < 60 || !labels.tryPlace(`round ${round}`, ROUND, spots))
            labels.tryPlace(`${round}`, ROUND, spots);
    }
    return `${sheet}`;
}

/** Solid while the node lives, and dotted from the cross of a crash. */
export function drawLifelines(frame: Frame, chosen: number, labels: Labels): string {
    const { run, axis, dotRadius, rowHeight } = frame;
    const sheet = new Sheet();

    run.states.forEach((states, node) => {
        const y = frame.y(node);
        const turns = states.filter(({ value }, i) => !i || !value.crashed !== !states[i - 1].value.crashed);
        const places = [
            ...turns.map(({ taken }) => (taken ? axis.placeOf(run.steps[taken - 1]) : 0)),
            axis.length,
        ];

        turns.forEach(({ value: { crashed, byzantine } }, i) => {
            const ends = [places[i], places[i + 1]].map((place) => ({ x: frame.within(place), y }));
            const at = frame.at(places[i], node);

            if (node === chosen) sheet.add(line(...ends), { stroke: 'halo', width: clamp(rowHeight, 3, 10) });
            sheet.add(line(...ends), {
                role: 'lifelines',
                stroke: 'link',
                width: clamp(rowHeight / 6, 0.2, 1.5),
                dashes: crashed ? '1 5' : undefined,
            });
            if (byzantine && !crashed) sheet.add(line(...ends), TRAITOR);
            if (rowHeight > 8 && !crashed) labels.addLine(ends);
            if (!crashed || at.x !== ends[0].x) return;
            sheet.add(cross(at, dotRadius + 2.5), { stroke: 'ink', width: 2.2 });
            labels.block(boxAround(at, 2 * dotRadius + 7));
        });
    });
    return `${sheet}`;
}

/** Each snapshot's cut runs through the steps in which the nodes record their states. */
export function drawCuts(frame: Frame): string {
    const cuts = new Map<number, Step[]>();
    const sheet = new Sheet();

    for (const step of frame.run.steps)
        for (const effect of step.effects)
            if (effect.event === 'record') appendAt(cuts, effect.snapshot, step);
    for (const steps of cuts.values()) {
        const points = steps
            .sort((a, b) => a.node - b.node)
            .map((step) => frame.at(frame.axis.placeOf(step), step.node));

        points.slice(1).forEach((point, i) => sheet.add(line(...frame.clipped(points[i], point)), CUT));
    }
    return `${sheet}`;
}

/** Each side's rows have a tint. Where those of each side lie together, a dashed line parts them. */
function drawPartitions(frame: Frame, sheet: Sheet): void {
    const { conditions, duration } = frame.run;

    conditions.forEach(({ t, value: { sides } }, i) => {
        const [left, right] = [frame.within(t), frame.within(conditions[i + 1]?.t ?? duration)];
        if (!sides || left === right) return;
        const names = [...new Set(sides)];
        const borders = [...sides.keys()].filter((node) => node && sides[node] !== sides[node - 1]);

        sides.forEach((side, node) =>
            sheet.add(rectangle({ left, right, top: frame.y(node - 0.5), bottom: frame.y(node + 0.5) }), {
                fill: SIDES[names.indexOf(side) % SIDES.length],
                opacity: 0.12,
            }),
        );
        for (const y of borders.length < names.length ? borders.map((node) => frame.y(node - 0.5)) : [])
            sheet.add(line({ x: left, y }, { x: right, y }), { stroke: 'gold', width: 1.5, dashes: '6 4' });
    });
}

function drawPauses(frame: Frame, sheet: Sheet): void {
    const { conditions, duration } = frame.run;

    conditions.forEach(({ t, value: { paused } }, i) => {
        for (const node of paused)
            sheet.add(
                line(...frame.clipped(frame.at(t, node), frame.at(conditions[i + 1]?.t ?? duration, node))),
                PAUSE,
            );
    });
}

export function faultsByTime(run: Run): Map<number, string[]> {
    const texts = new Map<number, string[]>();

    for (const { t, cause } of run.steps.filter(isFault)) appendAt(texts, t, cause.text);
    return texts;
}

export function tellFaults(run: Run, time: number, texts: string[]): string {
    return [...(run.timed ? [showTime(time)] : []), ...texts].join('\n');
}

/** Those of one moment share a line and a label. */
export function drawFaults(frame: Frame, labels: Labels): string {
    const { run, area, plot } = frame;
    const sheet = new Sheet();
    const strips = [...Array(stripsOf(run).faults).keys()].reverse();

    drawPartitions(frame, sheet);
    drawPauses(frame, sheet);
    for (const [time, texts] of faultsByTime(run)) {
        const x = frame.x(time);
        if (x < plot.left || x > plot.right) continue;
        const spots = ({ width, height }: Size) =>
            strips.flatMap((strip) =>
                [0, 0.5, -0.5].map((lean) =>
                    boxAround(
                        { x: x + lean * (width - 8), y: area.top + (strip + 0.5) * STRIP },
                        width + 6,
                        height,
                    ),
                ),
            );
        let box: Box | undefined;

        for (const most of [80, 32, 14])
            box ??= labels.tryPlace(shortened(texts.join('; '), most), FAULT, spots);
        if (!box) labels.leftOut++;
        sheet.add(line({ x, y: box?.bottom ?? plot.top }, { x, y: plot.bottom }), {
            role: 'faults',
            stroke: 'gold',
            width: 1.2,
        });
    }
    return `${sheet}`;
}
