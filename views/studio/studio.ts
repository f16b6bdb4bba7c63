/* The studio: the page of a run, and around it the controls that edit the run's command. */
import { element, setText } from '../page/common/dom.ts';
import { readAddress, writeAddress } from './core/address.ts';
import { type Command, valueOf } from './core/command.ts';
import type { Answer, Catalogue } from './core/protocol.ts';
import { Lane } from './core/server.ts';
import { nodesOf } from './core/spelling.ts';
import { Workbench } from './core/workbench.ts';
import { AlgorithmPanel } from './panels/algorithm.ts';
import { ChoosingPanel } from './panels/choosing.ts';
import { DrawingPanel } from './panels/drawing.ts';
import { FaultPanel } from './panels/faults.ts';
import { LinkPanel } from './panels/link.ts';
import { NetworkPanel } from './panels/network.ts';
import { RealPanel } from './panels/real.ts';
import { SearchPanel } from './panels/search.ts';
import { Timeline } from './panels/timeline.ts';
import { Toolbar } from './panels/toolbar.ts';

function addPanels(bench: Workbench): void {
    const real = new RealPanel(bench);
    const onTheGraph = [new FaultPanel(bench), new ChoosingPanel(bench), new DrawingPanel(bench)];
    const tools = onTheGraph.map(({ tool }) => tool);

    bench.panels.push(
        new Toolbar(bench, () => real.start()),
        new AlgorithmPanel(bench),
        new NetworkPanel(bench),
        new LinkPanel(bench),
        new Timeline(bench),
        new SearchPanel(bench),
        real,
        ...onTheGraph,
    );
    bench.player.graph.tool = {
        click: (hit) => tools.some((tool) => tool.click?.(hit)),
        grab: (hit) => tools.map((tool) => tool.grab?.(hit)).find(Boolean),
        draw: (projection) => tools.map((tool) => tool.draw?.(projection) ?? '').join(''),
    };
}

/** It opens with a link in hand, if the command has one that is special. */
async function open(catalogue: Catalogue): Promise<void> {
    const command: Command = readAddress() ?? { ...catalogue.start, mode: 'simulate' };
    const bench = new Workbench(catalogue, command);

    addPanels(bench);
    writeAddress(command, { replace: true });
    await bench.follow(command, Infinity);

    const { network } = bench.view.run;
    const [a, b] = nodesOf('link', valueOf(command, 'link') ?? '');

    if (command.mode === 'simulate')
        bench.player.show({ link: network.between(network.id(a), network.id(b)) });
}

new Lane()
    .ask('catalogue', {})
    .then((answer) =>
        answer.error ? setText(element('trouble'), answer.error) : open(answer as Answer & Catalogue),
    );
