// The theme renders a plain link to the notebook, which a browser may display as text.
addEventListener("DOMContentLoaded", () => {
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");
});

// Puts an element in the tab order only while it scrolls horizontally.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const article = document.querySelector(".bd-article");
  if (!article) return;
  const queryAll = (selector) => [...article.querySelectorAll(selector)];
  const isWiderThanLine = (formula) =>
    formula.firstElementChild?.offsetWidth > formula.closest("p, li, figcaption")?.clientWidth;
  const isScrollable = ({ scrollWidth, clientWidth }) =>
    scrollWidth > clientWidth + 1 && clientWidth > 0;

  // Each pass measures all elements before it modifies any, to avoid repeated reflows.
  new ResizeObserver(() => {
    // An inline formula cannot wrap, so one that is wider than its line becomes a scrolling block.
    const formulas = queryAll("span.math");
    const isWide = formulas.map(isWiderThanLine);
    formulas.forEach((formula, i) => formula.classList.toggle("svm-long", isWide[i]));

    const containers = queryAll("mjx-container, .svm-long, .cell_output .output, pre");
    const isFocusable = containers.map(isScrollable);
    containers.forEach((container, i) => (container.tabIndex = isFocusable[i] ? 0 : -1));
  }).observe(article);
});
