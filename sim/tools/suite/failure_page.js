// Enlarges the panels of each comparison, and keeps them on the same dots.

/** A dot is never drawn larger than this, in CSS pixels. */
const LARGEST_DOT = 40;
/** From this size on, lines part the dots. */
const RULED_DOT = 9;

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
function all(parent, selector) {
    return Array.from(parent.querySelectorAll(selector));
}

/** @param {HTMLElement} comparison */
function setUp(comparison) {
    const views = all(comparison, ".view");
    const last = views[views.length - 1];
    const style = getComputedStyle(last);
    const columns = Number(style.getPropertyValue("--columns"));
    const rows = Number(style.getPropertyValue("--rows"));
    let zoom = 1;
    /** The view that a person scrolls. The others follow it, and their own events are echoes. */
    let leader = last;

    /** @type {(view: HTMLElement) => [number, number]} As shares of the picture's width and height. */
    const centreOf = (view) => [
        (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth,
        (view.scrollTop + view.clientHeight / 2) / view.scrollHeight,
    ];

    /** @type {(view: HTMLElement, centre: [number, number]) => void} */
    const moveTo = (view, [x, y]) =>
        view.scrollTo(x * view.scrollWidth - view.clientWidth / 2, y * view.scrollHeight - view.clientHeight / 2);

    /** @type {(wanted: number, centre: [number, number]) => void} */
    const show = (wanted, centre) => {
        const wholeDot = last.clientWidth / columns;
        zoom = Math.max(1, Math.min(wanted, LARGEST_DOT / wholeDot));
        comparison.style.setProperty("--zoom", String(zoom));
        comparison.classList.toggle("enlarged", zoom > 1);
        comparison.classList.toggle("ruled", zoom * wholeDot >= RULED_DOT);
        all(comparison, "output")[0].textContent = zoom > 1 ? `${zoom.toFixed(1)} times` : "";
        all(comparison, "[aria-current]").forEach((button) => button.removeAttribute("aria-current"));
        views.forEach((view) => moveTo(view, centre));
    };

    for (const button of all(comparison, "[data-factor]")) {
        button.addEventListener("click", () => {
            // From the whole picture, the first change is more use than the middle.
            const first = all(comparison, "[data-target]")[0];
            show(zoom * Number(button.dataset.factor), zoom === 1 && first ? targetOf(first).centre : centreOf(leader));
        });
    }

    /** @param {HTMLElement} button */
    function targetOf(button) {
        const margin = 8;
        const [x, y, width, height] = String(button.dataset.target).split(" ").map(Number);
        /** @type {[number, number]} */
        const centre = [(x + width / 2) / columns, (y + height / 2) / rows];
        return { centre, fit: Math.min(columns / (width + margin), rows / (height + margin)) };
    }

    for (const button of all(comparison, "[data-target]")) {
        button.addEventListener("click", () => {
            const { centre, fit } = targetOf(button);
            show(Math.max(fit, 1.5), centre);
            button.setAttribute("aria-current", "true");
            all(comparison, ".panels")[0].scrollIntoView({ block: "nearest" });
        });
    }

    for (const view of views) {
        for (const type of ["pointerdown", "pointerenter", "wheel", "focus", "keydown"]) {
            view.addEventListener(type, () => (leader = view), { passive: true });
        }
        view.addEventListener("scroll", () => {
            if (view === leader) {
                views.filter((other) => other !== view).forEach((other) => moveTo(other, centreOf(view)));
            }
        });
        view.addEventListener("click", (event) => {
            const { left, top, width, height } = all(view, ".sheet")[0].getBoundingClientRect();
            show(zoom * 2, [(event.clientX - left) / width, (event.clientY - top) / height]);
        });
        view.addEventListener("keydown", (event) => {
            const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
            if (factor !== undefined && !event.ctrlKey && !event.metaKey) {
                show(zoom * factor, centreOf(view));
            }
        });
    }
}

all(document, ".comparison").forEach(setUp);
