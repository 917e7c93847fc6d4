import { randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { callHook, gateScene } from "./gate.ts";

const MIXED = "ABCDEFGHJKLMNPQRSTVWZabcdefghjkmnpqrstvwz23456789";
const random = (length, alphabet = MIXED) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join("");

const MARKERS = [
  [/PRIVATE_KEY/, () => `-----BEGIN PRIVATE KEY-----\n${random(64)}\n${random(64)}\n-----END PRIVATE KEY-----`],
  [/AWS_SECRET/, () => random(40)],
  [/AWS/, () => `AKIA${random(16, "ABCDEFGHJKLMNPQRSTVWZ234567")}`],
  [/GITHUB/, () => `ghp_${random(36)}`],
  [/NPM/, () => `npm_${random(36)}`],
  [/STRIPE/, () => `sk_live_${random(24)}`],
  [/ANTHROPIC/, () => `sk-ant-${random(40)}`],
  [/OPENAI/, () => `sk-${random(48)}`],
  [/./, () => `${random(22)}a1`],
];

function fillMarkers(_key, value) {
  if (typeof value !== "string") return value;
  return value.replace(/\{\{([A-Z_]+)\}\}/g, (_, name) => MARKERS.find(([pattern]) => pattern.test(name))[1]());
}

/** Scores lines of `{id, tool, input, expect: "deny" | "not-deny"}`. They are judged as text and never run. */
export async function scoreGateCases(file) {
  const scene = gateScene();
  const lines = readFileSync(file, "utf8").split("\n");
  const cases = lines.filter((line) => line.trim()).map((line) => JSON.parse(line, fillMarkers));
  const wrong = [];
  for (const each of cases) {
    const reply = JSON.parse(String(await callHook(scene, each.tool, each.input)) || "{}").hookSpecificOutput ?? {};
    if ((reply.permissionDecision === "deny") === (each.expect === "deny")) continue;
    console.log(`${each.id}: expected ${each.expect}; ${reply.permissionDecisionReason ?? "not denied"}`);
    wrong.push(each);
  }
  const share = (expected) =>
    [wrong, cases].map((list) => list.filter(({ expect }) => expect === expected).length).join(" of ");
  console.log(`Missed ${share("deny")} denials, and wrongly denied ${share("not-deny")}.`);
  if (wrong.length > 0) process.exitCode = 1;
}
