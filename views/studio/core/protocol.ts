/* What the server answers, as docs/studio-protocol.md describes it. */
import type { Verdict } from '../../page/common/words.ts';
import type { Fields, LinkData, PageData, TraceEvent } from '../../page/model/data.ts';

export type Option = [name: string, value: string];

export interface Setting {
    name: string;
    values: string;
    default: string | null;
    help: string;
    type: string;
    labels?: string[];
}

export interface Algorithm {
    name: string;
    family?: string;
    summary: string;
    idea: string;
    model: string;
    sample: string;
    settings: Setting[];
    experiments: { story: string; violates: string | null; options: Option[] }[];
}

export interface OptionEntry {
    name: string;
    value: string | null;
    help: string;
    repeatable: boolean;
    for: 'all' | 'real' | 'choose' | 'search';
    choices?: string[];
}

export interface Catalogue {
    algorithms: Algorithm[];
    files: string[];
    options: OptionEntry[];
    generators: { name: string; arguments: string; parameters: string[] }[];
    offers: { real: boolean; namespaces: boolean };
    start: { algorithm: string; options: Option[] };
}

export interface Outcome {
    messages: number;
    facts: Fields;
    verdicts: Record<string, Verdict>;
    nodes: Record<string, Fields>;
}

export interface NextStep {
    choice: string;
    kind: 'deliver' | 'duplicate' | 'lose' | 'timer' | 'crash' | 'restart' | 'fault' | 'wait';
    id?: number;
    type?: string;
    from?: string;
    to?: string;
    node?: string;
    timer?: string;
    text?: string;
}

export interface TakenStep {
    choice: string;
    implied?: boolean;
    step: number;
    draws?: { value: number; others: { value: number; choice: string }[] }[];
}

/** The last line of an answer. Which members it has depends on the request. */
export interface Answer {
    status: number;
    command?: string;
    remarks?: string;
    error?: string;
    cancelled?: boolean;
    data?: PageData;
    network?: PageData;
    outcome?: Outcome;
    outcomes?: (Partial<Outcome> & { value: string })[];
    report?: string;
    algorithm?: Algorithm;
    end?: PageData['end'];
    links?: (LinkData & { measured_ms: number | null; back_measured_ms?: number | null })[];
    next?: NextStep[];
    taken?: TakenStep[];
    choices?: string[];
    html?: string;
    version?: unknown;
}

/** A line before it. */
export interface Progress {
    command?: string;
    remarks?: string;
    data?: PageData;
    t?: number;
    events?: TraceEvent[];
    progress?: { states: number; schedules: number; ms: number };
}
