// New card: from a pasted text, or from a short form.

import { Offline, api, catalog, editHref, href } from "./api.js";
import { field, fill, h, messageOf, panel, select, whileBusy } from "./dom.js";
import { draftOf, unsaved } from "./drafts.js";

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
  const url = h("input.mono", { name: "url", required: true, spellcheck: false, placeholder: "https://api.example.com/orders/{{id}}" });
  const optionalQuery = h("label.check", {}, h("input", { type: "checkbox", name: "optionalQuery" }), "The query entries are filters that the model may leave out");

  function showRelevant() {
    optionalQuery.hidden = !/\?.*=/.test(url.value);
    baseUrl.hidden = /^\s*$|\bcurl\s/.test(pasted.value.slice(0, 200));
    body.hidden = verb.value === "GET" || verb.value === "DELETE";
    keyHeader.hidden = auth.value !== "api_key";
  }

  const element = h("div.page.create", { oninput: showRelevant },
    h("header", {}, title, h("p", {}, "A card describes an HTTP API, and each of its routes becomes a tool that a model can call. Start with one request: you can test it next.")),
    h("div.columns", {},
      panel("Paste a request", null, creator("Create from text", (given) => given,
        field("A curl command, an OpenAPI document or a Postman collection", pasted, "Nothing is run, and no credential is written to the card."),
        baseUrl)),
      panel("Or describe one", null, creator("Create from form", (given) => ({ form: { ...given, optionalQuery: "optionalQuery" in given } }),
        field("Name", h("input", { name: "name", required: true, placeholder: "Check order", autocomplete: "off" })),
        h("div.grid.narrow-first", {},
          field("Method", verb),
          field("URL", url, "The model fills in each {{placeholder}} and query entry.")),
        optionalQuery,
        body,
        field("What it does", h("input", { name: "description", placeholder: "Looks up one order.", autocomplete: "off" })),
        field("When to use it", h("input", { name: "whenToUse", placeholder: "The customer names an order number.", autocomplete: "off" })),
        h("div.grid", {}, field("Authentication", auth), keyHeader)))));

  return {
    element,
    submit: () => document.activeElement?.closest("form")?.requestSubmit(),
    update() {
      title.textContent = catalog.tools.length ? "New card" : "Make your first tool";
      showRelevant();
      if (!element.contains(document.activeElement)) pasted.focus();
    },
  };
}

/**
 * @param {string} label
 * @param {(given: Record<string, string>) => CreateRequest} asRequest
 * @param {Child[]} fields
 */
function creator(label, asRequest, ...fields) {
  const failure = h("div", { role: "alert" });
  const submit = h("button.primary", {}, label);
  const form = h("form.body", {}, fields, h("footer", {}, failure, submit));
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, async () => {
      fill(failure);
      try {
        const shown = [...new FormData(form)].filter(([name]) => !form.querySelector(`[hidden] [name=${name}]`));
        await create(asRequest(Object.fromEntries(shown.map(([name, value]) => [name, String(value)]))));
        form.reset();
      } catch (error) {
        if (error instanceof Offline) throw error;
        fill(failure, h("p.notice.error", {}, messageOf(error)));
      }
    });
  };
  return form;
}

/** @param {CreateRequest} request */
async function create(request) {
  await Promise.all(unsaved().map((draft) => draft.settle()));
  const made = await api("create", { ...request, unsaved: unsaved().map((draft) => draft.request) });
  const draft = draftOf(made.file);
  await draft.follow();
  await draft.outline();
  const route = (made.cards[draft.cards?.length ?? 0] ?? made.cards.at(-1))?.routes[0];
  draft.replaceWith(made);
  location.hash = route ? editHref({ file: made.file, route: route.name, line: route.line }) : href("edit", { file: made.file });
}
