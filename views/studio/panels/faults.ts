/* The buttons that make a fault at the present moment. */
import { add, element, emptied, setText } from '../../page/common/dom.ts';
import { disc, Sheet } from '../../page/drawing/svg.ts';
import type { Tool } from '../../page/graph/view.ts';

import type { View } from '../../page/model/view.ts';
import { withFaults } from '../core/command.ts';
import { whenOf } from '../core/moments.ts';
import { quoted, spellLink } from '../core/spelling.ts';
import type { Panel, Workbench } from '../core/workbench.ts';

interface Action {
    words: string;
    /** Nothing, while it cannot be done. */
    fault?: string;
}

function actionsIn({ run, moment, node, link }: View): Record<string, Action> {
    const { names } = run.network;
    const conditions = run.conditionsAt(moment);
    const isDown = node >= 0 && run.stateAt(node, moment).crashed;
    const isLinkDown = link && conditions.links[link.index].down;
    const isPaused = conditions.paused.includes(node);

    return {
        crash: {
            words: isDown ? 'Restart node' : 'Crash node',
            fault: node < 0 ? undefined : `${isDown ? 'restart' : 'crash'} ${quoted(names[node])}`,
        },
        pause: {
            words: isPaused ? 'Resume node' : 'Pause node',
            fault: node < 0 || isDown ? undefined : `${isPaused ? 'resume' : 'pause'} ${quoted(names[node])}`,
        },
        cut: {
            words: isLinkDown ? 'Mend link' : 'Cut link',
            fault: link && `${isLinkDown ? 'up' : 'down'} ${spellLink([names[link.a], names[link.b]])}`,
        },
        heal: { words: 'Heal', fault: conditions.sides && 'heal' },
    };
}

export class FaultPanel implements Panel {
    /** While the nodes of one side of a partition are being picked. */
    private boxes: HTMLInputElement[] = [];

    readonly tool: Tool = {
        click: ({ node }) => {
            this.boxes[node]?.click();
            return this.boxes.length > 0;
        },
        draw: ({ points, radii }) => {
            const sheet = new Sheet();

            for (const node of this.side)
                sheet.add(disc(points[node], radii[node] + 3), { stroke: 'gold', width: 3 });
            return `${sheet}`;
        },
    };

    constructor(private readonly bench: Workbench) {
        for (const id of Object.keys(actionsIn(bench.view)))
            element(id).onclick = () => this.make(actionsIn(bench.view)[id].fault!);
        element('partition').onclick = () => (this.boxes.length ? this.interrupt() : this.pickSide());
        element('part').onclick = () => {
            const names = bench.view.run.network.names.map(quoted);
            const { side } = this;

            this.make(
                `partition ${side.map((node) => names[node]).join()}/${names.filter((_, node) => !side.includes(node)).join()}`,
            );
        };
    }

    private get side(): number[] {
        return [...this.boxes.keys()].filter((node) => this.boxes[node].checked);
    }

    private make(fault: string): void {
        const { text, ms } = whenOf(this.bench.view);
        const isAtEnd = this.bench.view.moment.time >= this.bench.view.run.duration;

        this.bench.edit(
            withFaults(this.bench.command, `${text} ${fault}`),
            isAtEnd ? Infinity : (ms ?? Infinity),
        );
    }

    private pickSide(): void {
        const { player, view } = this.bench;
        const list = emptied('side');

        this.boxes = view.run.network.names.map((name, node) => {
            const label = add(list, 'label');
            const box = Object.assign(add(label, 'input'), {
                type: 'checkbox',
                checked: node === view.node,
                onchange: () => player.show({}),
            });

            add(label, 'span', name);
            return box;
        });
        player.choose({ moment: view.moment });
    }

    interrupt(): void {
        if (!this.boxes.length) return;
        this.boxes = [];
        this.bench.player.show({});
    }

    showView(view: View): void {
        for (const [id, { words, fault }] of Object.entries(actionsIn(view))) {
            setText(element(id), words);
            element<HTMLButtonElement>(id).disabled = !fault;
        }
        setText(element('faults-title'), `Make a fault ${whenOf(view).words}`);
        element('hint').hidden = view.node >= 0 || !!view.link;
        element('sides').hidden = !this.boxes.length;
        element('partition').ariaPressed = `${this.boxes.length > 0}`;
        element<HTMLButtonElement>('part').disabled = [0, this.boxes.length].includes(this.side.length);
    }
}
