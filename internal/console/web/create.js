// New card: from a pasted text, or from a short form.

import { Offline, api, catalog } from "./api.js";
import { field, fill, h, messageOf, panel, select, whileBusy } from "./dom.js";
import { draftOf, unsaved } from "./drafts.js";
import { routeHref } from "./edit.js";

/** @returns {View} */
export function createView() {
  const title = h("h1");
  const pasted = h("textarea.mono.paste", {
    name: "pasted", required: true, spellcheck: false,
    placeholder: "curl https://api.example.com/orders/{order_id} \\\n  -H 'Authorization: Bearer …'",
  });
  const baseUrl = field("Base URL", h("input.mono", { name: "baseUrl", placeholder: "https://api.example.com" }), "Optional. It replaces the one in the text.");
  const verb = select(["GET", "POST", "PUT", "PATCH", "DELETE"], { name: "method" });
  const auth = select([["", "None"], ["bearer", "Bearer token"], ["api_key", "API key in a header"], ["basic", "User and password"]], { name: "auth" });
  const body = field("Body", h("textarea.mono", { name: "body", spellcheck: false, placeholder: '{"note": "{{note}}"}' }));
  const keyHeader = field("Header", h("input.mono", { name: "keyHeader", defaultValue: "X-API-Key" }));

  function showRelevant() {
    baseUrl.hidden = /^\s*$|\bcurl\s/.test(pasted.value.slice(0, 200));
    body.hidden = verb.value === "GET" || verb.value === "DELETE";
    keyHeader.hidden = auth.value !== "api_key";
  }

  const element = h("div.page.create", { oninput: showRelevant },
    h("header", {}, title, h("p", {}, "A card describes an HTTP API, and each of its routes becomes a tool that a model can call. Start with one request: you can test it next.")),
    h("div.columns", {},
      panel("Paste a request", null, creator("Create from text",
        field("A curl command or an OpenAPI document", pasted, "Nothing is run, and no credential is written to the card."),
        baseUrl)),
      panel("Or describe one", null, creator("Create from form",
        field("Name", h("input", { name: "name", required: true, placeholder: "Check order", autocomplete: "off" })),
        h("div.grid.narrow-first", {},
          field("Method", verb),
          field("URL", h("input.mono", { name: "url", required: true, spellcheck: false, placeholder: "https://api.example.com/orders/{{id}}" }), "The model fills in each {{placeholder}}.")),
        body,
        field("What it does", h("input", { name: "description", placeholder: "Looks up one order.", autocomplete: "off" })),
        field("When to use it", h("input", { name: "whenToUse", placeholder: "The customer names an order number.", autocomplete: "off" })),
        h("div.grid", {}, field("Authentication", auth), keyHeader)))));

  return {
    element,
    update() {
      title.textContent = catalog.tools.length ? "New card" : "Make your first tool";
      showRelevant();
      if (!element.contains(document.activeElement)) pasted.focus();
    },
  };
}

/**
 * @param {string} label
 * @param {Child[]} fields
 */
function creator(label, ...fields) {
  const failure = h("div", { role: "alert" });
  const submit = h("button.primary", {}, label);
  const form = h("form.body", {}, fields, h("footer", {}, failure, submit));
  form.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, async () => {
      fill(failure);
      try {
        await create([...new FormData(form)].filter(([name]) => !form.querySelector(`[hidden] [name=${name}]`)));
        form.reset();
      } catch (error) {
        if (error instanceof Offline) throw error;
        fill(failure, h("p.notice.error", {}, messageOf(error)));
      }
    });
  };
  return form;
}

/** @param {[string, FormDataEntryValue][]} entries */
async function create(entries) {
  await Promise.all(unsaved().map((draft) => draft.settle()));
  const made = await api("create", { ...Object.fromEntries(entries), unsaved: unsaved().map((draft) => draft.request) });
  const draft = draftOf(made.file);
  await draft.follow();
  await draft.outline();
  const firstNew = made.cards[draft.cards?.length ?? 0] ?? made.cards.at(-1);
  Object.assign(draft, { version: made.version, notes: made.notes }).take(made);
  location.hash = firstNew ? routeHref(made.file, firstNew.routes[0]) : "#edit";
}
