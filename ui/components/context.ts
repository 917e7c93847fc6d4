import { createContext } from "react";
import type { Theme } from "../text/theme.ts";

export const ThemeContext = createContext<Theme>({ color: true, unicode: true });
