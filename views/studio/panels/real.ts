/* A run in namespaces: shown as it goes, and then set beside the simulated one. */
import { add, element, emptied, setText } from '../../page/common/dom.ts';
import { showCount, showTime, verdictMark } from '../../page/common/words.ts';
import type { PageData } from '../../page/model/data.ts';
import type { Values } from '../../page/model/values.ts';
import { requestOf } from '../core/command.ts';
import type { Answer, Progress } from '../core/protocol.ts';
import { Lane } from '../core/server.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { addOptions } from './fields.ts';

type Row = [name: string, left: string, right: string];

function addTable(parent: Element, heads: Row, rows: Row[], marksDifferences: boolean): void {
    const table = add(parent, 'table');

    for (const row of [heads, ...rows]) {
        const line = add(
            table,
            'tr',
            '',
            marksDifferences && row !== heads && row[1] !== row[2] ? 'differs' : '',
        );

        for (const cell of row) add(line, row === heads ? 'th' : 'td', cell);
    }
}

/** All verdicts and facts, and the nodes that end differently. */
function outcomeRows(answers: Answer[], values: Values): Row[] {
    const row = (name: string, cell: (answer: Answer) => string): Row => [
        name,
        cell(answers[0]),
        cell(answers[1]),
    ];
    const namesIn = (part: 'verdicts' | 'facts' | 'nodes') => [
        ...new Set(answers.flatMap(({ outcome }) => Object.keys(outcome![part]))),
    ];

    return [
        row('messages', ({ outcome }) => `${outcome!.messages}`),
        ...namesIn('facts').map((name) =>
            row(name.replaceAll('_', ' '), ({ outcome }) => values.show(name, outcome!.facts[name])),
        ),
        ...namesIn('verdicts').map((name) =>
            row(name, ({ outcome }) =>
                name in outcome!.verdicts ? verdictMark(outcome!.verdicts[name]) : 'not checked',
            ),
        ),
        ...namesIn('nodes')
            .map((name) => row(`node ${name}`, ({ outcome }) => values.all(outcome!.nodes[name])))
            .filter(([, left, right]) => left !== right),
    ];
}

function linkRows({ links = [], data }: Answer): Row[] {
    const row = (name: string, set: number, measured?: number | null): Row => [
        name,
        showTime(set),
        typeof measured === 'number' ? showTime(measured) : 'unused',
    ];

    return links.flatMap(({ a, b, delay_ms, measured_ms, back_delay_ms, back_measured_ms }) =>
        back_delay_ms === undefined
            ? [row(`${a}${data?.header.topology.directed ? '→' : '-'}${b}`, delay_ms, measured_ms)]
            : [row(`${a}→${b}`, delay_ms, measured_ms), row(`${b}→${a}`, back_delay_ms, back_measured_ms)],
    );
}

export class RealPanel implements Panel {
    private readonly lane = new Lane();
    private readonly showOptions: () => void;
    private isRunning = false;
    private frame = 0;

    constructor(private readonly bench: Workbench) {
        this.showOptions = addOptions(element('real-options'), bench, ['net', 'shaper']);
        element('real-start').onclick = () => (this.isRunning ? bench.follow(bench.command) : this.start());
    }

    private setRunning(isRunning: boolean): void {
        this.isRunning = isRunning;
        cancelAnimationFrame(this.frame);
        setText(element('real-start'), isRunning ? 'Stop' : 'Run');
    }

    async start(): Promise<void> {
        const { bench } = this;
        const simulated = bench.answer;
        let begun: Progress & { data?: PageData } = {};
        const show = (line: Progress) => {
            if (line.data)
                begun = {
                    ...line,
                    data: { ...line.data, layout: simulated.data?.layout ?? line.data.layout },
                };
            for (const event of line.events ?? []) begun.data!.events.push(event);
            cancelAnimationFrame(this.frame);
            this.frame = requestAnimationFrame(() =>
                bench.present(
                    { ...begun, data: { ...begun.data!, end: { event: 'end', t: line.t ?? 0 } } },
                    Infinity,
                ),
            );
        };

        this.interrupt();
        this.setRunning(true);
        bench.player.pause();

        const answer = await this.lane.ask('real', requestOf(bench.command), show);
        if (answer.cancelled) return;
        const real = { ...answer, data: begun.data && { ...begun.data, end: answer.end ?? null } };

        this.setRunning(false);
        bench.present(real, Infinity);
        if (real.outcome && simulated.outcome) this.compare(simulated, real);
    }

    private compare(simulated: Answer, real: Answer): void {
        const comparison = emptied('comparison');
        const rows = outcomeRows([simulated, real], this.bench.view.looker.values);
        const differs = rows.some(
            ([, left, right]) => left !== right && ![left, right].includes('not checked'),
        );
        const [simulatedMs, realMs] = [simulated, real].map(({ data }) =>
            showTime(data!.end!.result!.elapsed_ms),
        );
        const choice = add(comparison, 'div', '', 'row');

        for (const [words, answer] of Object.entries({ 'Show simulated': simulated, 'Show real': real })) {
            const label = add(choice, 'label');

            Object.assign(add(label, 'input'), {
                type: 'radio',
                name: 'shown',
                checked: answer === real,
                onchange: () => this.bench.present(answer),
            });
            add(label, 'span', words);
        }
        add(
            comparison,
            'p',
            `The real run ended ${differs ? 'differently' : 'as the simulated one did'}, after ${realMs} against ${simulatedMs}.`,
        );
        addTable(comparison, ['', 'simulated', 'real'], rows, true);
        if (real.end?.result?.wire.retransmissions)
            add(
                comparison,
                'p',
                `The real channel made ${showCount(real.end.result.wire.retransmissions, 'retransmission')}, which can change who wins a race.`,
            );
        addTable(
            comparison,
            [
                'link',
                this.bench.view.run.conditions.some(({ value }) => value.links.some(({ changed }) => changed))
                    ? 'delay at first'
                    : 'delay',
                'measured',
            ],
            linkRows(real),
            false,
        );
    }

    interrupt(): void {
        this.lane.cancel();
        this.setRunning(false);
        emptied('comparison');
    }

    showAnswer(): void {
        this.showOptions();
    }
}
