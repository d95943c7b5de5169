import { expect, test, vi } from "vitest";
import { getElement, renderHtml } from "../test-support";
import { createLiveQuery } from "./live-query";
import { observeMutations } from "./mutations";

function renderRows(rowCount: number) {
  renderHtml(`<ul>${"<li><b class=on></b></li>".repeat(rowCount)}</ul>`);
  observeMutations();
  const query = createLiveQuery(".on");
  query();
  return { list: getElement("ul"), query };
}

const mutations: Record<string, (list: Element) => void> = {
  "an insertion": (list) =>
    list.children[2]!.insertAdjacentHTML(
      "beforebegin",
      "<li class=on><i class=on></i>",
    ),
  "many insertions": (list) =>
    list.insertAdjacentHTML("afterbegin", "<li class=on>".repeat(40)),
  "a removal": (list) => list.children[1]!.remove(),
  "a move": (list) => list.prepend(list.lastElementChild!),
  "a move out of a removed parent": (list) => {
    const row = list.firstElementChild!;
    row.remove();
    list.append(row.firstElementChild!);
  },
  "an attribute that starts to match": (list) =>
    list.children[3]!.classList.add("on"),
  "an attribute that stops matching": (list) =>
    list.querySelector("b")!.classList.remove("on"),
};

test.for(Object.entries(mutations))(
  "the matches are in document order after %s",
  ([, mutate]) => {
    const { list, query } = renderRows(5);
    mutate(list);
    observeMutations();
    const expected = [...document.querySelectorAll(".on")];
    expect(query().map((element) => expected.indexOf(element))).toEqual([
      ...expected.keys(),
    ]);
  },
);

test("a mutation of one match does not compare the positions of all", () => {
  const { list, query } = renderRows(256);
  const compare = vi.spyOn(Node.prototype, "compareDocumentPosition");
  list.querySelector("b")!.setAttribute("title", "Seen");
  observeMutations();
  expect(query()).toHaveLength(256);
  expect(compare.mock.calls.length).toBeLessThanOrEqual(8);
});
