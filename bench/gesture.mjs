/* gesture.mjs ADDRESS TOPOLOGY
 *
 * Times, in Chromium, a move of the studio's delay slider up to the frame that shows its outcome. Its peer is the way
 * without a studio: the shown command with --html, and opening that page. Prints both lists of milliseconds. */
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import puppeteer from 'puppeteer-core';

const [address, topology] = process.argv.slice(2);
const executablePath = execSync('command -v chromium chromium-browser', {
    shell: 'bash',
    encoding: 'utf8',
}).split('\n')[0];
const browser = await puppeteer.launch({
    executablePath,
    args: ['--no-sandbox'],
    defaultViewport: { width: 1280, height: 720 },
});
const page = await browser.newPage();
const folder = mkdtempSync(`${tmpdir()}/asynet-gesture-`);

/** Runs in the browser. A timer that is set in a frame's callback fires when that frame has been painted. */
async function slideTo(stop) {
    const slider = document.querySelector('#slide-delay');
    const began = performance.now();
    const answered = new Promise((done) =>
        new MutationObserver(done).observe(document.querySelector('#command'), { childList: true }),
    );

    slider.value = stop;
    slider.dispatchEvent(new Event('input'));
    await answered;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}

try {
    const [studio, command] = [[], []];

    await page.goto(
        `${address}#algorithm=spanning-tree&topology=${topology}&delay=10ms&link=0-1:delay=200ms`,
    );
    await page.waitForSelector('#changes li');
    for (let move = 0; move < 200; move++) studio.push(await page.evaluate(slideTo, (move * 7) % 90));

    const words = await page.$eval('#command', (shown) => shown.textContent);

    for (let run = 0; run < 21; run++) {
        const began = performance.now();

        execSync(`${words} --html ${folder}/${run}.html`);
        await page.goto(`file://${folder}/${run}.html`);
        await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
        command.push(performance.now() - began);
    }
    console.log(JSON.stringify({ studio, command }));
} finally {
    await browser.close();
    rmSync(folder, { recursive: true });
}
