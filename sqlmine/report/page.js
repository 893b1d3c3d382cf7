const CONFIG = { responsive: true, displaylogo: false, modeBarButtons: [["resetScale2d", "toImage"]] };
const sections = [...document.querySelectorAll("section")];
const started = new WeakSet();

/** One run is shown at a time, and is drawn when it is first shown. */
function showRun() {
  const current = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== current;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${current.id}`;
  scrollTo(0, 0);
  if (started.has(current)) dispatchEvent(new Event("resize"));
  else if (current.querySelector("table")) start(current);
  started.add(current);
}

function start(section) {
  const charts = JSON.parse(section.querySelector("script").textContent);
  const body = section.querySelector("tbody");
  const choose = (row) => row && showFinding(section, charts, row);
  const ofRun = [...section.querySelectorAll("figure")].filter((card) => charts[card.dataset.chart].figure);
  for (const card of ofRun) makeRoom(card, charts[card.dataset.chart].figure);
  for (const card of ofRun) {
    draw(card, charts[card.dataset.chart].figure).then((plot) =>
      plot.on("plotly_click", ({ points }) => choose(body.querySelector(`[data-pattern="${points[0].customdata}"]`))),
    );
  }
  body.onclick = (event) => choose(event.target.closest("tr"));
  body.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const rows = [...body.rows].filter((row) => !row.hidden);
    choose(rows[rows.indexOf(event.target) + step]);
  };
  for (const heading of section.querySelectorAll("th")) {
    heading.onclick = () => sortBy(heading, body);
    heading.onkeydown = (event) => event.key === "Enter" && sortBy(heading, body);
  }
  section.querySelector("input").oninput = ({ target }) => filterBy(target.value, body);
  showFinding(section, charts, body.rows[0], false);
}

/** A chart is at least as high as it asks, and grows to match its neighbour. */
function makeRoom(card, { layout }) {
  card.querySelector(".plot").style.minHeight = `${layout.height}px`;
}

function draw(card, { data, layout }) {
  const plot = card.querySelector(".plot");
  return Plotly.newPlot(plot, data, { ...structuredClone(layout), height: undefined, template: TEMPLATE }, CONFIG);
}

function showFinding(section, charts, row, focus = true) {
  const { pattern } = row.dataset;
  section.querySelector("tr[aria-current]")?.removeAttribute("aria-current");
  row.ariaCurrent = true;
  section.querySelector("h2").textContent = `Finding ${pattern}`;
  section.querySelector(".description").textContent = row.cells[1].textContent;
  const own = [];
  for (const card of section.querySelectorAll("figure")) {
    const { figure, byPattern, boxes } = charts[card.dataset.chart];
    if (figure) {
      if (Object.keys(boxes).length) outline(card, boxes[pattern]);
      continue;
    }
    own.push(card);
    card.hidden = !byPattern[pattern];
    if (card.hidden) continue;
    makeRoom(card, byPattern[pattern]);
    draw(card, byPattern[pattern]);
  }
  section.querySelector(".unpictured").hidden = !own.length || own.some((card) => !card.hidden);
  section.querySelector(".unpictured span").textContent = pattern;
  if (focus) row.focus();
}

function outline(card, box) {
  const [x0, x1, y0, y1] = box ?? [];
  const shape = { type: "rect", x0, x1, y0, y1, line: { color: TEMPLATE.layout.colorway[1], width: 2.5 } };
  Plotly.relayout(card.querySelector(".plot"), { shapes: box ? [shape] : [] });
}

/** Figures fall at the first click. Empty cells come last either way. */
function sortBy(heading, body) {
  const column = heading.cellIndex;
  const falling = heading.ariaSort ? heading.ariaSort === "ascending" : column > 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = falling ? "descending" : "ascending";
  const words = new Intl.Collator(undefined, { numeric: true });
  const order = (one, other) =>
    one.dataset.value ? one.dataset.value - other.dataset.value : words.compare(one.textContent, other.textContent);
  const cells = [...body.rows].map((row) => row.cells[column]);
  cells.sort((one, other) => !one.textContent - !other.textContent || (falling ? -1 : 1) * order(one, other));
  body.append(...cells.map((cell) => cell.parentNode));
  body.closest(".scroll").scrollTop = 0;
}

function filterBy(text, body) {
  const wanted = text.trim().toLowerCase();
  for (const row of body.rows) row.hidden = !row.cells[1].textContent.toLowerCase().includes(wanted);
}

addEventListener("hashchange", showRun);
showRun();
