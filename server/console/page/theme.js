import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

/** Follows the system, until the button is pressed for the other theme. */
export function startTheme() {
  const toggle = byId("theme", HTMLButtonElement);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
  let chosen = recall("theme");

  const apply = () => {
    const theme = chosen ?? systemTheme();
    document.documentElement.dataset.theme = theme;
    toggle.setAttribute("aria-pressed", String(theme === "dark"));
  };
  toggle.addEventListener("click", () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    chosen = other === systemTheme() ? null : other;
    remember("theme", chosen);
    apply();
  });
  systemIsDark.addEventListener("change", apply);
  apply();
}
