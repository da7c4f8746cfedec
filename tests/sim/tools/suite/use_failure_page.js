// Uses the page of failures as a person would, and leaves what it saw in the title.

/** @param {string} selector */
function every(selector) {
    return /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll(selector)));
}

/** The dot in the middle of each panel. */
function middles() {
    return every(".view").map((view) => {
        const frame = view.getBoundingClientRect();
        const picture = /** @type {Element} */ (view.querySelector("img")).getBoundingClientRect();
        const x = ((frame.left + frame.width / 2 - picture.left) / picture.width) * 128;
        const y = ((frame.top + frame.height / 2 - picture.top) / picture.height) * 64;
        return `${Math.floor(x)},${Math.floor(y)}`;
    }).join(" ");
}

const sizeOfDot = () => every(".view img")[0].getBoundingClientRect().width / 128;

const seen = every("nav a").map((link) => every(`${link.getAttribute("href")} h2`)[0].textContent);
seen.push(`${every(".ring").length} rings`, ...every(".areas button").map((button) => button.textContent));
const whole = sizeOfDot();
every(".areas > li > button")[1].click();
seen.push(middles(), sizeOfDot() > 4 * whole ? "enlarged" : "small");
every(".view")[0].dispatchEvent(new KeyboardEvent("keydown", { key: "0" }));
seen.push(sizeOfDot() === whole ? "whole" : "still enlarged");
seen.push(document.documentElement.scrollWidth <= window.innerWidth ? "fits" : "too wide");
document.title = seen.join("|");
