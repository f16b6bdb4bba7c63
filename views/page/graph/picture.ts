/* All of the network's picture that does not move: it changes only when a state or a link does. */
import { angleOf, boxAround, Curve, moved, type Point } from '../drawing/geometry.ts';
import { Labels } from '../drawing/labels.ts';
import { circle, curve, disc, path, Sheet, WITNESS } from '../drawing/svg.ts';
import type { Look } from '../model/looks.ts';
import type { View } from '../model/view.ts';
import { type Delays, drawArrow, drawLinks, labelLinks } from './links.ts';
import { drawNodes, labelNodes } from './nodes.ts';
import type { Projection } from './projection.ts';

export interface Picture {
    links: string;
    nodes: string;
    labels: Labels;
}

/** Red rings and arrows, and then their names. */
function drawEvidence({ evidence, run }: View, projection: Projection, labels: Labels): string {
    const sheet = new Sheet();
    const { points, radii } = projection;
    const named: [name: string, anchor: Point, gap: number][] = [];

    for (const [node, name] of evidence.nodes) {
        sheet.add(disc(points[node], radii[node] + 2.5), { role: 'witness-node', stroke: 'wrong', width: 3 });
        labels.block(boxAround(points[node], 2 * radii[node] + 8));
        if (!name.endsWith(run.network.names[node]) || !projection.nameSize)
            named.push([name, points[node], radii[node] + 7]);
    }
    for (const [{ link, from }, name] of evidence.messages) {
        const arc = projection.arc(link, from).part(0.12, 0.88);
        const aside = angleOf(arc.from, arc.to) + Math.PI / 2;
        const beside = new Curve(
            moved(arc.from, aside, 6),
            moved(arc.bend, aside, 22),
            moved(arc.to, aside, 6),
        );

        drawArrow(sheet, labels, beside, { role: 'witness-message', stroke: 'wrong', width: 2.4 });
        labels.addLine(beside.corners);
        named.push([name, beside.at(0.5), 6]);
    }
    for (const [name, anchor, gap] of named)
        if (labels.shows(anchor)) labels.insist(name, WITNESS, anchor, gap);
    return `${sheet}`;
}

function drawChoice({ node, link }: View, { points, radii, curves }: Projection): string {
    if (link) return path(curve(curves[link.index]), { role: 'choice', stroke: 'halo', width: 14 });
    return node < 0 ? '' : circle(points[node], radii[node] + 5, { role: 'choice', fill: 'halo' });
}

export function drawPicture(view: View, looks: Look[], delays: Delays, projection: Projection): Picture {
    const labels = new Labels(projection.area);
    const links = drawChoice(view, projection) + drawLinks(view, looks, delays, projection, labels);
    const nodes = drawNodes(looks, projection, labels) + drawEvidence(view, projection, labels);

    labelNodes(view, looks, projection, labels);
    labelLinks(view, delays, projection, labels);
    return { links, nodes, labels };
}
