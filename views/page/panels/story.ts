/* What is happening, in words, and the state of one node or link. */
import { add, element, emptied, setText } from '../common/dom.ts';
import { Memo } from '../common/memo.ts';
import { showCount, showTime } from '../common/words.ts';
import type { Value } from '../model/data.ts';
import type { Step } from '../model/reader.ts';
import { momentBefore } from '../model/run.ts';
import { type Telling, tellLink, tellStep, tellTraveller } from '../model/telling.ts';
import { isStruct, leavesOf, nameOf, type Values } from '../model/values.ts';
import { isOver, showsStep, type View } from '../model/view.ts';

const DETAILS_TOLD = 5;
const memos = { story: new Memo<void>(), state: new Memo<void>() };

function lastStep(view: View): Step | undefined {
    for (let index = view.moment.taken - 1; index >= 0; index--)
        if (showsStep(view, view.run.steps[index])) return view.run.steps[index];
    return undefined;
}

function tellPause(view: View): Telling {
    const { timed, duration, data } = view.run;
    const messages = data.end?.result && showCount(data.end.result.messages, 'message');

    if (!isOver(view))
        return {
            when: 'the start',
            what: 'Nothing has happened yet',
            details: ['Space plays the run, and → takes one step.'],
        };
    return {
        when: !timed && data.end?.result?.stopped ? 'so far' : 'the end',
        what: [timed && showTime(data.end?.t ?? duration), messages].filter(Boolean).join(' and '),
        details: [
            'Space plays the run, and ← → step through it.',
            'Choose a node, a message or a dot to see more.',
        ],
    };
}

function writeStory({ when, what, details }: Telling): void {
    const story = emptied('story');
    const told = details.length > DETAILS_TOLD + 1 ? DETAILS_TOLD : details.length;
    const addList = (parent: Element, lines: string[]) => {
        const list = add(parent, 'ul');

        for (const line of lines) add(list, 'li', line);
    };

    add(story, 'h2', when);
    add(story, 'strong', what);
    addList(story, details.slice(0, told));
    if (told === details.length) return;

    const more = add(story, 'details');

    add(more, 'summary', `and ${details.length - told} more`);
    addList(more, details.slice(told));
}

/** A list of structs, such as a log, has a line for each, if they have the same fields. */
function addStructs(table: Element, items: Value[], values: Values): boolean {
    const rows = items.filter(isStruct).map(leavesOf);
    const heads = rows.map((row) => row.map(([field]) => field).join());
    if (!rows.length || rows.length < items.length || heads.some((head) => head !== heads[0])) return false;
    const list = add(Object.assign(add(add(table, 'tr'), 'td', '', 'list'), { colSpan: 2 }), 'table');
    const head = add(list, 'tr');

    for (const [field] of rows[0]) add(head, 'th', nameOf(field));
    for (const row of rows) {
        const line = add(list, 'tr');

        for (const [field, value] of row) add(line, 'td', values.show(field, value));
    }
    return true;
}

/** What the step has just changed is marked. */
function writeState({ run, looker: { values }, moment }: View, node: number, step?: Step): void {
    const table = emptied('state');
    const before = run.stateAt(node, step?.node === node ? momentBefore(step) : moment);

    setText(element('state-title'), `Node ${run.network.names[node]}`);
    for (const [field, value] of Object.entries(run.stateAt(node, moment))) {
        if (field === 'name' || value === undefined) continue;
        const row = add(table, 'tr', '', value === before[field] ? '' : 'changed');

        add(row, 'th', `${nameOf(field)}${run.data.header.looks.stable?.includes(field) ? ' (stable)' : ''}`);
        add(
            row,
            'td',
            Array.isArray(value) && addStructs(table, value, values)
                ? showCount(value.length, 'item')
                : values.show(field, value),
        );
    }
}

/** A chosen node stays. Otherwise the state is that of whichever node took the step. */
export function showStory(view: View): void {
    const { run, moment, traveller, link, layers } = view;
    const step = view.step ?? (isOver(view) ? undefined : lastStep(view));
    const node = [view.node, step?.node ?? -1, run.network.root, 0].find((node) => node >= 0)!;

    element('facts').classList.toggle('inspecting', view.node >= 0 || !!link || (!!step && !view.property));
    memos.story.of([run, traveller ?? step ?? isOver(view), layers], () =>
        writeStory(
            traveller ? tellTraveller(view, traveller) : step ? tellStep(view, step) : tellPause(view),
        ),
    );
    memos.state.of([run, link, run.conditionsAt(moment), run.stateAt(node, moment), step], () => {
        if (!link) return writeState(view, node, step);
        setText(element('state-title'), `Link ${run.network.nameOf(link)}`);
        add(add(emptied('state'), 'tr'), 'td', tellLink(view, link).join(', '));
    });
}
