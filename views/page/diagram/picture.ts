/* All of the diagram that stays the same as the run plays. */
import { between, boxAround, type Point } from '../drawing/geometry.ts';
import { Labels } from '../drawing/labels.ts';
import { disc, Sheet, WITNESS } from '../drawing/svg.ts';
import { showsStep, type View } from '../model/view.ts';
import { type Arrow, arrowOf, drawArrow, drawArrows, labelArrows } from './arrows.ts';
import { drawCuts, drawFaults, drawLifelines, drawRounds } from './backdrop.ts';
import type { Frame } from './frame.ts';
import { drawLatency } from './latency.ts';
import { drawOutsiders } from './outsiders.ts';
import { drawSteps, labelSteps, type StepDot } from './steps.ts';

export interface Picture {
    dots: StepDot[];
    /** further dots that stand for steps, off their nodes' rows */
    marks: StepDot[];
    arrows: Arrow[];
    /** it shows only a sample of them */
    thinned: boolean;
    shapes: string;
    evidence: string;
    labels: Labels;
}

const MOST_DRAWN = 12000;

function thin<T>(items: T[]): T[] {
    const every = Math.ceil(items.length / MOST_DRAWN);

    return items.filter((_, i) => i % every === 0);
}

function drawEvidence({ evidence }: View, frame: Frame, labels: Labels): string {
    const sheet = new Sheet();
    const named: [name: string, anchor: Point, gap: number][] = [];
    const radius = frame.dotRadius + 4;

    for (const [message, name] of evidence.messages) {
        const arrow = arrowOf(message, frame);
        const { start, end } = frame.axis.courseOf(message);

        if (start > frame.visible[1] || end < frame.visible[0]) continue;
        drawArrow(sheet, arrow, { role: 'witness-message', stroke: 'wrong', width: 2.8 }, frame, labels);
        named.push([name, between(...arrow.shaft, 0.5), 4]);
    }
    for (const [step, name] of evidence.steps) {
        const at = frame.at(frame.axis.placeOf(step), Math.max(0, step.node));

        if (at.x < frame.plot.left || at.x > frame.plot.right || step.node < 0) continue;
        sheet.add(disc(at, radius), { role: 'witness-step', stroke: 'wrong', width: 2.5 });
        labels.block(boxAround(at, 2 * radius + 2));
        if (!named.some(([other]) => other === name)) named.push([name, at, radius + 3]);
    }
    for (const [name, anchor, gap] of named) labels.insist(name, WITNESS, anchor, gap);
    return `${sheet}`;
}

export function drawPicture(view: View, frame: Frame): Picture {
    const { axis, plot, area } = frame;
    const labels = new Labels({ ...plot, top: area.top });
    const steps = axis
        .stepsIn(frame.visible)
        .filter((step) => step.node >= 0 && step.cause.event !== 'fault' && showsStep(view, step));
    const travellers = axis.travellersIn(frame.visible);
    const dots = thin(steps).map((step) => ({ step, at: frame.at(axis.placeOf(step), step.node) }));
    const arrows = thin(travellers).map((traveller) => arrowOf(traveller, frame));
    const [outsiders, latency] = [drawOutsiders(dots, frame, labels), drawLatency(frame)];

    if (frame.band) labels.block(frame.band);

    const shapes = [
        drawRounds(frame, labels),
        axis.isTime ? drawFaults(frame, labels) : '',
        drawLifelines(frame, view.node, labels),
        drawCuts(frame),
        outsiders.markup,
        latency.markup,
        drawArrows(view, arrows, frame, labels),
        drawSteps(dots, frame, labels),
    ];
    const evidence = drawEvidence(view, frame, labels);

    shapes.push(labelSteps(view, dots, frame, labels));
    labelArrows(view, arrows, labels);
    return {
        dots,
        marks: [...outsiders.marks, ...latency.marks],
        arrows,
        thinned: dots.length < steps.length || arrows.length < travellers.length,
        shapes: shapes.join('') + frame.drawMargins(view),
        evidence,
        labels,
    };
}
