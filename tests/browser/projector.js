// Each piece of text that the back row could not read, or that is off the screen.
(() => {
  const faults = new Set();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    if (!node.data.trim() || !parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (parent.closest("#js-plotly-tester, [data-testid=stIconMaterial]") || getComputedStyle(parent).clipPath.startsWith("inset(50%")) continue;
    const range = document.createRange();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    if (!box.width) continue;
    const name = `“${node.data.trim().slice(0, 30)}” in .${parent.closest("[class]").classList[0]}`;
    const share = parseFloat(getComputedStyle(parent).fontSize) / innerHeight;
    if (share < 0.022) faults.add(`${name} is ${(100 * share).toFixed(2)}% of the height`);
    if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight) {
      faults.add(`${name} is off the screen`);
    }
  }
  const code = document.querySelector(".cutline-scan img")?.getBoundingClientRect();
  const guess = document.querySelector(".cl-guess")?.getBoundingClientRect();
  if (code && guess && guess.bottom > code.top) faults.add("The QR code lies over the guess");
  return [...faults];
})();
