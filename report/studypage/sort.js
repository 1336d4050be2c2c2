// ranks holds, for each column, each row's place in its order, or -1 for an empty cell, which always goes last.
function sortable(ranks) {
  const table = document.querySelector("#table-trials table");
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];

  function sort(state) {
    const rank = ranks[state.column];
    const sign = state.order === "ascending" ? 1 : -1;
    const order = [...rows.keys()].sort((a, b) => (rank[a] < 0) - (rank[b] < 0) || sign * (rank[a] - rank[b]));
    table.tBodies[0].replaceChildren(...order.map(i => rows[i]));
    headings.forEach((heading, column) => { heading.ariaSort = column === state.column ? state.order : null; });
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const state = {column, order: heading.ariaSort === "ascending" ? "descending" : "ascending"};
      history.replaceState(state, ""); // so that the order lasts when a live page reloads
      sort(state);
    });
  });
  if (history.state?.column < headings.length) sort(history.state);
}
