/* The planned faults: as marks on the time line that can be dragged, and as a list. */
import { add, addButton, element, emptied } from '../../page/common/dom.ts';
import { clamp } from '../../page/common/lists.ts';
import { Memo } from '../../page/common/memo.ts';
import type { Run } from '../../page/model/run.ts';
import type { View } from '../../page/model/view.ts';
import { type Command, valuesOf, withValues } from '../core/command.ts';
import { roundedUp, splitFault } from '../core/spelling.ts';
import type { Panel, Workbench } from '../core/workbench.ts';

const CLICK_SLACK = 3;

export class Timeline implements Panel {
    private readonly strip = Object.assign(add(element('track'), 'div', '', 'marks'), { id: 'fault-marks' });
    private readonly placed = new Memo<void>();
    private listed = '';
    private isDragging = false;

    constructor(private readonly bench: Workbench) {}

    private get faults(): string[] {
        return valuesOf(this.bench.command, 'at');
    }

    /** Without a text, the fault goes. */
    private replaced(index: number, text: string): Command {
        return withValues(
            this.bench.command,
            'at',
            this.faults.map((fault, i) => (i === index ? text : fault)).filter(Boolean),
        );
    }

    private moved(index: number, ms: number): Command {
        const { kind, rest } = splitFault(this.faults[index]);

        return this.replaced(index, `${roundedUp(Math.max(0, ms))}ms ${kind} ${rest}`.trim());
    }

    private timeOf(index: number): number {
        const { steps, duration } = this.bench.view.run;

        return (
            steps.find(({ cause }) => cause.event === 'fault' && cause.text === this.faults[index])?.t ??
            duration
        );
    }

    /** The run's length changes as the fault moves, so the scale is kept as it was at first. */
    private drag(mark: HTMLElement, index: number, press: PointerEvent): void {
        const { left, width } = this.strip.getBoundingClientRect();
        const { duration } = this.bench.view.run;
        const shareAt = ({ clientX }: PointerEvent) => clamp((clientX - left) / width, 0, 1.2);

        mark.setPointerCapture(press.pointerId);
        mark.onpointermove = (event) => {
            this.isDragging ||= Math.abs(event.clientX - press.clientX) > CLICK_SLACK;
            if (!this.isDragging) return;
            mark.style.left = `${100 * shareAt(event)}%`;
            this.bench.follow(this.moved(index, shareAt(event) * duration));
        };
        mark.onlostpointercapture = () => {
            if (this.isDragging) this.bench.edit(this.bench.command);
            else this.bench.player.seek(this.timeOf(index));
            this.isDragging = false;
            mark.onpointermove = mark.onlostpointercapture = null;
        };
    }

    private addMark(index: number): void {
        const mark = Object.assign(add(this.strip, 'b'), { role: 'slider', tabIndex: 0 });

        mark.onpointerdown = (event) => this.drag(mark, index, event);
        mark.onkeydown = ({ key }) => {
            const step = { ArrowLeft: -1, ArrowRight: 1 }[key];

            if (step)
                this.bench.edit(
                    this.moved(
                        index,
                        this.timeOf(index) + step * Math.ceil(this.bench.view.run.duration / 50),
                    ),
                );
            if (key === 'Delete' || key === 'Backspace') this.bench.edit(this.replaced(index, ''));
        };
    }

    private list(): void {
        const list = emptied('planned');

        this.faults.forEach((fault, index) => {
            const row = add(list, 'div', '', 'row');
            const text = Object.assign(add(row, 'input'), {
                type: 'text',
                value: fault,
                ariaLabel: 'A planned fault',
                spellcheck: false,
            });

            text.onchange = () => this.bench.edit(this.replaced(index, text.value.trim()));
            addButton(row, '×', () => this.bench.edit(this.replaced(index, ''))).ariaLabel =
                `Remove ${fault}`;
        });
        this.listed = this.faults.join('\n');
    }

    showView({ run }: View): void {
        this.placed.of([run, this.bench.answer], () => this.place(run));
    }

    private place(run: Run): void {
        const count = run.timed ? this.faults.length : 0;

        if (this.listed !== this.faults.join('\n')) this.list();
        if (this.isDragging) return;
        while (this.strip.children.length > count) this.strip.lastChild!.remove();
        while (this.strip.children.length < count) this.addMark(this.strip.children.length);
        this.strip.querySelectorAll('b').forEach((mark, index) => {
            mark.style.left = `${(100 * this.timeOf(index)) / run.duration}%`;
            mark.title = mark.ariaLabel = `${this.faults[index]}: drag it, or press Delete`;
            mark.ariaValueNow = `${this.timeOf(index)}`;
        });
    }
}
