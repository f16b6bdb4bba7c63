/* Nodes, links and faults, as options spell them. */
import { type Command, valuesOf, withValues } from './command.ts';

export type Ends = [string, string];

const NAME = /"(?:[^"]|"")*"|[^\s",/:-]+/g;

export function quoted(name: string): string {
    return /^[\p{L}\p{N}_]+$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

function namesIn(text: string): string[] {
    return (text.match(NAME) ?? []).map((name) =>
        name[0] === '"' ? name.slice(1, -1).replaceAll('""', '"') : name,
    );
}

export function spellLink(ends: Ends): string {
    return ends.map(quoted).join('-');
}

function splitLink(spec: string): { ends: string[]; settings: string[] } {
    const colon = spec.lastIndexOf(':');

    return { ends: namesIn(spec.slice(0, colon)), settings: spec.slice(colon + 1).split(/\s*,\s*/) };
}

export function isOfLink(spec: string, [a, b]: Ends, directed: boolean): boolean {
    const [from, to] = splitLink(spec).ends;

    return (from === a && to === b) || (!directed && from === b && to === a);
}

/** Of a directed graph's two links between the same nodes, it sets only this one. */
export function spellSetting(ends: Ends, directed: boolean, name: string, value: string): string {
    return `${spellLink(ends)}:${name}=${value}${directed ? ',oneway' : ''}`;
}

/** Without a value, the link goes back to what the other options give it. */
export function withLinkSetting(
    command: Command,
    ends: Ends,
    directed: boolean,
    name: string,
    value: string,
): Command {
    const others = valuesOf(command, 'link').flatMap((spec) => {
        const kept = splitLink(spec).settings.filter((setting) => !setting.startsWith(`${name}=`));

        if (!isOfLink(spec, ends, directed) || (directed && !kept.includes('oneway'))) return spec;
        return kept.some((setting) => setting !== 'oneway')
            ? spec.slice(0, spec.lastIndexOf(':') + 1) + kept.join()
            : [];
    });

    return withValues(
        command,
        'link',
        value ? [...others, spellSetting(ends, directed, name, value)] : others,
    );
}

export function splitFault(fault: string): { when: string; kind: string; rest: string } {
    const [, when = '', kind = '', rest = ''] =
        fault.match(/^\s*(round\s+\S+|\S+(?:\s+[mµu]?s\b)?)\s+(\S+)\s*(.*)$/) ?? [];

    return { when, kind, rest };
}

/** The nodes that an option's value speaks of. */
export function nodesOf(option: string, value: string): string[] {
    if (option === 'link') return splitLink(value).ends;
    if (option !== 'at')
        return ['root', 'byzantine', 'clock'].includes(option) ? namesIn(value).slice(0, 1) : [];
    const { kind, rest } = splitFault(value);

    return namesIn(rest).slice(
        0,
        kind === 'partition' ? Infinity : ['crash', 'restart', 'pause', 'resume'].includes(kind) ? 1 : 2,
    );
}

/** The first round time that is not before this one. */
export function roundedUp(ms: number): number {
    return ms < 10 ? Math.ceil(ms * 10) / 10 : Math.ceil(ms);
}
