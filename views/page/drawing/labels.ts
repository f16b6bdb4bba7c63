/* Finds room for labels. All text in a picture goes through here, so none can cover another, a node or an
 * arrowhead, or be cut off: a label that finds no clear spot is left out, and counted. */
import { appendAt } from '../common/lists.ts';
import {
    between,
    type Box,
    boxAround,
    boxBeside,
    boxOver,
    closestIn,
    contains,
    distance,
    grown,
    lineCrosses,
    overlap,
    type Point,
    type Size,
} from './geometry.ts';
import { line, measure, path, text, type TextStyle } from './svg.ts';

const CELL = 40;

interface Line {
    a: Point;
    b: Point;
    owner: unknown;
}

export class Labels {
    markup = '';
    leftOut = 0;
    private readonly boxes = new Map<number, Box[]>();
    private readonly lines = new Map<number, Line[]>();

    /** With `under`, it keeps clear of all that is there too, and leaves that as it is. */
    constructor(
        readonly bounds: Box,
        private readonly under?: Labels,
    ) {}

    private cellsOf(box: Box): number[] {
        const { left, top, right, bottom } = this.bounds;
        const cells = [];

        for (
            let row = Math.floor(Math.max(box.top, top) / CELL);
            row * CELL <= Math.min(box.bottom, bottom);
            row++
        )
            for (
                let column = Math.floor(Math.max(box.left, left) / CELL);
                column * CELL <= Math.min(box.right, right);
                column++
            )
                cells.push(row * 4096 + column);
        return cells;
    }

    /** Whether a point is within the bounds, or within `margin` of them. */
    shows(point: Point, margin = 0): boolean {
        return contains(grown(this.bounds, margin), boxAround(point, 0));
    }

    /** Something that no label may touch. */
    block(box: Box): void {
        for (const cell of this.cellsOf(box)) appendAt(this.boxes, cell, box);
    }

    /** Lines that labels had better avoid. */
    addLine(corners: Point[], owner?: unknown): void {
        corners.slice(1).forEach((b, i) => {
            const a = corners[i];
            const pieces = Math.min(64, Math.ceil(distance(a, b) / CELL));
            const cells = Array.from({ length: pieces }, (_, k) =>
                this.cellsOf(boxOver([between(a, b, k / pieces), between(a, b, (k + 1) / pieces)])),
            );

            for (const cell of new Set(cells.flat())) appendAt(this.lines, cell, { a, b, owner });
        });
    }

    isFree(box: Box): boolean {
        return (
            contains(this.bounds, box) &&
            !this.cellsOf(box).some((cell) => this.boxes.get(cell)?.some((other) => overlap(box, other))) &&
            (this.under?.isFree(box) ?? true)
        );
    }

    /** Whether a line runs through it, other than those of `owner`. */
    isCrossed(box: Box, owner: unknown = null): boolean {
        const crosses = (other: Line) => other.owner !== owner && lineCrosses(other.a, other.b, box);

        return (
            this.cellsOf(box).some((cell) => this.lines.get(cell)?.some(crosses)) ||
            !!this.under?.isCrossed(box, owner)
        );
    }

    /** Puts the words in the first free one of the spots that are offered for their size. */
    tryPlace(words: string, style: TextStyle, spots: (size: Size) => Iterable<Box>): Box | undefined {
        for (const box of spots(measure(words, style)))
            if (this.isFree(box)) {
                this.block(box);
                this.markup += text(words, box, style);
                return box;
            }
        return undefined;
    }

    place(words: string, style: TextStyle, spots: (size: Size) => Iterable<Box>): void {
        if (!this.tryPlace(words, style, spots)) this.leftOut++;
    }

    /** Those that no line crosses, and then the others. */
    *clearFirst(spots: Box[]): Iterable<Box> {
        yield* spots.filter((box) => !this.isCrossed(grown(box, 2)));
        yield* spots;
    }

    /** For what must be shown: as near as there is room, and if that is far, with a line to it. */
    insist(words: string, style: TextStyle, anchor: Point, gap: number): void {
        for (let reach = gap; reach < gap + 240; reach += 14) {
            const box = this.tryPlace(words, style, (size) =>
                this.clearFirst(spotsAround(anchor, reach, size)),
            );
            if (!box) continue;
            const end = closestIn(box, anchor);

            if (reach > gap)
                this.markup =
                    path(line(between(anchor, end, (gap - 2) / distance(anchor, end)), end), {
                        stroke: style.colour ?? 'ink',
                        width: 0.8,
                    }) + this.markup;
            return;
        }
        this.leftOut++;
    }
}

/** All round a point, beginning in the direction `first` and turning away from it to both sides. */
export function spotsAround(point: Point, gap: number, size: Size, first = -Math.PI / 2): Box[] {
    const step = Math.PI / 8;
    const start = Math.round(first / step);

    return Array.from({ length: 16 }, (_, i) =>
        boxBeside(point, (start + Math.ceil(i / 2) * (i % 2 ? 1 : -1)) * step, gap, size),
    );
}
