// What is wrong with a page's looks: overflow, weak contrast, small or nameless controls.
() => {
  const faults = [];
  for (const details of document.querySelectorAll("details")) details.open = true;
  if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = channels(colour).map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
  };
  for (const element of document.querySelectorAll("main *:not(option, .unseen)")) {
    const text = [...element.childNodes].filter((n) => n.nodeType === 3).map((n) => n.data).join("");
    if (!text.trim() || !element.checkVisibility()) continue;
    const style = getComputedStyle(element);
    const ink = element instanceof SVGElement ? style.fill : style.color;
    const [dark, light] = [ink, background(element)].map(luminance).sort((a, b) => a - b);
    if ((light + 0.05) / (dark + 0.05) < 4.5) faults.push(`weak contrast: ${text}`);
  }

  for (const control of document.querySelectorAll("button:not(.unseen), input, select, nav a")) {
    if (!control.checkVisibility()) continue;
    const { left, right, width, height } = control.getBoundingClientRect();
    const name = (control.labels?.[0] ?? control).textContent.trim();
    if (!name) faults.push(`no name: ${control.outerHTML}`);
    if (Math.min(width, height) < 44) faults.push(`too small to tap: ${name}`);
    if (left < 0 || right > innerWidth) faults.push(`off the screen: ${name}`);
  }
  return faults;
}
