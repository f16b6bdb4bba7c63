/* The network at one moment, and what a hand does to it. */
import { element, setText } from '../common/dom.ts';
import { clamp } from '../common/lists.ts';
import { Memo } from '../common/memo.ts';
import { showCount } from '../common/words.ts';
import { Canvas, type Drag, type Gestures } from '../drawing/canvas.ts';
import { centreOf, type Point } from '../drawing/geometry.ts';
import { Labels } from '../drawing/labels.ts';
import { drawLegend, type Entry, lineEntry } from '../drawing/legend.ts';
import { path, rectangle } from '../drawing/svg.ts';
import type { Traveller } from '../model/flights.ts';
import type { Look } from '../model/looks.ts';
import type { Link } from '../model/network.ts';
import { asTip, tellLink, tellTraveller } from '../model/telling.ts';
import type { Show, View } from '../model/view.ts';
import { Delays } from './links.ts';
import { progressLegend } from './nodes.ts';
import { drawPicture, type Picture } from './picture.ts';
import { type Camera, OVERVIEW, Projection } from './projection.ts';
import { type Dot, dotAt, dotsOf, drawTraffic, trafficLegend } from './traffic.ts';

export interface Hit {
    at: Point;
    /** or -1 */
    node: number;
    traveller?: Traveller;
    link?: Link;
}

/** Takes over some of the gestures. */
export interface Tool {
    /** whether it took the click */
    click?(hit: Hit): boolean;
    grab?(hit: Hit): Drag | undefined;
    draw?(projection: Projection): string;
}

const MOST_ZOOM = 60;

export class GraphView implements Gestures {
    readonly canvas: Canvas;
    projection?: Projection;
    camera: Camera = OVERVIEW;
    tool?: Tool;
    private view?: View;
    private looks: Look[] = [];
    private dots: Dot[] = [];
    private readonly memos = {
        delays: new Memo<Delays>(),
        legend: new Memo<{ markup: string; top: number }>(),
        projection: new Memo<Projection>(),
        picture: new Memo<Picture>(),
    };

    /** The ideal one shows a breadth-first tree, and no traffic. */
    constructor(
        private readonly id: string,
        private readonly show: Show,
        private readonly isIdeal = false,
    ) {
        this.canvas = new Canvas(id, this);
    }

    private legendOf(view: View, delays: Delays): Entry[] {
        const tree = view.looker.isTree ? [lineEntry('parent → child', { stroke: 'tree', width: 2.4 })] : [];

        const branches = view.run.data.header.looks.branches
            ? [lineEntry('branch', { stroke: 'tree', width: 4 })]
            : [];

        return [
            ...tree,
            ...branches,
            ...delays.legend,
            ...(this.isIdeal ? [] : [...progressLegend(view.looker), ...trafficLegend(view)]),
        ];
    }

    draw(view = this.view): void {
        const { width, height } = this.canvas.size;

        this.view = view;
        if (!view?.run.data.layout || !width || !height) return;

        const { run, moment, looker } = view;
        const delays = this.memos.delays.of([run], () => new Delays(run));
        const legend = this.memos.legend.of([run, width, height, view.layers, view.datagrams], () =>
            drawLegend(this.legendOf(view, delays), width, height),
        );
        const area = { left: 2, top: 2, right: width - 2, bottom: legend.top - 2 };
        const projection = (this.projection = this.memos.projection.of(
            [legend, this.camera, run.data.layout],
            () => new Projection(run, area, this.camera),
        ));
        const looks = (this.looks = this.isIdeal ? looker.ideal() : looker.at(moment));
        const inputs = [
            projection,
            JSON.stringify(looks),
            run.conditionsAt(moment),
            view.node,
            view.link,
            view.evidence,
        ];
        const picture = this.memos.picture.of(inputs, () => drawPicture(view, looks, delays, projection));
        const passing = new Labels(area, picture.labels);

        this.dots = this.isIdeal ? [] : dotsOf(view, projection);

        const traffic = drawTraffic(view, this.dots, projection, passing);
        const key =
            path(rectangle({ left: 0, top: legend.top, right: width, bottom: height }), { fill: 'paper' }) +
            legend.markup;

        this.canvas.show(
            picture.links,
            traffic,
            picture.nodes,
            this.tool?.draw?.(projection) ?? '',
            picture.labels.markup,
            passing.markup,
            key,
        );
        setText(
            element(`${this.id}-hint`),
            picture.labels.leftOut
                ? `point or zoom for ${showCount(picture.labels.leftOut, 'more label')}`
                : '',
        );
    }

    private hit(at: Point): Hit {
        const node = this.projection?.nodeAt(at) ?? -1;
        const isInside =
            node >= 0 &&
            Math.hypot(at.x - this.projection!.points[node].x, at.y - this.projection!.points[node].y) <=
                this.projection!.radii[node];
        const traveller = isInside ? undefined : dotAt(this.dots, at)?.traveller;

        return traveller
            ? { at, node: -1, traveller }
            : { at, node, link: node < 0 ? this.projection?.linkAt(at) : undefined };
    }

    resize(): void {
        this.draw();
    }

    click(at: Point): void {
        const hit = this.hit(at);

        if (!this.tool?.click?.(hit))
            this.show(
                hit.traveller
                    ? { traveller: hit.traveller }
                    : { node: hit.node, link: hit.link, traveller: undefined },
            );
    }

    tell(at: Point): string {
        const { node, link, traveller } = this.hit(at);
        const { view } = this;

        if (!view) return '';
        if (traveller) return asTip(tellTraveller(view, traveller));
        if (link) return [`link ${view.run.network.nameOf(link)}`, ...tellLink(view, link)].join('\n');
        return node < 0 ? '' : `${view.run.network.names[node]}\n${this.looks[node].caption}`.trim();
    }

    /** The picture cannot be moved out of sight. */
    private aim(zoom: number, { x, y }: Point): void {
        const { width, height } = this.canvas.size;
        const within = (shift: number, length: number) =>
            clamp(shift, ((1 - zoom) * length) / 2, ((zoom - 1) * length) / 2);

        this.camera = { zoom, shift: { x: within(x, width), y: within(y, height) } };
        this.draw();
    }

    grab(at: Point): Drag {
        const pan = (to: Point, from: Point) =>
            this.aim(this.camera.zoom, {
                x: this.camera.shift.x + to.x - from.x,
                y: this.camera.shift.y + to.y - from.y,
            });

        return this.tool?.grab?.(this.hit(at)) ?? { move: pan };
    }

    /** Without a point, about the chosen node. */
    zoom(factor: number, at = this.projection?.points[this.view?.node ?? -1]): void {
        if (!this.projection) return;
        const centre = centreOf(this.projection.area);
        const { shift, zoom } = this.camera;
        const next = clamp(zoom * factor, 1, MOST_ZOOM);
        const along = (axis: 'x' | 'y') =>
            ((at ?? centre)[axis] - centre[axis]) * (1 - next / zoom) + (shift[axis] * next) / zoom;

        this.aim(next, { x: along('x'), y: along('y') });
    }

    /** Brings a node into the middle, if it is out of sight. */
    reveal(node: number): void {
        const { area, points } = this.projection ?? {};
        if (!area || !points?.[node] || new Labels(area).shows(points[node], -20)) return;
        const { shift, zoom } = this.camera;

        this.aim(zoom, {
            x: shift.x + centreOf(area).x - points[node].x,
            y: shift.y + centreOf(area).y - points[node].y,
        });
    }
}
