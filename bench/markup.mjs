// Pages that several figures use.
import { range } from "./measure.mjs";

const renderProduct = (
  n,
) => `<li><article><h3><a href="/rugs/${n}">Rug ${n}</a></h3>
  <p>Wool, pattern ${n}</p><p>EUR ${n}.50</p><button onclick="this.dataset.seen = 1">Compare ${n}</button></article></li>`;

export const renderCatalogue = (count) =>
  `<meta charset="utf-8"><h1>Rugs</h1><ol>${range(count)
    .map((n) => renderProduct(n + 1))
    .join("")}</ol>`;

/** A click on its button sends nothing and changes one line. */
export const counter = `<h1>Counter</h1><label>Name <input id="name"></label>
  <button id="more" onclick="shown.textContent = 'Count ' + ++this.value" value="0">More</button><p id="shown">Count 0</p>`;
