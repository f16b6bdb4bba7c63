/* The key below a picture. It is part of the picture, so a saved one has it too. */
import { shortened } from '../common/words.ts';
import type { Datagram } from '../model/flights.ts';
import type { Run } from '../model/run.ts';
import { boxAround, type Point } from './geometry.ts';
import { circle, type Colour, cross, line, measure, path, type Style, text, type TextStyle } from './svg.ts';

export interface Entry {
    words: string;
    sample?: (centre: Point) => string;
}

const [ROW, SAMPLE, GAP, MARGIN, TYPE_COLOURS, TYPES_LISTED] = [17, 24, 12, 8, 8, 12];
const WORDS: TextStyle = { role: 'legend', colour: 'faint', bare: true };

export function colourOf(run: Run, type: string): Colour {
    return `type-${run.types.indexOf(type) % TYPE_COLOURS}`;
}

export function datagramColour({ role }: Pick<Datagram, 'role'>): Colour {
    return role === 'retransmission' ? 'gold' : role === 'acknowledgement' ? 'good' : 'faint';
}

export function lineEntry(words: string, style: Style): Entry {
    return { words, sample: ({ x, y }) => path(line({ x: x - 10, y }, { x: x + 9, y }), style) };
}

export function dotEntry(words: string, style: Style): Entry {
    return { words, sample: ({ x, y }) => circle({ x: x + 3, y }, 5, style) };
}

export function crossEntry(words: string): Entry {
    return { words, sample: ({ x, y }) => path(cross({ x: x + 3, y }, 4), { stroke: 'faint', width: 1.6 }) };
}

export function typeEntries(
    run: Run,
    withLayers: boolean,
    entry: (type: string, colour: Colour) => Entry,
): Entry[] {
    const own = new Set(
        run.messages.all.filter((message) => withLayers || !message.ofLayer).map((message) => message.type),
    );
    const entries = [...own]
        .slice(0, TYPES_LISTED)
        .map((type) => entry(shortened(type, 24), colourOf(run, type)));

    return own.size > TYPES_LISTED
        ? [...entries, { words: `and ${own.size - TYPES_LISTED} more types` }]
        : entries;
}

/** Lays the entries out in rows that end at `bottom`. */
export function drawLegend(entries: Entry[], width: number, bottom: number): { markup: string; top: number } {
    let [x, row] = [MARGIN, 0];
    const placed = entries.map((entry) => {
        const indent = entry.sample ? SAMPLE : 0;
        let { words } = entry;

        while (words.length > 2 && indent + measure(words, WORDS).width > width - 2 * MARGIN)
            words = shortened(words, [...words].length - 1);
        if (x > MARGIN && x + indent + measure(words, WORDS).width > width - MARGIN)
            [x, row] = [MARGIN, row + 1];

        const spot = { sample: entry.sample, words, left: x + indent, row };

        x += indent + measure(words, WORDS).width + GAP;
        return spot;
    });
    const top = entries.length ? bottom - (row + 1) * ROW - 4 : bottom;
    const markup = placed.map(({ sample, words, left, row }) => {
        const size = measure(words, WORDS);
        const y = top + (row + 0.5) * ROW;

        return (
            (sample?.({ x: left - SAMPLE / 2, y }) ?? '') +
            text(words, boxAround({ x: left + size.width / 2, y }, size.width, size.height), WORDS)
        );
    });

    return { markup: `<g class="key">${markup.join('')}</g>`, top };
}
