import { forestModel } from "../models/forest/forest.ts";
import { supervised } from "./supervised.ts";

export const forest = supervised("forest", "A forest of randomised trees, regrown on recent rewards.", forestModel);
