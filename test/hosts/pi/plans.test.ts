import { provePlans } from "../harness/proofs.ts";
import { pi } from "./driver.ts";

provePlans(pi);
