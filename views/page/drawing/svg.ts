/* Shapes as SVG markup. Users' words get in only through text(), which keeps them text. */
import { plain } from '../common/words.ts';
import { type Box, centreOf, type Curve, grown, moved, type Point, type Size } from './geometry.ts';

export const FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif';

/** The colours of base.css. */
export type Colour =
    | 'paper'
    | 'panel'
    | 'band'
    | 'past'
    | 'ink'
    | 'faint'
    | 'link'
    | 'tree'
    | 'active'
    | 'chosen'
    | 'gold'
    | 'wrong'
    | 'wrong-fill'
    | 'good'
    | 'shade'
    | 'halo'
    | `type-${number}`;

export interface Style {
    /** its class */
    role?: string;
    fill?: Colour;
    stroke?: Colour;
    width?: number;
    dashes?: string;
    opacity?: number;
}

export interface TextStyle {
    role: string;
    colour?: Colour;
    size?: number;
    bold?: boolean;
    /** without the rim that keeps it legible over lines */
    bare?: boolean;
    /** on a patch of paper, which messages pass behind */
    solid?: boolean;
}

export const WITNESS: TextStyle = { role: 'witness', colour: 'wrong', bold: true };

const LINE_HEIGHT = 1.25;
const ruler = document.createElement('canvas').getContext('2d')!;
const widths = new Map<string, number>();

/** The room that a text takes. Each \n begins a line. */
export function measure(words: string, { size = 12, bold }: TextStyle): Size {
    const lines = plain(words).split('\n');
    const font = `${bold ? 'bold ' : ''}${size}px ${FONT}`;
    const key = `${size} ${bold} ${words}`;

    if (widths.size > 50000) widths.clear();
    if (!widths.has(key)) {
        ruler.font = font;
        widths.set(key, Math.max(...lines.map((line) => ruler.measureText(line).width)));
    }
    return { width: widths.get(key)! + 3, height: lines.length * size * LINE_HEIGHT };
}

const number = (value: number) => Math.round(value * 10) / 10;
const pair = ({ x, y }: Point) => `${number(x)} ${number(y)}`;

function attributes({ role, fill, stroke, width, dashes, opacity = 1 }: Style): string {
    return [
        role && `class="${role}"`,
        `fill="${fill ? `var(--${fill})` : 'none'}"`,
        stroke && `stroke="var(--${stroke})" stroke-width="${number(width ?? 1)}"`,
        dashes && `stroke-dasharray="${dashes}"`,
        opacity < 1 && `opacity="${opacity.toFixed(2)}"`,
    ]
        .filter(Boolean)
        .join(' ');
}

export function text(
    words: string,
    box: Box,
    { role, colour = 'ink', size = 12, bold, bare, solid }: TextStyle,
): string {
    const patch = solid ? path(rectangle(grown(box, -1)), { fill: 'paper' }) : '';
    const style = attributes({ role, fill: colour, stroke: bare || solid ? undefined : 'paper', width: 3 });
    const escaped = plain(words).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

    return (
        patch +
        escaped
            .split('\n')
            .map((line, i) => {
                const [x, y] = [centreOf(box).x, box.top + size * (i * LINE_HEIGHT + 0.97)];

                return `<text x="${number(x)}" y="${number(y)}" font-size="${size}" ${bold ? 'font-weight="bold" ' : ''}${style}>${line}</text>`;
            })
            .join('')
    );
}

export function circle({ x, y }: Point, radius: number, style: Style): string {
    return `<circle cx="${number(x)}" cy="${number(y)}" r="${number(radius)}" ${attributes(style)}/>`;
}

export function path(outline: string, style: Style): string {
    return outline ? `<path d="${outline}" ${attributes(style)}/>` : '';
}

/* Outlines, for path(). */

export function line(...points: Point[]): string {
    return points.length > 1 ? `M${points.map(pair).join('L')}` : '';
}

export function curve({ from, bend, to }: Curve): string {
    return `M${pair(from)}Q${pair(bend)} ${pair(to)}`;
}

export function rectangle({ left, top, right, bottom }: Box): string {
    return `M${number(left)} ${number(top)}H${number(right)}V${number(bottom)}H${number(left)}Z`;
}

export function disc({ x, y }: Point, radius: number): string {
    const r = number(radius);

    return `M${pair({ x: x - r, y })}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
}

export function cross({ x, y }: Point, size: number): string {
    return [-size, size]
        .map((side) => line({ x: x - size, y: y - side }, { x: x + size, y: y + side }))
        .join('');
}

export function arrowhead(tip: Point, angle: number, size: number): Point[] {
    return [moved(tip, angle + 0.4, -size), tip, moved(tip, angle - 0.4, -size)];
}

/** Gathers outlines into one path for each style, since a browser is slow with thousands of elements. */
export class Sheet {
    private readonly outlines = new Map<string, string>();

    add(outline: string, style: Style): this {
        const key = attributes(style);

        this.outlines.set(key, (this.outlines.get(key) ?? '') + outline);
        return this;
    }

    toString(): string {
        return [...this.outlines].map(([style, outline]) => `<path d="${outline}" ${style}/>`).join('');
    }
}
