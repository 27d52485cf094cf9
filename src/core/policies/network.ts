import { networkModel } from "../models/network/network.ts";
import { supervised } from "./supervised.ts";

export const network = supervised(
  "network",
  "A small neural network that goes over recent rewards again.",
  networkModel,
);
