/* Drawing a network: adding, moving and removing nodes and links. */
import { element } from '../../page/common/dom.ts';
import { nearest } from '../../page/common/lists.ts';
import { Memo } from '../../page/common/memo.ts';
import type { Drag } from '../../page/drawing/canvas.ts';
import { distance, type Point } from '../../page/drawing/geometry.ts';
import { circle, line, path } from '../../page/drawing/svg.ts';
import type { Projection } from '../../page/graph/projection.ts';
import type { Hit, Tool } from '../../page/graph/view.ts';
import type { View } from '../../page/model/view.ts';
import { type Sketch, sketchOf, withSketch } from '../core/sketch.ts';
import type { Ends } from '../core/spelling.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { offer } from './fields.ts';

export class DrawingPanel implements Panel {
    private isOn = false;
    private dragged?: { node: number; to: Point };
    private readonly linkTo = element<HTMLSelectElement>('link-to');
    private readonly offered = new Memo<void>();

    readonly tool: Tool = {
        click: (hit) => this.isOn && this.click(hit),
        grab: ({ node }) => (this.isOn && node >= 0 ? this.grab(node) : undefined),
        draw: (projection) => this.drawDragged(projection),
    };

    constructor(private readonly bench: Workbench) {
        element('draw').onclick = () => {
            this.isOn = !this.isOn;
            bench.player.show({});
        };
        element('add-node').onclick = () => this.addNode(this.roomiestSpot());
        element('remove').onclick = () => this.remove();
        this.linkTo.onchange = () => this.link(bench.view.node, Number(this.linkTo.value));
        document.addEventListener('keydown', ({ key, target }) => {
            if (this.isOn && key === 'Delete' && target === document.body) this.remove();
        });
    }

    private get projection(): Projection {
        return this.bench.player.graph.projection!;
    }

    /** Changes the network as it now looks. */
    private change(edit: (sketch: Sketch) => void): Promise<void> {
        const { command, answer, view } = this.bench;
        const { header } = (answer.data ?? answer.network)!;
        const { layout } = view.run.data;
        const sketch = sketchOf(
            header,
            layout!.framed
                ? layout!.points
                : this.projection.points.map((point) => this.projection.framed(point)),
        );

        edit(sketch);
        return this.bench.edit(withSketch(command, sketch, header), Infinity);
    }

    private click({ at, node, link, traveller }: Hit): boolean {
        if (node >= 0 || link || traveller) return false;
        this.addNode(at);
        return true;
    }

    private roomiestSpot(): Point {
        const { area, points } = this.projection;
        const shares = [0.15, 0.3, 0.5, 0.7, 0.85];
        const spots = shares.flatMap((across) =>
            shares.map((down) => ({ x: across * area.right, y: down * area.bottom })),
        );

        return nearest(spots, (spot) => -Math.min(...points.map((point) => distance(point, spot))))!;
    }

    /** It is linked to the nearest, since most algorithms need a connected network. */
    private async addNode(at: Point): Promise<void> {
        const { names } = this.bench.view.run.network;
        const { points } = this.projection;
        const neighbour = names[nearest(points.keys(), (node) => distance(points[node], at))!];
        const name = `${[...Array(names.length + 1).keys()].find((number) => !names.includes(`${number}`))}`;

        await this.change(({ nodes, links }) => {
            nodes.push({ name, place: this.projection.framed(at) });
            links.push([neighbour, name]);
        });
        this.bench.player.show({ node: this.bench.view.run.network.id(name), link: undefined });
    }

    private link(from: number, to: number): void {
        const { network } = this.bench.view.run;
        const known = network.between(from, to);

        if (!known || (network.directed && known.a !== from))
            this.change(({ links }) => links.push([network.names[from], network.names[to]]));
    }

    private remove(): void {
        const { node, link, run } = this.bench.view;
        const goes = (ends: Ends, index: number) =>
            index === link?.index || ends.includes(run.network.names[node]);

        if (element<HTMLButtonElement>('remove').disabled) return;
        this.change((sketch) =>
            Object.assign(sketch, {
                nodes: sketch.nodes.filter((_, other) => other !== node),
                links: sketch.links.filter((ends, index) => !goes(ends, index)),
            }),
        );
    }

    /** A node that is dropped on another is linked to it, and stays where it was. */
    private grab(node: number): Drag {
        return {
            move: (to) => {
                this.dragged = { node, to };
                this.bench.player.graph.draw();
            },
            drop: (at) => {
                const other = this.projection.nodeAt(at);

                this.dragged = undefined;
                this.bench.player.graph.draw();
                if (other >= 0 && other !== node) this.link(node, other);
                else this.change(({ nodes }) => (nodes[node].place = this.projection.framed(at)));
            },
        };
    }

    private drawDragged({ points, radii }: Projection): string {
        if (!this.dragged) return '';
        const { node, to } = this.dragged;
        const other = this.projection.nodeAt(to);

        if (other >= 0 && other !== node)
            return path(line(points[node], points[other]), { stroke: 'gold', width: 3 });
        return circle(to, radii[node], { fill: 'active', stroke: 'tree', dashes: '3 3', opacity: 0.8 });
    }

    showView({ node, link, run }: View): void {
        const { names, links } = run.network;
        const others = [...names.keys()].filter(
            (other) => other !== node && !run.network.between(node, other),
        );

        element<HTMLButtonElement>('draw').disabled = !run.data.layout;
        element('draw').ariaPressed = `${this.isOn}`;
        element('drawing').hidden = !this.isOn || !run.data.layout;
        element<HTMLButtonElement>('remove').disabled = link ? !links.length : node < 0 || names.length <= 2;
        this.linkTo.disabled = node < 0 || !others.length;
        this.offered.of([run, node], () =>
            offer(this.linkTo, [
                ['', 'Link to…'],
                ...others.map((other): [string, string] => [`${other}`, names[other]]),
            ]),
        );
    }
}
