/* Below the rows: how long each request took, by when it was made. The scale is logarithmic. */
import { extent } from '../common/lists.ts';
import { showCount, showTime } from '../common/words.ts';
import { boxAround } from '../drawing/geometry.ts';
import { Labels } from '../drawing/labels.ts';
import { dotEntry, type Entry } from '../drawing/legend.ts';
import { disc, line, Sheet, type Style } from '../drawing/svg.ts';
import type { Request } from '../model/outsiders.ts';
import type { View } from '../model/view.ts';
import { type Frame, STRIP, TICK } from './frame.ts';
import type { StepDot } from './steps.ts';

const [RADIUS, LOWEST_POWER] = [2, -1];
const OUTCOMES: Record<Request['outcome'], Style> = {
    ok: { role: 'latency-ok', fill: 'good' },
    error: { role: 'latency-error', fill: 'wrong' },
    'no answer': { role: 'latency-unanswered', fill: 'ink' },
};

/** A request without an answer lies above the scale, and one that is quicker than the scale at its foot. */
export function drawLatency(frame: Frame): { markup: string; marks: StepDot[] } {
    const { band, area, run } = frame;
    if (!band) return { markup: '', marks: [] };
    const { requests } = run.outsiders;
    const longest = extent(requests.map(({ latency }) => latency).filter(Number.isFinite))[1];
    const highest = Math.ceil(Math.log10(Math.max(1, longest)));
    const [top, foot] = [band.top + 1.5 * STRIP, band.bottom - STRIP / 2];
    const yOf = (latency: number) =>
        latency === Infinity
            ? band.top + STRIP / 2
            : foot -
              ((foot - top) * Math.max(0, Math.log10(latency) - LOWEST_POWER)) / (highest - LOWEST_POWER);
    const [sheet, labels] = [new Sheet(), new Labels({ ...band, left: area.left })];
    const name = (words: string, y: number) =>
        labels.tryPlace(words, TICK, ({ width, height }) => [
            boxAround({ x: band.left - 4 - width / 2, y }, width, height),
        ]);
    /* Of dots that would cover one another, one is drawn. */
    const cells = new Map<string, StepDot>();

    name('latency', yOf(Infinity));
    for (let power = highest; power >= LOWEST_POWER; power--) {
        const y = yOf(10 ** power);

        sheet.add(line({ x: band.left, y }, { x: band.right, y }), { stroke: 'link', width: 0.5 });
        name(showTime(10 ** power), y);
    }
    for (const { asked, latency, outcome, step } of requests) {
        const at = { x: frame.x(asked), y: yOf(latency) };
        const cell = `${Math.round(at.x / RADIUS)} ${Math.round(at.y / RADIUS)} ${outcome}`;

        if (at.x < band.left || at.x > band.right || cells.has(cell)) continue;
        cells.set(cell, { step, at });
        sheet.add(disc(at, RADIUS), OUTCOMES[outcome]);
    }
    return { markup: sheet + labels.markup, marks: [...cells.values()] };
}

export function latencyLegend({ run, causal }: View): Entry[] {
    return Object.entries(OUTCOMES).flatMap(([outcome, { fill }]) => {
        const count = run.outsiders.requests.filter((request) => request.outcome === outcome).length;

        return count && !causal ? dotEntry(`${outcome}: ${showCount(count, 'request')}`, { fill }) : [];
    });
}
