/* The command, kept in the address. The browser's history is then the list of what can be undone. */
import { type Command, MODES } from './command.ts';

const OWN_KEYS = ['algorithm', 'mode', 'choices', 'places', 'file', 'content'];

export function addressOf({ algorithm, options, mode, choices, file, places }: Command): string {
    const own = {
        mode: mode === 'simulate' ? undefined : mode,
        choices: choices?.join('\n'),
        places: places?.join(';'),
        file: file?.name,
        content: file?.base64,
    };
    const pairs = [['algorithm', algorithm], ...options, ...Object.entries(own)].filter(
        (pair): pair is [string, string] => pair[1] !== undefined,
    );

    /* These need no escape after the #, and the address stays readable. */
    return `#${`${new URLSearchParams(pairs)}`.replace(/%(3A|2C|2F|3B|3D)/g, (escape) => decodeURIComponent(escape))}`;
}

export function readAddress(): Command | undefined {
    const pairs = new URLSearchParams(location.hash.slice(1));
    const [algorithm, mode, choices, places, name, base64] = OWN_KEYS.map(
        (key) => pairs.get(key) ?? undefined,
    );

    if (!algorithm) return undefined;
    return {
        algorithm,
        options: [...pairs].filter(([key]) => !OWN_KEYS.includes(key)),
        mode: MODES.find((known) => known === mode) ?? 'simulate',
        choices: choices?.split('\n').filter(Boolean) ?? (mode === 'choose' ? [] : undefined),
        file: name && base64 ? { name, base64 } : undefined,
        places: places
            ?.split(';')
            .map((place) => place.split(',').map(Number))
            .map(([x, y]) => [x || 0, y || 0]),
    };
}

function editsMade(): number {
    return history.state ?? 0;
}

export function writeAddress(command: Command, { replace = false } = {}): void {
    if (history.state === null) sessionStorage.removeItem('edits');
    if (addressOf(command) === location.hash && !replace) return;
    if (replace) return history.replaceState(editsMade(), '', addressOf(command));
    history.pushState(editsMade() + 1, '', addressOf(command));
    sessionStorage.setItem('edits', `${editsMade()}`);
}

export function canUndo(): boolean {
    return editsMade() > 0;
}

export function canRedo(): boolean {
    return editsMade() < Number(sessionStorage.getItem('edits'));
}
