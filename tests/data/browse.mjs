// browse.mjs PAGE EXPRESSION [SCREENSHOT [light|dark]]
// Opens a page in headless Chromium, and prints the value of the expression and any errors, as JSON.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';

const [page, expression, screenshot, scheme = 'light'] = process.argv.slice(2);
const profile = mkdtempSync(`${tmpdir()}/asynet-browser-`);
const program = process.env.CHROMIUM ?? ['chromium', 'chromium-browser'].find((name) => !spawnSync(name, ['--version']).error);
const browser = spawn(program, [
  '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update',
  '--disable-sync', '--remote-debugging-pipe', `--user-data-dir=${profile}`, ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });

const waiting = new Map();
const errors = [];
let [unread, calls] = ['', 0];

browser.stdio[4].setEncoding('utf8').on('data', (text) => {
  const messages = (unread + text).split('\0');
  unread = messages.pop();
  for (const { id, method, params, result, error } of messages.map((message) => JSON.parse(message))) {
    if (error) throw new Error(error.message);
    if (method === 'Runtime.exceptionThrown') errors.push(params.exceptionDetails.exception.description);
    if (method === 'Log.entryAdded') errors.push(params.entry.text);
    if (method === 'Runtime.consoleAPICalled') errors.push(params.args[0].value);
    if (method === 'Network.requestWillBeSent' && !/^(file|data):/.test(params.request.url)) errors.push(params.request.url);
    waiting.get(id ?? method)?.(result);
  }
});

const until = (key) => new Promise((resolve) => { waiting.set(key, resolve); });

function call(method, params, sessionId) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++calls, method, params, sessionId })}\0`);
  return until(calls);
}

const { targetId } = await call('Target.createTarget', { url: 'about:blank' });
const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
const tab = (method, params) => call(method, params, sessionId);

await Promise.all(['Page', 'Runtime', 'Log', 'Network'].map((domain) => tab(`${domain}.enable`)));
await tab('Emulation.setDeviceMetricsOverride', { width: 1366, height: 768, deviceScaleFactor: 1, mobile: false });
await tab('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: scheme }] });
await Promise.all([until('Page.loadEventFired'), tab('Page.navigate', { url: pathToFileURL(page).href })]);

const press = 'const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));';
const { result, exceptionDetails } = await tab('Runtime.evaluate', { expression: `${press} ${expression}`, replMode: true, awaitPromise: true, returnByValue: true });

if (exceptionDetails) errors.push(result.description);
if (screenshot) writeFileSync(screenshot, (await tab('Page.captureScreenshot')).data, 'base64');
console.log(JSON.stringify({ value: result.value, errors }));
call('Browser.close');
browser.on('close', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
