/* Functions that run in the browser, and judge what it has drawn by the boxes that it reports. */

/** Each text that is cut off, or that covers another, a node or an arrowhead; and how many texts there are. */
export function findFlaws() {
    const SLACK = 0.5;
    const flaws = [];
    let measured = 0;
    const overlap = (a, b) =>
        a.x + SLACK < b.x + b.width &&
        b.x + SLACK < a.x + a.width &&
        a.y + SLACK < b.y + b.height &&
        b.y + SLACK < a.y + a.height;
    const isWithin = (box, width, height) =>
        box.x > -SLACK &&
        box.y > -SLACK &&
        box.x + box.width < width + SLACK &&
        box.y + box.height < height + SLACK;
    const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const touchesDisc = (box, disc) => {
        const [x, y] = centreOf(disc);

        return (
            apart(
                [x, y],
                [
                    Math.max(box.x, Math.min(x, box.x + box.width)),
                    Math.max(box.y, Math.min(y, box.y + box.height)),
                ],
            ) <
            disc.width / 2 - SLACK
        );
    };
    const boxOfOutline = (outline) => {
        const numbers = outline.match(/-?[\d.]+/g).map(Number);
        const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, i) => i % 2 === axis));
        const [x, y] = [Math.min(...xs), Math.min(...ys)];

        return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
    };

    for (const svg of [...document.querySelectorAll('.canvas svg')].filter(
        (svg) => svg.parentElement.clientWidth,
    )) {
        const all = (selector) => [...svg.querySelectorAll(selector)];
        const { clientWidth, clientHeight } = svg.parentElement;
        const texts = all('text').map((text) => ({
            words: text.textContent,
            box: text.getBBox(),
            isName: text.matches('.name'),
        }));
        const nodes = all('.node').map((node) => node.getBBox());
        const heads = all('.arrowheads').flatMap((path) =>
            path.getAttribute('d').split('Z').filter(Boolean).map(boxOfOutline),
        );
        const note = (flaw) => flaws.push(`${svg.id}: ${flaw}`);

        measured += texts.length;
        texts.forEach(({ words, box, isName }, i) => {
            const isOwn = (node) => isName && apart(centreOf(node), centreOf(box)) < 2;

            if (!isWithin(box, clientWidth, clientHeight)) note(`"${words}" is cut off`);
            for (const other of texts.slice(0, i))
                if (overlap(box, other.box)) note(`"${words}" covers "${other.words}"`);
            if (nodes.some((node) => !isOwn(node) && touchesDisc(box, node)))
                note(`"${words}" covers a node`);
            if (!isName && heads.some((head) => overlap(box, head))) note(`"${words}" covers an arrowhead`);
        });
        nodes.forEach((node, i) => {
            if (!isWithin(node, clientWidth, clientHeight)) note('a node is cut off');
            if (
                nodes
                    .slice(0, i)
                    .some((other) => apart(centreOf(node), centreOf(other)) < (node.width + other.width) / 2)
            )
                note('two nodes overlap');
        });
    }
    for (const part of document.querySelectorAll(
        '#app :is(h1, #headline, #tabs button, nav > *, figcaption > *, #story > strong)',
    ))
        if (!isWithin(part.getBoundingClientRect(), innerWidth, innerHeight))
            flaws.push(`"${part.textContent}" is off the screen`);
    return { flaws, measured };
}

/** Moves to a share of the run, as the slider does. */
export function scrubTo(share) {
    const scrub = document.querySelector('#scrub');

    scrub.value = share * scrub.max;
    scrub.dispatchEvent(new Event('input'));
}
