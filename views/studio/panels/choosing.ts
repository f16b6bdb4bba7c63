/* Being the network: the user chooses each next step. */
import { add, addButton, element, emptied, setText } from '../../page/common/dom.ts';
import type { Tool } from '../../page/graph/view.ts';
import { isOver, type View } from '../../page/model/view.ts';
import type { NextStep, TakenStep } from '../core/protocol.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { addFields, optionField } from './fields.ts';

function tell({ kind, id, type, from, to, node, timer, text }: NextStep, { run, looker }: View): string {
    const message = `${looker.values.typed(type ?? '', run.message(id ?? 0)?.body)} ${from}→${to}`;

    return {
        deliver: `Deliver ${message}`,
        lose: `Lose ${message}`,
        duplicate: `Deliver ${message}, and leave a copy`,
        timer: `Fire ${node}'s timer ${timer}`,
        crash: `Crash ${node}`,
        restart: `Restart ${node}`,
        fault: `Let happen: ${text}`,
        wait: 'Let time pass',
    }[kind];
}

export class ChoosingPanel implements Panel {
    private readonly showOptions: () => void;

    /** A click on a message that can come next delivers it. */
    readonly tool: Tool = {
        click: ({ traveller }) => {
            const { command, answer, view } = this.bench;
            const next =
                command.mode === 'choose' &&
                isOver(view) &&
                traveller?.kind === 'message' &&
                answer.next?.find(({ kind, id }) => kind === 'deliver' && id === traveller.id);

            if (next) this.goOn(Infinity, next.choice);
            return !!next;
        },
    };

    constructor(private readonly bench: Workbench) {
        const budgets = bench.catalogue.options.filter((option) => option.for === 'choose').map(optionField);

        /* What was chosen so far stays possible, unless it has more crashes than are now allowed. */
        this.showOptions = addFields(
            element('choose-options'),
            bench,
            budgets.map((budget) => ({
                ...budget,
                write: (command, value) => ({ ...budget.write(command, value), choices: command.choices }),
            })),
        );
        element('fork').onclick = () => this.goOn(this.takenSoFar(bench.view));
    }

    private get taken(): TakenStep[] {
        return this.bench.answer.taken ?? [];
    }

    /** Keeps the first `count` choices, and adds another. The nodes start by themselves, so their starts are listed only if one of them was chosen. */
    private goOn(count: number, ...next: string[]): void {
        const steps: Pick<TakenStep, 'choice' | 'implied'>[] = [
            ...this.taken.slice(0, count),
            ...next.map((choice) => ({ choice })),
        ];
        const starts = steps.filter(({ choice }) => choice.startsWith('start '));
        const listed = starts.every(({ implied }) => implied)
            ? steps.filter((step) => !starts.includes(step))
            : steps;

        if (!this.bench.isBusy)
            this.bench.edit(
                { ...this.bench.command, mode: 'choose', choices: listed.map(({ choice }) => choice) },
                Infinity,
            );
    }

    /** How many of the choices lie before the moment that is shown. */
    private takenSoFar({ run, moment }: View): number {
        const steps = run.steps.slice(0, moment.taken);
        const numbered = steps.filter(({ cause }) => 'step' in cause).length;
        const unnumbered = steps.length - 1 - steps.findLastIndex(({ cause }) => 'step' in cause);
        const before = this.taken.filter(({ step }) => step < numbered).length;

        return Math.min(
            before + Number(numbered > 0) + unnumbered,
            this.taken.filter(({ step }) => step <= numbered).length,
        );
    }

    private listTaken(): void {
        const list = emptied('taken');

        this.taken.forEach(({ choice, implied, draws = [] }, index) => {
            if (implied && !draws.length) return;
            const item = add(list, 'li', `${choice} `);

            if (!implied)
                Object.assign(
                    addButton(item, '↶', () => this.goOn(index)),
                    { title: 'Go back to before this', ariaLabel: `Go back to before ${choice}` },
                );
            for (const other of draws.flatMap(({ others }) => others))
                addButton(item, `draw ${other.value} instead`, () => this.goOn(index, other.choice));
        });
    }

    showAnswer(): void {
        const { answer, view, command } = this.bench;
        const hadFocus = element('next').contains(document.activeElement);
        const list = emptied('next');

        this.showOptions();
        this.listTaken();
        for (const next of answer.next ?? [])
            addButton(list, tell(next, view), () => this.goOn(Infinity, next.choice));
        setText(
            element('next-title'),
            answer.next?.length
                ? 'What happens next? Or click a message.'
                : answer.next
                  ? 'The run is at rest.'
                  : '',
        );
        if (hadFocus) list.querySelector('button')?.focus();
        if (command.mode === 'choose' && answer.taken?.some(({ implied }) => !implied))
            this.bench.player.show({ step: view.run.steps.at(-1) });
    }

    showView(view: View): void {
        element('fork').hidden = isOver(view);
        element('next').hidden = element('next-title').hidden = !isOver(view);
    }
}
