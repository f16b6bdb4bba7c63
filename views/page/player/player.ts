/* Holds the view that all pictures and panels show, and moves it through the run. */
import { element, setText } from '../common/dom.ts';
import { clamp } from '../common/lists.ts';
import { showTime } from '../common/words.ts';
import { DiagramView } from '../diagram/view.ts';
import { OVERVIEW } from '../graph/projection.ts';
import { GraphView } from '../graph/view.ts';
import type { PageData, Property } from '../model/data.ts';
import { Looker } from '../model/looks.ts';
import type { Step } from '../model/reader.ts';
import { BEGINNING, momentAfter, Run } from '../model/run.ts';
import { isOver, showsStep, type View } from '../model/view.ts';
import { showOutcome } from '../panels/outcome.ts';
import { showStory } from '../panels/story.ts';
import { arrangeFor, leaveReport } from './arrangement.ts';

const [SHORTEST_PLAY_MS, LONGEST_PLAY_MS, PLAY_MS_PER_STEP] = [9000, 54000, 20];
const NOTHING_CHOSEN = { step: undefined, traveller: undefined };

export class Player {
    readonly graph = new GraphView('graph', (change) => this.choose(change));
    readonly ideal = new GraphView('ideal', (change) => this.choose(change), true);
    readonly diagram = new DiagramView('diagram', (change) => this.choose(change));
    readonly watchers: ((view: View) => void)[] = [];
    view: View;
    private animation = 0;

    constructor(data: PageData) {
        this.view = this.viewOf(data);
        this.present();
    }

    /** It opens on the outcome, with the first violation marked. */
    private viewOf(data: PageData): View {
        const run = new Run(data);
        const property = run.properties.find(({ verdict }) => verdict === 'violated');

        return {
            run,
            looker: new Looker(run),
            moment: run.end,
            node: -1,
            property,
            evidence: run.evidenceOf(property),
            layers: false,
            datagrams: false,
            causal: false,
        };
    }

    private present(): void {
        showOutcome(this.view.run.data, (property) => this.point(property));
        arrangeFor(this.view.run);
        this.show({});
    }

    /** Another run takes this one's place. What the viewer has chosen stays, as far as it is still there. */
    load(data: PageData, time = isOver(this.view) ? Infinity : this.view.moment.time): void {
        const [old, next] = [this.view, this.viewOf(data)];
        const { network, duration } = next.run;
        const again = (node: number) => network.id(old.run.network.names[node]);
        const link =
            old.link && next.run.timed ? network.between(again(old.link.a), again(old.link.b)) : undefined;

        this.hideTips();
        if (old.run.data.header.title !== data.header.title) {
            this.graph.camera = this.ideal.camera = OVERVIEW;
            this.diagram.overview();
        }
        this.view = {
            ...next,
            moment: next.run.momentAt(Math.min(time, duration)),
            node: again(old.node),
            link,
            layers: old.layers,
            datagrams: old.datagrams,
            causal: old.causal,
        };
        this.present();
    }

    private hideTips(): void {
        for (const picture of [this.graph, this.ideal, this.diagram]) picture.canvas.showTip();
    }

    get isPlaying(): boolean {
        return this.animation !== 0;
    }

    show(change: Partial<View>): void {
        const view = (this.view = { ...this.view, ...change });
        const { run, moment } = view;

        if (!run.data.layout) return this.watchers.forEach((watcher) => watcher(view));
        if (change.moment) this.diagram.follow(view);
        for (const picture of [this.graph, this.ideal, this.diagram]) picture.draw(view);
        showStory(view);
        setText(
            element('clock'),
            run.timed
                ? showTime(isOver(view) && run.data.omitted ? (run.data.end?.t ?? moment.time) : moment.time)
                : `${moment.taken} of ${run.steps.length}`,
        );
        setText(element('play'), this.isPlaying ? 'Pause' : 'Play');
        for (const watcher of this.watchers) watcher(view);
    }

    /** The same, by the viewer's hand. Choosing a moment or a message stops the play. */
    choose(change: Partial<View>): void {
        if (change.moment || change.traveller) this.pause();
        this.hideTips();
        this.show(change);
    }

    pause(): void {
        cancelAnimationFrame(this.animation);
        this.animation = 0;
    }

    seek(time: number): void {
        this.choose({
            ...NOTHING_CHOSEN,
            moment: time <= 0 ? BEGINNING : this.view.run.momentAt(Math.min(time, this.view.run.duration)),
        });
    }

    goTo(step: Step): void {
        this.choose({ moment: momentAfter(step), step, traveller: undefined });
    }

    /** To the next step that shows, or the one before; with `ofChosen`, to the chosen node's. */
    step(direction: 1 | -1, ofChosen = false): void {
        const { run, moment, node, step } = this.view;
        const counts = (other: Step) =>
            showsStep(this.view, other) && (!ofChosen || node < 0 || other.node === node);
        const next =
            direction > 0
                ? run.steps.slice(moment.taken).find(counts)
                : run.steps.slice(0, step?.index ?? moment.taken).findLast(counts);

        if (next) this.goTo(next);
        else this.seek(direction * Infinity);
    }

    /** Marks a property's witnesses, at the step that decided it. */
    point(property: Property): void {
        const { run } = this.view;
        const step = run.stepThatBroke(property);

        leaveReport();
        this.choose({
            property,
            evidence: run.evidenceOf(property),
            moment: step ? momentAfter(step) : run.end,
            step,
            traveller: undefined,
        });
        this.diagram.fitEvidence(this.view);
    }

    toggle(): void {
        let last = performance.now();
        const advance = () => {
            const { run, moment } = this.view;
            const pace =
                run.duration / clamp(PLAY_MS_PER_STEP * run.steps.length, SHORTEST_PLAY_MS, LONGEST_PLAY_MS);
            const now = performance.now();
            const time = Math.min(
                run.duration,
                moment.time + (now - last) * pace * Number(element<HTMLSelectElement>('speed').value),
            );

            last = now;
            this.animation = time < run.duration ? requestAnimationFrame(advance) : 0;
            this.show({ moment: run.momentAt(time) });
        };

        if (this.isPlaying) return this.choose({ moment: this.view.moment });
        leaveReport();
        this.view = {
            ...this.view,
            ...NOTHING_CHOSEN,
            moment: this.view.moment.time >= this.view.run.duration ? BEGINNING : this.view.moment,
        };
        advance();
    }
}
