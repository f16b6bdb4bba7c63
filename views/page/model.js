// A trace, indexed so that any moment of it can be shown at once.

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{t: number, node: number, number: number, cause: Fields, effects: Fields[], received?: Flight}} Step
 * @typedef {object} Flight A message or a datagram.
 * @property {number} from
 * @property {number} to
 * @property {number} start
 * @property {number} end When it arrived, or would have.
 * @property {number} sentIn The index of a step.
 * @property {number} receivedIn The same, or Infinity.
 * @property {string} type
 * @property {boolean} arrived
 * @property {boolean} [lost]
 * @property {boolean} [faulty] It was late, broke a cut, or is a retransmission.
 * @typedef {{index: number, t: number, state: Fields}} Change `index` is how many steps had been taken.
 * @typedef {{field: string, when?: (string | boolean)[], chosen?: string}} LookEntry
 * @typedef {{parent: string, colour: LookEntry[], caption: LookEntry[], progress: LookEntry[]}} Looks
 * @typedef {{time: number, taken: number}} Moment
 */

class Run {
  /** @param {any} data */
  constructor(data) {
    this.data = data;
    /** @type {string[]} */
    this.names = data.header.nodes.map((/** @type {Fields} */ node) => node.name);
    this.ids = new Map(this.names.map((name, id) => [name, id]));
    this.root = this.id(data.header.root);
    /** @type {Looks} */
    this.looks = { colour: [], caption: [], progress: [], ...data.header.looks };
    /** @type {{a: number, b: number, delay: number, back: number}[]} */
    this.links = data.header.links.map((/** @type {Fields} */ link) => (
      { a: this.id(link.a), b: this.id(link.b), delay: link.delay_ms, back: link.back_delay_ms ?? link.delay_ms }));
    /** @type {Map<number, number>} */
    this.linkIndex = new Map();
    this.links.forEach(({ a, b }, i) => this.linkIndex.set(this.pair(b, a), i));
    this.links.forEach(({ a, b }, i) => this.linkIndex.set(this.pair(a, b), i));
    /** @type {Step[]} */
    this.steps = [];
    /** @type {Flight[]} */
    this.messages = [];
    /** @type {Flight[]} */
    this.datagrams = [];
    /** @type {Fields[]} */
    this.faults = [];
    /** @type {Map<number, number>[]} For each snapshot, when each node recorded it. */
    this.cuts = [];
    /** @type {Change[][]} */
    this.changes = data.header.nodes.map((/** @type {Fields} */ node) => [{ index: 0, t: 0, state: node }]);
    /** @type {Map<string, Flight>} */
    this.flights = new Map();
    for (const event of data.events) this.take(event);

    const last = data.events.at(-1)?.t ?? 0;
    this.duration = Math.max(last, data.omitted || data.header.explored ? 0 : data.end?.t ?? 0, 0.001);
    for (const datagram of this.datagrams) datagram.lost = !datagram.arrived && datagram.end < last;
    this.longestFlight = [...this.messages, ...this.datagrams].reduce((most, f) => Math.max(most, f.end - f.start), 0);
    data.finalStates?.forEach((/** @type {Fields} */ state, /** @type {number} */ node) => (
      this.changes[node].push({ index: this.steps.length, t: this.duration, state })));
    this.types = [...new Set(this.messages.map((message) => message.type))];
    this.isTree = this.changes.some((changes) => this.looks.parent && this.looks.parent in (changes.at(-1)?.state ?? {}));
    /** @type {number[]} */
    this.hops = this.names.map((_, node) => (node === this.root ? 0 : -1));
    this.idealParents = this.names.map(() => -1);
    this.findShortestPaths();
  }

  /** @param {string} name @returns {number} */
  id(name) {
    return this.ids.get(name) ?? -1;
  }

  /** The parent of a node in this state, or -1. @param {Fields} state @returns {number} */
  parentIn(state) {
    return this.looks.parent ? this.id(state[this.looks.parent]) : -1;
  }

  /** @param {number} from @param {number} to @returns {number} */
  pair(from, to) {
    return from * this.names.length + to;
  }

  /** @param {number} node @param {number} t @param {Fields} fields */
  change(node, t, fields) {
    const changes = this.changes[node];
    changes?.push({ index: this.steps.length, t, state: { ...changes[changes.length - 1].state, ...fields } });
  }

  /** @param {Flight[]} list @param {string} key @param {number} from @param {Fields} event */
  launch(list, key, from, event) {
    const to = this.id(event.to);
    const link = this.links[this.linkIndex.get(this.pair(from, to)) ?? -1];
    if (!link) return;
    const flight = {
      from, to, start: event.t, end: event.t + (link.a === from ? link.delay : link.back), arrived: false,
      sentIn: this.steps.length - 1, receivedIn: Infinity, type: event.type ?? '', faulty: event.retransmission,
    };
    list.push(flight);
    this.flights.set(key, flight);
  }

  /** @param {Fields} event */
  beginStep(event) {
    const node = this.id(event.node);
    const received = this.flights.get(`${event.id}`);
    if (node < 0) return;
    if (received && !received.arrived) Object.assign(received, { end: event.t, arrived: true, lost: false, receivedIn: this.steps.length });
    this.steps.push({ t: event.t, node, number: event.step, cause: event, effects: [], received });
    if (event.event === 'start' && this.changes[node].at(-1)?.state.crashed) this.change(node, event.t, { crashed: undefined });
  }

  /** @param {Fields} event */
  take(event) {
    const node = this.id(event.node);
    const key = event.id ? `${event.id}` : `${this.id(event.from)} ${this.id(event.to)} ${event.number}`;
    const flight = this.flights.get(key);

    switch (event.event) {
      case 'start': case 'deliver': case 'timer': this.beginStep(event); return;
      case 'fault': this.faults.push({ ...event, index: this.steps.length }); return;
      case 'datagram': this.launch(this.datagrams, key, this.id(event.from), event); return;
      case 'arrival': if (flight && !flight.arrived) Object.assign(flight, { end: event.t, arrived: true }); return;
      case 'lose': if (flight) flight.lost = true; return;
      case 'late': case 'cut-broken': if (flight) flight.faulty = true; break;
      case 'send': this.launch(this.messages, key, node, event); break;
      case 'state': this.change(node, event.t, event.state); break;
      case 'crash': this.change(node, event.t, { crashed: true }); break;
      case 'record': if (event.snapshot < 1e6) (this.cuts[event.snapshot] ??= new Map()).set(node, event.t); break;
    }
    const step = this.steps.at(-1);
    if (step?.node === node && step.t === event.t) step.effects.push(event);
  }

  /** A schedule that a search found has an order but hardly any time, so its steps are spaced evenly. */
  static spread(/** @type {any} */ data) {
    let place = 0;
    for (const event of data.events) {
      if (['start', 'deliver', 'timer', 'fault'].includes(event.event) || (event.event === 'crash' && !event.sending)) place++;
      event.t = place;
    }
    for (const link of data.header.links) link.delay_ms = link.back_delay_ms = 1;
  }

  /** A breadth-first tree that agrees with the run's wherever it can. */
  findShortestPaths() {
    /** @type {number[][]} */
    const neighbours = this.names.map(() => []);
    for (const { a, b } of this.links) {
      neighbours[a].push(b);
      if (!this.data.header.topology.directed) neighbours[b].push(a);
    }
    const queue = this.root < 0 ? [] : [this.root];
    for (const node of queue) {
      for (const next of neighbours[node]) {
        const fresh = this.hops[next] < 0;
        if (fresh) queue.push(next);
        if (fresh) this.hops[next] = this.hops[node] + 1;
        if (fresh || (this.hops[next] > this.hops[node] && this.parentIn(this.changes[next].at(-1)?.state ?? {}) === node)) this.idealParents[next] = node;
      }
    }
  }

  /** @param {number} time @returns {Moment} */
  momentAt(time) {
    return { time, taken: countUpTo(this.steps, (step) => step.t, time) };
  }

  /** @param {number} node @param {Moment} moment @returns {Fields} */
  stateAt(node, { time, taken }) {
    const changes = this.changes[node];
    return changes[Math.max(1, countUpTo(changes, (change) => (change.t > time ? Infinity : change.index), taken)) - 1].state;
  }

  /** @param {Moment} moment @returns {Fields[]} */
  faultsAt({ time, taken }) {
    return this.faults.filter((fault) => fault.t <= time && fault.index <= taken);
  }

  /** Those that are under way at some time between the two. @param {Flight[]} list @param {number} from @param {number} to */
  flightsBetween(list, from, to) {
    const first = countUpTo(list, (flight) => flight.start, from - this.longestFlight - 0.001);
    return list.slice(first, countUpTo(list, (flight) => flight.start, to)).filter((flight) => flight.end >= from);
  }

  /** For each node, the index of its latest step that happened before this one, or -1. @param {number} index @returns {number[]} */
  causalPast(index) {
    const latest = this.names.map(() => -1);
    latest[this.steps[index].node] = index;
    for (let i = index; i >= 0; i--) {
      const { node, received } = this.steps[i];
      if (received && i <= latest[node]) latest[received.from] = Math.max(latest[received.from], received.sentIn);
    }
    return latest;
  }

  /** Each node's depth along its parents, or -1. @param {number[]} parents @returns {number[]} */
  depths(parents) {
    /** @type {number[][]} */
    const children = parents.map(() => []);
    /** @type {number[]} */
    const depths = parents.map((_, node) => (node === this.root ? 0 : -1));
    const queue = this.root < 0 ? [] : [this.root];
    parents.forEach((parent, node) => node !== this.root && children[parent]?.push(node));
    for (const node of queue) {
      for (const child of children[node]) {
        depths[child] = depths[node] + 1;
        queue.push(child);
      }
    }
    return depths;
  }

  /** @param {string} type @returns {string} */
  colourOf(type) {
    const palette = ['#0d9488', '#d97706', '#9333ea', '#db2777', '#65a30d', '#0284c7', '#ea580c', '#7c8aa5'];
    return palette[Math.max(0, this.types.indexOf(type)) % palette.length];
  }
}
