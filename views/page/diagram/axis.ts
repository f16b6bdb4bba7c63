/* What runs from left to right in the diagram: time, or causal order. */
import { countUpTo, extent } from '../common/lists.ts';
import { showTime } from '../common/words.ts';
import { causalDepths } from '../model/causality.ts';
import type { Traveller } from '../model/flights.ts';
import type { Step } from '../model/reader.ts';
import type { Moment } from '../model/run.ts';
import { showsStep, showsTraveller, travellersBetween, type View } from '../model/view.ts';

export type Span = [from: number, to: number];
export type Course = Pick<Traveller, 'start' | 'leaves' | 'lands' | 'end'>;

export interface Axis {
    length: number;
    /** all rows share it, so a fault or a moment is a vertical line */
    isTime: boolean;
    wholeTicks: boolean;
    label(place: number): string;
    placeOf(step: Step): number;
    courseOf(traveller: Traveller): Course;
    stepsIn(span: Span): Step[];
    travellersIn(span: Span): Traveller[];
    /** How far each node has come. */
    frontAt(moment: Moment): number[];
}

function timeAxis(view: View): Axis {
    const { steps, duration, timed, network } = view.run;
    const upTo = (time: number) => countUpTo(steps, (step) => step.t, time);

    return {
        length: duration,
        isTime: true,
        wholeTicks: !timed,
        label: (place) =>
            !timed
                ? `${place}`
                : duration < 10000
                  ? `${+place.toPrecision(9)} ms`
                  : place % 100
                    ? `${+(place / 1000).toPrecision(9)} s`
                    : showTime(place),
        placeOf: (step) => step.t,
        /* A message that waits in its receiver's channel for an earlier one has not overtaken it. */
        courseOf: ({ start, leaves, lands, end, fate }) => ({
            start,
            leaves,
            lands: fate === 'arrived' ? end : lands,
            end,
        }),
        stepsIn: ([from, to]) => steps.slice(upTo(from - 1e-6), upTo(to)),
        travellersIn: ([from, to]) => travellersBetween(view, from, to),
        frontAt: ({ time }) => network.names.map(() => time),
    };
}

/** Each step stands just right of all that happened before it. */
function causalAxis(view: View): Axis {
    const { steps, messages, network } = view.run;
    const depths = causalDepths(view.run, (step) => showsStep(view, step));
    const courseOf = ({ sentIn, receivedIn }: Traveller): Course => {
        const [start, end] = [depths[sentIn], depths[receivedIn] ?? depths[sentIn] + 1];

        return { start, leaves: start, lands: end, end };
    };

    return {
        length: Math.max(1, extent(depths)[1]) + 0.5,
        isTime: false,
        wholeTicks: true,
        label: (place) => `${place}`,
        placeOf: (step) => depths[step.index],
        courseOf,
        stepsIn: ([from, to]) =>
            steps.filter(({ node, index }) => node >= 0 && from <= depths[index] && depths[index] <= to),
        travellersIn: ([from, to]) =>
            messages.all.filter(
                (one) => showsTraveller(view, one) && courseOf(one).start <= to && courseOf(one).end >= from,
            ),
        frontAt({ taken }) {
            const front = network.names.map(() => 0.5);

            for (const { node, index } of steps.slice(0, taken))
                if (node >= 0) front[node] = depths[index] + 0.5;
            return front;
        },
    };
}

export function axisOf(view: View): Axis {
    return view.causal ? causalAxis(view) : timeAxis(view);
}
