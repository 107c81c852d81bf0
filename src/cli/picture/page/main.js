// Ties the views to the address: #3 is the third item, #3/1/18 operator 18 of its first tree, and
// what follows a "?" says how the table is filtered and sorted.
/* global readList, readDetail, byId, make, statusBadge, Viewer, explain, describe, Overview */

class Report {
  /**
   * @param {Row[]} rows
   * @param {Summary} summary
   * @param {Fault[]} faults
   */
  constructor(rows, summary, faults) {
    this.rows = rows;
    this.isSingle = rows.length === 1 && !faults.length && !rows[0].phases;
    this.overview = new Overview(rows, summary, faults, () => this.setAddress(""));
    /** @type {{number: number, detail: Detail, viewers: Viewer[]} | null} */
    this.opened = null;
    /** @type {[Viewer, number][]} */
    this.found = [];
    /** Where the table was left, which lasts through a reload. */
    this.left = history.state || { scroll: 0, number: 0 };

    byId("totals").textContent = summary.words;
    byId("back").hidden = this.isSingle;
    byId("search").addEventListener("input", () => this.findOperators());
    byId("search").addEventListener("keydown", (event) => event.key === "Enter" && this.goToNextFound());
    byId("overview").addEventListener("scroll", () => this.noteScroll());
    addEventListener("hashchange", () => this.followAddress());
  }

  noteScroll() {
    const pause = 100; // Browsers limit how often the history may be written.
    if (byId("overview").hidden) return;
    this.left.scroll = byId("overview").scrollTop;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => history.replaceState(this.left, ""), pause);
  }

  /** @param {string} path */
  address(path) {
    const query = `${this.overview.query}`;
    return `#${path}${query && `?${query}`}`;
  }

  /** @param {string} path */
  setAddress(path) {
    history.replaceState(this.left, "", this.address(path));
    document.body.setAttribute("data-address", location.hash);
  }

  /**
   * @param {number} side
   * @param {number} id
   */
  pathTo(side, id) {
    return `${this.opened?.number}/${side + 1}/${id}`;
  }

  /**
   * @param {number} side
   * @returns {Linker}
   */
  linker(side) {
    return (id, words, attributes) => {
      const link = make("a", { href: this.address(this.pathTo(side, id)), ...attributes }, words);
      link.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey || !this.opened) return;
        event.preventDefault();
        const viewer = this.opened.viewers[side];
        viewer.goTo(viewer.positions.get(id) || 0);
        viewer.svg.focus();
      });
      return link;
    };
  }

  /**
   * @param {number} side
   * @param {number} position
   */
  choose(side, position) {
    if (!this.opened) return;
    const { detail, viewers } = this.opened;
    viewers.forEach((viewer, i) => viewer.choose(i === side ? position : -1));
    byId("panel").replaceChildren(...describe(detail, detail.trees[side], position, this.linker(side)));
    byId("panel").scrollTop = 0;
  }

  /**
   * @param {number} number
   * @param {Detail} detail
   */
  openItem(number, detail) {
    const row = this.rows[number - 1];
    const viewers = detail.trees.map(
      (tree, side) =>
        new Viewer(tree, (position) => {
          this.setAddress(this.pathTo(side, tree.plan.operators[position].id));
          this.choose(side, position);
        })
    );
    const last = viewers.length - 1;
    this.opened = { number, detail, viewers };
    this.found = [];
    this.left.number = number;
    const place = make("small", { class: "place" }, make("bdi", {}, row.place));
    byId("title").replaceChildren(statusBadge(row), " ", make("b", {}, row.subject), place);
    byId("why").replaceChildren(...explain(detail, this.linker(last)));
    byId("trees").replaceChildren(...viewers.map((viewer) => viewer.element));
    byId("search").value = byId("matches").textContent = "";
    byId("item").scrollTop = 0;
    for (const viewer of viewers) viewer.start();
    viewers[last].svg.focus({ preventScroll: true });
  }

  showOverview() {
    const wasHidden = byId("overview").hidden;
    this.opened = null;
    byId("item").hidden = true;
    byId("overview").hidden = false;
    if (!wasHidden) return;
    byId("overview").scrollTop = this.left.scroll;
    this.overview.focusOn(this.left.number);
  }

  async followAddress() {
    const address = location.hash;
    const [, path, query] = /^#?([^?]*)\??(.*)/.exec(address) || [];
    const [given, tree, id] = path.split("/").map(Number);
    const number = this.isSingle ? 1 : given;
    const isOpen = this.opened?.number === number;
    const detail = isOpen ? this.opened?.detail : this.rows[number - 1] && (await readDetail(number - 1));
    if (address !== location.hash) return; // A later call has taken over.
    this.overview.follow(new URLSearchParams(query));
    byId("back").setAttribute("href", this.address(""));
    if (detail) {
      byId("overview").hidden = true;
      byId("item").hidden = false;
      if (!isOpen) this.openItem(number, detail);
      const side = detail.trees[tree - 1] ? tree - 1 : detail.trees.length - 1;
      const viewer = this.opened?.viewers[side];
      this.choose(side, viewer?.positions.get(id) ?? viewer?.first ?? 0);
    } else {
      this.showOverview();
    }
    history.replaceState(this.left, "");
    document.body.setAttribute("data-address", address);
  }

  findOperators() {
    const words = byId("search").value.trim().toLowerCase();
    this.found = (this.opened?.viewers || []).flatMap((viewer) =>
      viewer.search(words).map((position) => /** @type {[Viewer, number]} */ ([viewer, position]))
    );
    byId("matches").textContent = words && `${this.found.length} found${this.found.length > 1 ? "; Enter for the next" : ""}`;
    this.goToNextFound();
  }

  goToNextFound() {
    const next = this.found.shift();
    if (!next) return;
    this.found.push(next);
    next[0].goTo(next[1]);
  }
}

/** The dark theme is the one media rule on colours, so forcing a theme is rewriting its condition. */
function themeSwitch() {
  const rules = /** @type {CSSMediaRule[]} */ (Array.from(document.styleSheets[0].cssRules));
  const media = rules.filter((rule) => rule.media && rule.media.mediaText.includes("dark"))[0].media;
  return () => {
    const isDark = !matchMedia(media.mediaText).matches;
    media.mediaText = isDark ? "all" : "not all";
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  };
}

byId("home").textContent = document.title;
byId("theme").addEventListener("click", themeSwitch());
Promise.all(["rows", "summary", "faults"].map(readList)).then(([rows, [summary], faults]) =>
  new Report(rows, summary, faults).followAddress()
);
