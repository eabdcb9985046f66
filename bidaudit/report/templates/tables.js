// Lets each table be sorted, filtered and saved as CSV. The page is whole without this.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function enhance(grid) {
  const table = grid.querySelector("table");
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  const isNumber = (column) => table.classList.contains(`number-${column + 1}`);
  const text = (row, column) => row.cells[column].textContent.trim();
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: `Filter ${grid.dataset.name}` });
  const count = element("output");
  let rows = [...body.rows];

  function show() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const kept = rows.filter((row) => {
      const cells = words.length ? headers.map((_, column) => text(row, column)).join(" ").toLowerCase() : "";
      return words.every((word) => cells.includes(word));
    });
    body.textContent = "";
    for (const row of kept) body.append(row);
    count.value = words.length ? `${kept.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows` : "";
  }

  // Empty cells go last in either direction.
  function sort(column) {
    const sign = headers[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const key = isNumber(column) ? (cell) => parseFloat(cell.replaceAll(",", "")) : (cell) => cell;
    const compare = isNumber(column) ? (a, b) => a - b : collator.compare;
    rows = rows
      .map((row) => ({ row, isEmpty: !text(row, column), key: key(text(row, column)) }))
      .sort((a, b) => a.isEmpty - b.isEmpty || sign * compare(a.key, b.key))
      .map(({ row }) => row);
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    show();
  }

  // A spreadsheet would run text that starts like a formula, so such text gets an apostrophe first.
  function field(row, column) {
    const cell = text(row, column);
    const isPlainNumber = isNumber(column) && /^[-+]?[\d,.]+(e[-+]?\d+)?%?$/.test(cell);
    const safe = isPlainNumber ? cell.replaceAll(",", "") : cell.replace(/^[=+\-@]/, "'$&");
    return `"${safe.replaceAll('"', '""')}"`;
  }

  function save() {
    const lines = [...table.rows].map((row) => `${headers.map((_, column) => field(row, column))}\r\n`);
    const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
    element("a", { href, download: `${grid.dataset.name.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv` }).click();
  }

  headers.forEach((header, column) =>
    header.replaceChildren(element("button", { textContent: header.textContent, onclick: () => sort(column) })),
  );
  filter.oninput = show;
  const tools = element("div", { className: "tools" });
  tools.append(filter, element("button", { textContent: "Save as CSV", onclick: save }), count);
  grid.prepend(tools);
}

for (const grid of document.querySelectorAll(".grid:has(tbody tr + tr)")) enhance(grid);
