/* The page of checked histories: each verdict, and for a violation the operations that cannot be ordered. */
import { add, element, pageData } from './common/dom.ts';
import { type Verdict, verdictMark } from './common/words.ts';

interface Operation {
    process: string;
    text: string;
    invoked: number;
    returned: number | null;
    line: number;
    witness: boolean;
}

interface CheckedHistory {
    file: string;
    verdict: Verdict;
    detail: string;
    notes: string[];
    timeline: Operation[];
}

/** A column for each invocation and return, since only their order matters. */
function addTimeline(parent: Element, operations: Operation[], detail: string): HTMLElement {
    const isNamed = (text: string) => ` ${detail} `.replace(/[,;:] /g, ' ').includes(` ${text} `);
    const moments = [
        ...new Set(operations.flatMap(({ invoked, returned }) => [invoked, returned ?? invoked])),
    ].sort((a, b) => a - b);
    const columns = new Map(moments.map((moment, i) => [moment, i + 2]));
    const processes = [...new Set(operations.map(({ process }) => process))];
    const grid = Object.assign(add(parent, 'div', '', 'timeline'), { tabIndex: 0 });

    grid.style.gridTemplateColumns = `max-content repeat(${moments.length + 1}, minmax(min-content, 1fr))`;
    processes.forEach(
        (process, row) =>
            (add(grid, 'div', `process ${process}`, 'process').style.gridArea = `${row + 1} / 1`),
    );
    for (const { process, text, invoked, returned, line, witness } of operations) {
        const bar = add(
            grid,
            'div',
            '',
            `operation${witness ? ' witness' : ''}${returned === null ? ' open' : ''}`,
        );
        const end = returned === null ? moments.length + 3 : columns.get(returned)! + 1;

        add(bar, 'span', text.replace(`process ${process} `, ''), isNamed(text) && witness ? 'named' : '');
        bar.style.gridArea = `${processes.indexOf(process) + 1} / ${columns.get(invoked)} / auto / ${end}`;
        bar.title = `line ${line}`;
    }
    return grid;
}

/** Those that the verdict names, or else the last witness, with as many before them as fit. */
function revealWitnesses(timeline: HTMLElement): void {
    const [named, all] = ['.named', '.witness span'].map((selector) => [
        ...timeline.querySelectorAll<HTMLElement>(selector),
    ]);
    const ends = (named.length ? named : all).map(
        (words) => words.parentElement!.offsetLeft + words.offsetWidth,
    );

    timeline.scrollLeft = Math.max(0, ...ends) - 0.85 * timeline.clientWidth;
}

for (const { file, verdict, detail, notes, timeline } of pageData<CheckedHistory[]>()) {
    const section = add(element('histories'), 'section');

    add(section, 'h1', `${verdictMark(verdict)} ${file}`, verdict);
    add(section, 'p', detail);
    for (const note of notes) add(section, 'p', note, 'detail');
    if (!timeline.length) continue;
    revealWitnesses(addTimeline(section, timeline, detail));
    if (verdict === 'violated')
        add(
            section,
            'p',
            'Time runs to the right. The red operations cannot be ordered, whatever the others did.',
            'detail',
        );
}
