/* Holds the command, has the server run it whenever it changes, and hands the answer to the player and the panels. */
import { element, setText } from '../../page/common/dom.ts';
import type { Layout, PageData } from '../../page/model/data.ts';
import type { View } from '../../page/model/view.ts';
import { showNotice } from '../../page/panels/outcome.ts';
import { connectControls } from '../../page/player/controls.ts';
import { Player } from '../../page/player/player.ts';
import { writeAddress } from './address.ts';
import { type Command, isBound, requestOf, valuesOf, withTopology } from './command.ts';
import type { Algorithm, Answer, Catalogue } from './protocol.ts';
import { Lane } from './server.ts';
import { isStillMeant, sketchOf } from './sketch.ts';

/** A run that is younger is let finish, so that a hand that keeps moving still sees pictures. */
const PATIENCE_MS = 200;
/** After this, the picture fades. A delayed CSS transition would paint the page anew for every gesture. */
const STALE_MS = 400;
const SHAPING = ['topology', 'read-as', 'directed', 'undirected', 'largest-component', 'seed', 'root'];

const NOTHING: PageData = {
    header: {
        title: '',
        algorithm: '',
        net: 'sim',
        shaper: '',
        channel: '',
        seed: 0,
        explored: false,
        root: '',
        topology: { name: '', directed: false, layout: '' },
        looks: { parent: null, colour: [], caption: [], progress: [] },
        nodes: [],
        links: [],
    },
    layout: null,
    events: [],
    end: null,
    finalStates: null,
    omitted: 0,
    nodeLimit: 0,
    linkLimit: 0,
};

export interface Panel {
    /** The command has changed, and what was started for the old one is of no use. */
    interrupt?(): void;
    showAnswer?(): void;
    showView?(view: View): void;
}

function shapeOf(command: Command): string {
    return JSON.stringify([command.algorithm, command.file, SHAPING.map((name) => valuesOf(command, name))]);
}

function drawnLayout({ header }: PageData, points: [number, number][]): Layout {
    const place = new Map(header.nodes.map(({ name }, node) => [name, points[node]]));
    const middle = (a: number[], b: number[]): [number, number] => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

    return {
        framed: true,
        points,
        bends: header.links.map(({ a, b }) => middle(place.get(a)!, place.get(b)!)),
    };
}

export class Workbench {
    readonly player = new Player(NOTHING);
    readonly panels: Panel[] = [];
    readonly algorithms: Map<string, Algorithm>;
    /** The last that came. */
    answer: Answer = { status: 3 };
    /** It changes whenever one of the user's files is saved. */
    filesVersion?: unknown;
    private readonly lane = new Lane();
    private layout?: { shape: string; value: Layout | null };
    private asking?: { since: number; answer: Promise<Answer> };
    private fading?: number;

    constructor(
        readonly catalogue: Catalogue,
        public command: Command,
    ) {
        this.algorithms = new Map(catalogue.algorithms.map((algorithm) => [algorithm.name, algorithm]));
        connectControls(this.player);
        this.player.watchers.push((view) => this.panels.forEach((panel) => panel.showView?.(view)));
    }

    get view(): View {
        return this.player.view;
    }

    /** The command is newer than the answer. */
    get isBusy(): boolean {
        return document.body.ariaBusy === 'true';
    }

    private setBusy(isBusy: boolean): void {
        document.body.ariaBusy = `${isBusy}`;
        if (isBusy) this.fading ??= setTimeout(() => element('app').classList.add('stale'), STALE_MS);
    }

    private unfade(): void {
        clearTimeout(this.fading);
        this.fading = undefined;
        element('app').classList.remove('stale');
    }

    /** A finished gesture, which can be undone. With `time`, the picture then stands there. */
    edit(command: Command, time?: number): Promise<void> {
        writeAddress(command);
        return this.follow(command, time);
    }

    /** Puts the command on another network, and keeps what still speaks of its nodes and links. */
    async moveTo(topology: string, file?: Command['file']): Promise<void> {
        const old = this.command;
        const bare = withTopology(old, topology, file);

        this.setBusy(true);

        const { network } = await this.lane.ask('network', { ...requestOf(bare), layout: false });
        const kept = old.options.filter(
            (option) =>
                network &&
                !file &&
                isBound(option) &&
                isStillMeant(option, sketchOf(network.header), this.view.run.data.header),
        );

        if (this.command === old) await this.edit({ ...bare, options: [...bare.options, ...kept] }, Infinity);
    }

    /** A gesture that still goes on. */
    async follow(command: Command, time?: number): Promise<void> {
        const { asking } = this;

        this.command = command;
        this.setBusy(true);
        for (const panel of this.panels) panel.interrupt?.();
        if (asking)
            await Promise.race([
                asking.answer,
                new Promise((done) => setTimeout(done, asking.since + PATIENCE_MS - performance.now())),
            ]);
        if (this.command === command) await this.run(command, time);
    }

    private async run(command: Command, time?: number): Promise<void> {
        const shape = shapeOf(command);
        const layout = this.layout?.shape === shape ? this.layout.value : undefined;
        const answering = this.lane.ask(command.choices ? 'choose' : 'run', {
            ...requestOf(command),
            layout: !layout,
        });

        this.asking = { since: performance.now(), answer: answering };

        const answer = await answering;
        if (answer.cancelled) return;
        const data = answer.data ?? answer.network;

        if (data) this.layout = { shape, value: (data.layout ??= layout ?? null) };
        if (data && command.places?.length === data.header.nodes.length)
            data.layout = drawnLayout(data, command.places);
        this.answer = answer;
        this.unfade();
        this.setBusy(this.command !== command);
        this.present(answer, time);
        for (const panel of this.panels) panel.showAnswer?.();
    }

    /** After an error, no picture or verdict of an earlier run stays. */
    present({ data, network, error, remarks, command }: Omit<Answer, 'status'>, time?: number): void {
        document.body.classList.toggle('without-run', !data);
        document.body.classList.toggle('blank', !data && !network);
        element('trouble').hidden = !error;
        setText(element('trouble'), error ? `${remarks ?? ''}${error}` : '');
        setText(element('command'), command ?? '');
        if (data ?? network) this.player.load((data ?? network)!, time);
        else this.player.choose({ moment: this.view.moment });
        showNotice(error ? '' : (remarks ?? '').replace(/^asynet: /gm, '').trim());
    }
}
