/* What came of the run: its headline, the properties and the report. */
import { add, addButton, element, emptied, setText } from '../common/dom.ts';
import { showCount, verdictMark } from '../common/words.ts';
import type { PageData, Property } from '../model/data.ts';

/** Of a line whose sentence goes on in the next. views/figure/headline.c follows the same rules. */
const SHORTEST_WRAPPED = 60;

/** The lines of trees and tables have runs of spaces, or no full stop. */
function isProse(line: string): boolean {
    return /^\S+( \S+)+$/.test(line);
}

function isSentence(line: string): boolean {
    return isProse(line) && /[.!?]$/.test(line);
}

/** The report, with each sentence on one line. */
function linesOf({ end }: PageData): string[] {
    const lines: string[] = [];

    for (const line of end?.report ?? []) {
        const last = lines.at(-1) ?? '';
        const goesOn =
            last.length >= SHORTEST_WRAPPED && isProse(last) && !isSentence(last) && isProse(`… ${line}`);

        lines.push(goesOn ? `${lines.pop()} ${line}` : line);
    }
    return lines;
}

function noticeFor({ layout, omitted, events, end, nodeLimit, linkLimit }: PageData): string {
    if (!layout)
        return `This page only summarises the run: it draws up to ${showCount(nodeLimit, 'node')} and ${showCount(linkLimit, 'link')}.`;
    if (omitted)
        return `This page plays the first ${showCount(events.length, 'event')}, and summarises the other ${omitted.toLocaleString('en')}: its last moment shows the final states.`;
    if (!end) return 'The trace is cut off: this is the run up to that point.';
    return end.event === 'failure' ? `The run failed: ${end.text}` : '';
}

export function showNotice(text: string): void {
    setText(element('notice'), text);
    element('notice').hidden = !text;
}

function showHeadline(data: PageData): void {
    const { header, end } = data;
    const where = header.explored
        ? 'a chosen schedule'
        : header.net === 'sim'
          ? 'simulated'
          : `${header.net}, ${header.shaper} shaper`;
    const violated = end?.result?.properties.find(({ verdict }) => verdict === 'violated');
    const headline = emptied('headline');

    setText(element('title'), header.title);
    setText(element('subtitle'), [where, `${header.channel} channel`, `seed ${header.seed}`].join(' · '));
    if (violated) add(headline, 'span', `✗ ${violated.name}: ${violated.detail}. `, 'violated');
    /* A schedule that is still being chosen has no outcome yet. */
    if (!(header.explored && end?.result?.stopped))
        add(headline, 'span', linesOf(data).find(isSentence) ?? '');
}

function showProperties({ end, layout }: PageData, point: (property: Property) => void): void {
    const list = emptied('properties');
    const { properties = [], broken_assumptions = [] } = end?.result ?? {};

    for (const property of properties.toSorted(
        (a, b) => Number(b.verdict === 'violated') - Number(a.verdict === 'violated'),
    )) {
        const item = add(list, 'li');

        add(item, 'strong', `${verdictMark(property.verdict)} ${property.name}`, property.verdict);
        if (property.verdict === 'violated' && layout) addButton(item, 'Show where', () => point(property));
        add(item, 'span', property.detail, 'detail');
    }
    for (const assumption of broken_assumptions)
        add(list, 'li', `Assumption broken: ${assumption}`, 'undecided');
    element('properties-title').hidden = !list.children.length;
}

/** Sentences wrap. Trees and tables keep their lines, and scroll. */
function showReport(data: PageData): void {
    const report = emptied('report');
    let block: HTMLElement | undefined;

    for (const line of linesOf(data)) {
        if (isSentence(line)) add(report, 'p', line);
        block =
            !line || isSentence(line)
                ? undefined
                : (block ?? Object.assign(add(report, 'pre'), { tabIndex: 0 }));
        if (block) add(block, 'span', `${line}\n`);
    }
    if (!report.children.length) add(report, 'p', 'This run has no report.', 'detail');
}

/** `point` shows the witnesses of a violated property. */
export function showOutcome(data: PageData, point: (property: Property) => void): void {
    showHeadline(data);
    showNotice(noticeFor(data));
    showProperties(data, point);
    showReport(data);
}
