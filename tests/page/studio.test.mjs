/* Each gesture of the studio, through its controls, against the shown command in a shell. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import { findFlaws, scrubTo } from './measure.mjs';
import {
    agreesWithShell,
    choose,
    click,
    clickOn,
    drag,
    openStudio,
    settled,
    travel,
    type,
} from './studio.mjs';
import { centreOf, downloaded, folder, OPENING, press, shell, textOf, textsOf, until } from './support.mjs';

async function between(page, a, b) {
    const [[x1, y1], [x2, y2]] = await Promise.all(
        [a, b].map((node) => centreOf(page, `#graph .node-${node}`)),
    );

    return [(x1 + x2) / 2, (y1 + y2) / 2];
}

for (const browser of ['chrome', 'firefox'])
    test(`the tree follows a drag of the delay, in ${browser}`, async (t) => {
        const page = await openStudio(t, [], { browser });
        const [x, y] = await centreOf(page, '#slide-delay');

        assert.equal(await agreesWithShell(page), `asynet run ${OPENING} --net sim`);
        assert.deepEqual((await page.evaluate(findFlaws)).flaws, []);
        await until(page, '#changes', 'breadth-first up to ');

        const last = Number((await textOf(page, '#changes')).match(/breadth-first up to (\d+) ms/)[1]);
        const isBreadthFirst = (ms) =>
            JSON.parse(shell(`asynet run ${OPENING} --link 0-5:delay=${ms}ms --net sim --json`)).facts
                .breadth_first;

        assert.deepEqual([last, last + 1].map(isBreadthFirst), [true, false]);
        await page.mouse.move(x, y);
        await page.mouse.down();
        await page.mouse.move(x - 55, y, { steps: 5 });
        await until(page, '#headline', 'Breadth-first:');
        await page.mouse.up();
        await settled(page);

        const dragged = await agreesWithShell(page);

        await travel(page, '#undo');
        assert.match(await agreesWithShell(page), /0-5:delay=200ms/);
        await travel(page, '#redo');
        await page.reload();
        await settled(page);
        assert.equal(await agreesWithShell(page), dragged);
    });

test("another link's loss and rate, and a change in the middle of the run", async (t) => {
    const page = await openStudio(t);

    await page.mouse.click(...(await between(page, 1, 2)));
    await page.focus('#slide-loss');
    await press(page, 'ArrowRight', 'ArrowRight');
    await type(page, '#type-rate', '64kbit');
    assert.match(await agreesWithShell(page), /--link 1-2:loss=10% --link 1-2:rate=64kbit/);
    await page.evaluate(scrubTo, 0.01);
    await type(page, '#type-delay', '500ms');
    assert.match(await agreesWithShell(page), /--at '[\d.]+ms link 1-2:delay=500ms'/);
});

test('algorithms, experiments and settings', async (t) => {
    const page = await openStudio(t);

    await choose(page, '#algorithm', 'async-bfs');
    assert.match(await agreesWithShell(page), /async-bfs -t ring:6/);
    await choose(page, '#option-root', '3');
    await choose(page, '#option-channel', 'raw');
    await type(page, '#option-seed', '7');
    assert.match(await agreesWithShell(page), /--root 3 --channel raw --seed 7/);
    await choose(page, '#algorithm', 'bully');
    await until(page, '#notice', 'needs a complete graph');
    await page.click('#summary');
    assert.match(await textOf(page, '#idea'), /A timeout cannot tell a dead node from a slow one/);
    await click(page, '#experiments button:has(.violated)');
    assert.match(await textOf(page, '#headline'), /^✗ one-leader/);
    await type(page, '#setting-timeout', '900ms');
    assert.match(await agreesWithShell(page), /--set timeout=900ms/);
    assert.doesNotMatch(await textOf(page, '#properties'), /✗/);
    await type(page, '#setting-timeout', 'soon');
    assert.match(await textOf(page, '#trouble'), /soon/);
    assert.doesNotMatch(await textOf(page, '#app'), /✓/);
});

test('every generator, and a file whose names hold markup', async (t) => {
    const page = await openStudio(t);

    for (const generator of await page.$$eval('#generator option:not([hidden])', (options) =>
        options.map(({ value }) => value),
    )) {
        await choose(page, '#generator', generator);
        assert.match(await agreesWithShell(page), new RegExp(`-t ${generator}:`));
    }
    writeFileSync(
        `${folder}/my towns.csv`,
        'source,target,delay\r\n<img src=x>,Baden-Baden,5\r\nBaden-Baden,"a, ""b""",7\r\n',
    );
    await (await page.$('#upload')).uploadFile(`${folder}/my towns.csv`);
    await until(page, '#title', 'my towns.csv');
    await page.mouse.click(...(await between(page, 1, 2)));
    await type(page, '#type-delay', '9ms');
    await clickOn(page, '#graph .node-0');
    await click(page, '#crash');
    await page.reload();
    await settled(page);
    await agreesWithShell(page);
    assert.deepEqual((await textsOf(page, '#graph .delay')).sort(), ['5 ms', '9 ms']);
    assert.equal(await page.$('img'), null);
});

test('drawing a network', async (t) => {
    const page = await openStudio(t, ['spanning-tree', '-t', 'ring:4']);
    const delays = await textsOf(page, '#graph .delay');
    const node = (id) => centreOf(page, `#graph .node-${id}`);
    const [x, y] = await node(1);

    await page.click('#draw');
    await page.mouse.click(x + 120, y + 60);
    await settled(page);
    for (const delay of delays) assert.ok((await textsOf(page, '#graph .delay')).includes(delay));
    await drag(page, await node(4), await node(2));
    await drag(page, await node(4), [x + 150, y - 50]);
    assert.deepEqual(
        (await node(4)).map((at, i) => Math.abs(at - [x + 150, y - 50][i]) < 8),
        [true, true],
    );
    assert.match(await agreesWithShell(page), /-t \S*1-4,4-2 /);
    await clickOn(page, '#graph .node-3');
    await click(page, '#remove');
    await page.mouse.click(...(await between(page, 1, 2)));
    await click(page, '#remove');
    assert.match(await agreesWithShell(page), /-t 0,1,2,4,0-1,1-4,4-2 /);
});

test('faults are made, moved and removed', async (t) => {
    const page = await openStudio(t, ['bully', '-t', 'complete:4', '--delay', '10ms', '--until', '2s']);

    await clickOn(page, '#graph .node-3');
    await page.evaluate(scrubTo, 0.1);
    await click(page, '#crash');
    assert.match(await agreesWithShell(page), /--at '\d+ms crash 3'/);
    assert.match(await textOf(page, '#headline'), /Node 2 .* leads/);

    const [before, [x, y]] = [await textOf(page, '#command'), await centreOf(page, '#fault-marks b')];

    await drag(page, [x, y], [x + 40, y]);
    assert.ok(
        Number((await agreesWithShell(page)).match(/(\d+)ms crash/)[1]) >
            Number(before.match(/(\d+)ms crash/)[1]),
    );
    await page.evaluate(scrubTo, 0.7);
    await click(page, '#crash');
    await page.click('#partition');
    await clickOn(page, '#graph .node-2');
    await click(page, '#part');
    await page.evaluate(scrubTo, 0.9);
    await click(page, '#heal');
    await page.mouse.click(...(await between(page, 0, 1)));
    await click(page, '#cut');
    assert.match(await agreesWithShell(page), /restart 3'.*partition 2,3\/0,1'.*heal'.*down 0-1'/);
    await click(page, '#planned .row:last-child button');
    await page.focus('#fault-marks b:last-child');
    await press(page, 'Delete');
    await settled(page);
    assert.doesNotMatch(await agreesWithShell(page), /heal|down/);
});

test('a click on a message delivers it', async (t) => {
    const page = await openStudio(t, ['spanning-tree', '-t', 'line:3']);

    await click(page, '[value=choose]');
    await clickOn(page, '#graph .moving');
    await settled(page);
    assert.match(await agreesWithShell(page), /--schedule 'deliver 0-1'/);
});

test('a fault in rounds leaves the past as it was', async (t) => {
    const page = await openStudio(t, ['sync-bfs', '-t', 'line:5']);

    await clickOn(page, '#graph .node-3');
    await click(page, '#crash');
    assert.match(await agreesWithShell(page), /--at 'round \d crash 3'/);
    await clickOn(page, '#graph .node-4');
    assert.match(await textOf(page, '#state'), /parent\s+3/);
});

test('one of two opposite links changes alone, and another network keeps what still applies', async (t) => {
    const page = await openStudio(t, ['floodmax', '-t', 'a-b,b-a,b-c,c-a', '--directed', '--delay', '10ms']);

    await press(page, 'l');
    await type(page, '#type-delay', '300');
    assert.deepEqual(await textsOf(page, '#graph .delay'), ['300 ms', '10 ms', '10 ms', '10 ms']);
    await type(page, '#option-topology', 'a-b,b-a');
    assert.match(await agreesWithShell(page), /--link a-b:delay=300ms,oneway/);
    await type(page, '#option-topology', 'ring:3');
    assert.doesNotMatch(await agreesWithShell(page), /--link/);
});

test('a real run stands beside the simulated one', async (t) => {
    const page = await openStudio(t, ['spanning-tree', '-t', 'line:3', '--delay', '400ms']);

    await page.click('[value=real]');
    await until(page, '#subtitle', 'netns');
    await until(page, '#comparison', 'The real run ended as the simulated one did');
    assert.match(await textOf(page, '#comparison'), /1-2\s+400 ms\s+\d{3,} ms/);
    assert.equal(JSON.parse(shell(`${await textOf(page, '#command')} --json`)).net, 'netns');
});

test('being the network, and going back', async (t) => {
    const page = await openStudio(t, ['spanning-tree', '-t', 'complete:3']);

    await click(page, '[value=choose]');
    assert.deepEqual(await textsOf(page, '#next button'), ['Deliver search 0→1', 'Deliver search 0→2']);
    await click(page, '#next button');
    await click(page, '#next ::-p-text(1→2)');
    assert.match(await textOf(page, '#state'), /parent\s+1/);
    assert.match(await agreesWithShell(page), /--schedule 'deliver 0-1, deliver 1-2'/);
    await page.click('#back');
    await click(page, '#fork');
    await click(page, '#next ::-p-text(0→2)');
    assert.match(await agreesWithShell(page), /--schedule 'deliver 0-1, deliver 0-2'/);
    await type(page, '#option-crashes', '1');
    await click(page, '#next ::-p-text(Crash 1)');
    await click(page, '#next ::-p-text(1→2)');
    assert.match(await agreesWithShell(page), /--schedule 'deliver 0-1, deliver 0-2, crash 1, deliver 1-2'/);
});

test('a search plays what it finds, proves, and can be stopped', async (t) => {
    const page = await openStudio(t, ['sync-consensus', '--set', 'rounds=1']);

    await click(page, '[value=search]');
    await type(page, '#search-crashes', '1');
    await until(page, '#command', 'asynet explore sync-consensus --set rounds=1 --crashes 1');
    assert.doesNotMatch(await textOf(page, '#app'), /✓/);
    await page.click('#search-start');
    await until(page, '#finding', 'Found a violation of agreement');
    assert.match(await agreesWithShell(page), /explore .* --schedule/);
    assert.match(await textOf(page, '#headline'), /^✗ agreement/);
    await choose(page, '#algorithm', 'spanning-tree');
    await type(page, '#option-topology', 'ring:3');
    await page.click('#search-start');
    await until(page, '#finding', '3 different trees can form');
    await type(page, '#option-topology', 'complete:7');
    await page.click('#search-start');
    await until(page, '#finding', 'schedules and');
    await page.click('#search-start');
    assert.match(await textOf(page, '#finding'), /^Stopped, with nothing proved/);
});

test('a file runs again when it is saved, and its compile errors show', async (t) => {
    shell('asynet new mine && cp mine.c good');

    const page = await openStudio(t, ['./mine.c']);

    await agreesWithShell(page);
    await press(page, 'l');
    await until(page, '#changes', 'As its delay varies');
    shell('echo "int broken = <b>;" >> mine.c');
    await until(page, '#trouble', 'int broken = <b>;');
    assert.equal(await textOf(page, '#changes'), '');
    shell('cp good mine.c');
    await until(page, '#changes', 'As its delay varies');
    await until(page, '#properties', '✓');
});

test('the page is saved, and works by itself', async (t) => {
    const page = await openStudio(t);
    const headline = await textOf(page, '#headline');

    await page.click('#save');
    await page.goto(`file://${await downloaded('spanning-tree.html')}`);
    assert.equal(await textOf(page, '#headline'), headline);
});

test('a class is offered no real run', async (t) => {
    const page = await openStudio(t, ['--listen', '127.0.0.1']);

    assert.deepEqual(await textsOf(page, '#modes :not([hidden])'), ['Simulate', 'Be the network', 'Search']);
});
