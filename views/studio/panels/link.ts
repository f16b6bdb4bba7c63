/* The chosen link's sliders, with marks where the outcome changes. */
import { add, element, setText } from '../../page/common/dom.ts';
import { nearest } from '../../page/common/lists.ts';
import { Memo } from '../../page/common/memo.ts';
import type { LinkData } from '../../page/model/data.ts';
import { isOver, type View } from '../../page/model/view.ts';
import { type Command, requestOf, valuesOf, withValues } from '../core/command.ts';
import { Lane } from '../core/server.ts';
import { whenOf } from '../core/moments.ts';
import { type Ends, spellLink, spellSetting, withLinkSetting } from '../core/spelling.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { changesIn } from './changes.ts';

interface Scale {
    name: string;
    /** Of a number that is typed bare. */
    unit: string;
    stops: number[];
    spell(amount: number): string;
    of(link: LinkData): number;
}

interface Slider {
    scale: Scale;
    range: HTMLInputElement;
    text: HTMLInputElement;
    marks: HTMLElement;
}

function steps(first: number, last: number, step: number): number[] {
    return Array.from({ length: (last - first) / step + 1 }, (_, i) => first + i * step);
}

/** The simulator needs a number for a link that is too fast to matter. */
const FULL_RATE = 1e12;
const SCALES: Scale[] = [
    {
        name: 'delay',
        unit: 'ms',
        stops: [...steps(1, 50, 1), ...steps(55, 100, 5), ...steps(110, 300, 10), ...steps(350, 1000, 50)],
        spell: (ms) => `${ms}ms`,
        of: (link) => link.delay_ms,
    },
    {
        name: 'loss',
        unit: '%',
        stops: steps(0, 100, 5),
        spell: (percent) => `${percent}%`,
        of: ({ loss = 0 }) => +(100 * loss).toPrecision(6),
    },
    {
        name: 'rate',
        unit: 'kbit',
        stops: [...[1e3, 1e4, 1e5, 1e6, 1e7].flatMap((unit) => [unit, 2 * unit, 5 * unit]), 1e8, FULL_RATE],
        spell: (bps) =>
            bps < 1e6 ? `${bps / 1e3}kbit` : bps < 1e9 ? `${bps / 1e6}mbit` : `${bps / 1e9}gbit`,
        of: (link) => link.rate_bps || FULL_RATE,
    },
];

export class LinkPanel implements Panel {
    private readonly sliders = SCALES.map((scale) => this.addSlider(scale));
    private readonly later = element<HTMLInputElement>('link-later');
    private readonly lane = new Lane();
    private active = this.sliders[0];
    private marked = '';
    private readonly shown = new Memo<void>();
    /** While a hand is on a slider: the time from which its change holds, if not from the start. */
    private grip?: { when?: string };

    constructor(private readonly bench: Workbench) {
        this.later.onchange = () => bench.player.show({});
    }

    private addSlider(scale: Scale): Slider {
        const row = add(element('sliders'), 'div', '', 'slider');

        Object.assign(add(row, 'label', scale.name), { htmlFor: `slide-${scale.name}` });

        const track = add(row, 'div');
        const range = Object.assign(add(track, 'input'), {
            type: 'range',
            id: `slide-${scale.name}`,
            max: scale.stops.length - 1,
        });
        const text = Object.assign(add(row, 'input'), {
            type: 'text',
            id: `type-${scale.name}`,
            ariaLabel: `The link's ${scale.name}`,
            placeholder: 'no limit',
        });
        const slider = { scale, range, text, marks: add(track, 'div', '', 'marks') };
        const slid = () => this.changed(slider, scale.spell(scale.stops[range.valueAsNumber]));

        range.oninput = () => this.bench.follow(slid());
        range.onchange = () => this.release(slid());
        text.onchange = () =>
            this.release(this.changed(slider, text.value.trim().replace(/^[\d.]+$/, `$&${scale.unit}`)));
        range.onpointerdown = () => {
            this.active = slider;
            this.mark();
        };
        return slider;
    }

    private get ends(): Ends {
        const { link, run } = this.bench.view;

        return [run.network.names[link!.a], run.network.names[link!.b]];
    }

    private get isLater(): boolean {
        return !this.later.parentElement!.hidden && this.later.checked;
    }

    private changed(slider: Slider, value: string): Command {
        const {
            scale: { name, spell },
            text,
        } = (this.active = slider);
        const { command, view } = this.bench;
        const { when } = (this.grip ??= { when: this.isLater ? whenOf(view).text : undefined });
        const fault = `${when} link ${spellSetting(this.ends, view.run.network.directed, name, value)}`;
        const isSame = (other: string) => other.startsWith(fault.slice(0, fault.lastIndexOf('=') + 1));
        const withoutOwn = withLinkSetting(command, this.ends, view.run.network.directed, name, '');
        const isUnlimited = value === spell(FULL_RATE);

        text.value = isUnlimited ? '' : value;
        if (when !== undefined)
            return withValues(command, 'at', [
                ...valuesOf(command, 'at').filter((other) => !isSame(other)),
                ...(value ? [fault] : []),
            ]);
        return isUnlimited && !valuesOf(command, 'rate').length && !command.file
            ? withoutOwn
            : withLinkSetting(command, this.ends, view.run.network.directed, name, value);
    }

    private release(command: Command): void {
        this.grip = undefined;
        this.bench.edit(command);
    }

    /** Runs the command at every stop of the slider that was last touched. */
    private async mark(): Promise<void> {
        const { command, view, answer } = this.bench;
        const { scale, marks } = this.active;
        const base =
            view.link &&
            answer.data &&
            command.mode === 'simulate' &&
            !this.isLater &&
            withLinkSetting(command, this.ends, view.run.network.directed, scale.name, '');
        const request = base && {
            ...requestOf(base),
            link: spellLink(this.ends),
            oneway: view.run.network.directed,
            setting: scale.name,
            values: scale.stops.map(scale.spell),
        };
        const key = JSON.stringify([request, this.bench.filesVersion]);

        if (key === this.marked) return;
        this.marked = key;
        this.lane.cancel();
        for (const list of [element('changes'), ...this.sliders.map((slider) => slider.marks)])
            list.replaceChildren();
        if (!request) return;

        const { outcomes, error, cancelled } = await this.lane.ask('outcomes', request);
        if (cancelled) return;
        const labels = request.values.map((value) => value.replace(/(?<=\d)(?=[a-z])/, ' '));
        const { places, sentences } = outcomes
            ? changesIn(outcomes, labels, view.looker.isTree)
            : { places: [], sentences: [`no marks: ${error}`] };

        for (const place of places)
            add(marks, 'i').style.left = `${(100 * (place + 0.5)) / (scale.stops.length - 1)}%`;
        add(element('changes'), 'li', `As its ${scale.name} varies:`, 'detail');
        for (const sentence of sentences)
            add(element('changes'), 'li', sentence, sentence.startsWith('✗') ? 'violated' : '');
    }

    /** With `link`'s settings as they stand at the start, or at the moment that a later change would begin. */
    private showValues({ run, link, moment }: View): void {
        const first = (this.bench.answer.data ?? this.bench.answer.network)?.header.links[link!.index];
        const now = this.isLater ? run.conditionsAt(moment).links[link!.index] : undefined;

        for (const { scale, range, text } of first ? this.sliders : []) {
            const amount = scale.name === 'delay' && now ? now.delay : scale.of(first!);
            const later = now?.extras.find((extra) => extra.startsWith(`${scale.name} `))?.split(' ')[1];
            const value = later ?? scale.spell(amount);
            const stop = scale.stops.findIndex((stop) => scale.spell(stop) === value);

            range.valueAsNumber =
                stop >= 0
                    ? stop
                    : nearest(scale.stops.keys(), (place) => Math.abs(scale.stops[place] - amount))!;
            range.ariaValueText = value;
            if (document.activeElement !== text) text.value = value === scale.spell(FULL_RATE) ? '' : value;
        }
    }

    showView(view: View): void {
        const { link, run, moment } = view;

        element('link').hidden = !link || !['simulate', 'real'].includes(this.bench.command.mode);
        if (this.grip) return;
        this.later.parentElement!.hidden = isOver(view) || moment.time <= 0;
        setText(element('link-when'), `change it ${whenOf(view).words}, not from the start`);

        this.shown.of([run, this.bench.answer, link, this.isLater, run.conditionsAt(moment)], () => {
            const isChanged = link && !this.isLater && run.conditionsAt(run.end).links[link.index].changed;

            if (link)
                setText(
                    element('link-title'),
                    `Link ${run.network.nameOf(link)}${isChanged ? ', before its faults' : ''}`,
                );
            if (link && !this.bench.isBusy) this.showValues(view);
            this.mark();
        });
    }
}
