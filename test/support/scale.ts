/** `npm run stress` sets this, and `npm test` runs the same tests at their quick size. */
export const IS_STRESS = Boolean(process.env.STRESS);

export function scaled(quick, full) {
  return IS_STRESS ? full : quick;
}

export const STRESS_TIMEOUT = { timeout: scaled(120_000, 900_000) };
