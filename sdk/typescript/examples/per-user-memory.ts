// One memory for each end user. Needs ATODDS_URL, and an owner's token in ATODDS_TOKEN.
import { Atodds } from "atodds";

const memory = new Atodds();
const userId = `example-${crypto.randomUUID()}`;
const { person, agent } = await memory.forUser(userId);

// The agent passes on what the user said, on two different days.
await agent.remember({ text: "We deploy on Fridays", relayed: true });
await agent.remember({ text: "We never deploy on Fridays", relayed: true });

// Every prompt now starts with the tension, so the agent asks instead of guessing.
console.log((await agent.context("Plan the release")).text);

// Only the user can answer, say with a button in your interface.
for await (const tension of person.tensions.list({ status: "open" })) {
  const reason = "No one is on call at weekends";
  await person.tensions.resolve(tension.id, { outcome: "b_wins", reason });
}
console.log("--- After the answer ---");
console.log((await agent.context("Plan the release")).text);

await memory.deleteUser(userId);
