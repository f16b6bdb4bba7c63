/* Elements. Their content is only ever set as text, so users' names cannot become markup. */
import { plain } from './words.ts';

export function element<T extends Element = HTMLElement>(id: string): T {
    return document.querySelector<T>(`#${id}`)!;
}

export function add<Tag extends keyof HTMLElementTagNameMap>(
    parent: Element,
    tag: Tag,
    text = '',
    className = '',
): HTMLElementTagNameMap[Tag] {
    const child = parent.appendChild(document.createElement(tag));

    child.textContent = plain(text);
    if (className) child.className = className;
    return child;
}

export function addButton(parent: Element, text: string, action: () => void): HTMLButtonElement {
    return Object.assign(add(parent, 'button', text), { type: 'button', onclick: action });
}

export function setText(target: Element, text: string): void {
    if (target.textContent !== plain(text)) target.textContent = plain(text);
}

export function emptied(id: string): HTMLElement {
    element(id).replaceChildren();
    return element(id);
}

/** What the program wrote into the page. */
export function pageData<T>(): T {
    return JSON.parse(element('data').textContent);
}

export function download(name: string, content: Blob): void {
    const href = URL.createObjectURL(content);

    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}
