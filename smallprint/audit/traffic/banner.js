// Run in one frame. Finds the visible controls that may belong to a consent banner, in shadow DOM too.
(topicPattern) => {
  const topic = new RegExp(topicPattern, "i");
  const CONTROLS = "button, a, [role=button], [onclick], [tabindex='0'], input[type=button], input[type=submit]";
  const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
  const LONGEST_LABEL = 70;
  const LONGEST_INLINE_BANNER = 1500;

  const shadowOf = (node) => node.shadowRoot || window[Symbol.for("shadow roots")]?.get(node);
  const parentOf = (node) => node.assignedSlot || node.parentElement || node.getRootNode().host;
  const isVisible = (element) =>
    element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }) && element.getClientRects().length > 0;

  function* descendants(root) {
    for (const element of [root, ...root.querySelectorAll("*")]) {
      if (element !== root) yield element;
      if (shadowOf(element)) yield* descendants(shadowOf(element));
    }
  }

  const texts = new Map();
  function textOf(element) {
    if (!texts.has(element)) {
      const shadows = [element, ...descendants(element)].map(shadowOf).filter(Boolean);
      const nodes = [element, ...shadows.flatMap((shadow) => [...shadow.childNodes])];
      const parts = nodes.map((node) => {
        if (node.nodeType === Node.TEXT_NODE) return node.data;
        return node.nodeType === Node.ELEMENT_NODE && !node.matches("style, script") ? node.innerText : "";
      });
      texts.set(element, parts.join(" ").replace(/\s+/g, " ").trim());
    }
    return texts.get(element);
  }

  const labelOf = (control) =>
    (control.matches("input") ? control.value : textOf(control)) ||
    control.querySelector("slot")?.assignedNodes().map((node) => node.textContent).join(" ").trim() ||
    control.getAttribute("aria-label") ||
    control.title;

  const floats = (element) =>
    element.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]") ||
    ["fixed", "sticky"].includes(getComputedStyle(element).position) ||
    (element === document.body && window !== top);

  // The nearest floating box that speaks of consent or, failing that, the nearest short stretch of the page that does.
  function bannerOf(control, label) {
    let inline = null;
    for (let box = parentOf(control); box; box = parentOf(box)) {
      const text = textOf(box);
      const speaksOfIt = topic.test(text.replace(label, ""));
      const isNamedForIt = topic.test(`${box.id} ${box.className} ${box.ariaLabel}`);
      if ((speaksOfIt || isNamedForIt) && floats(box)) return { box, floating: true };
      if (speaksOfIt && !inline && text.length <= LONGEST_INLINE_BANNER) inline = { box, floating: false };
    }
    return inline;
  }

  function isControl(element) {
    if (element.matches(SWITCHES) || element.matches("label, [role=tab], :disabled")) return false;
    if (element.matches(CONTROLS)) return !element.querySelector("button");
    const isPointed = (each) => each && getComputedStyle(each).cursor === "pointer";
    return element.matches("div, span") && isPointed(element) && !isPointed(parentOf(element));
  }

  // A banner that has slid off the screen is gone.
  function isOnScreen(box) {
    const { top, bottom, left, right } = box.getBoundingClientRect();
    return bottom >= 0 && right >= 0 && top < innerHeight + (top === bottom) && left < innerWidth;
  }

  // Hidden ones count: a switch is often a hidden checkbox behind its label, or in a closed section.
  const switchesIn = (box) =>
    [...descendants(box)]
      .filter((each) => each.matches(SWITCHES) && !each.matches(":disabled, [aria-disabled=true]"))
      .filter((each) => !each.querySelector(SWITCHES))
      .map((each) => ({
        element: each,
        label: each.labels?.[0]?.textContent || each.getAttribute("aria-label") || each.name || "",
        on: each.matches("input") ? each.checked : each.getAttribute("aria-checked") === "true",
      }));

  const banners = new Map();
  for (const element of descendants(document)) {
    if (!isControl(element) || !isVisible(element)) continue;
    const label = labelOf(element);
    const found = label && label.length <= LONGEST_LABEL && bannerOf(element, label);
    if (!found || (found.floating && !isOnScreen(found.box))) continue;
    if (!banners.has(found.box)) banners.set(found.box, { ...found, controls: [] });
    banners.get(found.box).controls.push({ element, label });
  }
  const has = (box, selector) => [...descendants(box)].some((each) => each.matches(selector) && isVisible(each));
  return [...banners.values()]
    // A newsletter's or a login's form asks for consent too.
    .filter(({ box }) => !has(box, "input[type=email], input[type=password]"))
    .map((banner) => ({
      ...banner,
      switches: switchesIn(banner.box),
      hasRadios: [...descendants(banner.box)].some((each) => each.matches("input[type=radio], [role=radio]")),
    }));
}
