/* Choosing a network, by generator or file, and the options of the run. */
import { add, element } from '../../page/common/dom.ts';
import { Memo } from '../../page/common/memo.ts';
import { showNotice } from '../../page/panels/outcome.ts';
import { type Command, valueOf } from '../core/command.ts';
import { quoted } from '../core/spelling.ts';
import type { Panel, Workbench } from '../core/workbench.ts';
import { addFields, addOptions, offer, optionField } from './fields.ts';

/** In base64 it must fit in an address, of which Firefox takes a million characters. */
const LARGEST_FILE = 700000;
const FIRST_VALUES: Record<string, string> = { N: '8', R: '3', C: '4', D: '3', K: '2', P: '0.3' };
const [OF_LINKS, OF_THE_RUN] = [
    ['delay', 'loss'],
    ['seed', 'channel'],
];

function base64Of(file: File): Promise<string> {
    return new Promise((done, fail) => {
        const reader = Object.assign(new FileReader(), {
            onerror: () => fail(reader.error),
            onload: () => done(`${reader.result}`.split('base64,')[1] ?? ''),
        });

        reader.readAsDataURL(file);
    });
}

export class NetworkPanel implements Panel {
    private readonly generator = element<HTMLSelectElement>('generator');
    private readonly root = new Memo<() => void>();
    private readonly shows: (() => void)[];

    constructor(private readonly bench: Workbench) {
        const { generators, options } = bench.catalogue;
        const placed = ['topology', 'set', 'root', ...OF_LINKS, ...OF_THE_RUN];
        const upload = element<HTMLInputElement>('upload');
        const topology = {
            ...optionField(options.find(({ name }) => name === 'topology')!),
            read: (command: Command) =>
                valueOf(command, 'topology') ??
                command.file?.name ??
                bench.view.run.data.header.topology.name,
            apply: (value: string) =>
                bench.moveTo(value || bench.algorithms.get(bench.command.algorithm)?.sample || 'ring:6'),
        };

        offer(
            this.generator,
            generators.map((generator) => [generator.name, `${generator.name}:${generator.arguments}`]),
        );
        Object.assign(add(this.generator, 'option', 'your own'), { value: '', hidden: true });
        this.generator.onchange = () => this.generate(this.generator.value);
        this.shows = [
            addFields(element('topology'), bench, [topology]),
            addOptions(element('topology'), bench, OF_LINKS),
            addOptions(element('options'), bench, OF_THE_RUN),
            addOptions(
                element('more-options'),
                bench,
                options
                    .filter((option) => option.for === 'all' && !placed.includes(option.name))
                    .map(({ name }) => name),
            ),
        ];
        element('open-file').onclick = () => upload.click();
        upload.onchange = () => this.open(upload.files?.[0]).then(() => (upload.value = ''));
        document.ondragover = (event) => event.preventDefault();
        document.ondrop = (event) => {
            if (!event.dataTransfer?.files.length) return;
            event.preventDefault();
            this.open(event.dataTransfer.files[0]);
        };
    }

    private generate(name: string): void {
        const generator = this.bench.catalogue.generators.find((generator) => generator.name === name)!;
        const values = generator.arguments
            .replace(/\[.*\]/, '')
            .replace(/[A-Z]+/g, (parameter) => FIRST_VALUES[parameter]);

        this.bench.moveTo(`${name}:${values}`);
    }

    private async open(file?: File): Promise<void> {
        if (!file) return;
        if (file.size > LARGEST_FILE)
            return showNotice(
                `${file.name} is larger than the ${LARGEST_FILE / 1000} kB that the studio takes. \`asynet run -t FILE\` reads it.`,
            );
        const base64 = await base64Of(file).catch(() => '');
        if (!base64) return showNotice(`${file.name} is empty, or cannot be read.`);
        await this.bench.moveTo(file.name, { name: file.name, base64 });
    }

    private addRoot(names: string[]): () => void {
        const field = optionField(this.bench.catalogue.options.find(({ name }) => name === 'root')!);

        element('root').replaceChildren();
        return addFields(element('root'), this.bench, [
            { ...field, placeholder: names[0], choices: names.map(quoted) },
        ]);
    }

    showAnswer(): void {
        const { names } = this.bench.view.run.network;

        for (const show of this.shows) show();
        this.root.of([JSON.stringify(names)], () => this.addRoot(names))();

        const [name] = element<HTMLInputElement>('option-topology').value.split(':');

        this.generator.value = this.bench.catalogue.generators.some((generator) => generator.name === name)
            ? name
            : '';
    }
}
