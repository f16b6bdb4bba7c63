/* Points, boxes and curves, in pixels. */
import { clamp } from '../common/lists.ts';

export interface Point {
    x: number;
    y: number;
}

export interface Size {
    width: number;
    height: number;
}

export interface Box {
    left: number;
    top: number;
    right: number;
    bottom: number;
}

export function distance(a: Point, b: Point): number {
    return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

export function between(a: Point, b: Point, share: number): Point {
    return { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) };
}

export function angleOf(from: Point, to: Point): number {
    return Math.atan2(to.y - from.y, to.x - from.x);
}

export function moved({ x, y }: Point, angle: number, length: number): Point {
    return { x: x + length * Math.cos(angle), y: y + length * Math.sin(angle) };
}

export function boxAround({ x, y }: Point, width: number, height = width): Box {
    return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}

export function boxOver(points: Point[]): Box {
    const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];

    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

export function centreOf(box: Box): Point {
    return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

export function grown(box: Box, by: number): Box {
    return { left: box.left - by, top: box.top - by, right: box.right + by, bottom: box.bottom + by };
}

export function overlap(a: Box, b: Box): boolean {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function contains(outer: Box, inner: Box): boolean {
    return (
        outer.left <= inner.left &&
        inner.right <= outer.right &&
        outer.top <= inner.top &&
        inner.bottom <= outer.bottom
    );
}

export function closestIn(box: Box, { x, y }: Point): Point {
    return { x: clamp(x, box.left, box.right), y: clamp(y, box.top, box.bottom) };
}

export function distanceToLine(point: Point, a: Point, b: Point): number {
    const along =
        ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / (distance(a, b) ** 2 || 1);

    return distance(point, between(a, b, clamp(along, 0, 1)));
}

export function lineCrosses(a: Point, b: Point, box: Box): boolean {
    const side = (x: number, y: number) => Math.sign((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x));
    const sides =
        side(box.left, box.top) +
        side(box.right, box.top) +
        side(box.left, box.bottom) +
        side(box.right, box.bottom);

    return Math.abs(sides) < 4 && overlap(grown(boxOver([a, b]), 0.01), box);
}

/** A box that lies in this direction from a point, and comes no nearer to it than `gap`. */
export function boxBeside(point: Point, angle: number, gap: number, { width, height }: Size): Box {
    const touch = moved(point, angle, gap);
    const lean = (amount: number) => clamp(4 * amount, -1, 1) / 2;

    return boxAround(
        { x: touch.x + lean(Math.cos(angle)) * width, y: touch.y + lean(Math.sin(angle)) * height },
        width,
        height,
    );
}

/** A quadratic curve. */
export class Curve {
    /** of straight lines that follow it closely */
    readonly corners: Point[];
    readonly length: number;

    constructor(
        readonly from: Point,
        readonly bend: Point,
        readonly to: Point,
    ) {
        const pieces = distanceToLine(bend, from, to) < 1 ? 1 : 8;

        this.corners = Array.from({ length: pieces + 1 }, (_, i) => this.at(i / pieces));
        this.length = this.corners
            .slice(1)
            .reduce((sum, corner, i) => sum + distance(this.corners[i], corner), 0);
    }

    at(share: number): Point {
        return between(between(this.from, this.bend, share), between(this.bend, this.to, share), share);
    }

    angleAt(share: number): number {
        return angleOf(this.at(share - 0.01), this.at(share + 0.01));
    }

    /** The share at which it has gone so far from its beginning. */
    shareAfter(length: number): number {
        return Math.min(0.5, length / (2 * distance(this.from, this.bend) || 1));
    }

    distanceTo(point: Point): number {
        return Math.min(
            ...this.corners.slice(1).map((corner, i) => distanceToLine(point, this.corners[i], corner)),
        );
    }

    reversed(): Curve {
        return new Curve(this.to, this.bend, this.from);
    }

    part(first: number, last: number): Curve {
        const bend = between(between(this.from, this.bend, first), between(this.bend, this.to, first), last);

        return new Curve(this.at(first), bend, this.at(last));
    }
}
