// The space-time diagram: a line for each node, time to the right, and an arrow for each message.

const MARGIN = { left: 76, right: 24, top: 34, bottom: 28 };
const ARROWS_IN_VIEW = 600;
const MOST_ARROWS = 2500;

class DiagramView {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.span = run.duration * Math.min(1, ARROWS_IN_VIEW / Math.max(1, run.messages.length));
    this.start = 0;
    this.width = 1;
    this.row = 1;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.span = Math.min(this.run.duration, Math.max(this.span / factor, 0.001));
  }

  /** @param {number} time @returns {number} */
  x(time) {
    return MARGIN.left + (time - this.start) / this.span * this.width;
  }

  /** @param {number} node @returns {number} */
  y(node) {
    return MARGIN.top + (node + 0.5) * this.row;
  }

  /** @returns {[number, number]} The indices of the steps in view. */
  stepsInView() {
    return [countUpTo(this.run.steps, (step) => step.t, this.start - 1e-9), countUpTo(this.run.steps, (step) => step.t, this.start + this.span)];
  }

  /** The step near a point, or -1, and the time there. @param {number} x @param {number} y @returns {{index: number, time: number}} */
  pick(x, y) {
    let [index, nearest] = [-1, 12];
    for (let [i, end] = this.stepsInView(); i < end; i++) {
      const distance = Math.hypot(this.x(this.run.steps[i].t) - x, this.y(this.run.steps[i].node) - y);
      if (distance <= nearest) [index, nearest] = [i, distance];
    }
    return { index, time: this.start + (x - MARGIN.left) / this.width * this.span };
  }

  /** @param {Surface} surface @param {number[]} points x and y in turn @param {string} colour @param {number} width @param {number[]} [dashes] */
  line({ pen }, points, colour, width, dashes = []) {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = width;
    pen.setLineDash(dashes);
    pen.beginPath();
    for (let i = 0; i < points.length; i += 2) pen.lineTo(points[i], points[i + 1]);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @param {Surface} surface @param {number} chosen */
  drawFrame(surface, chosen) {
    const { pen, colour, height } = surface;
    const magnitude = 10 ** Math.floor(Math.log10(this.span / 6));
    const tick = magnitude * ([1, 2, 5].find((size) => this.span / (size * magnitude) <= 10) ?? 10);
    const counted = this.run.data.header.explored;

    pen.font = '12px system-ui, sans-serif';
    pen.fillStyle = colour('faint');
    for (let time = Math.ceil(this.start / tick) * tick; !counted && time <= this.start + this.span; time += tick) {
      pen.fillText(`${+time.toPrecision(9)} ms`, this.x(time), height - 12);
    }
    pen.textAlign = 'left';
    this.run.types.slice(0, 8).reduce((x, type) => {
      pen.fillStyle = this.run.colourOf(type);
      pen.fillText(`— ${type}`, x, 11);
      return x + pen.measureText(`— ${type}`).width + 14;
    }, MARGIN.left);
    pen.textAlign = 'right';
    this.run.names.forEach((name, node) => {
      if (node !== chosen && node % Math.ceil(13 / this.row) !== 0) return;
      this.line(surface, [MARGIN.left, this.y(node), MARGIN.left + this.width, this.y(node)], colour(node === chosen ? 'ink' : 'link'), 1);
      pen.fillStyle = colour(node === chosen ? 'ink' : 'faint');
      pen.fillText(name.length > 9 ? `${name.slice(0, 8)}…` : name, MARGIN.left - 10, this.y(node));
    });
    pen.textAlign = 'center';
  }

  /** @param {Surface} surface @param {Flight[]} list @param {Moment} moment @param {number[] | null} past */
  drawArrows(surface, list, { taken }, past) {
    const { pen, colour } = surface;
    const flights = this.run.flightsBetween(list, this.start, this.start + this.span);
    const stride = Math.ceil(flights.length / MOST_ARROWS);

    for (let i = 0; i < flights.length; i += stride) {
      const flight = flights[i];
      const share = flight.lost ? 0.5 : 1;
      const [x0, y0] = [this.x(flight.start), this.y(flight.from)];
      const [x1, y1] = [x0 + share * (this.x(flight.end) - x0), y0 + share * (this.y(flight.to) - y0)];
      const tint = flight.faulty || flight.lost ? colour('wrong') : flight.type ? this.run.colourOf(flight.type) : colour('faint');
      const lit = past && flight.type ? flight.receivedIn <= past[flight.to] : flight.sentIn < taken;

      pen.globalAlpha = lit ? 1 : 0.22;
      this.line(surface, [x0, y0, x1, y1], tint, flight.type && flights.length < 300 ? 1.6 : 0.8, flight.type ? [] : [3, 3]);
      if (flight.lost) drawCross(pen, x1, y1, 4);
      else if (flight.type && flight.arrived && flights.length < 1000) drawHead(pen, x1, y1, Math.atan2(y1 - y0, x1 - x0), Math.min(10, 3 + this.row / 2));
    }
    pen.globalAlpha = 1;
    if (stride > 1) drawLabel(surface, `1 arrow in ${stride}: zoom in for all`, MARGIN.left + this.width - 90, MARGIN.top - 8, colour('gold'));
  }

  /** @param {Surface} surface @param {Moment} moment */
  drawSteps(surface, { taken }) {
    const { pen, colour } = surface;
    const [first, end] = this.stepsInView();

    /** @type {Map<number, number>} How far the labels reach, above and below each node's line. */
    const reach = new Map();

    pen.font = '11px system-ui, sans-serif';
    for (let i = first; i < end && end - first < MOST_ARROWS; i++) {
      const step = this.run.steps[i];
      const note = step.effects.find((effect) => effect.event === 'note');
      const clock = step.effects.find((effect) => effect.event === 'clock');
      const stamps = note?.body?.vector ? `${note.body.lamport} [${note.body.vector}]` : note?.type ?? (clock ? `clock ${showTime(clock.reading_ms)}` : '');

      pen.beginPath();
      pen.arc(this.x(step.t), this.y(step.node), i === taken - 1 ? 5 : Math.min(3, 0.8 + this.row / 6), 0, 2 * Math.PI);
      pen.fillStyle = colour(i === taken - 1 ? 'gold' : i < taken ? 'ink' : 'link');
      pen.fill();
      if (!stamps || (i !== taken - 1 && (end - first > 200 || this.row < 20))) continue;

      const half = pen.measureText(stamps).width / 2 + 3;
      const x = Math.max(MARGIN.left - 8 + half, Math.min(this.x(step.t), surface.width - half));
      const side = [0, 1].find((below) => (reach.get(2 * step.node + below) ?? 0) <= x - half) ?? (i === taken - 1 ? 0 : -1);
      if (side < 0) continue;
      reach.set(2 * step.node + side, x + half);
      drawLabel(surface, stamps, x, this.y(step.node) + (side ? 12 : -12), colour('ink'));
    }
  }

  /** Faults, crashes and the cuts of snapshots. @param {Surface} surface */
  drawMarks(surface) {
    const { pen, colour, height } = surface;
    const { run } = this;

    run.faults.slice(0, 200).forEach((fault, i) => {
      this.line(surface, [this.x(fault.t), MARGIN.top, this.x(fault.t), height - MARGIN.bottom], colour('wrong'), 1, [2, 4]);
      pen.textAlign = 'left';
      drawLabel(surface, fault.text, this.x(fault.t) + 3, MARGIN.top - 6 + 11 * (i % 2), colour('wrong'));
      pen.textAlign = 'center';
    });
    run.changes.forEach((changes, node) => changes.forEach(({ t, state }, i) => {
      if (!state.crashed || changes[i - 1]?.state.crashed) return;
      const until = changes.slice(i).find((later) => !later.state.crashed)?.t ?? run.duration;
      this.line(surface, [this.x(t), this.y(node), this.x(until), this.y(node)], colour('wrong-fill'), Math.min(8, this.row));
      pen.strokeStyle = colour('wrong');
      pen.lineWidth = 2.5;
      drawCross(pen, this.x(t), this.y(node), 5);
    }));
    run.cuts.forEach((cut, number) => {
      const points = [...cut].sort(([a], [b]) => a - b).flatMap(([node, t]) => [this.x(t), this.y(node)]);
      this.line(surface, points, colour('good'), 2.5, [7, 4]);
      drawLabel(surface, `cut ${number}`, points[0], points[1] - 12, colour('good'));
    });
  }

  /** @param {Moment} moment @param {number} chosen @param {number[] | null} past @param {boolean} withDatagrams */
  draw(moment, chosen, past, withDatagrams) {
    const { run } = this;
    const surface = openSurface('diagram');
    const { pen, colour, height } = surface;

    this.width = surface.width - MARGIN.left - MARGIN.right;
    this.row = (height - MARGIN.top - MARGIN.bottom) / run.names.length;
    if (moment.time < this.start || moment.time > this.start + this.span) this.start = moment.time - this.span / 5;
    this.start = Math.max(0, Math.min(this.start, run.duration - this.span));
    this.drawFrame(surface, chosen);
    pen.beginPath();
    pen.rect(MARGIN.left - 8, 0, surface.width, height);
    pen.clip();
    pen.fillStyle = colour('past');
    past?.forEach((index, node) => {
      if (index >= 0) pen.fillRect(0, this.y(node) - this.row / 2, this.x(run.steps[index].t) + 6, this.row);
    });
    if (withDatagrams) this.drawArrows(surface, run.datagrams, moment, past);
    this.drawArrows(surface, run.messages, moment, past);
    this.drawMarks(surface);
    this.drawSteps(surface, moment);
    this.line(surface, [this.x(moment.time), MARGIN.top - 4, this.x(moment.time), height - MARGIN.bottom], colour('gold'), 1.5);
  }
}
