import { setFlagsFromString } from "node:v8";

/** By default V8 lets garbage grow to several times what is live, which for huge lines is hundreds of megabytes. */
export function keepHeapTight(): void {
  setFlagsFromString("--optimize-for-size");
}
