/* Which of the pictures show, and how they share the room. */
import { element } from '../common/dom.ts';
import type { Run } from '../model/run.ts';

const [MOST_STACKED, MOST_WITH_DIAGRAM, NARROW] = [9, 40, 760];

export function isNarrow(): boolean {
    return innerWidth <= NARROW;
}

function isWide({ data }: Run): boolean {
    const [width, height] = [0, 1].map(
        (i) =>
            Math.max(...data.layout!.points.map((point) => point[i])) -
            Math.min(...data.layout!.points.map((point) => point[i])),
    );

    return width > 1.5 * height;
}

function tabs(): HTMLButtonElement[] {
    return [...element('tabs').querySelectorAll('button')];
}

function showTab(name: string): void {
    element('stage').dataset.shows = name;
    for (const tab of tabs()) tab.setAttribute('aria-pressed', `${tab.value === name}`);
}

export function connectTabs(): void {
    for (const tab of tabs())
        tab.onclick = () => {
            element('stage').dataset.chosen = 'yes';
            showTab(tab.value);
        };
}

/** Many rows need height, so their diagram stands beside the network. Clients show only in the diagram.
 * A tab that the viewer chose stays. */
export function arrangeFor(run: Run): void {
    const count = run.network.names.length;
    const { chosen } = element('stage').dataset;

    element('app').classList.toggle('summary', !run.data.layout);
    if (!run.data.layout) return showTab('report');
    element('stage').classList.toggle('beside', count > MOST_STACKED && !isWide(run));
    if (!chosen)
        showTab(
            run.outsiders.requests.length
                ? 'diagram'
                : count > MOST_WITH_DIAGRAM || (count > MOST_STACKED && (isNarrow() || isWide(run)))
                  ? 'network'
                  : 'both',
        );
}

/** For what only a picture can show. */
export function leaveReport(): void {
    if (element('stage').dataset.shows === 'report') showTab('both');
}
