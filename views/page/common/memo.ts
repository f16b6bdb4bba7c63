/** Keeps one result for as long as what it was made from stays the same. */
export class Memo<T> {
    private kept?: { inputs: unknown[]; value: T };

    of(inputs: unknown[], make: () => T): T {
        if (!this.kept || inputs.some((input, i) => input !== this.kept!.inputs[i]))
            this.kept = { inputs, value: make() };
        return this.kept.value;
    }
}
