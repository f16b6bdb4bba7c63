/* Requests to the server that served this page. */
import type { Answer, Progress } from './protocol.ts';

const CANCELLED: Answer = { status: 3, cancelled: true };
const GONE: Answer = {
    status: 3,
    error: 'The studio does not answer. Start it again, and open the address that it prints.',
};

async function readLines(response: Response, onProgress: (line: Progress) => void): Promise<Answer> {
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let begun = '';

    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        const pieces = part.value.split('\n');

        for (const piece of pieces.slice(0, -1)) {
            const line = JSON.parse(begun + piece);

            if ('status' in line) return line;
            onProgress(line);
            begun = '';
        }
        begun += pieces.at(-1);
    }
    return GONE;
}

/** One request at a time: a newer one ends the older, in the server too. */
export class Lane {
    private controller?: AbortController;

    async ask(name: string, body: object, onProgress: (line: Progress) => void = () => {}): Promise<Answer> {
        this.cancel();

        const { signal } = (this.controller = new AbortController());
        const answer = await fetch(name, { method: 'POST', body: JSON.stringify(body), signal })
            .then((response) => readLines(response, (line) => signal.aborted || onProgress(line)))
            .catch(() => GONE);

        return signal.aborted ? CANCELLED : answer;
    }

    cancel(): void {
        this.controller?.abort();
    }
}
