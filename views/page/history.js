// Checked histories: each verdict, and for a violation a timeline of the operations that cannot be ordered.

/**
 * @typedef {{process: string, text: string, invoked: number, returned: number | null, line: number, witness: boolean}} Operation
 * @typedef {{file: string, model: string, verdict: string, detail: string, notes: string[], timeline: Operation[]}} CheckedHistory
 */

/** A column for each invocation and return, since only their order matters. @param {HTMLElement} parent @param {Operation[]} operations */
function drawTimeline(parent, operations) {
  const moments = [...new Set(operations.flatMap(({ invoked, returned }) => [invoked, returned ?? invoked]))].sort((a, b) => a - b);
  const columns = new Map(moments.map((moment, i) => [moment, i + 2]));
  const processes = [...new Set(operations.map(({ process }) => process))];
  const grid = add(parent, 'div', '', 'timeline');

  grid.style.gridTemplateColumns = `max-content repeat(${moments.length + 1}, minmax(min-content, 1fr))`;
  processes.forEach((process, row) => { add(grid, 'div', `process ${process}`, 'process').style.gridArea = `${row + 1} / 1`; });
  for (const { process, text, invoked, returned, line, witness } of operations) {
    const bar = add(grid, 'div', text, `operation${witness ? ' witness' : ''}${returned === null ? ' open' : ''}`);
    const end = returned === null ? moments.length + 3 : (columns.get(returned) ?? 0) + 1;
    bar.style.gridArea = `${processes.indexOf(process) + 1} / ${columns.get(invoked)} / auto / ${end}`;
    bar.title = `line ${line}`;
  }
}

for (const checked of /** @type {CheckedHistory[]} */ (pageData())) {
  const main = element('histories');
  add(main, 'h1', `${verdictMark(checked.verdict)} ${checked.file}`, checked.verdict);
  add(main, 'p', checked.detail);
  for (const note of checked.notes) add(main, 'p', note, 'detail');
  drawTimeline(main, checked.timeline);
  if (checked.verdict === 'violated') add(main, 'span', 'Time runs to the right. The red operations cannot be ordered, whatever the others did.', 'detail');
}
