/* A labelled control that shows one value of the command, and edits it. */
import { add } from '../../page/common/dom.ts';
import { type Command, valueOf, valuesOf, withValue, withValues } from '../core/command.ts';
import type { OptionEntry } from '../core/protocol.ts';
import type { Workbench } from '../core/workbench.ts';

export interface Field {
    id: string;
    name: string;
    help: string;
    kind?: 'number' | 'lines' | 'flag';
    /** What holds while it is empty. */
    placeholder?: string;
    choices?: string[];
    read(command: Command): string;
    write(command: Command, value: string): Command;
    /** Takes the place of writing it, where that needs the server. */
    apply?(value: string): void;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export function offer(select: HTMLSelectElement, choices: [value: string, words: string][]): void {
    select.replaceChildren();
    for (const [value, words] of choices) add(select, 'option', words).value = value;
}

function addControl(label: Element, { kind, choices, placeholder = '' }: Field): Control {
    if (kind === 'lines')
        return Object.assign(add(label, 'textarea'), { placeholder, rows: 2, spellcheck: false });
    if (kind === 'flag') return Object.assign(add(label, 'input'), { type: 'checkbox' });
    if (!choices)
        return Object.assign(add(label, 'input'), { type: kind ?? 'text', placeholder, spellcheck: false });
    const select = add(label, 'select');

    offer(select, [
        ['', placeholder ? `default (${placeholder})` : 'default'],
        ...choices.map((choice): [string, string] => [choice, choice]),
    ]);
    return select;
}

/** Returns what brings the controls up to date. Words that are still being typed are left alone. */
export function addFields(parent: Element, bench: Workbench, fields: Field[]): () => void {
    const shows = fields.map((field) => {
        const label = Object.assign(add(parent, 'label', '', 'field'), { title: field.help });

        add(label, 'span', field.name);

        const control = Object.assign(addControl(label, field), { id: field.id });
        const flag = field.kind === 'flag' && (control as HTMLInputElement);
        let shown: string | undefined;

        control.onchange = () => {
            shown = flag ? (flag.checked ? 'yes' : '') : control.value.trim();
            if (field.apply) field.apply(shown);
            else bench.edit(field.write(bench.command, shown));
        };
        return () => {
            if (shown === field.read(bench.command)) return;
            shown = field.read(bench.command);
            if (
                control instanceof HTMLSelectElement &&
                ![...control.options].some(({ value }) => value === shown)
            )
                add(control, 'option', shown);
            if (flag) flag.checked = !!shown;
            else control.value = shown;
        };
    });

    return () => shows.forEach((show) => show());
}

/** The control of an option, from the server's table. */
export function optionField({ name, value, help, repeatable, choices }: OptionEntry): Field {
    const field = { id: `option-${name}`, name, help };

    if (value === null)
        return {
            ...field,
            kind: 'flag',
            read: (command) => (valuesOf(command, name).length ? 'yes' : ''),
            write: (command, isOn) => withValues(command, name, isOn ? [''] : []),
        };
    if (repeatable)
        return {
            ...field,
            kind: 'lines',
            placeholder: `${value.replaceAll("'", '')}, one a line`,
            read: (command) => valuesOf(command, name).join('\n'),
            write: (command, lines) =>
                withValues(
                    command,
                    name,
                    lines.split('\n').filter((line) => line.trim()),
                ),
        };
    return {
        ...field,
        choices,
        kind: value === 'N' ? 'number' : undefined,
        placeholder:
            help.match(/default:? ([^,;]+)$/)?.[1] ??
            (choices ? '' : (help.match(/\bas (\d[\w%]+)/)?.[0] ?? help)),
        read: (command) => valueOf(command, name) ?? '',
        write: (command, text) => withValue(command, name, text),
    };
}

/** An option that stands in several places needs an id for each. */
export function addOptions(parent: Element, bench: Workbench, names: string[], place = 'option'): () => void {
    return addFields(
        parent,
        bench,
        names
            .flatMap((name) => bench.catalogue.options.filter((option) => option.name === name))
            .map((option) => ({ ...optionField(option), id: `${place}-${option.name}` })),
    );
}
