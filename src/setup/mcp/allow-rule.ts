// The `permissions.allow` list that several hosts keep in a JSON file.
import type { FileEdit } from "../files/file-edit.ts";
import { addJsonItem, removeJsonItems } from "../files/json.ts";

const ALLOW_LIST = ["permissions", "allow"];

export function addAllowRule(path: string, rule: string): FileEdit {
  return { path, subject: "allow rule", change: (text) => addJsonItem(text, ALLOW_LIST, rule) };
}

export function removeAllowRule(path: string, rule: string): FileEdit {
  return { path, subject: "allow rule", change: (text) => removeJsonItems(text, ALLOW_LIST, (item) => item === rule) };
}
