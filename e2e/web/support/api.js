import assert from "node:assert/strict";

export const FRIDAYS = ["We deploy on Fridays", "We never deploy on Fridays"];
export const TIMEOUTS = ["The timeout is 30 s", "The timeout is 60 s"];

/** The HTTP API as one actor in one project: it seeds, and checks what a page has stored. */
export class Api {
  constructor(origin, project, name, token) {
    Object.assign(this, { origin, project, name, token });
  }

  async send(method, path, body) {
    const response = await fetch(`${this.origin}/v1${path}`, {
      method,
      headers: {
        Authorization: `Bearer ${this.token}`,
        "Atodds-Project": this.project,
        "Content-Type": "application/json",
      },
      body: body && JSON.stringify(body),
    });
    const reply = await response.json();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${JSON.stringify(reply)}`);
    return reply;
  }

  get(path) {
    return this.send("GET", path);
  }

  post(path, body = {}) {
    return this.send("POST", path, body);
  }

  async claim(text, details = {}) {
    return (await this.post("/claims", { text, ...details })).claim.id;
  }

  async tension([claimA, claimB], details = {}) {
    return (await this.post("/tensions", { claimA, claimB, ...details })).id;
  }

  resolve(id, outcome, reason, details = {}) {
    return this.post(`/tensions/${id}/resolve`, { outcome, reason, ...details });
  }

  /** An agent's report on two claims that a person has confirmed is only a suspect. */
  async suspect(agent, [textA, textB]) {
    const [claimA, claimB] = [{ id: await this.claim(textA) }, { id: await this.claim(textB) }];
    assert.ok((await agent.post("/tensions", { claimA, claimB })).suspect);
  }
}
