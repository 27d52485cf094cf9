/** A Worker for benchmarks that need real SQLite and a virtual clock: the whole service runs inside one Durable Object. */
import { DurableObject } from "cloudflare:workers";
import { SqlStore } from "../../src/scenario/sql-store.ts";
import { Service } from "../../test/support/service.ts";
import { measureCost } from "./cost.ts";
import { measureObject } from "./object.ts";
import { measureScale } from "./scale.ts";

const MEASURES = { cost: measureCost, object: measureObject, scale: measureScale };

export class Bench extends DurableObject {
  async fetch(request: Request) {
    const { measure, options } = await request.json();
    const { storage } = this.ctx;
    const meter = { rows: 0 };
    const sql = {
      exec(query, ...values) {
        const cursor = storage.sql.exec(query, ...values);
        meter.rows += cursor.rowsWritten;
        return cursor;
      },
      get databaseSize() {
        return storage.sql.databaseSize;
      },
    };
    const service = new Service();
    const object = service.object("s");
    object.store = new SqlStore({ sql, transactionSync: (work) => storage.transactionSync(work) });
    object.restart();
    return Response.json(await MEASURES[measure](service, meter, options));
  }
}

export default { fetch: (request, env) => env.BENCH.get(env.BENCH.newUniqueId()).fetch(request) };
