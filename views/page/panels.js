// The parts of the page that are text.

const EFFECTS_TOLD = 6;

/** @param {Fields | undefined} fields @returns {string} */
function showFields(fields) {
  return Object.entries(fields ?? {}).map(([key, value]) => `${key} = ${showValue(value)}`).join(', ');
}

/** @param {Fields} effect @returns {string} */
function tellEffect(effect) {
  const body = showFields(effect.body) && ` (${showFields(effect.body)})`;
  switch (effect.event) {
    case 'send': return `sends ${effect.type}${body} to ${effect.to}`;
    case 'state': return showFields(effect.state);
    case 'note': return `${effect.type}${body}`;
    case 'draw': return `draws ${effect.value}, of ${effect.below}`;
    case 'clock': return `its clock reads ${showTime(effect.reading_ms)}`;
    case 'set-timer': return `sets the timer ${effect.timer}`;
    case 'round': return `begins round ${effect.round}`;
    case 'record': return `records snapshot ${effect.snapshot}`;
    case 'late': return 'drops it, as its round is over';
    case 'cut-broken': return 'this message breaks the cut';
    case 'crash': return 'crashes';
    default: return effect.event;
  }
}

/** @param {Step | undefined} step */
function showStory(step) {
  if (!step) {
    element('story').textContent = 'Press Space to play, or → for one step. Choose a dot in the diagram to shade its causal past.';
    return;
  }
  const { cause, effects } = step;
  const what = cause.event === 'deliver' ? `receives ${cause.type} from ${cause.from}` : cause.event === 'timer' ? `wakes on its timer ${cause.timer}` : 'starts';
  const told = effects.slice(0, EFFECTS_TOLD).map((effect) => `· ${tellEffect(effect)}`);
  if (effects.length > EFFECTS_TOLD) told.push(`· and ${effects.length - EFFECTS_TOLD} more`);
  element('story').textContent = [`Step ${step.number}: node ${cause.node} ${what}`, ...told].join('\n');
}

/** @param {Fields} state */
function showState({ name, ...state }) {
  const table = element('state');
  element('state-title').textContent = `Node ${name}`;
  table.replaceChildren();
  for (const [key, value] of Object.entries(state)) {
    if (value === undefined) continue;
    const row = add(table, 'tr');
    add(row, 'th', key);
    add(row, 'td', showValue(value));
  }
}

/** @param {any} data @returns {string} */
function noticeFor({ layout, omitted, events, end, nodeLimit, linkLimit }) {
  const count = (/** @type {number} */ number) => number.toLocaleString('en');
  if (!layout) return `This page only summarises the run: it draws up to ${count(nodeLimit)} nodes and ${count(linkLimit)} links.`;
  if (omitted) return `This page plays the first ${count(events.length)} events, and summarises the other ${count(omitted)}: its last moment shows the final states.`;
  if (!end) return 'The trace is cut off: this is the run up to that point.';
  return end.event === 'failure' ? `The run failed: ${end.text}` : '';
}

/** @param {any} data @param {(step: number) => void} jump */
function showResult(data, jump) {
  const { header, end } = data;
  const where = header.explored ? 'a schedule found by explore' : header.net === 'sim' ? 'simulated' : `${header.net}, ${header.shaper} shaper`;

  element('title').textContent = document.title;
  element('subtitle').textContent = [where, `${header.channel} channel`, `seed ${header.seed}`, ...(end?.result ? [`${end.result.messages} messages`] : [])].join(' · ');
  element('notice').textContent = noticeFor(data);
  element('notice').hidden = !noticeFor(data);
  element('report').textContent = (end?.report ?? []).join('\n');
  for (const property of end?.result?.properties ?? []) {
    const item = add(element('properties'), 'li');
    add(item, 'strong', `${verdictMark(property.verdict)} ${property.name}`, property.verdict);
    if (property.verdict === 'violated' && data.layout) add(item, 'button', `go to step ${property.step}`).onclick = () => jump(property.step);
    add(item, 'span', property.detail, 'detail');
  }
  for (const assumption of end?.result?.broken_assumptions ?? []) add(element('properties'), 'li', `Assumption broken: ${assumption}`, 'undecided');
}
