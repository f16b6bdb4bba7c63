// The moment that all views show, and the controls that move it.

const PLAYING_TIME_MS = 9000; // of a short run, at normal speed

class Player {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.graph = new GraphView(run, 'graph');
    this.diagram = new DiagramView(run);
    /** @type {Moment} */
    this.moment = { time: 0, taken: 0 };
    this.chosen = Math.max(0, run.root);
    /** @type {number[] | null} */
    this.past = null;
    this.frame = 0; // the animation's request, while it plays
    this.scrub = /** @type {HTMLInputElement} */ (element('scrub'));
    this.datagrams = /** @type {HTMLInputElement} */ (element('datagrams'));
    this.speed = /** @type {HTMLSelectElement} */ (element('speed'));
  }

  draw() {
    const { run, moment } = this;
    const tooDeep = this.graph.draw(moment, this.chosen, this.datagrams.checked);

    this.diagram.draw(moment, this.chosen, this.past, this.datagrams.checked);
    showStory(run.steps[moment.taken - 1]);
    showState(run.stateAt(this.chosen, moment));
    element('graph-caption').textContent = !run.isTree ? '' : `This run${tooDeep ? `: ${tooDeep} ${tooDeep > 1 ? 'nodes sit' : 'node sits'} too deep` : ''}`;
    element('clock').textContent = run.data.header.explored ? `step ${moment.taken}` : showTime(moment.time);
    element('play').textContent = this.frame ? 'Pause' : 'Play';
    this.scrub.valueAsNumber = moment.time / run.duration * Number(this.scrub.max);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
  }

  /** @param {number} time */
  seek(time) {
    this.pause();
    this.moment = this.run.momentAt(Math.max(0, Math.min(time, this.run.duration)));
    this.past = null;
    this.draw();
  }

  /** Shows the moment after so many steps, with the last one's node and causal past. @param {number} count */
  stepTo(count) {
    const taken = Math.max(0, Math.min(count, this.run.steps.length));
    const step = this.run.steps[taken - 1];
    this.pause();
    this.moment = { time: step?.t ?? 0, taken };
    this.chosen = step?.node ?? this.chosen;
    this.past = step ? this.run.causalPast(taken - 1) : null;
    this.draw();
  }

  toggle() {
    const { duration, steps } = this.run;
    const pace = duration / Math.min(6 * PLAYING_TIME_MS, Math.max(PLAYING_TIME_MS, 20 * steps.length));
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      this.moment = this.run.momentAt(Math.min(duration, this.moment.time + (now - last) * pace * Number(this.speed.value)));
      this.frame = this.moment.time < duration ? requestAnimationFrame(advance) : 0;
      last = now;
      this.draw();
    };

    if (this.frame) {
      this.pause();
      this.draw();
      return;
    }
    if (this.moment.time >= duration) this.moment = { time: 0, taken: 0 };
    this.past = null;
    advance();
  }

  /** @param {() => void} change @returns {() => void} */
  redrawing(change) {
    return () => {
      change();
      this.draw();
    };
  }

  connectControls() {
    const count = this.run.names.length;
    /** @type {[string, string[], () => void][]} A button, its keys, and what they do. */
    const actions = [
      ['play', [' '], () => this.toggle()],
      ['first', ['Home'], () => this.stepTo(0)],
      ['last', ['End'], () => this.seek(Infinity)],
      ['back', ['ArrowLeft'], () => this.stepTo(this.moment.taken - 1)],
      ['forward', ['ArrowRight'], () => this.stepTo(this.moment.taken + 1)],
      ['zoom-in', ['+', '='], this.redrawing(() => this.diagram.zoom(2))],
      ['zoom-out', ['-'], this.redrawing(() => this.diagram.zoom(0.5))],
      ['', ['ArrowDown'], this.redrawing(() => { this.chosen = (this.chosen + 1) % count; })],
      ['', ['ArrowUp'], this.redrawing(() => { this.chosen = (this.chosen + count - 1) % count; })],
      ['', ['d', 'D'], () => this.datagrams.click()],
      ['', ['Escape'], this.redrawing(() => { this.past = null; })],
    ];

    for (const [id, , action] of actions) if (id) element(id).onclick = action;
    document.onkeydown = (event) => {
      const action = actions.find(([, keys]) => keys.includes(event.key))?.[2];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === this.speed) return;
      event.preventDefault();
      action();
    };
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber / Number(this.scrub.max) * this.run.duration);
    this.datagrams.onchange = () => this.draw();
    this.datagrams.disabled = !this.run.datagrams.length;
  }

  connectViews() {
    const redraw = () => {
      if (this.run.isTree) new GraphView(this.run, 'ideal').drawIdeal();
      this.draw();
    };

    element('graph').onclick = ({ offsetX, offsetY }) => {
      const node = this.graph.nodeAt(offsetX, offsetY);
      this.chosen = node < 0 ? this.chosen : node;
      this.draw();
    };
    element('diagram').onclick = ({ offsetX, offsetY }) => {
      const { index, time } = this.diagram.pick(offsetX, offsetY);
      if (index >= 0) this.stepTo(index + 1);
      else this.seek(time);
    };
    element('ideal-figure').hidden = !this.run.isTree;
    matchMedia('(prefers-color-scheme: dark)').onchange = window.onresize = redraw;
    redraw();
  }
}

{
  const data = pageData();
  if (data.header.explored) Run.spread(data);
  const player = new Player(new Run(data));

  showResult(data, (step) => player.stepTo(step));
  if (data.layout) {
    player.connectControls();
    player.connectViews();
  } else {
    for (const part of document.querySelectorAll('section, nav')) part.toggleAttribute('hidden', true);
    element('app').style.display = 'block';
  }
}
