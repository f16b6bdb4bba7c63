/* The moment that is shown, as the WHEN of a fault. */
import type { View } from '../../page/model/view.ts';
import { roundedUp } from './spelling.ts';

export interface When {
    /** As `--at` spells it. */
    text: string;
    words: string;
    /** Where that is on the time line, if the fault leaves the time line as it is. */
    ms?: number;
}

/** A first fault makes a run keep its rounds by the clock, which moves them all. Only a round then names the same moment. */
export function whenOf({ run, moment }: View): When {
    const { rounds, round_time_ms } = run.data.end?.result ?? {};
    const ms = roundedUp(moment.time);

    if (typeof rounds !== 'number' || round_time_ms) return { text: `${ms}ms`, words: `at ${ms} ms`, ms };
    const next =
        run.steps.slice(0, moment.taken).reduce((latest, { round }) => Math.max(latest, round), 0) + 1;

    return { text: `round ${next}`, words: `as round ${next} begins` };
}
