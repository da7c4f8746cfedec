// Uses the profile's page as a person would. A test calls report() with one of the visits.

/** @param {string} selector */
function get(selector) {
    return /** @type {HTMLInputElement} */ (document.querySelector(selector));
}

/** @type {(selector: string, text: string) => HTMLElement} */
function withText(selector, text) {
    return /** @type {HTMLElement} */ (
        Array.from(document.querySelectorAll(selector)).find((each) => each.textContent === text)
    );
}

/** @param {Element | null | undefined} element The page follows a link a moment after the click. */
async function click(element) {
    /** @type {HTMLElement} */ (element).click();
    await new Promise((resolve) => setTimeout(resolve, 100));
}

/** @type {(from: number, to: number) => void} Both are shares of the timeline's width. */
function drag(from, to) {
    const { left, width } = get(".timeline").getBoundingClientRect();
    get(".timeline").dispatchEvent(new PointerEvent("pointerdown", { clientX: left + from * width, bubbles: true }));
    get(".timeline").dispatchEvent(new PointerEvent("pointerup", { clientX: left + to * width, bubbles: true }));
}

/** @param {string} key */
const press = (key) => get(".timeline").dispatchEvent(new KeyboardEvent("keydown", { key }));
const openFrame = () => parseInt(get(".frame h3").innerText.slice("Frame ".length));
const shownFunctions = () => Array.from(document.querySelectorAll("tr.function:not([hidden]) summary"));

export const readFirstLine = () => get(".frame code").textContent;
export const readCommand = () => get(".command code").textContent;

export async function zoomSortAndSearch() {
    const first = openFrame();
    drag(0.5, 0.6);
    const zoomed = {
        zoomedTo: openFrame(),
        line: get(".frame code").textContent,
        picture: get(".frame img").src,
    };
    drag(0.125, 0.125);
    const clicked = openFrame();
    press("ArrowRight");
    const moved = { byKeys: openFrame(), address: location.hash };
    const height = Number(String(get("#bars").getAttribute("viewBox")).split(" ")[3]);

    await click(withText(".functions th button", "calls"));
    const mostCalled = shownFunctions()[0].textContent;
    get("[type=search]").value = "SLOW";
    get("[type=search]").dispatchEvent(new Event("input"));
    const found = shownFunctions().map((name) => name.textContent).join();
    await click(get("tr.function:not([hidden]) details a"));
    const linked = get("tr.function:not([hidden]) details[open]:has(:target) summary").textContent;
    return { first, ...zoomed, clicked, ...moved, height, mostCalled, found, linked };
}

export async function followLinks() {
    /** @param {Element | null | undefined} element */
    const frameAfter = (element) => click(element).then(openFrame);
    const card = document.querySelectorAll(".card.opens img")[1];
    return {
        addressed: openFrame(),
        function: await frameAfter(get("[aria-label='The frames of slow']")),
        bar: await frameAfter(get(".histogram tr:last-child .bar")),
        card: await frameAfter(card),
        sameCard: await frameAfter(card),
    };
}

export async function findClearLines() {
    /** @param {string} name */
    const costOf = (name) => {
        const [, ...figures] = Array.from(/** @type {Element} */ (withText(".frame td", name).parentElement).children);
        return figures.map((cell) => Number(String(cell.textContent).replace(/,/g, "")));
    };
    await click(get("[aria-label='The frames of ClearLines']"));
    const seen = {
        found: get(".found b").textContent,
        ClearLines: costOf("ClearLines"),
        Collision: costOf("Collision"),
        more: get(".frame summary").textContent,
        command: readCommand(),
    };
    await click(withText("button", "Previous"));
    return { ...seen, commandBefore: readCommand() };
}

/** @param {() => unknown} visit What it returns goes into the title as JSON, with nothing that HTML would escape. */
export async function report(visit) {
    const seen = await Promise.resolve().then(visit).catch(String);
    document.title = JSON.stringify(seen).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}
