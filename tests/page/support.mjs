/* What the browser tests share: a folder to run asynet in, and pages that fail their test on any error. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';

export const OPENING = 'spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms';
export const [LAPTOP, MONITOR, PHONE] = [
    { width: 1280, height: 720 },
    { width: 1920, height: 1080 },
    { width: 390, height: 844 },
];
export const folder = mkdtempSync(join(tmpdir(), 'asynet-page-'));
export const env = {
    ...process.env,
    PATH: `${resolve(process.env.BUILD ?? 'build/dev')}:${process.env.PATH}`,
    DATA: resolve('tests/data'),
    XDG_CACHE_HOME: folder,
};

const PROGRAMS = { chrome: 'chromium chromium-browser', firefox: 'firefox-esr firefox' };
const browsers = new Map();
let pagesMade = 0;

after(async () => {
    for (const browser of browsers.values()) await (await browser).close();
    rmSync(folder, { recursive: true });
});

/** What a command prints. Status 1, a violation, is no failure. */
export function shell(command) {
    const { status, stdout, stderr } = spawnSync('bash', ['-c', command], {
        cwd: folder,
        env,
        encoding: 'utf8',
        maxBuffer: 1e9,
    });

    assert.ok(status === 0 || status === 1, `${command}\n${stderr}`);
    return stdout;
}

function launch(browser) {
    const executablePath = shell(`command -v ${PROGRAMS[browser]}`).split('\n')[0];

    const chrome = { args: ['--no-sandbox'], downloadBehavior: { policy: 'allow', downloadPath: folder } };

    return puppeteer.launch({
        browser,
        executablePath,
        env: { ...env, HOME: folder },
        ...(browser === 'chrome' && chrome),
    });
}

/** A tab, which closes with the test. */
export async function newPage(t, { browser = 'chrome', size = LAPTOP } = {}) {
    if (!browsers.has(browser)) browsers.set(browser, launch(browser));

    const page = await (await browsers.get(browser)).newPage();
    const errors = [];

    page.on('pageerror', (error) => errors.push(error.message));
    t.after(async () => {
        await page.close();
        assert.deepEqual(errors, []);
    });
    await page.setViewport(size);
    return page;
}

/** Waits until what has changed is drawn. */
export function drawn(page) {
    return page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
}

/** Opens the page that a command writes, given `--html`. */
export async function show(page, command) {
    const name = `${++pagesMade}.html`;

    shell(`${command} --html ${name}`);
    await page.goto(`file://${folder}/${name}`);
    await drawn(page);
    return page;
}

export async function openRun(t, words, options) {
    return show(await newPage(t, options), `asynet run ${words} --net sim`);
}

/** The path of a file that the page saves, once it is whole. */
export async function downloaded(name) {
    while (!existsSync(join(folder, name))) await setTimeout(20);
    return join(folder, name);
}

export function textOf(page, selector) {
    return page.$eval(selector, (element) => element.innerText);
}

export function textsOf(page, selector) {
    return page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
}

export function centreOf(page, selector) {
    return page.$eval(selector, (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();

        return [x + width / 2, y + height / 2];
    });
}

export async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key);
}

/** Waits until an element's text holds these words. */
export async function until(page, selector, words) {
    const holds = (selector, words) => document.querySelector(selector)?.innerText.includes(words);

    await page
        .waitForFunction(holds, { timeout: 40000, polling: 20 }, selector, words)
        .catch(async () =>
            assert.fail(`${selector} lacks "${words}":\n${await textsOf(page, `${selector}, #trouble`)}`),
        );
}
