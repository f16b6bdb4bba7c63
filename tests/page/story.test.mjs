/* The page tells what happened, and can be used from the keyboard alone. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { scrubTo } from './measure.mjs';
import {
    centreOf,
    downloaded,
    newPage,
    OPENING,
    openRun,
    press,
    shell,
    show,
    textOf,
    textsOf,
    until,
} from './support.mjs';

/** What the story says of each step, from the first. */
function allSteps(page) {
    return page.evaluate(() => {
        const told = [];

        document.querySelector('#first').click();
        do {
            document.querySelector('#forward').click();
            told.push(document.querySelector('#story').innerText);
        } while (!told.at(-1).startsWith('the end'));
        return told;
    });
}

function countOutlines(page, selector) {
    return page.$$eval(
        selector,
        (paths) =>
            paths
                .map((path) => path.getAttribute('d'))
                .join('')
                .split('M').length - 1,
    );
}

for (const browser of ['chrome', 'firefox'])
    test(`the opening run, by the keyboard in ${browser}`, async (t) => {
        const page = await openRun(t, OPENING, { browser });

        assert.equal(
            await textOf(page, '#headline'),
            'Not breadth-first: 0-1-2-3-4-5 (50 ms) beat the link 0-5 (200 ms).',
        );
        await press(page, 'Home', 'ArrowUp', ...Array(7).fill('ArrowRight'));
        assert.match(await textOf(page, '#story'), /Node 1 receives search from 0[^]*parent: none → 0/);
        assert.equal(await textOf(page, '#state-title'), 'Node 5');
        await press(page, 'm');
        assert.match(await textOf(page, '#story'), /search 0→5[^]*arrived at 200 ms/);
        await press(page, 'l');
        assert.match(await textOf(page, '#inspected'), /Link 0-1\s+10 ms/);

        await page.focus('#forward');
        await press(page, 'Tab', ' ');
        assert.deepEqual([await textOf(page, '#clock'), await textOf(page, '#play')], ['250 ms', 'Play']);

        await page.evaluate(scrubTo, 0.9);
        await page.focus('#scrub');
        await press(page, ' ');
        await until(page, '#clock', '250 ms');
        for (let node = 0; node < 6; node++) {
            await press(page, 'ArrowDown');
            assert.match(await textOf(page, '#state'), new RegExp(`parent\\s+${node ? node - 1 : 'none'}`));
        }
    });

test('rounds are drawn, and their markers hidden until asked for', async (t) => {
    const page = await openRun(t, 'sync-bfs -t grid:4x4');

    assert.ok((await textsOf(page, '#diagram .round')).length > 5);
    assert.equal(await countOutlines(page, '#diagram .messages'), 48);
    assert.ok((await allSteps(page)).some((told) => /round 3[^]*handles search from/.test(told)));
    await page.click('#layers');
    assert.ok((await countOutlines(page, '#diagram .messages')) > 400);
});

test('values are told as the algorithm means them', async (t) => {
    const gossip = await openRun(t, 'push-sum -t complete:3');

    assert.match((await allSteps(gossip)).join(), /receives share \(sum [\d.]{1,7}, weight 0\.5\)/);
    assert.match((await textsOf(await openRun(t, 'kv-store'), '#diagram .note')).join(), /invoke write k0 1/);
});

test('a headline that the report wraps is whole', async (t) => {
    const page = await openRun(
        t,
        "kv-store --set consistency=causal --delay 100ms --set 'script=0 write x 1; 1 at 50ms read x'",
    );

    assert.match(await textOf(page, '#headline'), /^This run is .* can account for it\.$/);
});

test("every message's arrow ends on a step, however it was held up or doubled", async (t) => {
    for (const words of [
        'total-order-multicast --loss 20%',
        'spanning-tree -t line:3 --delay 20ms --jitter 15ms --channel raw --duplicate 90%',
    ]) {
        const page = await openRun(t, words);
        const deliveries = Number(
            shell(`asynet run ${words} --net sim --trace t >&2; grep -c '"event":"deliver"' t`),
        );
        const [dots, heads] = await Promise.all(
            ['steps', 'arrowheads'].map(async (role) =>
                (
                    await page.$$eval(`#diagram .${role}`, (paths) =>
                        paths.map((path) => path.getAttribute('d')).join(''),
                    )
                )
                    .split('M')
                    .slice(1)
                    .map((outline) => outline.match(/-?[\d.]+/g).map(Number)),
            ),
        );
        const tips = new Set(
            heads.filter(([, , x, y]) =>
                dots.some(([left, middle, radius]) => Math.hypot(left + radius - x, middle - y) < 4),
            ),
        );

        assert.equal(tips.size, heads.length, words);
        assert.ok(heads.length >= deliveries, words);
    }
});

test('two nodes that name each other as parent show as a cycle', async (t) => {
    shell('asynet run spanning-tree -t line:3 --net sim --trace t');

    const page = await show(
        await newPage(t),
        `sed 's/"state":{"parent":"0"}/"state":{"parent":"2"}/' t | asynet view -`,
    );

    assert.equal(await countOutlines(page, '#graph .arrowheads'), 2);
    assert.deepEqual(await textsOf(page, '#graph .caption'), ['on a cycle', 'on a cycle']);
});

test('late messages and the cut of a snapshot are drawn', async (t) => {
    const late = await openRun(
        t,
        'sync-bfs -t ring:4 --delay 10ms --link 0-1:delay=150ms --round-time 100ms',
    );

    assert.equal((await textsOf(late, '#diagram .note')).filter((note) => note === 'too late').length, 2);
    assert.equal(await countOutlines(await openRun(t, 'snapshot -t complete:4'), '#diagram > g > .cut'), 3);
});

test('a paused node, and a link that is down', async (t) => {
    const page = await openRun(
        t,
        "spanning-tree -t line:3 --delay 10ms --at '0ms pause 2' --at '0ms down 0-1' --at '100ms up 0-1' --at '900ms resume 2'",
    );

    await page.evaluate(scrubTo, 0.05);
    assert.deepEqual(await textsOf(page, '#graph .caption'), ['paused']);
    assert.equal(await countOutlines(page, '#graph .waiting'), 1);
    assert.deepEqual(await textsOf(page, '#graph .delay'), ['10 ms']);
    await press(page, 'End');
    assert.deepEqual(await textsOf(page, '#graph .caption'), []);
});

test('a restart tells what it kept and lost', async (t) => {
    const page = await openRun(
        t,
        "paxos -t complete:3 --set stable=yes --at '900ms crash 1' --at '950ms restart 1'",
    );

    assert.match((await allSteps(page)).join(), /Node 1 restarts\s+keeps [^\n]*promised \d+[^\n]*\s+loses /);
});

test('links show their weights, and a shortest path is not too deep', async (t) => {
    const page = await openRun(
        t,
        'bellman-ford -t ring:3 --link 0-1:weight=1 --link 1-2:weight=2 --link 0-2:weight=9',
    );

    assert.deepEqual((await textsOf(page, '#graph .delay')).sort(), ['1', '2', '9']);
    assert.deepEqual((await textsOf(page, '#graph .caption')).sort(), ['dist 0', 'dist 1', 'dist 3']);
});

test('a crash is a step of the story', async (t) => {
    assert.match(
        (await allSteps(await openRun(t, "bully --at '200ms crash 4'"))).join(),
        /200ms crash 4\s+node 4 is down/,
    );
});

test('a datagram tells which message it carries', async (t) => {
    const page = await openRun(t, `${OPENING} --loss 20%`);
    const told = [];

    await press(page, 'd');
    assert.match((await textsOf(page, '#diagram .legend')).join(), /acknowledgement,retransmission/);

    const middles = await page.$eval('#diagram .datagrams[stroke*=gold]', (path) => {
        const { x, y } = path.ownerSVGElement.getBoundingClientRect();
        const lines = path
            .getAttribute('d')
            .split('M')
            .slice(1)
            .map((line) => line.split(/[ L]/).map(Number));

        return lines.map(([x1, y1, x2, y2]) => [x + (x1 + x2) / 2, y + (y1 + y2) / 2]);
    });

    for (const middle of middles) {
        await page.mouse.click(...middle);
        told.push(await textOf(page, '#story strong'));
    }
    assert.ok(told.includes('retransmission of search 4→5'), `${told}`);
});

test('a message waits at its sender until the heal', async (t) => {
    const page = await openRun(
        t,
        "spanning-tree -t line:2 --delay 10ms --at '0ms partition 0/1' --at '500ms heal'",
    );
    const places = [];

    for (const share of [0.1, 0.5]) {
        await page.evaluate(scrubTo, share);
        places.push(await centreOf(page, '#graph .waiting'));
    }
    assert.deepEqual(places[0], places[1]);
});

test('a one-way change of delay names its direction', async (t) => {
    const page = await openRun(
        t,
        "spanning-tree -t line:3 --delay 10ms --at '1ms link 1-2:delay=70ms,oneway'",
    );

    assert.deepEqual(await textsOf(page, '#graph .delay'), ['1→2 70 ms', '2→1 10 ms', '10 ms']);
});

test('the marks of happened-before agree with the vector clocks', async (t) => {
    const page = await openRun(t, 'logical-clocks -t complete:3 --delay 200ms');
    const total = await countOutlines(page, '#diagram .steps');
    const events = shell(
        'asynet run logical-clocks -t complete:3 --delay 200ms --net sim --trace t >&2; cat t',
    )
        .trim()
        .split('\n')
        .map(JSON.parse);
    const [clocks, sent, pasts] = [[0, 1, 2].map(() => [0, 0, 0]), new Map(), []];

    for (const { event, node, step, id } of events.slice(1)) {
        if (step) {
            clocks[node] = clocks[node].map(
                (count, i) => Math.max(count, sent.get(id)?.[i] ?? 0) + Number(`${i}` === node),
            );
            pasts.push(clocks[node].reduce((sum, count) => sum + count) - 1);
        }
        if (event === 'send') sent.set(id, clocks[node]);
    }
    assert.equal(pasts.length, total);
    await press(page, 'c', 'Home');
    for (const past of pasts) {
        await press(page, 'ArrowRight');
        assert.equal(await countOutlines(page, '#diagram .before'), past);
    }
});

test('the page goes by the looks of the trace', async (t) => {
    shell(`asynet run ${OPENING} --net sim --trace looks`);

    const page = await show(
        await newPage(t),
        `sed 's/"parent"/"up"/g; 1s/"up":/"parent":/' looks | asynet view -`,
    );

    assert.equal(await countOutlines(page, '#graph .arrowheads'), 5);
});

test('a test shows its clients, its services, and the latencies below the faults', async (t) => {
    const page = await show(
        await newPage(t),
        `asynet test -w g-counter --node-count 2 --time-limit 0.4 --rate 50 --at '100ms pause 1' --at '300ms resume 1' \
            --bin /usr/bin/python3 "$DATA/nodes.py" Counter`,
    );
    const steps = (await allSteps(page)).join('\n');
    const count = (pattern) => steps.match(pattern)?.length ?? 0;

    assert.deepEqual((await textsOf(page, '#diagram .name')).sort(), ['clients', 'n0', 'n1', 'seq-kv']);
    assert.match((await textsOf(page, '#diagram .fault')).join(), /pause/);
    assert.match(steps, /Node n\d receives add \(delta \d, msg_id \d+\) from client c\d/);
    assert.match(steps, /Node n\d sends write \(.*\) to seq-kv\s+seq-kv answers write_ok/);
    assert.ok((await textsOf(page, '#diagram .legend')).includes(`ok: ${count(/answers client/g)} requests`));
    assert.ok((await countOutlines(page, '#diagram .latency-ok')) > 3);
});

test('a trace of the first format opens', async (t) => {
    const page = await show(await newPage(t), 'asynet view "$DATA/format-1.jsonl"');

    assert.match((await allSteps(page)).join(), /Node \S+ receives/);
});

test('past its limit the page summarises, and says so', async (t) => {
    assert.match(await textOf(await openRun(t, 'spanning-tree -t grid:51x51'), '#notice'), /only summarises/);
});

test('a name stays text, on the page and in the picture that it saves', async (t) => {
    const page = await openRun(t, `spanning-tree -t 'a-"</script><b>""=1+1"-c'`);

    await press(page, 'ArrowDown', 'ArrowDown');
    assert.equal(await textOf(page, '#state-title'), 'Node </script><b>"=1+1');
    assert.equal(await page.$('b'), null);
    await page.click('#graph-save');

    const saved = await downloaded('spanning-tree-graph.svg');

    assert.doesNotMatch(readFileSync(saved, 'utf8'), /var\(/);
    assert.match(
        shell(
            `python3 -c 'import xml.etree.ElementTree as x; print(*x.parse("${saved}").getroot().itertext())'`,
        ),
        / <\/script><b>"=1\+1 /,
    );
});

test('a long list is shown as its edits leave it', async (t) => {
    const hoard = new URL('../data/python/hoard.py', import.meta.url).pathname;
    const told = await allSteps(await openRun(t, `'${hoard}' --until 110ms`));
    const log = Array.from({ length: 100 }, (_, index) => index % 7);

    assert.ok(told[100].includes(`log: [${log.slice(0, -1)}] → [${log}]`), told[100]);
    assert.match(told[100], /table: .*k96 96, k97 97, k98 98\) → .*k95 95, k97 97, k98 98, k99 99\)/);
});
