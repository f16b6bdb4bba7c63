/* The links: lines that show their delay, the arrows of a tree, and the labels beside them. */
import { extent } from '../common/lists.ts';
import { showTime } from '../common/words.ts';
import {
    type Box,
    boxAround,
    boxBeside,
    boxOver,
    type Curve,
    grown,
    moved,
    type Size,
} from '../drawing/geometry.ts';
import type { Labels } from '../drawing/labels.ts';
import { type Entry, lineEntry } from '../drawing/legend.ts';
import { arrowhead, curve, line, path, Sheet, type Style } from '../drawing/svg.ts';
import type { Look } from '../model/looks.ts';
import { isCut, isDead, type Link, type LinkState } from '../model/network.ts';
import type { Run } from '../model/run.ts';
import { tellLink } from '../model/telling.ts';
import type { View } from '../model/view.ts';
import type { Projection } from './projection.ts';

const SPEEDS: Style[] = [{ width: 4 }, { width: 1.6 }, { width: 1.6, dashes: '7 5' }];
const SHARES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
const [FEW_LINKS, CLEAR_OF_OTHERS] = [12, 13];

/** The delays of a whole run, in three classes if they differ much. */
export class Delays {
    /** most links have it, and the legend says so for them */
    readonly common?: number;
    private readonly delays: number[];
    private readonly range: [number, number];

    constructor(private readonly run: Run) {
        const first = run.network.first.links.map((link) => link.delay);
        const median = first.toSorted((a, b) => a - b)[first.length >> 1];

        this.delays = [
            ...new Set(
                run.conditions
                    .flatMap(({ value }) => value.links)
                    .map((link) => Math.max(link.delay, link.back)),
            ),
        ];
        this.range = extent(this.delays);
        if (first.length > FEW_LINKS && first.filter((delay) => delay === median).length > first.length / 2)
            this.common = median;
    }

    private classOf(delay: number): number {
        const [low, high] = this.range;

        return high > low && high >= 1.5 * low
            ? Math.min(2, Math.floor((3 * (delay - low)) / (high - low)))
            : 1;
    }

    styleOf({ delay, back }: LinkState): Style {
        return SPEEDS[this.classOf(Math.max(delay, back))];
    }

    get legend(): Entry[] {
        const { run, common, delays } = this;
        const classes = SPEEDS.flatMap((style, speed) => {
            const [low, high] = extent(delays.filter((delay) => this.classOf(delay) === speed));

            return low > high
                ? []
                : lineEntry(low === high ? showTime(low) : `${showTime(low)} to ${showTime(high)}`, {
                      ...style,
                      stroke: 'link',
                  });
        });
        const said =
            common === undefined
                ? []
                : [
                      {
                          words: `${delays.length > 1 ? 'most links' : 'every link'}: ${showTime(common)}`,
                      },
                  ];
        const hasCuts = run.conditions.some(
            ({ value }) => value.sides || value.links.some((link) => link.down || isDead(link)),
        );
        const cut: Entry = {
            words: 'cut',
            sample: ({ x, y }) =>
                path(`M${x - 10} ${y}h7m0 -4v8m5 0v-8m0 4h7`, { stroke: 'faint', width: 1.6 }),
        };

        return [
            ...(run.data.header.looks.weighted ? [{ words: 'numbers: weights' }] : []),
            ...(run.timed ? [...(classes.length > 1 ? classes : []), ...said] : []),
            ...(hasCuts ? [cut] : []),
        ];
    }
}

export function drawArrow(sheet: Sheet, labels: Labels, arc: Curve, style: Style): void {
    const size = Math.min(arc.length / 2, 8 + (style.width ?? 1) * 1.4);
    const head = arrowhead(arc.to, arc.angleAt(0.99), size);

    sheet.add(curve(arc.part(0, 1 - (0.8 * size) / (arc.length || 1))), style);
    sheet.add(`${line(...head)}Z`, { role: 'arrowheads', fill: style.stroke });
    labels.block(grown(boxOver(head), 1));
}

function stubShare(arc: Curve): number {
    return Math.min(0.3, 28 / (arc.length || 1));
}

/** Two stubs, each with a bar at its end. */
function drawCut(sheet: Sheet, labels: Labels, arc: Curve, style: Style): void {
    for (const stub of [arc, arc.reversed()].map((way) => way.part(0, stubShare(arc)))) {
        const across = stub.angleAt(1) + Math.PI / 2;
        const bar = [moved(stub.to, across, 5), moved(stub.to, across, -5)];

        sheet.add(curve(stub) + line(...bar), style);
        labels.addLine([stub.from, stub.to, ...bar]);
    }
}

export function drawLinks(
    view: View,
    looks: Look[],
    delays: Delays,
    projection: Projection,
    labels: Labels,
): string {
    const { network } = view.run;
    const conditions = view.run.conditionsAt(view.moment);
    const [plain, tree] = [new Sheet(), new Sheet()];
    const weight = Math.min(1, projection.spacing / 50 + 0.3);
    const isDense = network.links.length > 3 * network.names.length;

    for (const link of network.links) {
        const state = conditions.links[link.index];
        const { width = 1, dashes } = delays.styleOf(state);
        const children = [link.b, link.a].filter(
            (node) =>
                looks[node].parent === link.a + link.b - node &&
                network.between(looks[node].parent, node) === link,
        );
        const arc = projection.arc(link, link.a);
        const style: Style = { stroke: 'link', width: width * weight * (isDense ? 0.45 : 1), dashes };
        const isBroken = isCut(conditions, link) || isDead(state);

        for (const child of children) {
            const down = projection.arc(link, link.a + link.b - child);
            const from = isBroken ? 1 - stubShare(arc) : children.length > 1 ? 0.5 : 0;

            drawArrow(tree, labels, down.part(from, 1), {
                stroke: 'tree',
                width: Math.max(2.4, width) * weight,
                dashes,
            });
        }
        /* Each end that counts the link as a branch draws its own half. */
        for (const end of isBroken
            ? []
            : [link.a, link.b].filter((end) => looks[end].branches?.includes(link.a + link.b - end)))
            tree.add(curve(projection.arc(link, end).part(0, 0.51)), {
                role: 'branches',
                stroke: 'tree',
                width: 4 * weight,
            });
        if (isBroken) {
            drawCut(plain, labels, arc, { stroke: children.length ? 'tree' : 'faint', width: 1.6 * weight });
            continue;
        }
        if (!children.length && network.directed) drawArrow(plain, labels, arc, style);
        else if (!children.length) plain.add(curve(arc), style);
        if (projection.spacing > 12) labels.addLine(arc.corners, link);
    }
    return `${plain}${tree}`;
}

/** Beside the link, clear of its messages. Where another link is near, on it, so that it cannot be taken for that one's. */
function* spotsAlong(link: Link, arc: Curve, size: Size, labels: Labels): Iterable<Box> {
    for (const [gap, share] of [5, 8].flatMap((gap) => SHARES.map((share) => [gap, share])))
        for (const side of [-1, 1]) {
            const angle = arc.angleAt(share);
            const box = boxBeside(
                arc.at(share),
                angle + (Math.cos(angle) < -0.01 ? -side : side) * (Math.PI / 2),
                gap,
                size,
            );

            if (!labels.isCrossed(grown(box, CLEAR_OF_OTHERS), link) && !labels.isCrossed(box)) yield box;
        }
    for (const share of arc.length > 2 * size.width ? SHARES : []) {
        const box = boxAround(arc.at(share), size.width, size.height);

        if (!labels.isCrossed(box, link)) yield box;
    }
}

export function labelLinks(view: View, delays: Delays, projection: Projection, labels: Labels): void {
    const conditions = view.run.conditionsAt(view.moment);
    const { looks, links } = view.run.data.header;
    const stateOf = (link: Link) => conditions.links[link.index];
    const isCommon = ({ delay, back, extras }: LinkState) =>
        delay === delays.common && back === delay && !extras.length;
    const wanted = view.run.network.links.filter(
        (link) =>
            !isCut(conditions, link) && (link === view.link || looks.weighted || !isCommon(stateOf(link))),
    );
    const rank = (link: Link) =>
        link === view.link ? Infinity : Number(stateOf(link).changed) * 1e9 + stateOf(link).delay;

    for (const link of wanted.sort((a, b) => rank(b) - rank(a))) {
        const arc = projection.arc(link, link.a);
        const isWeight = looks.weighted && link !== view.link && !stateOf(link).changed;
        const words = isWeight ? `${links[link.index].weight}` : tellLink(view, link).join('\n');
        const isNotable =
            stateOf(link).changed ||
            link === view.link ||
            (delays.common !== undefined && wanted.length <= 3);
        const style = {
            role: 'delay',
            size: projection.spacing < 70 ? 11 : 12,
            colour: isNotable || isWeight ? 'ink' : 'faint',
            bold: isNotable,
            solid: true,
        } as const;

        if (!words || !labels.shows(arc.at(0.5))) continue;
        if (arc.length > 20 && labels.tryPlace(words, style, (size) => spotsAlong(link, arc, size, labels)))
            continue;
        if (isNotable && wanted.length <= 30) labels.insist(words, style, arc.at(0.5), 8);
        else labels.leftOut++;
    }
}
