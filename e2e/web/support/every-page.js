import assert from "node:assert/strict";
import { FRIDAYS } from "./api.js";
import { startReceiver } from "./receiver.js";

/**
 * Fills a project so that every part of every page has something in it. `say` writes the value of
 * each free-text field from its name. Gives each page's path, with the fields that it shows.
 */
export async function fillEveryPage(scene, say) {
  const { owner, ana, bot } = scene;
  const scope = (side) => ({ when: say(`when${side}`), paths: [say(`path${side}`)] });
  const described = { source: say("source"), tags: [say("tag")], scope: scope("") };
  const claim = await owner.claim(`${say("alpha")} apples`, described);
  const rival = await ana.claim(`${say("beta")} bridges`);
  const open = await owner.tension([{ id: claim }, { id: rival }], {
    actionableQuestion: say("question"),
    impact: "critical",
  });
  await owner.resolve(open, "not_a_conflict", say("earlierReason"));
  await owner.post(`/tensions/${open}/reopen`, { reason: say("reopening") });
  await bot.post(`/tensions/${open}/proposals`, {
    outcome: "merged",
    reason: say("proposedReason"),
    text: say("proposedText"),
    pattern: say("proposedPattern"),
  });

  const accepted = await owner.tension([say("gamma"), say("delta")]);
  const { claimA: scoped } = await owner.resolve(accepted, "both_stand", say("reason"), {
    pattern: say("pattern"),
    scopeA: scope("A"),
    scopeB: scope("B"),
  });
  const merged = await owner.tension([say("epsilon"), say("zeta")]);
  const { resolution } = await owner.resolve(merged, "merged", say("merging"), {
    text: say("mergedText"),
  });
  const retired = await owner.claim(say("eta"));
  await owner.post(`/claims/${retired}/retire`, { reason: say("retiring") });
  await owner.suspect(bot, [say("theta"), say("iota")]);
  await owner.claim(say("unanswered"), { kind: "question" });

  // Found by a rule, so that its words are marked.
  await owner.claim(`${say("marked")}. ${FRIDAYS[0]}`);
  const [challenge] = (await bot.post("/claims", { text: `${say("marked")}. ${FRIDAYS[1]}` }))
    .tensions;
  assert.ok(challenge, "the rules found no conflict");
  await owner.post("/audit");
  await owner.post("/webhooks", { url: await startReceiver(scene) });

  const provenance = ["alpha", "source", "tag", "when", "path"];
  const proposal = ["proposedReason", "proposedText", "proposedPattern"];
  return {
    "": ["question", "alpha", "beta", "unanswered", "marked"],
    "/tensions?status=all": ["question", "alpha", "beta", "reason", "pattern"],
    [`/tensions/${open}`]: [...provenance, ...proposal, "question", "earlierReason", "reopening"],
    [`/tensions/${open}/delete`]: ["alpha", "beta"],
    [`/tensions/${accepted}`]: ["reason", "pattern", "whenA", "pathA", "whenB", "pathB"],
    [`/tensions/${challenge.id}`]: ["marked"],
    [`/tensions/new?claimA=${claim}&findB=bridges`]: ["alpha", "beta"],
    [`/claims/${claim}/erase`]: ["alpha"],
    "/waiting/challenges": ["marked"],
    "/suspects": ["theta", "iota"],
    "/claims": ["alpha", "eta", "mergedText", "pattern"],
    [`/claims/${claim}`]: [...provenance, "question", "beta"],
    [`/claims/${scoped.id}`]: ["gamma", "whenA", "pathA", "reason"],
    [`/claims/${resolution.mergedClaim}`]: ["mergedText", "merging"],
    [`/claims/${retired}`]: ["eta", "retiring"],
    [`/claims/new?supersedes=${claim}`]: ["alpha"],
    "/rulings": ["gamma", "delta", "reason", "pattern", "merging"],
    "/context": [],
    "/inbox": ["marked"],
    "/projects": [],
    "/admin/settings": [],
    "/admin/webhooks": [],
    "/admin/actors": [],
    "/admin/tokens": [],
  };
}
