/* Numbers and values as people read them. */
export type Verdict = 'holds' | 'violated' | 'undecided' | 'unreadable';

/** Without the characters that would steer the text around them. */
export function plain(text: string): string {
    return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}\uFFFE\uFFFF]/gu, '\uFFFD');
}

export function verdictMark(verdict: Verdict): string {
    return { holds: '✓', violated: '✗', undecided: '?', unreadable: '!' }[verdict];
}

/** To three figures, as in the report, and to the millisecond up to ten seconds. */
export function showTime(ms: number): string {
    const size = Math.abs(ms);

    if (size >= 10000) return `${+(ms / 1000).toFixed(1)} s`;
    return `${+ms.toFixed(size < 1 ? 3 : size < 10 ? 2 : size < 100 ? 1 : 0)} ms`;
}

export function showNumber(value: number): string {
    return `${Number.isInteger(value) ? value : +value.toPrecision(5)}`;
}

export function showCount(count: number, noun: string): string {
    return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The middle goes, since names that are alike often differ at the end. */
export function shortened(text: string, most: number): string {
    const characters = text.length > most ? [...text] : [];

    const tail = Math.floor(most / 3);

    return characters.length > most
        ? [...characters.slice(0, most - 1 - tail), '…', ...characters.slice(characters.length - tail)].join(
              '',
          )
        : text;
}
