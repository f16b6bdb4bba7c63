/* Where, along a slider, the outcome changes, and how. */
import type { Value } from '../../page/model/data.ts';
import type { Outcome } from '../core/protocol.ts';

export interface Changes {
    /** The places after which something changes. */
    places: number[];
    sentences: string[];
}

/** One side of the outcome, such as a verdict or a fact, at each place. */
interface Aspect {
    name: string;
    values: (Value | undefined)[];
    tell(stretches: Stretch[]): string;
}

interface Stretch {
    value: Value | undefined;
    last: number;
    /** Such as "up to 30 ms". */
    words: string;
}

/** What changes more often is no help to mark. */
const MOST_CHANGES = 5;

function stretchesOf({ values }: Aspect, labels: string[]): Stretch[] {
    const ends = [...values.keys()].filter(
        (place) =>
            place === values.length - 1 ||
            JSON.stringify(values[place]) !== JSON.stringify(values[place + 1]),
    );

    return ends.map((last, i) => {
        const first = i ? ends[i - 1] + 1 : 0;
        const [from, to] = [labels[first], labels[last]];

        return {
            value: values[last],
            last,
            words:
                first === last
                    ? `at ${from}`
                    : !first
                      ? `up to ${to}`
                      : last === values.length - 1
                        ? `from ${from}`
                        : `from ${from} to ${to}`,
        };
    });
}

function where(stretches: Stretch[], wanted: Value): string {
    return stretches
        .filter(({ value }) => value === wanted)
        .map(({ words }) => words)
        .join(' and ');
}

function aspectsOf(outcomes: Partial<Outcome>[], labels: string[], isTree: boolean): Aspect[] {
    const namesIn = (part: 'facts' | 'verdicts') => [
        ...new Set(outcomes.flatMap((outcome) => Object.keys(outcome[part] ?? {}))),
    ];
    const listed = (name: string) => (stretches: Stretch[]) =>
        `${name} ${stretches.map(({ value, words }) => `${value ?? 'none'} ${words}`).join(', ')}`;
    const verdicts = namesIn('verdicts').map((name): Aspect => ({
        name,
        values: outcomes.map(({ verdicts }) => verdicts?.[name] === 'violated'),
        tell: (stretches) => `✗ ${name} ${where(stretches, true)}`,
    }));
    const facts = namesIn('facts').map((name): Aspect => ({
        name: name.replaceAll('_', ' '),
        values: outcomes.map(({ facts }) => facts?.[name]),
        tell: (stretches) =>
            stretches.some(({ value }) => value === true)
                ? `${name.replaceAll('_', '-')} ${where(stretches, true)}`
                : listed(name.replaceAll('_', ' '))(stretches),
    }));
    const nodes = isTree ? 'the tree' : 'what the nodes show';

    return [
        ...verdicts,
        ...facts,
        {
            name: nodes,
            values: outcomes.map((outcome) => outcome.nodes),
            tell: (stretches) =>
                `${nodes} changes after ${stretches
                    .slice(0, -1)
                    .map(({ last }) => labels[last])
                    .join(', ')}`,
        },
        {
            name: 'the count of messages',
            values: outcomes.map(({ messages }) => messages),
            tell: listed('messages:'),
        },
    ];
}

/** `labels` name the values that gave these outcomes, in rising order. A run that failed has an empty one. */
export function changesIn(outcomes: Partial<Outcome>[], labels: string[], isTree: boolean): Changes {
    const tried = [...outcomes.keys()].filter((place) => outcomes[place].verdicts);
    const names = tried.map((place) => labels[place]);
    const changing = aspectsOf(
        tried.map((place) => outcomes[place]),
        names,
        isTree,
    )
        .map((aspect) => ({ aspect, stretches: stretchesOf(aspect, names) }))
        .filter(({ stretches }) => stretches.length > 1);
    const marked = changing.filter(({ stretches }) => stretches.length <= MOST_CHANGES + 1);
    const restless = changing.filter((one) => !marked.includes(one)).map(({ aspect }) => aspect.name);
    const sentences = marked.map(({ aspect, stretches }) => aspect.tell(stretches));

    if (restless.length) sentences.push(`changing all along: ${restless.join(', ')}`);
    if (!changing.length && tried.length) sentences.push(`the same outcome at all ${tried.length} stops`);
    if (tried.length < outcomes.length)
        sentences.push(`no result at ${outcomes.length - tried.length} stops`);
    return {
        places: [
            ...new Set(
                marked.flatMap(({ stretches }) => stretches.slice(0, -1).map(({ last }) => tried[last])),
            ),
        ],
        sentences,
    };
}
