/* The clients and services of hosted programs. They are no nodes, so the trace tells of them in notes. */
import type { Fields, PageData } from './data.ts';
import type { Step } from './reader.ts';

/** The body of a note, as docs/hosting.md describes it. */
interface Remark {
    from?: string;
    to?: string;
    body: Fields;
    answer?: Fields;
    asked_ms?: number;
    latency_ms?: number;
}

/** What passed between a node and an outsider in one step. */
export interface Exchange extends Remark {
    kind: 'request' | 'reply' | 'service';
    /** of the diagram, below those of the nodes */
    row: number;
}

export interface Request {
    asked: number;
    /** Infinity without an answer */
    latency: number;
    outcome: 'ok' | 'error' | 'no answer';
    /** of the answer, or else of the asking */
    step: Step;
}

const CLIENT_TIMEOUT_MS = 5000;

export function isHosted({ header }: PageData): boolean {
    return !!header.source?.startsWith('exec:');
}

export class Outsiders {
    /** All clients share a row, and each service has its own. */
    readonly rows: string[] = [];
    readonly exchanges = new Map<Step, Exchange>();
    readonly requests: Request[];
    private readonly byId = new Map<unknown, Request>();

    constructor(data: PageData, steps: Step[]) {
        const last = steps.at(-1)?.t ?? 0;

        for (const step of isHosted(data) ? steps : [])
            for (const effect of step.effects)
                if (effect.event === 'note')
                    this.take(step, effect.type as Exchange['kind'], effect.body as unknown as Remark);
        /* Where the events break off, a request may have its answer among the others. */
        this.requests = [...this.byId.values()].filter(
            ({ asked, outcome }) =>
                outcome !== 'no answer' ||
                (data.end?.event === 'end' && !data.omitted) ||
                asked + CLIENT_TIMEOUT_MS < last,
        );
    }

    private take(step: Step, kind: Exchange['kind'], remark: Remark): void {
        const { to, body, asked_ms, latency_ms } = remark;
        const name = kind === 'service' ? to! : 'clients';

        if (!this.rows.includes(name)) this.rows.push(name);
        this.exchanges.set(step, { ...remark, kind, row: this.rows.indexOf(name) });
        if (kind === 'request')
            this.byId.set(body.msg_id, { asked: asked_ms!, latency: Infinity, outcome: 'no answer', step });
        if (kind === 'reply' && latency_ms !== undefined)
            this.byId.set(body.in_reply_to, {
                asked: this.byId.get(body.in_reply_to)?.asked ?? step.t - latency_ms,
                latency: latency_ms,
                outcome: body.type === 'error' ? 'error' : 'ok',
                step,
            });
    }
}
