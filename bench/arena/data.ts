import { join } from "node:path";
import { onDisk } from "../../src/files/disk.ts";
import { Table } from "../../src/files/table.ts";
import type { Visit } from "../../src/simulate/world.ts";

function append<Value>(groups: Map<string, Value[]>, key: string, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** For each MovieLens genre, every rating of every film in it. */
export async function genreRatings(data: string): Promise<number[][]> {
  const movies = await Table.open(onDisk(join(data, "movielens-latest-small/movies.csv")));
  const [movie, genres] = [movies.column("movieId"), movies.column("genres")];
  const genresOf = new Map<string, string[]>();
  for await (const row of movies) genresOf.set(row.text(movie), row.text(genres).split("|"));

  const ratings = await Table.open(onDisk(join(data, "movielens-latest-small/ratings.csv")));
  const [rated, rating] = [ratings.column("movieId"), ratings.column("rating")];
  const byGenre = new Map<string, number[]>();
  for await (const row of ratings) {
    for (const genre of genresOf.get(row.text(rated)) ?? []) append(byGenre, genre, row.number(rating));
  }
  byGenre.delete("(no genres listed)");
  return [...byGenre.values()];
}

/** The click rates in each Upworthy test that varied only the image, was soundly randomised and had enough covers. */
export async function imageTests(data: string, leastCovers = 4): Promise<number[][]> {
  const table = await Table.open(onDisk(join(data, "upworthy/packages.csv")));
  const [test, impressions, clicks, varies, risk] = [
    "test_id",
    "impressions",
    "clicks",
    "varies",
    "randomisation_risk",
  ].map((name) => table.column(name));
  const byTest = new Map<string, number[]>();
  for await (const row of table) {
    if (row.text(varies) !== "image" || row.number(risk) !== 0) continue;
    append(byTest, row.text(test), row.count(clicks) / row.count(impressions));
  }
  return [...byTest.values()].filter((rates) => rates.length >= leastCovers);
}

/** Jester's readers. The last `arms` jokes are the arms, and a reader's other ratings are the context. */
export async function jokeReaders(data: string, arms: number): Promise<Visit[]> {
  const table = await Table.open(onDisk(join(data, "jester/jester_40.csv")));
  const [known, offered] = [table.columns.slice(0, -arms), table.columns.slice(-arms)];
  const readers: Visit[] = [];
  for await (const row of table)
    readers.push({ context: row.features(known), means: offered.map((joke) => row.number(joke)) });
  return readers;
}
