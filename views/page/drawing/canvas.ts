/* An <svg> that fills its box: its layers, the gestures on it, and saving it. */
import { add, download, element, setText } from '../common/dom.ts';
import { clamp } from '../common/lists.ts';
import { between, distance, type Point, type Size } from './geometry.ts';
import { FONT } from './svg.ts';

export interface Drag {
    move(to: Point, from: Point): void;
    drop?(at: Point): void;
}

export interface Gestures {
    resize(): void;
    click(at: Point): void;
    grab(at: Point): Drag;
    zoom(factor: number, at: Point): void;
    /** what is there */
    tell(at: Point): string;
}

const CLICK_SLACK = 4;

export class Canvas {
    readonly svg: SVGSVGElement;
    private readonly tip: HTMLElement;
    private readonly shown: string[] = [];
    private readonly pointers = new Map<number, Point>();
    private press?: { at: Point; drag?: Drag; pinched?: boolean };

    constructor(
        id: string,
        private readonly gestures: Gestures,
    ) {
        const svg = (this.svg = element<SVGSVGElement>(id));
        const inherited = {
            'font-family': FONT,
            'text-anchor': 'middle',
            'paint-order': 'stroke',
            'stroke-linejoin': 'round',
        };

        for (const [name, value] of Object.entries(inherited)) svg.setAttribute(name, value);
        this.tip = Object.assign(add(svg.parentElement!, 'div', '', 'tip'), { hidden: true });
        new ResizeObserver(() => gestures.resize()).observe(svg.parentElement!);
        svg.onpointerdown = (event) => this.pointerDown(event);
        svg.onpointermove = (event) => this.pointerMove(event);
        svg.onpointerup = svg.onpointercancel = (event) => this.pointerUp(event);
        svg.onpointerleave = (event) => event.pointerType === 'mouse' && this.showTip();
        svg.onwheel = (event) => {
            event.preventDefault();
            gestures.zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 400), this.pointOf(event));
        };
    }

    get size(): Size {
        return { width: this.svg.parentElement!.clientWidth, height: this.svg.parentElement!.clientHeight };
    }

    /** Replaces only the layers that changed. */
    show(...layers: string[]): void {
        while (this.svg.children.length < layers.length) this.svg.insertAdjacentHTML('beforeend', '<g/>');
        layers.forEach((markup, i) => {
            if (markup !== this.shown[i]) this.svg.children[i].innerHTML = this.shown[i] = markup;
        });
    }

    /** As it looks now, with its colours spelt out so that any program can show it. */
    save(name: string): void {
        const copy = this.svg.cloneNode(true) as SVGSVGElement;
        const { width, height } = this.size;
        const style = getComputedStyle(this.svg);

        copy.insertAdjacentHTML(
            'afterbegin',
            `<rect width="${width}" height="${height}" fill="var(--paper)"/>`,
        );
        for (const [attribute, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
            copy.setAttribute(attribute, `${value}`);

        /* Few programs can paint a text's rim below its letters, so the rim becomes a text of its own. */
        for (const words of copy.querySelectorAll('text[stroke]')) {
            words.before(words.cloneNode(true));
            words.removeAttribute('stroke');
        }
        for (const shape of copy.querySelectorAll('*'))
            for (const attribute of shape.attributes)
                attribute.value = attribute.value.replace(/^var\((.*)\)$/, (_, colour) =>
                    style.getPropertyValue(colour).trim(),
                );
        download(name, new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' }));
    }

    showTip(at?: Point): void {
        const words = at ? this.gestures.tell(at) : '';
        const { tip, size } = this;

        tip.hidden = !words;
        this.svg.classList.toggle('pointing', !!words);
        if (!at || !words) return;
        setText(tip, words);
        tip.style.left = '0';
        tip.style.left = `${clamp(at.x + 12, 0, size.width - tip.offsetWidth - 1)}px`;
        tip.style.top = `${at.y + 18 + tip.offsetHeight < size.height ? at.y + 18 : Math.max(0, at.y - 12 - tip.offsetHeight)}px`;
    }

    private pointOf(event: MouseEvent): Point {
        const { left, top } = this.svg.getBoundingClientRect();

        return { x: event.clientX - left, y: event.clientY - top };
    }

    private pointerDown(event: PointerEvent): void {
        if (event.button) return;
        this.svg.setPointerCapture(event.pointerId);
        this.pointers.set(event.pointerId, this.pointOf(event));
        this.press = { at: this.pointOf(event), pinched: this.pointers.size > 1 };
    }

    private pointerMove(event: PointerEvent): void {
        const [at, last, press] = [this.pointOf(event), this.pointers.get(event.pointerId), this.press];
        const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];

        if (!last || !press) return this.showTip(at);
        if (!press.drag && !other && distance(at, press.at) <= CLICK_SLACK) return;
        this.showTip();
        this.pointers.set(event.pointerId, at);
        if (other)
            this.gestures.zoom(distance(at, other) / (distance(last, other) || 1), between(at, other, 0.5));
        else if (!press.pinched) (press.drag ??= this.gestures.grab(press.at)).move(at, last);
    }

    private pointerUp(event: PointerEvent): void {
        const [at, press] = [this.pointOf(event), this.press];

        this.pointers.delete(event.pointerId);
        this.press = undefined;
        press?.drag?.drop?.(at);
        if (!press || press.drag || press.pinched || event.type === 'pointercancel') return;
        this.gestures.click(at);
        this.showTip(at);
    }
}
