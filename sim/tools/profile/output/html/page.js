// Lets the reader zoom the timeline, find and open any frame, and sort and search the functions.
//
// An address such as #function=ClearLines&cycles=252&frame=731 names a search for frames, and the frame that is open.
// The searches are `function`, with `cycles` for one bar of its histogram, `cost` and `over`.

/**
 * What frames.cpp writes. Each of `frames` is a list of numbers, which readFrame() names.
 * @typedef {object} Data
 * @property {number} budget
 * @property {string} command It repeats the run in the window.
 * @property {boolean} isWhole Whether every frame of the run is there.
 * @property {string[]} sources
 * @property {string[]} names Of the functions, by row.
 * @property {{name: string, bars: string[]}[]} watched With the ranges of their histograms.
 * @property {number[][]} frames
 * @property {any[]} pool Pictures, file names and tables that frames share.
 */
/** @typedef {ReturnType<typeof readFrame>} Frame */
/**
 * The frames that an address asks for. `weigh` gives NaN for the others, and ranks those that match.
 * @typedef {{title: string, weigh: (frame: Frame) => number, name?: string}} Search
 */

const FEWEST_BARS = 10;
const FUNCTIONS_SHOWN = 10;
const MATCHES_SHOWN = 5;
/** A click takes the slowest frame within this many pixels, since a bar may be thinner than one. */
const CLICK_REACH = 3;
const TOUCH_REACH = 10;
/** A budget further above the slowest frame in view would flatten the bars, so its line is not drawn to scale. */
const BUDGET_REACH = 4;
const TIME_LABEL_WIDTH = 110;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function add(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @param {string} selector */
function find(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {string | number} value */
const grouped = (value) => value.toLocaleString("en");

/** @param {Frame} frame */
const startOf = (frame) => `${(frame.start / 1e6).toFixed(3)} s`;

/** @param {Record<string, string>} keys */
const addressOf = (keys) => `#${new URLSearchParams(keys)}`;

/**
 * @param {Element} table
 * @param {"td" | "th"} tag
 * @param {(string | number)[]} cells
 */
function addRow(table, tag, cells) {
    const row = add(table, "tr");
    return cells.map((cell) => add(row, tag, { textContent: grouped(cell) }));
}

/**
 * @param {number[]} numbers
 * @param {number} index
 * @param {Data} data
 */
function readFrame(numbers, index, { pool }) {
    const [number, start, end, cost, wait, load, flags, moreFunctions, ...pooled] = numbers;
    const [picture, watched, functions, lines, longestWait] = pooled.map((number) => pool[number]);
    return {
        index,
        number,
        start, // In microseconds, as is the end.
        end,
        cost,
        wait,
        load, // The cost, or the interval of a late frame.
        moreFunctions,
        isOver: (flags & 1) !== 0,
        isLate: (flags & 2) !== 0,
        isCutShort: (flags & 4) !== 0,
        /** @type {string} */
        picture,
        /** @type {number[][]} Calls, cycles, and a bit for each bar of the histogram that has one of those calls. */
        watched,
        /** @type {number[][]} Row, calls and self cycles. */
        functions,
        /** @type {number[][]} File, as an index into the pool, line and cycles. */
        lines,
        /** @type {number[] | null} Of a late frame, in the same form. */
        longestWait,
    };
}

/** @param {Frame[]} frames */
function slowestOf(frames) {
    return frames.reduce((best, frame) => (frame.load > best.load ? frame : best));
}

/**
 * @param {URLSearchParams} keys
 * @param {Data} data
 * @returns {Search | null}
 */
function readSearch(keys, data) {
    const name = keys.get("function");
    const cycles = keys.get("cycles");
    const cost = keys.get("cost");
    if (name !== null) {
        const watched = data.watched.findIndex((each) => each.name === name);
        const row = data.names.indexOf(name);
        const bar = watched < 0 || cycles === null ? -1 : data.watched[watched].bars.indexOf(cycles);
        /** @param {Frame} frame */
        const weigh = (frame) => {
            if (watched < 0) {
                return (frame.functions.find((share) => share[0] === row) || [row, 0, NaN])[2];
            }
            const [calls, spent, bars] = frame.watched[watched];
            return (bar < 0 ? calls + spent > 0 : bars & (1 << bar)) ? spent : NaN;
        };
        return { title: bar < 0 ? `ran ${name}` : `had a call of ${name} of ${cycles} cycles`, weigh, name };
    }
    if (cost !== null) {
        const ends = cost.split("-").map(Number);
        /** @param {Frame} frame */
        const weigh = (frame) => (frame.cost >= ends[0] && frame.cost <= ends[ends.length - 1] ? frame.cost : NaN);
        return { title: `cost ${cost} cycles`, weigh };
    }
    return keys.has("over") ? { title: "went over budget", weigh: (frame) => (frame.isOver ? frame.load : NaN) } : null;
}

/**
 * @param {Element} column
 * @param {Data} data
 * @param {Frame} frame
 * @param {string | undefined} followed The function that the reader has asked for, which is always shown.
 */
function addFunctions(column, data, frame, followed) {
    /** @type {(table: Element, name: string, calls: number, cycles: number) => void} */
    const addFunction = (table, name, calls, cycles) => {
        const cells = addRow(table, "td", ["", calls, cycles]);
        const row = data.names.indexOf(name);
        add(cells[0], "a", row < 0 ? { textContent: name } : { textContent: name, href: `#f${row}` });
        cells.forEach((cell) => cell.classList.toggle("followed", name === followed));
    };
    const table = add(column, "table");
    if (data.watched.length > 0) {
        addRow(table, "th", ["watched", "calls", "cycles"]);
    }
    frame.watched.forEach(([calls, cycles], index) => addFunction(table, data.watched[index].name, calls, cycles));

    addRow(table, "th", ["function", "calls", "self"]);
    const rest = document.createElement("table");
    frame.functions.forEach(([row, calls, self], rank) => {
        const name = data.names[row];
        const isWanted = name === followed && !data.watched.some((each) => each.name === name);
        addFunction(rank < FUNCTIONS_SHOWN || isWanted ? table : rest, name, calls, self);
    });
    const more = rest.rows.length + frame.moreFunctions;
    if (more > 0) {
        const details = add(column, "details");
        add(details, "summary", { textContent: `${more} more ${more === 1 ? "function" : "functions"} ran` });
        details.append(rest, frame.moreFunctions > 0 ? `The ${frame.moreFunctions} least busy were not kept.` : "");
    }
}

/** @type {(column: Element, data: Data, frame: Frame) => void} */
function addLines(column, { sources, pool }, frame) {
    const table = add(column, "table");
    /** @param {number[]} entry */
    const addLine = ([file, line, cycles]) => {
        const [place, code] = addRow(table, "td", ["", "", cycles]);
        const row = document.getElementById(`s${sources.indexOf(pool[file])}-${line}`);
        const link = add(place, "a", { textContent: `${pool[file].split("/").pop()}:${line}`, title: pool[file] });
        if (row && row.lastChild) {
            link.href = `#${row.id}`;
            add(code, "code", { textContent: row.lastChild.textContent });
        }
    };
    if (frame.longestWait) {
        addRow(table, "th", ["longest wait", "", "idle cycles"]);
        addLine(frame.longestWait);
    }
    addRow(table, "th", ["line", "", "cycles"]);
    frame.lines.forEach(addLine);
}

/** @type {(card: HTMLElement, data: Data, frame: Frame, followed: string | undefined) => void} */
function showFrame(card, data, frame, followed) {
    /** @param {number} cycles */
    const share = (cycles) => `${((100 * cycles) / data.budget).toFixed(1)}% of the budget`;
    card.replaceChildren();
    add(card, "h3", { textContent: `Frame ${frame.number} at ${startOf(frame)}` });
    add(card, "p", {
        className: frame.isOver ? "bad" : "",
        textContent:
            (frame.isLate ? `Late: it lasted ${grouped(frame.load)} cycles, ${share(frame.load)}. ` : "") +
            `It cost ${grouped(frame.cost)} cycles, ${share(frame.cost)}; ` +
            `${grouped(frame.wait)} waiting on the display.` +
            (frame.isCutShort ? " A reset or the end of the run cut it short." : "") +
            (frame.picture ? "" : " No picture was kept."),
    });
    if (frame.picture) {
        add(card, "img", { src: frame.picture, alt: "The display at the end of the frame" });
    }
    addFunctions(add(card, "div"), data, frame, followed);
    addLines(add(card, "div", { className: "lines" }), data, frame);

    const command = `${data.command} --pause-at ${(frame.end / 1e6).toFixed(6)}s`;
    const line = add(card, "p", { className: "command controls" });
    line.append("To open the window here, from the folder where the profile was made:");
    add(line, "code", { textContent: command });
    if (navigator.clipboard) {
        const copy = add(line, "button", { textContent: "Copy" });
        copy.onclick = () => navigator.clipboard.writeText(command).then(() => (copy.textContent = "Copied"));
    }
    add(line, "a", { textContent: "Link to this frame", href: addressOf({ frame: String(frame.number) }) });
}

/** The bars of the frames, with their axes. It tells `pick` of the frame that the reader chooses. */
class Timeline {
    /**
     * @param {Frame[]} frames
     * @param {number} budget
     * @param {(frame: Frame) => void} pick
     */
    constructor(frames, budget, pick) {
        this.frames = frames;
        this.budget = budget;
        this.pick = pick;
        this.plot = find(".timeline");
        this.axes = this.plot.insertBefore(document.createElement("div"), this.plot.firstChild);
        this.first = 0;
        this.count = frames.length;
        this.top = 1;
        this.chosen = frames[0];
        /** @type {Frame[]} */
        this.matches = [];

        this.plot.tabIndex = 0;
        this.plot.setAttribute("role", "slider");
        this.plot.setAttribute("aria-label", "Frame");
        this.plot.setAttribute("aria-valuemin", String(frames[0].number));
        this.plot.setAttribute("aria-valuemax", String(frames[frames.length - 1].number));
        this.plot.onkeydown = (event) => this.takeKey(event);
        this.followPointer();
        window.addEventListener("resize", () => this.draw());
    }

    /** @type {(first: number, count: number) => void} */
    zoom(first, count) {
        this.count = clamp(Math.round(count), Math.min(FEWEST_BARS, this.frames.length), this.frames.length);
        this.first = clamp(Math.round(first + (count - this.count) / 2), 0, this.frames.length - this.count);
    }

    /** @type {(first: number, count: number) => void} */
    zoomAndPick(first, count) {
        this.zoom(first, count);
        this.pick(slowestOf(this.inView()));
    }

    /** @param {number} factor */
    zoomAboutChosen(factor) {
        this.zoom(this.chosen.index + 0.5 - (this.count * factor) / 2, this.count * factor);
        this.draw();
    }

    /** @param {number} bars */
    step(bars) {
        this.pick(this.frames[clamp(this.chosen.index + bars, 0, this.frames.length - 1)]);
    }

    /** @param {Frame} frame */
    choose(frame) {
        this.chosen = frame;
        if (frame.index < this.first || frame.index >= this.first + this.count) {
            this.zoom(frame.index - this.count / 2, this.count);
        }
        this.plot.setAttribute("aria-valuenow", String(frame.number));
        this.plot.setAttribute("aria-valuetext", `Frame ${frame.number}, ${grouped(frame.cost)} cycles`);
        this.draw();
    }

    inView() {
        return this.frames.slice(this.first, this.first + this.count);
    }

    /** @type {(first: number, count: number) => string} A path as high as the plot. */
    stripe(first, count) {
        return `M${first} 0V${-this.top}h${count}V0z`;
    }

    draw() {
        const slowest = slowestOf(this.inView()).load;
        const isToScale = this.budget <= BUDGET_REACH * slowest;
        this.top = Math.max(slowest, isToScale ? this.budget : 0, 1);
        find("#bars").setAttribute("viewBox", `${this.first} ${-this.top} ${this.count} ${this.top}`);
        find(".chosen").setAttribute("d", this.stripe(this.chosen.index, 1));
        find(".matches").setAttribute("d", this.matches.map((frame) => this.stripe(frame.index, 1)).join(""));
        find(".budget").style.bottom = `${isToScale ? (100 * this.budget) / this.top : 103}%`;
        find(".budget span").textContent = `budget ${grouped(this.budget)}${isToScale ? "" : " (not to scale)"}`;

        this.axes.replaceChildren();
        const power = 10 ** Math.max(0, Math.floor(Math.log10(this.top / 5)));
        const step = power * ([1, 2, 5].find((factor) => this.top / (power * factor) <= 5) || 10);
        for (let level = 0; level <= this.top; level += step) {
            const line = add(this.axes, "div", { className: "grid" });
            line.style.bottom = `${(100 * level) / this.top}%`;
            add(line, "span", { textContent: level.toLocaleString("en", { notation: "compact" }) });
        }
        const labels = clamp(Math.floor(this.plot.clientWidth / TIME_LABEL_WIDTH), 1, this.count);
        for (let label = 0; label < labels; ++label) {
            const bar = Math.floor((this.count * label) / labels);
            const textContent = startOf(this.frames[this.first + bar]);
            add(this.axes, "span", { className: "time", textContent }).style.left = `${(100 * bar) / this.count}%`;
        }
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowLeft: () => this.step(-1),
            ArrowRight: () => this.step(1),
            Home: () => this.step(-this.frames.length),
            End: () => this.step(this.frames.length),
            PageUp: () => this.zoomAndPick(this.first - this.count, this.count),
            PageDown: () => this.zoomAndPick(this.first + this.count, this.count),
            "+": () => this.zoomAboutChosen(1 / 4),
            "=": () => this.zoomAboutChosen(1 / 4),
            "-": () => this.zoomAboutChosen(4),
        };
        if (actions[event.key] && !event.ctrlKey && !event.altKey && !event.metaKey) {
            event.preventDefault();
            actions[event.key]();
        }
    }

    /** @param {number} pixel */
    barAt(pixel) {
        const { left, width } = this.plot.getBoundingClientRect();
        return this.first + clamp(((pixel - left) / width) * this.count, 0, this.count - 0.001);
    }

    /** @type {(pixel: number, reach: number) => Frame} One that a search has found comes before a slower one. */
    frameNear(pixel, reach) {
        const near = this.frames.slice(Math.round(this.barAt(pixel - reach)), Math.round(this.barAt(pixel + reach)));
        near.unshift(this.frames[Math.floor(this.barAt(pixel))]);
        const found = near.filter((frame) => this.matches.includes(frame));
        return slowestOf(found.length > 0 ? found : near);
    }

    followPointer() {
        let start = NaN;
        this.plot.onpointerdown = (event) => (start = event.button === 0 ? event.clientX : NaN);
        window.onpointermove = (event) => {
            if (!Number.isNaN(start)) {
                const from = this.barAt(start);
                find(".chosen").setAttribute("d", this.stripe(from, this.barAt(event.clientX) - from));
            }
        };
        // The browser has taken the touch for scrolling.
        window.onpointercancel = () => {
            start = NaN;
            this.draw();
        };
        window.onpointerup = (event) => {
            const reach = event.pointerType === "touch" ? TOUCH_REACH : CLICK_REACH;
            if (Math.abs(event.clientX - start) > reach) {
                const [from, to] = [this.barAt(start), this.barAt(event.clientX)];
                this.zoomAndPick(Math.min(from, to), Math.abs(to - from));
            } else if (!Number.isNaN(start)) {
                this.pick(this.frameNear(event.clientX, reach));
            }
            start = NaN;
        };
    }
}

/** The timeline's controls, the frames that a search has found, and the frame that is open. */
class Explorer {
    /** @param {HTMLElement} element */
    constructor(element) {
        /** @type {Data} */
        this.data = JSON.parse(element.dataset.frames || "");
        this.frames = this.data.frames.map((numbers, index) => readFrame(numbers, index, this.data));
        this.timeline = new Timeline(this.frames, this.data.budget, (frame) => this.pick(frame));
        /** @type {Record<string, string>} The address, without its frame. */
        this.keys = {};
        /** @type {Search | null} */
        this.search = null;

        const { timeline } = this;
        const controls = add(element, "p", { className: "controls" });
        add(controls, "button", { textContent: "Zoom in", onclick: () => timeline.zoomAboutChosen(1 / 4) });
        add(controls, "button", { textContent: "Zoom out", onclick: () => timeline.zoomAboutChosen(4) });
        add(controls, "button", { textContent: "Previous", onclick: () => timeline.step(-1) });
        add(controls, "button", { textContent: "Next", onclick: () => timeline.step(1) });
        add(controls, "button", { textContent: "Slowest", onclick: () => this.pick(slowestOf(timeline.inView())) });
        this.number = add(add(controls, "label", { textContent: "Frame " }), "input", { type: "number", min: "1" });
        this.number.onchange = () => this.pick(this.frameNumbered(Number(this.number.value)));
        controls.append("Choose a bar, or drag across bars to zoom. Keys: arrows, + and -, Page Up and Down.");

        const links = this.data.watched.map(({ name }) => [name, addressOf({ function: name })]);
        links.push(...(this.frames.some((frame) => frame.isOver) ? [["over budget", "#over"]] : []));
        const searches = add(element, "p", { className: "controls", textContent: links.length ? "Find frames:" : "" });
        links.forEach(([textContent, href]) => add(searches, "a", { textContent, href }));

        this.found = add(element, "div", { className: "found", hidden: true });
        this.card = add(element, "div", { className: "card frame" });
        this.open(slowestOf(this.frames));
    }

    /** @param {number} number The page may lack that frame, and then has a later one. */
    frameNumbered(number) {
        return this.frames.find((frame) => frame.number >= number) || this.frames[this.frames.length - 1];
    }

    /** @param {Frame} frame */
    addressOf(frame) {
        return addressOf({ ...this.keys, frame: String(frame.number) });
    }

    /** @param {Frame} frame */
    open(frame) {
        this.timeline.choose(frame);
        this.number.value = String(frame.number);
        showFrame(this.card, this.data, frame, this.search ? this.search.name : undefined);
    }

    /** @param {Frame} frame */
    pick(frame) {
        this.open(frame);
        history.replaceState(null, "", this.addressOf(frame));
    }

    /** @param {URLSearchParams} address */
    go(address) {
        const number = address.get("frame");
        address.delete("frame");
        this.keys = {};
        address.forEach((value, key) => (this.keys[key] = value));
        const search = (this.search = readSearch(address, this.data));
        this.timeline.matches = search ? this.frames.filter((frame) => !Number.isNaN(search.weigh(frame))) : [];
        const ranked = search ? [...this.timeline.matches].sort((a, b) => search.weigh(b) - search.weigh(a)) : [];
        this.found.hidden = !search;
        if (search) {
            this.listMatches(search, ranked);
        }
        this.open(number === null ? ranked[0] || this.timeline.chosen : this.frameNumbered(Number(number)));
        this.timeline.plot.focus({ preventScroll: true });
        // On a small screen the timeline and the frame do not fit together.
        const height = this.card.getBoundingClientRect().top - this.timeline.plot.getBoundingClientRect().top;
        const target = height < window.innerHeight * 0.6 ? this.timeline.plot : search ? this.found : this.card;
        target.scrollIntoView();
    }

    /** @type {(search: Search, ranked: Frame[]) => void} */
    listMatches(search, ranked) {
        const { timeline } = this;
        this.found.replaceChildren();
        const all = `${grouped(this.frames.length)} frames${this.data.isWhole ? "" : " that the page keeps"}`;
        const line = add(this.found, "p", { className: "controls" });
        add(line, "b", { textContent: `${grouped(ranked.length)} of ${all} ${search.title}.` });
        /** @type {(textContent: string, direction: number) => void} */
        const addButton = (textContent, direction) => {
            const inOrder = direction > 0 ? timeline.matches : [...timeline.matches].reverse();
            const next = () => inOrder.find((frame) => (frame.index - timeline.chosen.index) * direction > 0);
            const onclick = () => this.pick(next() || inOrder[0]);
            add(line, "button", { textContent, onclick, disabled: ranked.length === 0 });
        };
        addButton("Previous match", -1);
        addButton("Next match", 1);
        const clear = () => (location.hash = addressOf({ frame: String(timeline.chosen.number) }));
        add(line, "button", { textContent: "Clear", onclick: clear });

        const list = add(this.found, "p", { className: "controls", textContent: ranked.length ? "Most cycles:" : "" });
        for (const frame of ranked.slice(0, MATCHES_SHOWN)) {
            const textContent = `frame ${frame.number} (${grouped(search.weigh(frame))})`;
            add(list, "a", { textContent, href: this.addressOf(frame) });
        }
    }
}

/** @param {HTMLTableElement} table */
function exploreFunctions(table) {
    const [heading, ...rows] = Array.from(table.rows);
    /** @type {(row: HTMLTableRowElement, column: number) => string} */
    const textOf = (row, column) => (row.cells[column].querySelector("summary") || row.cells[column]).textContent || "";

    const search = add(find("#functions"), "input", { type: "search", placeholder: "Search names and files" });
    search.setAttribute("aria-label", search.placeholder);
    find("#functions .wide").before(search);
    search.oninput = () => {
        for (const row of rows) {
            const text = `${textOf(row, 0)} ${textOf(row, row.cells.length - 1)}`;
            row.hidden = !text.toLowerCase().includes(search.value.toLowerCase());
        }
    };

    Array.from(heading.cells).forEach((cell, column, cells) => {
        const isText = column === 0 || column === cells.length - 1;
        /** @type {(row: HTMLTableRowElement) => number} */
        const figure = (row) => parseFloat(textOf(row, column).replace(/,/g, ""));
        const sort = () => {
            const wasSorted = cell.getAttribute("aria-sort");
            const rises = wasSorted ? wasSorted === "descending" : isText;
            cells.forEach((other) => other.removeAttribute("aria-sort"));
            cell.setAttribute("aria-sort", rises ? "ascending" : "descending");
            rows.sort((a, b) => (isText ? textOf(a, column).localeCompare(textOf(b, column)) : figure(a) - figure(b)));
            heading.after(...(rises ? rows : rows.reverse()));
        };
        if (cell.textContent) {
            cell.replaceChildren(add(cell, "button", { textContent: cell.textContent, onclick: sort }));
        }
    });
}

/** @param {HTMLElement} target A search or a closed section may hide it. */
function reveal(target) {
    if (target.closest("tr[hidden]")) {
        const search = /** @type {HTMLInputElement} */ (find("[type=search]"));
        search.value = "";
        search.dispatchEvent(new Event("input"));
    }
    const details = target.closest("details");
    if (details) {
        details.open = true;
        /** @type {HTMLElement} */ (details.firstElementChild).focus({ preventScroll: true });
    }
    (target.closest("tr") || target).scrollIntoView();
}

const explorer = find("#explorer") ? new Explorer(find("#explorer")) : null;
exploreFunctions(/** @type {HTMLTableElement} */ (find("table.functions")));

function followAddress() {
    const address = location.hash.slice(1);
    const target = document.getElementById(address);
    if (target) {
        reveal(target);
    } else if (explorer && address) {
        explorer.go(new URLSearchParams(address));
    }
}

window.onhashchange = followAddress;
document.onclick = (event) => {
    const clicked = /** @type {Element} */ (event.target);
    const link = clicked.closest("a");
    const opener = clicked.closest(".opens");
    if (link && link.hash && link.hash === location.hash) {
        followAddress(); // The address stays the same, so the browser tells of no change.
    } else if (!link && opener && !String(getSelection())) {
        /** @type {HTMLElement} */ (opener.querySelector("a")).click();
    }
};
followAddress();
