/** How many items, of those sorted by `key`, have one up to `limit`. */
export function countUpTo<T>(items: T[], key: (item: T) => number, limit: number): number {
    let low = 0;

    for (let high = items.length; low < high;) {
        const middle = (low + high) >> 1;

        if (key(items[middle]) <= limit) low = middle + 1;
        else high = middle;
    }
    return low;
}

/** The least and the greatest. Math.min() cannot take a long list. */
export function extent(values: Iterable<number>): [number, number] {
    let [low, high] = [Infinity, -Infinity];

    for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
    return [low, high];
}

export function clamp(value: number, low: number, high: number): number {
    return Math.max(low, Math.min(value, high));
}

/** The item at the least distance, if that is within `reach`. */
export function nearest<T>(
    items: Iterable<T>,
    distance: (item: T) => number,
    reach = Infinity,
): T | undefined {
    let best: T | undefined;

    for (const item of items) {
        const away = distance(item);

        if (away < reach) [best, reach] = [item, away];
    }
    return best;
}

export function appendAt<Key, T>(lists: Map<Key, T[]>, key: Key, item: T): void {
    if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
