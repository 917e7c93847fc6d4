import { describe } from "vitest";
import { provePlans } from "../harness/proofs.ts";
import { MAJORS } from "./driver.ts";

describe.each(MAJORS)("opencode %s", (_, driver) => provePlans(driver));
