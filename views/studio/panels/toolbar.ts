/* The modes, undo and redo, copying the command, and saving the page. */
import { download, element } from '../../page/common/dom.ts';
import { showNotice } from '../../page/panels/outcome.ts';
import { canRedo, canUndo, readAddress } from '../core/address.ts';
import { type Command, requestOf } from '../core/command.ts';
import { Lane } from '../core/server.ts';
import type { Panel, Workbench } from '../core/workbench.ts';

export class Toolbar implements Panel {
    private readonly modes = [...element('modes').querySelectorAll('button')];

    constructor(
        private readonly bench: Workbench,
        startRealRun: () => void,
    ) {
        const { real, namespaces } = bench.catalogue.offers;
        const realButton = this.modes.find(({ value }) => value === 'real')!;

        realButton.hidden = !real;
        if (!namespaces) realButton.textContent = 'Run on loopback';
        for (const button of this.modes)
            button.onclick = async () => {
                const mode = button.value as Command['mode'];
                const command = {
                    ...bench.command,
                    mode,
                    choices: mode === 'choose' ? (bench.command.choices ?? []) : undefined,
                };

                await bench.edit(command, Infinity);
                if (mode === 'real' && bench.command === command && bench.answer.data) startRealRun();
            };
        element('undo').onclick = () => history.back();
        element('redo').onclick = () => history.forward();
        element('copy').onclick = () => this.copy();
        element('save').onclick = () => this.save();
        onpopstate = () => bench.follow(readAddress() ?? bench.command);
        document.addEventListener('keydown', (event) => this.press(event));
    }

    /** A text that is being typed has its own undo. */
    private press(event: KeyboardEvent): void {
        const id = { z: event.shiftKey ? 'redo' : 'undo', y: 'redo' }[event.key.toLowerCase()];

        if (
            !id ||
            !(event.ctrlKey || event.metaKey) ||
            (event.target as Element).matches('textarea, [type=text], [type=number]')
        )
            return;
        event.preventDefault();
        element(id).click();
    }

    /** The newer clipboard interface is not there on a page that a class gets over plain HTTP. */
    private copy(): void {
        getSelection()?.selectAllChildren(element('command'));
        document.execCommand('copy');
    }

    private async save(): Promise<void> {
        const { command } = this.bench;
        const { html, error } = await new Lane().ask('page', requestOf(command));

        if (html)
            download(
                `${command.algorithm.replace(/.*\/|\.\w+$/g, '')}.html`,
                new Blob([html], { type: 'text/html' }),
            );
        else showNotice(`No page was saved: ${error}`);
    }

    interrupt(): void {
        const { mode } = this.bench.command;

        document.body.dataset.mode = mode;
        for (const button of this.modes) button.ariaPressed = `${button.value === mode}`;
        element<HTMLButtonElement>('undo').disabled = !canUndo();
        element<HTMLButtonElement>('redo').disabled = !canRedo();
    }
}
