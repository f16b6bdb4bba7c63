/* The buttons and keys of the player. */
import { element } from '../common/dom.ts';
import { underWay, type View } from '../model/view.ts';
import { connectTabs } from './arrangement.ts';
import type { Player } from './player.ts';

const SWITCHES = ['layers', 'datagrams', 'causal'] as const;

/** The item after `current`, or with -1 the one before, round and round. */
function nextOf<T>(items: T[], current: T | undefined, direction = 1): T | undefined {
    const index = items.indexOf(current as T);

    return items.at(index < 0 ? Math.min(0, direction) : (index + direction) % items.length);
}

function chooseNode(player: Player, direction: number): void {
    const node = nextOf([...player.view.run.network.names.keys()], player.view.node, direction)!;

    player.choose({ node, link: undefined });
    player.graph.reveal(node);
}

/** The picture that has the focus, or else the diagram if it shows. */
function zoom({ graph, diagram }: Player, factor: number): void {
    (element('graph-figure').contains(document.activeElement) || !diagram.canvas.size.width
        ? graph
        : diagram
    ).zoom(factor);
}

function keysOf(player: Player): Record<string, (shift: boolean) => void> {
    const direction = (shift: boolean) => (shift ? -1 : 1);

    return {
        ' ': () => player.toggle(),
        home: () => player.seek(0),
        end: () => player.seek(Infinity),
        arrowleft: (shift) => player.step(-1, shift),
        arrowright: (shift) => player.step(1, shift),
        arrowup: () => chooseNode(player, -1),
        arrowdown: () => chooseNode(player, 1),
        '+': () => zoom(player, 2),
        '=': () => zoom(player, 2),
        '-': () => zoom(player, 0.5),
        l: (shift) =>
            player.choose({
                node: -1,
                link: nextOf(player.view.run.network.links, player.view.link, direction(shift)),
            }),
        m: (shift) =>
            player.choose({
                traveller: nextOf(underWay(player.view), player.view.traveller, direction(shift)),
            }),
        d: () => element('datagrams').click(),
        c: () => element('causal').click(),
        escape: () => player.choose({ node: -1, link: undefined, step: undefined, traveller: undefined }),
    };
}

/** Whether the control that has the focus needs the key for itself. */
function isTaken({ key, target }: KeyboardEvent): boolean {
    const matches = (selector: string) => target instanceof Element && target.matches(selector);

    if (matches('button, summary, [type=checkbox]')) return key === ' ';
    if (matches('#scrub')) return false;
    return matches('[type=range], pre, [role=slider]')
        ? /^(Arrow|Home|End)/.test(key)
        : matches('input, select, textarea');
}

function showControls({ run, moment, looker, ...view }: View): void {
    const scrub = element<HTMLInputElement>('scrub');
    const offer = (id: string, isOffered: boolean) => (element(id).parentElement!.hidden = !isOffered);

    scrub.valueAsNumber = (moment.time / run.duration) * Number(scrub.max);
    for (const name of SWITCHES) element<HTMLInputElement>(name).checked = view[name];
    offer('layers', run.hasLayers);
    offer('datagrams', run.datagrams.all.length > 0);
    offer('compare', looker.isTree && !run.data.header.looks.weighted);
    element('ideal-figure').hidden =
        element('compare').parentElement!.hidden || !element<HTMLInputElement>('compare').checked;
}

export function connectControls(player: Player): void {
    const scrub = element<HTMLInputElement>('scrub');
    const keys = keysOf(player);
    const buttons = { play: ' ', first: 'home', last: 'end', back: 'arrowleft', forward: 'arrowright' };

    for (const [id, key] of Object.entries(buttons))
        element(id).onclick = (event) => keys[key](event.shiftKey);
    for (const name of ['graph', 'diagram'] as const) {
        element(`${name}-in`).onclick = () => player[name].zoom(2);
        element(`${name}-out`).onclick = () => player[name].zoom(0.5);
        element(`${name}-save`).onclick = () =>
            player[name].canvas.save(`${player.view.run.data.header.algorithm}-${name}.svg`);
    }
    for (const name of SWITCHES)
        element(name).onchange = () => player.choose({ [name]: element<HTMLInputElement>(name).checked });
    element('compare').onchange = () => player.show({});
    scrub.oninput = () => player.seek((scrub.valueAsNumber / Number(scrub.max)) * player.view.run.duration);
    document.addEventListener('keydown', (event) => {
        const action = keys[event.key.toLowerCase()];

        if (
            !action ||
            event.ctrlKey ||
            event.metaKey ||
            event.altKey ||
            isTaken(event) ||
            !player.view.run.data.layout
        )
            return;
        event.preventDefault();
        action(event.shiftKey);
    });
    connectTabs();
    player.watchers.push(showControls);
    player.show({});
}
