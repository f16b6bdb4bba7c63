/* Long lists and dictionaries, which a trace tells by how they changed. */
import type { Edit, Fields, Piece, Value } from './data.ts';

/** No edit keeps more items than there were, so a damaged trace cannot make a list explode. */
function editList(before: Value[], pieces: Piece[]): Value[] {
    let room = before.length;

    return pieces.flatMap(({ keep, add }) => {
        const kept = keep ? before.slice(...keep).slice(0, room) : [];

        room -= kept.length;
        return kept.concat(add ?? []);
    });
}

function edit(before: Value | undefined, change: Edit): Value | undefined {
    if (Array.isArray(change)) return Array.isArray(before) ? editList(before, change) : before;

    const gone = new Set(change.unset);

    return Object.fromEntries(
        Object.entries({ ...(before as Fields), ...change.set }).filter(([key]) => !gone.has(key)),
    );
}

/** The fields that were edited, as they are now. */
export function applyEdits(state: Fields, edits: Record<string, Edit>): Fields {
    return Object.fromEntries(
        Object.entries(edits).map(([field, change]) => [field, edit(state[field], change)]),
    );
}
