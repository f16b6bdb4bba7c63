/* The diagram's rows and scale: where a node and a place on the axis are on the screen. */
import { clamp, extent } from '../common/lists.ts';
import { shortened } from '../common/words.ts';
import { between, type Box, boxAround, type Point } from '../drawing/geometry.ts';
import { Labels } from '../drawing/labels.ts';
import { line, measure, Sheet, type TextStyle } from '../drawing/svg.ts';
import type { Run } from '../model/run.ts';
import type { View } from '../model/view.ts';
import type { Axis, Span } from './axis.ts';

/** the height of a line of labels above the rows */
export const STRIP = 16;

const [INSET, TICK_GAP, TICK_HEIGHT, TALLEST_ROW] = [12, 80, 18, 90];
const LATENCY_SHARE = 0.35;
export const TICK: TextStyle = { role: 'tick', colour: 'faint', size: 11, bare: true };

export class Frame {
    /** of the rows, and the band */
    readonly plot: Box;
    /** for the latencies, in a run with clients */
    readonly band?: Box;
    readonly rowHeight: number;
    readonly dotRadius: number;
    private readonly names: string[];
    private readonly nameStyle: TextStyle;

    constructor(
        readonly run: Run,
        readonly axis: Axis,
        readonly span: Span,
        readonly area: Box,
        strips: number,
    ) {
        const top = area.top + strips * STRIP;
        const rows = [...run.network.names, ...run.outsiders.rows];
        const room = area.bottom - TICK_HEIGHT - top;
        const bandHeight = axis.isTime && run.outsiders.requests.length ? LATENCY_SHARE * room : 0;

        this.rowHeight = clamp((room - bandHeight) / rows.length, 0.01, TALLEST_ROW);
        this.dotRadius = clamp(this.rowHeight / 5, 1.2, 3.5);
        this.names = rows.map((name) => shortened(name, area.right < 500 ? 9 : 16));
        this.nameStyle = { role: 'name', size: clamp(Math.floor(this.rowHeight / 1.25), 9, 13), bare: true };

        const widths = this.names.map((name) => measure(name, this.nameStyle).width);
        const left = area.left + 8 + extent([...widths, bandHeight && measure('1000 ms', TICK).width])[1];
        const below = top + rows.length * this.rowHeight;

        this.plot = { left, top, right: area.right, bottom: below + bandHeight };
        if (bandHeight) this.band = { ...this.plot, top: below };
    }

    /** Pixels for each unit of the axis. */
    get scale(): number {
        return Math.max(1, this.plot.right - this.plot.left - 2 * INSET) / (this.span[1] - this.span[0]);
    }

    /** What shows, which is a little more than the span. */
    get visible(): Span {
        return [this.placeAt(this.plot.left), this.placeAt(this.plot.right)];
    }

    x(place: number): number {
        return this.plot.left + INSET + (place - this.span[0]) * this.scale;
    }

    /** The same, but never outside the plot. */
    within(place: number): number {
        return clamp(this.x(place), this.plot.left, this.plot.right);
    }

    y(node: number): number {
        return this.plot.top + (node + 0.5) * this.rowHeight;
    }

    at(place: number, node: number): Point {
        return { x: this.x(place), y: this.y(node) };
    }

    /** The part of a line that is between the plot's sides. */
    clipped(a: Point, b: Point): [Point, Point] {
        const at = (x: number) => ({ ...between(a, b, clamp((x - a.x) / (b.x - a.x) || 0, 0, 1)), x });
        const [first, last] = [a, b].map((end) => clamp(end.x, this.plot.left, this.plot.right));

        return [first === a.x ? a : at(first), last === b.x ? b : at(last)];
    }

    placeAt(x: number): number {
        return this.span[0] + (x - this.plot.left - INSET) / this.scale;
    }

    /** Or -1. */
    nodeAt(y: number): number {
        return y >= this.plot.top && y < this.y(this.run.network.names.length - 0.5)
            ? Math.floor((y - this.plot.top) / this.rowHeight)
            : -1;
    }

    private ticks(): number[] {
        const rough = Math.max(TICK_GAP / this.scale, this.axis.wholeTicks ? 1 : 0);
        const unit = 10 ** Math.floor(Math.log10(rough));
        const gap = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough)!;
        const [first, last] = [Math.ceil(this.span[0] / gap), Math.floor(this.span[1] / gap + 1e-9)];

        return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * gap);
    }

    /** The names at the left, as many as fit, and the scale below. */
    drawMargins({ node: chosen, evidence }: View): string {
        const { area, plot } = this;
        const labels = new Labels(area);
        const sheet = new Sheet().add(
            line({ x: plot.left, y: plot.bottom }, { x: plot.right, y: plot.bottom }),
            { stroke: 'link' },
        );

        for (const node of new Set([
            ...(chosen < 0 ? [] : [chosen]),
            ...evidence.nodes.keys(),
            ...[...this.names.keys()].slice(this.run.network.names.length),
            ...this.names.keys(),
        ]))
            labels.tryPlace(
                this.names[node],
                {
                    ...this.nameStyle,
                    colour: evidence.nodes.has(node) ? 'wrong' : node === chosen ? 'tree' : 'ink',
                },
                ({ width, height }) => [
                    boxAround({ x: plot.left - 4 - width / 2, y: this.y(node) }, width, height),
                ],
            );
        for (const place of this.ticks()) {
            const x = this.x(place);

            sheet.add(line({ x, y: plot.bottom }, { x, y: plot.bottom + 3 }), { stroke: 'link' });
            labels.tryPlace(this.axis.label(place), TICK, ({ width, height }) => [
                boxAround(
                    {
                        x: clamp(x, area.left + width / 2, area.right - width / 2 - 0.01),
                        y: plot.bottom + 3 + height / 2,
                    },
                    width,
                    height,
                ),
            ]);
        }
        return sheet + labels.markup;
    }
}
