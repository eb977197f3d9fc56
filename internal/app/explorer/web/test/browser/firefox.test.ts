import { test } from "node:test";
import { journey, prepare } from "./journey";
import { serve } from "./kith";
import { Tab } from "./tab";

void test("Firefox", async (t) => {
  const report = prepare();
  const [tab, server] = await Promise.all([Tab.launch("firefox"), serve(["model.kith"])]);
  t.after(() => Promise.all([server.stop(), tab.close()]));
  await t.test("the page", () => journey(tab, server.url));
  await t.test("a server that stops", async () => {
    await server.stop();
    await tab.type("#q", "chess", "Enter");
    await tab.expect(`text("#message").includes("The server does not answer")`);
  });
  await t.test("a report", () => journey(tab, report));
});
