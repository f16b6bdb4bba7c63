/* The nodes: their colours, names and captions. */
import { shortened } from '../common/words.ts';
import {
    angleOf,
    type Box,
    boxAround,
    centreOf,
    closestIn,
    distance,
    type Point,
    type Size,
} from '../drawing/geometry.ts';
import { type Labels, spotsAround } from '../drawing/labels.ts';
import { dotEntry, type Entry } from '../drawing/legend.ts';
import { circle, cross, measure, path, type Style, text, type TextStyle } from '../drawing/svg.ts';
import type { Look, Looker, Tone } from '../model/looks.ts';

import type { View } from '../model/view.ts';
import type { Projection } from './projection.ts';

const TONES: Record<Tone, Style> = {
    plain: { fill: 'paper', stroke: 'faint' },
    active: { fill: 'active', stroke: 'tree' },
    chosen: { fill: 'chosen', stroke: 'gold' },
    wrong: { fill: 'wrong-fill', stroke: 'wrong' },
    byzantine: { fill: 'panel', stroke: 'type-3', dashes: '4 2' },
    paused: { fill: 'band', stroke: 'gold', dashes: '3 3' },
    down: { fill: 'panel', stroke: 'link', dashes: '3 3' },
};
const CAPTIONED_SPACING = 34;

/** Even the least is tinted, as white is for a node that has no value. */
function shading(centre: Point, radius: number, shade: number): string {
    return circle(centre, radius, { fill: 'shade', opacity: 0.22 + 0.78 * shade });
}

export function progressLegend(looker: Looker): Entry[] {
    const { progress } = looker;
    if (!progress) return [];
    const { field, low, high } = progress;
    const sample = (shade: number) => (centre: Point) =>
        dotEntry('', TONES.plain).sample!(centre) + shading({ x: centre.x + 3, y: centre.y }, 4.5, shade);

    return [
        { words: looker.tell(field, low), sample: sample(0) },
        { words: looker.tell(field, high), sample: sample(1) },
    ];
}

export function drawNodes(looks: Look[], { points, radii, nameSize }: Projection, labels: Labels): string {
    return looks
        .map(({ tone, shade }, node) => {
            const [centre, radius] = [points[node], radii[node]];
            if (!labels.shows(centre, radius)) return '';
            const style = {
                ...TONES[shade === undefined ? tone : 'plain'],
                role: `node node-${node}`,
                width: radius > 6 ? 1.8 : 1,
            };
            const mark =
                tone === 'down' && !nameSize
                    ? path(cross(centre, radius * 0.7), { stroke: 'link', width: 1.5 })
                    : '';

            labels.block(boxAround(centre, 2 * radius + 3));
            return (
                circle(centre, radius, style) +
                (shade === undefined ? mark : shading(centre, radius - 0.7, shade))
            );
        })
        .join('');
}

/** Writes the names that fit inside their nodes, and returns the other nodes. */
function nameInside({ run }: View, { points, radii, nameSize }: Projection, labels: Labels): Set<number> {
    const style: TextStyle = { role: 'name', size: nameSize, bare: true };
    const others = new Set<number>();

    run.network.names.forEach((name, node) => {
        const size = nameSize ? measure(name, style) : undefined;

        if (!labels.shows(points[node], -radii[node])) return;
        if (size && Math.max(size.width, size.height) <= 2 * radii[node] + 1)
            labels.markup += text(name, boxAround(points[node], size.width, size.height), style);
        else others.add(node);
    });
    return others;
}

/** Those that matter most get their labels first. A label stands nearer to its own node than to any other. */
export function labelNodes(view: View, looks: Look[], projection: Projection, labels: Labels): void {
    const { points, radii, spacing, area } = projection;
    const unnamed = nameInside(view, projection, labels);
    const standsOut = (node: number) => !['plain', 'active'].includes(looks[node].tone);
    const rank = (node: number) =>
        node === view.node ? 3 : looks[node].tone === 'chosen' ? 2 : Number(standsOut(node));
    const visible = [...looks.keys()]
        .filter((node) => labels.shows(points[node], -radii[node]))
        .sort((a, b) => rank(b) - rank(a));
    const isClose = (box: Box, node: number) =>
        visible.every(
            (other) =>
                other === node || distance(closestIn(box, points[other]), points[other]) > radii[other] + 5,
        );
    /* Outside a circle, and elsewhere all on one side, so that each is easily told from its neighbour's. */
    const side = (node: number) =>
        view.run.data.header.topology.layout === 'circle'
            ? angleOf(centreOf(area), points[node])
            : -Math.PI / 4;
    const spots = (node: number) =>
        function* (size: Size) {
            const around = [3, 9].flatMap((gap) =>
                spotsAround(points[node], radii[node] + gap, size, side(node)),
            );

            for (const box of labels.clearFirst(around.filter((spot) => labels.isFree(spot))))
                if (isClose(box, node)) yield box;
        };

    for (const node of visible) {
        const { tone, caption } = looks[node];
        const name = unnamed.has(node) ? shortened(view.run.network.names[node], 28) : '';
        const colour = tone === 'wrong' ? 'wrong' : tone === 'chosen' ? 'gold' : 'ink';
        const style: TextStyle = {
            role: 'caption',
            colour,
            size: spacing < 70 ? 11 : 12,
            bold: tone === 'chosen',
        };
        const hasRoom =
            spacing >= CAPTIONED_SPACING || node === view.node || (standsOut(node) && visible.length < 50);
        const choices = [
            hasRoom && [name, caption].filter(Boolean).join('\n'),
            hasRoom && !name && caption.replace(/,? /, (gap) => `${gap.trim()}\n`),
            (visible.length <= 400 || rank(node) > 1) && name,
        ];

        if (!name && !caption) continue;
        const placed = choices.findIndex((words) => words && labels.tryPlace(words, style, spots(node)));

        if (placed < 0 && name && rank(node) > 1 && node === visible[0])
            labels.insist(name, style, points[node], radii[node] + 3);
        else if (placed < 0 || (placed === 2 && caption)) labels.leftOut++;
    }
}
