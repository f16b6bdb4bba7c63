/* What the page marks in red is what a violated property names. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { findFlaws } from './measure.mjs';
import { newPage, openRun, shell, show, textOf, textsOf } from './support.mjs';

/** Presses the property's button, and returns the names of what is then red. */
function pointAt(name) {
    const item = [...document.querySelectorAll('#properties li')].find(
        (item) => item.firstChild.textContent === `✗ ${name}`,
    );
    const centre = (shape) =>
        ((box) => `${Math.round(box.x + box.width / 2)} ${Math.round(box.y + box.height / 2)}`)(
            shape.getBBox(),
        );

    item.querySelector('button').click();

    const { header } = JSON.parse(document.querySelector('#data').textContent);
    const rings = [...document.querySelectorAll('#graph .witness-node')].map(centre);
    const ringed = header.nodes.filter((_, node) =>
        rings.includes(centre(document.querySelector(`#graph .node-${node}`))),
    );
    const labels = [...document.querySelectorAll('svg .witness')].map((label) => label.textContent);

    return {
        detail: item.querySelector('.detail').textContent,
        marked: [...labels, ...ringed.map((node) => node.name)],
    };
}

async function marksOf(t, words, property) {
    const page = await openRun(t, words);

    return { page, ...(await page.evaluate(pointAt, property)) };
}

test('every experiment that violates a property marks a witness that the detail names', async (t) => {
    const page = await newPage(t);
    const explained = JSON.parse(shell('asynet list --json')).map(({ name }) =>
        JSON.parse(shell(`asynet explain ${name} --json`)),
    );
    const experiments = explained
        .flatMap(({ experiments }) => experiments)
        .filter(({ violates }) => violates);

    assert.ok(experiments.length > 30);
    for (const { command, violates } of experiments) {
        await show(page, `${command} --net sim`);

        const { detail, marked } = await page.evaluate(pointAt, violates);
        const words = ` ${detail.replace(/[,;:()]/g, ' ')} `;

        assert.ok(
            marked.some((name) => words.includes(` ${name.replace(/[,;:()]/g, ' ')} `)),
            `${command}\n${detail}\nmarked: ${marked}`,
        );
        assert.deepEqual((await page.evaluate(findFlaws)).flaws, [], command);
    }
});

test('an overtaken message and the one that overtook it are both marked', async (t) => {
    const words =
        'causal-multicast -t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1 --set hold-back=no';
    const { page, detail, marked } = await marksOf(t, words, 'causal-order');

    for (const name of detail.match(/\d#\d/g)) assert.ok(marked.includes(name), `${name} of ${detail}`);
    assert.match(await textOf(page, '#story'), /Node 2 receives/);
});

test('a property that is judged at the end goes to its cause', async (t) => {
    const lost = await marksOf(
        t,
        'push-sum -t complete:8 --delay 10ms --loss 20% --channel raw',
        'fifo-channels',
    );

    assert.match(
        await textOf(lost.page, '#story'),
        new RegExp(`^step ${lost.detail.match(/step (\d+)/)[1]} [^]*sends share`),
    );

    const crashed = await marksOf(t, "spanning-tree -t line:4 --at '0ms crash 2'", 'spanning-tree');

    assert.match(await textOf(crashed.page, '#story'), /crash 2/);
});

test('a violated history opens with its red operations in sight', async (t) => {
    const write = (value) =>
        `{:process 0 :type :invoke :f :write :value ${value}}\\n{:process 0 :type :ok :f :write :value ${value}}\\n`;
    const stale =
        '{:process 1 :type :invoke :f :read :value nil}\\n{:process 1 :type :ok :f :read :value 1}\\n';

    shell(
        `printf '${Array.from({ length: 60 }, (_, value) => write(value)).join('')}${stale}' > long.edn; echo what > odd.txt`,
    );

    const page = await show(
        await newPage(t),
        'check() { asynet check "$@" || true; }; check long.edn odd.txt',
    );
    const ends = await page.$$eval('.witness span', (spans) =>
        spans.map((span) => span.getBoundingClientRect().right),
    );

    assert.equal((await textsOf(page, '.witness')).at(-1), 'reads 1');
    assert.ok(ends.at(-1) > 200 && ends.at(-1) < 1280, `${ends}`);
    assert.deepEqual(await textsOf(page, 'h1'), ['✗ long.edn', '! odd.txt']);
});
