// The network at one moment: links, parents, states, and messages on their way.

/** @typedef {{parent: number, fill: string, stroke: string, caption: string}} Look */

const LABELLED_LINKS = 200;

/** @param {LookEntry} entry @param {Fields} state @returns {boolean} */
function isSet({ field, when }, state) {
  const value = state[field];
  return when ? when.includes(value) : typeof value === 'number' || (typeof value === 'string' && value !== '');
}

/** "dist 3", "next b", a label alone, or the name of a field that is true. @param {LookEntry} entry @param {Fields} state @returns {string} */
function captionOf({ field, when }, state) {
  const value = state[field];
  if (typeof value === 'number') return `${field} ${+value.toPrecision(6)}`;
  if (!when) return `${field} ${value}`;
  return typeof value === 'string' ? value : field;
}

/**
 * views/pictures/looks.c follows the same rules.
 * @param {Run} run @param {number} node @param {Fields} state @param {number} depth @returns {Look}
 */
function lookOf(run, node, state, depth) {
  const { looks } = run;
  const parent = run.parentIn(state);
  const chosen = looks.colour.find((entry) => 'chosen' in entry && state[entry.field] === entry.chosen);
  const shown = chosen ?? [...looks.caption, ...looks.progress].find((entry) => isSet(entry, state));
  const caption = shown ? captionOf(shown, state) : '';

  if (state.crashed) return { parent, fill: 'panel', stroke: 'link', caption: 'crashed' };
  if (state.byzantine) return { parent, fill: 'wrong-fill', stroke: 'wrong', caption: 'Byzantine' };
  if (chosen || (run.isTree && node === run.root)) return { parent, fill: 'chosen', stroke: 'gold', caption };
  if (depth > run.hops[node]) return { parent, fill: 'wrong-fill', stroke: 'wrong', caption: `depth ${depth}, not ${run.hops[node]}` };
  if (parent >= 0 || looks.colour.some((entry) => isSet(entry, state))) return { parent, fill: 'active', stroke: 'tree', caption };
  return { parent, fill: 'paper', stroke: 'faint', caption };
}

class GraphView {
  /** @param {Run} run @param {string} id */
  constructor(run, id) {
    this.run = run;
    this.id = id;
    this.layout = run.data.layout;
    this.scale = 1;
    this.radius = 1;
    this.offset = [0, 0];
  }

  /** @param {number[]} point @returns {[number, number]} */
  project([x, y]) {
    return [this.offset[0] + x * this.scale, this.offset[1] + y * this.scale];
  }

  /** A point some way along a link. @param {number} from @param {number} to @param {number} share @returns {[number, number]} */
  along(from, to, share) {
    const [a, b] = [this.layout.points[from], this.layout.points[to]];
    const bend = this.layout.bends[this.run.linkIndex.get(this.run.pair(from, to)) ?? -1];
    return this.project([0, 1].map((i) => (1 - share) ** 2 * a[i] + 2 * share * (1 - share) * bend[i] + share ** 2 * b[i]));
  }

  /** The node at a point of the canvas, or -1. @param {number} x @param {number} y @returns {number} */
  nodeAt(x, y) {
    return this.layout.points.findIndex((/** @type {number[]} */ point) => {
      const [px, py] = this.project(point);
      return Math.hypot(px - x, py - y) <= this.radius + 4;
    });
  }

  /** @returns {Surface} */
  open() {
    const surface = openSurface(this.id);
    const { width, height, radius } = this.layout;
    this.scale = Math.min(surface.width / width, surface.height / height, 1.6);
    this.radius = Math.max(2, radius * this.scale ** (this.scale > 0.3 && this.scale < 1 ? 0.7 : 1));
    this.offset = [(surface.width - width * this.scale) / 2, (surface.height - height * this.scale) / 2];
    return surface;
  }

  /** @param {Surface} surface @param {Look[]} looks @param {number[] | undefined} sides */
  drawLinks({ pen, colour }, looks, sides) {
    this.run.links.forEach(({ a, b }, i) => {
      const directed = this.run.data.header.topology.directed;
      const [from, to] = looks[a].parent === b && !directed ? [b, a] : [a, b];
      const inTree = looks[to].parent === from;
      const cut = sides && sides[a] !== sides[b];
      const [start, bend, end] = [this.layout.points[from], this.layout.bends[i], this.layout.points[to]].map((p) => this.project(p));

      pen.strokeStyle = pen.fillStyle = colour(cut ? 'wrong' : inTree ? 'tree' : 'link');
      pen.lineWidth = Math.max(0.5, Math.min(1, this.scale * 1.6) * (inTree ? 3.5 : 1.5));
      pen.setLineDash(cut ? [4, 6] : []);
      pen.beginPath();
      pen.moveTo(...start);
      pen.quadraticCurveTo(...bend, ...end);
      pen.stroke();
      if ((inTree || directed) && this.scale > 0.25) {
        const angle = Math.atan2(end[1] - bend[1], end[0] - bend[0]);
        drawHead(pen, end[0] - (this.radius - 2) * Math.cos(angle), end[1] - (this.radius - 2) * Math.sin(angle), angle, Math.min(15, 22 * this.scale));
      }
    });
    pen.setLineDash([]);
  }

  /** @param {Surface} surface @param {Fields[]} faults */
  drawDelays(surface, faults) {
    const { run } = this;
    const changed = new Map(faults.filter((fault) => 'delay_ms' in fault)
      .map((fault) => [run.linkIndex.get(run.pair(run.id(fault.from), run.id(fault.to))), fault.delay_ms]));
    if (run.links.length > LABELLED_LINKS || this.scale < 0.55 || run.data.header.explored) return;
    surface.pen.font = '12px system-ui, sans-serif';
    run.links.forEach(({ a, b, delay, back }, i) => {
      const both = delay === back ? showTime(delay) : `${showTime(delay)} / ${showTime(back)}`;
      drawLabel(surface, changed.has(i) ? showTime(changed.get(i)) : both, ...this.along(a, b, 0.5), surface.colour(changed.has(i) ? 'gold' : 'faint'));
    });
  }

  /** @param {Surface} surface @param {Look[]} looks @param {number} chosen */
  drawNodes(surface, looks, chosen) {
    const { pen, colour } = surface;
    looks.forEach((look, node) => {
      const [x, y] = this.project(this.layout.points[node]);
      pen.beginPath();
      pen.arc(x, y, this.radius, 0, 2 * Math.PI);
      pen.fillStyle = colour(look.fill);
      pen.strokeStyle = colour(node === chosen ? 'ink' : look.stroke);
      pen.lineWidth = node === chosen ? 3 : Math.min(2, this.radius / 5);
      pen.fill();
      pen.stroke();
      pen.font = `${this.layout.namesInside ? Math.min(17, this.radius * 1.05) : 12}px system-ui, sans-serif`;
      pen.fillStyle = colour('ink');
      if (this.layout.namesInside && this.radius >= 7) pen.fillText(this.run.names[node], x, y + 1);
      else if (node === chosen || (!this.layout.namesInside && looks.length <= 60)) drawLabel(surface, this.run.names[node], x, y - this.radius - 8, colour('ink'));
      pen.font = '12px system-ui, sans-serif';
      if (this.scale > 0.7 || node === chosen) drawLabel(surface, look.caption, x, y + this.radius + 11, colour(look.stroke === 'wrong' ? 'wrong' : 'ink'));
    });
  }

  /** @param {Surface} surface @param {Flight[]} flights @param {Moment} moment */
  drawFlights(surface, flights, { time, taken }) {
    const { pen, colour } = surface;
    const moving = flights.filter((flight) => flight.sentIn < taken && flight.receivedIn >= taken);
    pen.font = '12px system-ui, sans-serif';
    for (const flight of moving) {
      const share = flight.end > flight.start ? (time - flight.start) / (flight.end - flight.start) : 0;
      const [from, to] = [this.along(flight.from, flight.to, 0), this.along(flight.from, flight.to, 1)];
      const rim = Math.min(0.4, (this.radius * 1.4) / Math.hypot(to[0] - from[0], to[1] - from[1]));
      const [x, y] = this.along(flight.from, flight.to, rim + (1 - 2 * rim) * (flight.lost ? Math.min(share, 0.5) : share));
      const size = Math.max(2.5, Math.min(7, 10 * this.scale)) * (flight.type ? 1 : 0.55);
      const tint = flight.faulty ? colour('wrong') : flight.type ? this.run.colourOf(flight.type) : colour('faint');

      if (flight.lost && share > 0.5) {
        pen.strokeStyle = colour('wrong');
        pen.lineWidth = 2;
        drawCross(pen, x, y, size);
        continue;
      }
      pen.beginPath();
      pen.arc(x, y, size, 0, 2 * Math.PI);
      pen.fillStyle = tint;
      pen.fill();
      if (moving.length <= 12) drawLabel(surface, flight.type, x + (to[0] < from[0] ? -20 : 20), y + (to[1] < from[1] ? -16 : 16), tint);
    }
  }

  /** Returns how many nodes sit too deep. @param {Moment} moment @param {number} chosen @param {boolean} withDatagrams @returns {number} */
  draw(moment, chosen, withDatagrams) {
    const { run } = this;
    const surface = this.open();
    const states = run.names.map((_, node) => run.stateAt(node, moment));
    const depths = run.depths(states.map((state) => run.parentIn(state)));
    const looks = states.map((state, node) => lookOf(run, node, state, depths[node]));
    const faults = run.faultsAt(moment);

    this.drawLinks(surface, looks, faults.filter(({ kind }) => kind === 'partition' || kind === 'heal').at(-1)?.sides);
    this.drawDelays(surface, faults);
    this.drawNodes(surface, looks, chosen);
    for (const list of withDatagrams ? [run.datagrams, run.messages] : [run.messages]) {
      this.drawFlights(surface, run.flightsBetween(list, moment.time, moment.time), moment);
    }
    return depths.filter((depth, node) => depth > run.hops[node]).length;
  }

  drawIdeal() {
    const surface = this.open();
    const looks = this.run.idealParents.map((parent, node) => lookOf(this.run, node, { [this.run.looks.parent]: this.run.names[parent] }, -1));
    this.drawLinks(surface, looks, undefined);
    this.drawNodes(surface, looks, -1);
  }
}
