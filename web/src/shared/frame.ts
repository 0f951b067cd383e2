import { isDark } from "./colours";
import { type Child, h } from "./dom";
import "./style.css";

function setTheme(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  for (const element of document.querySelectorAll(".themed")) element.dispatchEvent(new Event("theme"));
}

/** Gives the page its theme and its top bar, and returns the place for its content. */
export function openFrame(...bar: Child[]): HTMLElement {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  setTheme(preference.matches);
  preference.addEventListener("change", () => setTheme(preference.matches));
  const toggle = h(
    "button",
    { class: "theme", attributes: { "aria-label": "Light or dark" }, on: { click: () => setTheme(!isDark()) } },
    "◐",
  );
  const main = h("main");
  document.body.append(h("header", "", h("div", "bar", h("span", "brand", "gemello"), bar, toggle)), main);
  return main;
}
