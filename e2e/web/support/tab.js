import assert from "node:assert/strict";

/** A page with cookies of its own, which notes in `faults` what no page should ever do. */
export class Tab {
  faults = [];
  /** Of the last page that loaded. */
  status;
  /** How often a page has asked before it was left. The answer is to leave. */
  timesAskedToStay = 0;
  #expectedQuestion;

  static async open(browser) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true });
    context.setDefaultTimeout(15_000);
    const tab = Object.assign(new Tab(), { page: await context.newPage() });
    await tab.#watch();
    return tab;
  }

  /** As good as a new tab, which takes longer to open than most tests take to run. */
  async reset(origin, project) {
    Object.assign(this, { origin, project });
    await this.page.goto("about:blank");
    this.faults.length = 0;
    this.timesAskedToStay = 0;
    await this.page.context().clearCookies();
    await this.page.setViewportSize({ width: 1100, height: 1400 });
    await this.page.emulateMedia({ colorScheme: "light" });
  }

  async #watch() {
    const { page, faults } = this;
    const refusedPages = new Set();
    page.on("response", (response) => {
      const status = response.status();
      if (!response.request().isNavigationRequest()) return;
      this.status = status;
      if (status >= 400 && status < 500) refusedPages.add(response.url());
    });
    page.on("console", (message) => {
      // Chromium logs a page's own 4xx status, which is how a refused form is answered.
      const isRefusal =
        /^Failed to load resource.* status of 4/.test(message.text()) &&
        refusedPages.has(message.location().url);
      if (message.type() === "error" && !isRefusal) faults.push(`console: ${message.text()}`);
    });
    page.on("pageerror", (error) => faults.push(`script: ${error.message}`));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== this.origin) faults.push(`request: ${request.url()}`);
    });
    page.on("dialog", (dialog) => {
      if (dialog.type() === "beforeunload") {
        this.timesAskedToStay++;
        return dialog.accept();
      }
      const answer = this.#expectedQuestion;
      this.#expectedQuestion = undefined;
      if (answer) return answer(dialog);
      faults.push(`dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        console.error(`the content policy blocked ${event.blockedURI}`),
      ),
    );
  }

  get path() {
    return new URL(this.page.url()).pathname.replace(`/p/${this.project}`, "");
  }

  /** Within the project. */
  visit(path = "") {
    return this.page.goto(`${this.origin}/p/${this.project}${path}`);
  }

  async signIn(token) {
    await this.fill({ "Your token": token });
    await this.submit("Sign in");
  }

  field(label) {
    return this.page.getByLabel(label).filter({ visible: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name) {
    return this.page.getByRole("link", { name, exact: typeof name === "string" });
  }

  async fill(valuesByLabel) {
    for (const [label, value] of Object.entries(valuesByLabel)) await this.field(label).fill(value);
  }

  choose(name, label) {
    return this.page.getByRole("combobox", { name }).selectOption({ label });
  }

  chooseOutcome(outcome) {
    return this.page.locator(`[type=radio][value=${outcome}]`).check();
  }

  async loadedBy(action) {
    await Promise.all([this.page.waitForEvent("load"), action()]);
  }

  submit(name) {
    return this.loadedBy(() => this.button(name).click());
  }

  /** Sends a button's form in the background, as the first click of a double click does. */
  async sendUnseen(name) {
    const [url, fields] = await this.button(name).evaluate((button) => [
      button.form.action,
      [...new FormData(button.form, button)],
    ]);
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    const data = new URLSearchParams(fields).toString();
    await this.page.request.post(url, { headers, data, maxRedirects: 0 });
  }

  follow(name) {
    return this.loadedBy(() => this.link(name).click());
  }

  /** Presses a button that asks first, and answers with "accept" or "dismiss". */
  async answer(name, reply) {
    const answered = new Promise((resolve) => {
      this.#expectedQuestion = (dialog) => resolve(dialog[reply]());
    });
    await this.button(name).click();
    assert.equal(this.#expectedQuestion, undefined, `"${name}" asked nothing`);
    await answered;
  }

  texts(selector) {
    return this.page.locator(selector).allInnerTexts();
  }

  async shows(words, selector = "main") {
    const text = (await this.texts(selector)).join("\n");
    assert.ok(text.includes(words), `${this.path} lacks "${words}" in ${selector}:\n${text}`);
  }
}
