/* The values of states, messages and notes, in words. */
import { showNumber, showTime } from '../common/words.ts';
import type { Fields, Value } from './data.ts';

const [LONGEST_NAMED, LONGEST_BARE] = [22, 32];

/** A duration's name ends in its unit, which its value then shows. */
export function nameOf(field: string): string {
    return field.replace(/_ms$/, '');
}

/** A struct's fields, with those of the structs within it in their place. */
export function leavesOf(fields: Fields): [string, Value | undefined][] {
    return Object.entries(fields).flatMap(([name, value]) =>
        isStruct(value) ? leavesOf(value) : [[name, value]],
    );
}

export function isStruct(value: Value | undefined): value is Fields {
    return !!value && typeof value === 'object' && !Array.isArray(value);
}

export class Values {
    /** `scales` has a divisor for each fixed-point field. */
    constructor(private readonly scales: Record<string, number> = {}) {}

    show(field: string, value: Value | undefined): string {
        if (value === null || value === undefined) return 'none';
        if (typeof value === 'number')
            return field.endsWith('_ms')
                ? showTime(value)
                : showNumber(value / (Object.hasOwn(this.scales, field) ? this.scales[field] : 1));
        if (Array.isArray(value))
            return `[${value.map((item) => this.show(field, item)).join(value.every((item) => typeof item === 'number') ? ',' : ', ')}]`;
        if (typeof value === 'object') return `(${this.all(value)})`;
        return value === '' ? '""' : `${value}`;
    }

    named(field: string, value: Value | undefined): string {
        return `${nameOf(field)} ${this.show(field, value)}`;
    }

    /** "stamp 1, uid 2". An empty text is left out, and a lone struct stands for the whole. */
    all(fields: Fields = {}): string {
        const entries = Object.entries(fields).filter(([, value]) => value !== '');
        const lone = entries.length === 1 && entries[0][1];

        if (isStruct(lone)) return this.all(lone);
        return entries.map(([field, value]) => this.named(field, value)).join(', ');
    }

    /** "write k0 1". */
    private bare(fields: Fields = {}): string {
        const values = Object.entries(fields)
            .filter(([, value]) => value !== '' && value !== null)
            .map(([field, value]) => this.show(field, value));

        return values.join(values.some((value) => value.includes(' ')) ? ', ' : ' ');
    }

    /** For a label: with the fields' names if that is short, else with their values, or else the type alone. */
    brief(type: string, body?: Fields): string {
        const [named, bare] = [this.typed(type, body), `${type} ${this.bare(body)}`.trim()];

        return named.length <= LONGEST_NAMED && !(body && type in body)
            ? named
            : bare.length <= LONGEST_BARE
              ? bare
              : type;
    }

    /** "request (stamp 1)", or the type alone. */
    typed(type: string, body?: Fields): string {
        const fields = this.all(body);

        return fields ? `${type} (${fields})` : type;
    }
}
