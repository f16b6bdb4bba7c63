/* Choosing an algorithm: its idea, experiments and settings, and a user's file as it is saved. */
import { add, addButton, element, emptied, setText } from '../../page/common/dom.ts';
import { Memo } from '../../page/common/memo.ts';
import { showNotice } from '../../page/panels/outcome.ts';
import { writeAddress } from '../core/address.ts';
import { type Command, settingOf, valueOf, withOptions, withSetting } from '../core/command.ts';
import type { Algorithm, Setting } from '../core/protocol.ts';
import { Lane } from '../core/server.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { addFields, type Field } from './fields.ts';

/** The options that mean something to one algorithm only. */
const OWN = [
    'synchronizer',
    'set',
    'inputs',
    'byzantine',
    'round-time',
    'until',
    'problem',
    'max-messages',
    'max-rounds',
    'property',
    'find',
    'maximize',
];

function settingField({ name, help, type, labels, values, default: fallback }: Setting): Field {
    return {
        id: `setting-${name}`,
        name,
        help: `${values}: ${help}`,
        kind: type === 'integer' ? 'number' : undefined,
        choices: type === 'bool' ? ['yes', 'no'] : labels,
        placeholder: fallback ?? (labels ? '' : 'default'),
        read: (command) => settingOf(command, name),
        write: (command, value) => withSetting(command, name, value),
    };
}

export class AlgorithmPanel implements Panel {
    private readonly select = element<HTMLSelectElement>('algorithm');
    private readonly settings = new Memo<() => void>();

    constructor(private readonly bench: Workbench) {
        const { algorithms, files } = bench.catalogue;
        const groups = new Map<string, HTMLOptGroupElement>();

        for (const { name, family = '', summary } of [
            ...files.map((name) => ({ name, family: 'Your files', summary: '' })),
            ...algorithms,
        ]) {
            if (!groups.has(family))
                groups.set(family, Object.assign(add(this.select, 'optgroup'), { label: family }));
            Object.assign(add(groups.get(family)!, 'option', name), { value: name, title: summary });
        }
        this.select.onchange = () => this.choose(this.select.value);
        if (files.length) this.watch(files);
    }

    /** The network and the faults stay, if the algorithm can run with them. */
    private async choose(algorithm: string): Promise<void> {
        const { bench } = this;
        const kept = withOptions(
            { ...bench.command, algorithm },
            bench.command.options.filter(([name]) => !OWN.includes(name)),
        );
        const sample: Command = withOptions({ algorithm, mode: kept.mode, options: [] }, []);

        await bench.edit(valueOf(kept, 'topology') ? kept : sample, Infinity);

        const { error, network } = bench.answer;

        if (bench.command !== kept || !network || !bench.algorithms.has(algorithm)) return;
        writeAddress(sample, { replace: true });
        await bench.follow(sample, Infinity);
        if (bench.answer.data) showNotice(`${error}. This is its sample; Undo brings your network back.`);
    }

    private async watch(files: string[]): Promise<void> {
        const { bench } = this;
        const lane = new Lane();

        for (;;) {
            const changes = await lane.ask('changes', { version: bench.filesVersion });

            if (changes.error) return bench.present(changes);
            if (changes.version === bench.filesVersion) continue;
            bench.filesVersion = changes.version;
            for (const file of files) {
                const { algorithm } = await lane.ask('explain', { algorithm: file });

                if (algorithm) bench.algorithms.set(file, algorithm);
                else bench.algorithms.delete(file);
            }
            if (files.includes(bench.command.algorithm))
                await bench.follow(
                    bench.command.mode === 'search'
                        ? withOptions(bench.command, bench.command.options)
                        : bench.command,
                );
        }
    }

    private describe(algorithm?: Algorithm): () => void {
        const { bench } = this;
        const list = emptied('experiments');

        setText(element('summary'), algorithm?.summary || 'the idea');
        setText(element('idea'), [algorithm?.idea, algorithm?.model].filter(Boolean).join('\n'));
        for (const { story, options, violates } of algorithm?.experiments ?? []) {
            const button = addButton(list, story, () =>
                bench.edit({ algorithm: bench.command.algorithm, mode: 'simulate', options }, Infinity),
            );

            if (violates) add(button, 'span', ` ✗ ${violates}`, 'violated');
        }
        list.parentElement!.hidden = !list.children.length;
        return addFields(emptied('settings'), bench, (algorithm?.settings ?? []).map(settingField));
    }

    showAnswer(): void {
        const name = (this.select.value = this.bench.command.algorithm);
        const algorithm = this.bench.algorithms.get(name);

        this.settings.of([algorithm], () => this.describe(algorithm))();
    }
}
