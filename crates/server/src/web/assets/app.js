// Shortcuts and warnings only. Every page works without this file.

const isTyping = (element) =>
  element.matches("textarea, select, input:not([type=radio], [type=checkbox])");

function moveAmongRows(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const at = rows.indexOf(document.activeElement);
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

function use(control) {
  control.focus();
  if (control.matches("a, [type=radio]")) control.click();
}

/** After an outcome come its own fields if it has any, and otherwise the reason. */
function goToFirstField(form) {
  const fields = [...form.querySelectorAll("textarea, input:not([type])")];
  fields.find((field) => field.offsetParent !== null)?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    event.preventDefault();
    target.form.requestSubmit(target.form.querySelector("button"));
  } else if (key === "Escape") {
    target.blur();
  } else if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  } else if (target.matches("[name=outcome]:checked") && /^(Enter|[^\d ])$/u.test(key)) {
    // A digit chooses again. Any other character lands in the field, as its first.
    goToFirstField(target.form);
    if (key === "Enter") event.preventDefault();
  } else if (!isTyping(target)) {
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (control) use(control);
    else if (key === "j" || key === "k") moveAmongRows(key === "j" ? 1 : -1);
    else return;
    event.preventDefault();
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-all]")) return;
  for (const box of target.form.querySelectorAll("[name=claim]:enabled")) {
    box.checked = target.checked;
  }
});

let sentForm;

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else sentForm = event.target;
});

addEventListener("pageshow", () => {
  sentForm = undefined;
});

addEventListener("beforeunload", (event) => {
  // A form that came back refused starts with what was typed, and that is still unsaved.
  const cameBack = document.querySelector("[role=alert]") !== null;
  const isUnsaved = (field) =>
    field.form !== sentForm &&
    field.offsetParent !== null &&
    field.value.trim() !== "" &&
    (cameBack || field.value !== field.defaultValue);
  const drafts = document.querySelectorAll("[name=reason], [name=why], [name^=text]");
  if ([...drafts].some(isUnsaved)) event.preventDefault();
});
