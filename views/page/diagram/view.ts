/* The space-time diagram, and what a hand does to it. */
import { element, setText } from '../common/dom.ts';
import { clamp, extent, nearest } from '../common/lists.ts';
import { Memo } from '../common/memo.ts';
import { showCount } from '../common/words.ts';
import { Canvas, type Drag, type Gestures } from '../drawing/canvas.ts';
import { distance, type Point } from '../drawing/geometry.ts';
import { drawLegend } from '../drawing/legend.ts';
import { line, path } from '../drawing/svg.ts';
import { momentAfter } from '../model/run.ts';
import { asTip, tellStep, tellTraveller } from '../model/telling.ts';
import { isOver, type Show, type View } from '../model/view.ts';
import { arrowAt, arrowLegend, arrowOf, drawChosenArrow } from './arrows.ts';
import { type Axis, axisOf, type Span } from './axis.ts';
import { faultsByTime, stripsOf, tellFaults } from './backdrop.ts';
import { Frame } from './frame.ts';
import { latencyLegend } from './latency.ts';
import { outsiderLegend } from './outsiders.ts';
import { drawPicture, type Picture } from './picture.ts';
import { drawRelations, RELATION_LEGEND } from './steps.ts';

const MOST_ZOOM = 100000;

/** A veil over what is yet to happen, and a line where it begins. */
function drawFront(view: View, frame: Frame): string {
    if (isOver(view)) return '';
    const { plot, axis } = frame;
    const front = axis
        .frontAt(view.moment)
        .map((place, node) => ({ x: frame.within(place), y: frame.y(node) }));
    const edge = [
        { x: front[0].x, y: plot.top },
        ...(axis.isTime ? [] : front),
        { x: front.at(-1)!.x, y: plot.bottom - 1 },
    ];
    const veil = line(...edge, { x: plot.right, y: plot.bottom - 1 }, { x: plot.right, y: plot.top });

    return (
        path(`${veil}Z`, { fill: 'paper', opacity: 0.65 }) +
        path(line(...edge), { role: 'now', stroke: 'tree', width: 1.2 })
    );
}

export class DiagramView implements Gestures {
    readonly canvas: Canvas;
    /** as shares of the axis */
    private shown: Span = [0, 1];
    private view?: View;
    private frame?: Frame;
    private picture?: Picture;
    private readonly memos = {
        axis: new Memo<Axis>(),
        legend: new Memo<{ plain: string; related: string; top: number }>(),
        frame: new Memo<Frame>(),
        picture: new Memo<Picture>(),
        relations: new Memo<string>(),
    };

    constructor(
        private readonly id: string,
        private readonly show: Show,
    ) {
        this.canvas = new Canvas(id, this);
    }

    private axisOf(view: View): Axis {
        return this.memos.axis.of([view.run, view.causal, view.layers, view.datagrams, view.evidence], () =>
            axisOf(view),
        );
    }

    draw(view = this.view): void {
        const { width, height } = this.canvas.size;

        this.view = view;
        if (!view?.run.data.layout || !width || !height) return;

        const axis = this.axisOf(view);
        /* It keeps room for the relations, so that the rows do not jump when a step is chosen. */
        const legend = this.memos.legend.of([axis, width, height], () => {
            const [plain, related] = [[], RELATION_LEGEND].map((more) =>
                drawLegend(
                    [...arrowLegend(view), ...outsiderLegend(view.run), ...latencyLegend(view), ...more],
                    width,
                    height,
                ),
            );

            return { plain: plain.markup, related: related.markup, top: related.top };
        });
        const frame = (this.frame = this.memos.frame.of([legend, this.shown], () => {
            const { faults, rounds } = stripsOf(view.run);
            const area = { left: 2, top: 2, right: width - 4, bottom: legend.top - 2 };

            return new Frame(
                view.run,
                axis,
                [this.shown[0] * axis.length, this.shown[1] * axis.length],
                area,
                (axis.isTime ? faults : 0) + rounds,
            );
        }));
        const picture = (this.picture = this.memos.picture.of([frame, view.node], () =>
            drawPicture(view, frame),
        ));
        const relations = this.memos.relations.of([picture, view.step], () =>
            drawRelations(view, picture.dots, frame),
        );
        const choice = picture.arrows.some(({ traveller }) => traveller === view.traveller)
            ? drawChosenArrow(arrowOf(view.traveller!, frame))
            : '';
        const { leftOut } = picture.labels;

        this.canvas.show(
            choice,
            picture.shapes,
            drawFront(view, frame),
            relations,
            picture.evidence,
            picture.labels.markup,
            relations ? legend.related : legend.plain,
        );
        setText(
            element(`${this.id}-hint`),
            picture.thinned
                ? 'a sample; zoom for all'
                : leftOut
                  ? `point or zoom for ${showCount(leftOut, 'more label')}`
                  : '',
        );
    }

    private hit(at: Point) {
        const { dots = [], marks = [], arrows = [] } = this.picture ?? {};
        const step = nearest([...dots, ...marks].reverse(), (dot) => distance(dot.at, at), 7)?.step;

        return { step, traveller: step ? undefined : arrowAt(arrows, at)?.traveller };
    }

    resize(): void {
        this.draw();
    }

    click(at: Point): void {
        const { step, traveller } = this.hit(at);
        const { frame } = this;

        if (step) this.show({ moment: momentAfter(step), step, traveller: undefined });
        else if (traveller) this.show({ traveller });
        else if (frame && at.x < frame.plot.left) this.show({ node: frame.nodeAt(at.y), link: undefined });
        else if (frame?.axis.isTime)
            this.show({
                moment: frame.run.momentAt(clamp(frame.placeAt(at.x), 0, frame.axis.length)),
                step: undefined,
                traveller: undefined,
            });
    }

    tell(at: Point): string {
        const { step, traveller } = this.hit(at);
        const { view, frame } = this;

        if (!view || !frame) return '';
        if (step) return asTip(tellStep(view, step));
        if (traveller) return asTip(tellTraveller(view, traveller));
        if (at.x < frame.plot.left) return view.run.network.names[frame.nodeAt(at.y)] ?? '';

        const faults =
            frame.axis.isTime &&
            nearest(
                faultsByTime(view.run),
                ([time]) => Math.abs(frame.x(time) - at.x),
                at.y < frame.plot.top ? 40 : 4,
            );

        return faults ? tellFaults(view.run, ...faults) : '';
    }

    private aim(from: number, size: number): void {
        const width = clamp(size, 1 / MOST_ZOOM, 1);
        const start = clamp(from, 0, 1 - width);

        this.shown = [start, start + width];
        this.draw();
    }

    private get size(): number {
        return this.shown[1] - this.shown[0];
    }

    grab(): Drag {
        return {
            move: (to, from) =>
                this.frame &&
                this.aim(
                    this.shown[0] - (to.x - from.x) / this.frame.scale / this.frame.axis.length,
                    this.size,
                ),
        };
    }

    private shareOfNow(view: View): number {
        const axis = this.axisOf(view);

        return (view.step ? axis.placeOf(view.step) : extent(axis.frontAt(view.moment))[1]) / axis.length;
    }

    /** Without a point, about the present moment. */
    zoom(factor: number, at?: Point): void {
        if (!this.frame || !this.view) return;
        const share = at
            ? this.frame.placeAt(at.x) / this.frame.axis.length
            : clamp(this.shareOfNow(this.view), ...this.shown);
        const size = clamp(this.size / factor, 1 / MOST_ZOOM, 1);

        this.aim(share - ((share - this.shown[0]) * size) / this.size, size);
    }

    overview(): void {
        this.shown = [0, 1];
    }

    /** Brings the present moment into sight. */
    follow(view: View): void {
        const share = this.size < 1 ? this.shareOfNow(view) : 0;

        this.view = view;
        if (share < this.shown[0] || share > this.shown[1]) this.aim(share - this.size / 4, this.size);
    }

    /** Shows the witnesses as large as leaves some of their surroundings. */
    fitEvidence(view: View): void {
        const axis = this.axisOf(view);
        const courses = [...view.evidence.messages.keys()].map((message) => axis.courseOf(message));
        const places = [
            ...courses.flatMap(({ start, end }) => [start, Math.min(end, axis.length)]),
            ...[...view.evidence.steps.keys()].map(axis.placeOf),
        ];
        const [low, high] = extent(places.map((place) => place / axis.length));
        const size = Math.max(
            1.5 * (high - low),
            120 / view.run.steps.filter((step) => !step.ofLayer).length,
        );

        this.view = view;
        if (places.length) this.aim((low + high - size) / 2, size);
    }
}
