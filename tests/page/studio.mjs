/* A studio of a test's own, and the gestures of a hand on its page. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { centreOf, env, folder, newPage, shell, textOf, textsOf } from './support.mjs';

/** Waits until the picture is that of the command. */
export async function settled(page) {
    await page.waitForSelector('body[aria-busy=false]', { timeout: 60000 });
}

export async function openStudio(t, words = [], options = {}) {
    const server = spawn('asynet', ['studio', '--no-browser', ...words], {
        cwd: folder,
        env,
        stdio: ['ignore', 'pipe', 'ignore'],
    });

    t.after(() => server.kill() && once(server, 'exit'));

    const [address] = await once(createInterface(server.stdout), 'line');
    const page = await newPage(t, options);

    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\//);
    await page.goto(address);
    await settled(page);
    return page;
}

export async function click(page, selector) {
    await page.click(selector);
    await settled(page);
}

export async function clickOn(page, selector) {
    await page.mouse.click(...(await centreOf(page, selector)));
}

export async function choose(page, selector, value) {
    await page.select(selector, value);
    await settled(page);
}

export async function type(page, selector, text) {
    await page.$eval(selector, (input) => (input.focus(), input.select()));
    await page.keyboard.type(`${text}\n`);
    await settled(page);
}

export async function drag(page, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 5 });
    await page.mouse.up();
    await settled(page);
}

/** Goes through the browser's history, by a button of the page. */
export async function travel(page, selector) {
    const before = await textOf(page, '#command');

    await page.click(selector);
    await page.waitForFunction(
        (before) => document.querySelector('#command').innerText !== before,
        {},
        before,
    );
}

/** Runs the shown command in a shell, holds the page to its report, and returns the command. */
export async function agreesWithShell(page) {
    const command = await textOf(page, '#command');
    const report = shell(command).replace(/\s+/g, ' ');
    const properties = await page.$$eval('#properties li:has(strong)', (items) =>
        items.map(
            (item) =>
                `${item.querySelector('strong').textContent} ${item.querySelector('.detail').textContent}`,
        ),
    );
    const lines = [...properties, ...(await textsOf(page, '#report p, #report span'))];

    assert.ok(properties.length > 0, `${command}\n${await textOf(page, '#trouble')}`);
    for (const line of lines)
        assert.ok(report.includes(line.replace(/\s+/g, ' ').trim()), `${command}\nlacks: ${line}\n${report}`);
    return command;
}
