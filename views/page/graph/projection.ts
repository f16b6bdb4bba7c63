/* Where the nodes and links are on the screen, and how large a node can be without touching another. */
import { clamp, extent, nearest } from '../common/lists.ts';
import {
    angleOf,
    between,
    type Box,
    centreOf,
    Curve,
    distance,
    moved,
    type Point,
} from '../drawing/geometry.ts';
import { measure } from '../drawing/svg.ts';
import type { Layout } from '../model/data.ts';
import type { Link } from '../model/network.ts';
import type { Run } from '../model/run.ts';

/** Magnifies about the area's centre, and then shifts. */
export interface Camera {
    zoom: number;
    shift: Point;
}

export const OVERVIEW: Camera = { zoom: 1, shift: { x: 0, y: 0 } };
export const FRAME = 1000;

const [LARGEST_RADIUS, DOT_RADIUS, LEAST_GAP, FAR, MOST_SPREAD] = [19, 7, 8, 80, 600];
const MOST_STRETCH: Record<string, number> = { map: 1, tree: 4, circle: 1.5 };

function forClosePairs(points: Point[], reach: number, visit: (a: number, b: number) => void): void {
    const order = [...points.keys()].sort((a, b) => points[a].x - points[b].x);

    order.forEach((a, i) => {
        for (let k = i + 1; k < order.length && points[order[k]].x - points[a].x < reach; k++)
            visit(a, order[k]);
    });
}

/** Pushes apart those that a pointer could not tell from each other, such as two routers in one city. */
function spread(points: Point[]): void {
    for (let [pass, moves] = [0, 1]; pass < 60 && moves; pass++) {
        moves = 0;
        forClosePairs(points, LEAST_GAP, (a, b) => {
            const gap = distance(points[a], points[b]);
            const angle = gap ? angleOf(points[a], points[b]) : a;

            if (gap >= LEAST_GAP) return;
            points[a] = moved(points[a], angle, (gap - LEAST_GAP - 0.5) / 2);
            points[b] = moved(points[b], angle, (LEAST_GAP + 0.5 - gap) / 2);
            moves++;
        });
    }
}

function boundsOf(layout: Layout, links: Link[]): Box {
    if (layout.framed) return { left: 0, top: 0, right: FRAME, bottom: FRAME };
    const apex = ({ a, b, index }: Link) =>
        [0, 1].map((i) => (layout.points[a][i] + layout.points[b][i]) / 4 + layout.bends[index][i] / 2);
    const all = [...layout.points, ...links.map(apex)];
    const [[left, right], [top, bottom]] = [0, 1].map((i) => extent(all.map((point) => point[i])));

    return { left, top, right, bottom };
}

export class Projection {
    readonly points: Point[];
    readonly radii: number[];
    /** of each link, from the centre of a to that of b */
    readonly curves: Curve[];
    /** from a typical node to its nearest */
    readonly spacing: number;
    /** of names that stand inside their nodes, or 0 */
    readonly nameSize: number;
    private readonly inner: Box;

    constructor(
        private readonly run: Run,
        readonly area: Box,
        private readonly camera: Camera,
    ) {
        const [layout, { links, names }] = [run.data.layout!, run.network];
        const [across, down] = [
            clamp((area.right - area.left) / 9, 26, 64),
            clamp((area.bottom - area.top) / 9, 24, 42),
        ];

        this.inner = {
            left: area.left + across,
            top: area.top + down,
            right: area.right - across,
            bottom: area.bottom - down,
        };

        const project = this.projector(boundsOf(layout, links));
        const exact = layout.points.map(project);

        this.points = [...exact];
        if (names.length <= MOST_SPREAD) spread(this.points);
        this.curves = links.map(({ a, b, index }) => {
            const [bend, middle, now] = [
                project(layout.bends[index]),
                between(exact[a], exact[b], 0.5),
                between(this.points[a], this.points[b], 0.5),
            ];
            const isStraight = distance(bend, middle) < 3 * camera.zoom;

            return new Curve(
                this.points[a],
                isStraight ? now : { x: now.x + bend.x - middle.x, y: now.y + bend.y - middle.y },
                this.points[b],
            );
        });

        const gaps = names.map(() => FAR);

        forClosePairs(this.points, FAR, (a, b) => {
            for (const node of [a, b])
                gaps[node] = Math.min(gaps[node], distance(this.points[a], this.points[b]));
        });
        this.spacing = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];

        const roomy = Math.min(LARGEST_RADIUS, this.spacing * 0.29);
        const fits = (size: number) =>
            size <= roomy + 1.5 &&
            names.every((name) => measure(name, { role: '', size }).width <= 2 * roomy);

        this.nameSize = [14, 13, 12, 11, 10, 9].find(fits) ?? 0;
        this.radii = gaps.map((gap) =>
            clamp(gap / 2 - 1, 1, this.nameSize ? roomy : clamp(roomy, 2, DOT_RADIUS)),
        );
    }

    /** A map keeps its shape. Other layouts stretch somewhat, to use the room. */
    private projector(bounds: Box): (point: number[]) => Point {
        const { inner, camera, run } = this;
        const fit = [
            (inner.right - inner.left) / (bounds.right - bounds.left || 1),
            (inner.bottom - inner.top) / (bounds.bottom - bounds.top || 1),
        ];
        const least = Math.min(...fit);
        const most = run.data.layout!.framed
            ? Infinity
            : Math.min(least * (MOST_STRETCH[run.data.header.topology.layout] ?? 1.9), Math.max(least, 2.4));
        const [scaleX, scaleY] = fit.map((scale) => Math.max(0.001, Math.min(scale, most)) * camera.zoom);
        const [from, to] = [centreOf(bounds), centreOf(inner)];

        return ([x, y]) => ({
            x: to.x + camera.shift.x + (x - from.x) * scaleX,
            y: to.y + camera.shift.y + (y - from.y) * scaleY,
        });
    }

    /** Where a point of the screen is in a framed layout. */
    framed({ x, y }: Point): [number, number] {
        const { inner, camera } = this;
        const centre = centreOf(inner);
        const share = (offset: number, length: number) =>
            Math.round(clamp(0.5 + offset / camera.zoom / length, 0, 1) * FRAME);

        return [
            share(x - centre.x - camera.shift.x, inner.right - inner.left),
            share(y - centre.y - camera.shift.y, inner.bottom - inner.top),
        ];
    }

    /** The part of a link that shows, from the rim of `from` to that of its other end. */
    arc(link: Link, from: number): Curve {
        const curve = from === link.a ? this.curves[link.index] : this.curves[link.index].reversed();
        const to = link.a + link.b - from;

        return curve.part(
            curve.shareAfter(this.radii[from] + 1),
            1 - curve.reversed().shareAfter(this.radii[to] + 2),
        );
    }

    /** Or -1. */
    nodeAt(at: Point): number {
        return (
            nearest(this.points.keys(), (node) => distance(at, this.points[node]) - this.radii[node], 5) ?? -1
        );
    }

    linkAt(at: Point): Link | undefined {
        return nearest(this.run.network.links, (link) => this.curves[link.index].distanceTo(at), 9);
    }
}
