// The texts of a page whose contrast is under WCAG's 4.5 to 1, and the number that were measured.
() => {
  const parts = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [red, green, blue] = parts(colour).map((part) => (part <= 10.31 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return (parts(colour)[3] ?? 1) === 1 ? colour : behind(node.parentElement);
  };
  const pairs = [];
  for (const node of document.querySelectorAll("body *:not(script, svg *, :disabled)")) {
    if ([...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim()))
      pairs.push([node, getComputedStyle(node).color, behind(node)]);
    const mark = getComputedStyle(node, "::before");
    if (node.dataset.mark) pairs.push([node, mark.color, mark.backgroundColor]);
  }
  for (const text of document.querySelectorAll(".token .mark, .label text"))
    pairs.push([text, getComputedStyle(text).fill, getComputedStyle(text.parentNode.querySelector(".body, rect")).fill]);
  const isFaded = (node) => node && (getComputedStyle(node).opacity < 1 || isFaded(node.parentElement));
  const faint = pairs.filter(([node, ...colours]) => {
    const [dark, light] = colours.map(luminance).sort((one, other) => one - other);
    return (light + 0.05) / (dark + 0.05) < 4.5 || isFaded(node);
  });
  return [faint.map(([node, ...colours]) => `${node.textContent}: ${colours}`), pairs.length];
};
