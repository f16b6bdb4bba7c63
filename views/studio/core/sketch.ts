/* A network as it is being drawn, and the command that builds it. */
import type { Header } from '../../page/model/data.ts';
import { type Command, isBound, valueOf, valuesOf, withOptions } from './command.ts';
import type { Option } from './protocol.ts';
import { type Ends, isOfLink, nodesOf, quoted, spellLink, spellSetting, splitFault } from './spelling.ts';

export interface Sketch {
    nodes: { name: string; place: [number, number] }[];
    links: Ends[];
}

export function sketchOf({ nodes, links }: Header, places: [number, number][] = []): Sketch {
    return {
        nodes: nodes.map(({ name }, node) => ({ name, place: places[node] })),
        links: links.map(({ a, b }) => [a, b]),
    };
}

/** Nodes are listed by themselves only where the links alone would lose one, or change their order. */
function spellTopology({ nodes, links }: Sketch): string {
    const names = nodes.map(({ name }) => name);
    const isImplied = JSON.stringify([...new Set(links.flat())]) === JSON.stringify(names);

    return [...(isImplied ? [] : names.map(quoted)), ...links.map(spellLink)].join();
}

/** Whether an option still speaks of nodes and links that are there. */
export function isStillMeant([name, value]: Option, { nodes, links }: Sketch, before: Header): boolean {
    const [a, b] = nodesOf(name, value);
    const namesLink =
        name === 'link' ||
        (name === 'at' && ['link', 'drop', 'hold', 'down', 'up'].includes(splitFault(value).kind));

    if (name === 'inputs' || (name === 'uids' && value.includes(',')))
        return nodes.length === before.nodes.length;
    if (name === 'delay') return !isBound([name, value]);
    if (namesLink)
        return links.some((ends) => isOfLink(`${spellLink([a, b])}:`, ends, before.topology.directed));
    return (
        !['topology', 'read-as', 'largest-component'].includes(name) &&
        nodesOf(name, value).every((node) => nodes.some((other) => other.name === node))
    );
}

/** Delays that were drawn by lot, or came from a file, are written out, so that they stay as they are. */
function pinnedDelays(command: Command, { links, topology }: Header): Option[] {
    const isOwn = (ends: Ends) =>
        valuesOf(command, 'link').some(
            (spec) =>
                isOfLink(spec, ends, topology.directed) &&
                /delay=/.test(spec) &&
                (topology.directed || !/oneway/.test(spec)),
        );

    return links
        .filter(({ a, b }) => !isOwn([a, b]))
        .map(({ a, b, delay_ms }) => [
            'link',
            spellSetting([a, b], topology.directed, 'delay', `${delay_ms}ms`),
        ]);
}

export function withSketch(command: Command, sketch: Sketch, before: Header): Command {
    const delay = valueOf(command, 'delay') ?? '';
    const isFixed = /^[\d.]+\s*[a-zµ]*$/.test(delay);

    const directed: Option[] =
        before.topology.directed && !valuesOf(command, 'directed').length ? [['directed', '']] : [];
    const kept = [...(isFixed ? [] : pinnedDelays(command, before)), ...command.options, ...directed].filter(
        (option) => isStillMeant(option, sketch, before),
    );

    return {
        ...withOptions(command, [['topology', spellTopology(sketch)], ...kept]),
        file: undefined,
        places: sketch.nodes.map(({ place }) => place),
    };
}
