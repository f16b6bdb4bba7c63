/* Nothing that should be read is covered or cut off, and a click picks what is under it. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import { findFlaws, scrubTo } from './measure.mjs';
import {
    centreOf,
    drawn,
    folder,
    LAPTOP,
    MONITOR,
    newPage,
    OPENING,
    openRun,
    PHONE,
    shell,
    show,
    textOf,
    textsOf,
} from './support.mjs';

/** Towns across a continent, in pairs that almost coincide, each linked to the one before and to an earlier one. */
function writeMap(count) {
    const place = (i) =>
        `Latitude ${30 + (((i >> 1) * 7.31) % 18) + (i % 2) / 20} Longitude ${-122 + (((i >> 1) * 19.7) % 49)}`;
    const nodes = Array.from(
        { length: count },
        (_, i) => `node [ id ${i} label "Town number ${i}" ${place(i)} ]`,
    );
    const links = nodes.flatMap((_, i) =>
        [i - 1, i % 3 ? -1 : i - 5]
            .filter((other) => other >= 0)
            .map((other) => `edge [ source ${other} target ${i} ]`),
    );

    writeFileSync(`${folder}/map${count}.gml`, `graph [\n${[...nodes, ...links].join('\n')}\n]\n`);
    return `map${count}.gml`;
}

async function assertLegible(page, words, sizes = [LAPTOP, MONITOR, PHONE]) {
    await show(page, `asynet run ${words} --net sim`);
    for (const size of sizes) {
        await page.setViewport(size);
        await drawn(page);
        for (const share of [0, 0.5, 1]) {
            await page.evaluate(scrubTo, share);

            const { flaws, measured } = await page.evaluate(findFlaws);

            assert.deepEqual(
                flaws,
                [],
                `${words}, ${size.width} wide, at ${share} of the run:\n${flaws.join('\n')}`,
            );
            assert.ok(measured > 3, words);
        }
    }
}

test('the usual topologies', async (t) => {
    const page = await newPage(t);
    const topologies = ['grid:5x5', 'complete:6', 'complete:16', 'tree:15'].map(
        (topology) => `async-bfs -t ${topology} --delay 1ms..50ms`,
    );

    for (const words of [OPENING, ...topologies, `spanning-tree -t ${writeMap(11)} --delay distance`])
        await assertLegible(page, words);
});

test("every algorithm's sample", async (t) => {
    const page = await newPage(t);

    for (const { name } of JSON.parse(shell('asynet list --json'))) await assertLegible(page, name);
});

test('faults at one moment, and in Firefox', async (t) => {
    const page = await newPage(t, { browser: 'firefox' });

    await assertLegible(page, OPENING, [LAPTOP]);
    await assertLegible(
        page,
        "bully -t complete:5 --at '200ms crash 4' --at '200ms crash 3' --at '210ms partition 0/1,2'",
        [LAPTOP],
    );
});

test('the measuring notices a label that covers another', async (t) => {
    const page = await openRun(t, OPENING);

    await page.$eval('#graph .delay', (label) => label.after(label.cloneNode(true)));
    assert.deepEqual((await page.evaluate(findFlaws)).flaws, ['graph: "200 ms" covers "200 ms"']);
});

test('the opening run leaves no label out, on a phone or a low screen', async (t) => {
    const page = await openRun(t, OPENING);

    for (const size of [LAPTOP, PHONE, { width: 1366, height: 625 }]) {
        await page.setViewport(size);
        await drawn(page);
        assert.deepEqual(await textsOf(page, '#graph .delay'), ['200 ms', ...Array(5).fill('10 ms')]);
        assert.match((await textsOf(page, '#graph .caption')).join(' '), /depth 4, not 2 depth 5, not 1/);
    }
});

test('one delay for many links is said once', async (t) => {
    const page = await openRun(t, 'spanning-tree -t complete:16 --delay 10ms');

    assert.deepEqual(await textsOf(page, '#graph .delay'), []);
    assert.ok((await textsOf(page, '#graph .legend')).includes('every link: 10 ms'));
});

test('a click picks the node under it, on a crowded map too', async (t) => {
    for (const [topology, count, size] of [
        [writeMap(60), 60, LAPTOP],
        ['tree:15', 15, PHONE],
    ]) {
        const page = await openRun(t, `spanning-tree -t ${topology}`, { size });

        for (let node = 0; node < count; node++) {
            await page.mouse.click(...(await centreOf(page, `#graph .node-${node}`)));
            assert.match(await textOf(page, '#state-title'), new RegExp(` ${node}$`));
        }
    }
});

test('zooming brings the labels that did not fit', async (t) => {
    const page = await openRun(t, 'spanning-tree -t grid:20x20 --delay 1ms..50ms');

    assert.match(await textOf(page, '#graph-hint'), /zoom for [\d,]+ more labels/);
    for (let i = 0; i < 2; i++) await page.click('#graph-in');
    assert.ok((await textsOf(page, '#graph .delay')).length > 20);
});
