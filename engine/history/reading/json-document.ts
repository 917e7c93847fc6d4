import { JSONParser } from "@streamparser/json";
import { type Fields, isFields } from "./fields.ts";
import { type Source, textChunks } from "./source.ts";

const STRING_BUFFER_BYTES = 64 * 1024;

/**
 * The objects at `paths` (such as `$.messages.*`) of one large JSON document. Text before the document, such as a
 * program's banner, is passed over. A document that breaks off gives what lies before the break.
 */
export async function* jsonDocument(source: Source, paths: readonly string[]): AsyncGenerator<Fields> {
  const parser = new JSONParser({ paths: [...paths], keepStack: false, stringBufferSize: STRING_BUFFER_BYTES });
  const found: Fields[] = [];
  let hasBegun = false;
  let isBroken = false;
  parser.onValue = ({ value }) => {
    if (isFields(value)) found.push(value);
    else source.onSkip?.("unknown");
  };
  // Text after the document is no fault in it.
  let hasEnded = false;
  parser.onEnd = () => {
    hasEnded = true;
  };
  parser.onError = () => {
    isBroken = !hasEnded;
  };

  for await (const chunk of textChunks(source)) {
    const start: number = hasBegun ? 0 : chunk.indexOf("{");
    if (start < 0) continue;
    hasBegun = true;
    parser.write(chunk.slice(start));
    yield* found.splice(0);
    if (hasEnded || isBroken) break;
  }
  if (!hasEnded) source.onSkip?.(isBroken ? "broken" : "unfinished");
}
