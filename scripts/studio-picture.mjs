/* Takes the manual's picture of the studio again: node scripts/studio-picture.mjs [PROGRAM [FILE]] */
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import puppeteer from 'puppeteer-core';

const [program = 'build/asynet', path = 'docs/studio.png'] = process.argv.slice(2);
const executablePath = execSync('command -v chromium chromium-browser', {
    shell: 'bash',
    encoding: 'utf8',
}).split('\n')[0];
const browser = await puppeteer.launch({
    executablePath,
    args: ['--no-sandbox'],
    defaultViewport: { width: 1280, height: 720 },
});
const server = spawn(program, ['studio', '--no-browser'], { stdio: ['ignore', 'pipe', 'ignore'] });

try {
    const [address] = await once(createInterface(server.stdout), 'line');
    const page = await browser.newPage();

    await page.goto(address);
    await page.waitForSelector('#changes li');
    await page.screenshot({ path });
} finally {
    server.kill();
    await browser.close();
}
