(() => {
  "use strict";
  // Every output of a notebook brings this script. The first serves them all.
  if (window.eventcorefListens) return;
  window.eventcorefListens = true;

  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const detailOf = (article, number) => article.querySelector(`[data-mention="${number}"]`);
  const badgeOf = (article, number) => article.querySelector(`.ec-badge[data-go="${number}"]`);
  const openDetail = (article) => article.querySelector(".ec-detail:not([hidden])");

  function runsOf(element, runs) {
    return element.dataset.runs.split(" ").flatMap((range) => runs.slice(...range.split("-").map(Number)));
  }

  function clear(article) {
    for (const element of all(article, ".ec-lit, .ec-chosen, .ec-argument")) {
      element.classList.remove("ec-lit", "ec-chosen", "ec-argument");
      delete element.dataset.roles;
    }
    for (const state of ["aria-pressed", "aria-expanded"]) {
      for (const element of all(article, `[${state}="true"]`)) element.setAttribute(state, "false");
    }
    openDetail(article)?.setAttribute("hidden", "");
    article.classList.remove("ec-choosing");
    article.querySelector(".ec-arcs").replaceChildren();
  }

  function choose(article, number) {
    clear(article);
    const detail = detailOf(article, number);
    const card = detail.closest(".ec-card");
    const runs = all(article, ".ec-run");
    const badges = new Map(all(article, ".ec-badge").map((badge) => [badge.dataset.go, badge]));
    detail.hidden = false;
    article.classList.add("ec-choosing");
    article.style.setProperty("--lit-hue", card.style.getPropertyValue("--hue"));
    card.classList.add("ec-lit");
    card.querySelector(".ec-heading").setAttribute("aria-expanded", "true");
    card.querySelector(`.ec-mentions [data-go="${number}"]`).classList.add("ec-chosen");
    badges.get(number)?.setAttribute("aria-pressed", "true");
    for (const member of all(card, ".ec-detail")) {
      badges.get(member.dataset.mention)?.classList.add("ec-lit");
      for (const run of runsOf(member, runs)) run.classList.add("ec-lit");
    }
    for (const run of runsOf(detail, runs)) run.classList.add("ec-chosen");
    for (const argument of all(detail, "[data-role]")) {
      const own = runsOf(argument, runs);
      for (const run of own) run.classList.add("ec-argument");
      if (own.length) own[0].dataset.roles = [own[0].dataset.roles, argument.dataset.role].filter(Boolean).join(", ");
    }
    spreadRoles(article);
    drawArcs(article);
    reveal(card, detail);
  }

  // Two characters of Chinese are narrower than their role's name: push the next name aside.
  function spreadRoles(article) {
    let last = { top: NaN, right: 0 };
    for (const run of all(article, "[data-roles]")) {
      const box = run.getClientRects()[0];
      if (!box) continue;
      const shift = Math.abs(box.top - last.top) < 6 ? Math.max(0, last.right + 5 - box.left) : 0;
      run.style.setProperty("--shift", `${shift}px`);
      last = { top: box.top, right: box.left + shift + parseFloat(getComputedStyle(run, "::before").width) };
    }
  }

  function drawArcs(article) {
    const canvas = article.querySelector(".ec-arcs");
    const origin = canvas.getBoundingClientRect();
    const runs = all(article, ".ec-run");
    const details = new Map(all(article, ".ec-detail").map((detail) => [detail.dataset.mention, detail]));
    const boxOf = (detail) => runsOf(detail, runs)[0]?.getClientRects()[0];
    const arcs = document.createDocumentFragment();

    function add(detail, earlier, kind) {
      const [from, to] = [boxOf(details.get(earlier)), boxOf(detail)];
      if (!from || !to) return;
      const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
      const y1 = from.bottom - origin.top;
      const level = to.top < from.bottom;
      const y2 = (level ? to.bottom : to.top) - origin.top;
      const bend = level ? 14 : Math.max(12, (y2 - y1) / 2);
      const path = document.createElementNS(canvas.namespaceURI, "path");
      path.setAttribute("d", `M${x1} ${y1}C${x1} ${y1 + bend} ${x2} ${level ? y2 + bend : y2 - bend} ${x2} ${y2}`);
      path.dataset.kind = kind;
      arcs.append(path);
    }

    const lit = new Set(all(article, ".ec-card.ec-lit .ec-detail"));
    for (const detail of lit) {
      const kind = detail.querySelector('[data-fault="wrong link"]') ? "wrong" : "link";
      if (detail.dataset.antecedent) add(detail, detail.dataset.antecedent, kind);
    }
    for (const target of all(article, '.ec-detail [data-fault="missed link"] [data-go]')) {
      const detail = target.closest(".ec-detail");
      if (lit.has(detail) || lit.has(details.get(target.dataset.go))) add(detail, target.dataset.go, "missed");
    }
    canvas.replaceChildren(arcs);
  }

  function reveal(card, detail) {
    const list = card.parentElement;
    const frame = list.getBoundingClientRect();
    const top = Math.max(frame.top, 0) + 12;
    const bottom = Math.min(frame.bottom, window.innerHeight) - 12;
    const below = detail.getBoundingClientRect().bottom + 12 - bottom;
    const above = card.getBoundingClientRect().top - top;
    list.scrollTop += Math.max(below, Math.min(above, 0));
  }

  function activate(article, control, byKey) {
    const number = control.dataset.go;
    const inText = control.closest(".ec-text");
    const isOpen = control.matches(".ec-heading") ? control.closest(".ec-lit") : inText && !detailOf(article, number).hidden;
    if (isOpen) return clear(article);
    const wasInDetail = control.closest(".ec-detail");
    const badge = badgeOf(article, number);
    if (!inText) badge?.scrollIntoView({ block: "nearest" });
    choose(article, number);
    // Focus must not stay on something that has just been hidden, or the keys would stop working.
    if (inText || wasInDetail) badge?.focus({ preventScroll: true, focusVisible: byKey });
  }

  function step(article, direction) {
    const detail = openDetail(article);
    const chain = all(detail.parentElement, ".ec-detail");
    const number = chain.at((chain.indexOf(detail) + direction) % chain.length).dataset.mention;
    badgeOf(article, number)?.focus();
    choose(article, number);
  }

  window.addEventListener("click", ({ target }) => {
    const article = target.closest?.(".eventcoref");
    if (!article) return;
    const control = target.closest("[data-go]") ?? target.closest(".ec-card:not(.ec-lit)")?.querySelector(".ec-heading");
    if (control) activate(article, control, false);
    else if (target.closest(".ec-text") && getSelection().isCollapsed) clear(article);
  });

  function onKey(event) {
    const article = event.target.closest?.(".eventcoref");
    if (!article || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if ((event.key === "Enter" || event.key === " ") && event.target.dataset.go) activate(article, event.target, true);
    else if (direction && openDetail(article)) step(article, direction);
    else if (event.key === "Escape" && openDetail(article)) clear(article);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  // Capturing, so that a notebook's own shortcuts don't take these keys first.
  window.addEventListener("keydown", onKey, true);

  window.addEventListener("resize", () => {
    for (const article of all(document, ".eventcoref.ec-choosing")) {
      spreadRoles(article);
      drawArcs(article);
    }
  });
})();
