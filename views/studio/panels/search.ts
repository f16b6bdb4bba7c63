/* Searching the schedules, and playing the one that is found. */
import { element, setText } from '../../page/common/dom.ts';
import { Memo } from '../../page/common/memo.ts';
import { showCount, showTime } from '../../page/common/words.ts';
import type { PageData } from '../../page/model/data.ts';
import { type Command, requestOf, withOptions } from '../core/command.ts';
import type { Option, Outcome, Progress } from '../core/protocol.ts';
import { Lane } from '../core/server.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { addOptions, offer } from './fields.ts';

const GOALS = ['property', 'find', 'maximize'];

/** Each is an option and its value, and the words for them. */
function goalsFor({ verdicts = {}, facts = {} }: Partial<Outcome> = {}): [string, string][] {
    const named = (type: string) => Object.keys(facts).filter((name) => typeof facts[name] === type);

    return [
        ['', 'any violation'],
        /* A search has no time. */
        ...Object.keys(verdicts)
            .filter((name) => name !== 'time-bound')
            .map((name): [string, string] => [`property ${name}`, `a violation of ${name}`]),
        ...named('boolean').flatMap((name) =>
            [false, true].map((value): [string, string] => [
                `find ${name}=${value}`,
                `a run with ${name}=${value}`,
            ]),
        ),
        ...['messages', ...named('number')].map((name): [string, string] => [
            `maximize ${name}`,
            name === 'messages' ? 'the most messages' : `the largest ${name}`,
        ]),
    ];
}

function goalOf({ options }: Command): string {
    return options.findLast(([name]) => GOALS.includes(name))?.join(' ') ?? '';
}

export class SearchPanel implements Panel {
    private readonly lane = new Lane();
    private readonly preparing = new Lane();
    private readonly goal = element<HTMLSelectElement>('goal');
    private readonly offered = new Memo<void>();
    private readonly showOptions: () => void;
    private isRunning = false;

    constructor(private readonly bench: Workbench) {
        this.showOptions = addOptions(
            element('search-options'),
            bench,
            ['crashes', 'restarts', 'timeout'],
            'search',
        );
        this.goal.onchange = () => {
            const [, ...option] = this.goal.value.match(/^(\S+) (.*)$/) ?? [];

            bench.edit(
                withOptions(bench.command, [
                    ...bench.command.options.filter(([name]) => !GOALS.includes(name)),
                    ...(option.length ? [option as Option] : []),
                ]),
            );
        };
        element('search-start').onclick = () => (this.isRunning ? this.stop() : this.start());
    }

    private show(isRunning: boolean, words: string): void {
        this.isRunning = isRunning;
        setText(element('search-start'), isRunning ? 'Stop' : 'Search');
        setText(element('finding'), words);
    }

    private stop(): void {
        this.lane.cancel();
        this.show(false, `Stopped, with nothing proved. ${element('finding').textContent}`);
    }

    private async start(): Promise<void> {
        const { bench } = this;
        const count = ({ progress }: Progress) =>
            progress &&
            this.show(
                true,
                `${showCount(progress.schedules, 'schedule')} and ${showCount(progress.states, 'state')} in ${showTime(progress.ms)}`,
            );

        this.show(true, 'Searching…');

        const {
            cancelled,
            choices,
            report = '',
            error,
            command,
        } = await this.lane.ask('search', requestOf({ ...bench.command, choices: undefined }), count);

        if (cancelled) return;
        if (choices) {
            await bench.edit({ ...bench.command, choices }, 0);
            if (!bench.player.isPlaying) bench.player.toggle();
        }
        /* The numbered steps of the report are what the pictures show. */
        this.show(
            false,
            error ??
                `${report.replace(/^ +(\d+|…) .*\n/gm, '').replace(/\n{3,}/g, '\n\n')}${choices ? `\nThe search was:\n${command}` : ''}`,
        );
    }

    /** Until something is found there is no run to show, and the command is that of the search. */
    private async prepare(data: PageData): Promise<void> {
        const network = { ...data, events: [], end: null, omitted: 0, finalStates: null };

        this.bench.present({ network });

        const answer = await this.preparing.ask('search', { ...requestOf(this.bench.command), dry: true });

        if (!answer.cancelled) this.bench.present({ ...answer, network });
    }

    interrupt(): void {
        this.preparing.cancel();
        this.lane.cancel();
        this.show(false, '');
    }

    showAnswer(): void {
        const { answer, command } = this.bench;
        const goals = goalsFor(answer.outcome);
        const goal = goalOf(command);

        if (!goals.some(([value]) => value === goal)) goals.push([goal, goal]);
        this.showOptions();
        this.offered.of([JSON.stringify(goals)], () => offer(this.goal, goals));
        this.goal.value = goal;
        if (command.mode === 'search' && !command.choices && answer.data) this.prepare(answer.data);
    }
}
