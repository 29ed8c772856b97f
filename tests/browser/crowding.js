// Each piece of our own text that is cut off, or that lies over another.
(() => {
  const pieces = [];
  const faults = new Set();
  const name = (node) => `“${node.data.trim().slice(0, 30)}” in .${node.parentElement.closest("[class]").classList[0]}`;
  const isForScreenReaders = (it) => it && (getComputedStyle(it).clipPath.startsWith("inset(50%") || isForScreenReaders(it.parentElement));
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    if (!node.data.trim() || !parent.closest(".cl-board, .cutline-say, .cutline-button")) continue;
    if (!parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (isForScreenReaders(parent)) continue;
    const range = document.createRange();
    range.selectNode(node);
    // A line's box is taller than its letters.
    const slack = parseFloat(getComputedStyle(parent).fontSize) * 0.25;
    for (const box of range.getClientRects()) {
      if (!box.width || !box.height) continue;
      const [left, right, top, bottom] = [box.left + slack / 2, box.right - slack / 2, box.top + slack, box.bottom - slack];
      pieces.push({ node, left, right, top, bottom });
      for (let around = parent; around; around = around.parentElement) {
        const { overflowX, contain } = getComputedStyle(around);
        const isPage = around.matches('[data-testid="stMain"], html');
        if (!isPage && /auto|scroll/.test(overflowX)) break;
        const clips = /hidden|clip/.test(overflowX) || /content|paint|strict/.test(contain);
        if (getComputedStyle(around).writingMode.startsWith("vertical") && around.scrollWidth <= around.clientWidth + slack && around.scrollHeight <= around.clientHeight + slack) continue;
        if (!isPage && !clips && !around.matches(".cl-cell")) continue;
        const room = around.getBoundingClientRect();
        const isCut = left < room.left || right > room.right;
        if (isCut || (!isPage && (top < room.top || bottom > room.bottom))) faults.add(`${name(node)} is cut off`);
        if (isPage) break;
      }
    }
  }
  for (const box of document.querySelectorAll('[data-testid="stMain"] input:not([type="file"])')) {
    if (box.checkVisibility() && box.value && box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1) {
      if (box.getBoundingClientRect().width < innerWidth / 2) faults.add(`“${box.value}” is cut off in its box`);
    }
  }
  pieces.forEach((a, at) => {
    for (const b of pieces.slice(0, at)) {
      const meets = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meets && a.node !== b.node) faults.add(`${name(a.node)} lies over ${name(b.node)}`);
    }
  });
  return [...faults];
})();
