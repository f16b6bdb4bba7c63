/* The studio's whole state: a command, which every gesture turns into another. */
import type { Option } from './protocol.ts';

export const MODES = ['simulate', 'real', 'choose', 'search'] as const;

export interface Command {
    readonly algorithm: string;
    readonly options: Option[];
    readonly mode: (typeof MODES)[number];
    /** The schedule, where one is chosen. */
    readonly choices?: string[];
    readonly file?: { name: string; base64: string };
    /** Of a drawn network's nodes, in their order. */
    readonly places?: [number, number][];
}

export function valuesOf({ options }: Command, name: string): string[] {
    return options.filter((option) => option[0] === name).map((option) => option[1]);
}

export function valueOf(command: Command, name: string): string | undefined {
    return valuesOf(command, name).at(-1);
}

/** A schedule belongs to the options that it was chosen under, so it begins anew. */
export function withOptions(command: Command, options: Option[]): Command {
    return { ...command, options, choices: command.mode === 'choose' ? [] : undefined };
}

/** These values take the place of all that the option had. */
export function withValues(command: Command, name: string, values: string[]): Command {
    const place = command.options.findIndex((option) => option[0] === name);
    const others = command.options.filter((option) => option[0] !== name);

    others.splice(place < 0 ? others.length : place, 0, ...values.map((value): Option => [name, value]));
    return withOptions(command, others);
}

/** An empty value takes the option away. */
export function withValue(command: Command, name: string, value: string): Command {
    return withValues(command, name, value ? [value] : []);
}

export function settingOf(command: Command, name: string): string {
    return (
        valuesOf(command, 'set')
            .findLast((setting) => setting.startsWith(`${name}=`))
            ?.slice(name.length + 1) ?? ''
    );
}

export function withSetting(command: Command, name: string, value: string): Command {
    const others = valuesOf(command, 'set').filter((setting) => !setting.startsWith(`${name}=`));

    return withValues(command, 'set', value ? [...others, `${name}=${value}`] : others);
}

export function withFaults(command: Command, ...faults: string[]): Command {
    return withValues(command, 'at', [...valuesOf(command, 'at'), ...faults]);
}

/** Whether an option belongs to one network: it names nodes, lists a value for each, or reads the file. */
export function isBound([name, value]: Option): boolean {
    if (name === 'uids') return value.includes(',');
    if (name === 'delay') return ['distance', 'weight'].includes(value);
    return ['topology', 'read-as', 'link', 'at', 'root', 'byzantine', 'clock', 'inputs'].includes(name);
}

/** A general delay would beat a file's own, so that goes too. */
export function withTopology(command: Command, topology: string, file?: Command['file']): Command {
    const kept = command.options.filter((option) => !isBound(option) && !(file && option[0] === 'delay'));

    return { ...withOptions(command, [['topology', topology], ...kept]), file, places: undefined };
}

export function requestOf({ algorithm, options, file, choices }: Command): object {
    return { algorithm, options, file, choices };
}
